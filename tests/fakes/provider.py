"""What the fake messaging providers share: a record of messages, and scripted failures."""

import threading
from collections import deque
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from tests.fakes.server import DropConnection, FakeServer
from tickler.clock import SystemClock

PUBLIC_URL = "https://tickler.example"


class Inbound(NamedTuple):
    """A webhook request, to be POSTed to the public URL. The path includes any query."""

    path: str
    headers: dict[str, str]
    body: bytes


@dataclass
class Sent:
    """A message that the provider accepted."""

    id: str
    to: str
    text: str
    """As the person sees it."""
    request: dict
    """As it was posted."""
    at: datetime
    thread: str | None = None
    buttons: dict[str, str] = field(default_factory=dict)
    """Commands by label."""
    pings: list[str] = field(default_factory=list)
    error_code: int | None = None
    """Set if it was accepted and will never arrive."""


class Refusal(Exception):
    """Raised inside a fake to answer with the provider's kind of error."""

    def __init__(self, status, code=None, retry_after=None):
        self.status, self.code, self.retry_after = status, code, retry_after


def utf16_units(text):
    return sum(2 if ord(character) > 0xFFFF else 1 for character in text)


class FakeProvider(FakeServer):
    """Subclasses answer in `route`, pass sends through `accept`, and word errors in `refuse`."""

    def __init__(self, clock=None, public_url=PUBLIC_URL):
        self.clock = clock or SystemClock()
        self.public_url = public_url
        self.sent: list[Sent] = []
        self.attempts = 0
        self.refusals = 0
        self.user_agent = None
        """That of the latest request."""
        self.on_accept = lambda message: None
        """Called with each accepted message before the sender gets its answer."""
        self.outage = None
        """While set, every request gets this HTTP status or, with "no answer", is hung up on."""
        self.per_second = None
        """If set, a send that comes sooner than this rate allows is throttled."""
        self.requests = 0
        self._script = deque()
        self._lock = threading.RLock()
        self._serial = 0

    def texts(self, to=None):
        """What reached people, or one recipient, in order."""
        arrived = (message for message in self.sent if not message.error_code)
        return [message.text for message in arrived if to is None or message.to == str(to)]

    def fail_next(self, status, code=None, *, retry_after=None, after=0, times=1):
        """Let `after` sends pass, then refuse `times` of them. Calls queue up."""
        self._script += [None] * after + [Refusal(status, code, retry_after)] * times

    def drop_next(self, *, accepted, after=0):
        """Hang up on a send, after accepting it or before."""
        self._script += [None] * after + ["drop after" if accepted else "drop before"]

    def handle(self, request):
        self.user_agent = request.user_agent.string
        self.requests += 1
        if self.outage == "no answer":
            raise DropConnection
        try:
            if self.outage:
                raise Refusal(self.outage)
            return self.route(request)
        except Refusal as refusal:
            self.refusals += 1
            return self.refuse(refusal)

    def accept(self, read_message):
        with self._lock:
            self.attempts += 1
            step = self._script.popleft() if self._script else None
            if isinstance(step, Refusal):
                raise step
            if step == "drop before":
                raise DropConnection
            since_last = self.clock.now() - self.sent[-1].at if self.sent else timedelta.max
            if self.per_second and since_last < timedelta(seconds=1 / self.per_second):
                raise Refusal(429)
            message = read_message()
            self.sent.append(message)
        self.on_accept(message)
        if step == "drop after":
            raise DropConnection
        return message

    def serial(self):
        with self._lock:
            self._serial += 1
            return self._serial

    def skip_serials(self, count):
        """Give no id that the fake of an earlier world may have given."""
        self._serial += count
