import json

import pytest


@pytest.fixture(params=["sqlite", "dynamodb"])
def either_table(request, cli, monkeypatch):
    if request.param == "dynamodb":
        for name, value in request.getfixturevalue("dynamodb").items():
            monkeypatch.setenv(name, value)


def test_a_job_is_made_listed_run_and_accounted_for(cli, either_table):
    job_id = cli.create("every weekday at 8:30am", "catch the tram")
    assert cli.run("dispatch").stdout == ""

    cli.at("2027-01-04T08:30")
    assert cli.run("dispatch").stdout == "⏰ [Background Job]\n\ncatch the tram\n"
    assert cli.run("dispatch").stdout == ""

    [job] = cli.json("jobs", "list")
    assert (
        job.items()
        >= {
            "id": job_id,
            "userRequest": "catch the tram",
            "prompt": "catch the tram",
            "kind": "reminder",
            "schedule": "every weekday at 8:30am",
            "timezone": "America/New_York",
            "status": "active",
            "nextRunAt": "2027-01-05T08:30:00-05:00",
            "lastRunAt": "2027-01-04T08:30:00-05:00",
            "runCount": 1,
            "mutedUntil": None,
        }.items()
    )
    [run] = cli.json("jobs", "runs", "--id", job_id)
    assert (run["dueAt"], run["outcome"], run["reason"]) == (job["lastRunAt"], "sent", None)


def test_each_change_prints_the_job_as_it_now_is(cli):
    job = ("--id", cli.create("daily at 9am", "pills"))

    updated = cli.json("jobs", "update", *job, "--prompt", "blue pill", "--schedule", "0 10 * * *")
    assert (updated["prompt"], updated["nextRunAt"]) == ("blue pill", "2027-01-04T10:00:00-05:00")
    assert cli.json("jobs", "pause", *job)["status"] == "paused"
    assert cli.json("jobs", "show", *job)["nextRunAt"] is None
    assert cli.json("jobs", "resume", *job) == updated
    assert cli.json("jobs", "delete", *job)["status"] == "deleted"
    assert cli.json("jobs", "list", "--all") == []


def test_finished_jobs_are_listed_only_with_all(cli):
    cli.create("at 9am", "stretch")
    cli.at("2027-01-04T09:00")
    cli.run("dispatch")

    assert cli.json("jobs", "list") == []
    assert [job["status"] for job in cli.json("jobs", "list", "--all")] == ["completed"]


def test_trigger_runs_a_job_now_and_leaves_its_schedule_alone(cli):
    job = ("--id", cli.create("daily at 9am", "pills"))
    before = cli.json("jobs", "show", *job)

    result = cli.run("jobs", "trigger", *job, "--json")

    assert "pills" in result.stderr
    assert json.loads(result.stdout) == before == cli.json("jobs", "show", *job)
    assert [run["outcome"] for run in cli.json("jobs", "runs", *job)] == ["sent"]


@pytest.mark.parametrize("until", ["2027-01-05T12:00:00Z", "2027-01-05T07:00", "tomorrow"])
def test_a_mute_takes_iso_or_a_phrase_and_ends_by_itself(cli, until):
    job = ("--id", cli.create("daily at 9am", "tram"))

    muted = cli.json("jobs", "mute", *job, "--until", until)
    assert muted["mutedUntil"] == "2027-01-05T07:00:00-05:00"
    assert cli.json("jobs", "list", "--muted-only") == [muted]
    assert "🔇" in cli.run("jobs", "list").stdout
    cli.at("2027-01-04T09:00")
    assert cli.run("dispatch").stdout == ""

    cli.at("2027-01-05T09:00")
    assert cli.json("jobs", "list", "--muted-only") == []
    assert cli.run("dispatch").stdout.endswith("tram\n")
    assert [run["outcome"] for run in cli.json("jobs", "runs", *job)] == ["sent", "skipped_muted"]
    assert cli.json("jobs", "show", *job)["runCount"] == 2


