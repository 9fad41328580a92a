"""Named days whose dates move from year to year, or from country to country."""

from dataclasses import replace
from datetime import date

from tickler.english.grammar.clauses import Dates
from tickler.english.lexicon import MONTHS, WEEKDAYS
from tickler.english.meaning.context import PhraseContext
from tickler.recurrence.errors import ScheduleError


def _nth(position: int, weekday: str, month: str) -> Dates:
    return Dates(order=(position,), weekdays=(WEEKDAYS[weekday],), months=(MONTHS[month],))


_BY_COUNTRY = {
    "thanksgiving": {"US": _nth(4, "thursday", "november"), "CA": _nth(2, "monday", "october")},
    "memorial day": {"US": _nth(-1, "monday", "may")},
    "labor day": dict.fromkeys(("US", "CA"), _nth(1, "monday", "september")),
    "independence day": {"US": Dates(month_days=(4,), months=(7,))},
    "mothers day": dict.fromkeys(("US", "CA", "AU", "NZ"), _nth(2, "sunday", "may")),
    "fathers day": dict.fromkeys(("US", "CA", "GB", "IE"), _nth(3, "sunday", "june"))
    | dict.fromkeys(("AU", "NZ"), _nth(1, "sunday", "september")),
}


def resolve_holiday(dates: Dates, context: PhraseContext) -> Dates:
    """The same dates with a named day as a day of a month. Easter has none, and stays a name."""
    if dates.holiday not in _BY_COUNTRY:
        return dates
    day = _BY_COUNTRY[dates.holiday].get(context.country or "")
    if day is None:
        raise ScheduleError("I don't know when that day is where you live. Give its date.")
    if dates.weekdays and day.weekdays not in ((), dates.weekdays):
        raise ScheduleError("That falls on another day of the week. Which day do you mean?")
    weekdays = day.weekdays or dates.weekdays
    return replace(
        dates,
        holiday=None,
        order=day.order,
        weekdays=weekdays,
        month_days=day.month_days,
        months=day.months,
    )


def easters(years: range, context: PhraseContext) -> list[date]:
    from dateutil.easter import easter

    context.note("I took the Western date of Easter, not the Orthodox one.")
    return [easter(year) for year in years]
