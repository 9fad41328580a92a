"""Lengths of time that are counted from an event: back to a warning, or on from a completion."""

from calendar import monthrange
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from tickler.recurrence.days import SchedulePart
from tickler.recurrence.instants import to_instant, to_wall


class Gap(SchedulePart):
    """Months and days are counted on the calendar, and minutes elapse."""

    months: int = 0
    days: int = 0
    minutes: int = 0
    at: time | None = None
    """The time of day that it lands on, if not the event's own."""

    def before(self, event: datetime, zone: ZoneInfo) -> datetime:
        if self.months or self.days or self.at:
            wall = to_wall(event, zone)
            day = self.shift(wall.date(), -1)
            event = to_instant(datetime.combine(day, self.at or wall.time()), zone)
        return event - timedelta(minutes=self.minutes)

    def after(self, event: datetime, zone: ZoneInfo) -> datetime:
        """A wall time if it lands on one, and otherwise an instant."""
        if self.at:
            return datetime.combine(self.shift(to_wall(event, zone).date(), 1), self.at)
        return event + timedelta(days=self.days, minutes=self.minutes)

    def shift(self, day: date, sign: int) -> date:
        year, month = divmod(day.year * 12 + day.month - 1 + sign * self.months, 12)
        clamped = min(day.day, monthrange(year, month + 1)[1])
        return date(year, month + 1, clamped) + timedelta(days=sign * self.days)


NO_GAP = Gap()
