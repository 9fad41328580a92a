"""Whose records an address or a code leads to, and writing to them."""

from collections.abc import Callable

from tickler.domain.address import Address, Target
from tickler.domain.contact import Code, Contact, Invitation
from tickler.domain.content import Block, Content
from tickler.domain.outgoing import Outgoing
from tickler.domain.user import DEFAULT_PREFIX, User
from tickler.storage.store import UnitOfWork


def find_invitation(unit: UnitOfWork, code: str) -> tuple[User, Invitation] | None:
    """Who asked, and their invitation, if the code still works."""
    filed = unit.get_if_readable(Code, Code.PARTITION, code)
    asker = unit.get_if_readable(User, filed.asker, "") if filed else None
    for invitation in asker.invitations if asker and not asker.suspended else ():
        if asker and invitation.code == code and unit.now <= invitation.expires_at:
            return asker, invitation
    return None


def notify(unit: UnitOfWork, user: User, target: Target, content: Content | str) -> Outgoing:
    """Queue a message that Tickler sends unasked."""
    if isinstance(content, str):
        content = Content(blocks=(Block(text=content),))
    notice = unit.add(Outgoing.new(user.owner, "notice", target, content, unit.now))
    notice.heading = DEFAULT_PREFIX if target.shared else user.prefix
    return notice


def notify_contact(
    unit: UnitOfWork, contact: Contact, words: Callable[[str], str | Content]
) -> Outgoing | None:
    """Write to the other of a pair. `words` is given the name by which they know this side."""
    other = unit.get_if_readable(User, contact.owner, "")
    theirs = other.contact(contact.id) if other else None
    if not (other and theirs):
        return None
    notice = notify(unit, other, contact.address.private_chat, words(theirs.name))
    notice.quotes_another = True
    return notice


def owner_of(unit: UnitOfWork, address: Address) -> str:
    """A person stays under the form of their number that was stored first."""
    own, *others = address.user_ids
    stored = (other for other in others if unit.exists(User, other, ""))
    other = next(stored, None)
    return other if other and not unit.exists(User, own, "") else own
