"""A schedule from a phrase that gives only its days, its time, its interval or a shift.

Such a phrase leaves the rest as it was. One that gives both days and times replaces it all.
"""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time, timedelta

from tickler.english.amending import clauses_of, half_of_day
from tickler.english.cron import is_cron
from tickler.english.grammar import clauses
from tickler.english.grammar.phrase import read_clauses
from tickler.english.meaning.context import PhraseContext
from tickler.english.rrule.text import is_rrule
from tickler.english.times import cursor_for, parse_duration, read_in_context
from tickler.recurrence.days import WORKDAYS, Days
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.formatting import WEEKDAY_NAMES, say_ordinal, say_time
from tickler.recurrence.reading import Reading
from tickler.recurrence.rules import Rule, Steps, Times
from tickler.recurrence.schedule import Schedule

SHIFT = re.compile(r"(?!in )(.+) (?:later|(earlier))", re.IGNORECASE)
_DAYS = {clauses.Dates, clauses.Every, clauses.EveryNth}
CLOCK = {clauses.At, clauses.PartOfDay}
NEUTRAL = {clauses.Zone, clauses.Joint}
_DAY_OF = {"week": "weekdays", "month": "month_days"}
LIMITS = {clauses.Start, clauses.End, clauses.Lasting, clauses.Except}
# A bare hour is taken in the same half of the day as a job that is this early or this late.
_EARLY, LATE = time(8), time(16)


def is_only_limits(phrase: str) -> bool:
    """As "starting today" and "until Friday" are."""
    said = clause_types(phrase) - NEUTRAL
    return bool(said) and said <= LIMITS


def time_of_day(phrase: str) -> str | None:
    """The phrase as the grammar reads it, if it gives times of day and no day: "10", "noon"."""
    for worded in () if is_cron(phrase) else (phrase, f"at {phrase}"):
        if (said := clause_types(worded) - NEUTRAL) and said <= CLOCK:
            return worded
    return None


def clause_types(phrase: str) -> set[type]:
    """What an English phrase speaks of. Nothing, unless all of it can be read."""
    with suppress(ScheduleError):
        cursor = cursor_for(phrase)
        said: set[type] = {type(clause) for clause in read_clauses(cursor)}
        if cursor.done and not (is_cron(phrase) or is_rrule(phrase)):
            return said
    return set()


def read_against(former: Schedule, phrase: str, context: PhraseContext) -> Reading:
    if shift := SHIFT.fullmatch(phrase):
        return _shifted(former, parse_duration(shift[1]) * (-1 if shift[2] else 1), context)
    if (half := half_of_day(phrase)) and len(old := times_of_day(former)) == 1:
        phrase = f"{old[0].hour % 12 or 12}:{old[0].minute:02}{half}"
    if clock := time_of_day(phrase):
        return _with_new_time(former, clock, context)
    phrase = _with_former_days(former, phrase, context)
    said = clause_types(phrase) - NEUTRAL - LIMITS
    if said and said <= _DAYS:
        return _with_new_days(former, phrase, context)
    if former.rules and former.is_interval and said - {clauses.Window} == {clauses.Step}:
        reading = read_in_context(phrase, context)
        return _with_new_interval(former, reading, has_hours=clauses.Window in said)
    if len(old := times_of_day(former)) == 1:
        context.default_time = old[0]
    return read_in_context(phrase, context)


def _with_former_days(former: Schedule, phrase: str, context: PhraseContext) -> str:
    """The phrase with what it leaves to be understood: a week's day, or that it is weekly."""
    said = [each for each in clauses_of(phrase) if isinstance(each, clauses.Dates | clauses.Every)]
    due = former.next_after(context.now)
    if len(said) != 1 or due is None:
        return phrase
    day, unit = due.astimezone(former.zone).date(), _unit(former)
    its_day = {"week": WEEKDAY_NAMES[day.weekday()], "month": f"the {say_ordinal(day.day)}"}
    match said[0]:
        case clauses.Every(unit=every) if every in its_day and (
            unit == every or not former.repeats
        ):
            return f"{phrase} on {its_day[every]}"
        case clauses.Dates(period=(period, _)) as dates if dates.filled() == {"period"}:
            return f"{its_day[period]} {phrase}" if period in its_day else phrase
        case clauses.Dates(plural=False) as dates if _is_weekly(former) and dates.filled() == {
            "weekdays"
        }:
            return f"every week {phrase}"
        case clauses.Dates(plural=False) as dates if unit and dates.filled() == {_DAY_OF[unit]}:
            return f"every {unit} {phrase}"
    return phrase


def comes_once_a_period(schedule: Schedule) -> bool:
    return _unit(schedule) is not None and not schedule.course


def _is_weekly(schedule: Schedule) -> bool:
    """Whether it comes on a few days of each week, which one weekday is then likely to replace."""
    days = [rule.days for rule in schedule.rules]
    is_plain = all(each == Days(weekdays=each.weekdays) for each in days)
    return is_plain and 0 < sum(len(each.weekdays) or 7 for each in days) < len(WORKDAYS)


