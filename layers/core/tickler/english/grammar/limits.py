"""Readers of what limits a series: its start, its end, its count and its exceptions."""

from dataclasses import replace
from fractions import Fraction

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import (
    Clause,
    ClockTime,
    Dates,
    End,
    Except,
    Flag,
    Lasting,
    Length,
    PartOfDay,
    Point,
    RepeatCount,
    Start,
)
from tickler.english.grammar.clocks import (
    RANGE_WORDS,
    has_range_ahead,
    is_marked,
    read_clock,
    read_window,
)
from tickler.english.grammar.date_pieces import read_piece
from tickler.english.grammar.dates import read_dates
from tickler.english.grammar.lengths import length_of, read_length, read_unit
from tickler.english.lexicon import NEAR_YEARS, PARTS_OF_DAY, PLURAL_PARTS, PLURAL_WEEKDAYS
from tickler.recurrence.days import WEEKEND

# In a sentence, these are more often ordinary words.
LOOSE_EXCEPTS = ("bar", "minus", "without", "save")


def read_start(cursor: Cursor) -> list[Clause] | None:
    opener = cursor.take("starting", "beginning", "start", "begin", "from", "between")
    if opener is None:
        return None
    cursor.take("from", "with")
    point = _read_point(cursor)
    if point is None:
        return None
    cursor.take("onwards", "onward")
    if cursor.peek().text == "on" and cursor.peek(1).text in ("", ",", "at", "every"):
        cursor.advance()
    joints = ("and",) if opener == "between" else ("-", "to")
    last = cursor.attempt(lambda c: _read_last_point(c, point) if c.take(*joints) else None)
    if last:
        cursor.take("inclusive")
        return [Start(point), End(last)]
    return None if opener == "between" else [Start(point)]


def _read_last_point(cursor: Cursor, first: Point) -> Point | None:
    """The end of a range. In "from March 12 to 15", a bare number is a day and not an hour."""
    start = cursor.index
    last = _read_point(cursor)
    bare = cursor.index == start + 1 and cursor.peek(-1).kind == "number"
    if bare and first.dates and first.dates.month_days and not first.clock and last and last.clock:
        return Point(Dates(month_days=(cursor.peek(-1).value,)))
    return last


def read_end(cursor: Cursor) -> list[Clause] | None:
    word = cursor.take("until", "through", "ending", *([] if cursor.prose else ["stop", "to"]))
    if word == "to" and not (cursor.mentions_repeat() and cursor.sees(_read_full_date)):
        return None
    if word is None:
        return None
    whole = cursor.take_phrase("and including") or word != "until"
    if cursor.take("after"):
        if length := cursor.attempt(read_length):
            return [Lasting(length)]
        return read_count(cursor)
    if word == "until" and (count := cursor.attempt(read_count)):
        return count
    point = _read_point(cursor)
    if point and point.dates and not point.clock and cursor.take("exclusive"):
        shift = (point.dates.shift or Length()) + Length(days=-1)
        return [End(Point(replace(point.dates, shift=shift)))]
    return [End(point, bool(cursor.take("inclusive")) or whole)] if point else None


def _read_full_date(cursor: Cursor) -> Dates | None:
    dates = _read_one_date(cursor)
    return dates if dates and ((dates.month_days and dates.months) or dates.numeric) else None


def read_open_bound(cursor: Cursor) -> list[Clause] | None:
    """The "after 2 July" or "before 2 July" of a series, which leaves that date out."""
    side = cursor.take("after", "before")
    dates = _read_full_date(cursor) if cursor.mentions_repeat() and not cursor.prose else None
    if dates is None or dates.shift:
        return None
    point = Point(replace(dates, shift=Length(days=1 if side == "after" else -1)))
    return [Start(point) if side == "after" else End(point)]


def _read_point(cursor: Cursor) -> Point | None:
    if cursor.take("now"):
        return Point(offset=Length())
    if cursor.take("tonight"):
        return Point(Dates(period=("day", 0)), cursor.attempt(_read_time), "night")
    if sunday := cursor.attempt(_read_end_of_week):
        return Point(sunday)
    dates = _read_one_date(cursor) or cursor.attempt(_read_lone_year)
    if dates is None and (offset := cursor.attempt(read_offset)):
        return Point(offset=offset)
    if dates:
        part = cursor.take_from(PARTS_OF_DAY)
        return Point(dates, cursor.attempt(_read_time), part)
    cursor.take("at")
    clock = read_clock(cursor)
    if clock is None:
        return None
    if cursor.take("tonight"):
        return Point(Dates(period=("day", 0)), clock, "night")
    return Point(_read_one_date(cursor), clock)


