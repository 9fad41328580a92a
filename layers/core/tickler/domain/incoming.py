"""The stored records of received messages."""

from typing import ClassVar

from tickler.domain.address import Address, Target
from tickler.domain.lane import Lane
from tickler.domain.members import NO_REFERENCES, References
from tickler.domain.record import Record, Wait
from tickler.domain.value import Instant

MAX_MESSAGE_LENGTH = 10_000


class Seen(Record):
    """The provider's id for a message, kept so that a repeat of it is dropped."""

    KIND: ClassVar = "seen"


class Incoming(Record):
    """An unanswered message, keyed in order of arrival. The commit that answers it deletes it."""

    KIND: ClassVar = "inbox"

    sender: Address
    chat: Target
    text: str
    quoted_id: str | None = None
    has_media: bool = False
    pressed: bool = False
    """Whether the text is a button's command, which is never passed to the model."""
    contact_only: bool = False
    """The sender is let in only as someone's contact."""
    references: References = NO_REFERENCES
    said_at: Instant
    next_run_at: Instant
    attempts: int = 0
    cost: int = 0

    @property
    def wait(self) -> Wait:
        return Wait(Lane.INBOX, self.next_run_at)
