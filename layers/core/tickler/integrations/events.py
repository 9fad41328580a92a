"""Calendar events, whichever calendar they come from."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from tickler.integrations.text import one_line

DAY = timedelta(days=1)
UNTITLED = "(no title)"


def instant(moment: date | datetime, zone: ZoneInfo) -> datetime:
    """In UTC. A day starts at the person's midnight, and a time with no zone is theirs."""
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


@dataclass(frozen=True)
class CalendarEvent:
    title: str
    start: datetime
    end: datetime
    """Exclusive. Both are in UTC."""
    all_day: bool = False
    location: str = ""
    uid: str = field(default="", compare=False)
    """The calendar's id for it or for its series. Two calendars give one event different ones."""


@dataclass(frozen=True)
class DayWindow:
    """Whole days in a person's zone, from the first to the last inclusive."""

    first: date
    last: date
    zone: ZoneInfo

    @property
    def start(self) -> datetime:
        return instant(self.first, self.zone)

    @property
    def end(self) -> datetime:
        return instant(self.last + DAY, self.zone)

    def __contains__(self, event: CalendarEvent) -> bool:
        return event.start < self.end and (event.end > self.start or event.start >= self.start)


def event_of(
    title: str,
    start: date | datetime,
    end: date | datetime,
    location: str,
    zone: ZoneInfo,
    uid: str = "",
) -> CalendarEvent:
    all_day = not isinstance(start, datetime)
    if all_day and end == start:
        end += DAY
    return CalendarEvent(
        one_line(title) or UNTITLED,
        instant(start, zone),
        instant(end, zone),
        all_day,
        one_line(location),
        uid,
    )
