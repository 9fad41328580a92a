"""Making commits: on a table that can share one flush to disk among many, in groups.

One thread takes a whole group through each stage before the next. Code that runs many times in a
row stays in the processor's caches, which saves more time than the shared flush does.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from tickler.storage.table import Check, GroupingTable, Table, Write


@dataclass(frozen=True, slots=True)
class Commit:
    """Its stages, in order. Any thread may call them, and none may make a commit of its own."""

    prepare: Callable[[], None]
    list_writes: Callable[[], Sequence[Write]]
    finish: Callable[[Sequence[Write]], None]


def committer(table: Table) -> Callable[[Commit], None]:
    """What makes a commit on this table, or raises what kept it from being made."""
    if isinstance(table, GroupingTable):
        return _Groups(table).make

    def make_alone(commit: Commit) -> None:
        commit.prepare()
        if _changes_anything(writes := commit.list_writes()):
            table.commit(writes)
        commit.finish(writes)

    return make_alone


def _changes_anything(writes: Sequence[Write]) -> bool:
    return any(not isinstance(write, Check) for write in writes)


class _Waiter:
    def __init__(self, commit: Commit) -> None:
        self.commit = commit
        self.writes: Sequence[Write] = ()
        self.error: Exception | None = None

    def prepare(self) -> None:
        self.commit.prepare()

    def list_writes(self) -> None:
        self.writes = self.commit.list_writes()

    def finish(self) -> None:
        self.commit.finish(self.writes)


class _Groups:
    """While one group is being made, the next one gathers."""

    def __init__(self, table: GroupingTable) -> None:
        self._table = table
        self._maker = ThreadPoolExecutor(1, "commits")
        self._joining = threading.Lock()
        self._gathering: tuple[list[_Waiter], Future[None]] | None = None

    def make(self, commit: Commit) -> None:
        mine = _Waiter(commit)
        with self._joining:
            if self._gathering is None:
                group: list[_Waiter] = []
                self._gathering = group, self._maker.submit(self._make_all, group)
            group, made = self._gathering
            group.append(mine)
        made.result()
        if mine.error:
            raise mine.error

    def _make_all(self, group: Sequence[_Waiter]) -> None:
        with self._joining:
            self._gathering = None
        _take_through(_Waiter.prepare, group)
        _take_through(_Waiter.list_writes, group)
        writers = [each for each in group if not each.error and _changes_anything(each.writes)]
        errors = self._table.commit_each([each.writes for each in writers])
        for each, error in zip(writers, errors, strict=True):
            each.error = error
        _take_through(_Waiter.finish, group)


def _take_through(stage: Callable[[_Waiter], None], group: Sequence[_Waiter]) -> None:
    """One commit's failure is raised in its own thread, and touches no other."""
    for each in group:
        if each.error is None:
            try:
                stage(each)
            except Exception as error:
                each.error = error
