"""What people decide to say. Each waits for an answer before saying more."""

import itertools
import random
from datetime import time
from zoneinfo import ZoneInfo

from tests.simulation.oracle import commands
from tests.simulation.oracle.calendar import WEEKDAYS, Once, OnTheClock, Weekly
from tests.simulation.oracle.runs import LONG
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


def next_command(person, now, about=None):
    """`about` is a reminder that has just come, or that a worker has in hand."""
    if person.changed_at is None:
        return commands.Travel(person, now, value=random.choice(ZONES))
    if person.undoable and random.random() < 0.15:
        return commands.Undo(person, now)
    series = [each for each in person.live() if not each.one_off]
    if about and about.terms.status != "deleted":
        return _about(person, now, about)
    if len(series) < SERIES_EACH:
        return _create(person, now, _series())
    if paused := [each for each in series if each.terms.status == "paused"]:
        return commands.Resume(person, now, paused[0])
    choice = random.random()
    if choice < 0.25:
        return _create(person, now, Once(random.choice((1, 2, 20, 90, 600, 3000)), now))
    if choice < 0.30:
        return commands.Travel(person, now, value=random.choice(ZONES))
    if choice < 0.38:
        return commands.QuietHours(person, now, value=random.choice(QUIET_HOURS))
    return _about(person, now, random.choice(series))


def _series():
    if random.random() < 0.3:
        return OnTheClock(random.choice((30, 60, 60)))
    days = random.choice([*WEEKDAYS, "every day", "every day"])
    return Weekly(days, tuple(sorted(random.sample(TIMES, random.choice((1, 1, 2))))))


def _create(person, now, schedule):
    word = f"p{person.address[-3:]}r{next(_numbers)}{LONG * (random.random() < 0.05)}"
    until_done = not isinstance(schedule, OnTheClock) and random.random() < 0.1
    return commands.Create(person, now, Reminder(word, Terms(schedule, person.zone), until_done))


def _about(person, now, reminder):
    if within(reminder.terms.mutes, now) and random.random() < 0.4:
        return commands.Unmute(person, now, reminder)
    minutes = random.choice((3, 10, 45, 120))
    options = [
        commands.Mute(person, now, reminder, random.choice((5, 45, 200, 1500))),
        commands.Mute(person, now, reminder, minutes),
        commands.Skip(person, now, reminder),
        commands.Snooze(person, now, reminder, minutes),
        commands.Done(person, now, reminder),
        commands.Delete(person, now, reminder),
    ]
    if not reminder.one_off:
        switch = commands.Resume if reminder.terms.status == "paused" else commands.Pause
        options += [switch(person, now, reminder), commands.Move(person, now, reminder, _series())]
    return random.choice(options)
