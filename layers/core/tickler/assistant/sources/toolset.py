"""The reading tools of one request: only those that are configured for this person."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from tickler.agent.tool import SourceError, Tool, ToolError
from tickler.assistant.sources.agenda import AgendaTools
from tickler.assistant.sources.booking import BookingTools
from tickler.assistant.sources.calendar import CalendarTools
from tickler.assistant.sources.github import GitHubTools
from tickler.assistant.sources.mcp import mcp_tools
from tickler.assistant.sources.read_log import Read, ReadLog
from tickler.assistant.sources.scope import ReadScope
from tickler.assistant.sources.slack import SlackTools, slack_history
from tickler.assistant.sources.weather import WeatherTools
from tickler.assistant.sources.web import WebTools
from tickler.integrations.github import GitHub
from tickler.integrations.google import GoogleCalendar
from tickler.integrations.sources import Sources

# Anyone can write a page, a pull request or an invitation. These return no such text.
_WITHOUT_OUTSIDE_TEXT = {"get_weather", "create_calendar_event"}
_UNCONFIRMED = "An event may have been added to your calendar, but Google did not confirm it."
_REPORTED = (
    "Unless a later try works, code will tell the person this below your message, so do not "
    "mention it, and do not write as if there were nothing there."
)


class ReadingTools:
    """The tools, with the links, receipts and failures that their calls have produced."""

    def __init__(self, tools: Sequence[Tool], read_log: ReadLog) -> None:
        self.tools = [replace(tool, call=partial(self._call, tool)) for tool in tools]
        self.links = read_log.links
        self.credits = read_log.credits
        """What the licences of the sources that were used ask to be shown."""
        self.used: set[str] = set()
        self._read_log = read_log

    @property
    def unread(self) -> list[SourceError]:
        """What the person must be told could not be read."""
        return self._read_log.unread

    @property
    def receipts(self) -> list[str]:
        """A line for each calendar event that the message added, or may have."""
        return self.booked + self.maybe_booked

    @property
    def booked(self) -> list[str]:
        return self._read_log.receipts

    @property
    def maybe_booked(self) -> list[str]:
        return [_UNCONFIRMED] * self._read_log.unconfirmed_events

    @property
    def read_outside_text(self) -> bool:
        """The model may have read what a stranger wrote."""
        return bool(self.used - _WITHOUT_OUTSIDE_TEXT)

    def allow_url(self, url: str) -> None:
        """Let an address that web search found be opened."""
        self.used.add("web_search")
        self.links.allow(url)

    def _call(self, tool: Tool, arguments: Mapping[str, Any]) -> str:
        self.used.add(tool.name)
        read = self._read_log.current = Read(json.dumps([tool.name, arguments], sort_keys=True))
        try:
            result = tool.call(arguments)
        except SourceError as error:
            read.unread.append(error)
            self._read_log.reads.append(read)
            raise ToolError(f"{error} {_REPORTED}") from error
        self._read_log.reads.append(read)
        return " ".join([result, *map(str, read.unread), _REPORTED]) if read.unread else result


@contextmanager
def reading_tools(sources: Sources, scope: ReadScope) -> Iterator[ReadingTools]:
    read_log = ReadLog(scope)
    built_in = [Tool.of(function) for function in _functions(sources, scope, read_log)]
    with mcp_tools(sources, scope, read_log) as remote:
        yield ReadingTools(built_in + remote, read_log)


def _functions(
    sources: Sources, scope: ReadScope, read_log: ReadLog
) -> Iterator[Callable[..., str]]:
    yield WeatherTools(sources, scope, read_log).get_weather
    yield WebTools(sources, scope, read_log).fetch_page
    if scope.view:
        yield AgendaTools(scope.view, scope, read_log).get_agenda
    if scope.connected("ical", "google"):
        yield CalendarTools(sources, scope, read_log).get_calendar_events
    if (accounts := scope.connected("google")) and scope.message_id and not scope.scheduled:
        calendar = GoogleCalendar(sources, accounts[-1].secret, scope.time_left)
        booking = BookingTools(calendar, scope, read_log)
        if scope.handled_before:
            booking.report_earlier_events()
        yield booking.create_calendar_event
    if accounts := scope.connected("github"):
        github = GitHubTools(GitHub(sources, accounts[-1].secret, scope.time_left), scope, read_log)
        yield github.get_pull_requests
        yield github.search_github
    if history := slack_history(sources, scope):
        yield SlackTools(history, scope, read_log).get_slack_history
