"""The SQLite connection: the schema, the pragmas, and errors in words for the operator."""

import os
import sqlite3
import stat
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tickler.storage.table import StorageError

APPLICATION_ID = int.from_bytes(b"Tklr")
SCHEMA_VERSION = 1
BUSY_SECONDS = 20
_SCRUB_WAIT_MS = 100

# Schema 1 also exists WITHOUT ROWID, which spills each row over 1 KB onto a page of its own.
# Every statement has to work on both.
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
    )""",
    "CREATE INDEX next_run_at ON items (lane, shard, next_run_at, pk, sk) WHERE shard IS NOT NULL",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)
_IDENTIFY = (
    "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
    "FROM pragma_application_id, pragma_user_version"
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


class SqliteFile:
    """One locked connection: with one per thread, commits starve each other for seconds."""

    def __init__(self, path: Path, *, create: bool = True) -> None:
        """Without `create`, a database that does not exist reads as empty and is not made."""
        self._path = path
        self._lock = threading.Lock()
        self._log_holds_deleted = False
        try:
            if create:
                _create_private(path.resolve())
            self.exists = create or _holds_anything(path)
            self._db = sqlite3.connect(
                path if self.exists else ":memory:",
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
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

    def run(self, statement: str, values: Row = ()) -> list[Row]:
        try:
            with self._lock:
                return self._db.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise self._failure(error) from error

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._db:
                self._db.execute("BEGIN IMMEDIATE")
                yield self._db
        except sqlite3.Error as error:
            raise self._failure(error) from error

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Every read inside sees the same commits. Only other connections can write meanwhile."""
        self.run("BEGIN")
        try:
            yield
        finally:
            with self._lock:
                self._db.rollback()

    def scrub(self) -> None:
        """Leave nothing of deleted rows in the file or its log."""
        self._log_holds_deleted = True
        # `secure_delete` is not enough: it misses the copies left when rows move between pages.
        self.run("VACUUM")
        self.finish_scrub()

    def finish_scrub(self) -> None:
        """Empty the log if a scrub has yet to. A reader, such as an export, can prevent it."""
        if not self._log_holds_deleted:
            return
        try:
            with self._lock:
                # Every commit waits for this, so it must not wait long itself.
                self._db.execute(f"PRAGMA busy_timeout = {_SCRUB_WAIT_MS}")
                try:
                    [(busy, _, _)] = self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                finally:
                    self._db.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")
                self._log_holds_deleted = bool(busy)
        except sqlite3.Error as error:
            raise self._failure(error) from error

    def check_intact(self) -> None:
        """Read every page and index: with a damaged one, queries may just leave rows out."""
        if self.run("PRAGMA integrity_check(1)") != [("ok",)]:
            raise StorageError(f"Cannot use {self._path}: {_CAUSES[sqlite3.SQLITE_CORRUPT]}.")

    def why_unwritable(self) -> str | None:
        """What would stop a commit, or the making of the file. It changes nothing."""
        file = self._path.resolve()
        folder = next(each for each in file.parents if each.exists())
        for path in (file, Path(f"{file}-wal"), Path(f"{file}-shm"), folder):
            if path.exists() and _is_read_only(path):
                return f"{path} is read-only."
        try:
            self.run("DELETE FROM items WHERE 0")
        except StorageError as error:
            return str(error)
        return None

    def _prepare(self) -> None:
        # Asked first, so that another program's file is left untouched.
        is_new = self._is_new(self.run(_IDENTIFY))
        self._use_write_ahead_log()
        self.run("PRAGMA synchronous = FULL")
        self.run("PRAGMA fullfsync = ON")  # On macOS, a plain fsync stops at the disk's cache.
        self.run("PRAGMA temp_store = MEMORY")
        if is_new:
            with self.transaction() as db:
                if self._is_new(db.execute(_IDENTIFY).fetchall()):
                    for statement in _SCHEMA:
                        db.execute(statement)

    def _is_new(self, identity: list[Row]) -> bool:
        [(application, version, objects)] = identity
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

    def _failure(self, error: OSError | sqlite3.Error) -> StorageError:
        cause = error.strerror if isinstance(error, OSError) else _CAUSES.get(_code(error), error)
        return StorageError(f"Cannot use {self._path}: {cause}.")


def _create_private(path: Path) -> None:
    """Create the file for its owner only. SQLite gives its WAL files the same permissions."""
    with suppress(FileExistsError):
        path.parent.mkdir(mode=0o700, parents=True)
    # Exclusive, because closing a file that this process has open elsewhere would drop its locks.
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))


def _holds_anything(path: Path) -> bool:
    try:
        return path.is_dir() or path.stat().st_size > 0
    except FileNotFoundError:
        return False


def _is_read_only(path: Path) -> bool:
    """The mode counts too, as root may write what the service's own user cannot."""
    return not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR)


def _code(error: sqlite3.Error) -> int:
    """The primary result code, which is the low byte of the extended one."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
