"""The times of a series that steps through the day: "every 2 hours from 9am to 5pm"."""

from dataclasses import replace
from datetime import datetime, timedelta

from tickler.english.grammar.clauses import At, Length, MinutesPast, PartOfDay, Step, Window
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.groups import ClauseGroup
from tickler.english.meaning.time_of_day import resolve_window
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.instants import as_utc
from tickler.recurrence.rules import Elapsed, Steps, time_at

TOO_OFTEN = 'I can repeat at most once a minute. Try "every minute".'
_LONGEST_STEP = timedelta(days=366)
# From this size, steps are likely to be doses, and it matters where they are counted from.
_NOTED_MINUTES = 180


def step_minutes(seconds: int) -> int:
    if seconds < 60:
        raise ScheduleError(TOO_OFTEN)
    if seconds % 60:
        raise ScheduleError('I can only repeat in whole minutes. Try "every 2 minutes".')
    if seconds > _LONGEST_STEP.total_seconds():
        raise ScheduleError('That is over a year. Say it in days or months: "every 18 months".')
    return seconds // 60


def find_steps(
    group: ClauseGroup,
    step: Step,
    start: datetime | None,
    timed_start: bool,
    context: PhraseContext,
) -> Steps | Elapsed:
    """`timed_start` says that the start names its time, from which the steps then count."""
    minutes = step_minutes(step.seconds)
    window, marks = group.one(Window), group.one(MinutesPast)
    if group.has(At) or (group.has(PartOfDay) and not window):
        raise ScheduleError(
            'From when to when? Try "every 2 hours from 8am to noon" or '
            '"every 8 hours starting at 6am".'
        )
    past = marks.minutes if marks and marks.minutes != (0,) else ()
    if marks and (
        (minutes % 60 and (past or not step.on_clock))
        or not (window or step.on_clock)
        or 60 in past
    ):
        raise ScheduleError(
            'Minutes past the hour need hourly steps: "every hour at 15 minutes past".'
        )
    if window:
        if part := group.one(PartOfDay):
            window = replace(window, first=replace(window.first, part=part.name))
        first, last = map(time_at, resolve_window(window, context))
        past = past or ((0,) if marks and first.minute and not minutes % 60 else ())
        return Steps(minutes=minutes, first=first, last=last, past=past)
    if step.on_clock and (marks or not timed_start):
        if minutes >= _NOTED_MINUTES:
            every = f"{minutes // 60} hours"
            context.note(f'I counted every {every} from midnight, not from now ("starting now").')
        return Steps(minutes=minutes, past=past)
    if start and timed_start:
        first_instant = as_utc(start, context.zone)
    elif start and start.date() != context.today:
        first_instant = as_utc(datetime.combine(start.date(), context.default_time), context.zone)
    else:
        first_instant = context.add(context.now.replace(second=0), Length(seconds=step.seconds))
    return Elapsed(minutes=minutes, first=first_instant)
