"""A series in phases, and the day from which they count."""

from datetime import date

from tickler.english.grammar.clauses import (
    Clause,
    Dates,
    Every,
    EveryNth,
    Joint,
    Length,
    Phases,
    Point,
    Start,
    Step,
)
from tickler.english.meaning.bounds import NEVER
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.dates import find_span
from tickler.english.meaning.groups import ClauseGroup, conflicting, group_clauses, recurs
from tickler.english.meaning.series import find_series
from tickler.recurrence.course import Course
from tickler.recurrence.errors import CourseError, ScheduleError
from tickler.recurrence.formatting import quote, say_date
from tickler.recurrence.instants import to_wall
from tickler.recurrence.schedule import Schedule

_FURTHEST_START = 270


def find_course(said: Phases, clauses: list[Clause], context: PhraseContext) -> Schedule:
    """`clauses` are the rest of the phrase. With no days of their own they mean every day."""
    if said.is_unfinished:
        last = said.phases[-1].text
        raise CourseError(
            f"I can't tell how long {quote(last)} lasts, so nothing was set. "
            f'End it with "{last} for 3 days", or "{last} onwards".'
        )
    first, rest = _take_day_one(clauses, context)
    if not ClauseGroup(rest).has(Every, EveryNth, Step, Dates):
        rest = [Every("day"), *rest]
    schedule = find_series(group_clauses(rest), context)
    if first is None and said.repeats:
        raise ScheduleError('Which day is day 1? Say "today", a date, or "today is day 5".')
    if first is None:
        first = to_wall(schedule.next_after(context.now) or context.now, context.zone).date()
        if first != context.today:
            context.note('If day 1 is today, change it to "starting today".')
    course = Course(first=first, phases=said.phases, repeats=said.repeats)
    schedule = schedule.model_copy(update={"course": course})
    if schedule.next_after(context.now) is None:
        raise ScheduleError(f"That ended on {say_date(course.last)}." if course.last else NEVER)
    return schedule


def _take_day_one(
    clauses: list[Clause], context: PhraseContext
) -> tuple[date | None, list[Clause]]:
    days: list[Dates] = []
    rest: list[Clause] = []
    is_weekly = any(each in (Every(), Every("week")) for each in clauses)
    for clause in clauses:
        match clause:
            case Dates() if not (recurs(clause) or (is_weekly and clause.filled() == {"weekdays"})):
                days.append(clause)
            case Start(Point(dates=Dates() as dates, clock=clock, part=part)):
                days.append(dates)
                rest += Point(clock=clock, part=part).time_clauses()
            case Start(Point(offset=offset)) if offset and not offset.seconds:
                days.append(Dates(period=("day", 0), shift=offset))
            case _ if clause != Joint(weak=True):
                rest.append(clause)
    # The later is an answer or a correction.
    if len(days) > 2:
        raise conflicting("starts")
    return _day_one(days[-1], context) if days else None, rest


def _day_one(dates: Dates, context: PhraseContext) -> date:
    """A course may have begun already, so "3 January", said on the 4th, is not next year's."""
    day = find_span(dates, context)[0]
    is_far = (day - context.today).days > _FURTHEST_START and not (dates.year or dates.shift)
    return context.shift(day, Length(months=-12)) if is_far and not dates.period else day
