"""Adding events to Google Calendar, never twice for one message.

A message's events take numbered ids made from the message's own. So the calendar itself records
what an earlier, interrupted handling of that message has added.
"""

import hashlib
from contextlib import suppress
from datetime import date, datetime, timedelta

from tickler.agent.tool import SourceError, ToolError
from tickler.assistant.sources.calendar import SOURCE, describe
from tickler.assistant.sources.dates import read_moment
from tickler.assistant.sources.read_log import ReadLog
from tickler.assistant.sources.scope import ReadScope
from tickler.integrations.errors import IntegrationError, NoAnswer
from tickler.integrations.events import DAY, CalendarEvent, event_of, instant
from tickler.integrations.google import GoogleCalendar

DEFAULT_LENGTH = timedelta(hours=1)


class BookingTools:
    def __init__(self, calendar: GoogleCalendar, scope: ReadScope, read_log: ReadLog) -> None:
        self._calendar = calendar
        self._scope = scope
        self._read_log = read_log
        self._added: list[CalendarEvent] = []
        self._unmatched: list[CalendarEvent] = []
        """Added earlier, and not yet asked for again in this handling."""
        self._unmentioned: list[CalendarEvent] = []
        """Added earlier, and the model has not been told."""

    def report_earlier_events(self) -> None:
        """Give a receipt for what was added earlier, whether or not the model asks again."""
        try:
            self._load_earlier_events()
        except IntegrationError as error:
            self._read_log.could_not_read(SOURCE, f"{error} Check it if you asked for an event.")

    def create_calendar_event(
        self, title: str, start: str, end: str | None = None, location: str = ""
    ) -> str:
        """Add an event to the person's Google calendar, only when they ask for that.

        start and end are ISO times in the person's zone (2027-01-04T15:00); with no end it lasts
        an hour. For an all-day event give dates alone, with end as its last day. Nobody is invited.
        """
        event = self._event(title, start, end, location)
        self._read_log.links.check_all_in(f"{title} {location}")
        try:
            self._load_earlier_events()
        except IntegrationError as error:
            raise SourceError(SOURCE, f"{error} The event was not added.") from None
        earlier, self._unmentioned = self._unmentioned, []
        if same := self._find_duplicate(event):
            return f"Already added: {describe(same, self._scope.zone)}"
        if earlier:
            listed = "; ".join(describe(each, self._scope.zone) for each in earlier)
            return (
                f"Nothing new was added, as this message has already added: {listed}. "
                "Call again only if the person asked for another event as well."
            )
        self._add(event)
        return f"Added: {describe(event, self._scope.zone)}"

    def _event(self, title: str, start: str, end: str | None, location: str) -> CalendarEvent:
        zone = self._scope.zone
        if not title.strip():
            raise ToolError("The event needs a title.")
        first = self._moment(start)
        last = self._moment(end) if end else None
        if last and isinstance(first, datetime) != isinstance(last, datetime):
            raise ToolError("Give start and end both as dates, or both with a time.")
        if isinstance(first, datetime):
            last = last or instant(first, zone) + DEFAULT_LENGTH
        else:
            last = (last or first) + DAY
        if instant(last, zone) <= instant(first, zone):
            raise ToolError("The event must end after it starts.")
        return event_of(title, first, last, location, zone)

    def _moment(self, text: str) -> date | datetime:
        moment, zone = read_moment(text), self._scope.zone
        is_wall_time = isinstance(moment, datetime) and moment.tzinfo is None
        if is_wall_time and instant(moment, zone).astimezone(zone).replace(tzinfo=None) != moment:
            raise ToolError(f"The clocks skip {text} in {zone.key}. Ask which time is meant.")
        return moment

    def _find_duplicate(self, event: CalendarEvent) -> CalendarEvent | None:
        """The same event, if already added. An earlier handling's may have another title."""
        same_time = [each for each in self._added if each.start == event.start]
        named = [each for each in same_time if each.title.casefold() == event.title.casefold()]
        same = next(iter(named or [each for each in same_time if each in self._unmatched]), None)
        if same in self._unmatched:
            self._unmatched.remove(same)
        return same

    def _add(self, event: CalendarEvent) -> None:
        try:
            if self._calendar.add(self._next_id(), event, self._scope.zone):
                self._record(event)
                return
        except NoAnswer:
            pass
        except IntegrationError as error:
            raise SourceError(SOURCE, f"{error} The event was not added.") from None
        # The answer was lost or the id was taken, so only the calendar knows what it holds.
        with suppress(IntegrationError):
            self._load_earlier_events()
        self._unmentioned.clear()
        if not self._find_duplicate(event):
            self._read_log.unconfirmed_events += 1
            raise SourceError(SOURCE, "Google did not confirm the new event. Check if it is there.")

    def _load_earlier_events(self) -> None:
        """Read from the calendar any of this message's events that are not yet recorded here."""
        while event := self._calendar.find(self._next_id(), self._scope.zone):
            self._record(event)
            self._unmatched.append(event)
            self._unmentioned.append(event)

    def _record(self, event: CalendarEvent) -> None:
        zone = self._scope.zone
        self._added.append(event)
        self._read_log.unconfirmed_events = max(0, self._read_log.unconfirmed_events - 1)
        in_zone = "" if event.all_day else f" ({zone.key})"
        self._read_log.receipts.append(f"Added to your calendar{in_zone}: {describe(event, zone)}")

    def _next_id(self) -> str:
        """Google's ids may use 0-9 and a-v, which covers hexadecimal."""
        return hashlib.sha256(f"{self._scope.message_id}/{len(self._added)}".encode()).hexdigest()
