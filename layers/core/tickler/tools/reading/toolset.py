"""The reading tools of one request: only those that are configured for this person."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tickler.agent.tool import SourceError, Tool
from tickler.integrations.github import GitHub
from tickler.integrations.google import GoogleCalendar
from tickler.integrations.sources import Sources
from tickler.tools.reading.booking import BookingTools
from tickler.tools.reading.calendar import CalendarTools
from tickler.tools.reading.findings import Findings
from tickler.tools.reading.github import GitHubTools
from tickler.tools.reading.mcp import mcp_tools
from tickler.tools.reading.reader import Reader
from tickler.tools.reading.slack import SlackTools, slack_history
from tickler.tools.reading.weather import WeatherTools
from tickler.tools.reading.web import WebTools


@dataclass(frozen=True)
class ReadingTools:
    """The three lists of lines grow as the tools are called."""

    tools: list[Tool]
    allow_url: Callable[[str], None]
    """Lets an address that another tool found, such as web search, be opened."""
    credits: list[str]
    """What the licences of the sources that were used ask to be shown."""
    unread: list[SourceError]
    """What could not be read although no call failed."""
    receipts: list[str]
    """A line for each calendar event that the message added."""


@contextmanager
def reading_tools(sources: Sources, reader: Reader) -> Iterator[ReadingTools]:
    findings = Findings(reader)
    built_in = [Tool.of(function) for function in _functions(sources, reader, findings)]
    with mcp_tools(sources, reader, findings) as remote:
        yield ReadingTools(
            built_in + remote,
            findings.links.allow,
            findings.credits,
            findings.unread,
            findings.receipts,
        )


def _functions(
    sources: Sources, reader: Reader, findings: Findings
) -> Iterator[Callable[..., str]]:
    yield WeatherTools(sources, reader, findings).get_weather
    yield WebTools(sources, reader, findings).fetch_page
    if reader.connected("ical", "google"):
        yield CalendarTools(sources, reader, findings).get_calendar_events
    if (accounts := reader.connected("google")) and reader.message_id and not reader.scheduled:
        calendar = GoogleCalendar(sources, accounts[-1].secret, reader.time_left)
        yield BookingTools(calendar, reader, findings).create_calendar_event
    if accounts := reader.connected("github"):
        github = GitHubTools(
            GitHub(sources, accounts[-1].secret, reader.time_left), reader, findings
        )
        yield github.get_pull_requests
        yield github.search_github
    if history := slack_history(sources, reader):
        yield SlackTools(history, reader, findings).get_slack_history
