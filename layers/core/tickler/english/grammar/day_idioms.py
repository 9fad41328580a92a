"""Readers of set phrases about days: "tonight", "the night before 3 March", "all next week"."""

from dataclasses import replace

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import Clause, Dates, Every, Flag, Length, PartOfDay
from tickler.english.grammar.dates import read_dates
from tickler.english.lexicon import MONTHS, NEAR_DAYS, PARTS_OF_DAY, PLURAL_DAYS, WEEKDAYS

_OTHER_DAYS = (*WEEKDAYS, *MONTHS, *NEAR_DAYS, "tonight", "every", "and", "in", "on")


def read_today(cursor: Cursor) -> list[Clause] | None:
    """The words that name a day and a part of it at once."""
    cursor.take("later")
    if cursor.take("tonight"):
        return [Dates(period=("day", 0)), PartOfDay("night")]
    if cursor.take_phrase("last night"):
        return [Dates(period=("day", -1)), PartOfDay("night")]
    part = cursor.take("this") and cursor.take_from(PARTS_OF_DAY)
    return [Dates(period=("day", 0)), PartOfDay(part)] if part else None


def read_next_day(cursor: Cursor) -> list[Clause] | None:
    """With no other day to follow, "the next day" and "the following morning" are tomorrow."""
    cursor.take("the")
    word = cursor.take("next", "following") and cursor.take("day", *PARTS_OF_DAY)
    if not word or cursor.prose or cursor.mentions(*_OTHER_DAYS):
        return None
    tomorrow = Dates(period=("day", 1))
    return [tomorrow] if word == "day" else [tomorrow, PartOfDay(word)]


def read_part_beside(cursor: Cursor) -> list[Clause] | None:
    """As in "the night before 3 March"."""
    part = cursor.take_phrase("on the", "the") and cursor.take_from(PARTS_OF_DAY)
    side = part and cursor.take("before", "after")
    base = read_dates(cursor, single=True) if side else None
    if not (part and base) or base.shift:
        return None
    return [replace(base, shift=Length(days=1 if side == "after" else -1)), PartOfDay(part)]


def read_all_of(cursor: Cursor) -> list[Clause] | None:
    """As in "all next week at 8am"."""
    if cursor.prose or not cursor.take_phrase("all of", "all through", "all", "throughout"):
        return None
    dates = read_dates(cursor)
    if dates is None or not dates.filled() <= {"period", "months", "year"}:
        return None
    if cursor.mentions_repeat() or cursor.mentions(*PLURAL_DAYS):
        return [dates]
    return [Every("day"), dates] if dates.period and dates.period[0] != "day" else None


def read_day_one(cursor: Cursor) -> list[Clause] | None:
    """As in "with day 1 on Monday" and "today is day 5"."""
    if cursor.take_phrase("today is day", "im on day", "i am on day"):
        number = cursor.take_kind("number")
        shift = Length(days=1 - number.value) if number and 0 < number.value < 366 else None
        return [Dates(period=("day", 0), shift=shift)] if shift else None
    cursor.take("with")
    if not (cursor.take("day") and cursor.peek().value == 1):
        return None
    cursor.advance()
    cursor.take("is", "was", "being")
    dates = read_dates(cursor, single=True)
    return [dates] if dates else None


def read_same_time(cursor: Cursor) -> list[Clause] | None:
    if cursor.take_phrase(
        "this time", "at this time", "same time", "the same time", "at the same time"
    ):
        return [Flag("same_time")]
    return None
