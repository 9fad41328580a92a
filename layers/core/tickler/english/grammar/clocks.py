"""Readers of times of day: "930am", "quarter to five", "8 and 8", "from 9 to 5"."""

from dataclasses import replace

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import (
    At,
    Clause,
    ClockTime,
    Flag,
    MinutesPast,
    PartOfDay,
    Window,
)
from tickler.english.grammar.courses import read_on_and_off, read_steps
from tickler.english.grammar.lengths import read_length
from tickler.english.lexicon import MONTHS, NEAR_YEARS, PARTS_OF_DAY, PLURAL_PARTS, UNITS

RANGE_WORDS = ("-", "to", "until", "through")
# A number before one of these is an amount.
COUNTED = {*UNITS, "workdays", "times", "occurrences", "x"}
_NAMED_TIMES = {"noon": (12, "pm"), "lunchtime": (12, "pm"), "midnight": (0, "midnight")}
# The most tokens in one end of a range.
_LONGEST_END = 14
_DIGITS = ("number", "decimal", "clock")
_RELATIVE_TIME_WORDS = {"half", "past", "after", "to", "before", "until", "of"}
_LUNCH_HOURS = (12, 1, 2)
_HALF_DAY = 43_200
_SPOKEN_MINUTES = (5, 10, 20, 25)
CLOCK_OPENERS = {
    *("<number>", "<decimal>", "<clock>", "half", "quarter", "a", "an", "oh"),
    *_NAMED_TIMES,
}
PART_OPENERS = {"in", "on", "the", "at", "during", "am", "pm", *PARTS_OF_DAY, *PLURAL_PARTS}


def read_times(cursor: Cursor) -> list[Clause] | None:
    introduced = cursor.skip("at", "around", "by", "exactly")
    if introduced and cursor.take_phrase("hour", "the hour of"):
        return _read_numbered_hours(cursor)
    first = read_clock(cursor, introduced=introduced)
    if first is None:
        return None
    clocks = cursor.more(first, _read_listed_clock, ",", "and", "/", "then", "again")
    # "8am 2pm" needs no comma, but the "19" of "19 3pm" is no time.
    while is_marked(clocks[-1]) and (clock := cursor.attempt(_read_marked_clock)):
        clocks.append(clock)
    # A bare number is a time only with a sign of it somewhere in its list.
    if not (introduced or any(map(is_marked, clocks)) or _follows_day(cursor, clocks)):
        return None
    return [At(tuple(clocks))]


def _read_numbered_hours(cursor: Cursor) -> list[Clause] | None:
    """As after "at hours" in "at hours 9 and 17"."""
    first = read_clock(cursor)
    return [At(tuple(cursor.more(first, read_clock, ",", "and")))] if first else None


def _follows_day(cursor: Cursor, clocks: list[ClockTime]) -> bool:
    """As in "tomorrow 5" and "11 tonight". Alone, or in a sentence, it could be anything."""
    if cursor.prose or (len(cursor.tokens) == 2 and cursor.peek().text in PLURAL_PARTS):
        return False
    if all(token.kind in ("number", "decimal", "other") for token in cursor.tokens):
        digits = clocks[0].typed
        lone = len(cursor.tokens) == 1 and digits[0].isdigit()
        return lone and len(digits) > 2 and not digits.startswith("20")
    if any(c.hour * 100 + c.minute in NEAR_YEARS and c.minute % 5 for c in clocks):
        return False
    return all(clock.hour <= 12 or len(clock.typed) > 2 for clock in clocks)


def is_marked(clock: ClockTime) -> bool:
    """Whether it could only be a time, unlike "5", "five", "8.30" and "2030"."""
    typed = clock.typed
    if typed.replace(".", "").isdigit():
        return len(typed) >= 4 and typed.startswith("0")
    return bool(clock.clue) or not typed.isalpha()


def _read_listed_clock(cursor: Cursor) -> ClockTime | None:
    # The year of "3 March 5pm, 2030"
    closes = cursor.peek(-1).text == "," and cursor.peek(1).kind == "end"
    if closes and cursor.peek(-2).text in ("am", "pm") and cursor.peek().value in NEAR_YEARS:
        return None
    if cursor.sees(read_steps) or cursor.sees(read_on_and_off):
        return None
    introduced = cursor.skip("at", "around")
    return read_clock(cursor, introduced=introduced)


def _read_marked_clock(cursor: Cursor) -> ClockTime | None:
    clock = read_clock(cursor, introduced=False)
    return clock if clock and clock.clue in ("am", "pm") else None


