"""A whole table as JSON lines: a header, one item a line, and a closing count."""

import codecs
import io
import json
import os
import secrets
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple

from pydantic import AwareDatetime, BaseModel, ConfigDict, NonNegativeInt, ValidationError

from tickler.domain.job import Job
from tickler.domain.lane import Lane
from tickler.domain.run import Run
from tickler.domain.user import User
from tickler.storage import limits
from tickler.storage.records import is_damaged
from tickler.storage.sqlite import SqliteTable
from tickler.storage.store import Unreadable, decode, key_of
from tickler.storage.table import (
    FORMAT,
    MAX_COMMIT_BYTES,
    MAX_ITEM_BYTES,
    SYSTEM,
    Conflict,
    Item,
    Key,
    Put,
    Table,
    TooLarge,
)

KIND = "tickler-export"
ARCHIVE_FORMAT = 1
ITEMS_PER_COMMIT = MAX_COMMIT_BYTES // MAX_ITEM_BYTES
# JSON spells a byte with up to six characters.
LONGEST_LINE = 7 * MAX_ITEM_BYTES
_IMPORT_ORDER = {User.KIND: 0, Job.KIND: 1, Run.KIND: 2}
# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_ENCODINGS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}


class ArchiveError(Exception):
    """The file cannot be written, or was refused before anything was imported."""


class ImportResult(NamedTuple):
    added: int
    unchanged: int
    """Already there just as in the file or as the installation's own, or expired since."""
    kept: int
    """Already there but different, and left as it was."""


