"""Free text through the model: its tools, what code adds to its replies, and its outages."""

import pytest

from tests.fakes.anthropic import calls, fails, hangs_up, says, stops, together, tool_results
from tests.fakes.scripts import creates, insists, learns, set_task
from tests.fakes.table import Contested
from tests.world import ALICE
from tickler.app import App
from tickler.domain import intents
from tickler.domain.address import Address

ASK = "could you sort something out for me"


@pytest.fixture
def pills(laptop):
    laptop.text("remind me daily at 9am to take my pills")
    return laptop.job()


def chat(world, *steps, ending="", text=ASK):
    world.model.script(*steps, says(ending))
    return world.text(text)


def results(world):
    return tool_results(world.model.requests[-1])


def behind_its_back(world, intent):
    world.host.app.runner.perform(Address.parse(ALICE), intent)


def test_a_later_tool_sees_what_an_earlier_one_staged_under_the_id_that_is_stored(laptop):
    chat(laptop, creates("Bins out", "at 7pm", "reminder"), calls("list_scheduled_jobs"))

    assert all(laptop.job().id in result for result in results(laptop))


@pytest.mark.parametrize(
    ("change", "field", "value"),
    [
        ({"prompt": "blue pill"}, "prompt", "blue pill"),
        ({"enabled": False}, "status", "paused"),
        ({"urgent": True}, "urgent", True),
    ],
)
def test_update_changes_what_it_is_given(laptop, pills, change, field, value):
    chat(laptop, calls("update_scheduled_job", job_id=pills.id, **change))

    assert getattr(laptop.job(), field) == value
    assert laptop.job().schedule == pills.schedule


def test_update_can_move_and_resume_at_once(laptop, pills):
    laptop.text("pause pills")

    move = calls("update_scheduled_job", job_id=pills.id, schedule="daily at 10am", enabled=True)
    chat(laptop, move)

    assert laptop.job().next_run_at == laptop.moment("10:00")


def test_an_edit_is_kept_when_the_model_adds_that_an_active_job_is_enabled(laptop, pills):
    chat(laptop, calls("update_scheduled_job", job_id=pills.id, prompt="blue pill", enabled=True))

    assert laptop.job().prompt == "blue pill"


def test_delete_and_undo(laptop, pills):
    assert chat(laptop, calls("delete_scheduled_job", job_id=pills.id)).startswith(
        "[Saved] Deleted"
    )
    assert laptop.job().status == "deleted"

    chat(laptop, calls("undo_last_change"))

    assert laptop.job().next_run_at == pills.next_run_at


@pytest.mark.parametrize(
    ("steps", "arrivals"),
    [
        ([calls("mute_scheduled_jobs", pattern="pills", until="for today")], 0),
        ([calls("skip_scheduled_jobs", pattern="pills")], 0),
        (
            [
                calls("mute_scheduled_jobs", pattern="pills", until="for today"),
                calls("unmute_scheduled_jobs"),
            ],
            1,
        ),
    ],
)
def test_the_quieting_tools_decide_what_arrives(laptop, pills, steps, arrivals):
    chat(laptop, *steps)

    laptop.run_until("12:00")

    assert len(laptop.deliveries()) == arrivals


def test_a_delivery_can_be_snoozed_and_marked_done(laptop):
    set_task(laptop, "pills", kind="reminder", until_done=True)
    laptop.run_until("09:01")

    chat(laptop, calls("snooze_delivery", until="5 minutes"))
    laptop.run_until("09:07")
    chat(laptop, calls("mark_done"))
    laptop.run_until("12:00")

    assert len(laptop.deliveries()) == 2


def test_the_model_can_read_history_learnings_and_dates_and_clear_learnings(laptop):
    job = set_task(laptop, "Check my reviews")
    laptop.model.script(learns("Told them about PR 123"), says("One review."))
    laptop.run_until("09:00")

    chat(
        laptop,
        calls("get_job_history", job_id=job.id),
        calls("get_job_learnings", job_id=job.id),
        calls("resolve_date", phrase="Friday at noon"),
        calls("update_scheduled_job", job_id=job.id, clear_learnings=True),
    )

    history, learnings, date, _ = results(laptop)
    assert "9:00am: sent" in history and "PR 123" in learnings
    assert date.startswith("2027-01-08T12:00:00-05:00 (Friday)")
    assert laptop.job().memory.learnings == ""


@pytest.mark.parametrize(
    ("phrase", "date"),
    [
        ("tomorrow", "2027-01-05"),
        ("today", "2027-01-04"),
        ("last Friday", "2027-01-01"),
        ("every Friday at noon", "2027-01-08"),
        ("03/04", "2027-04-03"),
    ],
)
def test_resolve_date_reads_days_as_the_person_would(laptop, phrase, date):
    laptop.text("I live in Leeds, England")

    chat(laptop, calls("resolve_date", phrase=phrase))

    assert results(laptop)[0].startswith(date)


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (creates("Write a haiku", "today at 7am"), "in the past"),
        (creates("Write a haiku", "whenever the moon is blue"), "moon"),
        (creates("x" * 4001), "4,000"),
        (calls("delete_scheduled_job", job_id="bcdfgh"), "not found"),
        (calls("set_user_config", timezone="Mars/Olympus"), "Mars/Olympus"),
    ],
)
def test_a_refusal_reaches_the_person_whatever_the_model_says(laptop, step, cause):
    reply = chat(laptop, step, *insists(laptop, "Done! I've set that up."))

    assert reply.startswith("Nothing was set or changed.") and cause in reply
    assert laptop.jobs() == []