def read_clock(
    cursor: Cursor, *, introduced: bool = True, in_range: bool = False
) -> ClockTime | None:
    if cursor.peek().text not in CLOCK_OPENERS and cursor.peek().kind not in _DIGITS:
        return None
    if cursor.peek(2).kind in _DIGITS:
        cursor.take_phrase("lunchtime at")
    start = cursor.index
    minutes = None
    if cursor.has_ahead(_RELATIVE_TIME_WORDS, _LONGEST_END):
        minutes = cursor.attempt(lambda c: _read_minutes_from(c, introduced and not in_range))
        minutes = minutes or cursor.attempt(_read_length_from)
    if minutes and not cursor.sees(_read_time_value):
        cursor.index, minutes = start, None
    clock = _read_time_value(cursor)
    if clock is None or (minutes and clock.minute and not clock.clue):
        return None
    if minutes:
        on_dial = 0 < minutes < 60 and not clock.minute
        clock = replace(clock, minute=minutes) if on_dial else replace(clock, early=-minutes)
    if clock.clue is None and clock.hour in _LUNCH_HOURS and cursor.take("lunchtime"):
        clock = replace(clock, clue="pm")
    part = cursor.attempt(_read_attached_part)
    typed = cursor.typed_since(start)
    cursor.skip("sharp", "ish", "exactly")
    cursor.take_phrase("- ish", "on the dot")
    second_occurrence = cursor.take_phrase("after the clocks go back")
    return replace(clock, typed=typed, part=part, second_occurrence=second_occurrence)


def _read_minutes_from(cursor: Cursor, introduced: bool) -> int | None:
    """The "twenty past" or "quarter to" before an hour, as minutes after it."""
    if cursor.take("half"):
        cursor.take("-")
        if cursor.take("past"):
            cursor.take("-")
        return 30
    if cursor.take_phrase("a quarter", "quarter"):
        minutes, clear = 15, True
    elif (token := cursor.take_kind("number")) and 0 < token.value < 60:
        minutes = token.value
        # Without one of these signs, "9 to 5" is a range.
        spoken = minutes in _SPOKEN_MINUTES and (introduced or token.text.isalpha())
        clear = bool(cursor.take("minute")) or spoken
    else:
        return None
    if cursor.peek(1).text in ("past", "to"):
        cursor.take("-")
    if cursor.take("past", "after"):
        cursor.take("-")
        return minutes
    # American: "a quarter of eight".
    if cursor.peek(-1).text == "quarter" and 0 < cursor.peek(1).value <= 12 and cursor.take("of"):
        return -minutes
    if not (clear and cursor.take("to", "before", "until")):
        return None
    cursor.take("-")
    return -minutes


def _read_length_from(cursor: Cursor) -> int | None:
    """The "an hour before" of "an hour before 6pm", as minutes after that time."""
    length = None if cursor.prose else read_length(cursor)
    if length is None or length.on_calendar or length.seconds % 60 or length.seconds > _HALF_DAY:
        return None
    side = cursor.take("before", "after")
    return length.seconds // (-60 if side == "before" else 60) if side else None


def _read_time_value(cursor: Cursor) -> ClockTime | None:
    if cursor.peek().value == 12 or cursor.peek().text == "12:00":
        cursor.index += cursor.peek(1).text in ("noon", "midnight")
    if name := cursor.take_from(_NAMED_TIMES):
        hour, clue = _NAMED_TIMES[name]
        return ClockTime(name, hour, clue=clue)
    zeroed = cursor.peek(1).value > 0 and cursor.take("oh", "zero")
    after_at = cursor.peek(-1).text == "at"
    styled_24h = cursor.peek().kind == "clock" and cursor.text[cursor.peek().start] in "tT"
    digits = _read_digits(cursor)
    if digits is None:
        return None
    hours, minute, second = digits
    # Those who write "6h45" count 24 hours.
    styled_24h = styled_24h or cursor.peek(-2).text == "h"
    on_the_hour = cursor.take("oclock")
    letter = (cursor.adjacent or cursor.peek(1).kind == "end") and cursor.take("a", "p")
    meridiem = f"{letter}m" if letter else cursor.take("am", "pm")
    long = len(cursor.peek(-1).text) >= 4 and cursor.peek(-1).kind != "word"
    # "At 7h" and "at 17 hours" are times, but "at 2 hours before" is not.
    told = after_at and not meridiem and (int(hours) > 12 or cursor.peek().text == "h")
    told = told and cursor.peek(1).text not in ("before", "after", "from")
    military = ((long or told) and cursor.take("hour", "h")) or zeroed
    if not (meridiem or on_the_hour or military) and _is_amount(cursor):
        return None
    is_24h = military or styled_24h or hours.startswith("0") or int(hours) > 12
    return ClockTime("", int(hours), minute, second, meridiem or ("24h" if is_24h else None))


def _is_amount(cursor: Cursor) -> bool:
    following = cursor.peek()
    if cursor.peek(-1).kind == "clock":
        return False
    if following.text in MONTHS:
        return cursor.peek(1).kind not in ("number", "ordinal")
    return following.text in COUNTED and following.text != "workdays" and following.kind == "word"


