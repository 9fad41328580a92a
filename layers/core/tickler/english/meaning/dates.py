"""Which date, or run of dates, some words about days mean."""

from calendar import monthrange
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, timedelta

from tickler.english.grammar.clauses import Dates, Length
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.holidays import easters, resolve_holiday
from tickler.recurrence.days import Days
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.formatting import (
    MONTH_NAMES,
    WEEKDAY_NAMES,
    say_date,
    say_ordinal,
    say_short_date,
)
from tickler.recurrence.instants import to_wall
from tickler.recurrence.rules import ONE_DAY
from tickler.recurrence.schedule import SEARCH_YEARS, YEARS

DateRange = tuple[date, date]
DateFilter = Callable[[date], bool]

_MONTH_FIRST = {"US", "CA", "PH", "PR", "GU", "VI", "CN", "JP", "KR", "TW", "HU"}
_WEEK = timedelta(days=7)
# A date this recently gone may have been meant, though the next one is taken.
_RECENT_PAST = timedelta(days=31)
_SMALL_HOURS_END = 4


def normalise_dates(dates: Dates, context: PhraseContext) -> Dates:
    """The same dates with 03/04 as a month and a day, refused if there is no such day."""
    if dates.note:
        context.note(dates.note)
    dates = resolve_holiday(dates, context)
    if dates.period and dates.period[0] == "quarter":
        ahead = 3 * dates.period[1] - (context.today.month - 1) % 3
        dates = replace(
            dates, period=("month", ahead + 2 * (min(dates.month_days + dates.order) < 0))
        )
    if dates.numeric:
        first, second = dates.numeric
        month_first = second > 12 or (first <= 12 and context.country in (None, *_MONTH_FIRST))
        month, day = (first, second) if month_first else (second, first)
        if first != second and 1 <= min(first, second) <= max(first, second) <= 12:
            context.note(
                f'I took "{first}/{second}" as {day} {MONTH_NAMES[month - 1]}, '
                f"not {month} {MONTH_NAMES[day - 1]}."
            )
        dates = replace(dates, numeric=None, months=(month,), month_days=(day,))
    if not all(1 <= month <= 12 for month in dates.months):
        raise ScheduleError('There is no such month. Try a date such as "3 March".')
    if dates.year is not None and dates.year not in YEARS:
        raise ScheduleError(f"The year {dates.year} is too far away.")
    if not all(1 <= week <= 53 for week in dates.weeks):
        raise ScheduleError("Weeks are numbered from 1 to 53.")
    if 0 in dates.order or 0 in dates.month_days:
        raise ScheduleError("Days are counted from the 1st.")
    return dates


def check_days_exist(dates: Dates, *, in_every_month: bool = True) -> None:
    for day in dates.month_days:
        if abs(day) > 31:
            raise ScheduleError(f"No month has a {say_ordinal(abs(day))} day.")
        short = [month for month in dates.months if day > monthrange(2000, month)[1]]
        if short and in_every_month:
            raise ScheduleError(f"{MONTH_NAMES[short[0] - 1]} has no {say_ordinal(day)}.")
    most = 5 * len(dates.weekdays) if dates.any_of else 5
    if any(abs(position) > most for position in dates.order):
        raise ScheduleError("No month has that many of that day of the week.")


def names_a_day(dates: Dates) -> bool:
    by_period = dates.period is not None and dates.period[0] == "day"
    named = dates.weekdays or dates.month_days or dates.numeric or dates.holiday or by_period
    return bool(named) and len(dates.in_week) < 2


def find_span(dates: Dates, context: PhraseContext, fits: DateFilter | None = None) -> DateRange:
    """The first and last day meant: the first to come that `fits`, if the words allow a choice."""
    fits = fits or (lambda day: day >= context.today)
    dates = normalise_dates(dates, context)
    if dates.shift:
        day = _shifted(dates, dates.shift, context, fits)
        return day, day
    if dates.in_week:
        return _in_week(dates, context, fits)
    if dates.holiday:
        day = _easter(dates, context, fits)
        return day, day
    if not names_a_day(dates):
        return _period(dates, context, fits)
    day = _find_day(_resolve_which(dates, context), context, fits)
    return day, day + ONE_DAY * (dates.weekend and day.weekday() == 5)


def _in_week(dates: Dates, context: PhraseContext, fits: DateFilter) -> DateRange:
    def around(day: date) -> DateRange:
        # Those who name a week by a Sunday mean the one that it begins.
        monday = day - ONE_DAY * ((day.weekday() + 1) % 7 - 1)
        return monday + ONE_DAY * dates.in_week[0], monday + ONE_DAY * dates.in_week[-1]

    day = find_span(replace(dates, in_week=()), context, lambda day: fits(around(day)[1]))[0]
    if day.weekday() == 6:
        context.note(f"I took the week that begins on Monday {say_date(day + ONE_DAY)}.")
    return around(day)


