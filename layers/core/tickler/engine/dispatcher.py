"""Each tick, put what is due on the queues. The dispatcher only reads."""

from collections import Counter
from collections.abc import Iterable, Sequence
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

        def read(partition: tuple[Lane, int]) -> list[Due]:
            entries = []
            try:
                for due in store.table.due(*partition, now + store.horizon):
                    if self._out_of_time(deadline):
                        break
                    entries.append(due)
            except StorageError as error:
                log.error("shard_unread", extra={"shard": partition[1]} | fault(error))
                failures.append(error)
            return entries

        partitions = [(lane, shard) for lane in Lane for shard in shards]
        with ThreadPoolExecutor(len(partitions)) as pool:
            pages = pool.map(read, partitions) if self._side_by_side else map(read, partitions)
            found = [due for entries in pages for due in entries]
        behind = {due.lane for due in found if due.at <= now}
        busy = {lane for lane in behind if store.queue.backlog(lane) > _NEARLY_EMPTY}
        wanted = _in_fair_order(due for due in found if due.at > now or due.lane not in busy)
        sent = 0
        while sent < len(wanted) and not (sent and self._out_of_time(deadline)):
            store.queue.send(wanted[sent : sent + _BATCH])
            sent = min(sent + _BATCH, len(wanted))
        if failures:
            raise failures[0]
        return sent

    def _out_of_time(self, deadline: datetime | None) -> bool:
        return deadline is not None and self._store.clock.now() >= deadline


def _in_fair_order(entries: Iterable[Due]) -> list[Due]:
    """Soonest first and, within one instant, everyone's first before anyone's second."""
    turns: Counter[tuple[datetime, str]] = Counter()

    def place(due: Due) -> tuple[datetime, int]:
        turns[due.at, due.key.partition] += 1
        return due.at, turns[due.at, due.key.partition]

    return sorted(entries, key=place)
