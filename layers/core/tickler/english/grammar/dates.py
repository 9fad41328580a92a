"""Readers of words about days: "Friday 3 March", "a week from today", "the Monday after"."""

from dataclasses import replace

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import Dates, Length
from tickler.english.grammar.date_pieces import PIECE_OPENERS, read_piece
from tickler.english.grammar.lengths import LENGTH_OPENERS, read_length
from tickler.english.lexicon import NEAR_DAYS, PLURAL_WEEKDAYS, WEEKDAYS
from tickler.recurrence.days import ALL_WEEK

DATE_OPENERS = {*PIECE_OPENERS, *LENGTH_OPENERS}
_NOTHING = Dates()
_SHORTEST_MONTH = 28
# A date that is counted from another has one of these among its first words.
_RELATING = {"from", "after", "before", "following", "week", "fortnight", "month", "year"}
_LONGEST_RELATION = 14


def read_dates(cursor: Cursor, *, single: bool = False) -> Dates | None:
    """A run of words that together speak of the same days.

    With `single` the run names one date or period, so it stops at a list, range or plural.
    """
    if cursor.has_ahead(_RELATING, _LONGEST_RELATION):
        for reader in (_read_shifted, _read_weekday_beside, _read_week_of, _read_weekdays_ahead):
            if related := cursor.attempt(reader):
                return related
    dates: Dates | None = None
    while not cursor.done:
        start = cursor.index
        if dates and not (single and dates.month_days and dates.months and not cursor.adjacent):
            cursor.take("-", "/")
        if dates:
            cursor.take(",")
        piece = read_piece(cursor, single, dates or _NOTHING)
        merged = dates.merge(piece) if dates and piece else piece
        if merged is None:
            cursor.index = start
            break
        dates = merged
    if dates and (length := cursor.attempt(_read_added)):
        return replace(dates, shift=(dates.shift or Length()) + length)
    return dates


def _read_added(cursor: Cursor) -> Length | None:
    """The "+ 2 days" of "tomorrow + 2 days"."""
    length = read_length(cursor) if cursor.take("+") else None
    return None if length is None or length.seconds else length


def _read_shifted(cursor: Cursor) -> Dates | None:
    """As in "3 days before 5 March", "the day after tomorrow", "a week on Tuesday"."""
    cursor.take("on", "in")
    if cursor.take_phrase("the day", "day"):
        length: Length | None = Length(days=1)
        direction = cursor.take("after", "before")
    else:
        length = read_length(cursor)
        direction = cursor.take("from", "after", "before")
        if length and not direction and _implies_from(cursor):
            direction = "from"
    if not (length and direction) or length.seconds:
        return None
    if (
        cursor.peek(1).text in ("", ",", "at")
        and cursor.peek(-2).text == "day"
        and cursor.take("next")
    ):
        return Dates(period=("day", 1), shift=length) if direction == "after" else None
    base = read_dates(cursor, single=True)
    if base is None:
        return None
    return replace(
        base, shift=(base.shift or Length()) + (-length if direction == "before" else length)
    )


def _implies_from(cursor: Cursor) -> bool:
    """Whether the length just read is that of "a month today" or "3 weeks on Friday"."""
    unit, following = cursor.peek(-1).text, cursor.peek().text
    if unit in ("week", "fortnight"):
        return following in (*NEAR_DAYS, *WEEKDAYS, "on", "next", "this", "coming")
    return unit in ("month", "year") and following in NEAR_DAYS


def _read_weekdays_ahead(cursor: Cursor) -> Dates | None:
    """As in "two Fridays from now"."""
    count, name = cursor.take_kind("number"), cursor.take_from(PLURAL_WEEKDAYS)
    if not (count and count.value > 1 and name and cursor.take_phrase("from now", "from today")):
        return None
    weeks = Length(days=7 * (count.value - 1))
    return Dates(weekdays=(PLURAL_WEEKDAYS[name],), which="coming", shift=weeks)


def _read_week_of(cursor: Cursor) -> Dates | None:
    """As in "the week of 15 March" and "Tuesday of the week of 15 March"."""
    cursor.take("on")
    name = cursor.take_from(WEEKDAYS)
    cursor.take("of", "in", "during", ",")
    article = cursor.take("the")
    if not ((article or name) and cursor.take_phrase("week of", "week starting", "week beginning")):
        return None
    base = read_dates(cursor, single=True)
    if base is None or base.shift or not (base.month_days or base.numeric or base.holiday):
        return None
    return replace(base, in_week=(WEEKDAYS[name],) if name else ALL_WEEK)


def _read_weekday_beside(cursor: Cursor) -> Dates | None:
    """As in "the Friday before 4 July" and "the Tuesday after the first Monday of the month"."""
    cursor.take("on")
    if not cursor.take_phrase("the first", "the 1st", "the", "first", "1st"):
        return None
    name = cursor.take_from(WEEKDAYS)
    side = name and cursor.take("after", "following", "before")
    if not (name and side):
        return None
    weekday, step = WEEKDAYS[name], -1 if side == "before" else 1
    any_one = cursor.take("a")
    base = read_dates(cursor, single=True)
    if base is None or base.shift:
        return None
    if any_one:
        base = replace(base, order=(1,))
    repeats = cursor.mentions_repeat()
    if base.scope == "month" or (repeats and (base.order or base.filled() == {"month_days"})):
        return _week_of_dates(base, weekday, step)
    return replace(base, shift=Length(days=step), onto=(weekday,))


def _week_of_dates(base: Dates, weekday: int, step: int) -> Dates | None:
    """A weekday beside a day of each month, as the seven dates on which it can fall."""
    if base.order and len(base.weekdays) == 1:
        gap = step * (step * (weekday - base.weekdays[0]) % 7 or 7)
        first = 7 * base.order[0] - 6 + gap
    elif base.month_days and not base.weekdays:
        first = base.month_days[0] + (1 if step > 0 else -7)
    else:
        return None
    if not 1 <= first <= _SHORTEST_MONTH - 6:
        return None
    return replace(base, order=(), weekdays=(weekday,), month_days=tuple(range(first, first + 7)))
