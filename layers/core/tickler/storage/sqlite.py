"""The Table in one SQLite file, which several threads and processes may share."""

import json
import os
import secrets
import sqlite3
import threading
import time
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from tickler.clock import Clock
from tickler.domain.lane import Lane
from tickler.storage import limits
from tickler.storage.table import (
    Conflict,
    Delete,
    Due,
    Item,
    Key,
    Put,
    StorageError,
    Write,
    shard_of,
)

APPLICATION_ID = int.from_bytes(b"Tklr")
SCHEMA_VERSION = 1
BUSY_SECONDS = 20
PAGE_ROWS = 200

_SCHEMA = (
    """CREATE TABLE items (
        pk TEXT NOT NULL,
        sk TEXT NOT NULL,
        version TEXT NOT NULL,
        body TEXT NOT NULL,
        format INTEGER NOT NULL,
        lane TEXT,
        next_run_at INTEGER, -- microseconds since 1970
        expires_at INTEGER, -- seconds since 1970
        counts TEXT, -- a JSON object
        shard INTEGER, -- set only while the item waits
        PRIMARY KEY (pk, sk)
    ) WITHOUT ROWID""",
    "CREATE INDEX next_run_at ON items (lane, shard, next_run_at) WHERE shard IS NOT NULL",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)
_LIVE = "(expires_at IS NULL OR expires_at > ?)"
# The body comes as bytes, so that one which is not UTF-8 spoils only its own row.
_SELECT = (
    "SELECT pk, sk, version, CAST(body AS BLOB), format, lane, next_run_at, expires_at, counts "
    f"FROM items WHERE {_LIVE}"
)
_GET = f"{_SELECT} AND pk = ? AND sk = ?"
_GET_VERSION = f"SELECT version FROM items WHERE {_LIVE} AND pk = ? AND sk = ?"
_PUT = "INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_DUE = (
    "SELECT next_run_at, pk, sk FROM items INDEXED BY next_run_at "
    "WHERE lane = ? AND shard = ? AND next_run_at <= ? AND (next_run_at, pk, sk) > (?, ?, ?) "
    "ORDER BY next_run_at, pk, sk LIMIT ?"
)
_CAUSES = {
    sqlite3.SQLITE_BUSY: "another program has kept it locked",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened as a file",
    sqlite3.SQLITE_CORRUPT: "it is damaged; restore it from a backup or an export",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing, or the file may not grow",
    sqlite3.SQLITE_NOTADB: "it is not a Tickler database, or it is damaged",
    sqlite3.SQLITE_READONLY: "it or its folder is read-only",
}

Row = tuple[Any, ...]


@dataclass(slots=True)
class _Commit:
    writes: Sequence[Write]
    taken: bool = False
    made: bool = False
    error: Exception | None = None


