"""What was said in the Slack channels that a person is in."""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from tickler.integrations.errors import IntegrationError
from tickler.integrations.http import HttpResponse
from tickler.integrations.text import one_line
from tickler.integrations.timeouts import TimeLeft, timeout_seconds, with_timeout

if TYPE_CHECKING:
    from slack_sdk import WebClient

MAX_MESSAGES = 300
MAX_THREADS = 15
MAX_REPLIES = 50
MAX_NAMES = 50
MAX_PAGES = 25
_JOINS_AND_LEAVES = {"channel_join", "channel_leave", "group_join", "group_leave"}
_MARKUP = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")


class ChannelUnreadable(IntegrationError):
    """The channel cannot be read until its members or the app's scopes change."""


@dataclass(frozen=True)
class Room:
    id: str
    name: str
    is_private: bool


@dataclass(frozen=True)
class Post:
    at: datetime
    author: str
    text: str
    replies: tuple["Post", ...] = ()
    unread_replies: int = 0


class SlackHistory:
    def __init__(self, client: "Callable[[], WebClient]", user: str, time_left: TimeLeft) -> None:
        self._client = client
        self._user = user
        self._time_left = time_left
        self._names: dict[str, str] = {}

    def room(self, mention: str) -> Room:
        """Find `#eng`, `<#C123|eng>` or `C123` among the person's own channels."""
        wanted = mention.strip().strip("<>").lstrip("#").partition("|")[0]
        kinds = "public_channel,private_channel"
        for each in self._pages("users.conversations", "channels", user=self._user, types=kinds):
            if wanted == each["id"] or wanted.casefold() == each["name"].casefold():
                return Room(each["id"], each["name"], each.get("is_private", True))
        raise ChannelUnreadable(
            "it is not one of your channels. Join it, and if it is private, /invite me there."
        )

    def check_access(self, room: Room) -> None:
        self._call("conversations.history", channel=room.id, limit=1)

    def posts(self, room: Room, start: datetime, end: datetime) -> tuple[list[Post], bool]:
        """The newest posts, newest first, and whether those are all of them."""
        span = {"oldest": f"{start.timestamp():.6f}", "latest": f"{end.timestamp():.6f}"}
        found = self._pages(
            "conversations.history", "messages", channel=room.id, inclusive=1, **span
        )
        spoken = (each for each in found if each.get("subtype") not in _JOINS_AND_LEAVES)
        messages = list(islice(spoken, MAX_MESSAGES + 1))
        threads = [each["ts"] for each in messages if each.get("reply_count")][:MAX_THREADS]
        posts = [
            self._post(each, self._replies(room, each["ts"]) if each["ts"] in threads else ())
            for each in messages[:MAX_MESSAGES]
        ]
        return posts, len(messages) <= MAX_MESSAGES

    def _replies(self, room: Room, thread: str) -> tuple[Post, ...]:
        found = self._pages("conversations.replies", "messages", channel=room.id, ts=thread)
        replies = (self._post(each) for each in found if each["ts"] != thread)
        try:
            return tuple(islice(replies, MAX_REPLIES))
        except IntegrationError:
            return ()  # The post says how many replies went unread.

    def _post(self, message: dict[str, Any], replies: tuple[Post, ...] = ()) -> Post:
        bot = message.get("username") or message.get("bot_profile", {}).get("name")
        parts = [
            message.get("text", ""),
            *(each.get("fallback", "") for each in message.get("attachments", ())),
            *(f"(file: {each.get('name', 'unnamed')})" for each in message.get("files", ())),
        ]
        return Post(
            datetime.fromtimestamp(float(message["ts"]), UTC),
            bot or self._name(message.get("user", "")),
            one_line(html.unescape(_MARKUP.sub(self._resolve_markup, " ".join(parts))), 1000),
            replies,
            max(0, message.get("reply_count", 0) - len(replies)),
        )

    def _resolve_markup(self, markup: re.Match[str]) -> str:
        target, label = markup.groups()
        if target.startswith("@"):
            return f"@{label or self._name(target[1:])}"
        if target.startswith("#"):
            return f"#{label or target[1:]}"
        if target.startswith("!"):
            return label or target[1:]
        return f"{label} ({target})" if label else target

    def _name(self, user: str) -> str:
        if user and user not in self._names and len(self._names) < MAX_NAMES:
            try:
                found = self._call("users.info", user=user)["user"]
            except IntegrationError:
                found = {}  # An id in place of a name is no reason to lose the summary.
            name = found.get("profile", {}).get("display_name") or found.get("real_name")
            self._names[user] = one_line(name or user, 60)
        return self._names.get(user, user or "someone")

    def _pages(self, method: str, key: str, **query: Any) -> Iterator[dict[str, Any]]:
        for _ in range(MAX_PAGES):
            page = self._call(method, limit=200, **query)
            yield from page.get(key, ())
            query["cursor"] = page.get("response_metadata", {}).get("next_cursor")
            if not query["cursor"]:
                return
        raise IntegrationError("Slack holds too much to go through. Ask for a shorter period.")

    def _call(self, method: str, **query: Any) -> Any:
        from http.client import HTTPException

        from slack_sdk.errors import SlackApiError, SlackClientError

        request = partial(self._client().api_call, method, params=query)
        try:
            return with_timeout(timeout_seconds(self._time_left), request)
        except SlackApiError as error:
            raise _explain(error.response) from None
        except (SlackClientError, HTTPException, OSError):
            raise IntegrationError("the connection to Slack failed. Try again later.") from None


def _explain(response: Any) -> IntegrationError:
    code = str(response.get("error"))
    if code in ("not_in_channel", "channel_not_found"):
        return ChannelUnreadable("I am not in that channel. Use /invite there to add me.")
    if code == "missing_scope":
        scope = response.get("needed", "history")
        return ChannelUnreadable(f"the operator must give the Slack app the {scope} scope.")
    if code in ("ratelimited", "rate_limited"):
        headers = {name.title(): value for name, value in response.headers.items()}
        answer = HttpResponse(response.status_code, "", headers, b"")
        return answer.throttled("Slack is limiting requests. Try again in a few minutes.")
    if code in ("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"):
        return IntegrationError("Slack refused the app's token. Tell the operator.")
    cause = f" ({code})" if re.fullmatch(r"[a-z_]{1,60}", code) else ""
    return IntegrationError(f"Slack is having trouble{cause}. Try again later.")
