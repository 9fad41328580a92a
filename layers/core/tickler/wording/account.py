"""What a person is told of their links, connections and data."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from tickler.domain.connection import Connection
from tickler.domain.link import Link
from tickler.domain.view import View
from tickler.wording.text import counted, quoted, sentences, some, when

ERASING = "Everything of yours is being deleted, and nothing more will be sent. Goodbye."
ERASING_SUSPENDED = (
    "Your data is being deleted. Your account is suspended, so your address and time zone are kept."
)
SUSPENDED = "Suspended. Nothing will be sent to them, medication reminders included."
RESUMED = "Resumed. Their jobs go on from their next times."
NOT_SUSPENDED = "They are not suspended."
DECLINED = "All right. Nothing was changed."
_LOCAL_ONLY = "It opens only on the computer that runs `tickler serve`."


def link_given(view: View, link: Link, url: str, *, to_connect: bool) -> str:
    opening = f"Here is {quoted(link.page.title) if link.page else 'your week'}."
    text = sentences(
        "Connect a calendar or GitHub here, and never text me a secret." if to_connect else opening,
        f"Keep the link to yourself. It works until {when(view, link.expires_at)}.",
        _LOCAL_ONLY if urlsplit(url).hostname in ("127.0.0.1", "::1", "localhost") else None,
    )
    return f"{text}\n{url}"


def links_revoked(count: int) -> str:
    if not count:
        return "You have no working links."
    return f'Revoked {counted(count, "link")}. Say "show my week" for a new one.'


def connected(connection: Connection) -> str:
    return f"Connected {connection.kind}: {connection.label}."


def disconnected(connections: Sequence[Connection]) -> str:
    return f"Disconnected {connections[0].kind}: {some([each.label for each in connections])}."


def daily_cap(dollars: float) -> str:
    return f"The daily cap is now ${dollars:.2f}."


def too_many_segments(segments: int, limit: int) -> str:
    return (
        f"That would take your jobs to {segments:,} paid message segments in a day, and the limit "
        f"is {limit:,}. Try fewer times or a shorter text, or pause another job."
    )


def erasure_question(job_count: int) -> str:
    return (
        f"This deletes {counted(job_count, 'job')}, their history, our messages and your "
        'settings, for good. To confirm, reply "yes" within 10 minutes.'
    )
