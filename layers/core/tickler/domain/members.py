"""The people in a shared room, and the reminders that they set for one another."""

import unicodedata
from typing import ClassVar, Self

from tickler.domain.address import Address
from tickler.domain.record import Record
from tickler.domain.value import Value

_LONGEST_NAME = 40
_NAME_PUNCTUATION = "'’-."


class Member(Value):
    """A person as a room knows them."""

    address: Address
    name: str = ""
    """Empty until it is looked up, on a channel whose messages carry only ids."""
    handle: str = ""
    """What follows the @ where a message's text mentions them."""

    @classmethod
    def named(cls, address: Address, name: str, handle: str | None = None) -> Self:
        """People choose their own names, so a name keeps nothing that could pass for markup."""
        words = "".join(each if _is_in_names(each) else " " for each in name).split()
        plain = " ".join(words)[:_LONGEST_NAME].strip(" " + _NAME_PUNCTUATION)
        plain = plain or handle or address.id.rpartition("/")[2]
        return cls(address=address, name=plain, handle=handle or plain.replace(" ", "_"))


def _is_in_names(character: str) -> bool:
    """Letters, digits and accents, less the mark that makes an emoji of what it follows."""
    is_letter = unicodedata.category(character)[0] in "LMN" and character != "\ufe0f"
    return is_letter or character in _NAME_PUNCTUATION


class Quoted(Value):
    """Another message, which a message replies to."""

    text: str = ""
    link: str = ""


class References(Value):
    """Whom and what a message points to, apart from its words."""

    author: Member | None = None
    """The sender, on a channel that gives their name with each message."""
    mentions: tuple[Member, ...] = ()
    quoted: Quoted | None = None


NO_REFERENCES = References()


class Assignment(Value):
    """What makes a room's reminder one for somebody other than its owner."""

    assignee: Member | None
    """None once they have deleted their data."""
    setter_name: str

    @property
    def assignee_name(self) -> str:
        return self.assignee.name if self.assignee else "someone who has left"


class SeenMember(Record):
    """Filed under a shared room: the person whose user id is `id` has written to Tickler there."""

    KIND: ClassVar = "seen_member"

    member: Member

    @property
    def lasting(self) -> bool:
        return True


class Assigner(Record):
    """Filed under an assignee, for their erasure: the user `id` has set them a reminder."""

    KIND: ClassVar = "assigner"

    @staticmethod
    def partition(assignee: str) -> str:
        """It is not their own, as they may have none."""
        return f"assignee:{assignee}"

    @property
    def lasting(self) -> bool:
        return True
