"""The Table in one SQLite file, which several threads and processes may share."""

import json
import secrets
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection

from tickler.clock import Clock
from tickler.domain.lane import Lane
from tickler.storage import limits
from tickler.storage.sqlite_file import Row, SqliteFile
from tickler.storage.table import (
    Check,
    Conflict,
    Delete,
    Due,
    GroupingTable,
    Item,
    Key,
    Put,
    StorageError,
    TooLarge,
    Write,
    shard_of,
)

PAGE_ROWS = 200
# Before 3.32, SQLite takes 999 values in a statement.
_ROWS_PER_STATEMENT = 90

_LIVE = "(expires_at IS NULL OR expires_at > ?)"
# The body comes as bytes, so that one which is not UTF-8 spoils only its own row.
_SELECT = (
    "SELECT pk, sk, version, CAST(body AS BLOB), format, lane, next_run_at, expires_at, counts "
    f"FROM items WHERE {_LIVE}"
)
_GET = f"{_SELECT} AND pk = ? AND sk = ?"
_DUE = (
    "SELECT next_run_at, pk, sk FROM items INDEXED BY next_run_at "
    "WHERE lane = ? AND shard = ? AND next_run_at <= ? AND (next_run_at, pk, sk) > (?, ?, ?) "
    "ORDER BY next_run_at, pk, sk LIMIT ?"
)
# These take many rows at once, as Python releases the GIL at every statement.
_PUT = "INSERT OR REPLACE INTO items VALUES {rows}"
_FAILED_CONDITIONS = (
    "WITH expected (number, pk, sk, version, now) AS (VALUES {rows}) "
    "SELECT number FROM expected WHERE version IS NOT ("
    "SELECT version FROM items WHERE pk = expected.pk AND sk = expected.sk "
    "AND (expires_at IS NULL OR expires_at > now))"
)


class SqliteTable(GroupingTable):
    def __init__(self, path: Path, clock: Clock, *, create: bool = True) -> None:
        self.file = SqliteFile(path, create=create)
        self._clock = clock

    def close(self) -> None:
        self.file.close()

    def get(self, key: Key) -> Item | None:
        if not limits.could_exist(key):
            return None
        rows = self.file.run(_GET, (self._now(), *key))
        return _item(rows[0]) if rows else None

    def query(
        self, partition: str, prefix: str, *, descending: bool = False, limit: int | None = None
    ) -> Iterator[Item]:
        if not limits.could_exist(Key(partition, prefix or "any")):
            return
        statement = (
            f"{_SELECT} AND pk = ? AND sk >= CAST(? AS TEXT) AND sk < CAST(? AS TEXT) "
            f"ORDER BY sk {'DESC' if descending else 'ASC'} LIMIT ?"
        )
        # No UTF-8 text holds the byte FF, and nothing sorts between a text and itself plus 00.
        low, high = prefix.encode(), prefix.encode() + b"\xff"
        while limit is None or limit > 0:
            size = min(limit or PAGE_ROWS, PAGE_ROWS)
            rows = self.file.run(statement, (self._now(), partition, low, high, size))
            yield from map(_item, rows)
            if len(rows) < size:
                return
            last = rows[-1][1].encode()
            low, high = (low, last) if descending else (last + b"\x00", high)
            limit = None if limit is None else limit - size

    def due(
        self, lane: Lane, shard: int, until: datetime, after: datetime | None = None
    ) -> Iterator[Due]:
        start: Row = (limits.to_microseconds(after) + 1 if after else float("-inf"), "", "")
        bounds = (lane.value, shard, limits.to_microseconds(until))
        while True:
            rows = self.file.run(_DUE, (*bounds, *start, PAGE_ROWS))
            for at, partition, sort in rows:
                yield Due(Key(partition, sort), lane, limits.due_time(at))
            if len(rows) < PAGE_ROWS:
                return
            start = rows[-1]

    def scan(self, prefix: str = "") -> Iterator[Item]:
        statement = f"{_SELECT} AND (pk, sk) > (?, ?) AND instr(sk, ?) = 1 ORDER BY pk, sk LIMIT ?"
        after: Row = ("", "")
        while rows := self.file.run(statement, (self._now(), *after, prefix, PAGE_ROWS)):
            yield from map(_item, rows)
            after = rows[-1][:2]

    def commit(self, writes: Sequence[Write]) -> None:
        if error := self.commit_each([writes])[0]:
            raise error

    def commit_each(self, commits: Sequence[Sequence[Write]]) -> list[Exception | None]:
        errors = [_limit_error(writes) for writes in commits]
        if allowed := {n: writes for n, writes in enumerate(commits) if errors[n] is None}:
            try:
                with self.file.transaction() as db:
                    conflicting = _apply(db, allowed, self._now())
            except StorageError as failure:
                return [error or StorageError(*failure.args) for error in errors]
            for number in conflicting:
                errors[number] = Conflict("An item has changed since it was read.")
        return errors

    def add(self, key: Key, amounts: Mapping[str, int], expires_at: datetime) -> Mapping[str, int]:
        limits.check_key(key)
        with self.file.transaction() as db:
            rows = db.execute(_GET, (self._now(), *key)).fetchall()
            item = _item(rows[0]) if rows else Item(key, "", "{}")
            totals = Counter(item.counts)
            totals.update(amounts)
            item = replace(item, version=secrets.token_hex(8), counts=totals, expires_at=expires_at)
            _execute_in_batches(db, _PUT, [_row(item)])
        return dict(totals)

    def put_off(self, key: Key, until: datetime) -> None:
        self.file.run(
            "UPDATE items SET next_run_at = ? WHERE pk = ? AND sk = ? AND shard IS NOT NULL",
            (limits.to_microseconds(until), *key),
        )

    def purge_expired(self, by: datetime | None = None) -> int:
        """Delete the items that reads already hide, and hid by then. Return how many there were."""
        cutoff = min(self._now(), limits.to_seconds(by)) if by else self._now()
        with self.file.transaction() as db:
            return db.execute("DELETE FROM items WHERE expires_at <= ?", (cutoff,)).rowcount

    def scrub(self) -> None:
        self.file.scrub()

    def _now(self) -> int:
        return limits.to_seconds(self._clock.now())


