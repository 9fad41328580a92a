"""Slack history, of channels that the requester is in and that the audience may hear of."""

from datetime import datetime, timedelta

from tickler.agent.tool import ToolError
from tickler.assistant.sources.dates import format_moment, read_moment
from tickler.assistant.sources.read_log import MAX_CHARACTERS, ReadLog
from tickler.assistant.sources.scope import ReadScope
from tickler.integrations.events import DAY, instant
from tickler.integrations.slack import ChannelUnreadable, Post, Room, SlackHistory
from tickler.integrations.sources import Sources
from tickler.integrations.text import one_line

DEFAULT_PERIOD = timedelta(hours=24)
_HERE = ("here", "this channel")


def slack_history(sources: Sources, scope: ReadScope) -> SlackHistory | None:
    if not sources.slack or not scope.slack_user:
        return None
    return SlackHistory(sources.slack, scope.slack_user.partition("/")[2], scope.time_left)


def channel_name(mention: str) -> str:
    if mention.strip().lower() in _HERE:
        return "this channel"
    return f"#{one_line(mention, 100).strip('<#|>').rpartition('|')[2]}"


def readable_room(history: SlackHistory, scope: ReadScope, mention: str) -> Room:
    audience = (scope.slack_room or "").partition("/")[2]
    room = history.room(audience if audience and mention.strip().lower() in _HERE else mention)
    if audience and room.is_private and room.id != audience and not scope.may_share:
        raise ChannelUnreadable("it is private, and others would see this answer. Ask me in a DM.")
    return room


class SlackTools:
    def __init__(self, history: SlackHistory, scope: ReadScope, read_log: ReadLog) -> None:
        self._history = history
        self._scope = scope
        self._read_log = read_log

    def get_slack_history(
        self, channel: str, since: str | None = None, until: str | None = None
    ) -> str:
        """Read a Slack channel that the person is in, with the replies in its threads.

        channel is its name (#eng) or id, or "here" for the channel that the answer goes to.
        since and until are ISO dates or times; without them, the last 24 hours.
        """
        start, end = self._period(since, until)
        self._read_log.current.subject = channel_name(channel)
        with self._read_log.reading(f"{channel_name(channel)} on Slack"):
            room = readable_room(self._history, self._scope, channel)
            posts, complete = self._history.posts(room, start, end)
        zone = self._scope.zone
        heading = f"#{room.name}, {format_moment(start, zone)} to {format_moment(end, zone)}:"
        kept: list[str] = []
        space = MAX_CHARACTERS - len(heading)
        for post in posts:
            text = self._describe(post)
            space -= len(text) + 1
            if space < 0 and kept:
                break
            kept.append(text)
        note = ""
        if not complete or len(kept) < len(posts):
            oldest = posts[len(kept) - 1].at.astimezone(zone).isoformat(timespec="seconds")
            note = f"Only the newest {len(kept)} messages. For earlier ones, set until={oldest}."
        read = self._read_log.current
        read.text, read.repeatable = "\n".join(reversed(kept or ["No messages."])), until is None
        return self._read_log.wrap_result(f"{heading}\n{read.text}", private=True, note=note)

    def _period(self, since: str | None, until: str | None) -> tuple[datetime, datetime]:
        zone = self._scope.zone
        last = read_moment(until) if until else self._scope.now
        end = instant(last if isinstance(last, datetime) else last + DAY, zone)
        start = instant(read_moment(since), zone) if since else end - DEFAULT_PERIOD
        if start >= end:
            raise ToolError("since must be in the past, and before until.")
        return start, end

    def _describe(self, post: Post) -> str:
        lines = [f"{post.at.astimezone(self._scope.zone):%a %H:%M} {post.author}: {post.text}"]
        lines += (f"  reply {self._describe(reply)}" for reply in post.replies)
        if post.unread_replies:
            lines.append(f"  (replies not read: {post.unread_replies})")
        return "\n".join(lines)
