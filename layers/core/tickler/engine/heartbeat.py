"""The times of the last tick and purge, each a counter's expiry so that updating needs no read."""

from datetime import datetime

from tickler.storage.store import RETENTION, Store
from tickler.storage.table import SYSTEM, Key

TICK = Key(SYSTEM, "tick#")
PURGE = Key(SYSTEM, "purge#")


def beat(store: Store, of: Key = TICK) -> None:
    store.table.add(of, {"beats": 1}, store.clock.now() + RETENTION)


def last_beat(store: Store, of: Key = TICK) -> datetime | None:
    item = store.table.get(of)
    return item.expires_at - RETENTION if item and item.expires_at else None
