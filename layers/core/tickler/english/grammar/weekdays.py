"""Readers of days of the week: "next Friday", "mon-fri", "the 2nd and last Tuesday"."""

from dataclasses import replace

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import Dates, Length
from tickler.english.grammar.clocks import RANGE_WORDS
from tickler.english.lexicon import MONTHS, PLURAL_WEEKDAYS, TIME_WORDS, WEEKDAYS
from tickler.recurrence.days import WEEKEND, WORKDAYS

WHICH = {"this": 0, "coming": 1, "next": 1, "following": 1, "last": -1}
GROUPS = {"workday": WORKDAYS, "workdays": WORKDAYS, "weekend": WEEKEND, "weekends": WEEKEND}
DAY_NAMES = WEEKDAYS | PLURAL_WEEKDAYS
# With one of these, a phrase says for itself how many weeks it covers.
_WEEKLY_OR_NOT = ("week", "weekly", "month", "until", "starting", "times", "except")
_WEEKS_OF_MONTH = ((1,), (2,), (3,), (4,), (-1,))
_WEEK_EDGES = {
    **dict.fromkeys(("start", "beginning", "first day", "first workday"), 0),
    "last workday": 4,
    "last day": 6,
}
_FROM_LAST = ("to last", "to the last", "from last", "from the last", "- to - last", "- last")
_LIST_WORDS = (",", "and", "/", "+")


def read_week_on(cursor: Cursor) -> Length | None:
    """The British "Tuesday week", a week after the coming Tuesday."""
    if cursor.peek(1).kind == "number" and cursor.peek(2).text not in TIME_WORDS:
        return None
    if cursor.peek(1).text == "after":
        return None
    unit = cursor.take("week", "fortnight")
    return Length(days=7 if unit == "week" else 14) if unit else None


