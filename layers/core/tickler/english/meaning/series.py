"""The schedule of a phrase that repeats."""

from dataclasses import replace
from datetime import date, datetime, timedelta

from tickler.english.grammar.clauses import (
    At,
    ClockTime,
    Dates,
    End,
    Every,
    EveryNth,
    Except,
    Lasting,
    Lead,
    MinutesPast,
    Offset,
    PartOfDay,
    Point,
    RepeatCount,
    Start,
    Step,
    Window,
)
from tickler.english.meaning.bounds import (
    day_start,
    end_after,
    end_of_period,
    finalise,
    find_end,
    find_start,
)
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.dates import DateRange, find_range, find_span
from tickler.english.meaning.exclusions import with_exceptions
from tickler.english.meaning.groups import ClauseGroup, GroupedPhrase, conflicting
from tickler.english.meaning.plans import anchor_cycles, find_plans
from tickler.english.meaning.time_of_day import may_be_in
from tickler.recurrence.errors import REPEAT_EXAMPLE, ScheduleError
from tickler.recurrence.formatting import WEEKDAY_NAMES, say_date
from tickler.recurrence.instants import as_utc, as_wall
from tickler.recurrence.rules import END_OF_DAY, ONE_DAY, Elapsed, Steps
from tickler.recurrence.schedule import Schedule

_END_OF_DAY = ClockTime("11:59pm", 23, 59, clue="24h")
_DOSE_MINUTES = {hours * 60 for hours in (3, 4, 6, 8, 12, 24)}
_PART_STARTS = {
    part: ClockTime(part, hour, clue="24h")
    for part, hour in {"morning": 0, "afternoon": 12, "evening": 17, "night": 17}.items()
}


def find_series(phrase: GroupedPhrase, context: PhraseContext) -> Schedule:
    whole = phrase.whole
    _check_complete(phrase)
    opening, closing = _move_times_to_series(phrase, whole.one(Start), whole.one(End))
    span = _take_span(phrase, context)
    if span and ((opening and opening.point.dates) or (closing and closing.point.dates)):
        raise conflicting("sets of dates")
    if span:
        opening = opening and Start(_on(opening.point, span[0]))
        closing = closing and End(_on(closing.point, span[1]))
    start = find_start(opening.point, closing, context) if opening else span and day_start(span[0])
    first_day = as_wall(start, context.zone).date() if start else context.today
    timed = opening is not None and _names_time(opening.point)
    plans = [
        plan
        for group in phrase.groups
        for plan in find_plans(group, start, timed, first_day, context)
    ]
    schedule = anchor_cycles(plans, start, context)
    schedule = with_exceptions(schedule, whole, context)

    ends = [find_end(closing, start, context)] if closing else []
    if span and not closing:
        ends.append(_end_of_days(span[1], schedule))
    if lasting := whole.one(Lasting):
        ends.append(end_of_period(lasting.length, start, context))
    if ends:
        end = min(ends, key=lambda moment: as_utc(moment, context.zone))
        schedule = schedule.model_copy(update={"end": end})
    if count := whole.one(RepeatCount):
        schedule = end_after(schedule, count.times, context.now)
    _note_drift(schedule, context)
    if start is None and not whole.has(Dates):
        _note_first_of_cycle(schedule, context)
    return finalise(schedule, context)


def _note_first_of_cycle(schedule: Schedule, context: PhraseContext) -> None:
    """Said after today's time, "every 6 months" first comes neither today nor in 6 months."""
    cycle = schedule.rules[0].days.cycle
    first = schedule.next_after(context.now) if cycle and cycle.unit != "day" else None
    if cycle and first and (day := as_wall(first, context.zone).date()) != context.today:
        context.note(
            f"I took the first as {say_date(day)}. To wait the whole gap first, add "
            f'"starting in {cycle.count} {cycle.unit}s".'
        )


def _note_drift(schedule: Schedule, context: PhraseContext) -> None:
    """Doses "every 12 hours from 8pm" look like fixed clock times, until the clocks change."""
    at, zone = schedule.rules[0].at, context.zone
    if not isinstance(at, Elapsed) or at.minutes not in _DOSE_MINUTES:
        return
    last = as_utc(schedule.end, zone) if schedule.end else at.first + timedelta(days=365)
    samples = (at.first + (last - at.first) * (n / 12) for n in range(13))
    if len({moment.astimezone(zone).utcoffset() for moment in samples}) > 1:
        context.note(
            "I took those as elapsed hours, so the times will move when the clocks change. "
            'For fixed times, name them: "every day at 8am and 8pm".'
        )


def _check_complete(phrase: GroupedPhrase) -> None:
    whole = phrase.whole
    if whole.has(Offset, Lead):
        raise ScheduleError(
            'That mixes a repeat with a single time. Try "every day starting in 3 days".'
        )
    if whole.has(MinutesPast) and not whole.has(Step):
        raise ScheduleError(
            'Past which hour? Try "half past 7" or "every hour at 30 minutes past".'
        )
    only_start = whole.has(Start) and not whole.has(End, Lasting, RepeatCount, Except)
    says_how_often = whole.has(Every, EveryNth, Step, Dates) or any(
        p.plural for p in whole.all(PartOfDay)
    )
    timed = whole.has(At, PartOfDay) or (
        whole.has(Lasting) and any(start.point.clock for start in whole.all(Start))
    )
    if not says_how_often and (only_start or not timed):
        raise ScheduleError(f"That does not say how often. {REPEAT_EXAMPLE}")


