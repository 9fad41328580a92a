"""Times that count from when something was last done."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import count

from tests.simulation.oracle.calendar import Schedule, first_showing, spoken, spoken_date


class FromCompletion(Schedule):
    """Until it is done, the same time is asked about daily for a week, and then weekly."""

    def after(self, moment, zone):
        if (due := self.due(zone)) > moment:
            return due
        day, clock = self.wall(zone)
        later = (day + timedelta(days=n) for n in count(1) if n < 7 or n % 7 == 0)
        return next(due for each in later if (due := first_showing(each, clock, zone)) > moment)

    def words(self, due, zone):
        return ('Reply "done"',)


@dataclass(frozen=True)
class DaysAfter(FromCompletion):
    days: int
    clock: time
    day: date

    def __str__(self):
        first = f"at {spoken(self.clock)} starting {spoken_date(self.day)}"
        return f"{self.days} days after I last did {first}"

    def due(self, zone):
        return first_showing(self.day, self.clock, zone)

    def wall(self, zone):
        return self.day, self.clock

    def done_at(self, moment, zone):
        return replace(self, day=moment.astimezone(zone).date() + timedelta(days=self.days))


@dataclass(frozen=True)
class HoursAfter(FromCompletion):
    hours: int
    since: datetime

    def __str__(self):
        return f"{self.hours} hours after I last did"

    def due(self, zone):
        start = self.since.astimezone(UTC).replace(second=0, microsecond=0)
        return start + timedelta(hours=self.hours)

    def wall(self, zone):
        local = self.due(zone).astimezone(zone)
        return local.date(), local.time().replace(fold=0)

    def done_at(self, moment, zone):
        return replace(self, since=moment.replace(second=0, microsecond=0))
