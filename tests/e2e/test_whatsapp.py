"""Reminders outlive WhatsApp's 24-hour window, or the person learns why they did not."""

import pytest

from tests.world import ALICE, PREFIX

WHATSAPP = f"whatsapp:{ALICE}"
IN_TEMPLATE = "Here is what you scheduled: ⏰ [Background Job] {} Reply to see more or change it."
NEXT_DAY = "2027-01-05T09:00"


def with_template(world):
    world.configure(TWILIO_WHATSAPP_TEMPLATE=world.twilio.template_sid)


def set_reminder(world, text="take my pills"):
    return world.text(f"remind me daily at 9am to {text}", WHATSAPP)


def test_after_25_hours_the_template_is_used_and_nothing_is_sent_twice(world):
    with_template(world)
    assert "24 hours" not in set_reminder(world)

    world.run_until(NEXT_DAY)
    assert world.twilio.texts(WHATSAPP)[1:] == [
        f"{PREFIX}take my pills",
        IN_TEMPLATE.format("take my pills"),
    ]
    assert world.outcomes(world.job()) == ["sent", "sent"]

    answer = world.text("done", WHATSAPP)
    assert answer.startswith("Done") and "Background Job" not in answer


def test_writing_opens_the_window_again_and_a_text_by_sms_does_not(laptop):
    with_template(laptop)
    set_reminder(laptop)

    laptop.run_until("2027-01-04T20:00")
    laptop.text("list", WHATSAPP)
    laptop.run_until("2027-01-05T20:00")
    laptop.text("list")
    laptop.run_until("09:00")

    assert laptop.twilio.texts(WHATSAPP)[-2:] == [
        f"{PREFIX}take my pills",
        IN_TEMPLATE.format("take my pills"),
    ]


@pytest.mark.parametrize(
    "text", ["buy:\nmilk\neggs", "pack" + " socks" * 200], ids=["lines", "long"]
)
def test_what_did_not_fit_the_template_follows_the_next_message_once(laptop, text):
    with_template(laptop)
    set_reminder(laptop, text)
    laptop.run_until(NEXT_DAY)

    assert laptop.twilio.texts(WHATSAPP)[-1].startswith("Here is what you scheduled")
    assert laptop.text("timezone", WHATSAPP).count(text) == 1
    assert text not in laptop.text("timezone", WHATSAPP)


def test_with_no_template_it_goes_by_sms_and_can_be_answered_there(world):
    set_reminder(world)
    world.run_until(NEXT_DAY)

    assert world.deliveries(WHATSAPP) == world.deliveries(ALICE) == ["take my pills"]
    assert world.text("snooze 10m").startswith("Snoozed")


def test_with_neither_the_receipt_warns_and_the_failure_is_told_when_they_next_write(world):
    world.configure(TWILIO_SMS_FROM="")
    assert "24 hours" in set_reminder(world)

    world.run_until("2027-01-06T10:00")

    assert world.outcomes(world.job()) == ["sent", "failed", "failed"]
    assert not any(message.error_code for message in world.twilio.sent)
    answer = world.text("timezone", WHATSAPP)
    assert answer.count("I could not deliver") == 1 and "24 hours" in answer
    world.run_until("09:00")
    assert world.outcomes(world.job())[-1] == "sent"


@pytest.mark.parametrize("way", ["template", "sms", "neither"])
def test_a_late_63016_takes_the_same_way(laptop, way):
    if way == "template":
        with_template(laptop)
    elif way == "neither":
        laptop.configure(TWILIO_SMS_FROM="")
    set_reminder(laptop)
    laptop.run_until("09:00")

    callback = laptop.twilio.status(laptop.twilio.sent[-1], "undelivered", 63016)
    laptop.receive(callback)
    laptop.receive(callback)
    laptop.run_until("10:00")

    arrived = [(each.to, each.text) for each in laptop.twilio.sent[1:] if not each.error_code]
    expected = {
        "template": [(WHATSAPP, IN_TEMPLATE.format("take my pills"))],
        "sms": [(ALICE, f"{PREFIX}take my pills")],
        "neither": [],
    }
    assert arrived == expected[way]
    assert laptop.outcomes(laptop.job()) == ["failed" if way == "neither" else "sent"]


def test_stop_is_honoured_though_twilio_would_let_messages_through(laptop):
    set_reminder(laptop)

    assert laptop.text("stop", WHATSAPP) == ""
    laptop.run_until(NEXT_DAY)

    assert len(laptop.twilio.sent) == 1


def test_someone_who_writes_after_stop_is_told_once_how_to_come_back(laptop):
    laptop.text("list", WHATSAPP)
    laptop.text("stop", WHATSAPP)

    assert "Send START" in laptop.text("where are my reminders?", WHATSAPP)
    assert laptop.text("hello?", WHATSAPP) == ""
    assert laptop.model.requests == []


@pytest.mark.parametrize(("word", "sender"), [("cancel", WHATSAPP), ("Cancel.", ALICE)])
def test_a_word_that_no_carrier_acts_on_does_not_end_every_reminder(laptop, word, sender):
    laptop.configure(ANTHROPIC_API_KEY="")

    assert laptop.text(word, sender)
    assert not laptop.user().opted_out