def _read_end_of_week(cursor: Cursor) -> Dates | None:
    if not cursor.take_phrase("the end of", "end of"):
        return None
    ahead = int(cursor.take("the", "this", "next") == "next")
    return Dates(period=("week", ahead), weekdays=(6,)) if cursor.take("week") else None


def _read_lone_year(cursor: Cursor) -> Dates | None:
    """The year of "until 2030", which is half past eight in a phrase about hours or minutes."""
    token = cursor.take_kind("number")
    in_hours = cursor.mentions("hour", "hourly", "minute", "h")
    if token is None or token.value not in NEAR_YEARS or (in_hours and token.value % 5 == 0):
        return None
    return Dates(year=token.value)


def _read_one_date(cursor: Cursor) -> Dates | None:
    return cursor.attempt(lambda c: read_dates(c, single=True))


def _read_time(cursor: Cursor) -> ClockTime | None:
    """The one time after a date. A list or range of times belongs to the series."""
    introduced = cursor.take("at")
    clock = read_clock(cursor)
    if clock is None or not (introduced or is_marked(clock)):
        return None
    listed = cursor.peek().text in (",", "and", "-") and cursor.sees(
        lambda c: (c.skip(",", "and", "-", "at") and read_clock(c)) or None
    )
    return None if listed else clock


def read_offset(cursor: Cursor) -> Length | None:
    """As in "in 20 minutes", "2 days from now", "+15min" and "an hour ago"."""
    opener = cursor.take("in", "after", "+", "within")
    if opener == "within" and cursor.take_phrase("the hour", "the next hour"):
        return Length(seconds=3600)
    if opener in ("in", "within"):
        cursor.take_phrase("the next")
    length = read_length(cursor)
    if length is None:
        return None
    if not (opener or cursor.prose) and cursor.take("out", "ahead", "away"):
        return length
    if not opener and cursor.take("ago"):
        return -length
    closer = cursor.take_phrase("from now", "later", "hence") or (opener and cursor.take("time"))
    return length if opener or closer else None


def read_rest_of(cursor: Cursor) -> Dates | None:
    """The days of "for the rest of the week" or "the rest of March"."""
    cursor.take("for")
    if not cursor.take_phrase("the rest of", "rest of"):
        return None
    unit = cursor.take("the", "this") and cursor.take("day", "week", "month", "year")
    return Dates(period=(unit, 0)) if unit else _read_one_date(cursor)


def read_lasting(cursor: Cursor) -> list[Clause] | None:
    if dates := cursor.attempt(read_rest_of):
        return [End(Point(dates))]
    opener = cursor.take("for", "over", "during", "in", "lasting")
    coming = cursor.take_phrase("the next", "next", "the coming", "the following")
    if opener is None or (opener == "in" and not (coming and cursor.mentions_repeat())):
        return None
    cursor.take_phrase("a total of", "a period of", "until")
    length = cursor.attempt(read_length)
    if length is None and coming and (unit := read_unit(cursor)):
        length = length_of(Fraction(1), unit)
    cursor.take_phrase("straight", "running", "in a row")
    if length and length.workdays:
        return [Except(dates=(Dates(weekdays=WEEKEND, plural=True),)), Lasting(length)]
    return [Lasting(length)] if length else None


def read_next_few(cursor: Cursor) -> list[Clause] | None:
    """As in "the next 3 Mondays", "for 5 nights" and "3 mornings in a row"."""
    opener = cursor.take("for", "on")
    coming = cursor.take_phrase("the next", "next")
    number = cursor.take_kind("number")
    coming = coming or bool(cursor.take("consecutive"))
    name = cursor.advance().text
    if not (cursor.take_phrase("in a row", "running") or coming or opener == "for"):
        return None
    if number and name == "weekends":
        return [Dates(weekdays=WEEKEND, plural=True), Lasting(Length(days=7 * number.value))]
    if number and name in PLURAL_WEEKDAYS:
        weeks = Lasting(Length(days=7 * number.value))
        return [Dates(weekdays=(PLURAL_WEEKDAYS[name],), plural=True), weeks]
    if number and name in PLURAL_PARTS:
        return [PartOfDay(PLURAL_PARTS[name], plural=True), Lasting(Length(days=number.value))]
    return None


