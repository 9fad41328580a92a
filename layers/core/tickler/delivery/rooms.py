"""Following a shared room to its new id, as when a Telegram group becomes a supergroup."""

from functools import partial

from tickler.channels.events import RoomMoved
from tickler.domain.job import Job
from tickler.domain.user import Membership, User
from tickler.storage.store import Store, UnitOfWork


def follow(store: Store, move: RoomMoved) -> None:
    """One commit a member, each of which can be repeated."""
    for member in store.begin().find(Membership, Membership.partition(str(move.former))):
        store.transact(partial(move_jobs, move, member.id))


def move_jobs(move: RoomMoved, owner: str, unit: UnitOfWork) -> None:
    user = unit.get_if_readable(User, owner, "")
    if user is None or user.erasure:
        return
    for job in unit.find(Job, owner):
        if job.live and str(job.asked_in) == str(move.former):
            job.asked_in = move.current
    if membership := user.join(move.current):
        unit.add(membership)
