"""Readers of courses: "40mg for 3 days then 30mg for 3 days", "3 weeks on, 1 week off"."""

import re

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import Clause, Phases
from tickler.english.grammar.lengths import read_term
from tickler.english.lexicon import PARTS_OF_DAY, REPEAT_ADVERBS, TIME_WORDS, UNITS
from tickler.recurrence.course import Phase

AMOUNT_OPENERS = ("<number>", "<decimal>", "<date>", "half", "½", "¼", "a", "an", "for")
_MOST_PHASES = 24
_LONGEST_UNIT = 2
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_NOT_UNITS = {
    *("for", "x", "then", "and", "or", "to", "at", "in", "on", "of", "with", "from", "followed"),
    *("a", "an", "per", "every", "once", "twice", "times", "onwards", "onward", "thereafter"),
    *("after", "before", "until", "starting", "forever", "indefinitely", "ongoing", "off"),
    *(*TIME_WORDS, *UNITS, *PARTS_OF_DAY, *REPEAT_ADVERBS),
}
_DAILY = ("a day", "per day", "every day", "daily", "once a day", "once daily")
_FOR_GOOD = (
    *("onwards", "onward", "thereafter", "from then on", "after that", "forever", "ongoing"),
    *("indefinitely", "from there on", "for good"),
)
_BEFORE_A_STEP = ("take", "go", "drop", "reduce", "increase", "down", "up", "to", "just", "only")


def read_steps(cursor: Cursor) -> list[Clause] | None:
    if not cursor.mentions(*_DAYS_IN):
        return None
    cursor.take("for")
    first = _read_step(cursor, None)
    if first is None or first.days is None:
        return None
    steps, is_unfinished = [first], False
    while steps[-1].days and len(steps) < _MOST_PHASES:
        start = cursor.index
        is_parted = cursor.skip(",", ";", "and", "then") | cursor.take_phrase("followed by")
        follows = cursor.peek(-1).text in ("then", "by")
        cursor.skip(*_BEFORE_A_STEP)
        step = _read_step(cursor, steps[-1])
        is_unfinished = bool(step and not (step.days or cursor.take_phrase(*_FOR_GOOD)))
        if step is None or (is_unfinished and not (is_parted and follows)):
            cursor.index, is_unfinished = start, False
            break
        steps.append(step)
    if len(steps) < 2:
        return None
    cursor.attempt(lambda c: (c.skip(",", "and", "then") and c.take("stop")) or None)
    return [Phases(tuple(steps), is_unfinished=is_unfinished)]


def read_on_and_off(cursor: Cursor) -> list[Clause] | None:
    if not cursor.mentions("off", "break"):
        return None
    cursor.take("for")
    first = _read_pair(cursor)
    pairs = [first] if first else []
    while pairs and 2 * len(pairs) < _MOST_PHASES and (pair := cursor.attempt(_read_pair)):
        pairs.append(pair)
    return [Phases(tuple(each for pair in pairs for each in pair), repeats=True)] if pairs else None


def _read_pair(cursor: Cursor) -> tuple[Phase, Phase] | None:
    cursor.skip(*(",", "then", "and") if cursor.peek(-1).text == "off" else ())
    on = _read_days(cursor, is_bare=True)
    is_on = cursor.take("on")
    cursor.skip(",", "/", "-", "and", "then")
    if not (on and (is_on or cursor.peek(-1).text == "then")):
        return None
    if cursor.peek(1).kind == "number":
        cursor.take("a")
    off = _read_days(cursor, is_bare=True)
    is_off = off and cursor.take("off", "break")
    return (Phase(days=on), Phase(days=off, is_off=True)) if is_off else None


def _read_step(cursor: Cursor, previous: Phase | None) -> Phase | None:
    """As in "40mg daily for 3 days" and "3 days of 40mg". Later ones may leave units out."""
    if days := cursor.attempt(_read_days):
        cursor.take("of", "at", "on")
    amount = _read_amount(cursor)
    if amount is None:
        return None
    cursor.take_phrase(*_DAILY)
    if not days and cursor.peek().text in ("for", "x") and cursor.peek(1).text != "good":
        cursor.advance()
        cursor.skip("the", "first", "next", "last", "final")
        is_bare = previous is not None and (previous.days or 0) % 7 != 0
        if not (days := _read_days(cursor, is_bare=is_bare)):
            return None
    if previous and not re.search(r"[^\W\d]", amount):
        amount += re.sub(r"^[\d./½¼]+|^\w+", "", previous.text, count=1)
    return Phase(days=days, text=amount)


def _read_amount(cursor: Cursor) -> str | None:
    start = cursor.index
    if cursor.take("half", "½", "¼"):
        cursor.take("a", "an")
    elif cursor.take_kind("number", "decimal") or cursor.take("1/2", "1/4", "3/4"):
        if cursor.peek().text in (*TIME_WORDS, "times"):
            return None
        _ = cursor.take_phrase("and a half") or cursor.take("1/2", "½")
    else:
        return None
    for _ in range(_LONGEST_UNIT):
        if cursor.peek().kind == "word" and cursor.peek().text not in _NOT_UNITS:
            is_joined = cursor.adjacent
            cursor.advance()
            if is_joined:
                break
    return " ".join(cursor.typed_since(start).split())


def _read_days(cursor: Cursor, *, is_bare: bool = False) -> int | None:
    """With `is_bare`, a number alone is days."""
    if term := cursor.attempt(read_term):
        days = term[0] * _DAYS_IN.get(term[1], 0)
        return int(days) if 0 < days <= 366 and days.denominator == 1 else None
    number = cursor.take_kind("number") if is_bare else None
    return number.value if number and 0 < number.value <= 366 else None
