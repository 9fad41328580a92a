"""Readers of how often: "daily", "every other week", "every 90 minutes", "twice a day"."""

from fractions import Fraction

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import (
    Clause,
    ClockTime,
    Dates,
    Every,
    EveryNth,
    Flag,
    PartOfDay,
    Step,
    TimesPer,
    Window,
)
from tickler.english.grammar.lengths import (
    length_of,
    read_and_fraction,
    read_length,
    read_term,
    read_unit,
)
from tickler.english.grammar.limits import read_times_count
from tickler.english.lexicon import (
    PARTS_OF_DAY,
    PLURAL_DAYS,
    PLURAL_PARTS,
    REPEAT_ADVERBS,
    UNIT_ADVERBS,
    WEEKDAYS,
)
from tickler.recurrence.days import CalendarUnit

_UNITS: dict[str, tuple[CalendarUnit, int]] = {
    "day": ("day", 1),
    "week": ("week", 1),
    "fortnight": ("week", 2),
    "month": ("month", 1),
    "quarter": ("month", 3),
    "year": ("year", 1),
}
# The adverbs that say more than their period.
_SPECIAL_ADVERBS: dict[str, list[Clause]] = {
    "nightly": [Every("day"), PartOfDay("night")],
    "semimonthly": [Every("month"), TimesPer(2, "month")],
    "biweekly": [Every("week", 2, note='I took "biweekly" as every 2 weeks, not twice a week.')],
    "bimonthly": [
        Every("month", 2, note='I took "bimonthly" as every 2 months, not twice a month.')
    ],
}
_COUNTABLE_DAYS = {*WEEKDAYS, *PLURAL_DAYS, *PLURAL_PARTS}
# "Every second" is a step, but "every second of the month" and "every second last" are not.
_AFTER_A_POSITION = ("of", "and", ",", "last", "to", "weekend", "-")


def read_adverb(cursor: Cursor) -> list[Clause] | None:
    if cursor.take_phrase("half hourly", "half - hourly"):
        return [Step(1800, on_clock=True)]
    # "q6h" and "4-hourly" are how doses are prescribed.
    if cursor.take("q"):
        term = read_term(cursor)
        return _repeat(*term) if term and term[1] == "hour" else None
    if number := cursor.take_kind("number"):
        # "8 daily" is a time, and so is the 8 of "at 8 - daily".
        joined = cursor.adjacent and cursor.take("-") and cursor.adjacent
        adverb = cursor.advance().text
        counts = joined or (adverb == "hourly" and number is cursor.tokens[0])
        unit = UNIT_ADVERBS.get(adverb) if counts else None
        return _repeat(Fraction(number.value), unit) if unit else None
    if word := cursor.take_from(REPEAT_ADVERBS):
        count, unit = REPEAT_ADVERBS[word]
        return _SPECIAL_ADVERBS.get(word) or _repeat(Fraction(count), unit)
    return None


def read_times_per(cursor: Cursor) -> list[Clause] | None:
    number = cursor.peek()
    if number.kind == "number" and cursor.take_phrase(f"{number.text} day a week"):
        return [Every("week"), TimesPer(number.value, "week")]
    times = read_times_count(cursor)
    if times is None:
        return None
    if times == 1 and cursor.peek().text == "every":
        return read_every(cursor)
    if cursor.take("a", "an", "per", "every", "/"):
        unit = read_unit(cursor)
    else:
        unit = UNIT_ADVERBS.get(cursor.advance().text)
    repeat = _repeat(Fraction(1), unit) if unit else None
    return [*repeat, TimesPer(times, unit)] if repeat and unit else None


def read_every(cursor: Cursor) -> list[Clause] | None:
    cursor.take("of", "on", "in")
    if not cursor.take("every"):
        return None
    if cursor.take("other"):
        unit = cursor.attempt(lambda c: c.take(*_UNITS, "hour", "minute"))
        return _repeat(Fraction(2), unit) if unit else [Every(count=2)]
    return cursor.attempt(_read_nth) or cursor.attempt(_read_counted) or [Every()]


