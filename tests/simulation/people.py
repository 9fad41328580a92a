"""What people decide to say. Each waits for an answer before saying more."""

import itertools
import random
from datetime import time, timedelta
from zoneinfo import ZoneInfo

from tests.simulation.oracle import commands
from tests.simulation.oracle.calendar import WEEKDAYS, Once, OnTheClock, Weekly
from tests.simulation.oracle.completion import DaysAfter, FromCompletion, HoursAfter
from tests.simulation.oracle.courses import Cycle, Taper
from tests.simulation.oracle.runs import LONG
from tests.simulation.oracle.warnings import LEADS, Warned
from tests.simulation.oracle.wishes import Hours, Person, Reminder, Terms, within

FIRST_ZONE = "America/New_York"
ZONES = [
    ZoneInfo(name)
    for name in (
        *(FIRST_ZONE, "America/Los_Angeles", "America/St_Johns", "Europe/London"),
        *("Europe/Berlin", "Asia/Kathmandu", "Asia/Tokyo", "Australia/Sydney"),
    )
]
# The small hours are there for the nights on which clocks change.
TIMES = [time(hour, minute) for hour in (0, 1, 2, 3, 7, 8, 9, 12, 18, 22, 23) for minute in (0, 30)]
QUIET_HOURS = [None, None, Hours(time(22), time(6)), Hours(time(23, 30), time(4, 15))]
SERIES_EACH = 5
_numbers = itertools.count()


def population(size):
    """One in five is on SMS, where callbacks come. The last three digits tell people apart."""
    addresses = (f"sms:+14155550{n:03}" if n % 5 == 0 else f"telegram:7{n:03}" for n in range(size))
    return [Person(address, ZoneInfo(FIRST_ZONE)) for address in addresses]


class Habits:
    def __init__(self, hourly, accepted):
        """`hourly` is the share of series that come on the clock. `accepted` counts commands."""
        self._hourly, self._accepted = hourly, accepted

    def next_command(self, person, now, about=None):
        """`about` is a reminder that has just come, or that a worker has in hand."""
        if person.changed_at is None:
            return commands.Travel(person, now, value=random.choice(ZONES))
        if untried := self._untried(person, now):
            return random.choice(untried)
        if person.undoable and random.random() < 0.15:
            return commands.Undo(person, now)
        series = running_series(person, now)
        if about and about.terms.status != "deleted":
            return self._about(person, now, about)
        if len(series) < SERIES_EACH:
            return _create(person, now, self._series(person, now))
        if paused := [each for each in series if each.terms.status == "paused"]:
            return commands.Resume(person, now, paused[0])
        choice = random.random()
        if choice < 0.25:
            return _create(person, now, Once(random.choice((1, 2, 20, 90, 600, 3000)), now))
        if choice < 0.30:
            return commands.Travel(person, now, value=random.choice(ZONES))
        if choice < 0.38:
            return commands.QuietHours(person, now, value=random.choice(QUIET_HOURS))
        return self._about(person, now, random.choice(series))

    def next_chore(self, person, now):
        """Doing something that counts from when it was last done, whether or not it is due."""
        chores = [each for each in person.live() if isinstance(each.terms.schedule, FromCompletion)]
        return commands.DoneAndCount(person, now, random.choice(chores)) if chores else None

    def _untried(self, person, now):
        """Commands that nobody has had accepted come first, so that a short run has them all."""
        options = [commands.QuietHours(person, now, value=random.choice(QUIET_HOURS))]
        options += [commands.Undo(person, now)] if person.undoable else []
        for reminder in running_series(person, now):
            options += self._options(person, now, reminder) if reminder.last_due else []
        return [each for each in options if not self._accepted[type(each).__name__]]

    def _about(self, person, now, reminder):
        return random.choice(self._options(person, now, reminder))

    def _options(self, person, now, reminder):
        terms, minutes = reminder.terms, random.choice((3, 10, 45, 120))
        counts = isinstance(terms.schedule, FromCompletion)
        options = [
            commands.Mute(person, now, reminder, random.choice((5, 45, 200, 1500))),
            commands.Mute(person, now, reminder, minutes),
            (commands.SkipAndCount if counts else commands.Skip)(person, now, reminder),
            commands.Snooze(person, now, reminder, minutes),
            (commands.DoneAndCount if counts else commands.Done)(person, now, reminder),
            commands.Delete(person, now, reminder),
        ]
        if within(terms.mutes, now):
            options += [commands.Unmute(person, now, reminder)] * 5
        if not reminder.one_off:
            switch = commands.Resume if terms.status == "paused" else commands.Pause
            options.append(switch(person, now, reminder))
        if isinstance(terms.schedule, OnTheClock | Weekly):
            moved = _on_the_clock() if random.random() < self._hourly else _weekly()
            options.append(commands.Move(person, now, reminder, moved))
        return options

    def _series(self, person, now):
        if random.random() < self._hourly:
            return _on_the_clock()
        today, days = now.astimezone(person.zone).date(), _days()
        first = today + timedelta(days=random.choice((-1, 0, 1, 2)))
        later = today + timedelta(days=random.choice((4, 5)))
        amounts = sorted(random.sample(range(5, 65, 5), random.choice((2, 3, 4))), reverse=True)
        leads = tuple(random.sample(list(LEADS), random.choice((1, 2))))
        return random.choice(
            [
                _weekly(),
                _weekly(),
                Taper(_times(), first, tuple((f"{n}mg", random.choice((2, 3))) for n in amounts)),
                Cycle(_times(), first, random.choice((2, 4, 21)), random.choice((2, 3, 7))),
                Warned(random.choice((days, days, later)), random.choice(TIMES), leads),
                DaysAfter(random.choice((2, 3)), random.choice(TIMES), today + timedelta(days=2)),
                HoursAfter(random.choice((6, 20)), now),
            ]
        )


def running_series(person, now):
    return [each for each in person.live() if not (each.one_off or each.has_ended(now))]


def _on_the_clock():
    return OnTheClock(random.choice((30, 60, 60)))


def _weekly():
    return Weekly(_days(), _times())


def _days():
    return random.choice([*WEEKDAYS, "every day", "every day"])


def _times():
    return tuple(sorted(random.sample(TIMES, random.choice((1, 1, 2)))))


def new_word(person):
    return f"p{person.address[-3:]}r{next(_numbers)}"


def _create(person, now, schedule):
    word = new_word(person) + LONG * (random.random() < 0.05)
    until_done = isinstance(schedule, Once | Weekly | Taper | Cycle) and random.random() < 0.15
    return commands.Create(person, now, Reminder(word, Terms(schedule, person.zone), until_done))
