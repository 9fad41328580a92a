"""A rule is a pattern of dates, and the times at which it fires on each."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime, Field

from tickler.recurrence.days import EVERY_DAY, Days, SchedulePart
from tickler.recurrence.instants import every_instant, to_instant, to_wall

MIDNIGHT = time(0)
LAST_MINUTE = time(23, 59)
END_OF_DAY = time(23, 59, 59)
ONE_DAY = timedelta(days=1)
DAY_SECONDS = 86_400


def seconds_of(clock: time) -> int:
    return clock.hour * 3600 + clock.minute * 60 + clock.second


def time_at(seconds: int) -> time:
    return time(seconds // 3600 % 24, seconds // 60 % 60, seconds % 60)


class WallTimes(SchedulePart):
    """Times read from the wall clock.

    With `through_changes`, cron's rule for wildcards holds: a time that the clocks skip is
    dropped, and one that they repeat fires twice.
    """

    through_changes: bool = False

    def seconds(self) -> Sequence[int]:
        """How long after the day's midnight each time is, in order."""
        raise NotImplementedError

    def instants(self, day: date, zone: ZoneInfo, after: datetime) -> Iterator[datetime]:
        midnight, seconds = datetime.combine(day, MIDNIGHT), self.seconds()
        if self.through_changes and _clocks_change_near(midnight, zone):
            walls = (midnight + timedelta(seconds=second) for second in seconds)
            yield from sorted(instant for wall in walls for instant in every_instant(wall, zone))
            return
        passed = bisect_right(seconds, (to_wall(after, zone) - midnight).total_seconds())
        for second in seconds[passed:]:
            yield to_instant(midnight + timedelta(seconds=second), zone)


def _clocks_change_near(midnight: datetime, zone: ZoneInfo) -> bool:
    return zone.utcoffset(midnight - ONE_DAY) != zone.utcoffset(midnight + 2 * ONE_DAY)


class Times(WallTimes):
    """Clock times, each one named."""

    kind: Literal["times"] = "times"
    times: tuple[time, ...] = Field(min_length=1)

    def seconds(self) -> Sequence[int]:
        return sorted(map(seconds_of, self.times))


class Steps(WallTimes):
    """Clock times `minutes` apart, from `first` to `last`, which may be on the next morning.

    With `past`, the steps are whole hours and each fires at those minutes past the hour.
    """

    kind: Literal["steps"] = "steps"
    minutes: int = Field(ge=1)
    first: time = MIDNIGHT
    last: time = LAST_MINUTE
    past: tuple[Annotated[int, Field(ge=0, le=59)], ...] = ()
    skip: tuple[time, ...] = ()

    @property
    def overnight(self) -> bool:
        return self.last < self.first

    def seconds(self) -> Sequence[int]:
        first = seconds_of(self.first)
        last = seconds_of(self.last) + DAY_SECONDS * self.overnight
        steps: Sequence[int] = range(first, last + 1, self.minutes * 60)
        if self.past:
            hours = range(first - first % 3600, last + 1, self.minutes * 60)
            marks = (hour + minute * 60 for hour in hours for minute in sorted(self.past))
            steps = [mark for mark in marks if first <= mark <= last]
        if self.skip:
            return [step for step in steps if time_at(step) not in self.skip]
        return steps


class Elapsed(SchedulePart):
    """Instants `minutes` apart from `first`, whatever the clocks do."""

    kind: Literal["elapsed"] = "elapsed"
    minutes: int = Field(ge=1)
    first: AwareDatetime

    def instants(self, day: date, zone: ZoneInfo, after: datetime) -> Iterator[datetime]:
        first, step = self.first.astimezone(UTC), timedelta(minutes=self.minutes)
        midnight = datetime.combine(day, MIDNIGHT)
        since = max(first, after, to_instant(midnight, zone))
        instant = since + (first - since) % step
        end = to_instant(midnight + ONE_DAY, zone)
        while instant < end:
            yield instant
            instant += step


Timing = Times | Steps | Elapsed


class Rule(SchedulePart):
    days: Days = EVERY_DAY
    at: Timing = Field(discriminator="kind")
