"""The protocol that every channel follows, and the results of its set-up checks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Protocol, runtime_checkable

from tickler.channels.errors import OutcomeUnknown, SendError, TryLater
from tickler.channels.events import Event, WebhookRequest, WebhookResult
from tickler.domain.address import Address, Target
from tickler.domain.content import Content, Parcel, Part

SEND_TIMEOUT = timedelta(seconds=15)


@dataclass(frozen=True)
class Finding:
    """One line of `tickler doctor`. A failing one says how to fix it."""

    ok: bool
    text: str


def failed(error: SendError, remedy: str) -> Finding:
    """A failing check. `remedy` is shown only for a refusal, and not for a network failure."""
    if isinstance(error, TryLater | OutcomeUnknown):
        remedy = "Check the network, and try again."
    return Finding(False, f"{error.reason[:1].upper()}{error.reason[1:]}. {remedy}")


class Channel(Protocol):
    name: str

    def prepare(self, content: Content, target: Target, silence: timedelta | None) -> Parcel:
        """Mark up and split the content, with no I/O.

        `silence` is how long ago the person last wrote on this channel: None if never, or if the
        provider has said that it was too long ago. Raises `WindowClosed` if there is then no way.
        """

    def send(self, target: Target, part: Part, *, reference: str, valid_for: timedelta) -> str:
        """Make one attempt and return the provider's id for it, or raise a `SendError`.

        `reference` is opaque and comes back in each `StatusReport`.
        """

    def reroute(self, content: Content, target: Target) -> Parcel:
        """As `prepare`, by another route after `TemplateRefused`. Raises it if there is none."""

    def probe(self) -> None:
        """Make a request that messages nobody. Raises a `SendError` if sends would fail."""

    def warm_up(self) -> None:
        """Load what the first send would otherwise wait for. Makes no request."""

    def find_sent(self, target: Target, part: Part, since: datetime) -> Sequence[str] | None:
        """The ids of messages with this text that the provider has taken since then.

        None if it cannot tell. Never raises a `SendError`.
        """

    def cost(self, part: Part) -> int:
        """The estimated price of sending it, in millionths of a dollar."""

    def warning(self) -> str | None:
        """What someone who schedules a job here should be told of this channel's set-up."""

    def join_link(self, code: str) -> str | None:
        """A link that sends "join" and the code here in one tap. Never raises."""

    def zone_of(self, address: Address) -> str | None:
        """The IANA zone in the person's profile, where there is one to read. Never raises."""

    def name_of(self, address: Address) -> str | None:
        """The name in the person's profile, where there is one to read. Never raises."""

    def webhooks(self) -> Mapping[str, Callable[[WebhookRequest], WebhookResult]]:
        """Handlers by path. Each raises `BadSignature` or `Malformed`, and makes no request."""

    def check(self) -> Sequence[Finding]:
        """Try the credentials and the set-up, without messaging anyone."""


@runtime_checkable
class WebhookRegistrar(Protocol):
    """A channel that has to tell its provider the public URL."""

    def register_webhook(self) -> Finding:
        """Safe to repeat. Never raises."""


@runtime_checkable
class Listener(Protocol):
    """A channel that can fetch its events, for a laptop with no public address."""

    def listen(self, accept: Callable[[Event], None], stopped: Callable[[], bool]) -> None:
        """Pass on events until stopped. An event is acknowledged only once `accept` returns."""