def _names_time(point: Point) -> bool:
    elapses = point.offset is not None and (
        point.offset.seconds > 0 or not point.offset.on_calendar
    )
    return bool(point.clock or point.part) or elapses


def _on(point: Point, day: date) -> Point:
    return replace(point, dates=Dates(year=day.year, months=(day.month,), month_days=(day.day,)))


def _move_times_to_series(
    phrase: GroupedPhrase, start: Start | None, end: End | None
) -> tuple[Start | None, End | None]:
    """Move to the series a time that was read with its start or end but belongs to it."""
    group = phrase.groups[-1]
    if group.has(Step):
        return _move_bounds_to_window(group, start, end)
    clock = end and end.point.clock
    # The "at 10" of "every night until Sunday at 10" says when in the night.
    other_part = any(not (clock and may_be_in(clock, p.name)) for p in group.all(PartOfDay))
    timed = group.has(At) or other_part or (start is not None and _names_time(start.point))
    if end and end.point.dates and _names_time(end.point) and not timed:
        group.clauses += end.point.time_clauses()
        end = replace(end, point=Point(end.point.dates))
    if start and (start.point.clock or start.point.part):
        if not group.has(At):
            group.clauses += start.point.time_clauses()
        if start.point.dates is None and not phrase.whole.has(At):
            return None, end
        if not start.point.clock:
            start = Start(
                replace(start.point, clock=_PART_STARTS[start.point.part or ""], part=None)
            )
    return start, end


def _move_bounds_to_window(
    group: ClauseGroup, start: Start | None, end: End | None
) -> tuple[Start | None, End | None]:
    first = start.point.clock if start and start.point.dates is None else None
    last = end.point.clock if end and end.point.dates is None else None
    names_days = group.has(Every) or any(not d.period and not d.months for d in group.dates)
    if group.has(Window) or not ((first and last) or ((first or last) and names_days)):
        return start, end
    if first is None:
        raise ScheduleError('From what time? Try "every hour from 9am to 6pm on weekdays".')
    if last is None and first.clue is None:
        raise ScheduleError('Is that am or pm? Try "every 2 hours from 9am to 9pm".')
    group.clauses.append(Window(first, last or _END_OF_DAY))
    return None, None if last else end


def _take_span(phrase: GroupedPhrase, context: PhraseContext) -> DateRange | None:
    """The dates of "every hour tomorrow" or "weekdays next month", which bound the series."""
    group = phrase.groups[0]
    if len(phrase.groups) > 1 or len(group.dates) != 1:
        return None
    dates = group.dates[0]
    if _is_run_of_dates(dates, group):
        group.dates = [Dates(weekdays=dates.weekdays, plural=True)] if dates.weekdays else []
        first, last = (
            replace(dates, weekdays=(), month_days=(dates.month_days[end],)) for end in (0, -1)
        )
        return find_range(first, last, context)
    stepping = group.has(Step) and not group.has(Every)
    one_date = bool(dates.numeric) or len(dates.month_days) == len(dates.months) == 1
    day_period = dates.period is not None and dates.period[0] == "day"
    one_weekday = dates.which and dates.weekdays and not dates.plural
    daily_weekend = dates.weekend and dates.which and Every("day") in group.clauses
    if daily_weekend or (stepping and (day_period or one_weekday or one_date or dates.shift)):
        group.dates = []
        return find_span(dates, context)
    if dates.which and dates.plural:
        dates = replace(dates, which=None, period=("week", int(dates.which != "this")))
    if day_period or not (dates.period or dates.year):
        if stepping and dates.filled() == {"weekdays"} and not (dates.plural or dates.weekend):
            name = WEEKDAY_NAMES[dates.weekdays[0]]
            context.note(f'I took that as every {name}, not just "this {name}".')
        return None
    if not group.has(Step) and (one_date or any(e.unit == "year" for e in group.all(Every))):
        return None
    group.dates = [replace(dates, period=None, year=None)]
    months = dates.months if len(dates.months) == 1 else ()
    return find_span(Dates(period=dates.period, year=dates.year, months=months), context)


def _is_run_of_dates(dates: Dates, group: ClauseGroup) -> bool:
    """Whether "12-15 March" bounds a series, as it does after "daily" but not after "yearly"."""
    units = {every.unit for every in group.all(Every)} - {None}
    dated = dates.ranged and (len(dates.months) == 1 or dates.period is not None)
    return dated and units <= {"day", "week"} and bool(units or dates.weekdays or group.has(Step))


def _end_of_days(last: date, schedule: Schedule) -> datetime:
    at = schedule.rules[0].at
    if isinstance(at, Steps) and at.overnight:
        return datetime.combine(last + ONE_DAY, at.last)
    return datetime.combine(last, END_OF_DAY)
