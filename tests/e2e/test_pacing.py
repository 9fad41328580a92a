"""A crowd of reminders through a provider that takes only so many a second."""

from datetime import timedelta

import pytest

from tests.world import ALICE
from tickler.domain.address import Address
from tickler.domain.intents import CreateJob, Options
from tickler.domain.lane import Lane

LAMBDA_HOPS = 16
NINE = "2027-01-04T09:00"


def crowd(world, count, urgent_every=0):
    for number in range(count):
        urgent = bool(urgent_every) and number % urgent_every == urgent_every - 1
        job = CreateJob("urgent" if urgent else "plain", "at 9am", options=Options(urgent=urgent))
        world.host.app.runner.perform(Address.parse(f"+1415200{number:04}"), job)


@pytest.mark.slow
def test_all_arrive_about_as_fast_as_the_provider_allows_and_urgent_ones_first(laptop):
    crowd(laptop, 100, urgent_every=10)
    laptop.twilio.per_second = 1

    laptop.run_until("09:05")

    sent = laptop.twilio.sent
    assert len({each.to for each in sent}) == len(sent) == 100
    assert sent[-1].at - laptop.moment(NINE) <= timedelta(seconds=115)
    assert laptop.twilio.attempts <= 150
    assert sum(each.text.endswith("urgent") for each in sent[:12]) == 10


@pytest.mark.both_hosts
def test_a_rate_that_is_set_spreads_messages_with_no_throttle(world):
    world.configure(TICKLER_SEND_RATES="SMS = 0.5")
    crowd(world, 4)

    world.run_until("09:01")

    _, second, third, fourth = (each.at for each in world.twilio.sent)
    assert timedelta(seconds=2) <= min(third - second, fourth - third) <= timedelta(seconds=3)


def test_a_reply_does_not_wait_behind_the_crowd(laptop):
    laptop.configure(TICKLER_SEND_RATES="sms=1")
    crowd(laptop, 40)
    laptop.twilio.per_second = 1
    laptop.run_until("09:00:10")

    laptop.text("help")
    laptop.run_until("09:00:15")

    assert len(laptop.twilio.texts(ALICE)) == 1


@pytest.mark.slow
def test_one_throttle_slows_a_fast_provider_only_briefly(laptop):
    crowd(laptop, 100)
    laptop.twilio.fail_next(429, 20429)

    laptop.run_until("09:00:25")

    assert len(laptop.twilio.sent) == 100


@pytest.mark.slow
def test_a_provider_that_throttles_everything_is_left_alone_as_in_an_outage(laptop):
    crowd(laptop, 20)
    laptop.twilio.outage = 429
    laptop.run_until("09:02")
    before = laptop.twilio.requests

    laptop.run_until("09:07")
    assert laptop.twilio.requests - before <= 7
    laptop.twilio.outage = None
    laptop.run_until("09:09")

    assert len(laptop.twilio.sent) == 20


def test_no_chain_of_queue_messages_is_long_enough_for_lambda_to_stop(laptop):
    crowd(laptop, 1)
    laptop.twilio.outage = 503
    laptop.jump_to("09:00")
    laptop.host.tick()
    queue, hops = laptop.host.app.store.queue, 0

    # With no further tick, only what the workers enqueue goes on.
    while queue.entries:
        laptop.clock.set(max(due.at for due in queue.entries))
        for handle in laptop.host.take(Lane.WORK):
            handle()
        hops += 1

    assert 2 < hops < LAMBDA_HOPS