def read_weekdays(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    between = not single and cursor.take("from", "between")
    cursor.take("the")
    which = cursor.take_from(WHICH)
    start = cursor.index
    days: tuple[int, ...] | None
    if single:
        name = cursor.take(*WEEKDAYS, "weekend")
        days = None if name is None else WEEKEND if name == "weekend" else (WEEKDAYS[name],)
    else:
        days = _read_weekday_list(cursor, between == "between")
    if days is None:
        return None
    words = [token.text for token in cursor.tokens[start : cursor.index]]
    if between and (len(words) < 3 or words[1] not in (*RANGE_WORDS, "and")):
        return None
    if words == ["workday"] and which in ("next", "coming", "following"):
        return Dates(period=("day", 0), shift=Length(workdays=1))
    weekend = words == ["weekend"]
    plural = not weekend and (len(days) > 1 or words[0] in PLURAL_WEEKDAYS)
    dates = Dates(weekdays=days, which=which, plural=plural, weekend=weekend)
    if which:
        return (
            replace(dates, which="coming") if which == "this" and cursor.take("coming") else dates
        )
    if plural:
        return replace(dates, note=_weekly_note(cursor, words, ranged=bool(between)))
    if cursor.take_phrase("after next"):
        return replace(dates, which="after next")
    if cursor.peek(1).text in ("", ",", "at") and (which := cursor.take("next", "coming")):
        return replace(dates, which=which)
    return replace(dates, shift=read_week_on(cursor))


def _weekly_note(cursor: Cursor, words: list[str], *, ranged: bool) -> str | None:
    """A note where "Monday and Wednesday" or "daily from Wednesday to Friday" may mean one week."""
    if words[0] not in WEEKDAYS or cursor.mentions(*_WEEKLY_OR_NOT):
        return None
    first, last = words[0].title(), words[-1].title()
    if ranged and cursor.mentions("daily", "day") and (first, last) != ("Monday", "Friday"):
        return f'I took that as every week, not once ("starting {first} until {last}").'
    if "and" in words and not ranged and not cursor.mentions_repeat():
        return f'I took that as every week, not once ("this {first} and {last}").'
    return None


def _read_weekday_list(cursor: Cursor, between: bool = False) -> tuple[int, ...] | None:
    days: set[int] = set()
    while True:
        start = cursor.index
        if days and cursor.skip(*_LIST_WORDS):
            cursor.take("on")
        run = _read_weekday_run(cursor, between)
        if run is None:
            cursor.index = start
            return tuple(sorted(days)) or None
        days.update(run)


def _read_weekday_run(cursor: Cursor, between: bool) -> tuple[int, ...] | None:
    if group := cursor.take_from(GROUPS):
        if group == "weekend":
            cursor.take("day")
        return GROUPS[group]
    name = cursor.take_from(DAY_NAMES)
    if name is None:
        return None
    first, joint, last = DAY_NAMES[name], cursor.peek().text, DAY_NAMES.get(cursor.peek(1).text)
    # "Mondays until Friday" ends a series, and "mon-wed-fri" is a list.
    is_range = joint in RANGE_WORDS or (between and joint == "and")
    if last is None or not is_range or (joint == "until" and name in PLURAL_WEEKDAYS):
        return (first,)
    cursor.index += 2
    if joint == "-" and cursor.peek().text == "-" and cursor.peek(1).text in DAY_NAMES:
        names = cursor.more(name, lambda c: c.take_from(DAY_NAMES), "-")
        return (last, *(DAY_NAMES[name] for name in names))
    return tuple((first + n) % 7 for n in range((last - first) % 7 + 1))


def _read_position(cursor: Cursor) -> int | None:
    cursor.take("the")
    if cursor.take("last"):
        return -2 if cursor.take_phrase("but one") else -1
    token = cursor.take_kind("ordinal")
    if token is None:
        return None
    return -token.value if cursor.take_phrase("last", *_FROM_LAST) else token.value


def _read_several(cursor: Cursor, end: int) -> tuple[int, ...] | None:
    """The positions of "the first 3 days" or "the last two Fridays"; `end` is 1 or -1."""
    number = cursor.take_kind("number")
    counted = cursor.peek().text in ("day", "workdays", *PLURAL_WEEKDAYS)
    if not (number and counted and cursor.peek(1).text in ("of", "in") and 1 < number.value < 29):
        return None
    return tuple(end * position for position in range(1, number.value + 1))


def _read_more_positions(cursor: Cursor, first: int) -> tuple[int, ...]:
    """The rest of "1st and 3rd", "1st/3rd" or "1st to 3rd"."""
    last = cursor.attempt(lambda c: _read_position(c) if c.take("-", "to", "through") else None)
    if last is None:
        return tuple(cursor.more(first, _read_position, ",", "and", "/"))
    return tuple(range(first, last + 1)) if 0 < first < last else ()


def _numbered_week(cursor: Cursor, order: tuple[int, ...], before: Dates) -> Dates | None:
    """As in "the 20th week of the year" and "weekdays in the first week of the month"."""
    if not cursor.mentions("month", "monthly", *MONTHS):
        if not cursor.mentions("year", "yearly") or min(order) < 0:
            return None
        cursor.take_phrase("of the year")
        return Dates(weeks=order)
    if not before.weekdays or cursor.peek().text != "of" or order not in _WEEKS_OF_MONTH:
        return None
    note = "I counted the month's weeks in sevens from its first or last day, not from Mondays."
    return Dates(order=order, note=note)


def read_week_edge(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    """The weekday of "the start of next week" or "the last working day of the week"."""
    cursor.take_phrase("at the", "the")
    edge = next((edge for edge in _WEEK_EDGES if cursor.take_phrase(edge)), None)
    if edge is None or cursor.peek().text != "of" or cursor.peek(2).text != "week":
        return None
    cursor.take_phrase("of the week")
    note = None if "workday" in edge else "I took weeks as Monday to Sunday."
    return Dates(weekdays=(_WEEK_EDGES[edge],), note=note)


def read_ordered(cursor: Cursor, single: bool, before: Dates) -> Dates | None:
    """As in "the 2nd and last Friday", "the last working day", "the first day"."""
    first = _read_position(cursor)
    if first is None:
        return None
    order = (first,) if single else _read_more_positions(cursor, first)
    if not order:
        return None
    if order in ((1,), (-1,)) and not single:
        order = cursor.attempt(lambda c: _read_several(c, first)) or order
    if cursor.take_phrase("instance of", "instance into the month of one of", "of one of"):
        cursor.take_phrase("one of")
    if cursor.take("day") or (min(order) < 0 and cursor.peek().text in ("of", "")):
        yearly = [cursor.peek(ahead).text for ahead in range(3)] == ["of", "every", "year"]
        return Dates(month_days=order, scope="year" if yearly else None)
    if cursor.take("week"):
        return _numbered_week(cursor, order, before)
    if cursor.take_phrase("weekend day"):
        return Dates(order=order, weekdays=WEEKEND, any_of=True)
    if cursor.take("weekend", "weekends"):
        return Dates(order=order, weekdays=WEEKEND[:1], weekend=True)
    if cursor.take("workday", "workdays"):
        return Dates(order=order, weekdays=WORKDAYS, any_of=True)
    name = cursor.take_from(DAY_NAMES)
    if name is None:
        return None
    start = cursor.index
    names = (
        [name] if single else cursor.more(name, lambda c: c.take_from(DAY_NAMES), ",", "and", "or")
    )
    any_of = any(token.text == "or" for token in cursor.tokens[start : cursor.index])
    weekdays = tuple(sorted({DAY_NAMES[name] for name in names}))
    return Dates(order=order, weekdays=weekdays, any_of=any_of)
