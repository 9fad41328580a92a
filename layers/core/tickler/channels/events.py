"""What arrives from a channel. Past this point nobody sees a provider's payload."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from tickler.channels.errors import SendError
from tickler.domain.address import Address, Target
from tickler.domain.members import NO_REFERENCES, References


@dataclass(frozen=True)
class Received:
    """A text or a button press."""

    id: str
    """The same each time that the provider repeats it, and unique for this sender."""
    sender: Address
    target: Target
    """Where the answer goes."""
    text: str
    quoted_id: str | None = None
    """The id, as `send` returned it, of the message that was quoted, reacted to or pressed."""
    has_media: bool = False
    sent_at: datetime | None = None
    """When it was sent, where the provider says: a polled message may be hours old."""
    pressed: bool = False
    """The text is a button's command."""
    references: References = NO_REFERENCES


@dataclass(frozen=True)
class ConsentChanged:
    """STOP or START, which the carrier answers itself."""

    id: str
    sender: Address
    opted_out: bool


@dataclass(frozen=True)
class StatusReport:
    """The status of one send. With no error and not delivered, the provider has accepted it."""

    reference: str
    provider_id: str
    delivered: bool = False
    error: SendError | None = None


@dataclass(frozen=True)
class RoomMoved:
    """A shared room has a new id."""

    former: Target
    current: Target


Event = Received | ConsentChanged | RoomMoved | StatusReport


@dataclass(frozen=True)
class WebhookRequest:
    url: str
    """As the provider called it: public, with its query."""
    headers: Mapping[str, str]
    """Names are in lower case."""
    body: bytes
    received_at: datetime


@dataclass(frozen=True)
class WebhookResult:
    """The events to store, and the body of the 200 that follows."""

    events: Sequence[Event] = ()
    body: str = ""
    content_type: str = "text/plain"


class BadSignature(Exception):
    pass


class Malformed(Exception):
    pass
