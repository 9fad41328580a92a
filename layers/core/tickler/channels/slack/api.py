"""Calls to Slack's Web API, and what its errors mean for a sender."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tickler.channels.channel import SEND_TIMEOUT
from tickler.channels.errors import (
    Misconfigured,
    OutcomeUnknown,
    Rejected,
    SendError,
    Throttled,
    TryLater,
    Unreachable,
)
from tickler.channels.transport import read_wait, tls_context

if TYPE_CHECKING:
    from slack_sdk import WebClient
    from slack_sdk.web import SlackResponse

_MEANINGS: dict[str, tuple[type[SendError], str]] = {
    "channel_not_found": (Unreachable, "the conversation no longer exists, or the app has left it"),
    "not_in_channel": (Unreachable, "the app is not in that channel"),
    "is_archived": (Unreachable, "the channel is archived"),
    "restricted_action": (Unreachable, "the app may not post there"),
    "user_not_found": (Unreachable, "the person is not in the workspace"),
    "user_disabled": (Unreachable, "the person's account is deactivated"),
    "not_authed": (Misconfigured, "no token was given"),
    "invalid_auth": (Misconfigured, "the token was refused"),
    "not_allowed_token_type": (Misconfigured, "the token is of the wrong kind"),
    "account_inactive": (Misconfigured, "the app was removed from the workspace"),
    "token_revoked": (Misconfigured, "the token was revoked"),
    "token_expired": (Misconfigured, "the token has expired"),
    "missing_scope": (Misconfigured, "the app lacks a permission"),
    "messages_tab_disabled": (Misconfigured, "the app's Messages tab is off"),
    "service_unavailable": (TryLater, "Slack is unavailable"),
    "internal_error": (OutcomeUnknown, "Slack had a fault"),
    "fatal_error": (OutcomeUnknown, "Slack had a fault"),
}


class SlackApi:
    def __init__(self, base_url: str, token: str) -> None:
        self._base_url = base_url
        self._token = token

    @cached_property
    def client(self) -> "WebClient":
        from slack_sdk import WebClient

        return WebClient(
            self._token,
            self._base_url,
            timeout=int(SEND_TIMEOUT.total_seconds()),
            ssl=tls_context(self._base_url),
            retry_handlers=[],  # By default it posts again after a dropped connection.
        )

    def call(self, request: Callable[["WebClient"], "SlackResponse"]) -> Any:
        """Make one request, and return Slack's answer or raise a `SendError`."""
        from http.client import HTTPException
        from urllib.error import URLError

        from slack_sdk.errors import SlackApiError, SlackRequestError

        # Each error is raised `from None`, as the SDK's own may quote the request.
        try:
            return request(self.client).data
        except SlackApiError as error:
            raise _error(error.response) from None
        except SlackRequestError:
            raise Misconfigured("the URL for Slack is not valid") from None
        except URLError:  # urllib raises this only until the whole request has been written.
            raise TryLater("Slack could not be reached") from None
        except (HTTPException, OSError, ValueError):
            raise OutcomeUnknown("Slack did not answer") from None


def _error(response: "SlackResponse") -> SendError:
    status = response.status_code
    code = str(response.data.get("error", "")) if isinstance(response.data, dict) else ""
    if status == 429 or code in ("ratelimited", "rate_limited"):
        return Throttled("Slack asked for a pause", read_wait(response.headers.get("Retry-After")))
    if status == 503:
        return TryLater("Slack is unavailable")
    if code in _MEANINGS:
        kind, reason = _MEANINGS[code]
        return kind(f"{reason} (Slack error {code})")
    if status < 500 and re.fullmatch(r"[a-z_]{1,60}", code):
        return Rejected(f"the request was refused (Slack error {code})")
    if 300 <= status < 500:
        return Misconfigured(f"Slack refused the app's request (HTTP {status})")
    return OutcomeUnknown(f"Slack gave no clear answer (HTTP {status})")
