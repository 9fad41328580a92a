"""What each person has asked for, and been told is so."""

from collections import deque
from dataclasses import dataclass, field, replace
from datetime import datetime, time
from zoneinfo import ZoneInfo

from tests.simulation.oracle.calendar import Once, OnTheClock, Weekly


class Violation(BaseException):
    """Not an Exception, so that no handler in the product can swallow it."""


def require(condition, complaint, *evidence):
    if not condition:
        raise Violation("\n  ".join([complaint, *map(repr, evidence)]))


@dataclass(frozen=True)
class Stretch:
    start: datetime
    end: datetime
    asked_at: datetime


def within(stretches, moment):
    return [each for each in stretches if each.start <= moment < each.end]


def before(stretches, moment):
    return tuple(replace(s, end=min(s.end, moment)) for s in stretches if s.start < moment)


def after(stretches, moment):
    return tuple(replace(s, start=max(s.start, moment)) for s in stretches if s.end > moment)


@dataclass(frozen=True)
class Hours:
    start: time
    end: time

    def cover(self, moment, zone):
        """They always run past midnight."""
        return not self.end <= moment.astimezone(zone).time() < self.start


@dataclass(frozen=True)
class Terms:
    """All that a command can change about a reminder, and so all that undo brings back."""

    schedule: Once | OnTheClock | Weekly
    zone: ZoneInfo
    status: str = "active"
    despite: Hours | None = None
    mutes: tuple[Stretch, ...] = ()
    skips: tuple[Stretch, ...] = ()
    snooze: int | None = None
    done: int = 0

    @property
    def timing(self):
        return self.schedule, self.zone, self.status


@dataclass(eq=False)
class Reminder:
    word: str
    terms: Terms
    until_done: bool
    upcoming: datetime | None = None
    owed: deque = field(default_factory=deque)
    """Due times from before a change, for which no run has been stored yet."""
    counted_to: datetime | None = None
    last_opened: int = 0
    last_due: datetime | None = None
    """The latest due time that was not missed."""
    snoozes: dict = field(default_factory=dict, repr=False)
    """Their runs, by sequence."""

    @property
    def one_off(self):
        return isinstance(self.terms.schedule, Once)

    def following(self, moment):
        return self.terms.schedule.after(moment, self.terms.zone)

    def oldest_unaccounted(self):
        return self.owed[0] if self.owed else self.upcoming

    def account_for_next(self):
        if self.owed:
            return self.owed.popleft()
        return self.upcoming and self._pass()

    def change(self, **terms):
        self.terms = replace(self.terms, **terms)

    def owe_until(self, now):
        while self.upcoming and self.upcoming <= now:
            self.owed.append(self._pass())

    def retime(self, now, since=None, **terms):
        """What was due by now stays owed, and the count starts afresh, but never twice."""
        self.owe_until(now)
        self.change(**terms)
        since = max(since or now, self.counted_to or since or now)
        self.upcoming = self.following(since) if self.terms.status == "active" else None

    def _pass(self):
        self.counted_to, self.upcoming = self.upcoming, self.following(self.upcoming)
        return self.counted_to

    def next_delivery(self):
        due = self.upcoming
        while due and within(self.terms.mutes + self.terms.skips, due):
            due = self.following(due)
        return due


@dataclass(eq=False)
class Person:
    address: str
    zone: ZoneInfo
    quiet: Hours | None = None
    reminders: list[Reminder] = field(default_factory=list, repr=False)
    waiting_for: object = None
    """The command that has not been answered yet."""
    undoable: tuple | None = field(default=None, repr=False)
    changed_at: datetime | None = None
    """When their last command was committed. A worker that began earlier may not have seen it."""
    said: deque = field(default_factory=lambda: deque(maxlen=6))

    def live(self):
        return [each for each in self.reminders if each.terms.status != "deleted"]

    def snapshot(self):
        return self.zone, self.quiet, {each: each.terms for each in self.reminders}