def _read_digits(cursor: Cursor) -> tuple[str, int, int] | None:
    """The hour as it was typed, then the minute and second."""
    token = cursor.advance()
    if token.kind in ("clock", "decimal"):
        hours, minutes, *seconds = token.text.replace(".", ":").split(":")
        if not hours or len(minutes) != 2:
            return None
        return hours, int(minutes), int(seconds[0]) if seconds else 0
    if token.kind != "number" or (token.text.isdigit() and len(token.text) > 4):
        return None
    if token.text.isdigit() and len(token.text) > 2:
        return token.text[:-2], token.value % 100, 0
    hours = token.text if token.text.isdigit() else str(token.value)
    return hours, cursor.attempt(_read_loose_minutes) or 0, 0


def _read_loose_minutes(cursor: Cursor) -> int | None:
    """The minutes of "seven thirty", "six oh five", "7 30 pm" and "17h30"."""
    spelled = cursor.peek(-1).text.isalpha()
    if cursor.take("oh", "o"):
        token = cursor.take_kind("number")
        return token.value if token and token.value < 10 else None
    marked = cursor.adjacent and cursor.take("h")
    if spelled:
        cursor.take("-")
    token = cursor.take_kind("number")
    if token is None:
        return 0 if marked and cursor.peek(-2).value > 12 else None
    if token.text.isalpha():
        return token.value if token.value > 12 or token.value == 10 else None
    sure = marked or cursor.peek().text in ("am", "pm")
    return token.value if sure and len(token.text) == 2 else None


def _read_attached_part(cursor: Cursor) -> str | None:
    if cursor.take_phrase("in the", "at", "in"):
        return cursor.take_from(PARTS_OF_DAY)
    return None


def read_part(cursor: Cursor) -> list[Clause] | None:
    start = cursor.index
    # In a sentence, "the evening" with no "of" may be a thing and not a time.
    article = cursor.take_phrase("on the", "the")
    if not (article and (cursor.peek(1).text == "of" or not cursor.prose)):
        cursor.index = start
        cursor.take_phrase("in the", "at", "during the")
    vague = cursor.index > start and cursor.take("early", "late")
    word = cursor.take(*PARTS_OF_DAY, *PLURAL_PARTS)
    if word is None and cursor.peek(-1).text.endswith(("day", "tomorrow")):
        word = {"am": "morning", "pm": "afternoon"}.get(cursor.take("am", "pm") or "")
    # "The eve of 3 March" is the day before.
    if word is None or cursor.typed_since(start).lower().endswith("the eve"):
        return None
    part = PartOfDay(PLURAL_PARTS.get(word, word), plural=word in PLURAL_PARTS)
    return [part, Flag("vague")] if vague else [part]


def has_range_ahead(cursor: Cursor) -> bool:
    return cursor.mentions(*RANGE_WORDS) and cursor.has_ahead(set(RANGE_WORDS), _LONGEST_END)


def read_window(cursor: Cursor) -> Window | None:
    if cursor.take_phrase("during the"):
        return _read_whole_hour(cursor)
    opener = cursor.take("from", "between")
    if not (opener or has_range_ahead(cursor)):
        return None
    start = cursor.index
    first = read_clock(cursor, in_range=True)
    if first is None or not cursor.take(*RANGE_WORDS, *(["and"] if opener == "between" else [])):
        return None
    # "at 10 to 5" is ten minutes before five.
    if not opener and start and cursor.tokens[start - 1].text == "at":
        return None
    last = read_clock(cursor, in_range=True)
    return Window(first, last) if last else None


def _read_whole_hour(cursor: Cursor) -> Window | None:
    """The "9am hour" of "during the 9am hour"."""
    clock = read_clock(cursor)
    if clock is None or clock.minute or clock.early or not cursor.take("hour"):
        return None
    return Window(clock, replace(clock, minute=59))


def read_minutes_past(cursor: Cursor) -> list[Clause] | None:
    """The minutes at which an hourly series fires: "on the half hour", "at :15 and :45"."""
    cursor.take("at", "on")
    if cursor.take_phrase("the hour", "the top of the hour"):
        both = cursor.take_phrase("and half hour", "and the half hour", "and on the half hour")
        return [MinutesPast((0, 30) if both else (0,))]
    if cursor.take_phrase("the half hour", "the half - hour"):
        return [MinutesPast((30,))]
    colon = cursor.take("minute") or (cursor.peek().text == ":" and not cursor.adjacent)
    first = _read_minute_mark(cursor)
    if first is None:
        return None
    minutes = cursor.more(first, _read_minute_mark, ",", "and")
    cursor.take("minute")
    direction = cursor.take("past", "after", "to")
    cursor.take_phrase("the hour")
    if not (direction or colon) or cursor.sees(_read_time_value):
        return None
    if direction == "to":
        if cursor.prose and cursor.peek(-1).text != "hour":
            return None
        minutes = [60 - minute for minute in minutes]
    return [MinutesPast(tuple(sorted(set(minutes))))]


def _read_minute_mark(cursor: Cursor) -> int | None:
    cursor.take(":")
    if word := cursor.take("quarter", "half"):
        return 15 if word == "quarter" else 30
    token = cursor.take_kind("number")
    return token.value if token and token.value < 60 else None
