"""Group commit: one thread makes all the commits that are waiting, with one flush to disk."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from tickler.storage.table import GroupingTable, Write

_Group = list[Sequence[Write]]
_Errors = list[Exception | None]


class GroupCommitter:
    """While one group is being written, the next one gathers."""

    def __init__(self, table: GroupingTable) -> None:
        self._table = table
        self._thread = ThreadPoolExecutor(1, "commits")
        self._lock = threading.Lock()
        self._next: tuple[_Group, Future[_Errors]] | None = None

    def commit(self, writes: Sequence[Write]) -> None:
        """As `Table.commit`. One commit's failure touches no other of its group."""
        with self._lock:
            if self._next is None:
                group: _Group = []
                self._next = group, self._thread.submit(self._commit_group, group)
            group, errors = self._next
            position = len(group)
            group.append(writes)
        if error := errors.result()[position]:
            raise error

    def _commit_group(self, group: _Group) -> _Errors:
        with self._lock:
            self._next = None
        return self._table.commit_each(group)
