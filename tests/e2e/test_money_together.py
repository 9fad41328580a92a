"""The caps on model use, when calls overlap."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.e2e.test_load import schedule
from tests.e2e.test_money import CENT, costing, spent
from tests.fakes.anthropic import says, tool_results
from tests.fakes.scripts import learns
from tests.world import ALICE, BOB
from tickler.domain.lane import Lane


def run_together(world, reply):
    """Give every task that is due at 9am its own worker, and keep each call open for a while."""

    def slowly(request):
        time.sleep(0.05)
        return reply(request)

    world.model.always(slowly)
    world.jump_to("09:00")
    world.host.tick()
    world.work(lanes=[Lane.WORK])
    handles = world.host.take(Lane.TASKS)
    world.host.policed = False
    # The clock stands still, so that one worker's waiting does not use up another's time.
    world.clock.sleep = lambda seconds: time.sleep(seconds / 5)
    with ThreadPoolExecutor(len(handles)) as pool:
        assert all(pool.map(lambda handle: handle(), handles))
    world.work()


def outcomes(world, who=ALICE):
    return sorted(outcome for job in world.jobs(who) for outcome in world.outcomes(job))


def die_in_a_call(world):
    """Leave Alice's 9am task with a dead worker, whose reservation is more than her cap."""
    world.configure(TICKLER_USER_DAILY_CAP="0.10")
    schedule(world, ALICE, 1, "task")
    world.model.always(says("All quiet."))
    world.die_when(lambda: world.model.requests)
    world.run_until("09:00")


@pytest.mark.slow
def test_ninety_tasks_due_together_pass_the_cap_by_one_call_at_most(laptop):
    schedule(laptop, ALICE, 90, "task")

    run_together(laptop, lambda _: costing(7, says("News.")))

    assert spent(laptop) == 84 * CENT
    assert outcomes(laptop) == ["sent"] * 12 + ["skipped_budget"] * 78


def test_two_peoples_tasks_together_pass_the_total_cap_by_one_call_at_most(world):
    world.configure(TICKLER_DAILY_CAP="0.30")
    schedule(world, ALICE, 4, "task")
    schedule(world, BOB, 4, "task")

    run_together(world, lambda _: costing(7, says("News.")))

    assert spent(world) + spent(world, BOB) == 35 * CENT


def test_tasks_whose_real_cost_fits_all_run_though_their_reservations_do_not(laptop):
    schedule(laptop, ALICE, 12, "task")

    run_together(
        laptop, lambda asked: costing(1, says("Hi.") if tool_results(asked) else learns("x"))
    )

    assert outcomes(laptop) == ["sent"] * 12
    assert spent(laptop) == 24 * CENT


def test_a_dead_workers_reservation_delays_other_tasks_for_minutes_and_skips_none(world):
    schedule(world, ALICE, 1, "task", "daily at 9:01am")
    die_in_a_call(world)

    world.run_until("09:04")
    assert world.deliveries() == []
    world.run_until("09:08")

    assert outcomes(world) == ["sent", "sent"]


def test_a_message_that_finds_the_cap_reserved_is_not_told_that_it_is_spent(laptop):
    die_in_a_call(laptop)

    laptop.text("what do you make of that")
    laptop.run_until("09:03")

    assert "other work was using what is left" in laptop.twilio.texts(ALICE)[-1]
    laptop.run_until("09:08")
    assert laptop.text("and now what do you think") == "All quiet."


def test_the_last_fifth_of_a_cap_is_kept_for_chat(world):
    schedule(world, ALICE, 1, "task", "daily at 9am and 10am")
    world.model.script(costing(80, says("Big news.")), costing(20, says("It is big.")))

    world.run_until("10:00")

    assert world.outcomes(world.job()) == ["sent", "skipped_budget"]
    assert world.text("what do you make of that").startswith("It is big.")
    assert "daily limit on model use" in world.text("and what else do you think")
