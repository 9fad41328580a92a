"""The sizes and precision that DynamoDB can keep, which every back end enforces."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from tickler.storage.table import (
    MAX_COMMIT_BYTES,
    MAX_ITEM_BYTES,
    MAX_WRITES,
    Item,
    Key,
    Put,
    TooLarge,
    Write,
)

MAX_PARTITION_BYTES = 2048
MAX_SORT_BYTES = 1024
# DynamoDB counts attribute names, times and the index key too. These are upper bounds.
ITEM_OVERHEAD_BYTES = 160
COUNT_OVERHEAD_BYTES = 32
UNREADABLE = "unreadable: "

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_SECOND = timedelta(seconds=1)


def check_commit(writes: Sequence[Write]) -> None:
    """Raise TooLarge, or ValueError for a commit that makes no sense at any size."""
    if len(writes) > MAX_WRITES:
        raise TooLarge(f"A commit holds at most {MAX_WRITES} writes, not {len(writes)}.")
    keys = {key_of(write) for write in writes}
    if len(keys) < len(writes):
        raise ValueError("A commit names the same key twice.")
    for key in keys:
        check_key(key)
    items = [write.item for write in writes if isinstance(write, Put)]
    if any(at and not at.tzinfo for item in items for at in (item.next_run_at, item.expires_at)):
        raise ValueError("An item's times must have an offset.")
    sizes = [size_of(item) for item in items]
    if (largest := max(sizes, default=0)) > MAX_ITEM_BYTES:
        raise TooLarge(f"An item holds at most {MAX_ITEM_BYTES:,} bytes, not {largest:,}.")
    if sum(sizes) > MAX_COMMIT_BYTES:
        raise TooLarge(f"A commit holds at most {MAX_COMMIT_BYTES:,} bytes, not {sum(sizes):,}.")


def check_key(key: Key) -> None:
    if not all(key):
        raise ValueError("Neither part of a key may be empty.")
    if len(key.partition.encode()) > MAX_PARTITION_BYTES or len(key.sort.encode()) > MAX_SORT_BYTES:
        raise TooLarge(
            f"A key's parts hold at most {MAX_PARTITION_BYTES:,} and {MAX_SORT_BYTES:,} bytes."
        )


def could_exist(key: Key) -> bool:
    """People type ids, so a read of an impossible key finds nothing rather than failing."""
    try:
        check_key(key)
    except (TooLarge, ValueError):
        return False
    return True


def key_of(write: Write) -> Key:
    return write.item.key if isinstance(write, Put) else write.key


def size_of(item: Item) -> int:
    texts = (*item.key, item.version, item.body, *item.counts)
    overhead = ITEM_OVERHEAD_BYTES + COUNT_OVERHEAD_BYTES * len(item.counts)
    return overhead + len("".join(texts).encode())


def to_microseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


def to_seconds(moment: datetime) -> int:
    return (moment - _EPOCH) // _SECOND


def from_microseconds(count: int) -> datetime:
    return _EPOCH + count * _MICROSECOND


def from_seconds(count: int) -> datetime:
    return _EPOCH + count * _SECOND


def due_time(microseconds: object) -> datetime:
    """A time in the index. One that is damaged counts as long overdue, so that it is noticed."""
    try:
        return from_microseconds(int(str(microseconds)))
    except (ValueError, OverflowError):
        return _EPOCH


def unreadable(key: Key, version: object, stored: object) -> Item:
    """A placeholder for a malformed item. Its body quotes what was stored, and never decodes."""
    return Item(key, version if isinstance(version, str) else "", f"{UNREADABLE}{stored!a}")
