"""Each tick, put what is due on the queues. The dispatcher only reads."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

from tickler.domain.lane import Lane
from tickler.logs import fault, log
from tickler.storage.store import Store
from tickler.storage.table import SHARDS, Due, StorageError

# With more than this waiting, overdue keys are probably among them already.
_BUSY_BACKLOG = 10
# Even so, one of them may have been dropped, so all are offered again this often.
_OFFERED_AGAIN_AFTER = timedelta(minutes=3)
_BATCH_SIZE = 500


class Dispatcher:
    def __init__(self, store: Store, *, parallel: bool) -> None:
        """`parallel` queries all shards at once, which helps if each query is a network call."""
        self._store = store
        self._parallel = parallel
        self._offered_all_at: dict[tuple[int, ...], datetime] = {}

    def tick(self, shards: Sequence[int] = range(SHARDS), deadline: datetime | None = None) -> int:
        """Return how many keys were enqueued. Any left at the deadline wait for the next tick."""
        store, now = self._store, self._store.clock.now()
        failures: list[StorageError] = []
        last = self._offered_all_at.get(tuple(shards))
        if offer_all := last is None or abs(now - last) >= _OFFERED_AGAIN_AFTER:
            self._offered_all_at[tuple(shards)] = now
        lanes = {lane: _LaneReader(store, lane, now, offer_all=offer_all) for lane in Lane}

        def read(partition: tuple[Lane, int]) -> list[Due]:
            (lane, shard), entries = partition, []
            try:
                for due in lanes[lane].read(shard):
                    if self._out_of_time(deadline):
                        break
                    entries.append(due)
            except StorageError as error:
                log.error("shard_unread", extra={"shard": shard} | fault(error))
                failures.append(error)
            return entries

        partitions = [(lane, shard) for lane in Lane for shard in shards]
        with ThreadPoolExecutor(len(partitions)) as pool:
            pages = pool.map(read, partitions) if self._parallel else map(read, partitions)
            ordered = _in_fair_order((due for entries in pages for due in entries), now)
        sent = 0
        while sent < len(ordered) and not (sent and self._out_of_time(deadline)):
            store.queue.send(ordered[sent : sent + _BATCH_SIZE])
            sent = min(sent + _BATCH_SIZE, len(ordered))
        if failures:
            raise failures[0]
        return sent

    def _out_of_time(self, deadline: datetime | None) -> bool:
        return deadline is not None and self._store.clock.now() >= deadline


class _LaneReader:
    """Reads one lane's index during one tick, and asks for the queue's backlog at most once."""

    def __init__(self, store: Store, lane: Lane, now: datetime, *, offer_all: bool) -> None:
        self._store = store
        self._lane = lane
        self._now = now
        self._lock = threading.Lock()
        self._backlog: int | None = 0 if offer_all else None

    def read(self, shard: int) -> Iterator[Due]:
        """The due keys. A busy lane's overdue ones are skipped, or each tick would reread them."""
        table, now, until = self._store.table, self._now, self._now + self._store.horizon
        for due in table.due(self._lane, shard, until):
            if due.at <= now and self._is_busy():
                yield from table.due(self._lane, shard, until, now)
                return
            yield due

    def _is_busy(self) -> bool:
        with self._lock:
            if self._backlog is None:
                self._backlog = self._store.queue.backlog(self._lane)
            return self._backlog > _BUSY_BACKLOG


def _in_fair_order(entries: Iterable[Due], now: datetime) -> list[Due]:
    """Soonest first and, among those that are due together, everyone's first before any second."""
    counts: Counter[tuple[datetime, str]] = Counter()

    def rank(due: Due) -> tuple[datetime, int]:
        together = max(due.at, now)
        counts[together, due.key.partition] += 1
        return together, counts[together, due.key.partition]

    return sorted(sorted(entries, key=lambda due: due.at), key=rank)
