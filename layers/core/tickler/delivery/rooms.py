"""What happens to a shared room: a member is seen, it gets a new id, or it can be reached again."""

from collections.abc import Iterable
from functools import partial

from tickler.channels.events import RoomMoved
from tickler.domain.address import Target
from tickler.domain.job import Job
from tickler.domain.members import Member, SeenMember
from tickler.domain.user import Membership, Revival, User
from tickler.storage.store import Store, UnitOfWork


def follow(store: Store, move: RoomMoved) -> None:
    """One commit a member, each of which can be repeated."""
    for member in store.begin().find(Membership, Membership.partition(str(move.former))):
        store.transact(partial(move_jobs, move, member.id))
    for seen in store.begin().find(SeenMember, Membership.partition(str(move.former))):
        store.transact(partial(_move_member, move, seen))


def _move_member(move: RoomMoved, seen: SeenMember, unit: UnitOfWork) -> None:
    if user := unit.get_if_readable(User, seen.id, ""):
        note_member(unit, user, move.current, seen.member)


def note_member(unit: UnitOfWork, user: User, chat: Target, member: Member | None) -> None:
    """Keep the name that someone goes by in a room, so that others can remind them by it."""
    if member is None or not chat.shared or user.erasure:
        return
    partition = Membership.partition(str(chat))
    if seen := unit.get_if_readable(SeenMember, partition, user.owner):
        seen.member = member
    elif str(chat) not in user.seen_in:
        user.seen_in.append(str(chat))
        unit.add(SeenMember(owner=partition, id=user.owner, member=member))


def move_jobs(move: RoomMoved, owner: str, unit: UnitOfWork) -> None:
    user = unit.get_if_readable(User, owner, "")
    if user is None or user.erasure:
        return
    for job in unit.find(Job, owner):
        if job.live and str(job.asked_in) == str(move.former):
            job.asked_in = move.current
    if membership := user.join(move.current):
        unit.add(membership)


def revive(unit: UnitOfWork, room: Target, members: Iterable[str]) -> None:
    """One write, however many members have given up on the room. Each learns of it when due."""
    users = (unit.get_if_readable(User, member, "") for member in members)
    known = [
        user.revivals.get(str(room)) for user in users if user and str(room) in user.unreachable
    ]
    if not known:
        return
    revival = _revival(unit, room)
    if revival is None:
        unit.add(Revival(owner=Membership.partition(str(room)), at=unit.now))
    elif revival.at in known:
        revival.at = unit.now


def learn_of_revival(unit: UnitOfWork, user: User, chat: Target) -> None:
    """Call this before reading `user.unreachable`."""
    revival = _revival(unit, chat) if chat.shared and str(chat) in user.unreachable else None
    if revival and revival.at != user.revivals.get(str(chat)):
        user.revivals[str(chat)] = revival.at
        del user.unreachable[str(chat)]


def _revival(unit: UnitOfWork, room: Target) -> Revival | None:
    return unit.get(Revival, Membership.partition(str(room)))
