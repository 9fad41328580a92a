"""The dates of an iCalendar recurrence rule."""

from datetime import date, timedelta

from tickler.english.meaning.patterns import check_cycle, in_order
from tickler.english.rrule.text import BYDAY_CODES, RuleText, unsupported
from tickler.recurrence.days import ALL_WEEK, CalendarUnit, Cycle, Days

FREQ_UNITS: dict[str, CalendarUnit] = {
    "DAILY": "day",
    "WEEKLY": "week",
    "MONTHLY": "month",
    "YEARLY": "year",
}


def find_days(text: RuleText, start: date, positions: tuple[int, ...] = ()) -> list[Days]:
    """The patterns whose dates together are the rule's. `positions` picks days in each period."""
    unit = FREQ_UNITS.get(text.parts["FREQ"], "day")
    base, by_day = _filters(text, unit, start)
    if base.year_days and not (positions or by_day or base.months or base.weeks or base.month_days):
        return [Days(positions=base.year_days, within="year", cycle=base.cycle)]
    weekdays = tuple(sorted({weekday for nth, weekday in by_day if not nth}))
    numbered = sorted({weekday for nth, weekday in by_day if nth})
    if numbered and (positions or base.weeks or base.year_days or unit in ("day", "week")):
        raise unsupported("a numbered BYDAY and that frequency or filter")
    if positions and unit == "day":
        if {1, -1}.isdisjoint(positions):
            return []
        positions = ()
    elif positions and unit == "week":
        if base.months or base.month_days or base.year_days:
            raise unsupported("BYSETPOS and that frequency")
        weekdays, positions = _picked_weekdays(text, weekdays, positions), ()
    if base.weeks and base.cycle and not (by_day or base.month_days):
        weekdays = ALL_WEEK
    in_year = unit == "year" and (len(base.months) != 1 if positions else not base.months)
    patterns = []
    if weekdays or not by_day:
        shown = () if weekdays == ALL_WEEK and not base.cycle else weekdays
        patterns.append(_picking(base, shown, positions, in_year))
    for weekday in numbered:
        order = in_order(nth for nth, day in by_day if nth and day == weekday)
        if not base.month_days:
            patterns.append(_picking(base, (weekday,), order, in_year))
        elif in_year or min(order + base.month_days) < 0:
            raise unsupported("a numbered BYDAY and that frequency or filter")
        elif days := tuple(day for day in base.month_days if (day + 6) // 7 in order):
            patterns.append(base.model_copy(update={"weekdays": (weekday,), "month_days": days}))
    return patterns


def _filters(text: RuleText, unit: CalendarUnit, start: date) -> tuple[Days, list[tuple[int, int]]]:
    """The filters but BYDAY, then BYDAY. A rule that names no day takes that of its start."""
    months, weeks = tuple(text.numbers("BYMONTH")), tuple(text.numbers("BYWEEKNO"))
    month_days, by_day = in_order(text.numbers("BYMONTHDAY")), text.weekdays()
    year_days = in_order(text.numbers("BYYEARDAY"))
    cycle = _cycle(text, unit, start, [weekday for _, weekday in by_day])
    if weeks and text.parts.get("WKST", "MO") != "MO":
        raise unsupported("BYWEEKNO and weeks that do not start on Monday")
    if not (weeks or month_days or year_days or by_day):
        by_day = [(0, start.weekday())] if unit == "week" else []
        month_days = (start.day,) if unit in ("month", "year") else ()
        months = months or ((start.month,) if unit == "year" else ())
    days = Days(months=months, weeks=weeks, month_days=month_days, year_days=year_days, cycle=cycle)
    return days, by_day


def _picking(
    days: Days, weekdays: tuple[int, ...], positions: tuple[int, ...], in_year: bool
) -> Days:
    within = "year" if in_year and positions else "month"
    return days.model_copy(update={"weekdays": weekdays, "positions": positions, "within": within})


def _week_start(text: RuleText) -> int:
    return BYDAY_CODES.index(text.parts.get("WKST", "MO"))


def _picked_weekdays(
    text: RuleText, weekdays: tuple[int, ...], positions: tuple[int, ...]
) -> tuple[int, ...]:
    week = sorted(weekdays, key=lambda weekday: (weekday - _week_start(text)) % 7)
    return tuple(sorted({week[n - (n > 0)] for n in positions if abs(n) <= len(week)}))


def _cycle(text: RuleText, unit: CalendarUnit, start: date, weekdays: list[int]) -> Cycle | None:
    (interval,) = text.numbers("INTERVAL") or [1]
    if interval == 1 or text.parts["FREQ"] not in FREQ_UNITS:
        return None
    check_cycle(unit, interval)
    if unit == "week":
        start -= timedelta(days=(start.weekday() - _week_start(text)) % 7)
        # Where none of the days comes before Monday, weeks that begin on Monday are the same.
        if weekdays and max(weekdays) < start.weekday():
            start += timedelta(days=7 - start.weekday())
    return Cycle(unit=unit, count=interval, anchor=start)
