"""Every HTTP request of the integrations, bounded in time and size."""

import hashlib
import threading
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urljoin

from pydantic import BaseModel, ValidationError

from tickler.domain.watch import Version
from tickler.integrations import guard
from tickler.integrations.errors import IntegrationError, NoAnswer, NotModified, Transient
from tickler.integrations.sources import Sources
from tickler.integrations.timeouts import TimeLeft, timeout_seconds, too_slow, with_timeout

if TYPE_CHECKING:
    from requests import PreparedRequest, Request, Response

BodyT = TypeVar("BodyT", bound=BaseModel)

MEGABYTE = 1024 * 1024
MAX_API_BYTES = 5 * MEGABYTE
MAX_REDIRECTS = 5
_HEADERS = {"User-Agent": "Tickler (personal assistant)", "Accept-Encoding": "gzip, deflate"}
LONGEST_RETRY_AFTER = timedelta(days=1)
_LONGEST_ETAG = 200
# Last-Modified counts whole seconds, so RFC 9110 trusts only one that is well before the Date.
_SETTLED_AFTER = timedelta(minutes=1)


@dataclass(frozen=True)
class HttpResponse:
    status: int
    url: str = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)
    body: bytes = field(repr=False)

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    def parse(self, model: type[BodyT]) -> BodyT:
        """The JSON of a successful response."""
        if not self.ok:
            raise self.failure()
        try:
            return model.model_validate_json(self.body)
        except ValidationError:
            raise NoAnswer("its answer was not in the expected form. Try again later.") from None

    @property
    def version(self) -> Version | None:
        """None if the server gives nothing that a conditional request could rely on."""
        link, etag = _digest(self.url), self.headers.get("ETag", "")
        if etag and len(etag) <= _LONGEST_ETAG and etag.isascii() and etag.isprintable():
            return Version(link=link, etag=etag)
        modified, sent = self._time("Last-Modified"), self._time("Date")
        if modified and sent and sent - modified >= _SETTLED_AFTER:
            return Version(link=link, modified=self.headers["Last-Modified"])
        return None

    def failure(self) -> IntegrationError:
        if self.status == 429:
            return self.throttled("it is limiting requests (HTTP 429). Try again later.")
        if self.status < 500:
            return IntegrationError(f"it refused the request (HTTP {self.status}).")
        error = NoAnswer(f"it is having trouble (HTTP {self.status}). Try again later.")
        error.retry_after = self._retry_after()
        return error

    def throttled(self, reason: str) -> IntegrationError:
        error = Transient(reason)
        error.retry_after = self._retry_after()
        return error

    def _retry_after(self) -> timedelta | None:
        with suppress(ValueError, OverflowError):
            return min(
                timedelta(seconds=int(self.headers.get("Retry-After", ""))), LONGEST_RETRY_AFTER
            )
        until, sent = self._time("Retry-After"), self._time("Date")
        return min(until - sent, LONGEST_RETRY_AFTER) if until and sent else None

    def _time(self, header: str) -> datetime | None:
        try:
            moment = parsedate_to_datetime(self.headers.get(header, ""))
        except (ValueError, OverflowError):
            return None
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def call_api(method: str, url: str, time_left: TimeLeft, **parts: Any) -> HttpResponse:
    """Call a service that the operator chose. `parts` are those of a `requests.Request`."""
    from requests import Request

    request = Request(method, url, **parts)
    return _BoundedRequest(timeout_seconds(time_left), MAX_API_BYTES, allowed=None).run(request)


def open_link(
    url: str, sources: Sources, time_left: TimeLeft, max_bytes: int, known: Sequence[Version] = ()
) -> HttpResponse:
    """Get a link that anyone may have supplied, checking the address at each redirect.

    Raises NotModified if it still leads to a `known` version.
    """
    from requests import Request

    guard.host_and_port(url)
    headers = {"Accept": "*/*", "User-Agent": sources.user_agent or _HEADERS["User-Agent"]}
    bounded = _BoundedRequest(timeout_seconds(time_left), max_bytes, sources.fetch_allow, known)
    response = bounded.run(Request("GET", url, headers=headers))
    if response.status == 304 and _conditions(known, response.url):
        raise NotModified
    return response


