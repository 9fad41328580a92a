"""Records on the Table port. A unit of work reads them, and commits whichever have changed."""

import random
import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar, cast

from tickler.clock import Clock
from tickler.domain.record import Record
from tickler.logs import log, pseudonym
from tickler.storage.commits import Commit, committer
from tickler.storage.migrations import current_body
from tickler.storage.queue import Queue
from tickler.storage.table import FORMAT, Check, Conflict, Delete, Due, Item, Key, Put, Table, Write

R = TypeVar("R", bound=Record)
T = TypeVar("T")

RETENTION = timedelta(days=90)
MAX_HOPS = 8
_CONFLICT_TRIES = 12


class Unreadable(Exception):
    """A stored record is damaged or from a newer version. It is kept as it is."""

    def __init__(self, key: Key) -> None:
        super().__init__(f"The stored record {key.sort} cannot be read.")
        self.key = key


def key_of(kind: type[Record], owner: str, record_id: str = "") -> Key:
    return Key(owner, f"{kind.KIND}#{record_id}")


def decode(kind: type[R], item: Item) -> R:
    try:
        record = kind.model_validate_json(current_body(item))
    except ValueError:
        record = None
    if record is None or key_of(kind, record.owner, record.id) != item.key:
        who = pseudonym(item.key.partition)
        log.error("record_unreadable", extra={"user": who, "record": item.key.sort})
        raise Unreadable(item.key)
    return record


def _nothing() -> None:
    pass


class Store:
    def __init__(self, table: Table, queue: Queue, clock: Clock, horizon: timedelta) -> None:
        """`horizon` is how far ahead a tick looks. A commit enqueues whatever is due sooner."""
        self.table = table
        self.queue = queue
        self.clock = clock
        self.horizon = horizon
        self.make_commit = committer(table)

    def begin(self) -> "UnitOfWork":
        return UnitOfWork(self)

    def transact(
        self,
        work: Callable[["UnitOfWork"], T],
        first: "UnitOfWork | None" = None,
        *,
        brief: bool = False,
    ) -> T:
        """Do the work and commit it, starting again on fresh records after each conflict.

        `first` is a unit whose records may still be current, which saves reading them again.
        `brief` work waits for nothing but the table, so other commits may be kept waiting for it.
        """
        unit = first or self.begin()
        results: list[T] = []

        def do_work() -> None:
            unit.now = self.clock.now()
            results.append(work(unit))

        for tries in range(_CONFLICT_TRIES):
            if not brief:
                do_work()
            try:
                unit.commit(do_work if brief else _nothing)
            except Conflict:
                if tries:
                    self.clock.sleep(random.uniform(0, min(0.005 * 2**tries, 0.5)))
                unit = self.begin()
            else:
                return results[-1]
        raise Conflict

    def scan(self, kind: type[R], id_prefix: str = "") -> Iterator[R]:
        """Everyone's readable records of one kind. For operator commands only."""
        for item in self.table.scan(key_of(kind, "", id_prefix).sort):
            try:
                yield decode(kind, item)
            except Unreadable:
                continue


@dataclass(slots=True)
class _Tracked:
    record: Record
    stored: Item | None = None
    as_read: str | None = None
    guarded: bool = False
    deleted: bool = False
    kept: bool = False


