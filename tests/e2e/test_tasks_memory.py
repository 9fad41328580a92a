"""What a run is told: who it is for, their notes, and what earlier runs learned."""

import pytest

from tests.fakes.anthropic import all_text, calls, says, together, tool_results
from tests.fakes.scripts import learns, run_once, set_task, told
from tests.world import BOB

UNDELIVERED = 30003


def test_a_run_is_told_who_where_and_when_and_gets_only_tools_that_read(laptop):
    laptop.text("my name is Ada")
    set_task(laptop, "Plan my day")

    run_once(laptop, says("A quiet day."))

    for fact in ("waking for a scheduled task", "Ada, on sms", "Monday 2027-01-04 09:00"):
        assert fact in told(laptop)
    for rule in ("no clarifying questions", "Do not offer to set up", "against the tool output"):
        assert rule in told(laptop)
    assert {tool["name"] for tool in laptop.model.requests[-1]["tools"]} == {
        *("update_learnings", "resolve_date", "get_agenda", "get_weather"),
        *("fetch_page", "web_search"),
    }


def test_notes_are_known_in_chat_and_in_that_persons_runs_until_forgotten(laptop):
    laptop.model.script(calls("remember_note", note="I cycle to work"), says(""))
    assert "Noted" in laptop.text("fyi I bike in, worth keeping in mind")
    set_task(laptop, "Plan my day")
    assert "- I cycle to work" in told(laptop)
    set_task(laptop, "Plan my day", "daily at 10am", sender=BOB)

    run_once(laptop, says("Take a coat."))
    assert "I cycle to work" in told(laptop)
    run_once(laptop, says("Take a hat."), until="10:00")
    assert "cycle" not in told(laptop)

    assert laptop.text("notes") == "1. I cycle to work"
    laptop.text("forget that I cycle to work")
    run_once(laptop, says("Take a coat."))
    assert "cycle" not in told(laptop)


def test_a_run_that_posts_in_a_room_is_not_told_the_notes_or_the_place(laptop):
    laptop.receive(laptop.slack.dm("U1", "remember that I cycle to work"))
    laptop.receive(laptop.slack.dm("U1", "I live in Leeds"))
    create = calls("create_scheduled_job", prompt="Write a haiku", schedule="daily at 9am")
    laptop.model.script(create, says(""))
    laptop.receive(laptop.slack.mention("U1", "C1", "a haiku here each morning"))

    run_once(laptop, says("Frost on the window."))

    assert "Frost on the window." in laptop.slack.texts("C1")[-1]
    everything = "".join(map(all_text, laptop.model.requests))
    assert "cycle to work" not in everything and "Leeds" not in everything


# Learnings


def test_learnings_and_the_last_message_reach_the_next_run_of_that_job_alone(laptop):
    set_task(laptop, "Check my reviews")
    set_task(laptop, "Write a haiku", "daily at 10am")

    run_once(laptop, learns("Told them about PR 123"), says("One review is waiting."))
    run_once(laptop, says("Frost."), until="10:00")
    assert "PR 123" not in told(laptop)
    run_once(laptop, says("Nothing new."))

    assert "<learnings>\nTold them about PR 123\n" in told(laptop)
    assert "<last_delivered_message>\nOne review is waiting.\n" in told(laptop)


def test_the_person_can_read_and_clear_learnings(laptop):
    set_task(laptop, "Check my reviews")
    run_once(laptop, learns("Told them about PR 123"), says("One review is waiting."))

    assert "Told them about PR 123" in laptop.text("learnings of reviews")
    laptop.text("clear learnings of reviews")
    run_once(laptop, says("Nothing new."))

    assert "PR 123" not in told(laptop)


def test_learnings_cleared_during_a_run_do_not_come_back(laptop):
    set_task(laptop, "Check my reviews")
    run_once(laptop, learns("PR 123"), says("One review."))

    def meanwhile(_request):
        laptop.text("clear learnings of reviews")
        return learns("PR 123 and PR 124")

    run_once(laptop, meanwhile, says("Another review."))

    assert laptop.job().memory.learnings == ""


def test_learnings_over_the_limit_are_handed_back_to_be_shortened(laptop):
    set_task(laptop, "Check my reviews")

    run_once(laptop, learns("x" * 4001), learns("Short"), says("One review."))

    assert "Shorten it to 4,000" in tool_results(laptop.model.requests[-1])[0]
    assert laptop.job().memory.learnings == "Short"


def test_a_message_that_was_never_sent_is_not_remembered(laptop):
    job = set_task(laptop, "Check my reviews")
    laptop.twilio.fail_next(400, 21617)

    run_once(laptop, learns("Told them about PR 123"), says("Number 123 waits."), until="12:00")
    run_once(laptop, says("Still waiting."))

    assert laptop.outcomes(job) == ["failed", "sent"]
    assert "123" not in told(laptop)


def test_a_message_that_fails_by_a_late_callback_is_forgotten(laptop):
    set_task(laptop, "Check my reviews")
    run_once(laptop, learns("Told them about PR 122"), says("Number 122 waits."))
    run_once(laptop, learns("Told them about PR 123"), says("Number 123 waits."))

    laptop.twilio.fail_next(400, 21617)
    laptop.receive(laptop.twilio.status(laptop.twilio.sent[-1], code=UNDELIVERED))
    laptop.run_until("12:00")
    run_once(laptop, says("Still waiting."))

    assert "PR 122" in told(laptop)
    assert "123" not in told(laptop)


def test_a_failure_that_is_heard_of_after_a_later_run_is_forgotten_too(laptop):
    set_task(laptop, "Watch the price", "every 15 minutes", watch=True)
    run_once(laptop, learns("Told them of the drop"), says("It dropped."), until="08:15")
    message = laptop.twilio.sent[-1]
    run_once(laptop, calls("stay_silent", reason="already told"), until="08:30")

    laptop.receive(laptop.twilio.status(message, code=UNDELIVERED))
    run_once(laptop, says("It dropped."), until="08:45")

    assert "drop" not in told(laptop).partition("<learnings>")[2]


@pytest.mark.parametrize(
    ("beside", "last", "sent"),
    [
        ("Two reviews are waiting.", "", "Two reviews are waiting."),
        ("Two reviews are waiting.", "Saved.", "Two reviews are waiting."),
        ("Two reviews are waiting.", "I've updated my learnings.", "Two reviews are waiting."),
        ("I have what I need, so I will record it first.", "No news.", "No news."),
        ("Two reviews.", "Three reviews, in fact.", "Three reviews, in fact."),
    ],
)
def test_a_message_written_beside_the_learnings_is_not_lost(laptop, beside, last, sent):
    set_task(laptop, "Check my reviews")

    run_once(laptop, together(says(beside), learns("PR 123")), says(last))

    assert laptop.deliveries() == [sent]
