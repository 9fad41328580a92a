"""Reading all of a person's calendars as one."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from zoneinfo import ZoneInfo

from tickler.agent.tool import SourceError
from tickler.assistant.sources.dates import format_day, format_moment, format_window, read_window
from tickler.assistant.sources.read_log import ReadLog
from tickler.assistant.sources.scope import ReadScope
from tickler.domain.connection import Connection
from tickler.domain.watch import Version
from tickler.integrations.errors import NotModified
from tickler.integrations.events import DAY, CalendarEvent, DayWindow
from tickler.integrations.google import GoogleCalendar
from tickler.integrations.ical import Agenda, Feed
from tickler.integrations.sources import Sources

SOURCE = "your calendar"
MAX_EVENTS = 200


class CalendarTools:
    def __init__(self, sources: Sources, scope: ReadScope, read_log: ReadLog) -> None:
        self._sources = sources
        self._scope = scope
        self._read_log = read_log
        self._calendars = scope.connected("ical", "google")
        self._feeds: dict[Connection, Feed] = {}

    def get_calendar_events(
        self, start_date: str | None = None, end_date: str | None = None
    ) -> str:
        """List the events in the person's calendars, in their own time zone.

        With no dates, today's. Dates are ISO (2027-01-04) and end_date is included; leave it out
        for a single day.
        """
        zone = self._scope.zone
        days = read_window(start_date, end_date, self._scope.today, zone)
        self._read_log.current.subject = f"calendar {format_window(days)}"
        events, gaps = self._read_all(days)
        lines = [describe(event, zone) for event in events[:MAX_EVENTS]] or ["No events."]
        note = ""
        if len(events) > MAX_EVENTS:
            note = f"Only the first {MAX_EVENTS} of {len(events)}. Ask for fewer days."
        for gap in gaps:
            self._read_log.could_not_read(gap.source, gap.reason)
        text = "\n".join([f"Calendar for {format_window(days)}:", *lines])
        return self._read_log.wrap_result(text, private=True, note=note)

    def _read_all(self, days: DayWindow) -> tuple[list[CalendarEvent], list[SourceError]]:
        """Events in order, without repeats, and each source that is missing with its reason."""
        reads = self._read_each(self._calendars, days, self._read_log.current.known)
        same = [each for each, read in reads.items() if isinstance(read.exception(), NotModified)]
        if len(same) == len(reads):
            raise NotModified
        reads |= self._read_each(same, days, ())
        events: list[CalendarEvent] = []
        gaps = []
        for calendar, read in reads.items():
            try:
                agenda = read.result()
            except SourceError as error:
                gaps.append(error)
                continue
            events += agenda.events
            if agenda.damaged:
                reason = f"{agenda.damaged} of its entries could not be understood. Check it too."
                gaps.append(SourceError(f"all of {self._name(calendar)}", reason))
        if all(read.exception() for read in reads.values()):
            raise SourceError(SOURCE, " Also, ".join(dict.fromkeys(gap.reason for gap in gaps)))
        versions = tuple(feed.version for feed in self._feeds.values() if feed.version)
        self._read_log.current.versions = versions if len(versions) == len(reads) else ()
        return sorted(set(events), key=_order), gaps

    def _read_each(
        self, calendars: Sequence[Connection], days: DayWindow, known: Sequence[Version]
    ) -> dict[Connection, Future[Agenda]]:
        with ThreadPoolExecutor() as pool:
            return {each: pool.submit(self._read, each, days, known) for each in calendars}

    def _read(self, calendar: Connection, days: DayWindow, known: Sequence[Version]) -> Agenda:
        sources, time_left = self._sources, self._scope.time_left
        with self._read_log.reading(self._name(calendar)):
            if calendar.kind == "google":
                return Agenda(GoogleCalendar(sources, calendar.secret, time_left).events(days))
            if calendar not in self._feeds:
                self._feeds[calendar] = Feed(sources, calendar.secret, time_left, known)
            return self._feeds[calendar].agenda(days)

    def _name(self, calendar: Connection) -> str:
        return f'{SOURCE} "{calendar.label}"' if len(self._calendars) > 1 else SOURCE


def _order(event: CalendarEvent) -> tuple[datetime, bool, datetime, str, str]:
    """It leaves no ties, which a set would order differently in each process."""
    return event.start, not event.all_day, event.end, event.title, event.location


def describe(event: CalendarEvent, zone: ZoneInfo) -> str:
    start, end = event.start.astimezone(zone), event.end.astimezone(zone)
    if event.all_day:
        days = dict.fromkeys(map(format_day, (start.date(), end.date() - DAY)))
        when = f"{' to '.join(days)}, all day"
    elif event.end == event.start:
        when = format_moment(start, zone)
    elif end.date() == start.date():
        when = f"{format_moment(start, zone)}-{end:%H:%M}"
    else:
        when = f"{format_moment(start, zone)} to {format_moment(end, zone)}"
    return f"{when}: {event.title}" + (f" (at {event.location})" if event.location else "")
