"""Calls to the Bot API, and what its errors mean for a sender."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any
from urllib.parse import quote

from tickler.channels.channel import SEND_TIMEOUT
from tickler.channels.errors import (
    Misconfigured,
    Moved,
    OutcomeUnknown,
    Rejected,
    SendError,
    Throttled,
    TryLater,
    Unreachable,
)
from tickler.channels.transport import ProviderResponse, Transport, read_wait

# Telegram tells its errors apart only by their wording.
_UNREACHABLE_REASONS = {
    "blocked": "the bot was blocked",
    "deactivated": "the account or group no longer exists",
    "kicked": "the bot was removed from the group",
    "chat not found": "the chat was not found",
    "initiate conversation": "the person has not yet written to the bot",
    "rights": "the bot may not write in the group",
}


class BotApi:
    def __init__(self, base_url: str, token: str) -> None:
        self.bot_id = token.partition(":")[0]
        self._path = f"/bot{quote(token, safe=':')}"
        self._transport = Transport("Telegram", base_url)

    def call(
        self,
        method: str,
        arguments: Mapping[str, object] | None = None,
        timeout: timedelta = SEND_TIMEOUT,
    ) -> Any:
        path = f"{self._path}/{method}"
        response = self._transport.post_json(path, arguments or {}, timeout=timeout)
        if not response.body.get("ok") or "result" not in response.body:
            raise _error(response)
        return response.body["result"]

    def username(self) -> str:
        return str(self.call("getMe")["username"])


def _error(response: ProviderResponse) -> SendError:
    parameters = response.body.get("parameters") or {}
    wording = str(response.body.get("description", "")).lower()
    if response.status == 429:
        wait = read_wait(parameters.get("retry_after")) or response.retry_after
        return Throttled("Telegram asked for a pause", wait)
    if moved_to := parameters.get("migrate_to_chat_id"):
        return Moved(str(moved_to))
    if response.status == 503:
        return TryLater("Telegram is unavailable")
    if response.status >= 500 or response.status < 300:
        return OutcomeUnknown(f"Telegram gave no clear answer (HTTP {response.status})")
    if response.status in (401, 404):
        return Misconfigured("Telegram refused the bot's token")
    if response.status == 409:
        return Misconfigured("another program is receiving this Telegram bot's messages")
    if not wording:
        return Misconfigured(f"something on the way to Telegram refused (HTTP {response.status})")
    for words, reason in _UNREACHABLE_REASONS.items():
        if words in wording:
            return Unreachable(reason)
    if response.status == 403:
        return Unreachable("Telegram does not let the bot write there")
    if "thread not found" in wording or "topic_" in wording:
        return Rejected("the topic is closed or deleted")
    return Rejected(f"Telegram refused the request (HTTP {response.status})")
