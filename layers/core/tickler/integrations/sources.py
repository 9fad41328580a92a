"""What a deployment can read from, and where."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from slack_sdk import WebClient


@dataclass(frozen=True, kw_only=True)
class Sources:
    """An address left as None is the real service's."""

    fetch_allow: tuple[str, ...] = ()
    """Private hosts that may be read, each as `host` or `host:port`."""
    user_agent: str | None = None
    """For pages and calendar links, in place of Tickler's own."""
    weather_url: str | None = None
    geocoding_url: str | None = None
    github_url: str | None = None
    google_api_url: str | None = None
    google_token_url: str | None = None
    google_auth_url: str | None = None
    google_client_id: str | None = None
    google_client_secret: str | None = field(default=None, repr=False)
    mcp_config: str | None = field(default=None, repr=False)
    """The path or the text of an `{"mcpServers": ...}` file."""
    slack: "Callable[[], WebClient] | None" = None
