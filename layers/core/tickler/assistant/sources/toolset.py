"""The reading tools of one request: only those that are configured for this person."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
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
from tickler.domain.watch import Version
from tickler.integrations.github import GitHub
from tickler.integrations.google import GoogleCalendar
from tickler.integrations.sources import Sources

# Anyone can write a page, a pull request or an invitation. These return no such text.
_WITHOUT_OUTSIDE_TEXT = {"get_weather", "create_calendar_event"}
_WRITING = {"create_calendar_event"}
_UNCONFIRMED = "An event may have been added to your calendar, but Google did not confirm it."
_REPORTED = (
    "Unless a later try works, code will tell the person this below your message, so do not "
    "mention it, and do not write as if there were nothing there."
)


class ReadingTools:
    """The tools, with the links, receipts and failures that their calls have produced."""

    def __init__(
        self, tools: Sequence[Tool], start_servers: Callable[[], list[Tool]], read_log: ReadLog
    ) -> None:
        self.links = read_log.links
        self.credits = read_log.credits
        """What the licences of the sources that were used ask to be shown."""
        self.used: set[str] = set()
        self._tools = {tool.name: tool for tool in tools}
        self._start_servers = start_servers
        self._read_log = read_log
        self._unclaimed: dict[str, Read] = {}

    @property
    def tools(self) -> list[Tool]:
        return [replace(tool, call=partial(self._call, name)) for name, tool in self._tools.items()]

    @property
    def reads(self) -> list[Read]:
        """The model's calls, less the failures of a subject that it then tried again."""
        latest = {read.subject: read for read in self._read_log.reads}
        return [r for r in self._read_log.reads if not r.unread or latest[r.subject] is r]

    @property
    def can_be_repeated(self) -> bool:
        """Whether making the same calls again is harmless, and would show what has changed."""
        log = self._read_log
        repeatable = all(read.repeatable for read in log.reads)
        return repeatable and self.used <= log.read_only and not log.not_started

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

    def start_servers(self) -> None:
        """Add the MCP servers' tools, if they have not been added."""
        start, self._start_servers = self._start_servers, list
        self._tools |= {tool.name: tool for tool in start()}

    def repeat(
        self, name: str, arguments: Mapping[str, Any], known: tuple[Version, ...]
    ) -> Read | None:
        """Make a call without the model, which gets the same answer if it then makes it too.

        None if the call is no longer allowed. Raises NotModified.
        """
        if name not in self._tools:
            self.start_servers()
        if name not in self._read_log.read_only:
            return None
        try:
            read = self._read(Read(name, arguments, known))
        except ToolError:
            return None
        self._unclaimed[read.call] = read
        return read

    def _call(self, name: str, arguments: Mapping[str, Any]) -> str:
        self.used.add(name)
        if name not in self._read_log.read_only:
            self._unclaimed.clear()
        read = Read(name, arguments)
        read = self._unclaimed.pop(read.call) if read.call in self._unclaimed else self._read(read)
        self._read_log.reads.append(read)
        if read.result is None:
            raise ToolError(f"{read.unread[-1]} {_REPORTED}") from read.unread[-1]
        failures = [*map(str, read.unread), _REPORTED] if read.unread else []
        return " ".join([read.result, *failures])

    def _read(self, read: Read) -> Read:
        self._read_log.current = read
        try:
            read.result = self._tools[read.tool].call(read.arguments)
        except SourceError as error:
            read.unread.append(error)
        return read


@contextmanager
def reading_tools(
    sources: Sources, scope: ReadScope, *, start_servers: bool = True
) -> Iterator[ReadingTools]:
    read_log = ReadLog(scope)
    built_in = [Tool.of(function) for function in _functions(sources, scope, read_log)]
    read_log.read_only |= {tool.name for tool in built_in} - _WRITING
    with ExitStack() as servers:
        start = partial(servers.enter_context, mcp_tools(sources, scope, read_log))
        reading = ReadingTools(built_in, start, read_log)
        if start_servers:
            reading.start_servers()
        yield reading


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
