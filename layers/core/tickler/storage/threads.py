"""The Queue inside one process: a timer, and pools of threads.

Each lane has a pool for each provider, so that one that hangs holds up no other. Within a pool
people take turns, so that one person's backlog does not delay another's dose.
"""

import heapq
import itertools
import threading
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from tickler.clock import Clock
from tickler.domain.lane import Lane
from tickler.logs import fault, log
from tickler.storage.table import Due

MAX_ENTRIES_PER_LANE = 50_000
# A timed wait stands still while a laptop sleeps, so the timer keeps looking at the wall clock.
LONGEST_WAIT_SECONDS = 0.25
# Threads share one core, so many that compute for one person would slow all the rest.
_WORKERS_EACH = {Lane.WORK: 2}


@dataclass(slots=True)
class _Pool:
    lane: Lane
    max_workers: int
    wake: threading.Condition
    workers: list[threading.Thread] = field(default_factory=list)
    busy: int = 0
    ready: dict[str, deque[Due]] = field(default_factory=dict)
    """By person."""
    turns: deque[str] = field(default_factory=deque)
    """A person for each entry that may be taken now."""
    admitted: Counter[str] = field(default_factory=Counter)
    """How many of each person's entries have a turn or are being handled."""
    entries: Counter[str] = field(default_factory=Counter)
    """How many of each person's entries are ready or being handled."""

    def add(self, entry: Due) -> None:
        person = entry.key.partition
        self.ready.setdefault(person, deque()).append(entry)
        self.entries[person] += 1
        self._admit(person)

    def take(self) -> Due:
        self.busy += 1
        return self.ready[self.turns.popleft()].popleft()

    def finish(self, entry: Due) -> None:
        person = entry.key.partition
        self.busy -= 1
        self.admitted[person] -= 1
        self.entries[person] -= 1
        if self.entries[person]:
            self._admit(person)
        else:
            del self.ready[person], self.admitted[person], self.entries[person]

    def _admit(self, person: str) -> None:
        limit = _WORKERS_EACH.get(self.lane, self.max_workers)
        if self.admitted[person] < min(limit, self.entries[person]):
            self.admitted[person] += 1
            self.turns.append(person)


class ThreadQueue:
    def __init__(
        self, handle: Callable[[Due], object], clock: Clock, workers: Mapping[Lane, int]
    ) -> None:
        """`workers` is the size of each of a lane's pools."""
        self._handle = handle
        self._clock = clock
        self._sizes = workers
        self._lock = threading.Lock()
        self._pools: dict[tuple[Lane, str], _Pool] = {}
        self._pending: dict[Lane, set[Due]] = {lane: set() for lane in Lane}
        """Every entry that is waiting, ready or being handled."""
        self._waiting: list[tuple[datetime, int, Due]] = []  # A heap, by time.
        self._order = itertools.count()
        self._wake_timer = threading.Condition(self._lock)
        self._timer = threading.Thread(target=self._run_timer, name="queue-timer", daemon=True)
        self._stopped = False

    def start(self) -> None:
        """Start handling entries, including those that were sent earlier."""
        self._timer.start()

    def stop(self) -> None:
        """Finish running work and drop the rest, which a later tick finds in the table."""
        with self._lock:
            self._stopped = True
            self._waiting.clear()
            self._wake_timer.notify()
            threads = [self._timer]
            for pool in self._pools.values():
                pool.wake.notify_all()
                threads += pool.workers
        for thread in threads:
            if thread.is_alive():
                thread.join()

    def send(self, entries: Sequence[Due]) -> None:
        dropped = 0
        with self._lock:
            if self._stopped:
                return
            for entry in entries:
                pending = self._pending[entry.lane]
                if entry in pending:
                    continue
                if len(pending) >= MAX_ENTRIES_PER_LANE:
                    dropped += 1
                    continue
                pending.add(entry)
                heapq.heappush(self._waiting, (entry.at, next(self._order), entry))
            self._wake_timer.notify()
        if dropped:
            log.warning("queue_full", extra={"dropped": dropped})

    def backlog(self, lane: Lane) -> int:
        with self._lock:
            self._mark_due_as_ready()
            pools = (pool for pool in self._pools.values() if pool.lane is lane)
            return 0 if self._stopped else sum(p.entries.total() - p.busy for p in pools)

    def _run_timer(self) -> None:
        with self._lock:
            while not self._stopped:
                self._mark_due_as_ready()
                for pool in self._pools.values():
                    self._wake_workers(pool)
                wait = LONGEST_WAIT_SECONDS
                if self._waiting:
                    wait = min(wait, (self._waiting[0][0] - self._clock.now()).total_seconds())
                self._wake_timer.wait(wait)

    def _mark_due_as_ready(self) -> None:
        now, ready = self._clock.now(), []
        while self._waiting and self._waiting[0][0] <= now:
            ready.append(heapq.heappop(self._waiting)[1:])
        for _, entry in sorted(ready):
            self._pool_for(entry).add(entry)

    def _pool_for(self, entry: Due) -> _Pool:
        """A person's id begins with their provider. Tasks wait for the model, and share a pool."""
        lane = entry.lane
        key = lane, "" if lane is Lane.TASKS else entry.key.partition.partition(":")[0]
        if key not in self._pools:
            self._pools[key] = _Pool(lane, self._sizes[lane], threading.Condition(self._lock))
        return self._pools[key]

    def _wake_workers(self, pool: _Pool) -> None:
        pool.wake.notify(len(pool.turns))
        while len(pool.workers) < min(pool.max_workers, pool.busy + len(pool.turns)):
            name = f"{pool.lane}-{len(pool.workers)}"
            worker = threading.Thread(target=self._work, args=(pool,), name=name, daemon=True)
            try:
                worker.start()
            except RuntimeError as error:  # The system has no thread to spare just now.
                log.warning("worker_not_started", extra={"lane": pool.lane, **fault(error)})
                return
            pool.workers.append(worker)

    def _work(self, pool: _Pool) -> None:
        while entry := self._take(pool):
            try:
                self._handle(entry)
            except Exception as error:
                log.error("queue_entry_failed", extra={"lane": entry.lane, **fault(error)})
            with self._lock:
                self._pending[entry.lane].remove(entry)
                pool.finish(entry)

    def _take(self, pool: _Pool) -> Due | None:
        with self._lock:
            pool.wake.wait_for(lambda: pool.turns or self._stopped)
            if self._stopped:
                return None
            return pool.take()
