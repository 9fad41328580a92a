"""A schedule, and its occurrences."""

import heapq
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from tickler.recurrence.cron_writer import write_cron
from tickler.recurrence.days import Days
from tickler.recurrence.description import describe
from tickler.recurrence.fields import ScheduleFields
from tickler.recurrence.instants import as_utc, to_wall
from tickler.recurrence.regions import public_holidays
from tickler.recurrence.rules import ONE_DAY, Elapsed, Rule

# The rarest date, 29 February on a given weekday, comes round within 40 years.
SEARCH_YEARS = 41
LAST_YEAR = 9000
# The years that a phrase may name.
YEARS = range(1900, 2300)


class Schedule(ScheduleFields):
    """The instants at which something happens, and that rule in words or as cron."""

    @property
    def cron_expression(self) -> str | None:
        """A cron line with the same wall times in `timezone`, if cron can say them."""
        return self.cron or write_cron(self)

    def describe(self) -> str:
        """English that parses back to the same occurrences."""
        return describe(self)

    def in_zone(self, zone: ZoneInfo) -> "Schedule":
        """The same wall times on another clock. Pinned schedules and elapsed times stay put."""
        return self if self.pinned else self.model_copy(update={"timezone": zone.key})

    def next_after(self, after: datetime) -> datetime | None:
        """The first occurrence strictly after an instant, in UTC."""
        return next(self.occurrences(after), None)

    def occurrences(self, after: datetime) -> Iterator[datetime]:
        """The occurrences strictly after an instant, in order and in UTC."""
        if after.tzinfo is None:
            raise ValueError("`after` needs a time zone")
        zone, latest = self.zone, after.astimezone(UTC)
        if self.start:
            latest = max(latest, as_utc(self.start, zone) - timedelta(microseconds=1))
        end = as_utc(self.end, zone) if self.end else None
        moments = sorted(as_utc(moment, zone) for moment in self.moments)
        for instant in moments or heapq.merge(
            *(self._instants_of(rule, latest) for rule in self.rules)
        ):
            if end and instant > end:
                return
            if instant > latest:
                latest = instant
                yield instant

    def _instants_of(self, rule: Rule, after: datetime) -> Iterator[datetime]:
        if not isinstance(rule.at, Elapsed) and not rule.at.seconds():
            return
        zone = self.zone
        # Yesterday's window may run past midnight.
        for day in self._dates(rule.days, to_wall(after, zone).date() - ONE_DAY):
            yield from rule.at.instants(day, zone, after)

    def _dates(self, days: Days, since: date) -> Iterator[date]:
        year, month, last_found = since.year, since.month, since.year
        last_year = min(LAST_YEAR, self.end.year + 1) if self.end else LAST_YEAR
        while year <= min(last_year, last_found + SEARCH_YEARS):
            found = days.in_month(year, month)
            for skipped in self.skip_days:
                if found:
                    found = sorted(set(found).difference(skipped.in_month(year, month)))
            for day in found:
                if day >= since and not self._is_day_off(day):
                    last_found = year
                    yield day
            year, month = (year, month + 1) if month < 12 else (year + 1, 1)

    def _is_day_off(self, day: date) -> bool:
        if any(first <= day <= last for first, last in self.skip_dates):
            return True
        region = self.skip_holidays
        return region is not None and day in public_holidays(region, day.year)
