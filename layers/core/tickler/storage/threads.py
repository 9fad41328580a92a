"""The Queue inside one process: a timer, and a pool of threads for each lane."""

import heapq
import itertools
import threading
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


@dataclass(slots=True)
class _Pool:
    max_workers: int
    wake: threading.Condition
    workers: list[threading.Thread] = field(default_factory=list)
    busy: int = 0
    pending: set[Due] = field(default_factory=set)
    """Every entry that is waiting, ready or being handled."""
    ready: list[tuple[int, Due]] = field(default_factory=list)
    """A heap, by order of sending."""


class ThreadQueue:
    def __init__(
        self, handle: Callable[[Due], object], clock: Clock, workers: Mapping[Lane, int]
    ) -> None:
        self._handle = handle
        self._clock = clock
        self._lock = threading.Lock()
        self._pools = {lane: _Pool(workers[lane], threading.Condition(self._lock)) for lane in Lane}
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
                pool.ready.clear()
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
                pending = self._pools[entry.lane].pending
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
            return len(self._pools[lane].ready)

    def _run_timer(self) -> None:
        with self._lock:
            while not self._stopped:
                self._mark_due_as_ready()
                for lane, pool in self._pools.items():
                    self._wake_workers(lane, pool)
                wait = LONGEST_WAIT_SECONDS
                if self._waiting:
                    wait = min(wait, (self._waiting[0][0] - self._clock.now()).total_seconds())
                self._wake_timer.wait(wait)

    def _mark_due_as_ready(self) -> None:
        now = self._clock.now()
        while self._waiting and self._waiting[0][0] <= now:
            _, order, entry = heapq.heappop(self._waiting)
            heapq.heappush(self._pools[entry.lane].ready, (order, entry))

    def _wake_workers(self, lane: Lane, pool: _Pool) -> None:
        pool.wake.notify(len(pool.ready))
        while len(pool.workers) < min(pool.max_workers, pool.busy + len(pool.ready)):
            name = f"{lane}-{len(pool.workers)}"
            worker = threading.Thread(target=self._work, args=(pool,), name=name, daemon=True)
            try:
                worker.start()
            except RuntimeError as error:  # The system has no thread to spare just now.
                log.warning("worker_not_started", extra={"lane": lane, **fault(error)})
                return
            pool.workers.append(worker)

    def _work(self, pool: _Pool) -> None:
        while entry := self._take(pool):
            try:
                self._handle(entry)
            except Exception as error:
                log.error("queue_entry_failed", extra={"lane": entry.lane, **fault(error)})
            with self._lock:
                pool.pending.remove(entry)
                pool.busy -= 1

    def _take(self, pool: _Pool) -> Due | None:
        with self._lock:
            pool.wake.wait_for(lambda: pool.ready or self._stopped)
            if self._stopped:
                return None
            pool.busy += 1
            return heapq.heappop(pool.ready)[1]
