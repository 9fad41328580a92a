"""Readers of lengths of time: "20m", "an hour and a half", "2 weeks and 3 days"."""

from fractions import Fraction

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import Length
from tickler.english.lexicon import UNITS

_LETTERS = {"s": "second", "m": "minute", "h": "hour", "d": "day", "w": "week", "y": "year"}
_UNIT_WORDS = {*UNITS, "workdays", *_LETTERS}
_LONGEST_TERM = 8
_SECONDS = {"second": 1, "minute": 60, "hour": 3600}
_DAYS = {"day": 1, "week": 7, "fortnight": 14}
_MONTHS = {"month": 1, "quarter": 3, "year": 12, "decade": 120}
_FRACTIONS = {
    **dict.fromkeys(("1/2", "½"), Fraction(1, 2)),
    **dict.fromkeys(("1/4", "¼"), Fraction(1, 4)),
    **dict.fromkeys(("3/4", "¾"), Fraction(3, 4)),
}
LENGTH_OPENERS = {
    *("<number>", "<decimal>", "around", "a", "an", "another", "couple", "half", "quarter"),
    *_FRACTIONS,
}


def read_length(cursor: Cursor) -> Length | None:
    if not cursor.has_ahead(_UNIT_WORDS, _LONGEST_TERM):
        return None
    cursor.take("around", "exactly", "just")
    if cursor.peek().kind == "clock":
        return _read_hours_and_minutes(cursor)
    if cursor.peek(1).kind == "number":
        cursor.take("another")
    term = cursor.attempt(read_term)
    if term is None:
        return None
    total = Length()
    while term:
        amount, unit = term
        if (length := length_of(amount, unit)) is None:
            return None
        total += length
        start = cursor.index
        cursor.skip(",", "and")
        term = read_term(cursor)
        # Units only get smaller, which leaves "2 times" or another length to the next clause.
        if term is None or UNITS.index(term[1]) >= UNITS.index(unit):
            cursor.index, term = start, None
    if unit == "hour" and (minutes := cursor.attempt(_read_minutes)):
        total += Length(seconds=60 * minutes)
    cursor.take_phrase("or so")
    return total


def _read_hours_and_minutes(cursor: Cursor) -> Length | None:
    """As in "1:30 hours"."""
    opener, token = cursor.peek(-1).text, cursor.advance()
    if (
        opener not in ("in", "every", "for")
        or token.text.count(":") > 1
        or not cursor.take("hour", "h")
    ):
        return None
    hours, minutes = map(int, token.text.split(":"))
    return Length(seconds=hours * 3600 + minutes * 60) if minutes < 60 else None


def _read_minutes(cursor: Cursor) -> int | None:
    """As in "1h30", or "1 hr 15" or "an hour and 10" at the end of a phrase."""
    cursor.take("and")
    token = cursor.peek()
    two_digits = token.kind == "number" and len(token.text) >= 2 and token.value < 60
    if token.text.isalpha():
        two_digits = two_digits and token.value >= 10
    is_linked = cursor.peek(1).text == "to" and cursor.peek(2).kind == "word"
    is_last = cursor.adjacent or cursor.peek(1).kind == "end" or is_linked
    return cursor.advance().value if two_digits and is_last else None


def read_term(cursor: Cursor) -> tuple[Fraction, str] | None:
    """An amount and its unit."""
    amount = _read_amount(cursor)
    if amount is None:
        return None
    lettered = cursor.peek(-1).kind in ("number", "decimal")
    cursor.take("more", "-", "consecutive", "straight", "full", "whole")
    unit = read_unit(cursor) or (lettered and _LETTERS.get(cursor.take_from(_LETTERS) or ""))
    if not unit:
        return None
    return amount + (cursor.attempt(read_and_fraction) or 0), unit


def read_unit(cursor: Cursor) -> str | None:
    return "workday" if cursor.take("workdays") else cursor.take_from(UNITS)


def read_and_fraction(cursor: Cursor) -> Fraction | None:
    if cursor.take_phrase("and a half", "and half", "and 1/2", "and ½"):
        return Fraction(1, 2)
    return Fraction(1, 4) if cursor.take_phrase("and a quarter") else None


def _read_amount(cursor: Cursor) -> Fraction | None:
    if cursor.take_phrase("a couple", "couple"):
        cursor.take("of")
        return Fraction(2)
    if fraction := cursor.attempt(_read_fraction):
        cursor.take("of", "-")
        cursor.take("a", "an")
        return fraction
    if token := cursor.take_kind("decimal"):
        return Fraction(token.text)
    if token := cursor.take_kind("number"):
        written = _FRACTIONS.get(cursor.take_from(_FRACTIONS) or "")
        return Fraction(token.value) + (written or cursor.attempt(read_and_fraction) or 0)
    return Fraction(1) if cursor.take("a", "an", "another") else None


def _read_fraction(cursor: Cursor) -> Fraction | None:
    if cursor.take_phrase("a half", "half"):
        return Fraction(1, 2)
    quarters = 3 if cursor.peek().value == 3 and cursor.peek().kind == "number" else 1
    if quarters == 3 or cursor.peek().text == "a":
        cursor.advance()
        return Fraction(quarters, 4) if _takes_quarter_of_hour(cursor) else None
    if _takes_quarter_of_hour(cursor):
        return Fraction(1, 4)
    return _FRACTIONS.get(cursor.take_from(_FRACTIONS) or "")


def _takes_quarter_of_hour(cursor: Cursor) -> bool:
    """A "quarter" is three months unless an hour follows it."""
    following = [cursor.peek(ahead).text for ahead in (1, 2, 3)]
    rest = [word for word in following if word not in ("of", "an", "-")]
    return rest[:1] == ["hour"] and bool(cursor.take("quarter"))


def length_of(amount: Fraction, unit: str) -> Length | None:
    """None for an amount with no exact meaning, such as half a month."""
    if unit in _SECONDS:
        return Length(seconds=round(amount * _SECONDS[unit]))
    if unit in _DAYS:
        days, rest = divmod(amount * _DAYS[unit], 1)
        return Length(days=days, seconds=round(rest * 86_400))
    whole, rest = divmod(amount * _MONTHS.get(unit, 1), 1)
    if rest:
        return None
    return Length(workdays=whole) if unit == "workday" else Length(months=whole)
