"""Readers of days of the month: "the 3rd", "12-15", "the 1st and 15th", "day 100"."""

from dataclasses import replace

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import Dates
from tickler.english.grammar.clocks import COUNTED
from tickler.english.grammar.weekdays import read_ordered
from tickler.english.lexicon import MONTHS, TIME_WORDS

# After "March 15," these may be a day or a year.
_DAYS_OR_YEARS = range(26, 32)
_JOINTS = ("-", "to", "through", "and", ",")


def read_month_days(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    beside_month = cursor.peek(-1).text in MONTHS or (
        cursor.adjacent and cursor.peek(-2).text in MONTHS
    )
    monthly = cursor.peek(-1).text in ("month", "monthly")
    opener = not single and not before.filled() and cursor.take("from", "between")
    announced = cursor.take("the") or cursor.take("day")
    start = cursor.index
    first = read_day_number(cursor)
    if first is None:
        return None
    is_ordinal = cursor.peek(-1).kind == "ordinal"
    dates = Dates(month_days=(first,))
    if not single and cursor.peek().text in _JOINTS:
        dates = _read_more_days(cursor, first, beside_month, opener == "between")
    # With ordinals, "from the 12th to the 15th of March" is read as a start and an end.
    bounded = _scope_follows(cursor) or (not is_ordinal if _month_follows(cursor) else monthly)
    if opener and not (dates.ranged and bounded):
        return None
    lone = len(dates.month_days) == 1
    after_weekday = before.filled() == {"weekdays"} and not before.plural and lone
    no_hour = _time_follows(cursor) or (first > 24 and cursor.done)
    dated = beside_month or _month_follows(cursor) or (after_weekday and no_hour)
    if not (is_ordinal or announced or dated or _scope_follows(cursor)):
        return None
    if cursor.tokens[start].text == "second" and not (
        announced or beside_month or cursor.peek().text == "of"
    ):
        return None
    last = cursor.peek(-1)
    by_comma = len(dates.month_days) == 2 and cursor.peek(-2).text == ","
    if beside_month and by_comma and last.kind == "number" and last.value in _DAYS_OR_YEARS:
        return replace(dates, note=f'I took "{last.value}" as a second day, not as the year.')
    return dates


def _read_more_days(cursor: Cursor, first: int, beside_month: bool, between: bool) -> Dates:
    """The list or range that begins with a day just read."""
    is_ordinal = cursor.peek(-1).kind == "ordinal"
    days, joints = [first], []
    while True:
        mark = cursor.index
        through = cursor.take("-", "to", "through", *(["and"] if between else []))
        if not (through or cursor.skip(",", "and")):
            break
        cursor.take("on")
        worded = cursor.take("the", "day")
        day = None if cursor.sees(_read_ordered_weekday) else read_day_number(cursor)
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
        days += range(days[-1] + 1, min(day, 367) + 1) if through else [day]
        joints.append(bool(through))
    return Dates(month_days=tuple(days), ranged=joints == [True])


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


def read_day_number(cursor: Cursor) -> int | None:
    token = cursor.take_kind("ordinal", "number")
    if token is None or token.kind == "ordinal":
        return token.value if token else None
    following = cursor.peek().text
    if following in ("noon", "midnight"):
        return None if token.value == 12 else token.value
    is_time = following in TIME_WORDS or (cursor.adjacent and following in ("a", "p", "h"))
    long = token.text.isdigit() and len(token.text) > 2
    of_year = token.value <= 366 and cursor.mentions("year", "yearly") and cursor.mentions("day")
    is_amount = following in COUNTED or (long and not of_year)
    return None if is_time or is_amount else token.value
