"""Keeps links that people and models supply away from private networks."""

from collections.abc import Sequence
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from tickler.integrations.errors import IntegrationError

if TYPE_CHECKING:
    from requests.adapters import HTTPAdapter

_PORTS = {"http": 80, "https": 443}

NOT_A_LINK = "that is not a web link. Use one that starts with https://."
PRIVATE_ADDRESS = (
    "it leads to a private network address. The operator can allow its host in TICKLER_FETCH_ALLOW."
)


def host_and_port(url: str) -> tuple[str, int]:
    try:
        parts = urlsplit(url)
        # Browsers read a backslash as a slash, and so would find another host in the link.
        if parts.scheme in _PORTS and parts.hostname and "\\" not in parts.netloc:
            return parts.hostname.rstrip("."), parts.port or _PORTS[parts.scheme]
    except ValueError:
        pass
    raise IntegrationError(NOT_A_LINK)


def is_allowed(url: str, allowed: Sequence[str]) -> bool:
    """Whether the operator named this link's host, alone or with this port."""
    host, port = host_and_port(url)
    bracketed = f"[{host}]" if ":" in host else host
    names = {entry.strip().lower().split("://")[-1].partition("/")[0] for entry in allowed}
    return not names.isdisjoint({host, bracketed, f"{bracketed}:{port}"})


def guarded_adapter(url: str, allowed: Sequence[str]) -> "HTTPAdapter":
    """An adapter that connects to the IP address that it checked, against DNS rebinding."""
    from requests.adapters import HTTPAdapter
    from requests_hardened.ip_filter_adapter import IPFilterAdapter  # type: ignore[import-untyped]

    if is_allowed(url, allowed):
        return HTTPAdapter()
    adapter: HTTPAdapter = IPFilterAdapter(is_https_proto=urlsplit(url).scheme == "https")
    return adapter


def check_address(url: str, allowed: Sequence[str]) -> None:
    """The same check without connecting, for a link that another program will open."""
    from requests import RequestException
    from requests_hardened import ip_filter  # type: ignore[import-untyped]

    if is_allowed(url, allowed):
        return
    try:
        ip_filter.filter_host(*host_and_port(url), allow_loopback=False)
    except ip_filter.InvalidIPAddress:
        raise IntegrationError(PRIVATE_ADDRESS) from None
    except (RequestException, UnicodeError):
        raise IntegrationError("its host was not found. Check the link.") from None
