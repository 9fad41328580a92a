"""A run from start to end: running it now, stopping it, retrying it, and tidying its text."""

import pytest

from tests.fakes.anthropic import calls, fails, says
from tests.fakes.scripts import learns, run_once, set_task, told
from tests.world import ALICE
from tickler.domain.lane import Lane

STIFF = (
    "Let us delve into the rich tapestry of today's pivotal agenda. It is a testament to our "
    "multifaceted, robust synergy that we leverage 3 meetings to navigate the landscape."
)


# Running now


@pytest.mark.both_hosts
def test_running_now_takes_the_real_path_and_leaves_the_schedule(world):
    job = set_task(world, "Check my reviews")
    trigger = calls("trigger_scheduled_job", job_id=job.id)
    world.model.script(trigger, says(""), learns("PR 123"), says("One review."))

    world.text("could you do the review thing right away")

    assert world.deliveries() == ["One review."]
    after = world.job()
    assert (after.next_run_at, after.run_count) == (job.next_run_at, 0)
    assert after.memory.learnings == "PR 123"


@pytest.mark.parametrize("status", ["active", "paused"])
def test_running_a_watch_now_leaves_its_status(laptop, status):
    set_task(laptop, "Watch the price", watch=True)
    if status == "paused":
        laptop.text("pause price")
    laptop.model.script(calls("finish_job", reason="dropped"), says("It is $30."))

    laptop.text("run price now")

    assert laptop.deliveries() == ["It is $30."]
    assert laptop.job().status == status


def test_a_preview_goes_to_the_requester_alone_and_uses_nothing_up(laptop):
    create = calls("create_scheduled_job", prompt="Write a haiku", schedule="daily at 9am")
    laptop.model.script(create, says(""), learns("Used frost"), says("Frost on the window."))
    laptop.receive(laptop.slack.mention("U1", "C1", "a haiku here each morning"))

    laptop.receive(laptop.slack.mention("U1", "C1", "preview haiku"))

    [preview] = [message for message in laptop.slack.sent if "Frost" in message.text]
    assert preview.to in ("U1", "DU1")
    run_once(laptop, says("Snow."))
    assert "frost" not in told(laptop).lower()


def test_a_preview_of_a_silent_watch_says_that_it_would_be_silent(laptop):
    set_task(laptop, "Watch the price", watch=True)
    laptop.model.script(calls("stay_silent", reason="still $40"))

    laptop.text("preview price")

    assert laptop.deliveries() == ["It would stay silent: still $40"]


# Stopping


@pytest.mark.parametrize("step", [learns("Told them"), says("One review.")], ids=["call", "answer"])
@pytest.mark.parametrize(
    ("command", "outcome", "status"),
    [
        ("mute reviews for today", "skipped_muted", "active"),
        ("pause reviews", "skipped_by_user", "paused"),
        ("delete reviews", "skipped_by_user", "deleted"),
    ],
)
def test_a_run_in_progress_stops_at_its_next_step(laptop, step, command, outcome, status):
    job = set_task(laptop, "Check my reviews")
    asked = len(laptop.model.requests)

    def meanwhile(_request):
        laptop.text(command)
        return step

    run_once(laptop, meanwhile)

    assert laptop.deliveries() == []
    assert len(laptop.model.requests) == asked + 1
    [run] = laptop.runs(job)
    assert run.outcome == outcome and run.cost > 0
    assert (laptop.job().status, laptop.job().memory.last_message) == (status, "")


def test_a_task_is_skipped_while_its_previous_run_is_still_generating(laptop):
    laptop.configure(TICKLER_MIN_TASK_MINUTES="1", TICKLER_DAILY_SEGMENTS="1440")
    job = set_task(laptop, "Check my reviews", "every minute")

    def slowly(_request):
        laptop.jump_to("08:02")
        laptop.tick()
        return says("One review.")

    run_once(laptop, slowly, says("Two reviews."), until="08:03")

    assert laptop.outcomes(job) == ["sent", "skipped_overlap", "sent"]


@pytest.mark.both_hosts
def test_a_run_whose_worker_dies_is_done_again_and_sent_once(world):
    job = set_task(world, "Check my reviews")
    asked = len(world.model.requests)
    world.die_when(lambda: len(world.model.requests) > asked)

    run_once(world, says("One review."), says("One review."), until="09:30")

    [delivery] = world.deliveries()
    assert delivery.endswith("One review.")
    assert world.outcomes(job) == ["sent"]


def test_repeated_queue_messages_generate_once(laptop):
    set_task(laptop, "Check my reviews")
    laptop.model.always(says("One review."))
    asked = len(laptop.model.requests)
    laptop.jump_to("09:00")

    laptop.host.tick()
    laptop.work(lanes=[Lane.WORK, Lane.TASKS], copies=3)

    assert (laptop.deliveries(), len(laptop.model.requests)) == (["One review."], asked + 1)


def test_an_overloaded_model_is_tried_again_no_sooner_than_it_asks(laptop):
    set_task(laptop, "Check my reviews")

    run_once(laptop, fails(529, retry_after=120), says("One review."), until="09:01:55")
    assert laptop.deliveries() == []
    laptop.run_until("09:02")

    assert laptop.deliveries() == ["One review."]


def test_a_failed_send_is_retried_with_the_same_text_and_no_second_model_call(laptop):
    set_task(laptop, "Check my reviews")
    asked = len(laptop.model.requests)
    laptop.twilio.fail_next(429, 20429)

    run_once(laptop, says("One review."), until="09:02")

    assert (laptop.deliveries(), len(laptop.model.requests)) == (["One review."], asked + 1)


# The clean-up of text

UNTIDY = "Absolutely! Delve into /home/notes — hope this helps!"


def test_a_reminder_is_delivered_letter_for_letter(laptop):
    words = f"{UNTIDY} **bold** <thinking>x</thinking>"
    set_task(laptop, words, kind="reminder")

    laptop.run_until("09:00")

    assert laptop.deliveries() == [words]


def test_model_text_is_cleaned_up_in_a_run_and_in_chat_and_takes_the_channels_markup(laptop):
    written = "<thinking>hm</thinking>Absolutely! **Rain** at 3 — take a coat. Hope this helps!"
    set_task(laptop, "Plan my day")
    run_once(laptop, says(written))
    laptop.model.always(says(written))

    assert laptop.deliveries() == ["Rain at 3, take a coat."]
    assert laptop.text("will I get wet", f"whatsapp:{ALICE}") == "*Rain* at 3, take a coat."


@pytest.mark.parametrize(
    ("rewrite", "sent"),
    [
        (says("On today's agenda you have 3 meetings."), "On today's agenda you have 3 meetings."),
        (says("On today's agenda you have some meetings."), STIFF),
        (fails(529), STIFF),
    ],
)
def test_stiff_text_is_rewritten_by_the_cheap_model_unless_that_loses_a_fact(laptop, rewrite, sent):
    set_task(laptop, "Plan my day")

    run_once(laptop, says(STIFF), rewrite)

    assert laptop.model.requests[-1]["model"] == "claude-haiku-5-5"
    assert laptop.deliveries() == [sent]
