"""The times that a name or a question picks out: "tomorrow's", "the 8pm", "this weekend"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from itertools import islice, takewhile

from tickler.domain.job import Job
from tickler.domain.spans import INSTANT
from tickler.domain.view import View
from tickler.english.grammar.clauses import (
    At,
    Clause,
    ClockTime,
    Dates,
    End,
    Every,
    Flag,
    Joint,
    Lasting,
    Offset,
    PartOfDay,
    Start,
    Window,
    Zone,
)
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.dates import DateRange, find_span
from tickler.english.meaning.once import single_dates
from tickler.english.meaning.time_of_day import window_ends
from tickler.english.request.runs import cursor_over, end_of, time_runs, typed
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.instants import to_instant
from tickler.recurrence.rules import DAY_SECONDS, seconds_of, time_at

# The small hours belong to the night before.
NIGHT_ENDS = 4
HOURS_OF = {
    "morning": tuple(range(4, 12)),
    "afternoon": tuple(range(12, 18)),
    "evening": tuple(range(17, 24)),
    "night": (*range(17, 24), *range(4)),
}
_THE_PERIOD = re.compile(r"\b(?<!rest of )the (week|month|year)\b(?! (?:of|after|before))", re.I)
_THE_DAY = re.compile(r"\b(?<!rest )(?:for|of) the day\b(?! (?:after|before))", re.I)
_NEXT_FEW = re.compile(r"\b(?:in|over|within) (?=the next\b)", re.I)
_LAST_NIGHT = re.compile(r"\blast night(?:'?s)?\b", re.I)
_DAYS_PART = re.compile(r"((?<=day )(?:morning|afternoon|evening|night)|\byesterday)'?s\b", re.I)
# "The evening pills" are those that come in the evening.
_PART_AS_ADJECTIVE = re.compile(
    r"(?:^|(?<=^my )|(?<=^the ))(morning|afternoon|evening|night)(?: ?time)?(?= [a-z])", re.I
)
_CLOCK = r"(\d\d?(?::\d\d)? ?[ap]m|noon)\b"
_AFTER = re.compile(rf"\bafter {_CLOCK}", re.I)
_BEFORE = re.compile(rf"\bbefore {_CLOCK}", re.I)
# Enough for a day of a job that comes every minute.
_TIMES_SEARCHED = 1500
_TIMES_COMPARED = 60


@dataclass
class TimeFilter:
    """Each part that is not empty must fit."""

    view: View
    words: str = ""
    days: list[DateRange] = field(default_factory=list)
    weekdays: set[int] = field(default_factory=set)
    month_days: set[int] = field(default_factory=set)
    """These and `weekdays` were said with no date, so they may also describe a series."""
    clocks: set[time] = field(default_factory=set)
    hours: set[int] = field(default_factory=set)
    window: tuple[int, int] | None = None
    """Seconds after midnight, both included. It may run into the next morning."""
    repeats: bool = False

    def times(self, job: Job) -> Iterator[datetime]:
        """The job's times that fit, from the first day named or else from today."""
        zone = self.view.user.zone
        today = self.view.said_at.astimezone(zone).date()
        if self.repeats and not job.schedule.repeats:
            return
        for first, last in sorted(self.days) or [(today if job.live else _born(job), date.max)]:
            last += timedelta(days=0 in self.hours and last < date.max)
            start = to_instant(datetime.combine(first, time()), zone) - INSTANT
            times = job.due_times(max(start, job.created_at) if first < today else start)
            within = takewhile(lambda due: due.astimezone(zone).date() <= last, times)  # noqa: B023
            yield from (due for due in islice(within, _TIMES_SEARCHED) if self.describes(job, due))

    def describes(self, job: Job, due: datetime) -> bool:
        """Whether the words can mean this time. "Monday" can mean any Monday."""
        local = due.astimezone(self.view.user.zone)
        walls = {
            each.time().replace(second=0) for each in (local, due.astimezone(job.schedule.zone))
        }
        day = local.date() - timedelta(days=0 in self.hours and local.hour < NIGHT_ENDS)
        on_day = (
            day.weekday() in self.weekdays
            or day.day in self.month_days
            or any(first <= day <= last for first, last in self.days)
        )
        return (
            (on_day or not (self.days or self.weekdays))
            and not (self.clocks and self.clocks.isdisjoint(walls))
            and not (self.hours and local.hour not in self.hours)
            and self._is_in_window(seconds_of(local.time()))
        )

    def _is_in_window(self, seconds: int) -> bool:
        first, last = self.window or (0, DAY_SECONDS - 1)
        return (seconds - first) % DAY_SECONDS <= (last - first) % DAY_SECONDS

    def covers(self, job: Job) -> bool:
        """Whether the words can mean all of the job's times to come."""
        coming = islice(job.due_times(self.view.said_at), _TIMES_COMPARED)
        return all(self.describes(job, due) for due in coming)


