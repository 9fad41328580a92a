"""A job's new schedule, from a phrase that may give only its days, its time or its interval.

Such a phrase leaves the rest as it was. One that gives both days and times replaces it all.
"""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time, timedelta
from itertools import islice

from tickler.domain.job import Job
from tickler.domain.spans import INSTANT
from tickler.domain.view import View
from tickler.english.amending import clauses_of, half_of_day, read_amended
from tickler.english.cron import is_cron
from tickler.english.grammar import clauses
from tickler.english.grammar.phrase import read_clauses
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.relative import with_warnings
from tickler.english.rrule.text import is_rrule
from tickler.english.time_filter import TimeFilter
from tickler.english.times import cursor_for, parse_duration, read_in_context
from tickler.english.tokens import words_of
from tickler.recurrence.days import WORKDAYS, Days
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.formatting import WEEKDAY_NAMES, say_ordinal, say_time
from tickler.recurrence.gaps import NO_GAP, Gap
from tickler.recurrence.instants import as_wall, to_wall
from tickler.recurrence.reading import Reading
from tickler.recurrence.rules import Rule, Steps, Times
from tickler.recurrence.schedule import Schedule
from tickler.recurrence.zones import say_zone

_SHIFT = re.compile(r"(?!in )(.+) (?:later|(earlier))", re.IGNORECASE)
_DAYS = {clauses.Dates, clauses.Every, clauses.EveryNth}
_CLOCK = {clauses.At, clauses.PartOfDay}
_NEUTRAL = {clauses.Zone, clauses.Joint}
_DAY_OF = {"week": "weekdays", "month": "month_days"}
_LIMITS = {clauses.Start, clauses.End, clauses.Lasting, clauses.Except}
# A bare hour is taken in the same half of the day as a job that is this early or this late.
_EARLY, _LATE = time(8), time(16)
_FOLLOWS_CALENDAR = (
    "That reminder follows your calendar, so nothing changed. Move the event there, or give a new "
    'warning, such as "15 minutes before".'
)


def read_new_schedule(view: View, job: Job, phrase: str) -> Reading:
    former, words = job.schedule, f" {' '.join(words_of(phrase))} "
    on_own_clock = " my time " in words or " local time " in words
    keeps_zone = not (job.follows_owner or on_own_clock)
    zone = former.zone if keeps_zone else view.user.zone
    context = PhraseContext(zone, view.said_at, view.user.holiday_region)
    reading = _read_keeping(former.without_moves(), phrase, context)
    if reading.schedule.pinned or not keeps_zone:
        return reading
    schedule, notes = reading.schedule.model_copy(update={"pinned": former.pinned}), reading.notes
    if zone.key != view.user.timezone and not schedule.repeats:
        notes += (f"I took that as {say_zone(zone)}, which the job was on.",)
    return Reading(schedule, notes)


def read_new_part(view: View, job: Job, part: TimeFilter, phrase: str | None) -> Reading | None:
    """The schedule with one of its times of day moved or, with no phrase, dropped.

    None unless the part is some of the times of day, and the phrase gives only others.
    """
    former, clock = job.schedule.without_moves(), phrase and time_of_day(phrase)
    old = _clock_times(former)
    named = {due.astimezone(former.zone).time() for due in islice(part.times(job), len(old))}
    if part.days or part.weekdays or not (named and old) or (phrase and not clock):
        return None
    kept, notes = set(old) - named, tuple[str, ...]()
    if clock:
        half = "pm" if min(named) >= _LATE else "am" if max(named) < time(12) else None
        context = PhraseContext(former.zone, view.said_at, half_day=half)
        daily = read_in_context(f"every day {clock}", context)
        kept, notes = kept | set(_clock_times(daily.schedule)), daily.notes
    return Reading(_at_times(former, tuple(sorted(kept))), notes)


def read_one_time(view: View, job: Job, due: datetime, phrase: str) -> Reading:
    """The series with only this time moved."""
    former, zone = job.schedule, job.schedule.zone
    if former.calendar:
        raise ScheduleError(_FOLLOWS_CALENDAR)
    alone = Schedule(timezone=former.timezone, moments=(to_wall(due, zone),))
    context = PhraseContext(zone, view.said_at, view.user.holiday_region)
    if (clock := time_of_day(phrase)) and alone.moments[0].date() == context.today:
        phrase = f"today {clock}"
    reading = _read(alone, phrase, replace(context, half_day=_half_day(alone)))
    new = reading.moment
    if new != due and next(former.events(new - INSTANT), None) == new:
        raise ScheduleError('It already comes then, so nothing changed. To drop one, say "skip".')
    if former.course and to_wall(new, zone).date() != alone.moments[0].date():
        raise ScheduleError("Each time of a course belongs to its day, so nothing changed.")
    return Reading(former.with_move(due, new, view.now), reading.notes)


