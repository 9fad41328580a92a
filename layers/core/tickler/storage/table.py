"""The Table port: a sorted, versioned store with one index, of what is waiting."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple, Protocol

from tickler.domain.lane import Lane

FORMAT = 2
# The partition of what belongs to no person.
SYSTEM = "system"
# Raising this is safe, as each item stays in the shard that it was written to. Lowering it is not.
SHARDS = 8
# DynamoDB's limits, which every back end enforces.
MAX_WRITES = 100
MAX_ITEM_BYTES = 400 * 1024
MAX_COMMIT_BYTES = 4 * 1024 * 1024


class Key(NamedTuple):
    partition: str
    sort: str

    @property
    def kind(self) -> str:
        return self.sort.partition("#")[0]


class Due(NamedTuple):
    """An entry of the index. It is a hint: the item may have changed since."""

    key: Key
    lane: Lane
    at: datetime


@dataclass(frozen=True, slots=True)
class Item:
    key: Key
    version: str
    """A random token, new with each write, so that a re-created item never matches it."""
    body: str
    format: int = FORMAT
    lane: Lane | None = None
    next_run_at: datetime | None = None
    """Kept to the microsecond. With `lane`, it puts the item in the index."""
    expires_at: datetime | None = None
    """Kept to the second. Reads hide the item from then on, and it counts as absent."""
    counts: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Put:
    item: Item
    replaces: str | None
    """The version that must be there; None if the key must be absent."""


@dataclass(frozen=True, slots=True)
class Delete:
    key: Key
    version: str | None = None
    """The version that must be there; None to delete whatever is."""


@dataclass(frozen=True, slots=True)
class Check:
    key: Key
    version: str


Write = Put | Delete | Check


class Conflict(Exception):
    """A condition failed or another commit got in the way. Nothing was written."""


class TooLarge(Exception):
    """The commit is over a limit. Nothing was written."""


class StorageError(Exception):
    """The store could not be reached, read or grown. A commit may or may not have been made."""


class Table(Protocol):
    def get(self, key: Key) -> Item | None:
        """A consistent read."""

    def query(
        self, partition: str, prefix: str, *, descending: bool = False, limit: int | None = None
    ) -> Iterator[Item]:
        """A consistent read of the items whose sort key has the prefix, paged as it is consumed."""

    def due(
        self, lane: Lane, shard: int, until: datetime, after: datetime | None = None
    ) -> Iterator[Due]:
        """What waits for a time past `after`, up to and including `until`, soonest first.

        It may be stale.
        """

    def commit(self, writes: Sequence[Write]) -> None:
        """Make all of the writes, durably, or none. No key may appear twice."""

    def add(self, key: Key, amounts: Mapping[str, int], expires_at: datetime) -> Mapping[str, int]:
        """Add to an item's counts atomically, making it if need be, and return all its totals."""

    def put_off(self, key: Key, until: datetime) -> None:
        """Move a waiting item's `next_run_at` without reading it or changing anything else."""

    def scan(self, prefix: str = "") -> Iterator[Item]:
        """Every item whose sort key has the prefix, in no order. For operator commands only."""


class GroupingTable(ABC):
    """A table for which many commits cost little more than one."""

    @abstractmethod
    def commit_each(self, commits: Sequence[Sequence[Write]]) -> list[Exception | None]:
        """Apply the commits in order. Return, for each, what `commit` would raise, or None."""


def shard_of(partition: str) -> int:
    return zlib.crc32(partition.encode()) % SHARDS
