"""What the model costs, and the limits that keep a bill from running up."""

import pytest

from tests.fakes.anthropic import calls, fails, says
from tests.fakes.scripts import creates, learns, set_task
from tests.world import ALICE, BOB
from tickler.domain.outgoing import Outgoing

# At $2 for a million tokens in and $10 for a million out. Costs are in millionths of a dollar.
CENT = 10_000


def costing(cents, reply):
    return reply.using(input_tokens=0, output_tokens=cents * 1000)


def spent(world, who=ALICE):
    return world.host.app.ledger.this_month(world.user(who).owner)


def messages(world):
    return list(world.host.app.store.scan(Outgoing))


@pytest.mark.both_hosts
def test_each_model_call_and_message_is_costed_on_its_record(world):
    world.model.script(costing(1, creates("Plan my day")), costing(2, says("")))
    world.text("plan my days for me")
    world.model.script(costing(3, learns("x")), fails(529), costing(4, says("A quiet day.")))

    world.run_until("09:05")

    reply, delivery = sorted(messages(world), key=lambda message: message.created_at)
    [run] = world.runs(world.job())
    assert reply.model_cost == 3 * CENT
    assert reply.cost > 0 and delivery.cost > 0
    assert run.cost == 7 * CENT + delivery.cost
    assert spent(world) == 10 * CENT


def test_a_model_that_calls_tools_without_end_is_stopped_and_the_series_goes_on(laptop):
    job = set_task(laptop, "Plan my day")
    asked = len(laptop.model.requests)
    laptop.model.always(costing(1, calls("resolve_date", phrase="tomorrow")))

    laptop.run_until("12:00")
    assert len(laptop.model.requests) == asked + 12
    laptop.model.always(says("A quiet day."))
    laptop.run_until("09:00")

    first, second = laptop.runs(job)
    assert (first.outcome, first.reason) == ("failed", "the work took too many steps")
    assert (first.cost, second.outcome) == (12 * CENT, "sent")


def test_a_run_is_stopped_at_its_limit_on_tokens(laptop):
    job = set_task(laptop, "Plan my day")
    laptop.model.always(learns("x").using(input_tokens=110_000))

    laptop.run_until("12:00")

    assert laptop.runs(job)[0].reason == "the work took too much reading and writing"


def test_a_run_is_stopped_at_its_limit_on_time(laptop):
    job = set_task(laptop, "Plan my day")

    def slowly(_request):
        laptop.clock.advance(seconds=100)
        return learns("x")

    laptop.model.always(slowly)
    laptop.run_until("12:00")

    assert laptop.runs(job)[0].reason == "the work took too long"


def test_over_a_persons_cap_tasks_are_skipped_with_one_notice_and_the_rest_works(laptop):
    laptop.configure(TICKLER_USER_DAILY_CAP="0.50")
    job = set_task(laptop, "Check the news", "every hour")
    set_task(laptop, "Write a haiku", "daily at 11am", sender=BOB)
    laptop.text("remind me at 11:30am to stretch")
    laptop.model.script(costing(50, says("Big news.")), says("Frost."))

    laptop.run_until("12:00")

    news, notice, reminder = laptop.deliveries()
    assert (news, reminder, laptop.deliveries(BOB)) == ("Big news.", "stretch", ["Frost."])
    assert notice.startswith('I skipped "Check the news", because your daily limit')
    assert laptop.outcomes(job) == ["sent", *["skipped_budget"] * 3]
    asked = len(laptop.model.requests)
    assert "daily limit" in laptop.text("what do you make of that")
    assert laptop.text("pause news").startswith("Paused")
    assert len(laptop.model.requests) == asked


def test_a_cap_ends_at_midnight_utc(laptop):
    job = set_task(laptop, "Check the news", "daily at 5pm, 6pm and 7pm")
    laptop.model.script(costing(100, says("Big news.")), says("More news."))

    laptop.run_until("19:00")

    assert laptop.outcomes(job) == ["sent", "skipped_budget", "sent"]


def test_a_cap_stops_a_run_half_way(laptop):
    job = set_task(laptop, "Check the news")
    laptop.model.script(costing(100, learns("Told them")))

    laptop.run_until("09:00")

    [run] = laptop.runs(job)
    assert (run.outcome, run.cost) == ("skipped_budget", 100 * CENT)
    assert laptop.job().memory.learnings == ""


def test_the_deployments_cap_holds_for_everyone(laptop):
    laptop.configure(TICKLER_DAILY_CAP="0.60")
    set_task(laptop, "Check the news")
    bobs = set_task(laptop, "Write a haiku", "daily at 10am and 11am", sender=BOB)
    laptop.model.script(costing(60, says("Big news.")))

    laptop.run_until("12:00")

    assert laptop.outcomes(bobs) == ["skipped_budget"] * 2
    [notice] = laptop.deliveries(BOB)
    assert "this service's daily limit" in notice


@pytest.mark.parametrize(
    "schedule", ["every 5 minutes", "every 14 minutes", "0,10 9 * * *", "daily at 9am and 9:05am"]
)
def test_a_task_may_not_run_more_often_than_every_15_minutes(laptop, schedule):
    laptop.model.script(creates("Check the news", schedule), says(""))

    assert "at most every 15 minutes" in laptop.text("keep me up to date")
    assert laptop.jobs() == []


def test_the_floor_holds_for_an_edit_spares_reminders_and_can_be_lowered(laptop):
    laptop.configure(TICKLER_DAILY_SEGMENTS="600")
    set_task(laptop, "Check the news", "every 15 minutes")

    assert "at most every 15 minutes" in laptop.text("move news to every 5 minutes")
    assert laptop.text("remind me every 5 minutes to blink").startswith("Reminder set")
    laptop.configure(TICKLER_MIN_TASK_MINUTES="5")
    assert laptop.text("move news to every 5 minutes").startswith("Updated")


def test_the_cached_part_of_a_prompt_is_the_same_for_everyone_at_any_time(laptop):
    laptop.text("remember that I cycle to work")
    set_task(laptop, "Check the news")
    laptop.clock.advance(minutes=7)
    set_task(laptop, "Write a haiku", "daily at 10am", sender=BOB)
    laptop.model.always(says("Nothing much."))
    laptop.run_until("10:00")

    alices_chat, _, bobs_chat, _, alices_run, bobs_run = laptop.model.requests
    for one, other in ((alices_chat, bobs_chat), (alices_run, bobs_run)):
        assert (one["tools"], one["system"]) == (other["tools"], other["system"])
        assert one["system"][-1]["cache_control"] == {"type": "ephemeral"}
