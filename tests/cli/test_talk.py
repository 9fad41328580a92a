import json

import pytest

from tests.fakes.anthropic import FakeAnthropic, calls, fails, says
from tests.fakes.twilio import FakeTwilio
from tests.world import ALICE


@pytest.fixture
def twilio(monkeypatch):
    with FakeTwilio() as fake:
        for name, value in fake.env.items():
            monkeypatch.setenv(name, value)
        yield fake


@pytest.fixture
def model(monkeypatch):
    with FakeAnthropic() as fake:
        monkeypatch.setenv("ANTHROPIC_API_KEY", fake.KEY)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", fake.url)
        yield fake


def say(cli, text, sender="console:me", **options):
    return cli.run("say", "--from", sender, text, **options)


def test_say_answers_on_the_console_and_keeps_the_persons_words(cli):
    reply = say(cli, "Remind me to call Mum at 5").stdout

    assert reply.startswith('Reminder set: "call Mum", today at 5:00pm (America/New_York).')
    assert cli.json("jobs", "list")[0]["userRequest"] == "Remind me to call Mum at 5"


def test_a_stranger_is_turned_away_until_invited(cli, twilio):
    assert "not allowed" in say(cli, "list", ALICE, status=1).stderr
    assert twilio.sent == []

    invited = cli.json("users", "invite", "+1 (415) 555-0100", "--tz", "Tokyo", "--name", "Alice")
    say(cli, "remind me tomorrow at 9am to stretch", f"whatsapp:{ALICE}")

    assert (invited["timezone"], invited["timezoneIsGuess"]) == ("Asia/Tokyo", False)
    [welcome] = twilio.texts(ALICE)
    assert welcome.startswith("Welcome to Tickler, Alice.")
    assert cli.json("jobs", "list", "--user", ALICE)[0]["nextRunAt"] == "2027-01-05T09:00:00+09:00"


def test_an_invitation_with_an_unknown_zone_stores_nothing(cli, twilio):
    cli.run("users", "invite", ALICE, "--tz", "Mars/Olympus", status=1)

    assert cli.json("users", "list") == []
    assert twilio.sent == []


def test_without_a_default_zone_a_phone_number_gives_the_guess(cli, twilio, monkeypatch):
    monkeypatch.delenv("TICKLER_TIMEZONE")
    monkeypatch.setenv("TICKLER_ALLOW", "+44 20 7946 0000")

    say(cli, "remind me tomorrow at 9am to stretch", "sms:+442079460000")

    assert "(Europe/London). That zone is a guess" in twilio.texts()[0]


def test_say_fails_when_the_answer_cannot_be_sent(cli, twilio, monkeypatch):
    monkeypatch.setenv("TICKLER_ALLOW", ALICE)
    twilio.fail_next(400, 21211)

    assert "its answer was not sent" in say(cli, "list", ALICE, status=1).stderr


def test_deleting_a_user_removes_their_jobs_and_invitation(cli, twilio):
    cli.run("users", "invite", ALICE)
    cli.create("daily at 9am", "pills", ALICE)

    cli.run("users", "delete", "--user", ALICE, "--yes")

    assert cli.json("jobs", "list", "--all") == cli.json("users", "list") == []
    say(cli, "list", ALICE, status=1)


def test_logs_say_what_ran_and_where_it_failed_without_words_numbers_or_secrets(cli, twilio, model):
    cli.create("daily at 9am", "private words", ALICE)
    task = ("--user", ALICE, "--schedule", "daily at 9am", "--prompt", "private task")
    task_id = cli.json("jobs", "create", *task, "--kind", "task")["id"]
    model.always(fails(401))
    cli.at("2027-01-04T09:00")

    logged = cli.run("dispatch").stderr

    events = [json.loads(line) for line in logged.splitlines()]
    [success] = [event for event in events if event["message"] == "job_execution_success"]
    [error] = [event for event in events if event["message"] == "job_execution_error"]
    assert sum(event["message"] == "job_execution_start" for event in events) == 2
    assert (
        success.items()
        >= {
            "schedule": "every day at 9:00am",
            "timezone": "America/New_York",
            "next_run_at": "2027-01-05T14:00:00+00:00",
            "duration_ms": 0,
        }.items()
    )
    assert (error["job_id"], error["stage"]) == (task_id, "generate")
    for private in ("private", ALICE[-5:], twilio.auth_token, model.KEY):
        assert private not in logged


def test_status_shows_the_last_tick_what_is_overdue_and_failures(cli, twilio):
    failing = cli.create("at 9am", "pills", ALICE)
    cli.create("at 10am", "tram")
    assert cli.json("status")["lastTickAt"] is None
    twilio.fail_next(400, 21211)
    cli.at("2027-01-04T09:00")
    cli.run("dispatch")

    cli.at("2027-01-04T10:30")
    status = cli.json("status")

    assert status["lastTickAt"] == "2027-01-04T14:00:00+00:00"
    assert (status["overdue"], status["oldestOverdueAt"]) == (1, "2027-01-04T15:00:00+00:00")
    assert [(f["jobId"], f["stage"]) for f in status["recentFailures"]] == [(failing, "deliver")]


def test_usage_adds_up_model_calls_and_messages(cli, twilio, model, monkeypatch):
    monkeypatch.setenv("TICKLER_ALLOW", ALICE)
    tokens = {"input_tokens": 50_000, "output_tokens": 1000}
    model.script(calls("list_scheduled_jobs").using(**tokens), says("None.").using(**tokens))
    model.script_checks(says("PASS").using(input_tokens=100_000, output_tokens=0))
    say(cli, "anything on my plate?", ALICE)
    say(cli, "list")

    usage = cli.json("usage", "--user", ALICE)

    assert (usage["modelCalls"], usage["modelDollars"], usage["messages"]) == (3, 0.23, 1)
    assert usage["messageDollars"] > 0
    assert cli.json("usage")["messages"] == 2


@pytest.mark.parametrize("cap", ["nan", "-1", "lots"])
def test_a_daily_cap_must_be_an_amount(cli, cap):
    say(cli, "list")

    result = cli.run("users", "set", "--user", "console:me", "--daily-cap", cap, status=2)

    assert "--daily-cap" in result.stderr
