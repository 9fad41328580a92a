"""A receipt gives the net change of a message, and warns of what that does to a dose."""

import pytest

from tests.fakes.anthropic import calls, says, together


@pytest.fixture
def pills(laptop):
    laptop.text("timezone New York")
    laptop.text("remind me daily at 9am to take my pills")
    return laptop.job()


def turn(world, *steps):
    world.model.script(*steps, says(""))
    reply = world.text("could you sort that out for me").replace("[Saved] ", "")
    return reply.replace(" (America/New_York)", "")


def update(job, **changes):
    return calls("update_scheduled_job", job_id=job.id, **changes)


def test_two_edits_give_one_receipt_with_the_last_time(laptop, pills):
    reply = turn(laptop, update(pills, schedule="10am"), update(pills, schedule="11am"))

    assert reply == 'Updated: "take my pills", every day at 11:00am. Next: today at 11:00am.'


def test_steps_that_cancel_out_are_not_reported(laptop, pills):
    reply = turn(laptop, update(pills, enabled=False), update(pills, enabled=True))

    assert reply == 'Nothing changed. "take my pills", every day at 9:00am. Next: today at 9:00am.'
    assert laptop.job().stops == ()


def test_a_job_that_is_made_and_then_edited_is_reported_once_as_made(laptop, pills):
    def edit_the_new_one(request):
        made = request["messages"][-1]["content"][0]["content"]
        job_id = str(made).partition("[job id ")[2][:6]
        return calls("update_scheduled_job", job_id=job_id, prompt="Bins and glass")

    create = calls("create_scheduled_job", prompt="Bins", schedule="at 7pm", kind="reminder")

    assert turn(laptop, create, edit_the_new_one) == (
        'Reminder set: "Bins and glass", today at 7:00pm.'
    )


def test_undo_in_a_turn_takes_back_that_turns_last_call_alone(laptop, pills):
    both = update(pills, prompt="blue pill", enabled=False)

    reply = turn(laptop, update(pills, schedule="10am"), both, calls("undo_last_change"))

    assert reply == 'Updated: "take my pills", every day at 10:00am. Next: today at 10:00am.'
    assert (laptop.job().prompt, laptop.job().status) == ("take my pills", "active")


def test_one_undo_takes_back_all_that_a_message_changed(laptop, pills):
    mute = calls("mute_scheduled_jobs", until="for today", pattern="pills")
    turn(laptop, together(update(pills, schedule="10am"), mute))

    laptop.text("undo")
    laptop.run_until("09:00")

    assert laptop.deliveries() == ["take my pills"]


def test_undoing_a_move_warns_of_a_second_dose_in_words_that_prevent_it(laptop, pills):
    laptop.text("move pills to 8:30am")
    laptop.run_until("08:40")

    advice = f"skip the next {pills.id}"
    assert f'30 minutes after the last one. If that is too soon, say "{advice}"' in laptop.text(
        "undo"
    )
    laptop.text(advice)
    laptop.run_until("12:00")

    assert laptop.deliveries() == ["take my pills"]


def test_undoing_a_move_names_the_dose_that_it_drops(laptop, pills):
    laptop.text("move pills to 10am")
    laptop.run_until("09:30")

    assert "It no longer comes today." in laptop.text("undo")


def test_a_one_off_is_not_moved_back_to_a_time_that_has_passed(laptop):
    laptop.text("remind me at 9am to call Jo")
    laptop.text("move call Jo to 3pm")
    laptop.run_until("10:00")

    assert laptop.text("undo").startswith("Its earlier time has passed")
    laptop.run_until("15:00")

    assert laptop.deliveries() == ["call Jo"]


def test_an_end_given_to_a_paused_job_says_that_it_is_still_paused(laptop, pills):
    laptop.text("pause pills")

    assert 'Paused until you say "resume"' in laptop.text("pause pills until Wednesday")


def test_a_mute_that_has_not_begun_is_given_with_its_start(laptop, pills):
    laptop.text("mute pills from 2pm to 4pm")

    reply = laptop.text("move pills to 3pm")

    assert "It is muted from today at 2:00pm until today at 4:00pm." in reply
