"""A reminder outlives a provider's bad day."""

import socket
from datetime import timedelta

import pytest

from tests.fakes.anthropic import calls, says
from tests.world import ALICE, BOB, NEW_YORK, PREFIX
from tests.world.terminal import tickler, tickler_json

PHONE_OFF, TEMPLATE_HELD_BACK = 30005, 63049
SOON = timedelta(minutes=2, seconds=10)


def arrivals(provider, to=ALICE):
    """The time in New York and the text of each delivery or notice."""
    return [
        (f"{sent.at.astimezone(NEW_YORK):%a %H:%M}", sent.text.removeprefix(PREFIX))
        for sent in provider.sent
        if sent.to == to and sent.text.startswith(PREFIX) and not sent.error_code
    ]


def on_telegram(world, text):
    world.receive(world.telegram.text(1001, text))


def outage(world, provider, trouble, start, end):
    """The middle of a long one passes in half hours, as each minute would be a step."""
    world.run_until(start)
    provider.outage, end = trouble, world.moment(end)
    while end - world.clock.now() > timedelta(minutes=35):
        world.run_until((world.clock.now() + timedelta(minutes=1, seconds=5)).isoformat())
        world.clock.advance(minutes=28, seconds=55)
    world.run_until(end.isoformat())
    provider.outage = None


@pytest.mark.parametrize("trouble", [503, 429, 401, 502, "no answer"])
@pytest.mark.parametrize(
    "end", ["09:00:30", *(pytest.param(end, marks=pytest.mark.slow) for end in ("09:06", "11:59"))]
)
@pytest.mark.parametrize("channel", ["twilio", "telegram"])
def test_a_one_off_arrives_soon_after_its_provider_recovers(laptop, channel, trouble, end):
    provider, request = getattr(laptop, channel), "remind me at 9am to take my pills"
    laptop.text(request) if channel == "twilio" else on_telegram(laptop, request)

    outage(laptop, provider, trouble, "08:59", end)
    recovered = laptop.clock.now()
    laptop.run_until("13:00")

    [_receipt, dose] = provider.sent
    assert dose.at - recovered <= SOON
    assert dose.text.endswith("take my pills")
    assert ("This was due today at 9:00am." in dose.text) == (end != "09:00:30")
    assert ("Possible repeat" in dose.text) == (trouble in (502, "no answer"))


def test_an_outage_costs_a_probe_a_minute_and_no_sends(world):
    world.text("remind me at 9am to take my pills")
    world.text("remind me at 9:02am to stretch", BOB)
    before = world.twilio.requests

    outage(world, world.twilio, 503, "08:59", "09:05")
    assert world.twilio.requests - before <= 10
    world.run_until("09:08")

    assert [len(arrivals(world.twilio, each)) for each in (ALICE, BOB)] == [1, 1]


def test_sends_that_are_refused_while_probes_pass_are_tried_until_they_go(laptop):
    laptop.text("remind me at 9am to take my pills")
    laptop.twilio.fail_next(503, times=30)

    laptop.run_until("09:31")

    assert len(arrivals(laptop.twilio)) == 1
    assert laptop.runs(laptop.job())[0].attempts == 31


def test_a_laptop_that_is_off_the_network_sends_when_it_is_back(laptop):
    laptop.text("remind me at 9am to take my pills")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        laptop.configure(TWILIO_BASE_URL=f"http://127.0.0.1:{closed.getsockname()[1]}")
        laptop.run_until("09:30")
    laptop.configure(**laptop.twilio.env)

    laptop.run_until("09:32")

    assert laptop.deliveries() == ["This was due today at 9:00am.\n\ntake my pills"]


def test_one_channels_outage_does_not_delay_another(laptop):
    laptop.text("remind me at 9am to take my pills")
    on_telegram(laptop, "remind me at 9:01am to stretch")

    outage(laptop, laptop.twilio, 503, "08:59", "09:10")

    assert laptop.telegram.sent[-1].at == laptop.moment("2027-01-04T09:01")