def _limit_error(writes: Sequence[Write]) -> Exception | None:
    try:
        limits.check_commit(writes)
    except (TooLarge, ValueError) as error:
        return error
    return None


def _apply(db: Connection, commits: Mapping[int, Sequence[Write]], now: int) -> set[int]:
    """Apply the commits, and return those that conflict with the table or with an earlier one."""
    conditions = {number: _conditions(writes) for number, writes in commits.items()}
    expected = [(n, *key, each[key], now) for n, each in conditions.items() for key in each]
    conflicting = {number for (number,) in _execute_in_batches(db, _FAILED_CONDITIONS, expected)}
    changes: dict[Key, Write] = {}
    for number, writes in commits.items():
        if number in conflicting or not changes.keys().isdisjoint(conditions[number]):
            conflicting.add(number)
        else:
            changes |= {limits.key_of(each): each for each in writes if not isinstance(each, Check)}
    _execute_in_batches(
        db, _PUT, [_row(each.item) for each in changes.values() if isinstance(each, Put)]
    )
    if deleted := [each.key for each in changes.values() if isinstance(each, Delete)]:
        db.executemany("DELETE FROM items WHERE pk = ? AND sk = ?", deleted)
    return conflicting


def _conditions(writes: Sequence[Write]) -> dict[Key, str | None]:
    """The version that each key must have; None if it must be absent."""
    puts = {each.item.key: each.replaces for each in writes if isinstance(each, Put)}
    others = (each for each in writes if not isinstance(each, Put))
    return puts | {each.key: each.version for each in others if each.version is not None}


def _execute_in_batches(db: Connection, statement: str, rows: Sequence[Row]) -> list[Row]:
    found: list[Row] = []
    for start in range(0, len(rows), _ROWS_PER_STATEMENT):
        some = rows[start : start + _ROWS_PER_STATEMENT]
        marks = ", ".join([f"({', '.join('?' * len(some[0]))})"] * len(some))
        found += db.execute(statement.format(rows=marks), [value for row in some for value in row])
    return found


def _row(item: Item) -> Row:
    return (
        *item.key,
        item.version,
        item.body,
        item.format,
        item.lane and item.lane.value,
        item.next_run_at and limits.to_microseconds(item.next_run_at),
        item.expires_at and limits.to_seconds(item.expires_at),
        json.dumps(dict(item.counts)) if item.counts else None,
        shard_of(item.key.partition) if item.lane and item.next_run_at else None,
    )


def _item(row: Row) -> Item:
    partition, sort, version, body, item_format, lane, next_run_at, expires_at, counts = row
    key = Key(partition, sort)
    try:
        return Item(
            key,
            version,
            body.decode(),
            int(item_format),
            None if lane is None else Lane(lane),
            None if next_run_at is None else limits.from_microseconds(next_run_at),
            None if expires_at is None else limits.from_seconds(expires_at),
            {name: int(count) for name, count in json.loads(counts).items()} if counts else {},
        )
    except (AttributeError, OverflowError, TypeError, ValueError):
        return limits.unreadable(key, version, row[3:])