def _easter(dates: Dates, context: PhraseContext, fits: DateFilter) -> date:
    if dates.filled() - {"holiday", "year", "period"} or (dates.period or ("year",))[0] != "year":
        raise ScheduleError('Which day? Try "Easter Sunday" or "2 days before Easter".')
    first, last = stated_period(dates, context) or (context.today, context.today + 105 * _WEEK)
    days = easters(range(first.year, last.year + 1), context)
    return next(filter(fits, days), days[-1])


def find_range(first: Dates, last: Dates, context: PhraseContext) -> DateRange:
    first = share_month(first, last)
    since = _start_if_under_way(first, last, context) or context.today
    start = find_span(first, context, lambda day: day >= since)[0]
    end = find_span(last, context, lambda day: day >= start)[1]
    if end < start:
        raise ScheduleError(f"That ends on {say_date(end)}, before it starts.")
    return start, end


def _start_if_under_way(first: Dates, last: Dates, context: PhraseContext) -> date | None:
    """The start of a range of dates that today falls within, and so is not next year's."""
    if not ((first.months and first.month_days) or first.numeric):
        return None
    today, scratch = context.today, replace(context, notes=[])
    start = find_span(first, scratch, lambda day: day >= today - _RECENT_PAST)[0]
    end = find_span(last, scratch, lambda day: day >= start)[1]
    return start if start < today <= end else None


def share_month(dates: Dates, later: Dates) -> Dates:
    """In "the 12th to the 19th of March", the month is said once for both."""
    counted = dates.month_days or dates.order
    if not counted or dates.in_week or dates.months or dates.period or dates.scope:
        return dates
    period = later.period if later.period and later.period[0] != "day" else None
    return replace(dates, months=later.months, year=later.year, period=period, scope=later.scope)


def _shifted(dates: Dates, shift: Length, context: PhraseContext, fits: DateFilter) -> date:
    base = replace(dates, shift=None, onto=())
    if not names_a_day(base) or (base.month_days and not (base.months or base.period)):
        raise ScheduleError('I can only count from one clear date, as in "2 days before 1 March".')
    by_weekday = not (base.month_days or base.order)

    def moved(day: date) -> date:
        day = context.shift(day, shift)
        for weekday in dates.onto:
            step = 1 if shift.days > 0 else -1
            day += ONE_DAY * step * (step * (weekday - day.weekday()) % 7)
        return day

    def lands(day: date) -> bool:
        return fits(moved(day)) and (day >= context.today or not by_weekday)

    return moved(find_span(base, context, lands)[0])


def _resolve_which(dates: Dates, context: PhraseContext) -> Dates:
    """Turn "next Friday" and "last Friday" into a day of a known week."""
    bare_last = (
        dates.order == (-1,) and dates.filled() == {"order", "weekdays"} and not dates.any_of
    )
    which = "last" if bare_last else dates.which
    if not (which and dates.weekdays) or dates.month_days or dates.period or dates.months:
        return dates
    weekday, today = dates.weekdays[-1], context.today
    passed = weekday < today.weekday()
    if which == "this":
        return dates
    if which == "last":
        ahead = 0 if passed else -1
    elif which in ("coming", "following"):
        ahead = int(weekday <= today.weekday())
    else:
        ahead = 1 if which == "next" else 2
        taken = today + timedelta(days=dates.weekdays[0] - today.weekday()) + ahead * _WEEK
        other = taken - _WEEK if taken - _WEEK > today else taken + _WEEK
        name = "weekend" if dates.weekend else WEEKDAY_NAMES[weekday]
        said = f"next {name}" if which == "next" else f"{name} after next"
        chosen, offered = (say_short_date(day, today) for day in (taken, other))
        context.note(f'I took "{said}" as {chosen}, not {offered}.')
    return replace(dates, order=(), which=None, period=("week", ahead))


def _pattern(dates: Dates, *, one_day: bool) -> Days:
    """The days to search. A weekday beside a date is left out, so that a wrong one is refused."""
    unit = dates.period[0] if dates.period else "year" if dates.year else dates.scope
    if unit == "year" and not dates.months and (dates.month_days or dates.order):
        weekdays = dates.weekdays if dates.order else ()
        return Days(positions=dates.month_days or dates.order, weekdays=weekdays, within="year")
    check_days_exist(dates)
    dated = bool(dates.month_days) or one_day
    if not (dated or dates.order or dates.weeks) and (dates.months or unit in ("month", "year")):
        name = WEEKDAY_NAMES[dates.weekdays[0]]
        raise ScheduleError(f'Which {name}? Try "the first {name} of March".')
    return Days(
        months=dates.months,
        weeks=dates.weeks,
        month_days=dates.month_days,
        clamp=not dates.months,
        weekdays=() if dated else dates.weekdays,
        positions=dates.order,
    )


