"""Neither a flood of messages nor an auto-responder runs up a bill."""

from datetime import timedelta

import pytest

from tests.fakes.anthropic import fails, says
from tests.world import ALICE, BOB

RESPONDERS = {
    "echoes": lambda text, number: text,
    "quotes": lambda text, number: f"Ticket {number}. You wrote: {text}"[:1500],
    "repeats itself": lambda text, number: "I'm driving, and will answer later.",
    "repeats a greeting": lambda text, number: "Hello",
    "varies": lambda text, number: f"Thank you for writing. Your ticket is {number}.",
    "varies a refused command": lambda text, number: f"remind me to {number} " + "x" * 10_000,
    "snoozes": lambda text, number: "snooze",
}


def flood(world, count):
    for number in range(count):
        world.text(f"what about thing number {number}?")
        world.clock.advance(seconds=1)


def run_loop(world, responder, delay):
    """Answer all that Tickler sends, from a reminder on. Returns how many messages it sent."""
    world.text("remind me daily at 9am to take my pills")
    world.run_until("09:00")
    said = world.twilio.sent[-1].text
    for number in range(60):
        world.run_until((world.clock.now() + delay).isoformat())
        if not (said := world.text(RESPONDERS[responder](said, number))):
            return number
    pytest.fail("the loop did not end")


def test_more_than_20_messages_a_minute_get_one_notice_and_no_model_calls(laptop):
    laptop.model.always(says("Fine."))

    flood(laptop, 50)

    *answers, notice = laptop.twilio.texts(ALICE)
    assert answers == ["Fine."] * len(laptop.model.requests) == ["Fine."] * 20
    assert "more than 20 messages in a minute" in notice


def test_a_flood_stops_neither_commands_nor_other_people_and_is_over_in_a_minute(laptop):
    laptop.model.always(says("Fine."))
    flood(laptop, 25)

    assert laptop.text("remind me at 9am to stretch").startswith("Reminder set")
    assert laptop.text("how are things?", BOB) == "Fine."
    laptop.clock.advance(minutes=1)
    assert laptop.text("how are things?") == "Fine."


@pytest.mark.parametrize("seconds", [1, 180])
@pytest.mark.parametrize(
    ("responder", "most"),
    [
        ("echoes", 6),
        ("quotes", 6),
        ("repeats itself", 6),
        ("repeats a greeting", 6),
        ("varies", 41),
        ("varies a refused command", 41),
        ("snoozes", 41),
    ],
)
@pytest.mark.slow
def test_an_auto_responder_cannot_keep_a_loop_going(laptop, responder, most, seconds):
    laptop.model.always(lambda _: says(f"That is answer number {len(laptop.model.requests)}."))

    assert run_loop(laptop, responder, timedelta(seconds=seconds)) <= most

    laptop.run_until("2027-01-05T09:00")
    assert laptop.twilio.sent[-1].text.endswith("take my pills")


@pytest.mark.parametrize("model", ["missing", "failing"])
@pytest.mark.slow
def test_apologies_do_not_feed_a_loop_either(laptop, model):
    laptop.model.always(fails(401, "invalid x-api-key"))
    if model == "missing":
        laptop.configure(ANTHROPIC_API_KEY="")

    assert run_loop(laptop, "varies", timedelta(seconds=10)) <= 41


def test_a_person_taken_for_a_machine_is_heard_when_they_write_something_else(laptop):
    laptop.model.always(says("Fine."))

    answers = [laptop.text("are you there") for _ in range(7)]

    assert "automatic reply" in answers[5] and answers[6] == ""
    assert laptop.text("is anyone there") == "Fine."


def test_the_same_message_every_hour_is_no_loop(laptop):
    for _ in range(45):
        assert laptop.text("timezone").startswith("Your time zone")
        laptop.clock.advance(hours=1)
