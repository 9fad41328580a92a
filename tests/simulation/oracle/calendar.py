"""When things are due, worked out the slow and obvious way."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta

MINUTE = timedelta(minutes=1)
WEEKDAYS = {
    "every day": range(7),
    "every weekday": range(5),
    "every Sunday": (6,),
    "every Monday and Thursday": (0, 3),
}


def spoken(clock):
    return f"{clock.hour % 12 or 12}:{clock.minute:02}{'am' if clock.hour < 12 else 'pm'}"


def spoken_date(day):
    return f"{day.day} {day:%B %Y}"


def names_of(day, today):
    """Each true way to name a day."""
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((day - today).days)
    weekday = f"{day:%A}" if 0 < (day - today).days < 7 else None
    return [name for name in (near, weekday, f"{day:%a} {day.day} {day:%b}") if name]


def first_showing(day, clock, zone):
    """The first instant at which the zone's clocks show this time or, if they skip it, a later."""
    wall = datetime.combine(day, clock)
    moment = min(wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    while moment.astimezone(zone).replace(tzinfo=None) < wall:
        moment += MINUTE
    return moment


def times_on(day, schedule, zone):
    due, times = first_showing(day, time(), zone) - timedelta(seconds=1), []
    while (due := schedule.after(due, zone)).astimezone(zone).date() == day:
        times.append(due)
    return times


class Schedule:
    def request(self, word):
        return f"remind me {self} to {word}"

    def after(self, moment, zone):
        """The first due time after this moment, if there is one."""
        raise NotImplementedError

    def words(self, due, zone):
        """What the message for this time must say."""
        return ()

    def event(self, due, zone):
        """What this time is a warning of, if it is one."""


@dataclass(frozen=True)
class Once(Schedule):
    minutes: int
    said_at: datetime

    def __str__(self):
        return f"in {self.minutes} minutes"

    def after(self, moment, zone):
        due = self.said_at + self.minutes * MINUTE
        return due if due > moment else None


@dataclass(frozen=True)
class OnTheClock(Schedule):
    """Whenever the minute hand passes, but not again in the hour that autumn repeats."""

    minutes: int

    def __str__(self):
        return "every hour" if self.minutes == 60 else f"every {self.minutes} minutes"

    def after(self, moment, zone):
        # Every zone is a whole number of quarter hours from UTC.
        moment = moment.replace(minute=moment.minute // 15 * 15, second=0, microsecond=0)
        while True:
            moment += 15 * MINUTE
            local = moment.astimezone(zone)
            if not local.minute % self.minutes and not local.fold:
                return moment


@dataclass(frozen=True)
class Weekly(Schedule):
    days: str
    times: tuple[time, ...]

    def __str__(self):
        return f"{self.days} at {' and '.join(map(spoken, self.times))}"

    def after(self, moment, zone):
        day = moment.astimezone(zone).date()
        while True:
            for clock in self.times if day.weekday() in WEEKDAYS[self.days] else ():
                if (due := first_showing(day, clock, zone)) > moment:
                    return due
            day += timedelta(days=1)
