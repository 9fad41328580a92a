"""One run of a task: what it is told, what it remembers, when it is silent and what stops it."""

import pytest

from tests.fakes.anthropic import all_text, calls, fails, says, stops, together, tool_results
from tests.fakes.scripts import learns, set_task
from tests.fakes.site import FakeSite
from tests.world import ALICE, BOB
from tickler.domain.lane import Lane

UNDELIVERED = 30003
STIFF = (
    "Let us delve into the rich tapestry of today's pivotal agenda. It is a testament to our "
    "multifaceted, robust synergy that we leverage 3 meetings to navigate the landscape."
)


def told(world):
    return all_text(world.model.requests[-1])


def run_once(world, *replies, until="09:00:01"):
    world.clock.advance(seconds=1)
    world.model.script(*replies)
    world.run_until(until)


# The instruction


def test_a_run_is_told_who_where_and_when_and_gets_only_tools_that_read(laptop):
    laptop.text("my name is Ada")
    set_task(laptop, "Plan my day")

    run_once(laptop, says("A quiet day."))

    for fact in ("waking for a scheduled task", "Ada, on sms", "Monday 2027-01-04 09:00"):
        assert fact in told(laptop)
    for rule in ("no clarifying questions", "Do not offer to set up", "against the tool output"):
        assert rule in told(laptop)
    assert {tool["name"] for tool in laptop.model.requests[-1]["tools"]} == {
        *("update_learnings", "resolve_date", "get_weather", "fetch_page", "web_search")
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


def test_learnings_and_the_last_message_reach_the_next_run_of_that_job_alone(world):
    set_task(world, "Check my reviews")
    set_task(world, "Write a haiku", "daily at 10am")

    run_once(world, learns("Told them about PR 123"), says("One review is waiting."))
    run_once(world, says("Frost."), until="10:00")
    assert "PR 123" not in told(world)
    run_once(world, says("Nothing new."))

    assert "<learnings>\nTold them about PR 123\n" in told(world)
    assert "<last_delivered_message>\nOne review is waiting.\n" in told(world)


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
    laptop.twilio.fail_next(429, 20429, times=4)

    run_once(laptop, learns("Told them about PR 123"), says("Number 123 waits."), until="12:00")
    run_once(laptop, says("Still waiting."))

    assert laptop.outcomes(job) == ["failed", "sent"]
    assert "123" not in told(laptop)


def test_a_message_that_fails_by_a_late_callback_is_forgotten(world):
    set_task(world, "Check my reviews")
    run_once(world, learns("Told them about PR 122"), says("Number 122 waits."))
    run_once(world, learns("Told them about PR 123"), says("Number 123 waits."))

    world.twilio.fail_next(429, 20429, times=3)
    world.receive(world.twilio.status(world.twilio.sent[-1], code=UNDELIVERED))
    world.run_until("12:00")
    run_once(world, says("Still waiting."))

    assert "PR 122" in told(world)
    assert "123" not in told(world)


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


# Watches


def test_a_silent_watch_sends_nothing_and_keeps_its_learnings(world):
    job = set_task(world, "Watch the price", watch=True)
    before = list(world.twilio.sent)

    silence = calls("stay_silent", reason="still $40")
    run_once(world, together(says("Nothing yet."), learns("It was $40"), silence))

    assert world.twilio.sent == before
    assert [(run.outcome, run.reason) for run in world.runs(job)] == [("silent", "still $40")]
    assert world.job().memory.learnings == "It was $40"


def test_a_watch_that_finishes_says_so_and_never_runs_again(laptop):
    job = set_task(laptop, "Watch the price", watch=True)

    run_once(laptop, calls("finish_job", reason="it dropped"), says("It is $30 now."))
    laptop.run_until("2027-01-08T12:00")

    assert laptop.deliveries() == ["It is $30 now.\n\nThis watch has now ended."]
    assert (laptop.job().status, laptop.outcomes(job)) == ("completed", ["sent"])


def test_a_watch_that_finishes_without_a_word_sends_its_reason_cleaned_up(laptop):
    set_task(laptop, "Watch the price", watch=True)
    finish = calls("finish_job", reason="<thinking>hm</thinking>Absolutely! It is $30 now.")

    run_once(laptop, together(finish, calls("stay_silent", reason="done")))

    assert laptop.deliveries() == ["It is $30 now.\n\nThis watch has now ended."]


def test_a_watch_whose_news_never_arrives_goes_on_watching(laptop):
    set_task(laptop, "Watch the price", watch=True)
    laptop.twilio.fail_next(429, 20429, times=4)

    run_once(laptop, calls("finish_job", reason="dropped"), says("It is $30."), until="12:00")

    assert laptop.job().next_run_at == laptop.moment("09:00")


@pytest.mark.parametrize("tool", ["stay_silent", "finish_job"])
def test_a_briefing_can_neither_stay_silent_nor_end_itself(laptop, tool):
    set_task(laptop, "Plan my day")

    run_once(laptop, calls(tool, reason="a dull day"), says("A dull day."))

    assert "No such tool" in tool_results(laptop.model.requests[-1])[0]
    assert laptop.deliveries() == ["A dull day."]
    assert laptop.job().status == "active"


@pytest.mark.parametrize("report", ["Sam sent no reply.", "silent", "Nothing to report."])
def test_no_words_make_a_watch_silent(laptop, report):
    set_task(laptop, "Watch my thread", watch=True)

    run_once(laptop, says(report))

    assert laptop.deliveries() == [report]


@pytest.mark.parametrize("watch", [False, True])
@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (says(""), "the model wrote nothing"),
        (says("<thinking>All quiet.</thinking>"), "the model wrote nothing"),
        (says("NO_REPLY"), "the model wrote nothing"),
        (stops("refusal"), "the model declined to answer"),
        (stops("max_tokens", "Today you ha"), "the model's answer was cut short"),
    ],
)
def test_an_answer_that_cannot_be_sent_is_a_failure_that_is_told(laptop, watch, reply, reason):
    job = set_task(laptop, "Plan my day", watch=watch)

    run_once(laptop, learns("Told them"), reply)

    [notice] = laptop.deliveries()
    assert notice.startswith("I could not run") and reason in notice
    assert laptop.outcomes(job) == ["failed"]
    assert laptop.job().memory.learnings == ""


def test_a_watch_cannot_be_silent_about_a_page_that_it_could_not_read(laptop):
    with FakeSite() as site:
        laptop.configure(TICKLER_FETCH_ALLOW=site.host)
        url = site.page("/gig", "", 503)
        job = set_task(laptop, f"Watch {url}", watch=True)

        for _day in range(2):
            run_once(laptop, calls("fetch_page", url=url), calls("stay_silent", reason="no news"))

    assert laptop.outcomes(job) == ["failed", "failed"]
    [notice] = laptop.deliveries()
    assert "could not read the page at 127.0.0.1" in notice


# Running now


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
    laptop.configure(TICKLER_MIN_TASK_MINUTES="1")
    job = set_task(laptop, "Check my reviews", "every minute")

    def slowly(_request):
        laptop.jump_to("08:02")
        laptop.tick()
        return says("One review.")

    run_once(laptop, slowly, says("Two reviews."), until="08:03")

    assert laptop.outcomes(job) == ["sent", "skipped_overlap", "sent"]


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


def test_a_failed_send_is_retried_with_the_same_text_and_no_second_model_call(world):
    set_task(world, "Check my reviews")
    asked = len(world.model.requests)
    world.twilio.fail_next(429, 20429)

    run_once(world, says("One review."), until="09:02")

    assert (world.deliveries(), len(world.model.requests)) == (["One review."], asked + 1)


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