def read_count(cursor: Cursor) -> list[Clause] | None:
    led = cursor.take_phrase("for a total of", "a total of", "for the next", "for", "stop after")
    cursor.take_phrase("just", "only", "at most", "no more than", "a maximum of", "max")
    if led and cursor.peek(1).text == "doses" and (doses := cursor.take_kind("number")):
        cursor.advance()
        return [RepeatCount(doses.value)]
    times = read_times_count(cursor)
    if times is None and cursor.take("x") and (token := cursor.take_kind("number")):
        times = token.value
    cursor.take_phrase("in total", "total", "in all", "max", "maximum", "at most")
    return None if times is None else [RepeatCount(times)]


def read_times_count(cursor: Cursor) -> int | None:
    """As in "twice", "3 times" and "3x"."""
    if word := cursor.take("once", "twice", "thrice"):
        return ("once", "twice", "thrice").index(word) + 1
    if cursor.peek().kind != "number":
        return None
    ahead = 2 if cursor.peek(1).text == "more" else 1
    if cursor.peek(ahead).text not in ("times", "time", "x", "occurrences", "repeats"):
        return None
    times = cursor.peek().value
    cursor.index += ahead + 1
    return times


def read_except(cursor: Cursor) -> list[Clause] | None:
    if cursor.take_phrase("except shorter month"):
        return [Flag("skip_short_months")]
    # "No Sundays" is an exception, but "Monday, no Sunday" is a correction.
    plural = cursor.peek(1).text in (*PLURAL_WEEKDAYS, "weekends") and cursor.mentions_repeat()
    loose = () if cursor.prose else LOOSE_EXCEPTS
    if not (cursor.take("except", "not", "but", *loose) or (plural and cursor.take("no"))):
        return None
    # In "monthly except July on the 1st", the day is that of the series.
    if cursor.peek(-2).text in ("month", "monthly") and (months := cursor.attempt(_read_months_on)):
        return [Except(dates=(months,))]
    first = _read_exception(cursor)
    if first is None:
        return None
    return [*cursor.more(first, _read_exception, ",", "and", "or", "nor")]


def _read_months_on(cursor: Cursor) -> Dates | None:
    dates = read_piece(cursor, False, Dates())
    return dates if dates and dates.months and cursor.peek().text == "on" else None


def _read_exception(cursor: Cursor) -> Except | None:
    cursor.take("for")
    if cursor.take_phrase("holidays", "on holidays", "during holidays"):
        return Except(holidays=True)
    if span := cursor.attempt(read_span):
        return Except(spans=(span,))
    if dates := cursor.attempt(read_dates):
        return Except(dates=(dates,))
    if cursor.take("every"):
        dates = read_dates(cursor)
        return Except(dates=(replace(dates, plural=True),)) if dates else None
    # A time counts as an exception only directly after the word, or after another time.
    if cursor.peek(-1).text == ",":
        return None
    if window := cursor.attempt(read_window):
        return Except(window=window)
    introduced = cursor.take("at")
    clock = read_clock(cursor)
    if clock is None or not (introduced or is_marked(clock)):
        return None
    return None if cursor.take_from(RANGE_WORDS) else Except(clocks=(clock,))


def read_span(cursor: Cursor) -> tuple[Dates, Dates] | None:
    """Two dates that bound a run of days. A range of bare weekdays is a set instead."""
    between = cursor.take("from", "between") == "between"
    if not (between or has_range_ahead(cursor)):
        return None
    first = read_dates(cursor, single=True)
    if first is None or not cursor.take(*(["and"] if between else RANGE_WORDS)):
        return None
    last = _read_one_date(cursor)
    if last is None or first.filled() == last.filled() in ({"weekdays"}, {"months"}):
        return None
    return first, last