def _unit(schedule: Schedule) -> str | None:
    """The "week" or "month" of a series that comes on one day of each."""
    days = schedule.rules[0].days if len(schedule.rules) == 1 else Days()
    if days == Days(weekdays=days.weekdays[:1] or (0,)):
        return "week"
    is_monthly = days == Days(month_days=days.month_days[:1] or (1,), clamp=days.clamp)
    return "month" if is_monthly else None


def _shifted(former: Schedule, by: timedelta, context: PhraseContext) -> Reading:
    if not former.repeats:
        wall = Reading(former).moment.astimezone(context.zone).replace(tzinfo=None) + by
        return read_in_context(f"{wall:%Y-%m-%d} at {say_time(wall.time())}", context)
    day = context.today
    moved = [datetime.combine(day, each) + by for each in times_of_day(former)]
    if not moved or any(each.date() != day for each in moved):
        raise ScheduleError(
            f"I can't move {former.describe()} by that much, so nothing changed. "
            'Give its whole new schedule, such as "every Friday at 9am".'
        )
    return Reading(at_times(former, tuple(each.time() for each in moved)))


def _with_new_time(former: Schedule, clock: str, context: PhraseContext) -> Reading:
    if not former.repeats:
        day = Reading(former).moment.astimezone(context.zone).date()
        return read_in_context(f"{day} {clock}" if day > context.today else clock, context)
    daily = read_in_context(f"every day {clock}", context)
    old, new = times_of_day(former), times_of_day(daily.schedule)
    if not (old and new) or len(old) > 1 == len(new):
        raise _needs_whole_schedule(former)
    zone = {"timezone": daily.schedule.timezone, "pinned": daily.schedule.pinned}
    return Reading(at_times(former, new).model_copy(update=zone), daily.notes)


def _with_new_days(former: Schedule, phrase: str, context: PhraseContext) -> Reading:
    old, timings = times_of_day(former), {rule.at for rule in former.rules}
    # The last of its times is the likeliest to be still ahead, if the day is today.
    at_old_time = replace(context, default_time=max(old, default=context.default_time), notes=[])
    try:
        reading = read_in_context(phrase, at_old_time)
    except ScheduleError:
        return read_in_context(phrase, context)
    if len(old) == 1:
        return _with_limits_of(former, reading.schedule, reading.notes)
    if old:
        schedule = at_times(reading.schedule, old)
    elif len(timings) == 1 and reading.schedule.rules and not former.rrule:
        rules = tuple(
            Rule(days=rule.days, at=at) for rule in reading.schedule.rules for at in timings
        )
        schedule = reading.schedule.model_copy(update={"rules": rules})
    else:
        raise _needs_whole_schedule(former)
    return _with_limits_of(former, schedule, ())


def _with_new_interval(former: Schedule, reading: Reading, *, has_hours: bool) -> Reading:
    old, new = former.rules[0].at, reading.schedule.rules[0].at
    if isinstance(old, Steps) and isinstance(new, Steps) and not has_hours:
        new = new.model_copy(update={"first": old.first, "last": old.last})
    rules = tuple({Rule(days=rule.days, at=new): None for rule in former.rules})
    skip_days = reading.schedule.skip_days or former.skip_days
    schedule = reading.schedule.model_copy(update={"rules": rules, "skip_days": skip_days})
    return _with_limits_of(former, schedule, reading.notes)


def _with_limits_of(former: Schedule, schedule: Schedule, notes: tuple[str, ...]) -> Reading:
    """The series with the former start, end and dates off, unless it has its own."""
    fields = ("start", "end", "skip_dates", "skip_holidays") if schedule.rules else ()
    kept = {name: getattr(schedule, name) or getattr(former, name) for name in fields}
    return Reading(schedule.model_copy(update=kept), notes)


def at_times(schedule: Schedule, times: tuple[time, ...]) -> Schedule:
    """The same days at these times of day."""
    days = sorted({moment.date() for moment in schedule.moments})
    changes = {
        "rules": tuple(Rule(days=rule.days, at=Times(times=times)) for rule in schedule.rules),
        "moments": tuple(datetime.combine(day, each) for day in days for each in times),
        "cron": None,
    }
    return schedule.model_copy(update=changes)


def usual_half_day(schedule: Schedule) -> str | None:
    if not (times := times_of_day(schedule)):
        return None
    return "pm" if min(times) >= LATE else "am" if max(times) < _EARLY else None


def _needs_whole_schedule(former: Schedule) -> ScheduleError:
    return ScheduleError(
        f"That job has more than one time of day ({former.describe()}), so nothing changed. "
        'Give all of its times, as in "9am and 10pm".'
    )


def times_of_day(schedule: Schedule) -> tuple[time, ...]:
    """The times of day that all its days share. None if they differ, or are not named singly."""
    if not schedule.repeats:
        wall = Reading(schedule).moment.astimezone(schedule.zone)
        return (time(wall.hour, wall.minute),)
    if schedule.rrule or schedule.is_interval or any(each.tzinfo for each in schedule.moments):
        return ()
    each_day = {rule.at.times for rule in schedule.rules if isinstance(rule.at, Times)} | {
        tuple(each.time() for each in schedule.moments if each.date() == moment.date())
        for moment in schedule.moments
    }
    return each_day.pop() if len(each_day) == 1 else ()
