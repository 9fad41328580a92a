"""The days and times of each group of a series, made into rules."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import pairwise

from tickler.english.grammar.clauses import Joint, MinutesPast, Step, Window
from tickler.english.meaning.bounds import SECOND, day_start
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.groups import ClauseGroup, conflicting
from tickler.english.meaning.named_times import named_times
from tickler.english.meaning.patterns import Pattern, check_times_per, find_patterns
from tickler.english.meaning.steps import TOO_OFTEN, find_steps
from tickler.recurrence.days import ALL_WEEK, Cycle, Days
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.formatting import WEEKDAY_NAMES
from tickler.recurrence.instants import as_utc, to_wall
from tickler.recurrence.rules import (
    DAY_SECONDS,
    Elapsed,
    Rule,
    Steps,
    Times,
    Timing,
    seconds_of,
    time_at,
)
from tickler.recurrence.schedule import Schedule

Plan = tuple[Pattern, Timing]


def find_plans(
    group: ClauseGroup, start: datetime | None, timed: bool, first_day: date, context: PhraseContext
) -> list[Plan]:
    if len(windows := group.all(Window)) > 1 and group.has(Joint):
        rest = [clause for clause in group.clauses if not isinstance(clause, Window)]
        parts = (ClauseGroup([*rest, window], group.dates) for window in windows)
        return [
            plan for part in parts for plan in find_plans(part, start, timed, first_day, context)
        ]
    patterns = find_patterns(group, context, first_day)
    through_changes = group.has_flag("through_changes")
    if step := group.one(Step):
        at = find_steps(group, step, start, timed, context)
        if isinstance(at, Steps):
            at = at.model_copy(update={"through_changes": through_changes})
        marks = group.one(MinutesPast)
        check_times_per(group, patterns, len(marks.minutes) if marks else 1)
        return [(pattern, at) for pattern in patterns]
    times = named_times(group, context) or [seconds_of(context.default_time)]
    check_times_per(group, patterns, len(times))
    if any(later - earlier < 60 for earlier, later in pairwise(times)):
        raise ScheduleError(TOO_OFTEN)
    return [
        (
            _night_after(pattern, seconds, context) if seconds >= DAY_SECONDS else pattern,
            Times(times=(time_at(seconds % DAY_SECONDS),), through_changes=through_changes),
        )
        for pattern in patterns
        for seconds in times
    ]


def _night_after(pattern: Pattern, seconds: int, context: PhraseContext) -> Pattern:
    """The dates on which the small hours of a pattern's nights fall."""
    days = pattern.days
    if days.month_days or days.positions:
        if seconds > DAY_SECONDS:
            raise ScheduleError(
                "That night runs into the next date. Name the date on which it falls."
            )
        context.note('I took "midnight" as the start of that day, not its end.')
        return pattern
    if days.weekdays in ((), ALL_WEEK):
        return pattern
    name = WEEKDAY_NAMES[days.weekdays[0]]
    context.note(f"I took that as the night after each day ({name} night), not the night before.")
    weekdays = tuple(sorted((weekday + 1) % 7 for weekday in days.weekdays))
    return replace(pattern, days=days.model_copy(update={"weekdays": weekdays}))


def _joined(plans: list[Plan]) -> list[Plan]:
    """One plan for all the times of the same days."""
    joined: list[Plan] = []
    for pattern, at in plans:
        for index, (other, known) in enumerate(joined):
            if other == pattern and isinstance(at, Times) and isinstance(known, Times):
                times = tuple(sorted({*known.times, *at.times}))
                joined[index] = pattern, at.model_copy(update={"times": times})
                break
        else:
            joined.append((pattern, at))
    if len({at for _, at in joined}) > 1 and any(isinstance(at, Elapsed) for _, at in joined):
        raise conflicting("ways to repeat")
    return joined


def anchor_cycles(plans: list[Plan], start: datetime | None, context: PhraseContext) -> Schedule:
    """A schedule in which each "every other" counts from its first matching time."""
    zone, plans = context.zone, _joined(plans)
    schedule = Schedule(
        timezone=zone.key,
        pinned=context.named_zone is not None,
        rules=tuple(Rule(days=pattern.days, at=at) for pattern, at in plans),
    )
    if start is None and any(pattern.count > 1 for pattern, _ in plans):
        start = day_start(to_wall(schedule.next_after(context.now) or context.now, zone).date())
    at = plans[0][1]
    if start and isinstance(at, Steps) and at.overnight and start == day_start(start.date()):
        start = datetime.combine(start.date(), at.first)
    rules = list(schedule.rules)
    for index, (pattern, at) in enumerate(plans):
        if start and pattern.count > 1:
            alone = schedule.model_copy(update={"rules": (rules[index],)})
            first = alone.next_after(as_utc(start, zone) - SECOND) or context.now
            rules[index] = Rule(days=_in_cycle(pattern, to_wall(first, zone).date()), at=at)
    return schedule.model_copy(update={"rules": tuple(rules), "start": start})


def _in_cycle(pattern: Pattern, first: date) -> Days:
    anchor = first - timedelta(days=first.weekday()) if pattern.unit == "week" else first
    cycle = Cycle(unit=pattern.unit, count=pattern.count, anchor=anchor)
    return pattern.days.model_copy(update={"cycle": cycle})