def _conditions(known: Sequence[Version], url: str) -> dict[str, str]:
    """Only for the address that gave a version: a redirect may lead elsewhere by now."""
    return {
        name: value
        for version in known
        for name, value in (
            ("If-None-Match", version.etag),
            ("If-Modified-Since", version.modified),
        )
        if value and version.link == _digest(url)
    }


def _digest(url: str) -> str:
    return hashlib.sha256(url.encode()).hexdigest()[:16]


class _BoundedRequest:
    """One request. With a list of `allowed` hosts it is guarded, and follows redirects."""

    def __init__(
        self,
        seconds: float,
        max_bytes: int,
        allowed: Sequence[str] | None,
        known: Sequence[Version] = (),
    ) -> None:
        self._known = known
        self._seconds = seconds
        self._max_bytes = max_bytes
        self._allowed = allowed
        self._abandoned = threading.Event()

    def run(self, request: "Request") -> HttpResponse:
        from requests import exceptions
        from requests_hardened.ip_filter import InvalidIPAddress  # type: ignore[import-untyped]
        from urllib3.exceptions import HTTPError, ReadTimeoutError

        # The libraries' own messages quote the link, so none is passed on.
        try:
            return with_timeout(self._seconds, partial(self._follow, request))
        except InvalidIPAddress:
            raise IntegrationError(guard.PRIVATE_ADDRESS) from None
        except exceptions.SSLError:
            raise IntegrationError("its security certificate is not valid.") from None
        except (exceptions.Timeout, ReadTimeoutError):
            raise too_slow(self._seconds) from None
        except ValueError:
            raise IntegrationError(guard.NOT_A_LINK) from None
        except (OSError, HTTPError):
            raise NoAnswer("the connection to it failed. Try again later.") from None
        finally:
            self._abandoned.set()

    def _follow(self, request: "Request") -> HttpResponse:
        from requests.cookies import RequestsCookieJar

        request.headers = {**_HEADERS, **request.headers}
        request.cookies = cookies = RequestsCookieJar()
        for _ in range(MAX_REDIRECTS + 1):
            prepared = request.prepare()
            url = str(prepared.url)
            prepared.headers.update(_conditions(self._known, url))
            with closing(self._send(prepared)) as response:
                if self._allowed is None or not response.is_redirect:
                    body = self._read(response)
                    return HttpResponse(response.status_code, url, response.headers, body)
                cookies.update(response.cookies)
                request.url = urljoin(url, response.headers["Location"])
        raise IntegrationError(f"it redirects more than {MAX_REDIRECTS} times. Check the link.")

    def _send(self, request: "PreparedRequest") -> "Response":
        # A Session would read each redirect's whole body, and add passwords from ~/.netrc.
        from requests import Session
        from requests.adapters import HTTPAdapter

        url = str(request.url)
        with Session() as session:
            options: Any = session.merge_environment_settings(url, {}, True, None, None)
        if self._allowed is None:
            adapter = HTTPAdapter()
        else:
            adapter = guard.guarded_adapter(url, self._allowed)
            options["proxies"] = {}  # A proxy would look the host up again, unchecked.
        with closing(adapter):
            return adapter.send(request, timeout=self._seconds, **options)

    def _read(self, response: "Response") -> bytes:
        body = bytearray()
        while chunk := response.raw.read1(64 * 1024, decode_content=True):
            body += chunk
            if self._abandoned.is_set():
                raise too_slow(self._seconds)
            if len(body) > self._max_bytes:
                raise IntegrationError(f"it is over the {self._max_bytes // MEGABYTE} MB limit.")
        return bytes(body)
