"""Each tick, put what is due on the queues. The dispatcher only reads."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from tickler.domain.lane import Lane
from tickler.logs import fault, log
from tickler.storage.store import Store
from tickler.storage.table import SHARDS, Due, StorageError

# With more than this waiting, overdue keys are probably among them already.
_NEARLY_EMPTY = 10
_BATCH = 500


class Dispatcher:
    def __init__(self, store: Store, *, side_by_side: bool) -> None:
        """Querying the shards side by side pays where each query is a request."""
        self._store = store
        self._side_by_side = side_by_side

    def tick(self, shards: Sequence[int] = range(SHARDS), deadline: datetime | None = None) -> int:
        """Return how many keys were enqueued. What the deadline cuts off, the next tick finds."""
        store, now = self._store, self._store.clock.now()
        failures: list[StorageError] = []
        lanes = {lane: _LaneAtTick(store, lane, now) for lane in Lane}

        def read(partition: tuple[Lane, int]) -> list[Due]:
            (lane, shard), entries = partition, []
            try:
                for due in lanes[lane].wanted(shard):
                    if self._out_of_time(deadline):
                        break
                    entries.append(due)
            except StorageError as error:
                log.error("shard_unread", extra={"shard": shard} | fault(error))
                failures.append(error)
            return entries

        partitions = [(lane, shard) for lane in Lane for shard in shards]
        with ThreadPoolExecutor(len(partitions)) as pool:
            pages = pool.map(read, partitions) if self._side_by_side else map(read, partitions)
            wanted = _in_fair_order(due for entries in pages for due in entries)
        sent = 0
        while sent < len(wanted) and not (sent and self._out_of_time(deadline)):
            store.queue.send(wanted[sent : sent + _BATCH])
            sent = min(sent + _BATCH, len(wanted))
        if failures:
            raise failures[0]
        return sent

    def _out_of_time(self, deadline: datetime | None) -> bool:
        return deadline is not None and self._store.clock.now() >= deadline


class _LaneAtTick:
    def __init__(self, store: Store, lane: Lane, now: datetime) -> None:
        self._store = store
        self._lane = lane
        self._now = now
        self._asking = threading.Lock()
        self._backlog: int | None = None

    def wanted(self, shard: int) -> Iterator[Due]:
        """A busy lane's overdue keys are not even read, or each tick of a rush would read all."""
        table, now, until = self._store.table, self._now, self._now + self._store.horizon
        for due in table.due(self._lane, shard, until):
            if due.at <= now and self._is_busy():
                yield from table.due(self._lane, shard, until, now)
                return
            yield due

    def _is_busy(self) -> bool:
        with self._asking:
            if self._backlog is None:
                self._backlog = self._store.queue.backlog(self._lane)
            return self._backlog > _NEARLY_EMPTY


def _in_fair_order(entries: Iterable[Due]) -> list[Due]:
    """Soonest first and, within one instant, everyone's first before anyone's second."""
    turns: Counter[tuple[datetime, str]] = Counter()

    def place(due: Due) -> tuple[datetime, int]:
        turns[due.at, due.key.partition] += 1
        return due.at, turns[due.at, due.key.partition]

    return sorted(entries, key=place)
