"""Schedules from the text to the delivery: clock changes, cron, holidays and restating."""

import pytest

from tests.fakes.anthropic import calls, says, tool_results
from tests.world import ALICE, NEW_YORK, PREFIX


def arrivals(world):
    sent = (each for each in world.twilio.sent if each.text.startswith(PREFIX))
    return [each.at.astimezone(NEW_YORK).isoformat(timespec="minutes") for each in sent]


def create(schedule):
    return calls("create_scheduled_job", prompt="stretch", schedule=schedule, kind="reminder")


@pytest.mark.parametrize(
    ("schedule", "start", "expected"),
    [
        ("daily at 9am", "2027-03-13", ["2027-03-13T09:00-05:00", "2027-03-14T09:00-04:00"]),
        ("daily at 9am", "2027-11-06", ["2027-11-06T09:00-04:00", "2027-11-07T09:00-05:00"]),
        ("daily at 2:30am", "2027-03-13", ["2027-03-14T03:00-04:00", "2027-03-15T02:30-04:00"]),
        ("daily at 1:30am", "2027-11-06", ["2027-11-07T01:30-04:00", "2027-11-08T01:30-05:00"]),
        (
            "on the second Friday of each month at 10am",
            "2027-01-04",
            ["2027-01-08T10:00-05:00", "2027-02-12T10:00-05:00"],
        ),
        (
            "monthly on the 31st",
            "2027-02-01",
            ["2027-02-28T09:00-05:00", "2027-03-31T09:00-04:00"],
        ),
        (
            "every workday at 8am except holidays",
            "2027-11-24",
            ["2027-11-24T08:00-05:00", "2027-11-26T08:00-05:00"],
        ),
    ],
)
def test_deliveries_come_at_exactly_these_times(world, schedule, start, expected):
    world.jump_to(f"{start}T07:00")
    world.text(f"remind me {schedule} to stretch")

    world.run_until(expected[-1])

    assert arrivals(world) == expected


@pytest.mark.parametrize(("cron", "day"), [("0 9 * * 1", 4), ("0 9 * * 0", 10), ("0 9 * * 7", 10)])
def test_cron_counts_weekdays_from_sunday(laptop, cron, day):
    laptop.model.script(create(cron), says(""))
    laptop.text(f"a stretch at {cron}")

    laptop.run_until("2027-01-10T12:00")

    assert arrivals(laptop) == [f"2027-01-{day:02}T09:00-05:00"]


def test_a_time_that_has_passed_today_is_refused_with_tomorrow_on_offer(laptop):
    laptop.configure(ANTHROPIC_API_KEY="")
    laptop.jump_to("14:00")

    reply = laptop.text("remind me today at 9am to stretch")

    assert "past" in reply
    assert "tomorrow at 9" in reply
    assert laptop.jobs() == []


@pytest.mark.parametrize("text", ["remind me in 20 minutes to stretch", "nudge me shortly"])
def test_a_length_counts_from_when_the_message_arrived(world, text):
    world.text("list")
    world.jump_to("2027-01-05T10:00")
    world.model.script(create("in 20 minutes"), says(""))
    world.post(world.twilio.text(ALICE, text))
    world.jump_to("10:02")

    world.run_until("10:30")

    assert arrivals(world) == ["2027-01-05T10:20-05:00"]


@pytest.mark.parametrize(
    ("name", "reply", "zone"),
    [
        ("Eastern", "now America/New_York", "America/New_York"),
        ("new york", "now America/New_York", "America/New_York"),
        ("IST", '"India", "Ireland" or "Israel"', "Europe/Paris"),
        ("Mars/Olympus", "I don't know the time zone", "Europe/Paris"),
    ],
)
def test_a_zone_is_resolved_asked_about_or_refused(laptop, name, reply, zone):
    laptop.configure(ANTHROPIC_API_KEY="", TICKLER_TIMEZONE="Europe/Paris")

    assert reply in laptop.text(f"timezone {name}")
    assert laptop.user().timezone == zone


@pytest.mark.parametrize(
    ("sayings", "next_time"),
    [
        (["timezone London"], "tomorrow"),
        (["timezone London", "I live in Scotland"], "Tuesday"),
        (["timezone London", "I'm in Dublin until Friday"], "tomorrow"),
        (["timezone Dublin"], "Tuesday"),
    ],
)
def test_holidays_are_those_of_where_the_person_lives(laptop, sayings, next_time):
    """2 August 2027 is a holiday in Scotland and Ireland, and not in England."""
    laptop.jump_to("2027-08-01T08:00")
    for saying in sayings:
        laptop.text(saying)

    receipt = laptop.text("remind me every workday at 8am except holidays to stretch")

    assert f"Next: {next_time} at 8:00am" in receipt


def test_the_model_restates_what_the_parser_refuses(laptop):
    restated = "RRULE:FREQ=MONTHLY;BYDAY=2FR;BYHOUR=10;BYMINUTE=0"
    laptop.model.script(create("jeden zweiten Freitag im Monat um 10"), create(restated), says(""))

    receipt = laptop.text("Erinnere mich jeden zweiten Freitag im Monat um 10 ans Dehnen")

    error = tool_results(laptop.model.requests[1])[0]
    assert "jeden" in error
    assert "RRULE" in error
    assert "every month on the second Friday at 10:00am. Next: Friday at 10:00am" in receipt
    assert "Not done" not in receipt