def read_interval(cursor: Cursor) -> list[Clause] | None:
    """As in "at 30-minute intervals", "at intervals of 2 hours" and "per day"."""
    if not cursor.prose and cursor.take("per"):
        return _read_counted(cursor)
    if not cursor.mentions("intervals"):
        return None
    cursor.take("at", "in")
    led = cursor.take_phrase("intervals of")
    repeat = cursor.attempt(_read_counted) or read_adverb(cursor)
    return repeat if led or cursor.take("intervals") else None


def read_odd_or_even(cursor: Cursor) -> list[Clause] | None:
    """As in "on odd days of the month", "in even weeks" and "odd-numbered months"."""
    cursor.take("on", "in", "of")
    parity = cursor.take("odd", "even")
    cursor.take_phrase("- numbered", "numbered")
    unit = cursor.take("hour", "day", "dates", "week", "month")
    if not (parity and unit) or cursor.mentions("other"):
        return None
    first = 1 if parity == "odd" else 2
    if unit == "hour":
        odd_hours = Window(ClockTime("1am", 1, clue="am"), ClockTime("11pm", 11, clue="pm"))
        return [Step(7200, on_clock=True), *([odd_hours] if parity == "odd" else [])]
    if unit == "week":
        note = "I counted weeks by their ISO numbers."
        return [Every(), Dates(weeks=tuple(range(first, 54, 2)), note=note)]
    if unit == "month":
        return [Every(), Dates(months=tuple(range(first, 13, 2)))]
    cursor.take_phrase("of the month")
    return [Every(), Dates(month_days=tuple(range(first, 32, 2))), Flag("skip_short_months")]


def _read_nth(cursor: Cursor) -> list[Clause] | None:
    """As in "every 3rd day", unless it goes on "of the month"."""
    token = cursor.take_kind("ordinal")
    if token is None:
        return None
    if cursor.peek().text in (*WEEKDAYS, "workday"):
        cursor.index -= 1
        return [EveryNth(token.value)]
    if cursor.peek().text in (*PARTS_OF_DAY, "weekend"):
        return None if cursor.peek(1).text in ("of", "in") else [Every(count=token.value)]
    unit = cursor.take(*_UNITS, "hour", "minute")
    if unit is None or cursor.peek().text == "of":
        return None
    return _repeat(Fraction(token.value), unit)


def _read_counted(cursor: Cursor) -> list[Clause] | None:
    if cursor.peek().kind == "number" and cursor.peek(1).text in _COUNTABLE_DAYS:
        return [Every(count=cursor.advance().value)]
    start = cursor.index
    if cursor.peek().kind == "clock" and (length := cursor.attempt(read_length)):
        return [Step(length.seconds, on_clock=False)]
    if term := cursor.attempt(read_term):
        simple, cursor.index = cursor.index, start
        length = read_length(cursor)
        if length is None or cursor.index == simple:
            return _repeat(*term) if length else None
        if length.months or length.workdays:
            return None
        if not length.seconds:
            return [Every("day", length.days)]
        return [Step(length.days * 86_400 + length.seconds, on_clock=False)]
    if cursor.peek().text == "second" and cursor.peek(1).text in _AFTER_A_POSITION:
        return None
    unit = cursor.take(*_UNITS, "hour", "minute", "second")
    return _repeat(1 + (cursor.attempt(read_and_fraction) or Fraction(0)), unit) if unit else None


def _repeat(amount: Fraction, unit: str) -> list[Clause] | None:
    length = length_of(amount, unit)
    if length is None or unit == "workday":
        return None
    if unit in _UNITS and amount.denominator == 1:
        base, size = _UNITS[unit]
        return [Every(base, int(amount) * size, quarters=unit == "quarter")]
    if length.months:
        return [Every("month", length.months)]
    seconds = length.days * 86_400 + length.seconds
    whole_hours = unit == "hour" and amount.denominator == 1
    return [
        Step(seconds, on_clock=seconds > 0 and (86_400 if whole_hours else 3600) % seconds == 0)
    ]