def is_only_limits(phrase: str) -> bool:
    """As "starting today" and "until Friday" are."""
    said = _clause_types(phrase) - _NEUTRAL
    return bool(said) and said <= _LIMITS


def time_of_day(phrase: str) -> str | None:
    """The phrase as the grammar reads it, if it gives times of day and no day: "10", "noon"."""
    for worded in () if is_cron(phrase) else (phrase, f"at {phrase}"):
        if (said := _clause_types(worded) - _NEUTRAL) and said <= _CLOCK:
            return worded
    return None


def _clause_types(phrase: str) -> set[type]:
    """What an English phrase speaks of. Nothing, unless all of it can be read."""
    with suppress(ScheduleError):
        cursor = cursor_for(phrase)
        said: set[type] = {type(clause) for clause in read_clauses(cursor)}
        if cursor.done and not (is_cron(phrase) or is_rrule(phrase)):
            return said
    return set()


def _read_keeping(former: Schedule, phrase: str, context: PhraseContext) -> Reading:
    """The new schedule, with the former's warnings, steps or counting unless it has its own."""
    said = _clause_types(phrase) - _NEUTRAL
    if former.calendar or clauses.FromCalendar in said:
        return _read_for_calendar(former, phrase, context)
    if (longer := phrase.removesuffix(" longer")) != phrase:
        if former.repeats:
            return _extended(former, parse_duration(longer))
        phrase = f"{longer} later"
    if is_only_limits(phrase) and former.repeats:
        return read_amended([former.describe(), phrase], context)
    if said == {clauses.Warnings}:
        return _with_more_warnings(former, phrase, context)
    if said & {clauses.Phases, clauses.AfterDone} and (former.course or former.after_done):
        return read_amended([former.describe(), phrase], context)
    kept = {"warnings": (), "all_day": False, "course": None, "after_done": None}
    plain = former.model_copy(update=kept)
    if former.after_done and not plain.next_after(context.now):
        overdue = to_wall(former.next_after(context.now) or context.now, former.zone)
        plain = plain.model_copy(update={"moments": (overdue,)})
    if former.course and clauses.Dates in said and clauses.Every not in said:
        raise ScheduleError(
            'Its steps belong to dates, so nothing changed. To move day 1, give it "starting '
            'tomorrow". To end it, delete it.'
        )
    reading = _read(plain, phrase, replace(context, half_day=_half_day(plain)))
    new = reading.schedule
    if new.warnings or new.course or new.after_done:
        return reading
    changes: dict[str, object] = {}
    if former.course and new.rules:
        changes = {"course": former.course}
    elif former.warnings and not new.is_interval:
        changes = {"warnings": former.warnings, "all_day": former.all_day and not said & _CLOCK}
    elif (gap := former.after_done) and not new.repeats:
        at = as_wall(new.moments[0], new.zone).time() if gap.at and said <= _CLOCK else gap.at
        changes = {"after_done": gap.model_copy(update={"at": at})}
    schedule = new.model_copy(update=changes)
    if schedule.warnings and schedule.next_after(context.now) is None:
        note = "Its warnings would be past, so it comes at the time itself."
        return Reading(new, (*reading.notes, note))
    return Reading(schedule, reading.notes)


def _read_for_calendar(former: Schedule, phrase: str, context: PhraseContext) -> Reading:
    """Other events, or other warnings of the same ones. After "warning", they are added."""
    said, kept = _clause_types(phrase) - _NEUTRAL, tuple[Gap, ...]()
    if clauses.FromCalendar in said:
        phrases = [former.describe(), phrase] if former.calendar else [phrase]
    elif said == {clauses.Warnings}:
        phrases, kept = [former.describe(), phrase], former.warnings
    else:
        forms = (f"warning {phrase}", f"warning {phrase} before")
        readable = [each for each in forms if _clause_types(each) - _NEUTRAL == {clauses.Warnings}]
        if not readable or _SHIFT.fullmatch(phrase):
            raise ScheduleError(_FOLLOWS_CALENDAR)
        phrases = [former.describe(), readable[0]]
    reading = read_amended(phrases, context)
    new, old = reading.schedule.calendar, former.calendar
    changes = {
        "warnings": tuple(dict.fromkeys((*reading.schedule.warnings, *kept))),
        # With its events, its skips can follow it.
        "calendar": old if old and new and old.words == new.words else new,
    }
    return Reading(reading.schedule.model_copy(update=changes), reading.notes)


