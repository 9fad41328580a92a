"""The time of the last tick, stored as a counter's expiry so that updating it needs no read."""

from datetime import datetime

from tickler.storage.store import RETENTION, Store
from tickler.storage.table import SYSTEM, Key

_KEY = Key(SYSTEM, "tick#")


def beat(store: Store) -> None:
    store.table.add(_KEY, {"beats": 1}, store.clock.now() + RETENTION)


def last_beat(store: Store) -> datetime | None:
    item = store.table.get(_KEY)
    return item.expires_at - RETENTION if item and item.expires_at else None