def _find_day(dates: Dates, context: PhraseContext, fits: DateFilter) -> date:
    bounds = stated_period(dates, context)
    if bounds and dates.filled() == {"period"}:
        return bounds[0]
    pattern = _pattern(dates, one_day=bounds is not None and bounds[0] == bounds[1])
    day = _choose(pattern, bounds, context, fits)
    if dates.weekdays and day.weekday() not in dates.weekdays:
        raise ScheduleError(
            f"{say_date(day)} is a {WEEKDAY_NAMES[day.weekday()]}, not a "
            f"{WEEKDAY_NAMES[dates.weekdays[0]]}. Which day do you mean?"
        )
    if pattern.month_days and day.day < pattern.month_days[0]:
        context.note(
            f"That month has no {say_ordinal(pattern.month_days[0])}, so I took its last day."
        )
    if dates.filled() <= {"weekdays", "which"} and not dates.weekend:
        name = WEEKDAY_NAMES[day.weekday()]
        if day == context.today:
            context.note(f'I took "{name}" as today, not a week from now.')
        elif day == context.today + _WEEK:
            context.note(f'I took "{name}" as a week from now, not today.')
    return day


def _choose(
    pattern: Days, bounds: DateRange | None, context: PhraseContext, fits: DateFilter
) -> date:
    today = context.today
    if bounds:
        days = list(_between(pattern, *bounds))
        if not days:
            raise ScheduleError(f"There is no such date in {_say_bounds(pattern, bounds)}.")
        return next(filter(fits, days), days[-1])
    gone = None
    since = today - (_RECENT_PAST if pattern.months else ONE_DAY)
    for day in _between(pattern, since, date(today.year + SEARCH_YEARS, 1, 1)):
        if fits(day):
            if gone and pattern.months and gone <= today:
                context.note(f"I took that as {say_date(day)}, not the one in {gone.year}.")
            return day
        gone = day
    raise ScheduleError("There is no such date.")


def _say_bounds(pattern: Days, bounds: DateRange) -> str:
    first, last = bounds
    month = pattern.months[0] if pattern.months else first.month
    return f"{MONTH_NAMES[month - 1]} {first.year}" if (last - first) > _WEEK else "the days named"


def _between(pattern: Days, first: date, last: date) -> Iterator[date]:
    for index in range(first.year * 12 + first.month - 1, last.year * 12 + last.month):
        days = pattern.in_month(index // 12, index % 12 + 1)
        yield from (day for day in days if first <= day <= last)


def stated_period(dates: Dates, context: PhraseContext) -> DateRange | None:
    """The days of "tomorrow", "next week" or "2027"."""
    today = context.today
    if dates.period is None:
        return (date(dates.year, 1, 1), date(dates.year, 12, 31)) if dates.year else None
    unit, ahead = dates.period
    if unit == "day":
        day = today + timedelta(days=ahead)
        _note_doubtful_day(day, ahead, context)
        span = day, day
    elif unit == "week":
        monday = today - timedelta(days=today.weekday()) + ahead * _WEEK
        span = monday, monday + _WEEK - ONE_DAY
    elif unit == "month":
        span = _month(context.shift(today.replace(day=1), Length(months=ahead)))
    else:
        span = date(today.year + ahead, 1, 1), date(today.year + ahead, 12, 31)
    if dates.year and not span[0].year <= dates.year <= span[1].year:
        raise ScheduleError(f"That is not in {dates.year}. Which date do you mean?")
    return span


def _note_doubtful_day(day: date, ahead: int, context: PhraseContext) -> None:
    said = {0: "today", 1: "tomorrow"}.get(ahead)
    taken = say_short_date(day, context.today)
    if said and to_wall(context.now, context.home).date() != context.today:
        context.note(f'I took "{said}" as {taken}, by the date in that time zone, not in yours.')
    elif ahead == 1 and context.wall.hour < _SMALL_HOURS_END:
        context.note(f'It is past midnight, so I took "tomorrow" as {taken}, not later today.')


def _month(day: date) -> DateRange:
    return day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1])


def _period(dates: Dates, context: PhraseContext, fits: DateFilter) -> DateRange:
    bounds = stated_period(dates, context)
    if dates.weeks:
        monday = _choose(
            Days(weeks=dates.weeks, weekdays=(0,)),
            bounds,
            context,
            lambda day: fits(day + _WEEK - ONE_DAY),
        )
        return monday, monday + _WEEK - ONE_DAY
    if dates.months:
        skipped = _month(context.today)[1] if dates.which == "next" else None
        ends = Days(months=dates.months, month_days=(-1,))
        return _month(_choose(ends, bounds, context, lambda day: fits(day) and day != skipped))
    if bounds is None:
        raise ScheduleError('Which day? Try "the 15th" or "the last Friday of the month".')
    return bounds
