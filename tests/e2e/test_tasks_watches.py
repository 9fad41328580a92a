"""Silence is chosen by a watch, with a tool, and never follows from a failure."""

import pytest

from tests.fakes.anthropic import calls, says, stops, together, tool_results
from tests.fakes.scripts import learns, run_once, set_task
from tests.fakes.site import FakeSite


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
    laptop.twilio.fail_next(400, 21617)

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


@pytest.mark.parametrize(("second_path", "outcome"), [("/gig", "silent"), ("/other", "failed")])
def test_only_reading_the_same_page_makes_good_a_failure(laptop, second_path, outcome):
    with FakeSite() as site:
        laptop.configure(TICKLER_FETCH_ALLOW=site.host)
        url = site.page("/gig", "", 503)
        job = set_task(laptop, f"Watch {url}", watch=True)

        def tries_again(_request):
            return calls("fetch_page", url=site.page(second_path, "Not yet"))

        run_once(laptop, calls("fetch_page", url=url), tries_again, calls("stay_silent", reason=""))

    assert laptop.outcomes(job) == [outcome]
