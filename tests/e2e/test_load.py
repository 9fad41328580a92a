"""A rush delays nobody unfairly, and what does not fit one request or one tick still goes."""

import json
import threading
from contextlib import closing
from datetime import timedelta

from tests.fakes.anthropic import says
from tests.fakes.server import json_response
from tests.processes.rig import wait_for
from tests.world import ALICE, BOB
from tickler.domain import intents
from tickler.domain.address import Address
from tickler.domain.lane import Lane
from tickler.engine.dispatcher import Dispatcher
from tickler.hosts.local import LocalHost
from tickler.settings import Settings
from tickler.storage.store import Store, key_of
from tickler.storage.table import Due


def schedule(world, who, count, kind="reminder", when="daily at 9am"):
    prompts = [f"{kind} {number:02}" for number in range(count)]
    creations = (intents.CreateJob(prompt, when, kind) for prompt in prompts)
    world.host.app.runner.perform(Address.parse(who), *creations)
    return prompts


def test_a_reminder_is_on_time_while_fifty_slow_tasks_are_running(laptop):
    laptop.configure(TICKLER_USER_DAILY_CAP="20", TICKLER_DAILY_CAP="20")  # Room for all at once.
    schedule(laptop, ALICE, 50, "task")
    schedule(laptop, BOB, 1, when="daily at 9:01am")
    finish = threading.Event()
    laptop.model.always(lambda _request: finish.wait(120) and says("All quiet."))
    laptop.jump_to("09:00")
    host = LocalHost(Settings.read(laptop.host.env), laptop.clock)

    with closing(host.app.store.table), host:
        try:
            wait_for(lambda: len(laptop.model.requests) == 50)
            laptop.jump_to("09:01")
            wait_for(lambda: laptop.deliveries(BOB))
            assert laptop.deliveries(ALICE) == []
        finally:
            finish.set()

    assert laptop.deliveries(BOB) == ["reminder 00"]
    assert laptop.deliveries(ALICE) == ["All quiet."] * 50


def test_on_aws_a_reminder_does_not_share_a_queue_with_tasks(cloud):
    schedule(cloud, ALICE, 3, "task")
    schedule(cloud, BOB, 1)
    cloud.jump_to("09:00")

    cloud.host.tick()
    cloud.work(lanes=[Lane.WORK])

    assert cloud.deliveries(BOB) == ["reminder 00"]
    assert cloud.model.requests == []
    assert len(cloud.host.take(Lane.TASKS)) == 3


def test_one_persons_reminder_does_not_wait_behind_anothers_ninety(laptop):
    for crowded, lone, hour in ((ALICE, BOB, 9), (BOB, ALICE, 10)):
        schedule(laptop, crowded, 89, when=f"today at {hour}am")
        schedule(laptop, lone, 1, when=f"today at {hour}am")
        laptop.jump_to(f"{hour:02}:00")
        laptop.host.tick()

        for handle in laptop.host.take(Lane.WORK)[:2]:
            handle()

        assert {sent.to for sent in laptop.twilio.sent[-2:]} == {crowded, lone}
        laptop.tick()


def test_more_than_a_page_is_all_delivered_though_sqs_rejects_part_of_a_batch(cloud):
    prompts = schedule(cloud, ALICE, 12)
    aws = cloud.host.aws
    cloud.jump_to("09:00")

    def reject_all_but_the_first(parameters, forward):
        first, *rest = parameters["Entries"]
        failed = [{"Id": e["Id"], "SenderFault": False, "Code": "InternalError"} for e in rest]
        answer = json.loads(forward(parameters | {"Entries": [first]}).data)
        return json_response(answer | {"Failed": failed})

    aws.answer_next("Query", lambda asked, forward: forward(asked | {"Limit": 5}), times=26)
    aws.answer_next("SendMessageBatch", reject_all_but_the_first, times=2)
    cloud.tick()

    assert sum("ExclusiveStartKey" in call.parameters for call in aws.requests) == 2
    assert sorted(cloud.deliveries()) == prompts


def test_what_a_tick_has_no_time_for_goes_on_the_next(laptop):
    prompts = schedule(laptop, ALICE, 20)
    laptop.jump_to("09:00")
    store, clock = laptop.host.app.store, laptop.clock

    class SlowIndex:
        def due(self, *arguments):
            for due in store.table.due(*arguments):
                clock.advance(seconds=1)
                yield due

    slow = Dispatcher(Store(SlowIndex(), store.queue, clock, store.horizon), parallel=False)
    assert slow.tick(deadline=clock.now() + timedelta(seconds=11)) == 10
    laptop.work()
    assert len(laptop.deliveries()) == 10

    laptop.tick()
    assert sorted(laptop.deliveries()) == prompts


def test_a_worker_with_too_little_time_left_hands_the_key_on(laptop):
    prompts = schedule(laptop, ALICE, 1)
    laptop.jump_to("09:00")
    job, now = laptop.job(), laptop.clock.now()
    due = Due(key_of(type(job), job.owner, job.id), Lane.WORK, now)

    assert laptop.host.app.worker.handle(due, deadline=now + timedelta(seconds=5))
    assert laptop.deliveries() == []

    laptop.work()
    assert laptop.deliveries() == prompts


def test_a_dropped_key_is_offered_again_though_the_queue_stays_busy(laptop):
    prompts = schedule(laptop, ALICE, 1)
    laptop.jump_to("09:00")
    laptop.host.tick()
    laptop.host.take(Lane.WORK)
    laptop.host.app.store.queue.backlog = lambda lane: 11

    for minute in range(1, 5):
        laptop.jump_to(f"09:0{minute}")
        laptop.tick()

    assert laptop.deliveries() == prompts
