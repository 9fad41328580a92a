"""SMS from end to end: callbacks, consent, splitting and numbers that cannot be reached."""

from itertools import permutations

import pytest

from tests.fakes.anthropic import calls, says
from tests.fakes.provider import utf16_units
from tests.world import ALICE, PREFIX


def send_pills(world):
    world.text("remind me daily at 9am to take my pills")
    world.run_until("09:00")
    return world.twilio.sent[-1]


def set_briefing(world, text):
    create = calls("create_scheduled_job", prompt="Brief me", schedule="daily at 9am")
    world.model.script(create, says(""))
    world.text("brief me every morning")
    world.model.always(says(text))


@pytest.mark.both_hosts
def test_delivered_before_sent_and_before_the_send_returns_ends_delivered(world):
    world.text("remind me daily at 9am to take my pills")
    world.host.policed = False
    answers = []
    world.twilio.on_accept = lambda message: answers.append(
        world.post(world.twilio.status(message))
    )

    world.run_until("09:00")
    world.receive(world.twilio.status(world.twilio.sent[-1], "sent"))
    world.run_until("09:30")

    assert [answer.status for answer in answers] == [200]
    assert world.outcomes(world.job()) == ["delivered"]
    assert world.deliveries() == ["take my pills"]


@pytest.mark.parametrize("order", [*permutations(["queued", "sent", "delivered"])], ids="-".join)
def test_callbacks_in_any_order_and_twice_end_delivered(laptop, order):
    message = send_pills(laptop)

    for status in order * 2:
        laptop.receive(laptop.twilio.status(message, status))

    assert laptop.outcomes(laptop.job()) == ["delivered"]


@pytest.mark.parametrize("order", [*permutations(["sent", "undelivered"])], ids="-".join)
def test_a_failure_is_kept_with_its_reason_whatever_follows_it(laptop, order):
    message = send_pills(laptop)

    for status in order * 2:
        code = 30007 if status == "undelivered" else None
        laptop.receive(laptop.twilio.status(message, status, code))
    laptop.run_until("10:00")

    [run] = laptop.runs(laptop.job())
    assert (run.outcome, "spam" in run.reason) == ("failed", True)
    assert [each.text for each in laptop.twilio.sent].count(message.text) == 1


def test_a_callback_settles_a_send_whose_answer_was_lost(laptop):
    laptop.text("remind me daily at 9am to take my pills")
    laptop.twilio.drop_next(accepted=True)
    laptop.run_until("09:00")

    laptop.receive(laptop.twilio.status(laptop.twilio.sent[-1]))

    assert laptop.outcomes(laptop.job()) == ["delivered"]
    laptop.run_until("10:00")
    assert laptop.deliveries() == ["take my pills"]


def test_a_phone_that_was_off_gets_another_try(laptop):
    laptop.receive(laptop.twilio.status(send_pills(laptop), "undelivered", 30003))
    laptop.run_until("10:00")

    [delivery] = laptop.deliveries()
    assert delivery.endswith("take my pills")


def test_a_reminder_cannot_wait_for_hours_in_twilios_queue(laptop):
    assert int(send_pills(laptop).request["ValidityPeriod"]) <= 3600


def test_stop_then_start_sends_nothing_between_and_no_backlog(world):
    send_pills(world)
    world.text("remind me tomorrow at noon to call Sam")
    attempts = world.twilio.attempts

    world.text("STOP")
    world.run_until("2027-01-07T10:00")
    world.text("START")
    world.run_until("2027-01-08T08:59")

    assert (world.twilio.attempts, world.model.requests) == (attempts, [])
    world.run_until("09:00")
    assert world.deliveries() == ["take my pills"] * 2


def test_someone_who_opted_out_costs_no_model_call_for_a_task_or_a_text(laptop):
    set_briefing(laptop, "All quiet.")
    spent = len(laptop.model.requests), laptop.twilio.attempts

    laptop.text("Stop.")
    laptop.text("what is the weather like?")
    laptop.run_until("2027-01-06T10:00")

    assert (len(laptop.model.requests), laptop.twilio.attempts) == spent


def test_yes_opts_back_in_and_is_otherwise_an_answer(laptop):
    send_pills(laptop)
    laptop.text("STOP")

    assert laptop.text("Yes") == ""
    assert "pills" in laptop.text("list")
    laptop.text("delete my data")
    laptop.text("YES", OptOutType="START")
    laptop.run_until("10:00")
    assert laptop.jobs() == []


def test_an_opt_out_that_only_twilio_heard_is_learned_from_its_refusal(laptop):
    laptop.configure(TWILIO_SMS_FROM=laptop.twilio.service_sid)
    laptop.text("remind me daily at 9am to take my pills")
    laptop.twilio.text(ALICE, "STOP")
    laptop.run_until("09:00")

    laptop.receive(laptop.twilio.status(laptop.twilio.sent[-1]))
    attempts = laptop.twilio.attempts
    laptop.run_until("2027-01-06T10:00")

    assert (laptop.deliveries(), laptop.twilio.attempts) == ([], attempts)


def test_a_dead_number_costs_no_model_call_shows_why_and_revives(laptop):
    set_briefing(laptop, "All quiet.")
    laptop.twilio.fail_next(400, 21614)
    laptop.run_until("09:30")
    spent = len(laptop.model.requests), laptop.twilio.attempts

    laptop.run_until("2027-01-07T10:00")
    assert (len(laptop.model.requests), laptop.twilio.attempts) == spent

    answer = laptop.text("list")
    assert "failed: the number is not a mobile" in answer
    assert answer.count("I could not deliver") == 1
    laptop.run_until("09:00")
    assert laptop.deliveries()[-1] == "All quiet."


@pytest.mark.both_hosts
def test_a_long_result_resumes_at_the_part_that_was_throttled(world):
    words = [f"{number}🌦️" for number in range(720)]
    set_briefing(world, " ".join(words))
    world.twilio.fail_next(429, retry_after=20, after=1)

    world.run_until("09:00:19")
    assert len(world.twilio.sent) == 2
    world.run_until("09:05")

    parts = world.twilio.texts(ALICE)[1:]
    assert " ".join(parts).removeprefix(PREFIX).split() == words
    assert len(parts) > 3 and max(map(utf16_units, parts)) <= 1600
    assert world.outcomes(world.job()) == ["sent"]


def test_replies_keep_to_the_cheap_alphabet_and_a_reminder_to_its_own_words(laptop):
    laptop.model.script(says("It’s “fine”…"))
    assert laptop.text("how is it going?") == 'It\'s "fine"...'

    laptop.text("remind me at 9am to read “Emma”")
    laptop.run_until("09:00")
    assert laptop.deliveries() == ["read “Emma”"]


def test_a_picture_gets_a_plain_answer_and_its_caption_is_read(laptop):
    assert "only text" in laptop.text("", media=True)
    answer = laptop.text("remind me at 9am to frame this", media=True)

    assert answer.startswith("Reminder set") and "only text" in answer
    assert laptop.model.requests == []


@pytest.mark.both_hosts
def test_two_quick_messages_are_handled_in_order_though_the_first_is_slow(world):
    create = calls("create_scheduled_job", prompt="Bins", schedule="daily at 7pm", kind="reminder")
    world.model.script(create, says(""))

    world.post(world.twilio.text(ALICE, "I keep forgetting the bins at 7"))
    world.post(world.twilio.text(ALICE, "pause bins"))
    world.work(copies=2)

    assert [text.split()[0] for text in world.twilio.texts(ALICE)] == ["[Saved]", "Paused"]
