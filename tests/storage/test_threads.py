import queue
import threading
from datetime import timedelta

import pytest

from tickler.domain.lane import Lane
from tickler.storage.table import Due, Key
from tickler.storage.threads import MAX_ENTRIES_PER_LANE, ThreadQueue

PATIENCE = 20


class Desk:
    """A queue whose handler reports each entry, holds those named "slow" and fails on "bad"."""

    def __init__(self, clock):
        self.clock = clock
        self.taken = queue.Queue()
        self.release = threading.Event()
        self.finished = []
        self.queue = ThreadQueue(self.handle, clock, {Lane.INBOX: 1, Lane.WORK: 1, Lane.TASKS: 3})

    def handle(self, entry):
        self.taken.put(entry.key.sort)
        if entry.key.sort.startswith("slow"):
            self.release.wait(PATIENCE)
        if entry.key.sort == "bad":
            raise ValueError("take the blue pill")
        self.finished.append(entry.key.sort)

    def send(self, *names, lane=Lane.WORK, seconds=0):
        at = self.clock.now() + timedelta(seconds=seconds)
        self.queue.send([Due(Key("p", name), lane, at) for name in names])

    def next(self, count=1):
        return [self.taken.get(timeout=PATIENCE) for _ in range(count)]


@pytest.fixture
def ctx(clock):
    ctx = Desk(clock)
    ctx.queue.start()
    yield ctx
    ctx.release.set()
    ctx.queue.stop()


def test_ready_entries_go_in_the_order_sent_not_of_their_times(ctx):
    ctx.send("slow")
    ctx.send("z", seconds=-1)
    ctx.send("a", seconds=-9)
    ctx.release.set()
    assert ctx.next(3) == ["slow", "z", "a"]


def test_an_entry_waits_for_the_wall_clock_even_across_a_sleep(ctx, clock):
    ctx.send("tomorrow", seconds=86_400)
    clock.advance(seconds=86_399.999)
    ctx.send("now")
    assert ctx.next() == ["now"]
    assert ctx.queue.backlog(Lane.WORK) == 0
    clock.advance(seconds=0.001)
    assert ctx.next() == ["tomorrow"]


def test_a_full_lane_keeps_to_its_workers_and_delays_no_other(ctx):
    ctx.send(*(f"slow{n}" for n in range(5)), lane=Lane.TASKS)
    assert sorted(ctx.next(3)) == ["slow0", "slow1", "slow2"]
    ctx.send("reminder")
    assert ctx.next() == ["reminder"]
    assert ctx.queue.backlog(Lane.TASKS) == 2


def test_workers_are_made_only_when_needed(ctx):
    before = set(threading.enumerate())
    ctx.send("one", lane=Lane.TASKS)
    ctx.next()
    assert [thread.name for thread in set(threading.enumerate()) - before] == ["tasks-0"]


def test_a_repeat_is_dropped_while_waiting_or_in_hand_but_not_afterwards(ctx):
    ctx.send("slow", "a")
    ctx.next()
    ctx.send("slow", "a", "b")
    ctx.release.set()
    assert ctx.next(2) == ["a", "b"]
    ctx.send("a")
    assert ctx.next() == ["a"]


def test_a_failure_is_logged_without_its_words_and_the_worker_lives(ctx, caplog):
    ctx.send("bad", "good")
    assert ctx.next(2) == ["bad", "good"]
    [record] = caplog.records
    assert (record.msg, record.error) == ("queue_entry_failed", "ValueError")
    assert "pill" not in str(vars(record))


def test_stopping_finishes_the_work_in_hand_and_drops_the_rest(ctx):
    ctx.send("slow", "waiting")
    ctx.next()
    stopping = threading.Thread(target=ctx.queue.stop)
    stopping.start()
    while ctx.queue.backlog(Lane.WORK):
        stopping.join(0.001)
    assert stopping.is_alive()
    ctx.send("too late")
    ctx.release.set()
    stopping.join()
    assert ctx.finished == ["slow"]


def test_a_lane_holds_only_so_many(clock, caplog):
    ctx = Desk(clock)
    ctx.send(*map(str, range(MAX_ENTRIES_PER_LANE + 3)))
    assert ctx.queue.backlog(Lane.WORK) == MAX_ENTRIES_PER_LANE
    assert [record.dropped for record in caplog.records] == [3]
