"""What each person has asked for, and been told is so."""

from collections import deque
from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from tests.simulation.oracle.calendar import Once, OnTheClock, Schedule, first_showing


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

    def end_after(self, moment, zone):
        local = moment.astimezone(zone)
        return first_showing(local.date() + timedelta(local.time() >= self.end), self.end, zone)


@dataclass(frozen=True)
class Again:
    """A time that had come when it was moved. It must not be asked for again once it is done."""

    sequence: int
    first_due: datetime
    due: datetime
    last_sequence: int
    """The reminder's latest occurrence when it was moved."""


@dataclass(frozen=True)
class Terms:
    """All that a command can change about a reminder, and so all that undo brings back."""

    schedule: Schedule
    zone: ZoneInfo
    status: str = "active"
    despite: Hours | None = None
    mutes: tuple[Stretch, ...] = ()
    skips: tuple[Stretch, ...] = ()
    snooze: int | None = None
    done: int = 0
    counted_from: datetime | None = None
    """When one that counts from completion was last done."""
    again: Again | None = None

    def is_done_already(self, due):
        again = self.again
        return again and again.first_due != due == again.due and self.done >= again.sequence

    @property
    def timing(self):
        return self.schedule, self.zone, self.status


@dataclass(frozen=True)
class Occurrence:
    """A due time, and what held when it came. Its repeats and snoozes mean the same."""

    due: datetime
    schedule: Schedule
    zone: ZoneInfo

    @property
    def event(self):
        return self.schedule.event(self.due, self.zone)


@dataclass(eq=False)
class Reminder:
    word: str
    terms: Terms
    until_done: bool
    upcoming: datetime | None = None
    owed: deque = field(default_factory=deque)
    """Occurrences from before a change, for which no run has been stored yet."""
    counted_to: datetime | None = None
    last_opened: int = 0
    last_due: datetime | None = None
    """The latest due time that was not missed."""
    snoozes: dict = field(default_factory=dict, repr=False)
    """Their runs, by sequence."""
    occurrences: dict = field(default_factory=dict, repr=False)
    """The latest, by the sequence of their runs."""

    @property
    def one_off(self):
        return isinstance(self.terms.schedule, Once)

    def following(self, moment):
        return self.terms.schedule.after(moment, self.terms.zone)

    def has_ended(self, now):
        return self.following(now) is None

    def oldest_unaccounted(self):
        return self.owed[0].due if self.owed else self.upcoming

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
        return Occurrence(self.counted_to, self.terms.schedule, self.terms.zone)

    def next_delivery(self, after=None):
        due = self.following(after) if after else self.upcoming
        terms = self.terms
        while due and (within(terms.mutes + terms.skips, due) or terms.is_done_already(due)):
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
    travelled_at: datetime | None = None
    """When their time zone was last set or changed."""
    said: deque = field(default_factory=lambda: deque(maxlen=6))
    pair: object = field(default=None, repr=False)
    """What they have agreed with another, if they are one of those who have a contact."""
    is_named: bool = False

    @property
    def channel(self):
        return self.address.partition(":")[0]

    def live(self):
        return [each for each in self.reminders if each.terms.status != "deleted"]

    def hold_ends(self, reminder, occurrence, now):
        """Until when quiet hours keep this back, if they do."""
        terms, quiet = reminder.terms, self.quiet
        if not quiet or reminder.until_done or not quiet.cover(now, self.zone):
            return None
        chosen = terms.despite and not isinstance(terms.schedule, OnTheClock)
        if chosen and terms.despite.cover(occurrence.due, self.zone):
            return None
        end, event = quiet.end_after(now, self.zone), occurrence.event
        return None if event and event <= end else end

    def next_arrival(self, reminder):
        """Its next time to come, and when that will arrive. One that is held may be overtaken."""
        terms, due = reminder.terms, reminder.next_delivery()
        while due and (end := self.hold_ends(reminder, Occurrence(due, *terms.timing[:2]), due)):
            following = reminder.following(due)
            if not (following and following <= end) and not within(terms.mutes, end):
                return due, end
            due = reminder.next_delivery(after=due)
        return due, due

    def snapshot(self):
        return self.zone, self.quiet, {each: each.terms for each in self.reminders}
