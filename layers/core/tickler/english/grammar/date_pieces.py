"""Readers of the pieces of a date: "tomorrow", "next week", "the 3rd", "March", "2027"."""

import re
from collections.abc import Callable

from tickler.english.cursor import Cursor, ReaderTable
from tickler.english.grammar.clauses import Dates, Length
from tickler.english.grammar.clocks import COUNTED
from tickler.english.grammar.month_days import read_day_number, read_month_days
from tickler.english.grammar.weekdays import (
    DAY_NAMES,
    GROUPS,
    WHICH,
    read_ordered,
    read_week_edge,
    read_week_on,
    read_weekdays,
)
from tickler.english.lexicon import MONTHS, NEAR_DAYS, NEAR_YEARS, PARTS_OF_DAY, TIME_WORDS
from tickler.recurrence.days import WEEKEND

_EDGES = {"beginning": 1, "start": 1, "middle": 15, "mid": 15, "end": -1}
_YEARS = range(1900, 2100)
# Too large to be an hour, so these can be a year's last two digits.
_SHORT_YEARS = range(25, 100)
_HOLIDAYS = (
    *("easter", "thanksgiving", "mothers day", "fathers day"),
    *("memorial day", "labor day", "independence day"),
)
_FROM_EASTER = {"good friday": -2, "easter monday": 1}


