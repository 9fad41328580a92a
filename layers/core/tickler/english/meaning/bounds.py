"""Where a series starts and ends."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import islice

from tickler.english.grammar.clauses import End, Length, Point
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.dates import find_span, share_month
from tickler.english.meaning.once import at_seconds, next_wall, second_occurrence
from tickler.english.meaning.time_of_day import PART_TIMES, resolve_clocks
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.formatting import say_date, say_time
from tickler.recurrence.instants import as_utc, as_wall
from tickler.recurrence.rules import END_OF_DAY, MIDNIGHT, ONE_DAY, Elapsed, Rule, Steps, seconds_of
from tickler.recurrence.schedule import YEARS, Schedule

NEVER = "That would never happen: no date or time fits all of it."
MAX_OCCURRENCES = 1000
SECOND = timedelta(seconds=1)


def find_start(point: Point, end: End | None, context: PhraseContext) -> datetime:
    if point.offset is not None:
        moment = context.add(context.now.replace(second=0), point.offset)
        return moment if moment.tzinfo else day_start(moment.date())
    seconds = _time_of(point, context, context.wall if point.dates is None else None)
    if point.dates is None:
        wall = next_wall(seconds or 0, context)
        if wall.date() > context.today and wall.time() != MIDNIGHT:
            said = say_time(wall.time())
            context.note(f'I took the start as tomorrow at {said}, not "today at {said}".')
        return wall
    dates = share_month(point.dates, end.point.dates) if end and end.point.dates else point.dates
    if end and end.point.dates and end.point.dates.year and dates.months and not dates.year:
        wraps = bool(end.point.dates.months) and dates.months > end.point.dates.months
        dates = replace(dates, year=end.point.dates.year - wraps)
    wall = at_seconds(find_span(dates, context)[0], seconds or 0)
    return (
        second_occurrence(wall, context) if point.clock and point.clock.second_occurrence else wall
    )


def find_end(end: End, start: datetime | None, context: PhraseContext) -> datetime:
    point = end.point
    if point.offset is not None:
        return context.add(context.now, point.offset)
    since = max(context.wall, as_wall(start, context.zone)) if start else context.wall
    about_today = point.dates is None or point.dates.period == ("day", 0)
    seconds = _time_of(point, context, since if about_today else None)
    if point.dates is None:
        return next_wall(seconds or 0, context, since)
    first, last = find_span(point.dates, context, lambda day: day >= since.date())
    if not (end.whole or point.dates.weekend or first == last or first <= since.date()):
        context.note(f"I took the end as {say_date(first)}, not {say_date(last)}.")
        last = first
    if seconds is None:
        return datetime.combine(last, END_OF_DAY)
    wall = at_seconds(last, seconds)
    return (
        second_occurrence(wall, context) if point.clock and point.clock.second_occurrence else wall
    )


def _time_of(point: Point, context: PhraseContext, since: datetime | None) -> int | None:
    if point.clock:
        after = seconds_of(since.time()) if since else None
        return resolve_clocks([point.clock], context, point.part, after)[0]
    return PART_TIMES[point.part] if point.part else None


def end_of_period(length: Length, start: datetime | None, context: PhraseContext) -> datetime:
    """The end of a period. Its last instant is included only if it runs from now."""
    if start is None or (start.tzinfo and not context.is_ahead(start)):
        return context.add(context.now, length)
    return context.add(start, length) - SECOND


def end_after(schedule: Schedule, count: int, since: datetime) -> Schedule:
    """The schedule, cut off after some occurrences."""
    if count < 1:
        raise ScheduleError("That would never happen: it is set for 0 times.")
    if count > MAX_OCCURRENCES:
        raise ScheduleError(f"I can count up to {MAX_OCCURRENCES} times. Give an end date instead.")
    found = list(islice(schedule.occurrences(since), count))
    if len(found) < count:
        return schedule
    if found[-1].year not in YEARS:
        raise ScheduleError(f"That runs until {found[-1].year}. Leave the count out instead.")
    return schedule.model_copy(update={"end": found[-1]})


def check_days_occur(schedule: Schedule, since: datetime) -> None:
    """Refuse days that never come, with one search for all the rules that share them."""
    rules = tuple({rule.days: rule for rule in schedule.rules}.values())
    if schedule.model_copy(update={"rules": rules, "end": None}).next_after(since) is None:
        raise ScheduleError(NEVER)


def finalise(schedule: Schedule, context: PhraseContext) -> Schedule:
    """The schedule as it is stored, refused if it never fires.

    Its bounds become whole days where that changes nothing: those read better, in any zone.
    """
    zone, start, end = context.zone, schedule.start, schedule.end
    check_days_occur(schedule, context.now)
    if schedule.next_after(context.now) is None:
        if end and not context.is_ahead(end):
            raise ScheduleError(f"That ended on {say_date(as_wall(end, zone).date())}.")
        raise ScheduleError(NEVER)
    if isinstance(at := schedule.rules[0].at, Elapsed):
        if end and not at.first.second and as_wall(end, zone).time() != END_OF_DAY:
            end = end.replace(second=0)
        return schedule.model_copy(update={"start": None, "end": end and as_utc(end, zone)})
    # A description counts cycles from the start, so moving it must not pass any of the times.
    daily = Schedule(timezone=zone.key, rules=tuple(Rule(at=rule.at) for rule in schedule.rules))
    endless = schedule.model_copy(update={"start": None, "end": None})

    def fires_within(first: datetime, last: datetime, series: Schedule = endless) -> bool:
        found = series.next_after(as_utc(first, zone) - SECOND)
        return found is not None and found <= as_utc(last, zone)

    if start:
        start = as_wall(start, zone).replace(fold=0)
        midnight = day_start(start.date())
        if not (fires_within(midnight, start - SECOND, daily) or _overnight(schedule)):
            start = midnight
    if end:
        instant, day = as_utc(end, zone), as_wall(end, zone).date()
        if not fires_within(instant + SECOND, datetime.combine(day, END_OF_DAY)):
            end = datetime.combine(day, END_OF_DAY)
        elif not fires_within(day_start(day), instant):
            end = datetime.combine(day - ONE_DAY, END_OF_DAY)
        elif not as_wall(end, zone).fold:
            end = as_wall(end, zone)
    return schedule.model_copy(update={"start": start, "end": end})


def day_start(day: date) -> datetime:
    return datetime.combine(day, MIDNIGHT)


def _overnight(schedule: Schedule) -> bool:
    return any(isinstance(rule.at, Steps) and rule.at.overnight for rule in schedule.rules)
