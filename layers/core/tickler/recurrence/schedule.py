"""A schedule, and its occurrences."""

import heapq
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from itertools import chain, count, groupby, islice
from zoneinfo import ZoneInfo

from tickler.recurrence.calendar_events import Event
from tickler.recurrence.cron_writer import write_cron
from tickler.recurrence.days import Days
from tickler.recurrence.description import describe
from tickler.recurrence.fields import ScheduleFields
from tickler.recurrence.gaps import Gap
from tickler.recurrence.instants import as_utc, as_wall, to_instant, to_wall
from tickler.recurrence.regions import public_holidays
from tickler.recurrence.rules import ONE_DAY, Elapsed, Rule

# The rarest date, 29 February on a given weekday, comes round within 40 years.
SEARCH_YEARS = 41
LAST_YEAR = 9000
# The years that a phrase may name.
YEARS = range(1900, 2300)
_INSTANT = timedelta.resolution
# A warning may be of an event that others come before, as "a week before" a daily one is.
_EVENTS_SEARCHED = 32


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
        if self.after_done:
            return (each for each in self._until_done() if each > after)
        if self.calendar and self.warnings:
            events, zone = self.calendar.events or (), self.zone
            times = {due for each in events for due in each.warning_times(self.warnings, zone)}
            return iter(sorted(due for due in times if due > after))
        if self.warnings:
            warnings = heapq.merge(*(self._warnings(gap, after) for gap in self.warnings))
            return (instant for instant, _ in groupby(warnings))
        return self.events(after)

    def event_of(self, warning: datetime) -> datetime | None:
        """The event that an occurrence warns of, if it is a warning."""
        if not self.warnings:
            return None
        if self.calendar:
            return next((each.start for each in self.calendar_events_of(warning)), None)
        events = list(islice(self.events(warning - _INSTANT), _EVENTS_SEARCHED))
        own = (e for e in events if any(g.before(e, self.zone) == warning for g in self.warnings))
        return next(chain(own, events), None)

    def calendar_events_of(self, warning: datetime) -> tuple[Event, ...]:
        """The events of the calendar that an occurrence warns of, soonest first."""
        events = self.calendar.events or () if self.calendar else ()
        return tuple(e for e in events if warning in e.warning_times(self.warnings, self.zone))

    def done_at(self, moment: datetime) -> "Schedule":
        """The schedule once it has been done, which changes only one that counts from then."""
        if self.after_done is None:
            return self
        following = self.after_done.after(moment.replace(second=0, microsecond=0), self.zone)
        return self.model_copy(update={"moments": (following,)})

    def events(self, after: datetime) -> Iterator[datetime]:
        """As `occurrences`, but the events themselves where there are warnings."""
        if not self.moves:
            return self._own_events(after)
        moves = {as_utc(own, self.zone): as_utc(new, self.zone) for own, new in self.moves}
        kept = (each for each in self._own_events(after) if each not in moves)
        merged = heapq.merge(kept, sorted(each for each in moves.values() if each > after))
        return (instant for instant, _ in groupby(merged))

    def with_move(self, due: datetime, new: datetime, now: datetime) -> "Schedule":
        """The schedule with this one time moved. Moves that are over are forgotten."""
        zone = self.zone
        moves = {to: own for own, to in self.moves if max(own, to) > to_wall(now, zone)}
        moves[to_wall(new, zone)] = moves.pop(to_wall(due, zone), to_wall(due, zone))
        pairs = sorted((own, to) for to, own in moves.items() if own != to)
        return self.model_copy(update={"moves": tuple(pairs)})

    def after_moves(self, due: datetime, former: "Schedule") -> datetime:
        """Where a time of the former schedule now is, if the two differ only in their moves."""
        wall = to_wall(due, self.zone)
        own = next((own for own, to in former.moves if to == wall), wall)
        return as_utc(dict(self.moves).get(own, wall), self.zone)

    def without_moves(self) -> "Schedule":
        return self.model_copy(update={"moves": ()})

    def without_warnings(self) -> "Schedule":
        return self.model_copy(update={"warnings": ()})

    def _own_events(self, after: datetime) -> Iterator[datetime]:
        zone, latest = self.zone, after.astimezone(UTC)
        if self.start:
            latest = max(latest, as_utc(self.start, zone) - timedelta(microseconds=1))
        end = as_utc(self.end, zone) if self.end else None
        moments = sorted(as_utc(moment, zone) for moment in self.moments)
        if self.calendar:
            moments = [each.start for each in self.calendar.events or ()]
        for instant in moments or heapq.merge(
            *(self._instants_of(rule, latest) for rule in self.rules)
        ):
            if end and instant > end:
                return
            if instant > latest:
                latest = instant
                yield instant

    def _warnings(self, gap: Gap, after: datetime) -> Iterator[datetime]:
        for event in self.events(after):
            if after < (instant := gap.before(event, self.zone)) <= event:
                yield instant

    def _until_done(self) -> Iterator[datetime]:
        """Its moment, then daily for a week, then weekly."""
        zone = self.zone
        yield as_utc(self.moments[0], zone)
        for days in chain(range(1, 7), count(7, 7)):
            yield to_instant(as_wall(self.moments[0], zone) + days * ONE_DAY, zone)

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
        if self.course and self.course.last:
            last_year = min(last_year, self.course.last.year)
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
        if self.course and not self.course.includes(day):
            return True
        region = self.skip_holidays
        return region is not None and day in public_holidays(region, day.year)