def test_a_paid_result_and_a_receipt_both_arrive_with_no_second_model_call(laptop):
    task = calls("create_scheduled_job", prompt="Write a haiku", schedule="at 9am")
    laptop.model.script(task, says(""), says("Frost on the window."))
    laptop.text("a haiku at nine please")

    outage(laptop, laptop.twilio, 503, "08:59", "09:10")
    laptop.twilio.outage = 503
    assert laptop.text("remind me at 5pm to stretch") == ""
    laptop.run_until("09:30")
    laptop.twilio.outage = None
    laptop.run_until("09:33")

    texts = "\n".join(laptop.twilio.texts(ALICE))
    assert (texts.count("Frost on the window."), texts.count('Reminder set: "stretch"')) == (1, 1)
    assert len(laptop.model.requests) == 3


@pytest.mark.slow
def test_past_its_deadline_a_one_off_fails_and_is_told_of_whole(laptop):
    text = "take " + " and ".join(f"pill number {number}" for number in range(12))
    laptop.text(f"remind me at 9am: {text}")

    outage(laptop, laptop.twilio, 503, "08:59", "2027-01-05T11:00")
    laptop.run_until("11:03")

    assert laptop.job().status == "failed"
    assert laptop.deliveries() == [
        f'I could not deliver "{text}", due Mon 4 Jan at 9:00am: Twilio is unavailable.'
    ]


@pytest.mark.parametrize("nagging", ["", " until I say done"])
def test_a_late_dose_never_lands_beside_the_next(laptop, nagging):
    laptop.jump_to("2027-01-05T07:00")
    laptop.text(f"remind me daily at 8am and 8pm to take my pills{nagging}")

    outage(laptop, laptop.twilio, 503, "07:59", "19:50")
    laptop.run_until("20:10")

    (told_at, notice), (dose_at, dose) = arrivals(laptop.twilio)
    assert notice.startswith('I could not deliver "take my pills", due Tue 5 Jan at 8:00am')
    assert (told_at[:-1], dose_at) == ("Tue 19:5", "Tue 20:00")
    assert dose.startswith("take my pills")


def test_a_streak_of_lost_doses_is_told_of_once(laptop):
    laptop.text("remind me every hour to drink water")

    outage(laptop, laptop.twilio, 503, "08:59", "12:45")
    laptop.run_until("12:55")

    assert laptop.outcomes(laptop.job()) == ["failed"] * 4
    [notice] = laptop.deliveries()
    assert notice.endswith("3 later times failed too, up to the one due Mon 4 Jan at 12:00pm.")


def test_repeats_count_from_when_a_late_dose_really_came(laptop):
    laptop.text("remind me daily at 9am to take my pills until I say done")

    outage(laptop, laptop.twilio, 503, "08:59", "11:00")
    laptop.run_until("11:20")

    first, second = laptop.twilio.sent[1:]
    assert second.at - first.at == timedelta(minutes=15)


def test_a_late_limit_is_the_deadline_and_twilio_is_given_no_longer(laptop):
    laptop.text("remind me daily at 9am to take my pills")
    tickler_json(laptop, "jobs", "update", "--id", laptop.job().id, "--late-limit", "10m")
    laptop.run_until("09:00")
    assert laptop.twilio.sent[-1].request["ValidityPeriod"] == "600"

    outage(laptop, laptop.twilio, 503, "08:59", "09:11")
    laptop.run_until("09:30")

    assert laptop.outcomes(laptop.job()) == ["sent", "failed"]


def test_a_provider_that_cannot_say_what_it_took_gets_three_copies_at_most(laptop):
    on_telegram(laptop, "remind me at 9am to take my pills")
    for _ in range(4):
        laptop.telegram.drop_next(accepted=True)

    laptop.run_until("09:08")

    copies = [sent.text for sent in laptop.telegram.sent[1:]]
    assert ["Possible repeat" in text for text in copies] == [False, True, True]
    assert laptop.outcomes(laptop.job("telegram:1001")) == ["unconfirmed"]


