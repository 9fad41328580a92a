"""Requests to a provider's API: one attempt each, over connections that all threads share."""

import json
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from tickler.channels.channel import SEND_TIMEOUT
from tickler.channels.errors import Misconfigured, OutcomeUnknown, TryLater
from tickler.clock import Clock, SystemClock

if TYPE_CHECKING:
    from ssl import SSLContext

    from urllib3 import PoolManager

_CONNECT_SECONDS = 5
_CONNECTIONS = 32
# A connection left by a frozen Lambda or a sleeping laptop may be dead with no sign of it, and a
# send on it would have an unknown outcome.
_LONGEST_IDLE = timedelta(seconds=45)


@dataclass(frozen=True)
class ProviderResponse:
    status: int
    text: str
    body: Mapping[str, Any]
    """Empty unless the provider answered with a JSON object."""
    retry_after: timedelta | None


class Transport:
    def __init__(self, provider: str, base_url: str, clock: Clock | None = None) -> None:
        self._provider = provider
        self._base_url = base_url.strip().rstrip("/")
        self._clock = clock or SystemClock()
        self._lock = threading.Lock()
        self._pool: PoolManager | None = None
        self._last_used = self._clock.now()

    def post_json(
        self, path: str, body: Mapping[str, object], *, timeout: timedelta = SEND_TIMEOUT
    ) -> ProviderResponse:
        headers = {"Content-Type": "application/json; charset=utf-8"}
        return self.request("POST", path, headers, json.dumps(body), timeout)

    def request(
        self,
        method: str,
        path: str,
        headers: Mapping[str, str],
        body: str | None = None,
        timeout: timedelta = SEND_TIMEOUT,
    ) -> ProviderResponse:
        """Raises `TryLater` if it never connected, and `OutcomeUnknown` if no answer came."""
        from urllib3 import Timeout, exceptions

        # Each error is raised `from None`, as urllib3's own may quote a URL with a token in it.
        try:
            response = self._connections().urlopen(
                method,
                self._base_url + path,
                body=body and body.encode(),
                headers=headers,
                timeout=Timeout(total=timeout.total_seconds(), connect=_CONNECT_SECONDS),
                retries=False,
                redirect=False,
            )
        except ValueError:
            raise Misconfigured(f"the URL or token for {self._provider} is not valid") from None
        except exceptions.HTTPError as error:
            if _never_connected(error):
                raise TryLater(f"{self._provider} could not be reached") from None
            raise OutcomeUnknown(f"{self._provider} did not answer") from None
        retry_after = read_wait(response.headers.get("Retry-After"))
        text = response.data.decode(errors="replace")
        return ProviderResponse(response.status, text, _json_object(text), retry_after)

    def _connections(self) -> "PoolManager":
        with self._lock:
            now = self._clock.now()
            if self._pool is None:
                self._pool = _open_pool(self._base_url)
            elif now - self._last_used > _LONGEST_IDLE:
                self._pool.clear()
            self._last_used = now
            return self._pool


def read_wait(seconds: object) -> timedelta | None:
    """A provider's count of seconds to wait, if that is what it is."""
    text = str(seconds).strip()
    return timedelta(seconds=int(text)) if text.isdecimal() and len(text) < 8 else None


def tls_context(base_url: str) -> "SSLContext | None":
    """A context for callers to reuse: loading the root certificates is slower than a request."""
    if urlsplit(base_url).scheme != "https":
        return None
    import ssl

    import certifi

    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # Python on macOS may come with no roots.
    return context


def _open_pool(base_url: str) -> "PoolManager":
    from urllib.request import getproxies, proxy_bypass

    import urllib3

    address = urlsplit(base_url)
    options: dict[str, Any] = {"maxsize": _CONNECTIONS}
    if context := tls_context(base_url):
        options["ssl_context"] = context
    proxy = getproxies().get(address.scheme)
    if not proxy or proxy_bypass(address.netloc):
        return urllib3.PoolManager(**options)
    login = urllib3.util.parse_url(proxy).auth
    headers = urllib3.make_headers(proxy_basic_auth=login)
    return urllib3.ProxyManager(proxy, proxy_headers=headers, **options)


def _never_connected(error: Exception) -> bool:
    from ssl import SSLCertVerificationError

    from urllib3.exceptions import ConnectTimeoutError, ProxyError

    return isinstance(error, ConnectTimeoutError | ProxyError) or any(
        isinstance(cause, SSLCertVerificationError) for cause in error.args
    )


def _json_object(text: str) -> Mapping[str, Any]:
    try:
        body = json.loads(text)
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}