def test_unmute_lifts_a_mute(cli):
    job = ("--id", cli.create("daily at 9am", "tram"))
    cli.run("jobs", "mute", *job, "--until", "Friday")

    assert cli.json("jobs", "unmute", *job)["mutedUntil"] is None


def test_mute_pattern_counts_its_matches_and_asks_whose_when_there_are_several_people(cli):
    for prompt in ("Tram to work", "last trams", "trampoline class", "post on Instagram"):
        cli.create("daily at 9am", prompt)
    mute = ("jobs", "mute-pattern", "--pattern", "tram", "--until", "tomorrow")
    assert cli.json(*mute)["count"] == 2

    cli.create("daily at 9am", "tram home", user="console:other")
    assert "--all-users" in cli.json(*mute, status=1)["error"]
    assert cli.json(*mute, "--user", "console:other")["count"] == 1
    assert cli.json(*mute, "--all-users")["count"] == 3


@pytest.mark.parametrize(
    ("pattern", "until", "cause"),
    [
        (" ", "tomorrow", "empty"),
        ("tram", "2020-01-01T00:00Z", "past"),
        ("tram", "whenever", "whenever"),
        ("tram", "", "does not say when"),
    ],
)
def test_a_bad_mute_names_its_cause_and_changes_nothing(cli, pattern, until, cause):
    cli.create("daily at 9am", "tram")

    result = cli.run("jobs", "mute-pattern", "--pattern", pattern, "--until", until, status=1)

    assert cause in result.stderr
    assert cli.json("jobs", "list", "--muted-only") == []


def test_a_pattern_is_text_and_not_a_regular_expression(cli):
    cli.create("daily at 9am", "tram")

    result = cli.json("jobs", "mute-pattern", "--pattern", ".*", "--until", "tomorrow")

    assert result == {"count": 0, "jobs": []}


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--schedule", "when pigs fly", "tomorrow at 5pm"),
        ("--schedule", "yesterday at 3pm", "past"),
        ("--prompt", "x" * 4001, "4,000"),
        ("--prompt", "  ", "empty"),
        ("--user", "pigeon:7", "not an address"),
        ("--kind", "task", "ANTHROPIC_API_KEY"),
    ],
)
def test_a_bad_job_names_its_cause_and_nothing_is_stored(cli, option, value, cause):
    options = {"--user": "console:me", "--schedule": "at 9am", "--prompt": "x"} | {option: value}

    result = cli.run("jobs", "create", *(x for pair in options.items() for x in pair), status=1)

    assert cause in result.stderr
    assert cli.json("jobs", "list", "--all") == cli.json("users", "list") == []


def test_an_unknown_id_fails_and_wrong_usage_is_told_apart(cli):
    assert "not found" in cli.run("jobs", "pause", "--id", "nope", status=1).stderr
    assert "--id" in cli.run("jobs", "pause", status=2).stderr


def test_a_job_is_not_found_under_another_person(cli):
    job_id = cli.create("daily at 9am", "pills")
    cli.create("daily at 9am", "tram", user="console:other")

    cli.run("jobs", "delete", "--id", job_id, "--user", "console:other", status=1)

    assert len(cli.json("jobs", "list")) == 2


def test_a_listing_cannot_send_escape_sequences_to_the_terminal(cli):
    cli.create("daily at 9am", "\x1b]0;owned\x07pills")

    assert "\x1b" not in cli.run("jobs", "list", color=True).stdout


def test_an_outages_run_accounts_for_every_due_time_even_one_that_was_skipped(cli):
    job = cli.create("every day at 9am", "take my pills")
    cli.run("say", "--from", "console:me", "skip pills tomorrow")
    cli.at("2027-01-07T09:00")

    assert "I missed 2 earlier times" in cli.run("dispatch").stdout
    assert [run["missed"] for run in cli.json("jobs", "runs", "--id", job)] == [0, 3]
