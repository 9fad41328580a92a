"""Events, and the warnings that come ahead of them."""

from dataclasses import dataclass
from datetime import date, time, timedelta

from tests.simulation.oracle.calendar import (
    MINUTE,
    WEEKDAYS,
    Schedule,
    first_showing,
    spoken,
    spoken_date,
)


def _days_before(days, clock=None):
    def warning(event, zone):
        local = event.astimezone(zone)
        return first_showing(local.date() - timedelta(days=days), clock or local.time(), zone)

    return warning


# Days are counted on the calendar, and minutes elapse.
LEADS = {
    "2 days before": _days_before(2),
    "the day before": _days_before(1),
    "the night before": _days_before(1, time(20)),
    "3 hours before": lambda event, zone: event - 180 * MINUTE,
    "90 minutes before": lambda event, zone: event - 90 * MINUTE,
    "10 minutes before": lambda event, zone: event - 10 * MINUTE,
}
DAYS_SEARCHED = 12


@dataclass(frozen=True)
class Warned(Schedule):
    days: str | date
    """Those of each week, or the only one."""
    clock: time
    leads: tuple[str, ...]

    def request(self, word):
        days = self.days if self.days in WEEKDAYS else f"on {spoken_date(self.days)}"
        return f"{word} {days} at {spoken(self.clock)}, remind me {' and '.join(self.leads)}"

    def after(self, moment, zone):
        return min((due for due, _ in self._warnings(moment, zone) if due > moment), default=None)

    def event(self, due, zone):
        return min(event for warning, event in self._warnings(due, zone) if warning == due)

    def _warnings(self, since, zone):
        days = [self.days]
        if self.days in WEEKDAYS:
            ahead = (since.astimezone(zone).date() + timedelta(n) for n in range(DAYS_SEARCHED))
            days = [day for day in ahead if day.weekday() in WEEKDAYS[self.days]]
        events = (first_showing(day, self.clock, zone) for day in days)
        return [(LEADS[lead](event, zone), event) for event in events for lead in self.leads]