def _extended(former: Schedule, by: timedelta) -> Reading:
    if former.end is None or former.course:
        raise ScheduleError(
            "It has no end that I can move, so nothing changed. "
            'Give it one, such as "until Friday", or give all of its steps.'
        )
    return Reading(former.model_copy(update={"end": former.end + by}))


def _with_more_warnings(former: Schedule, phrase: str, context: PhraseContext) -> Reading:
    """A job with none keeps its own time."""
    said = next(each for each in clauses_of(phrase) if isinstance(each, clauses.Warnings))
    events = former.without_warnings()
    added = with_warnings(events, said, context, is_timed=not former.all_day)
    gaps = dict.fromkeys((*added.warnings, *(former.warnings or [NO_GAP])))
    return Reading(added.model_copy(update={"warnings": tuple(gaps)}), tuple(context.notes))


def _read(former: Schedule, phrase: str, context: PhraseContext) -> Reading:
    if shift := _SHIFT.fullmatch(phrase):
        return _shifted(former, parse_duration(shift[1]) * (-1 if shift[2] else 1), context)
    if (half := half_of_day(phrase)) and len(old := _clock_times(former)) == 1:
        phrase = f"{old[0].hour % 12 or 12}:{old[0].minute:02}{half}"
    if clock := time_of_day(phrase):
        return _with_new_time(former, clock, context)
    phrase = _with_former_days(former, phrase, context)
    said = _clause_types(phrase) - _NEUTRAL - _LIMITS
    if said and said <= _DAYS:
        return _with_new_days(former, phrase, context)
    if former.rules and former.is_interval and said - {clauses.Window} == {clauses.Step}:
        reading = read_in_context(phrase, context)
        return _with_new_interval(former, reading, has_hours=clauses.Window in said)
    if len(old := _clock_times(former)) == 1:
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
    moved = [datetime.combine(day, each) + by for each in _clock_times(former)]
    if not moved or any(each.date() != day for each in moved):
        raise ScheduleError(
            f"I can't move {former.describe()} by that much, so nothing changed. "
            'Give its whole new schedule, such as "every Friday at 9am".'
        )
    return Reading(_at_times(former, tuple(each.time() for each in moved)))


def _with_new_time(former: Schedule, clock: str, context: PhraseContext) -> Reading:
    if not former.repeats:
        day = Reading(former).moment.astimezone(context.zone).date()
        return read_in_context(f"{day} {clock}" if day > context.today else clock, context)
    daily = read_in_context(f"every day {clock}", context)
    old, new = _clock_times(former), _clock_times(daily.schedule)
    if not (old and new) or len(old) > 1 == len(new):
        raise _needs_whole_schedule(former)
    zone = {"timezone": daily.schedule.timezone, "pinned": daily.schedule.pinned}
    return Reading(_at_times(former, new).model_copy(update=zone), daily.notes)


def _with_new_days(former: Schedule, phrase: str, context: PhraseContext) -> Reading:
    old, timings = _clock_times(former), {rule.at for rule in former.rules}
    # The last of its times is the likeliest to be still ahead, if the day is today.
    at_old_time = replace(context, default_time=max(old, default=context.default_time), notes=[])
    try:
        reading = read_in_context(phrase, at_old_time)
    except ScheduleError:
        return read_in_context(phrase, context)
    if len(old) == 1:
        return _with_limits_of(former, reading.schedule, reading.notes)
    if old:
        schedule = _at_times(reading.schedule, old)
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


def _at_times(schedule: Schedule, times: tuple[time, ...]) -> Schedule:
    """The same days at these times of day."""
    days = sorted({moment.date() for moment in schedule.moments})
    changes = {
        "rules": tuple(Rule(days=rule.days, at=Times(times=times)) for rule in schedule.rules),
        "moments": tuple(datetime.combine(day, each) for day in days for each in times),
        "cron": None,
    }
    return schedule.model_copy(update=changes)


def _half_day(schedule: Schedule) -> str | None:
    if not (times := _clock_times(schedule)):
        return None
    return "pm" if min(times) >= _LATE else "am" if max(times) < _EARLY else None


def _needs_whole_schedule(former: Schedule) -> ScheduleError:
    return ScheduleError(
        f"That job has more than one time of day ({former.describe()}), so nothing changed. "
        'Name the one to move, as in "move the 9pm to 10pm", or give its whole new schedule.'
    )


def _clock_times(schedule: Schedule) -> tuple[time, ...]:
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
