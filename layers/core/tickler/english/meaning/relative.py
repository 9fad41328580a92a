"""Schedules that count from something else: back from an event, or on from a completion."""

from datetime import datetime

from tickler.english.grammar.clauses import (
    AfterDone,
    At,
    Clause,
    Dates,
    FromCalendar,
    Joint,
    Length,
    Notice,
    Offset,
    PartOfDay,
    Start,
    Warnings,
)
from tickler.english.meaning.context import PhraseContext, check_length
from tickler.english.meaning.groups import ClauseGroup, group_clauses
from tickler.english.meaning.once import find_moments, next_wall
from tickler.english.meaning.steps import TOO_OFTEN
from tickler.english.meaning.time_of_day import PART_TIMES, resolve_clocks
from tickler.recurrence.calendar_events import CalendarEvents
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.formatting import say_moment
from tickler.recurrence.gaps import Gap
from tickler.recurrence.instants import as_wall
from tickler.recurrence.reading import Reading
from tickler.recurrence.rules import seconds_of, time_at
from tickler.recurrence.schedule import Schedule

NO_LIMITS = (
    "A reminder from your calendar can be narrowed only by words in the title, as in "
    '"10 minutes before each standup", so nothing was set. To leave out some days, mute it.'
)
_USUAL_WARNING = Gap(minutes=10)
_LONGEST_CALENDAR_WARNING_DAYS = 31


class PastWarning(ScheduleError):
    """An event is still to come, but a warning of it has gone."""

    def __init__(self, sentence: str, rest: Reading) -> None:
        super().__init__(f"{sentence} Give only warnings that are still to come.")
        self.sentence = sentence
        self.rest = rest
        """With the other warnings or, if there are none, at the event's own time."""


def with_warnings(
    events: Schedule, said: Warnings, context: PhraseContext, *, is_timed: bool
) -> Schedule:
    if events.is_interval or events.after_done or events.course:
        raise ScheduleError("Only something with a day and time of its own can have warnings.")
    gaps = warning_gaps(said, context)
    if not is_timed and any(gap.minutes for gap in gaps):
        raise ScheduleError("At what time is it?")
    schedule = events.model_copy(update={"warnings": gaps, "all_day": not is_timed})
    zone, event = events.zone, events.next_after(context.now) or context.now
    times = {gap: gap.before(event, zone) for gap in gaps}
    if max(times.values()) > event:
        raise ScheduleError(
            f"A warning {say_moment(max(times.values()), zone, context.now)} would come after it. "
            'Give its time, as in "an hour before".'
        )
    if not events.repeats and min(times.values()) <= context.now:
        gone = say_moment(min(times.values()), zone, context.now)
        left = tuple(gap for gap, due in times.items() if due > context.now)
        rest = Reading(schedule.model_copy(update={"warnings": left}), tuple(context.notes))
        raise PastWarning(f"The warning for {gone} is in the past.", rest)
    return schedule


def find_calendar(said: FromCalendar, clauses: list[Clause], context: PhraseContext) -> Schedule:
    """`clauses` are the whole phrase."""
    if not all(isinstance(each, FromCalendar | Warnings | Joint) for each in clauses):
        raise ScheduleError(NO_LIMITS)
    warnings = ClauseGroup(clauses).one(Warnings)
    if warnings is None:
        context.note("You did not say how long before, so I took 10 minutes.")
    gaps = warning_gaps(warnings, context) if warnings else (_USUAL_WARNING,)
    days = max(gap.months * 31 + gap.days + gap.minutes / (24 * 60) for gap in gaps)
    if days > _LONGEST_CALENDAR_WARNING_DAYS:
        raise ScheduleError("A warning from your calendar can be at most a month before.")
    calendar = CalendarEvents(words=said.words)
    return Schedule(timezone=context.home.key, calendar=calendar, warnings=gaps)


def warning_gaps(said: Warnings, context: PhraseContext) -> tuple[Gap, ...]:
    return tuple(dict.fromkeys(_gap_of(notice, context) for notice in said.notices))


def find_after_done(said: AfterDone, clauses: list[Clause], context: PhraseContext) -> Schedule:
    """`clauses` are the rest of the phrase, which may say when it first comes."""
    gap = _gap(said.length)
    if not (gap.months or gap.days or gap.minutes):
        raise ScheduleError(TOO_OFTEN)
    first = _first_time(clauses, context)
    if first is None and gap.minutes:
        first = gap.after(context.now.replace(second=0, microsecond=0), context.zone)
    first = first or next_wall(seconds_of(context.default_time), context)
    if not gap.minutes:
        gap = gap.model_copy(update={"at": as_wall(first, context.zone).time()})
    pinned = context.named_zone is not None
    return Schedule(timezone=context.zone.key, pinned=pinned, moments=(first,), after_done=gap)


def _first_time(clauses: list[Clause], context: PhraseContext) -> datetime | None:
    said: list[Clause] = []
    for clause in clauses:
        if isinstance(clause, Start):
            point = clause.point
            said += [point.dates] if point.dates else []
            said += [Offset(point.offset)] if point.offset else []
            said += point.time_clauses()
        elif not isinstance(clause, Joint):
            said.append(clause)
    phrase = group_clauses(said)
    if not (phrase.repeats or ClauseGroup(said).has(At, Dates, Offset, PartOfDay)):
        return None
    moments = () if phrase.repeats else find_moments(phrase, context)
    if len(moments) != 1:
        raise ScheduleError(
            'Counting from the last time takes one first time: "every! 3 days at 6pm from Friday".'
        )
    return moments[0]


def _gap_of(notice: Notice, context: PhraseContext) -> Gap:
    seconds = PART_TIMES.get(notice.part or "")
    if notice.clock:
        seconds = resolve_clocks([notice.clock], context, notice.part, None)[0]
    at = None if seconds is None else time_at(seconds)
    return _gap(notice.length).model_copy(update={"at": at})


def _gap(length: Length) -> Gap:
    check_length(length)
    return Gap(months=length.months, days=length.days, minutes=length.seconds // 60)
