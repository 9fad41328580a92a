"""Undo reverses the last change, whatever it was, and replays nothing."""

import pytest

from tests.fakes.anthropic import calls, says, together

PILLS = "remind me daily at 9am to take my pills"


def test_a_deleted_job_comes_back_with_its_id_and_history(world):
    world.text(PILLS)
    world.run_until("09:00")
    job = world.job()
    world.text("delete pills")
    world.run_until("2027-01-05T10:00")

    assert "Next: tomorrow at 9:00am" in world.text("undo")
    world.run_until("2027-01-06T09:00")

    assert world.job().id == job.id
    assert [run.due_at.day for run in world.runs(job)] == [4, 6]
    assert world.deliveries() == ["take my pills"] * 2


@pytest.mark.parametrize("edit", [{"prompt": "blue pill"}, {"schedule": "daily at 9am and 5pm"}])
def test_undoing_an_edit_after_its_run_does_not_run_it_again(world, edit):
    world.text(PILLS)
    world.jump_to("08:59")
    world.model.script(calls("update_scheduled_job", job_id=world.job().id, **edit), says(""))
    world.text("change the pills one")
    world.run_until("09:01")

    world.text("undo")
    world.run_until("2027-01-05T08:59")
    assert len(world.deliveries()) == 1
    world.run_until("09:00")

    assert world.deliveries()[1:] == ["take my pills"]


@pytest.mark.parametrize(
    "change",
    [
        *("remind me at 10am to stretch", "pause pills", "delete all", "mute pills", "quiet"),
        *("skip pills", "skip pills today", "took my pills", "move pills to daily at 11am"),
        *("quiet hours 8am to 5pm", "timezone Tokyo", "I'm in London until Friday"),
        *("no prefix", "urgent pills"),
    ],
)
def test_after_undo_all_is_as_it_was(laptop, change):
    laptop.text(PILLS)
    listing = laptop.text("list")
    laptop.text(change)

    assert laptop.text("Undo that!").startswith("Undone.")

    assert laptop.text("list") == listing
    laptop.run_until("2027-01-04T23:00")
    assert laptop.deliveries() == ["take my pills"]


@pytest.mark.parametrize(
    ("stop", "go"), [("pause", "resume"), ("mute", "unmute"), ("skip", "unskip")]
)
def test_undoing_a_lifting_silences_it_again(laptop, stop, go):
    laptop.text(PILLS)
    laptop.text(f"{stop} pills")
    laptop.text(f"{go} pills")

    laptop.text("undo")
    laptop.run_until("10:00")

    assert laptop.deliveries() == []


def test_undoing_a_mute_does_not_replay_what_it_silenced(laptop):
    laptop.text(PILLS)
    laptop.text("mute pills for the week")
    laptop.jump_to("09:01")

    laptop.text("undo")
    laptop.run_until("09:00")

    assert laptop.outcomes(laptop.job()) == ["skipped_muted", "sent"]


@pytest.mark.parametrize("schedule", ["daily at 9am", "at 9am"])
@pytest.mark.parametrize("reply", ["done", "snooze 3h", "skip it"])
def test_undoing_a_reply_brings_the_repeats_back_soon(laptop, schedule, reply):
    laptop.text(f"remind me {schedule} to take my pills until I say done")
    laptop.run_until("09:05")
    laptop.text(reply)

    laptop.text("undo")
    laptop.run_until("09:20")

    assert len(laptop.deliveries()) == 2


@pytest.mark.parametrize("change", ["skip it", "mute pills", "took my pills", "delete pills"])
def test_undo_brings_back_a_message_that_quiet_hours_were_holding(laptop, change):
    laptop.text(PILLS)
    laptop.text("quiet hours 8:30am to 11am")
    laptop.run_until("09:30")
    laptop.text(change)
    laptop.run_until("09:31")

    laptop.text("undo")
    laptop.run_until("11:00")

    assert laptop.deliveries() == ["This was due today at 9:00am.\n\ntake my pills"]


def test_undoing_a_snooze_finishes_a_one_off_again(laptop):
    laptop.text("remind me at 9am to stretch")
    laptop.run_until("09:00")
    laptop.text("snooze 3h")

    laptop.text("undo")

    assert laptop.job().status == "completed"
    laptop.run_until("13:00")
    assert laptop.deliveries() == ["stretch"]


def test_undoing_a_second_snooze_restores_the_first(laptop):
    laptop.text("remind me at 9am to stretch")
    laptop.run_until("09:00")
    laptop.text("snooze 20m")
    laptop.text("snooze 3h")

    assert "It comes again today at 9:20am." in laptop.text("undo")
    laptop.run_until("13:00")

    assert laptop.deliveries() == ["stretch"] * 2
    assert laptop.twilio.sent[-1].at == laptop.moment("2027-01-04T09:20")


def test_undo_takes_back_all_of_one_message_and_no_more(laptop):
    laptop.text(PILLS)
    swap = together(
        calls("delete_scheduled_job", job_id=laptop.job().id),
        calls("create_scheduled_job", prompt="vitamins", schedule="at 10am", kind="reminder"),
    )
    laptop.model.script(swap, says(""), calls("undo_last_change"), says(""))
    laptop.text("swap the pills for vitamins at ten")

    assert laptop.text("oops, put it back").startswith("[Saved] Undone.")
    assert laptop.text("undo").startswith("There is nothing to undo.")
    laptop.run_until("11:00")

    assert laptop.deliveries() == ["take my pills"]


def test_an_undo_meant_for_run_now_does_not_remove_the_job(laptop):
    laptop.text(PILLS)
    laptop.text("run pills now")

    assert laptop.text("undo").startswith("There is nothing to undo.")
    assert laptop.job().live
