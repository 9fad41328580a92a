"""Removing everything of a person's, in two sweeps."""

from datetime import timedelta
from typing import Protocol, runtime_checkable

from tickler.domain.incoming import Incoming, Seen
from tickler.domain.lane import Lane
from tickler.domain.members import Assigner, SeenMember
from tickler.domain.user import Erasure, Membership, User
from tickler.storage.assignments import withdraw
from tickler.storage.store import Store, key_of
from tickler.storage.table import MAX_WRITES, Check, Delete, Item, Key

# Longer than any lease, so that the second sweep finds whatever a worker still added.
SWEEP_GAP = timedelta(minutes=7)


@runtime_checkable
class _KeepsTraces(Protocol):
    """A table whose files still hold what was deleted, until they are scrubbed."""

    def scrub(self) -> None: ...


def sweep(store: Store, user_id: str) -> None:
    """Delete an erased person's records, if a sweep is due.

    Each delete is conditional on the User's version, so someone who has come back loses nothing.
    """
    unit = store.begin()
    stored_user = store.table.get(key_of(User, user_id))
    if stored_user is None:
        return
    user = unit.adopt(User, stored_user)
    erasure = user.erasure
    if erasure is None or erasure.next_sweep_at > unit.now:
        return

    def remove(keys: list[Key]) -> None:
        for start in range(0, len(keys), MAX_WRITES - 1):
            deletes = [Delete(key) for key in keys[start : start + MAX_WRITES - 1]]
            store.table.commit([Check(stored_user.key, stored_user.version), *deletes])

    remove([key_of(Membership, Membership.partition(room), user_id) for room in user.rooms])
    remove([key_of(SeenMember, Membership.partition(room), user_id) for room in user.seen_in])
    remove([key_of(Assigner, Assigner.partition(other), user_id) for other in user.assignees])
    withdraw(store, user_id)
    while keys := [
        item.key for item in store.table.query(user_id, "") if not _is_kept(item, erasure)
    ]:
        remove(keys)
    if erasure.swept and user.suspended:
        user.erasure, user.last_heard = None, {}
    elif erasure.swept:
        unit.delete(user)
    else:
        user.rooms, user.seen_in, user.assignees = [], [], []
        user.erasure = Erasure(swept=True, next_sweep_at=unit.now + SWEEP_GAP)
    unit.commit()
    if isinstance(store.table, _KeepsTraces):
        store.table.scrub()


def _is_kept(item: Item, erasure: Erasure) -> bool:
    kind = item.key.kind
    if kind in (User.KIND, Incoming.KIND):
        return True
    # Until the second sweep, a repeated webhook must still be dropped, and the receipt sent.
    return not erasure.swept and (kind == Seen.KIND or item.lane is Lane.INBOX)