class _Line(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    partition: str
    sort: str
    version: str
    format: NonNegativeInt
    body: str
    lane: Lane | None = None
    next_run_at: AwareDatetime | None = None
    expires_at: AwareDatetime | None = None
    counts: dict[str, int] = {}


def export_table(table: Table, file: Path, progress: Callable[[int], None]) -> int:
    """Write every item, telling `progress` how many so far. Only SQLite gives a snapshot."""
    count, has_people, damaged = 0, False, set()
    with _replacing(file) as out, _held_still(table):
        print(json.dumps({"kind": KIND, "format": ARCHIVE_FORMAT}), file=out)
        for count, item in enumerate(table.scan(), start=1):
            print(_write_item(item), file=out)
            progress(count)
            has_people |= item.key.partition != SYSTEM
            if is_damaged(item):
                damaged.add(item.key)
        print(json.dumps({"items": count}), file=out)
        if not has_people and _holds(file, lambda old: old.key.partition != SYSTEM):
            raise ArchiveError(f"The table holds nobody and {file} does, so it was left alone.")
        if damaged and _holds(file, lambda old: old.key in damaged and not is_damaged(old)):
            raise ArchiveError(
                f"{file} has a good copy of a record that is now damaged, so it was left alone. "
                "Export to another file, and see `tickler status`."
            )
    return count


@contextmanager
def _held_still(table: Table) -> Iterator[None]:
    if isinstance(table, SqliteTable):
        with table.file.snapshot():
            table.file.check_intact()
            yield
    else:
        yield


def _holds(file: Path, wanted: Callable[[Item], bool]) -> bool:
    """Whether an earlier export is there, with such an item in the part that can be read."""
    with suppress(ArchiveError), _reading(file) as text:
        return any(map(wanted, _read_items(text, file)))
    return False


def import_table(table: Table, file: Path, progress: Callable[[int], None]) -> ImportResult:
    """Check the whole file, then add what is missing. Run again, it finishes a broken import."""
    importer = _Importer(table)
    with _reading(file) as text:
        for _ in _read_items(text, file):
            pass
        text.seek(0)
        items = _in_dependency_order(_read_items(text, file))
        while batch := list(islice(items, ITEMS_PER_COMMIT)):
            importer.store(batch)
            progress(importer.tally.total())
    for owner, job_ids in importer.live_jobs.items():
        _drop_stale_index(table, owner, job_ids)
    return ImportResult(*(importer.tally[outcome] for outcome in ImportResult._fields))


def _drop_stale_index(table: Table, owner: str, job_ids: set[str]) -> None:
    """A person who was stored already may have an index that lacks the jobs just added."""
    while item := table.get(key_of(User, owner)):
        try:
            user = decode(User, item)
        except Unreadable:
            return
        if user.job_index is None or job_ids <= set(user.job_index.current):
            return
        user.job_index = None
        new = replace(item, version=secrets.token_hex(8), body=user.model_dump_json())
        with suppress(Conflict):
            table.commit([Put(new, item.version)])


def _in_dependency_order(items: Iterator[Item]) -> Iterator[Item]:
    """Scheduled items last, after what they depend on, or a worker would drop them as orphans."""
    waiting = []
    for item in items:
        if item.next_run_at:
            waiting.append(item)
        else:
            yield item
    last = len(_IMPORT_ORDER)
    yield from sorted(waiting, key=lambda item: _IMPORT_ORDER.get(item.key.kind, last))


class _Importer:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._soonest_live_expiry: datetime | None = None
        self.tally: Counter[str] = Counter()
        self.live_jobs: dict[str, set[str]] = defaultdict(set)

    def store(self, batch: list[Item]) -> None:
        for item in batch:
            if item.key.kind == Job.KIND and item.expires_at is None:
                self.live_jobs[item.key.partition].add(item.key.sort.partition("#")[2])
        if len({item.key for item in batch}) == len(batch):
            with suppress(Conflict):
                self._table.commit([Put(item, replaces=None) for item in batch])
                self.tally.update(map(self._outcome_of_adding, batch))
                return
        self.tally.update(map(self._store_one, batch))

    def _store_one(self, item: Item) -> Literal["added", "unchanged", "kept"]:
        while not (found := self._table.get(item.key)):
            with suppress(Conflict):
                self._table.commit([Put(item, replaces=None)])
                return self._outcome_of_adding(item)
        # Each installation makes its own heartbeat, link key and totals, so these are no conflict.
        return "unchanged" if found == item or item.key.partition == SYSTEM else "kept"

    def _outcome_of_adding(self, item: Item) -> Literal["added", "unchanged"]:
        """An expired item counts as unchanged. One that expires after a live one needs no read."""
        soonest = self._soonest_live_expiry
        if item.expires_at and (soonest is None or item.expires_at < soonest):
            if not self._table.get(item.key):
                return "unchanged"
            self._soonest_live_expiry = item.expires_at
        return "added"


def _write_item(item: Item) -> str:
    fields = {
        **item.key._asdict(),
        "version": item.version,
        "format": item.format,
        "lane": item.lane,
        "next_run_at": item.next_run_at and item.next_run_at.isoformat(),
        "expires_at": item.expires_at and item.expires_at.isoformat(),
        "counts": dict(sorted(item.counts.items())) or None,
        "body": item.body,
    }
    # ASCII, so that saving the file in a legacy encoding cannot change it.
    return json.dumps({name: value for name, value in fields.items() if value is not None})


def _read_items(text: IO[str], file: Path) -> Iterator[Item]:
    number = count = 0
    started = closed = False
    while line := text.readline(LONGEST_LINE):
        number += 1
        if not line.strip():
            continue
        try:
            fields = _read_object(line)
            if closed:
                raise ValueError("there is more after the closing count")
            if not started:
                _check_header(fields)
                started = True
            elif fields.keys() == {"items"}:
                if fields["items"] != count:
                    raise ValueError(
                        f"it should close {fields['items']} items, but follows {count}"
                    )
                closed = True
            else:
                count += 1
                yield _read_item(line, fields)
        except (TooLarge, ValueError) as error:
            raise ArchiveError(f"{file}, line {number}: {str(error).rstrip('.')}.") from None
    if not started:
        raise ArchiveError(f"{file} is empty, so it is not a Tickler export.")
    if not closed:
        raise ArchiveError(f"{file} is cut short: it ends at line {number} with no closing count.")


def _read_object(line: str) -> dict[str, Any]:
    """The line's JSON object, or an empty one if it holds anything else."""
    with suppress(RecursionError, ValueError):
        if isinstance(fields := json.loads(line), dict):
            return fields
    return {}


def _check_header(fields: dict[str, Any]) -> None:
    if fields.get("kind") != KIND or not isinstance(fields.get("format"), int):
        raise ValueError("this is not the header of a Tickler export")
    _check_format("the export", fields["format"], ARCHIVE_FORMAT)


def _check_format(what: str, found: object, newest: int) -> None:
    if isinstance(found, int) and found > newest:
        raise ValueError(
            f"{what} is in format {found}, and this Tickler reads up to format {newest}. Upgrade it"
        )


def _read_item(line: str, fields: dict[str, Any]) -> Item:
    if not fields:
        raise ValueError("it is cut short or damaged")
    _check_format("the item", fields.get("format"), FORMAT)
    try:
        read = _Line.model_validate_json(line)
    except ValidationError as error:
        [first, *_] = error.errors()
        field = ".".join(map(str, first["loc"])) or "text"
        raise ValueError(f"the item's {field} is damaged ({first['msg']})") from None
    item = Item(Key(read.partition, read.sort), **read.model_dump(exclude={"partition", "sort"}))
    limits.check_commit([Put(item, replaces=None)])
    return item


@contextmanager
def _reading(file: Path) -> Iterator[IO[str]]:
    try:
        if file.exists() and not file.is_file():
            raise ArchiveError(f"{file} is not a regular file.")
        with file.open("rb") as raw:
            start = raw.peek(4)
            marked = (name for name, marks in _ENCODINGS.items() if start.startswith(marks))
            # Stray bytes become surrogates, which are then refused with their line's number.
            with io.TextIOWrapper(raw, next(marked, "utf-8-sig"), "surrogateescape") as text:
                yield text
    except UnicodeError:
        raise ArchiveError(f"{file} is cut short or damaged: it is not whole text.") from None
    except OSError as error:
        raise ArchiveError(f"Cannot read {file}: {error.strerror}.") from error


@contextmanager
def _replacing(file: Path) -> Iterator[IO[str]]:
    """A private temporary file, renamed to `file` once it is complete and synced."""
    target = file.resolve()
    try:
        if file.exists():
            _check_replaceable(file)
        descriptor, temporary = tempfile.mkstemp(".part", f".{target.name}.", target.parent)
        try:
            with os.fdopen(descriptor, "w", encoding="ascii", newline="\n") as out:
                yield out
                out.flush()
                os.fsync(descriptor)
            Path(temporary).replace(target)
        finally:
            Path(temporary).unlink(missing_ok=True)
    except OSError as error:
        raise ArchiveError(f"Cannot write {file}: {error.strerror}.") from error


def _check_replaceable(file: Path) -> None:
    """Overwrite only an export, so that a mistyped name cannot replace the database."""
    with _reading(file) as text:
        first = text.readline(LONGEST_LINE)
    if first and _read_object(first).get("kind") != KIND:
        raise ArchiveError(f"{file} exists and is not a Tickler export, so it was left alone.")