def test_a_refusal_is_told_even_if_the_check_lets_a_false_claim_pass(laptop):
    reply = chat(laptop, creates("Wetter", "today at 7am"), ending="Ist erledigt.")

    assert reply.endswith("Nothing was set or changed.")


def test_a_refusal_that_the_model_puts_right_is_not_mentioned(laptop):
    tries = [creates("Bins", phrase, "reminder") for phrase in ("um sieben", "19 Uhr?", "at 7pm")]

    reply = chat(laptop, *tries)

    assert reply.startswith("[Saved] Reminder set") and "Not done" not in reply


def test_one_job_that_is_made_does_not_hide_another_that_was_refused(laptop):
    both = creates("The news", "today at 7am"), creates("Bins", "at 7pm", "reminder")

    reply = chat(laptop, together(*both), *insists(laptop, "Both are set."))

    assert laptop.job().prompt == "Bins"
    assert "Not done:" in reply and "Both" not in reply


def test_half_of_a_refused_call_is_not_kept(laptop):
    chat(
        laptop,
        calls("set_user_config", name="Ada", timezone="Mars/Olympus"),
        calls("set_user_config", units="metric"),
    )

    assert (laptop.user().name, laptop.user().units) == (None, "metric")


def test_a_repeated_call_makes_one_job(laptop):
    chat(laptop, *[creates("Bins", "at 7pm", "reminder")] * 2)

    assert len(laptop.jobs()) == 1


def test_bad_arguments_are_handed_back_to_the_model(laptop):
    reply = chat(laptop, calls("create_scheduled_job", prompt="Bins"), *insists(laptop, "Set!"))

    assert "schedule: Field required" in results(laptop)[0]
    assert reply.startswith("Nothing was set or changed.")


# Conflicts


def test_after_a_conflict_the_actions_are_applied_again_without_the_model(laptop, pills):
    def pause():
        behind_its_back(laptop, intents.PauseJobs(intents.with_id(pills.id)))

    app = laptop.host.app
    table = Contested(app.store.table, '"prompt":"blue pill"', pause)
    worker = App(app.settings, table, app.store.queue, app.clock, horizon=app.store.horizon)
    laptop.model.script(
        calls("update_scheduled_job", job_id=pills.id, prompt="blue pill"), says("")
    )

    laptop.post(laptop.twilio.text(ALICE, ASK))
    worker.inbox.drain(pills.owner)

    assert (table.tries, len(laptop.model.requests)) == (2, 2)
    assert (laptop.job().prompt, laptop.job().status) == ("blue pill", "paused")
    assert "paused" in laptop.twilio.texts(ALICE)[-1].lower()


def test_an_action_that_no_longer_applies_changes_nothing_and_says_why(laptop, pills):
    def meanwhile(_request):
        behind_its_back(laptop, intents.DeleteJobs(intents.with_id(pills.id)))
        return says("Both done.")

    edit = calls("update_scheduled_job", job_id=pills.id, prompt="blue pill")
    laptop.model.script(together(creates("Bins", "at 7pm", "reminder"), edit), meanwhile)

    reply = laptop.text(ASK)

    assert reply.startswith(f"Nothing was set or changed. Job {pills.id} was not found.")
    assert (laptop.job().prompt, laptop.job().status) == ("take my pills", "deleted")


# Outages


@pytest.mark.parametrize("outage", [fails(529), fails(500), fails(429), hangs_up()])
def test_three_failures_end_in_one_apology_and_nothing_staged_is_kept(laptop, outage):
    laptop.model.script(creates("Bins", "at 7pm", "reminder"))
    laptop.model.always(outage)

    laptop.text(ASK)
    laptop.run_until("08:05")

    [apology] = laptop.twilio.texts(ALICE)
    assert apology.startswith("Sorry") and "Nothing was set or changed" in apology
    assert (len(laptop.model.requests), laptop.jobs()) == (1 + 3, [])


def test_a_short_outage_only_delays_the_answer_and_the_time_counts_from_the_message(laptop):
    laptop.model.script(
        fails(529), fails(529), creates("Tea", "in 5 minutes", "reminder"), says("")
    )

    laptop.text(ASK)
    laptop.run_until("08:01")

    [reply] = laptop.twilio.texts(ALICE)
    assert reply.startswith("[Saved] Reminder set")
    assert laptop.job().next_run_at == laptop.moment("08:05")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (fails(401), "API key is not valid"),
        (fails(400, "Your credit balance is too low"), "out of credit"),
        (stops("refusal"), "declined"),
        (together(creates("Bins", "at 7pm", "reminder"), stops("max_tokens")), "cut short"),
    ],
)
def test_a_failure_that_will_not_pass_is_told_at_once(laptop, reply, cause):
    laptop.model.always(reply)

    assert cause in laptop.text(ASK)
    assert (len(laptop.model.requests), laptop.jobs()) == (1, [])


def test_a_model_that_never_stops_calling_tools_changes_nothing(laptop):
    laptop.model.always(calls("remember_note", note="again"))

    assert "too many steps" in laptop.text(ASK)
    assert laptop.user().notes == ()


@pytest.mark.both_hosts
def test_commands_work_in_an_outage_even_behind_a_message_that_needs_the_model(world):
    world.model.always(fails(529))

    world.text(ASK)
    world.text("remind me at 9am to take my pills")
    for _try in range(2):
        world.clock.advance(seconds=10)
        world.tick()
    world.run_until("09:00")

    apology, receipt, _ = world.twilio.texts(ALICE)
    assert apology.startswith("Sorry") and receipt.startswith("Reminder set")
    assert world.deliveries() == ["take my pills"]
