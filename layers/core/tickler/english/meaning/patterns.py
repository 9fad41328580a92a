"""The patterns of dates on which a group repeats."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date

from tickler.english.grammar.clauses import (
    At,
    Dates,
    Every,
    EveryNth,
    Length,
    PartOfDay,
    Start,
    Step,
    TimesPer,
    Window,
)
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.dates import check_days_exist, normalise_dates
from tickler.english.meaning.groups import ClauseGroup, conflicting
from tickler.recurrence.days import ALL_WEEK, WORKDAYS, CalendarUnit, Days
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.formatting import WEEKDAY_NAMES, say_ordinal

# Beyond ten years, the search for a next time could give up too soon.
LONGEST_CYCLE: dict[CalendarUnit, int] = {"day": 3660, "week": 522, "month": 120, "year": 10}


@dataclass(frozen=True)
class Pattern:
    """Days, and how often they come round, before the cycle is tied to a first date."""

    days: Days
    unit: CalendarUnit = "day"
    count: int = 1


def find_patterns(group: ClauseGroup, context: PhraseContext, first_day: date) -> list[Pattern]:
    """`first_day` supplies the weekday or date where none is named."""
    every = _frequency(group, context)
    patterns = []
    for said in group.dates or [Dates()]:
        dates, own = _resolve_nth(
            normalise_dates(said, context), every, group.one(EveryNth), context
        )
        patterns += _patterns(dates, own, group, context, first_day)
    return patterns


def check_cycle(unit: CalendarUnit, count: int) -> None:
    if count < 1:
        raise ScheduleError(f'It cannot repeat every 0 {unit}s. Try "every {unit}".')
    if count > LONGEST_CYCLE[unit]:
        raise ScheduleError("The longest gap between repeats is 10 years.")


def _frequency(group: ClauseGroup, context: PhraseContext) -> Every:
    """The longest frequency said: "daily, every other week" fills the other weeks."""
    said = set(group.all(Every)) - {Every()}
    if len(said) > 1:
        said -= {Every("day")}
    if len(said) > 1 and Every("week") in said and any(every.unit is None for every in said):
        said -= {Every("week")}
    if len(said) > 1:
        raise conflicting("ways to repeat")
    every = said.pop() if said else Every()
    if every.note:
        context.note(every.note)
    return every


def _resolve_nth(
    dates: Dates, every: Every, nth: EveryNth | None, context: PhraseContext
) -> tuple[Dates, Every]:
    """Choose between the two meanings of "every second Tuesday"."""
    if nth is None or dates.months or dates.scope or every.unit or len(dates.order) != 1:
        return dates, every
    name, position = WEEKDAY_NAMES[dates.weekdays[0]], say_ordinal(nth.position)
    if dates.any_of:
        context.note(f"I took that as the {position} of those days in each month.")
        return dates, every
    by_month, by_weeks = f"the {position} {name} of each month", f"every {nth.position} weeks"
    if nth.position == 2 or nth.position > 5:
        context.note(f'I took "every {position} {name}" as {by_weeks}, not {by_month}.')
        return replace(dates, order=()), Every("week", nth.position)
    if nth.position > 1:
        context.note(f'I took "every {position} {name}" as {by_month}, not {by_weeks}.')
    return dates, every


def _patterns(
    dates: Dates, every: Every, group: ClauseGroup, context: PhraseContext, first_day: date
) -> list[Pattern]:
    dates = _shifted_in_month(dates) or dates
    if dates.holiday:
        raise ScheduleError("Easter moves each year, so I can only set it for one year at a time.")
    if dates.shift or dates.period or dates.which or dates.year or dates.in_week:
        raise ScheduleError(
            'That mixes a repeat with a single date. Try "every Monday starting 3 March".'
        )
    unit = every.unit or _implied_unit(dates, every, group)
    check_cycle(unit, every.count)
    if (dates.month_days or dates.order) and not group.has(Every, EveryNth) and not dates.months:
        context.note('I took that as every month, not just once ("of next month").')
    count, counted = every.count, bool(dates.month_days or dates.order)
    if every.quarters and count == 3 and counted and not dates.months:
        if group.has(Start) and first_day.day in dates.month_days:
            context.note("I took every 3 months from the start, not calendar quarters.")
        else:
            dates, count = replace(dates, months=_quarter_months(dates, context)), 1
    if not (dates.weekdays or counted):
        dates = _fill_days(dates, unit, group, first_day)
    elif unit == "week" and counted:
        raise conflicting("ways to repeat")
    elif unit in ("month", "year") and not (
        counted or dates.plural or dates.weeks or dates.months or Every() in group.clauses
    ):
        name = WEEKDAY_NAMES[dates.weekdays[0]]
        raise ScheduleError(f'Which {name}? Try "the first {name} of every month".')
    return [Pattern(days, unit, count) for days in to_days(dates, unit, count, group, context)]


def _shifted_in_month(dates: Dates) -> Dates | None:
    """Turn "2 days before the end of the month" into a day of each month, if every month has it."""
    shift = dates.shift
    if shift is None or dates.filled() - {"scope", "months", "onto"} != {"month_days", "shift"}:
        return None
    # Day 0 is the last of the month before, so that the days can be counted without a gap.
    said = dates.month_days[0]
    day = said + (said < 0) + shift.days
    if shift != Length(days=shift.days) or said > 28 or not -28 < day <= 28:
        return None
    if dates.months and (day > 0) != (said > 0):
        return None
    if dates.onto:
        first = day if shift.days > 0 else day - 6
        week = tuple(range(first, first + 7))
        moved = replace(dates, month_days=week, weekdays=dates.onto, shift=None, onto=())
        return moved if 1 <= first <= 22 else None
    return replace(dates, month_days=(day - (day <= 0),), shift=None)


def _implied_unit(dates: Dates, every: Every, group: ClauseGroup) -> CalendarUnit:
    if dates.month_days or dates.order:
        return "year" if dates.months or dates.scope == "year" else "month"
    if dates.weekdays:
        if every.count > 1 and dates.weekdays == WORKDAYS:
            raise ScheduleError('Which days? Try "every Monday, Wednesday and Friday".')
        return "week"
    if group.has(PartOfDay, Step) or (group.has(At) and not group.has(Every)):
        return "day"
    if dates.months:
        return "year"
    raise ScheduleError('How often? Try "every day at 9am" or "every Monday".')


def _quarter_months(dates: Dates, context: PhraseContext) -> tuple[int, ...]:
    context.note("I took calendar quarters, not every 3 months from now.")
    positions = dates.month_days or dates.order
    if min(positions) < 0 < max(positions):
        raise conflicting("days")
    return (1, 4, 7, 10) if positions[0] > 0 else (3, 6, 9, 12)


def _fill_days(dates: Dates, unit: CalendarUnit, group: ClauseGroup, first_day: date) -> Dates:
    if dates.scope:
        raise ScheduleError('Which day? Try "the 15th of every month".')
    window = group.one(Window)
    if unit == "day":
        return replace(dates, weekdays=WORKDAYS) if window and window.assumed else dates
    if (
        Every("day") in group.clauses
        or group.has(Step)
        or (Every() in group.clauses and group.has(PartOfDay))
    ):
        return replace(dates, weekdays=ALL_WEEK)
    if unit == "week" or dates.weeks:
        return replace(dates, weekdays=(first_day.weekday(),))
    months = dates.months or ((first_day.month,) if unit == "year" else ())
    return replace(dates, months=months, month_days=(first_day.day,))


def to_days(
    dates: Dates, unit: CalendarUnit, count: int, group: ClauseGroup, context: PhraseContext
) -> list[Days]:
    weekdays = () if dates.weekdays == ALL_WEEK and count == 1 else dates.weekdays
    if (
        not dates.months
        and (dates.scope == "year" or unit == "year")
        and (dates.order or dates.month_days)
    ):
        return _in_year(dates)
    skips = group.has_flag("skip_short_months")
    check_days_exist(dates, in_every_month=not skips)
    if dates.order:
        if dates.weekend:
            context.note("I took the weekend as its Saturday, not its Sunday.")
        sets = [dates.weekdays] if dates.any_of else [(weekday,) for weekday in dates.weekdays]
        order = in_order(dates.order)
        return [Days(months=dates.months, weekdays=each, positions=order) for each in sets]
    latest = max(dates.month_days, default=0)
    clamp = latest > 28 and not (dates.months or dates.weekdays or skips)
    if clamp:
        context.note(f"In months with no {say_ordinal(latest)}, I will use the last day.")
    if dates.months == (2,) and dates.month_days == (29,):
        context.note("I took 29 February as leap years only, not the last day of February.")
    return [
        Days(
            months=dates.months,
            weeks=tuple(sorted(set(dates.weeks))),
            month_days=in_order(dates.month_days),
            clamp=clamp,
            weekdays=weekdays,
        )
    ]


def _in_year(dates: Dates) -> list[Days]:
    positions = in_order(dates.order or dates.month_days)
    if dates.month_days and (dates.weekdays or (dates.scope != "year" and max(positions) <= 31)):
        raise ScheduleError('In which month? Try "every year on 15 March".')
    sets = (
        [dates.weekdays] if dates.any_of or not dates.order else [(day,) for day in dates.weekdays]
    )
    return [Days(weekdays=each, positions=positions, within="year") for each in sets]


def in_order(positions: Iterable[int]) -> tuple[int, ...]:
    """Without repeats, and with those that count from the end last."""
    return tuple(sorted(set(positions), key=lambda position: (position < 0, position)))


def check_times_per(group: ClauseGroup, patterns: list[Pattern], times_a_day: int) -> None:
    """Refuse "twice a day" unless two times are named."""
    said = group.one(TimesPer)
    if said is None:
        return
    days = sum(
        len(d.positions or d.month_days or d.weekdays or ALL_WEEK)
        * (len(d.months) if d.months and said.unit == "year" else 1)
        for d in (pattern.days for pattern in patterns)
    )
    if said.count != times_a_day * (1 if said.unit in ("day", "hour", "minute") else days):
        raise ScheduleError(
            f"When are the {said.count} times each {said.unit}? Name them, as in "
            '"twice a day at 8am and 8pm" or "twice a week on Monday and Thursday".'
        )
