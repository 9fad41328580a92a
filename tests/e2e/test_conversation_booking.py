"""A calendar event is the one change that no commit can take back."""

import pytest

from tests.fakes.anthropic import calls, fails, says, together, tool_results
from tests.fakes.outside import outside_of
from tests.fakes.scripts import creates, insists, set_task
from tests.world import ALICE
from tickler.domain import intents
from tickler.domain.address import Address

ASK = "put the dentist in for 3 tomorrow"
BOOKS = calls("create_calendar_event", title="Dentist", start="2027-01-05T15:00")
REWORDS = calls("create_calendar_event", title="See the dentist", start="2027-01-05T15:00")
RECEIPT = "Added to your calendar (America/New_York): Tue 5 Jan 2027 15:00-16:00: Dentist"


@pytest.fixture
def google(laptop):
    with outside_of(laptop) as outside:
        outside.connect("google", outside.google.refresh_token)
        yield outside.google


def only_reply(world, google):
    world.run_until("08:30")
    assert [event["summary"] for event in google.events] == ["Dentist"]
    reply = world.twilio.texts(ALICE)[-1]
    assert reply.startswith(RECEIPT) and "Nothing was set" not in reply
    return reply


def test_an_event_gets_a_receipt_from_code_and_a_repeated_webhook_adds_no_other(laptop, google):
    laptop.model.script(BOOKS, BOOKS, *insists(laptop, "I've added it to your calendar for 4pm."))
    webhook = laptop.twilio.text(ALICE, ASK)

    laptop.receive(webhook)
    laptop.receive(webhook)

    assert only_reply(laptop, google) == f"{RECEIPT}\n\nNothing else was set or changed."


@pytest.mark.parametrize("failure", [fails(529), fails(401)])
def test_an_event_is_reported_when_the_model_then_fails(laptop, google, failure):
    laptop.model.script(together(BOOKS, creates("Leave", "tomorrow at 2pm", "reminder")))
    laptop.model.always(failure)

    laptop.text(ASK)

    assert "Not done: anything else in your message, because the" in only_reply(laptop, google)
    assert laptop.jobs() == []


def test_an_event_is_reported_when_the_cap_is_then_reached(laptop, google):
    laptop.model.script(BOOKS, calls("list_scheduled_jobs").using(output_tokens=100_000))

    laptop.text(ASK)

    assert "daily limit" in only_reply(laptop, google)


@pytest.mark.parametrize(
    "second_time",
    [(BOOKS, says("")), (REWORDS, says("")), (says("Which dentist?"),), (fails(401),)],
    ids=["the same", "reworded", "no call", "an outage"],
)
def test_after_a_death_the_event_is_reported_and_not_added_again(laptop, google, second_time):
    laptop.model.script(BOOKS, *second_time)
    laptop.die_when(lambda: google.events)

    assert laptop.text(ASK) == ""

    only_reply(laptop, google)


def test_an_event_is_reported_when_the_rest_of_the_message_no_longer_applies(laptop, google):
    laptop.text("remind me daily at 9am to take my pills")
    job = laptop.job()

    def meanwhile(_request):
        runner = laptop.host.app.runner
        runner.perform(Address.parse(ALICE), intents.DeleteJobs(intents.with_id(job.id)))
        return says("")

    pause = calls("update_scheduled_job", job_id=job.id, enabled=False)
    laptop.model.script(together(BOOKS, pause), meanwhile)

    laptop.text(ASK)

    assert "Nothing else was set or changed." in only_reply(laptop, google)


def test_an_event_that_google_never_confirmed_is_not_called_no_change(laptop, google):
    answer = google.handle

    def goes_down_once_it_has_the_event(request):
        google.refusal = (503, "backendError") if google.events else None
        return answer(request)

    google.handle, google.lose_next_answer = goes_down_once_it_has_the_event, True
    laptop.model.script(BOOKS, fails(401))

    reply = laptop.text(ASK)

    assert reply.startswith("An event may have been added") and "Nothing was set" not in reply


def test_after_three_deaths_the_apology_does_not_deny_the_event(laptop, google):
    laptop.model.script(BOOKS)
    laptop.die_when(lambda: google.events)
    laptop.text(ASK)
    laptop.model.always(lambda _: laptop.die_when(lambda: True) or says(""))

    laptop.run_until("08:30")

    [apology] = laptop.twilio.texts(ALICE)
    assert len(google.events) == 1
    assert "check whether it was added" in apology and "Nothing was set" not in apology


def test_a_scheduled_run_cannot_add_an_event(laptop, google):
    set_task(laptop, "Plan my day")
    laptop.model.script(BOOKS, says("A quiet day."))

    laptop.run_until("09:00")

    assert "No such tool" in tool_results(laptop.model.requests[-1])[0]
    assert google.events == []
