"""Messages that wait until the person next writes, and telling contacts of a STOP."""

from tickler.domain.address import Target
from tickler.domain.outgoing import Outgoing, State
from tickler.domain.user import User
from tickler.storage.people import notify_contact
from tickler.storage.store import UnitOfWork

_MAX_PARKED = 10


def set_opted_out(unit: UnitOfWork, user: User, opted_out: bool) -> None:
    """STOP silences only its sender, and their contacts must not take that for all being well."""
    for contact in user.contacts if opted_out != user.opted_out else ():
        notify_contact(unit, contact, _stopped if opted_out else _started)
    if opted_out:
        user.opt_out()


def _stopped(name: str) -> str:
    return f"{name} has stopped all messages from me, so no reminder or alert reaches them."


def _started(name: str) -> str:
    return f"{name} is getting my messages again."


def park(user: User, message: Outgoing) -> None:
    message.close(State.PARKED)
    user.parked = [*user.parked, message.id][-_MAX_PARKED:]


def release(unit: UnitOfWork, user: User, chat: Target) -> None:
    """Queue what was parked, to this chat. A shared room gets only what was meant for it."""
    for message_id in list(user.parked):
        message = unit.get_if_readable(Outgoing, user.owner, message_id)
        if message and chat.shared and str(message.target) != str(chat):
            continue
        user.parked.remove(message_id)
        if message and message.state is State.PARKED:
            message.target, message.released = chat, True
            message.start_afresh()
            message.wait_until(unit.now)
