"""Readers of times counted from something else: "the day before", "3 days after I last did"."""

from fractions import Fraction

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import (
    AfterDone,
    At,
    Clause,
    ClockTime,
    Length,
    Notice,
    Warnings,
)
from tickler.english.grammar.clocks import read_times
from tickler.english.grammar.dates import read_dates
from tickler.english.grammar.lengths import length_of, read_length, read_term, read_unit
from tickler.english.lexicon import PARTS_OF_DAY, UNITS, WEEKDAYS

BEFORE = (
    *("in advance", "ahead of time", "beforehand", "before hand", "before", "prior to", "prior"),
    *("ahead of", "ahead", "early", "earlier", "notice", "warning", "heads up"),
)
_AT_THE_TIME = ("at the time", "when it starts", "when it starting", "on time")
_ITS_LAST_TIME = (
    *("it was last done", "it is done", "its done", "last done", "completion", "completing it"),
    *("the last time", "the last one", "the last dose", "my last dose", "my last one", "last time"),
    *("every time", "every dose", "the previous one", "the previous dose"),
)
_MOST_WARNINGS = 6


def read_warnings(cursor: Cursor) -> list[Clause] | None:
    """In a phrase that is all time. With a day after it, "a week before" is part of a date."""
    if cursor.prose:
        return None
    cursor.take("with")
    is_named = cursor.take("warning", "warnings") or cursor.take_phrase("remind me", "warn me")
    notices = read_notices(cursor) if is_named or cursor.index else None
    return [Warnings(notices)] if notices and (is_named or not names_time(cursor)) else None


def read_notices(cursor: Cursor) -> tuple[Notice, ...] | None:
    first = _read_notice(cursor)
    if first is None:
        return None
    lists = cursor.more(first, _read_further, ",", "and", "then", "also", "again", "plus")
    notices = tuple(dict.fromkeys(notice for each in lists for notice in each))
    return notices if len(notices) <= _MOST_WARNINGS else None


def names_time(cursor: Cursor) -> bool:
    """Whether a day or a time comes next, with no word between."""
    is_direct = cursor.peek().text not in ("on", "at", "in", "every", "of")
    is_event = cursor.peek().text == "the" and cursor.peek(1).kind != "ordinal"
    return is_direct and not is_event and (cursor.sees(read_dates) or cursor.sees(read_times))


def read_after_done(cursor: Cursor) -> list[Clause] | None:
    """Todoist writes it "every! 3 days"."""
    is_marked = cursor.text[cursor.peek().end :].startswith("!")
    every = cursor.take("every")
    length = cursor.attempt(read_length)
    if every and length is None and (unit := read_unit(cursor)):
        length = length_of(Fraction(1), unit)
    if length is None or length.workdays:
        return None
    return [AfterDone(length)] if _takes_completion(cursor) or (every and is_marked) else None


def _takes_completion(cursor: Cursor) -> bool:
    start = cursor.index
    if cursor.take("after", "from", "since"):
        cursor.take("when")
        is_named = cursor.take_phrase(*_ITS_LAST_TIME)
        if cursor.attempt(_read_doing_it) or is_named:
            return True
    cursor.index = start
    return False


def _read_doing_it(cursor: Cursor) -> bool | None:
    """As in "I last watered them" and "I do it"."""
    if not cursor.take("i", "ive", "we"):
        return None
    is_last = cursor.take("last")
    verb = cursor.advance().text
    has_object = cursor.take("it", "them", "so", "one", "that", "this", "done")
    return bool(is_last or has_object or verb in ("do", "did", "finish")) or None


def _read_further(cursor: Cursor) -> list[Notice] | None:
    if cursor.take_phrase(*_AT_THE_TIME):
        return [Notice(Length())]
    return _read_notice(cursor)


def _read_notice(cursor: Cursor) -> list[Notice] | None:
    if cursor.peek(-1).text == "warning" and cursor.take_phrase(*_AT_THE_TIME):
        return [Notice(Length())]
    if named := cursor.attempt(_read_named):
        return [Notice(named.length, cursor.attempt(_read_clock), named.part)]
    if cursor.peek(1).kind == "number":
        cursor.take("a")
    lengths = _read_lengths(cursor)
    if not (lengths and cursor.take_phrase(*BEFORE)):
        return None
    clock = cursor.attempt(_read_clock) if not lengths[-1].seconds else None
    return [Notice(length, None if length.seconds else clock) for length in lengths]


def _read_named(cursor: Cursor) -> Notice | None:
    """As in "the day before", "the night before", "the morning of" and "on the day"."""
    is_on = cursor.take("on")
    has_article = cursor.take("the")
    word = cursor.take("day", "week", "month", *PARTS_OF_DAY)
    part = word if word in PARTS_OF_DAY else None
    if word and cursor.take("before", "prior"):
        return Notice(length_of(Fraction(1), "day" if part else word) or Length(), part=part)
    following = cursor.peek(cursor.peek().text == "of").text
    ends = following in ("", ",", "and", "at", "please", "too") or (
        following in ("every", "any") and cursor.peek(2).text not in (*UNITS, *WEEKDAYS)
    )
    if has_article and (part or word == "day") and ends and (cursor.take("of") or is_on):
        return Notice(Length(), part=part or "morning")
    return None


def _read_lengths(cursor: Cursor) -> list[Length]:
    """As in "a week, a day and an hour", which are three. "An hour and 10 minutes" is one."""
    lengths: list[Length] = []
    while True:
        start = cursor.index
        cursor.skip(*(",", "and") if lengths else ())
        inner = cursor.index
        if shared := cursor.attempt(_read_bare_count):
            lengths.append(shared)
            continue
        term = cursor.attempt(read_term)
        length = length_of(*term) if term else None
        if length is None or not length.on_calendar:
            cursor.index = inner
            length = cursor.attempt(read_length)
        if length is None or length.workdays:
            cursor.index = start
            return lengths
        lengths.append(length)


def _read_bare_count(cursor: Cursor) -> Length | None:
    """The "30" of "30 and 5 minutes". In "at 9, 5 minutes before" it is the event's hour."""
    is_first = cursor.peek(-1).text in ("", "me", "warning", "warnings")
    count = cursor.take_kind("number")
    if not (is_first and count and cursor.peek().text == "and"):
        return None
    start = cursor.index
    cursor.advance()
    term, cursor.index = read_term(cursor), start
    return length_of(Fraction(count.value), term[1]) if term else None


def _read_clock(cursor: Cursor) -> ClockTime | None:
    """Only one that is the warning's own, as that of "the day before at 6pm and..." is."""
    if cursor.peek().text != "at":
        return None
    start = cursor.index
    limit = next((n for n in range(1, 6) if cursor.peek(n).text in ("and", ",")), 6)
    inner = Cursor(cursor.text, cursor.tokens[start : start + limit], prose=cursor.prose)
    match read_times(inner):
        case [At([clock])]:
            cursor.index = start + inner.index
            return clock
    return None