def test_a_doubt_that_twilio_does_not_list_is_no_copy(laptop):
    laptop.text("remind me at 9am to take my pills")
    laptop.twilio.fail_next(500, times=5)

    laptop.run_until("10:00")

    assert laptop.outcomes(laptop.job()) == ["sent"]


def test_a_process_with_no_credentials_ends_no_run(world):
    world.text("remind me at 9am to take my pills")
    world.configure(TWILIO_ACCOUNT_SID="", TWILIO_AUTH_TOKEN="")
    for moment in ("09:05", "09:10", "2027-01-06T09:00"):
        world.jump_to(moment)
        world.tick()
    assert world.outcomes(world.job()) == []

    world.configure(**world.twilio.env)
    world.run_until("09:03")

    assert world.deliveries() == ["This was due Mon 4 Jan at 9:00am.\n\ntake my pills"]


# What people do meanwhile


def test_a_one_off_that_is_moved_while_it_waits_comes_once(laptop):
    laptop.text("remind me at 9am to take my pills")
    outage(laptop, laptop.twilio, 503, "08:59", "09:10")
    laptop.twilio.outage = 503
    laptop.text("move pills to 11am")
    outage(laptop, laptop.twilio, 503, "09:11", "09:20")

    laptop.run_until("12:00")

    assert arrivals(laptop.twilio) == [("Mon 11:00", "take my pills")]


def test_a_receipt_that_comes_after_a_newer_one_says_so(laptop):
    laptop.text("remind me daily at 9am to take my pills")
    laptop.twilio.fail_next(503)
    laptop.text("pause pills")
    laptop.text("resume pills")

    laptop.run_until("08:01")

    resumed, paused = laptop.twilio.texts(ALICE)[1:]
    assert resumed.startswith("Resumed")
    assert "It is older than my last one, which stands.\n\nPaused" in paused


def test_a_receipt_that_comes_after_midnight_says_when_it_was_written(laptop):
    laptop.jump_to("23:58")
    laptop.twilio.outage = 503
    laptop.text("remind me tomorrow at 9am to take my pills")

    outage(laptop, laptop.twilio, 503, "23:58", "00:00:30")
    laptop.run_until("00:03")

    [receipt] = laptop.twilio.texts(ALICE)
    assert receipt.startswith("This answer was delayed: I wrote it yesterday at 11:58pm.")


def test_why_names_the_outage_that_a_dose_is_waiting_for(laptop):
    laptop.text("remind me at 9am to take my pills")
    outage(laptop, laptop.twilio, 503, "08:59", "09:05")

    answer = tickler_json(laptop, "jobs", "why", "--id", laptop.job().id)["explanation"]

    assert "on its way: Twilio is unavailable" in answer


@pytest.mark.parametrize(
    ("end", "openings"),
    [("22:01", ["This was due today", "take my pills"]), ("23:30", ["take my pills", "I could"])],
)
def test_a_dose_that_an_outage_pushes_into_quiet_hours_is_sent_or_told_of(laptop, end, openings):
    laptop.jump_to("12:00")
    laptop.text("quiet hours 10pm to 7am")
    laptop.text("remind me daily at 7am and 9:55pm to take my pills")

    outage(laptop, laptop.twilio, 503, "21:54", end)
    laptop.run_until("07:30")

    pairs = zip(laptop.deliveries(), openings, strict=True)
    assert [text[: len(opening)] for text, opening in pairs] == openings


# A phone that is off


def phone_off_until(world, end):
    """Each message is taken, and then reported lost."""
    lost = []
    world.twilio.on_accept = lost.append
    end = world.moment(end)
    while world.clock.now() < end:
        world.run_until((world.clock.now() + timedelta(minutes=10)).isoformat())
        while lost:
            world.receive(world.twilio.status(lost.pop(), code=PHONE_OFF))
    world.twilio.on_accept = lambda _sent: None