def _born(job: Job) -> date:
    return (job.created_at - timedelta(days=1)).date()


def take_times(view: View, name: str) -> tuple[str, TimeFilter | None]:
    """The name less its words of time, and what those pick out."""
    plain = _NEXT_FEW.sub("for ", _THE_DAY.sub("today", _THE_PERIOD.sub(r"this \1", name)))
    plain = _DAYS_PART.sub(r"\1", _LAST_NIGHT.sub("yesterday night", plain))
    plain = _PART_AS_ADJECTIVE.sub(r"in the \1", plain).replace("in the night", "at night")
    plain = _BEFORE.sub(r"between 12am and \1", _AFTER.sub(r"between \1 and 11:59pm", plain))
    cursor = cursor_over(plain)
    phrases = [run.whole for run in time_runs(cursor)]
    if not phrases:
        return name, None
    found = TimeFilter(view, " ".join(typed(cursor, phrase) for phrase in phrases))
    context = PhraseContext(view.user.zone, view.said_at, view.user.holiday_region)
    try:
        _add(found, [clause for phrase in phrases for clause in phrase.clauses], context)
    except ScheduleError:
        return name, None
    for phrase in reversed(phrases):
        plain = f"{plain[: cursor.tokens[phrase.start].start]} {plain[end_of(cursor, phrase) :]}"
    return " ".join(plain.split()), found


def _add(found: TimeFilter, clauses: Sequence[Clause], context: PhraseContext) -> None:
    first = context.today
    found.repeats = any(isinstance(clause, Every) for clause in clauses)
    for clause in _with_dates_merged(clauses):
        match clause:
            case Dates():
                _add_dates(found, clause, context)
            case Start(point) if point.dates:
                first = find_span(point.dates, context)[0]
                found.days.append((first, find_span(point.dates, context)[1]))
            case End(point) if point.dates:
                found.days[-1:] = [(first, find_span(point.dates, context)[1])]
            case Lasting(length):
                found.days.append((first, context.shift(first, length)))
            case Offset(length) if length.on_calendar:
                found.days.append((context.shift(first, length),) * 2)
            case At(clocks):
                for clock in clocks:
                    found.clocks |= set(clock_times(clock))
                    found.hours |= set(HOURS_OF.get(clock.part or "", ()))
            case PartOfDay(part):
                found.hours |= set(HOURS_OF[part])
            case Window():
                found.window = window_ends(clause)
            case Every() | Joint() | Zone() | Flag():
                pass
            case _:
                raise ScheduleError


def clock_times(clock: ClockTime) -> list[time]:
    """Each time of day that it can mean."""
    halves = {"am": (0,), "pm": (12,), "midnight": (0,), None: (0, 12)}
    hours = [clock.hour % 12 + half for half in halves.get(clock.clue, ())] or [clock.hour]
    return [time_at((hour * 60 + clock.minute - clock.early) * 60) for hour in hours]


def _with_dates_merged(clauses: Sequence[Clause]) -> list[Clause]:
    """As "Friday" and "next week" are one day, wherever they stand."""
    merged: list[Clause] = []
    for clause in clauses:
        last = merged[-1] if merged else None
        both = last.merge(clause) if isinstance(last, Dates) and isinstance(clause, Dates) else None
        merged[len(merged) - bool(both) :] = [both or clause]
    return merged


def _add_dates(found: TimeFilter, dates: Dates, context: PhraseContext) -> None:
    if dates.filled() == {"weekdays"}:
        found.weekdays |= set(dates.weekdays)
        if found.repeats or (dates.plural and len(dates.weekdays) == 1):
            return
    elif dates.filled() <= {"month_days", "scope"}:
        found.month_days |= set(dates.month_days)
    singles = single_dates(dates)
    if len(dates.weekdays) > 1 and not dates.order:
        singles = [
            replace(dates, weekdays=(day,), plural=False, weekend=False) for day in dates.weekdays
        ]
    found.days += [find_span(single, context) for single in singles]
