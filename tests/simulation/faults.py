"""What goes wrong, how often, and the table and queue that it goes wrong in."""

import random
from collections import Counter
from datetime import timedelta

from tickler.storage.table import Conflict, StorageError

# The chance of each fault, each time that there is an opening for it.
CHANCES = {
    "death before a commit": 0.0005,
    "death after a commit": 0.0005,
    "death before a send": 0.001,
    "death after a send": 0.001,
    "stall before a commit": 0.001,
    "stall after a commit": 0.001,
    "slow send": 0.001,
    "transaction conflict": 0.001,
    "failed read": 0.0002,
    "failed commit": 0.0005,
    "commit whose answer is lost": 0.0005,
    "stale index": 0.01,
    "lost queue message": 0.01,
    "repeated queue message": 0.01,
    "late queue message": 0.01,
    "early queue message": 0.005,
    "repeated webhook": 0.05,
    "provider error": 0.002,
    "provider throttling": 0.001,
    "provider rejection": 0.0005,
    "time-out, not taken": 0.001,
    "time-out, taken": 0.001,
    "failure after acceptance": 0.01,
    "lost callback": 0.02,
    "repeated callback": 0.02,
    "late callback": 0.03,
    "callback for acceptance": 0.05,
}
# Faults come in bunches, and the worst bugs need two or three to meet on one message.
BUNCHED_CHANCE = 0.06
BUNCH_LENGTH = timedelta(minutes=3)
STALL_SECONDS = (1, 5, 20, 50, 200, 400)


class Death(BaseException):
    """Stands for `kill -9`: no handler in the product catches it."""


class Faults:
    def __init__(self, timeline, severity):
        self._severity = severity
        self.timeline = timeline
        self.counts = Counter()
        self.active = True
        self.meanwhile = lambda owner, keys: None
        """Called as a worker gets stuck, to set up a race with it."""
        self._stalled = False
        self._unlucky, self._unlucky_until = "", timeline.now()

    def strikes(self, fault, owner=None):
        chance = CHANCES[fault] * self._severity
        bunched = owner == self._unlucky and self.timeline.now() < self._unlucky_until
        if bunched:
            chance = max(chance, BUNCHED_CHANCE)
        if random.random() >= chance or not self.active:
            return False
        self.counts[fault] += 1
        if owner and not bunched:
            self._unlucky, self._unlucky_until = owner, self.timeline.now() + BUNCH_LENGTH
        return True

    def may_die(self, fault, owner):
        if self.strikes(fault, owner):
            raise Death

    def may_stall(self, fault, owner, keys=(), lengths=STALL_SECONDS):
        """Everything else goes on while this worker stands still, perhaps beyond its lease."""
        if self._stalled or not self.strikes(fault, owner):
            return
        self._stalled = True
        self.meanwhile(owner, keys)
        self.timeline.run_until(self.timeline.now() + timedelta(seconds=random.choice(lengths)))
        self._stalled = False


class FaultyTable:
    def __init__(self, table, faults, witness):
        """`witness` is shown each commit that is made."""
        self._table, self._faults, self._witness = table, faults, witness
        self._earlier_index = {}
        self.query, self.add, self.put_off = table.query, table.add, table.put_off

    def get(self, key):
        if self._faults.strikes("failed read"):
            raise StorageError("unreachable")
        return self._table.get(key)

    def due(self, lane, shard, until, after=None):
        entries = list(self._table.due(lane, shard, until, after))
        if not entries:
            return entries
        earlier = self._earlier_index.get((lane, shard), [])
        self._earlier_index[lane, shard] = entries
        return earlier if self._faults.strikes("stale index") else entries

    def commit(self, writes):
        faults = self._faults
        keys = [getattr(write, "item", write).key for write in writes]
        owner = keys[0].partition
        faults.may_stall("stall before a commit", owner, keys)
        faults.may_die("death before a commit", owner)
        if faults.strikes("transaction conflict", owner):
            raise Conflict
        if faults.strikes("failed commit", owner):
            raise StorageError("unreachable")
        self._table.commit(writes)
        self._witness(writes)
        faults.may_die("death after a commit", owner)
        if faults.strikes("commit whose answer is lost", owner):
            raise StorageError("no answer")
        faults.may_stall("stall after a commit", owner, keys)


class FaultyQueue:
    def __init__(self, faults, handle):
        self._faults, self._handle = faults, handle

    def send(self, entries):
        faults, timeline = self._faults, self._faults.timeline
        for due in entries:
            if faults.strikes("lost queue message"):
                continue
            seconds = max(0, (due.at - timeline.now()).total_seconds()) + random.random()
            if faults.strikes("late queue message"):
                seconds += random.uniform(1, 600)
            elif faults.strikes("early queue message"):
                seconds = max(0, seconds - random.choice((2, 30)))
            timeline.after(seconds, self._handle, due)
            if faults.strikes("repeated queue message"):
                timeline.after(seconds + random.choice((0, 3, 60)), self._handle, due)

    def backlog(self, lane):
        return 0
