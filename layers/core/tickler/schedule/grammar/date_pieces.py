"""Readers of the pieces of a date: "tomorrow", "next week", "the 3rd", "March", "2027"."""

import re
from collections.abc import Callable

from tickler.schedule.days import WEEKEND
from tickler.schedule.grammar.clauses import Dates
from tickler.schedule.grammar.clocks import COUNTED
from tickler.schedule.grammar.cursor import Choice, Cursor
from tickler.schedule.grammar.lexicon import (
    MONTHS,
    NEAR_DAYS,
    REPEAT_WORDS,
    TIME_WORDS,
)
from tickler.schedule.grammar.weekdays import (
    DAY_NAMES,
    GROUPS,
    WHICH,
    read_ordered,
    read_week_on,
    read_weekdays,
)

_EDGES = {"beginning": 1, "start": 1, "end": -1}
_YEARS = range(1900, 2100)


def read_piece(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    if cursor.peek(1 + (cursor.peek(1).text == "the")).text in ("weekend", "weekends"):
        cursor.take("at", "over")
    cursor.take("on", "in", "of", "during")
    # "Every fortnight on a Wednesday"
    if (
        cursor.peek(-1).text == "on"
        and cursor.peek(1).text in DAY_NAMES
        and cursor.mentions(*REPEAT_WORDS)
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
    # "The last weekend of May" is counted, like "the last Friday of May".
    if unit is None or (which == "last" and cursor.peek().text in ("of", "in")):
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
    edge = cursor.take_from(_EDGES)
    if edge is None or cursor.peek().text != "of":
        return None
    if cursor.take_phrase("of the year", "of year"):
        return Dates(month_days=(_EDGES[edge],), months=(1 if _EDGES[edge] > 0 else 12,))
    following = {cursor.peek(ahead).text for ahead in (1, 2, 3)}
    if following.isdisjoint({"month", "quarter", "year", *MONTHS}):
        return None
    return Dates(month_days=(_EDGES[edge],))


def _read_month_days(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    beside_month = cursor.peek(-1).text in MONTHS or (
        cursor.glued and cursor.peek(-2).text in MONTHS
    )
    ranged = not single and not before.filled() and cursor.take("from")
    announced = cursor.take("the") or cursor.take("day")
    start = cursor.index
    first = _read_day_number(cursor)
    if first is None:
        return None
    is_ordinal = cursor.peek(-1).kind == "ordinal"
    days = [first]
    while not single:
        mark = cursor.index
        through = cursor.take("-", "to", "through")
        if not (through or cursor.skip(",", "and")):
            break
        cursor.take("on")
        worded = cursor.take("the")
        day = None if cursor.sees(_read_ordered_weekday) else _read_day_number(cursor)
        # After "March 3rd," a plain number is more likely a time than another day.
        loose = is_ordinal and not worded and cursor.peek(-1).kind == "number"
        if (
            day is None
            or loose
            or (beside_month and _month_follows(cursor))
            or (through and day <= days[-1])
        ):
            cursor.index = mark
            break
        days += range(days[-1] + 1, min(day, 32) + 1) if through else [day]
    if ranged and (len(days) < 2 or not _scope_follows(cursor)):
        return None
    after_weekday = before.filled() == {"weekdays"} and not before.plural and len(days) == 1
    dated = beside_month or _month_follows(cursor) or (after_weekday and _time_follows(cursor))
    if not (is_ordinal or announced or dated):
        return None
    if cursor.tokens[start].text == "second" and not (
        announced or beside_month or cursor.peek().text == "of"
    ):
        return None
    return Dates(month_days=tuple(days))


def _read_ordered_weekday(cursor: Cursor) -> Dates | None:
    dates = read_ordered(cursor, True, Dates())
    return dates if dates and dates.order else None


def _scope_follows(cursor: Cursor) -> bool:
    return cursor.peek().text == "of" and "month" in (cursor.peek(2).text, cursor.peek(3).text)


def _time_follows(cursor: Cursor) -> bool:
    """As after "Fri 19" in "Fri 19 3pm". The "30" of "Fri 7 30 pm" is minutes."""
    introduced = cursor.peek().text == "at"
    token, unit = cursor.peek(introduced), cursor.peek(introduced + 1)
    hour = token.kind == "number" and (introduced or (token.value < 10 and unit.text in TIME_WORDS))
    return token.kind == "clock" or (hour and not token.text.startswith("0"))


def _month_follows(cursor: Cursor) -> bool:
    return cursor.peek(cursor.peek().text in ("of", "-", "/")).text in MONTHS


def _read_day_number(cursor: Cursor) -> int | None:
    token = cursor.take_kind("ordinal", "number")
    if token is None or token.kind == "ordinal":
        return token.value if token else None
    following = cursor.peek().text
    if following in ("noon", "midnight"):
        return None if token.value == 12 else token.value
    is_time = following in TIME_WORDS or (cursor.glued and following in ("a", "p", "h"))
    is_amount = following in COUNTED or (token.text.isdigit() and len(token.text) > 2)
    return None if is_time or is_amount else token.value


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
        if not (joined and name) or (not before.month_days and cursor.sees(_read_day_number)):
            cursor.index = mark
            break
        steps = range(1, (MONTHS[name] - months[-1]) % 12 + 1)
        months += [(months[-1] + n - 1) % 12 + 1 for n in steps] if through else [MONTHS[name]]
    if ranged and (len(months) < 2 or cursor.peek().value in _YEARS):
        return None
    return Dates(months=tuple(sorted(set(months))), which=which)


def _read_year(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    dated = before.months or before.numeric or before.weeks or cursor.peek(-1).text in ("in", "of")
    token = cursor.take_kind("number")
    if token is None or cursor.peek().text in (*TIME_WORDS, "hour"):
        return None
    # "3 March 2130" is half past nine, unless a time follows or the date bounds a series.
    distant = 2100 <= token.value < 2300 and (single or cursor.peek().text == "at")
    if dated and (token.value in _YEARS or distant):
        return Dates(year=token.value)
    # "3-Mar-27" and "March 3 '27"
    abbreviated = re.search(
        r"([^\W\d][-/]|['’‘])$", cursor.text[max(token.start - 2, 0) : token.start]
    )
    if before.months and before.month_days and abbreviated and len(token.text) == 2:
        return Dates(year=2000 + token.value)
    return None


def _read_weeks(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    if not cursor.take("week"):
        return None
    cursor.take("number")
    first = _read_day_number(cursor)
    return (
        None
        if first is None
        else Dates(weeks=tuple(cursor.more(first, _read_day_number, ",", "and")))
    )


def _read_numeric(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    cursor.take("the")
    token = cursor.take_kind("date")
    if token is None:
        return None
    parts = re.split("[-/.]", token.text)
    first, second, *rest = map(int, parts)
    if len(parts[0]) == 4:
        if not first:
            return None
        return Dates(year=first, months=(second,), month_days=(rest[0],))
    year = rest[0] + 2000 * (len(parts[2]) == 2) if rest else None
    return Dates(numeric=(first, second), year=year) if year != 0 else None


_PIECES: Choice[Callable[[Cursor, bool, Dates], Dates | None]] = Choice(
    (_read_near_day, NEAR_DAYS),
    (_read_period, ("the", "week", "month", "year", "weekend", *WHICH)),
    (read_ordered, ("the", "last", "<ordinal>")),
    (read_weekdays, ("from", "between", "the", *WHICH, *DAY_NAMES, *GROUPS)),
    (_read_edge, ("at", "the", "month", *_EDGES)),
    (_read_numeric, ("the", "<date>")),
    (_read_months, ("from", "the", "this", "next", "coming", *MONTHS)),
    (_read_year, ("<number>",)),
    (_read_month_days, ("from", "the", "day", "<number>", "<ordinal>")),
    (_read_weeks, ("week",)),
)
PIECE_OPENERS = {"on", "in", "of", "during", "over", *_PIECES.openers}
