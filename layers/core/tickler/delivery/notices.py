"""Messages that Tickler sends unasked, and those that wait until the person next writes."""

from tickler.domain.address import Target
from tickler.domain.content import Block, Content
from tickler.domain.outgoing import Outgoing, State
from tickler.domain.user import User
from tickler.storage.store import UnitOfWork

_MAX_PARKED = 10


def notify(unit: UnitOfWork, user: User, target: Target, content: Content | str) -> Outgoing:
    if isinstance(content, str):
        content = Content(blocks=(Block(text=content),))
    notice = unit.add(Outgoing.new(user.owner, "notice", target, content, unit.now))
    notice.heading = user.prefix
    return notice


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