class SqliteTable:
    """One locked connection: with one per thread, commits starve each other for seconds."""

    def __init__(self, path: Path, clock: Clock) -> None:
        self._path = path
        self._clock = clock
        self._lock = threading.Lock()
        self._commits: deque[_Commit] = deque()
        try:
            _create_private(path.resolve())
            self._db = sqlite3.connect(
                path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        except (OSError, sqlite3.Error) as error:
            raise self._failure(error) from error
        try:
            self._prepare()
        except StorageError:
            self._db.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def get(self, key: Key) -> Item | None:
        if not limits.could_exist(key):
            return None
        rows = self._run(_GET, (self._now(), *key))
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
            rows = self._run(statement, (self._now(), partition, low, high, size))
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
            rows = self._run(_DUE, (*bounds, *start, PAGE_ROWS))
            for at, partition, sort in rows:
                yield Due(Key(partition, sort), lane, limits.due_time(at))
            if len(rows) < PAGE_ROWS:
                return
            start = rows[-1]

    def scan(self, prefix: str = "") -> Iterator[Item]:
        statement = f"{_SELECT} AND (pk, sk) > (?, ?) AND instr(sk, ?) = 1 ORDER BY pk, sk LIMIT ?"
        after: Row = ("", "")
        while rows := self._run(statement, (self._now(), *after, prefix, PAGE_ROWS)):
            yield from map(_item, rows)
            after = rows[-1][:2]

    def commit(self, writes: Sequence[Write]) -> None:
        """Whoever gets the lock also makes the commits waiting for it, with one flush to disk."""
        limits.check_commit(writes)
        mine = _Commit(writes)
        self._commits.append(mine)
        with self._lock:
            if not mine.taken:
                self._commit_waiting()
        if not mine.made:
            raise mine.error or StorageError(f"A commit to {self._path} was interrupted.")

    def add(self, key: Key, amounts: Mapping[str, int], expires_at: datetime) -> Mapping[str, int]:
        limits.check_key(key)
        with self._lock, self._transaction():
            rows = self._db.execute(_GET, (self._now(), *key)).fetchall()
            item = _item(rows[0]) if rows else Item(key, "", "{}")
            totals = Counter(item.counts)
            totals.update(amounts)
            item = replace(item, version=secrets.token_hex(8), counts=totals, expires_at=expires_at)
            self._db.execute(_PUT, _row(item))
        return dict(totals)

    def put_off(self, key: Key, until: datetime) -> None:
        self._run(
            "UPDATE items SET next_run_at = ? WHERE pk = ? AND sk = ? AND shard IS NOT NULL",
            (limits.to_microseconds(until), *key),
        )

    def purge_expired(self) -> int:
        """Free the room of items that reads already hide, and say how many there were."""
        with self._lock, self._transaction():
            statement = "DELETE FROM items WHERE expires_at <= ?"
            return self._db.execute(statement, (self._now(),)).rowcount

    def _commit_waiting(self) -> None:
        group = [self._commits.popleft() for _ in range(len(self._commits))]
        for commit in group:
            commit.taken = True
        try:
            with self._transaction():
                now = self._now()
                for commit in group:
                    commit.error = self._apply(commit.writes, now)
        except StorageError as error:
            for commit in group:
                commit.error = StorageError(*error.args)
        else:
            for commit in group:
                commit.made = commit.error is None

    def _apply(self, writes: Sequence[Write], now: int) -> Conflict | None:
        if not all(self._holds(write, now) for write in writes):
            return Conflict("An item has changed since it was read.")
        for write in writes:
            if isinstance(write, Put):
                self._db.execute(_PUT, _row(write.item))
            elif isinstance(write, Delete):
                self._db.execute("DELETE FROM items WHERE pk = ? AND sk = ?", write.key)
        return None

    def _holds(self, write: Write, now: int) -> bool:
        if isinstance(write, Delete) and write.version is None:
            return True
        expected = write.replaces if isinstance(write, Put) else write.version
        rows = self._db.execute(_GET_VERSION, (now, *limits.key_of(write))).fetchall()
        return expected == (rows[0][0] if rows else None)

    def _prepare(self) -> None:
        is_new = self._is_new()  # Asked first, so that another program's file is left untouched.
        self._use_write_ahead_log()
        self._run("PRAGMA synchronous = FULL")
        self._run("PRAGMA fullfsync = ON")  # On macOS, a plain fsync stops at the disk's cache.
        if is_new:
            with self._transaction():
                if self._is_new():
                    for statement in _SCHEMA:
                        self._db.execute(statement)

    def _is_new(self) -> bool:
        [(application, version, objects)] = self._run(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        )
        if not (application or objects):
            return True
        if application != APPLICATION_ID:
            raise StorageError(f"Cannot use {self._path}: it is another program's database.")
        if version > SCHEMA_VERSION:
            raise StorageError(
                f"Cannot use {self._path}: a newer Tickler wrote it (schema {version}; "
                f"this one reads up to {SCHEMA_VERSION}). Upgrade Tickler."
            )
        return False

    def _use_write_ahead_log(self) -> None:
        # If two processes make this switch at once, SQLite fails one without waiting.
        give_up_at = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._db.execute("PRAGMA journal_mode = WAL").fetchall()
                return
            except sqlite3.Error as error:
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > give_up_at:
                    raise self._failure(error) from error
                time.sleep(0.01)

    def _run(self, statement: str, values: Row = ()) -> list[Row]:
        try:
            with self._lock:
                return self._db.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise self._failure(error) from error

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                yield
        except sqlite3.Error as error:
            raise self._failure(error) from error

    def _failure(self, error: OSError | sqlite3.Error) -> StorageError:
        cause = error.strerror if isinstance(error, OSError) else _CAUSES.get(_code(error), error)
        return StorageError(f"Cannot use {self._path}: {cause}.")

    def _now(self) -> int:
        return limits.to_seconds(self._clock.now())


def _create_private(path: Path) -> None:
    """SQLite gives its side files the permissions of this one."""
    with suppress(FileExistsError):
        path.parent.mkdir(mode=0o700, parents=True)
    # Exclusive, because closing a file that this process has open elsewhere would drop its locks.
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))


def _code(error: sqlite3.Error) -> int:
    """The primary result code, which is the low byte of the extended one."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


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
