"""Calls to Slack's Web API, and what its errors mean for a sender."""

import re
from collections.abc import Mapping
from typing import Any

from tickler.channels.errors import (
    Misconfigured,
    OutcomeUnknown,
    Rejected,
    SendError,
    Throttled,
    TryLater,
    Unreachable,
)
from tickler.channels.transport import Reply, Transport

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
        self._transport = Transport("Slack", base_url)
        self._bearer = f"Bearer {token}"

    def post_message(self, message: Mapping[str, object]) -> Mapping[str, Any]:
        path = "/chat.postMessage"
        return _body(self._transport.post_json(path, message, authorization=self._bearer))

    def call(self, method: str, **arguments: str) -> Mapping[str, Any]:
        """With a form, as the methods that read do not take JSON."""
        return _body(self._transport.post_form(f"/{method}", arguments, authorization=self._bearer))


def _body(reply: Reply) -> Mapping[str, Any]:
    if reply.body.get("ok"):
        return reply.body
    code = str(reply.body.get("error", ""))
    if reply.status == 429 or code in ("ratelimited", "rate_limited"):
        raise Throttled("Slack asked for a pause", reply.retry_after)
    if code in _MEANINGS:
        kind, reason = _MEANINGS[code]
        raise kind(f"{reason} (Slack error {code})")
    if reply.status < 500 and re.fullmatch(r"[a-z_]{1,60}", code):
        raise Rejected(f"the request was refused (Slack error {code})")
    if 300 <= reply.status < 500:
        raise Misconfigured(f"Slack refused the app's request (HTTP {reply.status})")
    raise OutcomeUnknown(f"Slack gave no clear answer (HTTP {reply.status})")
