"""Patterns of dates.

They are expanded a month at a time, so that a search has a bound and can begin at any date.
dateutil's rrule, against which they are tested, always walks from a rule's start, and searches
to the year 9999 for a rule that never fires.
"""

from calendar import monthrange
from datetime import date
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

CalendarUnit = Literal["day", "week", "month", "year"]

WORKDAYS = (0, 1, 2, 3, 4)
WEEKEND = (5, 6)
ALL_WEEK = WORKDAYS + WEEKEND


class SchedulePart(BaseModel):
    """An immutable piece of a stored schedule."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Cycle(SchedulePart):
    """Every `count`th day, week, month or year. Weeks begin on the weekday of `anchor`."""

    unit: CalendarUnit
    count: int = Field(ge=2)
    anchor: date

    def includes(self, day: date) -> bool:
        years = day.year - self.anchor.year
        if self.unit == "year":
            passed = years
        elif self.unit == "month":
            passed = years * 12 + day.month - self.anchor.month
        else:
            passed = (day - self.anchor).days // (7 if self.unit == "week" else 1)
        return passed % self.count == 0


class Days(SchedulePart):
    """The dates that pass every filter. An empty filter passes all.

    Monday is 0, weeks are ISO weeks, and negative numbers count from the end. `positions` then
    picks among the dates that are left `within` each month or year. With `clamp`, a day that a
    month lacks becomes its last.
    """

    months: tuple[Annotated[int, Field(ge=1, le=12)], ...] = ()
    weeks: tuple[Annotated[int, Field(ge=-53, le=53)], ...] = ()
    year_days: tuple[Annotated[int, Field(ge=-366, le=366)], ...] = ()
    month_days: tuple[Annotated[int, Field(ge=-31, le=31)], ...] = ()
    clamp: bool = False
    weekdays: tuple[Annotated[int, Field(ge=0, le=6)], ...] = ()
    positions: tuple[int, ...] = ()
    within: Literal["month", "year"] = "month"
    cycle: Cycle | None = None

    def in_month(self, year: int, month: int) -> list[date]:
        if self.positions and self.within == "year":
            days = [day for day in _picked_in_year(self, year) if day.month == month]
        else:
            days = self._picked(self._filtered(year, month))
        if self.cycle:
            return [day for day in days if self.cycle.includes(day)]
        return days

    def _picked(self, days: list[date]) -> list[date]:
        if not self.positions:
            return days
        return sorted({days[n - 1 if n > 0 else n] for n in self.positions if abs(n) <= len(days)})

    def _filtered(self, year: int, month: int) -> list[date]:
        if self.months and month not in self.months:
            return []
        first_weekday, length = monthrange(year, month)
        numbers = list(range(1, length + 1))
        if self.month_days:
            named = {n if n > 0 else length + 1 + n for n in self.month_days}
            if self.clamp:
                named = {min(n, length) for n in named}
            numbers = sorted(named.intersection(numbers))
        if self.weekdays:
            numbers = [n for n in numbers if (first_weekday + n - 1) % 7 in self.weekdays]
        days = [date(year, month, n) for n in numbers]
        if self.weeks:
            days = [day for day in days if not _week_numbers(day).isdisjoint(self.weeks)]
        if self.year_days:
            days = [day for day in days if not _day_numbers(day).isdisjoint(self.year_days)]
        return days


def _week_numbers(day: date) -> set[int]:
    """A date's ISO week, counted from each end of its year."""
    year, week, _ = day.isocalendar()
    return {week, week - date(year, 12, 28).isocalendar().week - 1}


def _day_numbers(day: date) -> set[int]:
    """A date's place in its year, counted from each end."""
    return {(day - date(day.year, 1, 1)).days + 1, (day - date(day.year, 12, 31)).days - 1}


@lru_cache(maxsize=16)
def _picked_in_year(days: Days, year: int) -> list[date]:
    return days._picked([day for month in range(1, 13) for day in days._filtered(year, month)])


EVERY_DAY = Days()
