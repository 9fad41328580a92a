import queue
import threading
from datetime import timedelta

import pytest

from tickler.domain.lane import Lane
from tickler.storage.table import Due, Key
from tickler.storage.threads import MAX_ENTRIES_PER_LANE, ThreadQueue

PATIENCE = 20


class Rig:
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

    def send(self, *names, lane=Lane.WORK, seconds=0, person="sms:1"):
        at = self.clock.now() + timedelta(seconds=seconds)
        self.queue.send([Due(Key(person, name), lane, at) for name in names])

    def next(self, count=1):
        return [self.taken.get(timeout=PATIENCE) for _ in range(count)]


@pytest.fixture
def rig(clock):
    rig = Rig(clock)
    rig.queue.start()
    yield rig
    rig.release.set()
    rig.queue.stop()


def test_ready_entries_go_in_the_order_sent_not_of_their_times(rig):
    rig.send("slow")
    rig.send("z", seconds=-1)
    rig.send("a", seconds=-9)
    rig.release.set()
    assert rig.next(3) == ["slow", "z", "a"]


def test_an_entry_waits_for_the_wall_clock_even_across_a_sleep(rig, clock):
    rig.send("tomorrow", seconds=86_400)
    clock.advance(seconds=86_399.999)
    rig.send("now")
    assert rig.next() == ["now"]
    assert rig.queue.backlog(Lane.WORK) == 0
    clock.advance(seconds=0.001)
    assert rig.next() == ["tomorrow"]


def test_a_full_lane_keeps_to_its_workers_and_delays_no_other(rig):
    rig.send(*(f"slow{n}" for n in range(5)), lane=Lane.TASKS)
    assert sorted(rig.next(3)) == ["slow0", "slow1", "slow2"]
    rig.send("reminder")
    assert rig.next() == ["reminder"]
    assert rig.queue.backlog(Lane.TASKS) == 2


def test_workers_are_made_only_when_needed(rig):
    before = set(threading.enumerate())
    rig.send("one", lane=Lane.TASKS)
    rig.next()
    assert [thread.name for thread in set(threading.enumerate()) - before] == ["tasks-0"]


def test_a_repeat_is_dropped_while_waiting_or_in_hand_but_not_afterwards(rig):
    rig.send("slow", "a")
    rig.next()
    rig.send("slow", "a", "b")
    rig.release.set()
    assert rig.next(2) == ["a", "b"]
    rig.send("a")
    assert rig.next() == ["a"]


def test_a_failure_is_logged_without_its_words_and_the_worker_lives(rig, caplog):
    rig.send("bad", "good")
    assert rig.next(2) == ["bad", "good"]
    [record] = caplog.records
    assert (record.msg, record.error) == ("queue_entry_failed", "ValueError")
    assert "pill" not in str(vars(record))


def test_stopping_finishes_the_work_in_hand_and_drops_the_rest(rig):
    rig.send("slow", "waiting")
    rig.next()
    stopping = threading.Thread(target=rig.queue.stop)
    stopping.start()
    while rig.queue.backlog(Lane.WORK):
        stopping.join(0.001)
    assert stopping.is_alive()
    rig.send("too late")
    rig.release.set()
    stopping.join()
    assert rig.finished == ["slow"]


def test_a_lane_holds_only_so_many(clock, caplog):
    rig = Rig(clock)
    rig.send(*map(str, range(MAX_ENTRIES_PER_LANE + 3)))
    assert rig.queue.backlog(Lane.WORK) == MAX_ENTRIES_PER_LANE
    assert [record.dropped for record in caplog.records] == [3]


def test_a_provider_that_hangs_holds_up_no_other(rig):
    rig.send("slow", "waiting")
    rig.next()
    rig.send("elsewhere", person="telegram:1")
    assert rig.next() == ["elsewhere"]


def test_one_persons_backlog_does_not_come_before_anothers_entry(rig):
    rig.send("slow", *map(str, range(20)))
    rig.next()
    rig.send("dose", person="sms:2")
    assert rig.queue.backlog(Lane.WORK) == 21
    rig.release.set()
    assert rig.next(2) == ["0", "dose"]