class UnitOfWork:
    """One view of the store. Every write is conditional on the version that was read."""

    def __init__(self, store: Store) -> None:
        self.now = store.clock.now()
        self.unreadable: set[Key] = set()
        """What `find` has passed over."""
        self._store = store
        self._tracked: dict[Key, _Tracked] = {}
        self._afterwards: list[Callable[[], None]] = []
        self._to_enqueue: list[Due] = []

    def scratch(self) -> "UnitOfWork":
        """Another view, to try a change in. It sees nothing that this one has yet to commit."""
        return UnitOfWork(self._store)

    def get(self, kind: type[R], owner: str, record_id: str = "") -> R | None:
        key = key_of(kind, owner, record_id)
        if tracked := self._tracked.get(key):
            return None if tracked.deleted else cast(R, tracked.record)
        item = self._store.table.get(key)
        return self.adopt(kind, item) if item else None

    def get_if_readable(self, kind: type[R], owner: str, record_id: str) -> R | None:
        """For a record that the work can go on without."""
        try:
            return self.get(kind, owner, record_id)
        except Unreadable:
            return None

    def exists(self, kind: type[R], owner: str, record_id: str) -> bool:
        """Whether it is stored, readable or not."""
        return self._store.table.get(key_of(kind, owner, record_id)) is not None

    def find(
        self,
        kind: type[R],
        owner: str,
        id_prefix: str = "",
        *,
        newest_first: bool = False,
        limit: int | None = None,
    ) -> list[R]:
        """A person's readable records of one kind, in order of id, uncommitted ones included."""
        prefix = key_of(kind, owner, id_prefix).sort
        for item in self._store.table.query(owner, prefix, descending=newest_first, limit=limit):
            try:
                self.adopt(kind, item)
            except Unreadable:
                self.unreadable.add(item.key)
        keys = (k for k in self._tracked if k.partition == owner and k.sort.startswith(prefix))
        found = (self._tracked[key] for key in sorted(keys, reverse=newest_first))
        return [cast(R, each.record) for each in found if not each.deleted][:limit]

    def adopt(self, kind: type[R], item: Item) -> R:
        """Take in an item that has already been read."""
        if item.key not in self._tracked:
            record = decode(kind, item)
            self._tracked[item.key] = _Tracked(record, item, record.model_dump_json())
        return cast(R, self._tracked[item.key].record)

    def add(self, record: R) -> R:
        """The commit fails if it exists already."""
        self._tracked[key_of(type(record), record.owner, record.id)] = _Tracked(record)
        return record

    def delete(self, record: Record) -> None:
        self._entry(record).deleted = True

    def guard(self, record: Record) -> None:
        """Fail the commit if this has changed since it was read, though it is not written."""
        self._entry(record).guarded = True

    def skip_enqueue(self, record: Record) -> None:
        """Do not enqueue it on commit: this worker has it in hand, or a tick will find it."""
        self._entry(record).kept = True

    def enqueue_within_chain(self, record: Record, hops: int) -> None:
        """Enqueue it on commit only if few queue messages in a row have led to this one.

        Lambda stops such a chain at about 16. A tick finds the record instead, and starts another.
        """
        if hops > MAX_HOPS:
            self.skip_enqueue(record)

    def afterwards(self, callback: Callable[[], None]) -> None:
        """Call this once the commit has been made, and not if it fails."""
        self._afterwards.append(callback)

    def commit(self, last_work: Callable[[], None] = _nothing) -> None:
        """The unit stays usable, and holds the versions that it wrote."""
        self._store.make_commit(Commit(last_work, self._list_writes, self._take_as_stored))
        if self._to_enqueue:
            self._store.queue.send(self._to_enqueue)

    def _list_writes(self) -> list[Write]:
        token = secrets.token_hex(8)
        changes = (self._write(key, each, token) for key, each in self._tracked.items())
        return [write for write in changes if write]

    def _take_as_stored(self, writes: Sequence[Write]) -> None:
        items = [write.item for write in writes if isinstance(write, Put)]
        self._to_enqueue = [due for item in items if (due := self._newly_due(item))]
        for item in items:
            self._tracked[item.key] = _Tracked(self._tracked[item.key].record, item, item.body)
        self._tracked = {key: each for key, each in self._tracked.items() if not each.deleted}
        for each in self._tracked.values():
            each.guarded = each.kept = False
        callbacks, self._afterwards = self._afterwards, []
        for callback in callbacks:
            callback()

    def _entry(self, record: Record) -> _Tracked:
        return self._tracked[key_of(type(record), record.owner, record.id)]

    def _write(self, key: Key, tracked: _Tracked, token: str) -> Write | None:
        record, version = tracked.record, tracked.stored.version if tracked.stored else None
        if tracked.deleted:
            return Delete(key, version) if version else None
        body = record.model_dump_json()
        if body == tracked.as_read:
            return Check(key, version) if tracked.guarded and version else None
        lane, until = record.wait or (None, None)
        expires_at = None if until or record.lasting else self.now + RETENTION
        return Put(Item(key, token, body, FORMAT, lane, until, expires_at), version)

    def _newly_due(self, item: Item) -> Due | None:
        tracked = self._tracked[item.key]
        if tracked.kept or item.lane is None or item.next_run_at is None:
            return None
        was = tracked.stored and (tracked.stored.lane, tracked.stored.next_run_at)
        if was == (item.lane, item.next_run_at):
            return None
        within_sight = item.next_run_at <= self.now + self._store.horizon
        return Due(item.key, item.lane, item.next_run_at) if within_sight else None