def read_piece(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    if cursor.peek(1 + (cursor.peek(1).text == "the")).text in ("weekend", "weekends"):
        cursor.take("at", "over")
    cursor.take("on", "in", "of", "during")
    # "Every fortnight on a Wednesday" and "15 March, a Monday"
    if cursor.peek(1).text in DAY_NAMES and (
        before.month_days or (cursor.peek(-1).text == "on" and cursor.mentions_repeat())
    ):
        cursor.take("a")
    for reader in _PIECES.at(cursor.peek()):
        start = cursor.index
        if piece := reader(cursor, single, before):
            return piece
        cursor.index = start
    return None


def _read_near_day(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    word = cursor.take_from(NEAR_DAYS)
    if word is None:
        return None
    return Dates(period=("day", NEAR_DAYS[word]), shift=read_week_on(cursor))


def _read_period(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    cursor.take("the")
    which = cursor.take_from(WHICH)
    unit = cursor.take("week", "month", "year", "weekend")
    if unit is None and before.month_days + before.order and cursor.take("quarter"):
        repeats = which is None and not single and cursor.mentions_repeat()
        return None if repeats else Dates(period=("quarter", WHICH[which or "this"]))
    # "The last weekend of May" is counted, like "the last Friday of May".
    if unit is None or (which == "last" and cursor.peek().text in ("of", "in", "day")):
        return None
    if unit == "month" and cursor.peek().text == "of" and cursor.peek(1).text in MONTHS:
        return None
    if which is None and cursor.take_phrase("after next"):
        ahead = 2
    elif which is None:
        if (
            unit in ("month", "year")
            and cursor.peek(-2).text in ("of", "the", "in")
            and before.filled()
        ):
            return Dates(scope="month" if unit == "month" else "year")
        return None
    elif unit == "weekend":
        return Dates(weekdays=WEEKEND, weekend=True, which=which)
    else:
        ahead = WHICH[which]
    if unit == "weekend":
        return Dates(weekdays=WEEKEND, weekend=True, period=("week", ahead))
    return Dates(period=(unit, ahead))


def _read_edge(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    cursor.take("at")
    cursor.take("the")
    if cursor.take_phrase("month end", "month - end"):
        return Dates(month_days=(-1,), scope="month")
    if cursor.take_phrase("year end", "year - end"):
        return Dates(month_days=(-1,), months=(12,))
    edge = cursor.take_from(_EDGES)
    if edge is None or (edge != "mid" and cursor.peek().text != "of"):
        return None
    following = {cursor.peek(ahead).text for ahead in range(4)}
    if edge.startswith("mid"):
        cursor.take("-")
        middle = Dates(month_days=(15,), note="I took the middle of the month as the 15th.")
        if edge == "mid" and cursor.take("month"):
            return middle
        return None if following.isdisjoint({"month", *MONTHS}) else middle
    if cursor.take_phrase("of the year", "of year") or (
        cursor.peek(1).value in NEAR_YEARS and cursor.take("of")
    ):
        return Dates(month_days=(_EDGES[edge],), months=(1 if _EDGES[edge] > 0 else 12,))
    if following.isdisjoint({"month", "quarter", "year", *MONTHS}):
        return None
    return Dates(month_days=(_EDGES[edge],))


def _read_months(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    ranged = not single and cursor.take("from")
    cursor.take_phrase("the month of")
    which = None if before.which else cursor.take("this", "next", "coming")
    name = cursor.take_from(MONTHS)
    if name is None:
        return None
    months = [MONTHS[name]]
    while not single:
        mark = cursor.index
        through = cursor.take("-", "to", "through")
        joined = through or cursor.skip(",", "and")
        name = cursor.take_from(MONTHS)
        if not (joined and name) or (
            (through or before.month_days) and cursor.sees(read_day_number)
        ):
            cursor.index = mark
            break
        steps = range(1, (MONTHS[name] - months[-1]) % 12 + 1)
        months += [(months[-1] + n - 1) % 12 + 1 for n in steps] if through else [MONTHS[name]]
    if ranged and (len(months) < 2 or cursor.peek().value in _YEARS):
        return None
    return Dates(months=tuple(sorted(set(months))), which=which)


def _read_year(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    previous = cursor.peek(-1)
    dated = bool(before.months or before.numeric or before.weeks or before.holiday)
    dated = dated or previous.text in ("in", "of")
    token = cursor.take_kind("number")
    if token is None or cursor.peek().text in (*TIME_WORDS, "hour"):
        return None
    # "2028 March 15" and "Mar 15 16:00 2028"
    if token.value in NEAR_YEARS and not dated:
        leads = cursor.peek(cursor.peek().text in ("-", "/", ",")).text in MONTHS
        timed = any(t.kind == "clock" or t.text in ("am", "pm") for t in cursor.tokens)
        dated = leads or (timed and cursor.done and cursor.mentions(*MONTHS))
    # "3 March 2130" is half past nine, unless a time follows or the date bounds a series.
    distant = 2100 <= token.value < 2300 and (single or cursor.peek().text == "at")
    if dated and (token.value in _YEARS or distant):
        return Dates(year=token.value)
    # "3-Mar-27" and "March 3 '27"
    abbreviated = re.search(
        r"([^\W\d][-/]|['’‘])$", cursor.text[max(token.start - 2, 0) : token.start]
    )
    if not (before.months and before.month_days and len(token.text) == 2):
        return None
    # "3 Mar 27"
    trails = previous.text in MONTHS and token.value in _SHORT_YEARS
    counts = cursor.peek().text in COUNTED or cursor.peek().text in MONTHS
    return Dates(year=2000 + token.value) if abbreviated or (trails and not counts) else None


def _read_holiday(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    for name, days in _FROM_EASTER.items():
        if cursor.take_phrase(name):
            return Dates(holiday="easter", shift=Length(days=days))
    found = next((name for name in _HOLIDAYS if cursor.take_phrase(name)), None)
    # Easter Island has a time zone.
    return Dates(holiday=found) if found and cursor.peek().text not in ("time", "island") else None


def _read_dashed(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    """The "3-15" or "15.3" of a date, which would be hours but for an "on" or a time after it."""
    start, introduced = cursor.index, cursor.peek(-1).text == "on"
    if cursor.advance().kind == "number" and cursor.take("-"):
        cursor.advance()
    match = re.fullmatch(r"(\d\d?)[-.](\d\d?)", cursor.typed_since(start))
    if match is None or before.filled() - {"weekdays"}:
        return None
    timed = "." in match[0] and (
        cursor.peek().kind == "clock" or cursor.peek(1).text in ("am", "pm")
    )
    at_time = cursor.peek().text == "at" and cursor.peek(1).text not in PARTS_OF_DAY
    placed = timed or at_time or (introduced and cursor.done)
    if not placed or cursor.mentions_repeat() or cursor.mentions("month", *MONTHS):
        return None
    return Dates(numeric=(int(match[1]), int(match[2])))


def _read_weeks(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    if token := cursor.take_kind("week"):
        digits = re.sub(r"\D", "", token.text)
        weekdays = tuple(int(digit) - 1 for digit in digits[6:])
        return Dates(year=int(digits[:4]) or 1, weeks=(int(digits[4:6]),), weekdays=weekdays)
    cursor.take("week")
    cursor.take("number")
    first = read_day_number(cursor)
    return (
        None
        if first is None
        else Dates(weeks=tuple(cursor.more(first, read_day_number, ",", "and")))
    )


def _read_numeric(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    cursor.take("the")
    token = cursor.take_kind("date")
    if token is None:
        return None
    text = token.text
    parts = [text[:4], text[4:6], text[6:]] if text.isdigit() else re.split("[-/.]", text)
    first, second, *rest = map(int, parts)
    if len(parts[0]) == 4:
        if not first:
            return None
        return Dates(year=first, months=(second,), month_days=(rest[0],))
    year = rest[0] + 2000 * (len(parts[2]) == 2) if rest else None
    return Dates(numeric=(first, second), year=year) if year != 0 else None


_PIECES: ReaderTable[Callable[[Cursor, bool, Dates], Dates | None]] = ReaderTable(
    (_read_near_day, NEAR_DAYS),
    (_read_period, ("the", "week", "month", "year", "weekend", *WHICH)),
    (read_week_edge, ("at", "the", "start", "beginning", "first", "last")),
    (read_ordered, ("the", "last", "<ordinal>")),
    (read_weekdays, ("from", "between", "the", *WHICH, *DAY_NAMES, *GROUPS)),
    (_read_edge, ("at", "the", "month", "year", *_EDGES)),
    (_read_numeric, ("the", "<date>")),
    (_read_months, ("from", "the", "this", "next", "coming", *MONTHS)),
    (_read_year, ("<number>",)),
    (_read_dashed, ("<number>", "<decimal>")),
    (read_month_days, ("from", "between", "the", "day", "<number>", "<ordinal>")),
    (_read_weeks, ("week", "<week>")),
    (_read_holiday, {name.split()[0] for name in (*_HOLIDAYS, *_FROM_EASTER)}),
)
PIECE_OPENERS = {"on", "in", "of", "during", "over", *_PIECES.openers}
