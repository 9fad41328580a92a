"""Tapers, and days on and off: a list of days, each of which belongs to a date."""

from dataclasses import dataclass
from datetime import date, time, timedelta

from tests.simulation.oracle.calendar import Schedule, first_showing, spoken, spoken_date


@dataclass(frozen=True)
class Course(Schedule):
    times: tuple[time, ...]
    first: date

    def __str__(self):
        times = " and ".join(map(spoken, self.times))
        return f"every day at {times}, {self.phases()} starting {spoken_date(self.first)}"

    def after(self, moment, zone):
        day = max(self.first, moment.astimezone(zone).date())
        while not self.has_ended(day):
            for clock in self.times if self.is_on(day) else ():
                if (due := first_showing(day, clock, zone)) > moment:
                    return due
            day += timedelta(days=1)
        return None


@dataclass(frozen=True)
class Taper(Course):
    steps: tuple[tuple[str, int], ...]
    """Each amount, and its number of days."""

    def phases(self):
        return " then ".join(f"{amount} for {days} days" for amount, days in self.steps)

    @property
    def amounts(self):
        return [amount for amount, days in self.steps for _ in range(days)]

    def has_ended(self, day):
        return (day - self.first).days >= len(self.amounts)

    def is_on(self, day):
        return True

    def words(self, due, zone):
        gone = (due.astimezone(zone).date() - self.first).days
        return f": {self.amounts[gone]}\n", f"Day {gone + 1} of {len(self.amounts)}."


@dataclass(frozen=True)
class Cycle(Course):
    on: int
    off: int

    def phases(self):
        return f"{self.on} days on {self.off} days off"

    def has_ended(self, day):
        return False

    def is_on(self, day):
        return self._number(day) <= self.on

    def words(self, due, zone):
        return (f"Day {self._number(due.astimezone(zone).date())} of {self.on}.",)

    def _number(self, day):
        return (day - self.first).days % (self.on + self.off) + 1