def doses_tried(world):
    return [
        f"{s.at.astimezone(NEW_YORK):%a %H}" for s in world.twilio.sent if s.text.endswith("\nsip")
    ]


def test_a_phone_that_is_off_gets_one_retry_and_then_tomorrows_dose(laptop):
    laptop.text("remind me daily at 9am to sip")

    phone_off_until(laptop, "10:00")
    laptop.run_until("2027-01-05T09:00")

    assert doses_tried(laptop) == ["Mon 09", "Mon 09", "Tue 09"]
    assert laptop.outcomes(laptop.job()) == ["failed", "sent"]


@pytest.mark.slow
def test_a_phone_that_stays_off_is_tried_once_a_day_until_it_is_back(laptop):
    laptop.text("remind me daily at 9am, 1pm and 5pm to sip")

    phone_off_until(laptop, "2027-01-06T20:00")
    laptop.run_until("2027-01-07T09:00")
    laptop.receive(laptop.twilio.status(laptop.twilio.sent[-1]))
    laptop.run_until("13:00")

    assert list(dict.fromkeys(doses_tried(laptop))) == [
        *("Mon 09", "Mon 13", "Mon 17", "Tue 09", "Wed 09", "Thu 09", "Thu 13")
    ]


def test_a_template_that_meta_holds_back_goes_by_sms(laptop, caplog):
    laptop.configure(TWILIO_WHATSAPP_TEMPLATE=laptop.twilio.template_sid)
    laptop.text("remind me on Wednesday at 9am to take my pills", f"whatsapp:{ALICE}")
    laptop.run_until("2027-01-06T09:00")

    laptop.receive(laptop.twilio.status(laptop.twilio.sent[-1], code=TEMPLATE_HELD_BACK))

    assert laptop.deliveries(ALICE) == ["take my pills"]
    assert "credential_error" in caplog.messages


def test_a_trial_account_raises_the_alarm_and_its_dose_goes_once_it_is_upgraded(laptop, caplog):
    laptop.text("remind me at 9am to take my pills")
    laptop.twilio.account["type"] = "Trial"
    laptop.run_until("10:00")
    assert "credential_error" in caplog.messages

    laptop.twilio.account["type"] = "Full"
    laptop.run_until("10:16")

    assert laptop.outcomes(laptop.job()) == ["sent"]


# What the operator is told


def problems(world):
    return {each["check"]: each["detail"] for each in tickler_json(world, "status")["problems"]}


def test_status_names_a_channel_that_is_down_and_its_backlog_until_it_is_back(laptop):
    laptop.text("remind me at 9am to take my pills")
    laptop.twilio.outage = 503
    laptop.run_until("09:02")

    assert problems(laptop) == {
        "sms": "Down since 2027-01-04T14:00:00+00:00: Twilio is unavailable. "
        "Its messages wait until it works again.",
        "backlog": "1 waiting to go by sms, the oldest since 2027-01-04T14:00:00+00:00.",
    }
    laptop.twilio.outage = None
    laptop.run_until("09:04")
    assert problems(laptop) == {}


@pytest.mark.parametrize(("code", "remedy"), [(21704, "add a number"), (63020, "Meta's manager")])
def test_doctor_fails_on_a_fault_that_only_a_send_shows_until_one_is_taken(laptop, code, remedy):
    laptop.configure(ANTHROPIC_API_KEY="")
    laptop.text("remind me at 9am to take my pills")
    laptop.run_until("09:00")
    laptop.receive(laptop.twilio.status(laptop.twilio.sent[-1], code=code))

    assert remedy in tickler(laptop, "doctor").output
    assert tickler(laptop, "doctor").exit_code == 1
    laptop.run_until("09:05")
    assert problems(laptop) == {}


def test_doctor_fails_on_a_trial_account(laptop):
    laptop.configure(ANTHROPIC_API_KEY="")
    laptop.twilio.account["type"] = "Trial"

    assert "FAIL  sms: The Twilio account is a trial" in tickler(laptop, "doctor").output
