"""The terminal as a channel."""

import re
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from uuid import uuid4

from tickler.channels.channel import Finding
from tickler.channels.defaults import ChannelDefaults
from tickler.channels.errors import TryLater
from tickler.channels.events import WebhookRequest, WebhookResult
from tickler.channels.markup import Dialect, TextSpan, compose
from tickler.domain.address import Target
from tickler.domain.content import Content, Parcel, Part

_CONTROL = re.compile(r"\r(?!\n)|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def _escape(span: TextSpan) -> str:
    """Spell out control characters, which a terminal would obey."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", span.text)


_DIALECT = Dialect(limit=sys.maxsize, tags={"strike": ("~", "~")}, escape=_escape)


class ConsoleChannel(ChannelDefaults):
    name = "console"

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self._lock = threading.Lock()

    def prepare(self, content: Content, target: Target, silence: timedelta | None) -> Parcel:
        return Parcel(target=target, parts=compose(content, _DIALECT))

    def send(self, target: Target, part: Part, *, reference: str, valid_for: timedelta) -> str:
        try:
            with self._lock:
                self._write(part.text)
        except OSError:
            raise TryLater("the terminal could not be written to") from None
        return uuid4().hex

    def webhooks(self) -> Mapping[str, Callable[[WebhookRequest], WebhookResult]]:
        return {}

    def check(self) -> Sequence[Finding]:
        return [Finding(True, "The console needs no set-up.")]
