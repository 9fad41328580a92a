"""A whole phrase as clauses. Every word is used, or the phrase is refused."""

from collections.abc import Callable

from tickler.english.cursor import Cursor, ReaderTable
from tickler.english.grammar.calendar import (
    EVENT_OPENERS,
    read_calendar_events,
    read_calendar_warnings,
)
from tickler.english.grammar.clauses import (
    Clause,
    ClockTime,
    End,
    Flag,
    Joint,
    Lead,
    Offset,
    Point,
    Start,
    Timestamp,
    Window,
    Zone,
)
from tickler.english.grammar.clocks import (
    CLOCK_OPENERS,
    PART_OPENERS,
    is_marked,
    read_clock,
    read_minutes_past,
    read_part,
    read_times,
    read_window,
)
from tickler.english.grammar.courses import (
    AMOUNT_OPENERS,
    read_on_and_off,
    read_steps,
)
from tickler.english.grammar.dates import DATE_OPENERS, read_dates
from tickler.english.grammar.day_idioms import (
    read_all_of,
    read_day_one,
    read_next_day,
    read_part_beside,
    read_same_time,
    read_today,
)
from tickler.english.grammar.lengths import LENGTH_OPENERS, read_length
from tickler.english.grammar.limits import (
    LOOSE_EXCEPTS,
    read_count,
    read_end,
    read_except,
    read_lasting,
    read_next_few,
    read_offset,
    read_open_bound,
    read_span,
    read_start,
)
from tickler.english.grammar.relative import read_after_done, read_warnings
from tickler.english.grammar.repeats import (
    read_adverb,
    read_every,
    read_interval,
    read_odd_or_even,
    read_times_per,
)
from tickler.english.lexicon import PLURAL_DAYS, REPEAT_ADVERBS
from tickler.recurrence.errors import EXAMPLE, REPEAT_EXAMPLE, ScheduleError
from tickler.recurrence.formatting import quote
from tickler.recurrence.zones import may_begin_zone, zone_options

_LONGEST_PLACE = 7
_LONGEST_QUOTE = 12
_COMPASS_ZONES = ("eastern", "central", "mountain", "pacific")
_OFFICE_HOURS = Window(ClockTime("9am", 9, clue="am"), ClockTime("5pm", 5, clue="pm"), assumed=True)


def read_clauses(cursor: Cursor) -> list[Clause]:
    """As many clauses as follow one another."""
    clauses: list[Clause] = []
    while not cursor.done and (found := read_clause(cursor)) is not None:
        clauses += found
    return clauses


def read_clause(cursor: Cursor) -> list[Clause] | None:
    """The clauses that the next few words make: none, for words that only smooth a sentence."""
    for reader in _READERS.at(cursor.peek()):
        if (found := cursor.attempt(reader)) is not None:
            return found
    return None


def unread(cursor: Cursor) -> ScheduleError:
    """The refusal for the words from the cursor up to the next that can be read."""
    start = cursor.index
    cursor.advance()
    while not cursor.done and not cursor.sees(lambda c: read_clause(c) or None):
        cursor.advance()
        if cursor.index - start == _LONGEST_QUOTE:
            break
    example = REPEAT_EXAMPLE if cursor.mentions_repeat() else EXAMPLE
    return ScheduleError(f"I couldn't read {quote(cursor.typed_since(start))} as a time. {example}")


def _read_joint(cursor: Cursor) -> list[Clause] | None:
    if cursor.take("and", ";") or (not cursor.prose and cursor.index and cursor.take("then")):
        cursor.skip("then", "also", "again")
        return [Joint(weak=False, again=cursor.peek(-1).text == "again")]
    return [Joint(weak=True)] if cursor.take(",") else None


def _read_instant(cursor: Cursor) -> list[Clause] | None:
    cursor.take("at", "on")
    token = cursor.take_kind("instant")
    return [Timestamp(token.text.upper())] if token else None


def _read_days(cursor: Cursor) -> list[Clause] | None:
    dates = read_dates(cursor)
    return [dates] if dates else None


def _read_hours(cursor: Cursor) -> list[Clause] | None:
    window = read_window(cursor)
    return [window] if window else None


def _read_date_span(cursor: Cursor) -> list[Clause] | None:
    """As in "3 March to 9 March". "The 10th to the 15th" may be days of every month."""
    span = read_span(cursor)
    if span is None or not all(d.months or d.numeric or d.period for d in span):
        return None
    if not all(d.month_days or d.numeric or d.period for d in span):
        return None
    return [Start(Point(span[0])), End(Point(span[1]))]


def _read_offset(cursor: Cursor) -> list[Clause] | None:
    length = read_offset(cursor)
    if length is None or cursor.peek().text in ("from", "after", "before"):
        return None
    return [Offset(length)]


def _read_lead(cursor: Cursor) -> list[Clause] | None:
    if cursor.prose or not cursor.mentions("before", "after", "from"):
        return None
    length = read_length(cursor)
    side = cursor.take("before", "after", "from")
    if not (length and length.seconds and side and cursor.sees(read_dates)):
        return None
    return [Lead(-length if side == "before" else length)]


def _read_forever(cursor: Cursor) -> list[Clause] | None:
    phrases = ("forever", "indefinitely", "until further notice", "from now on", "going forward")
    later = () if cursor.prose else ("thereafter", "after that", "from then on")
    return [Flag("forever")] if cursor.take_phrase(*phrases, *later) else None


def _read_through_changes(cursor: Cursor) -> list[Clause] | None:
    return [Flag("through_changes")] if cursor.take_phrase("through clock changes") else None


def _read_office_hours(cursor: Cursor) -> list[Clause] | None:
    if cursor.take_phrase("during the day", "throughout the day", "through the day"):
        cursor.take(",")
        return [] if cursor.sees(read_window) else None
    cursor.take("during", "in")
    phrases = ("business hour", "working hour", "work hour", "office hour")
    return [_OFFICE_HOURS] if cursor.take_phrase(*phrases) else None


def _read_zone(cursor: Cursor) -> list[Clause] | None:
    if cursor.take_phrase("local time", "my time"):
        return []
    placed = cursor.take("in")
    start = cursor.index
    if cursor.take_kind("zone", "offset"):
        name = cursor.typed_since(start)
        cursor.take("time")
        return [Zone(name)]
    if not may_begin_zone(cursor.peek().text):
        return None
    words = 0
    while words < _LONGEST_PLACE and (
        cursor.peek(words).kind == "word" or (words and cursor.peek(words).text == "-")
    ):
        words += 1
    for size in range(words, 0, -1):
        cursor.index = start + size
        name, last = cursor.typed_since(start), cursor.peek(-1).text
        is_code = size == 1 and (
            last in _COMPASS_ZONES or (len(last) <= 4 and last.endswith(("t", "utc")))
        )
        if cursor.prose and not (last in ("time", "timezone") or (is_code and not placed)):
            continue
        if zone_options(name):
            return [Zone(name)]
    return None


def _read_filler(cursor: Cursor) -> list[Clause] | None:
    if cursor.take("please", "only", "-", "repeat", "repeating", "recurring", "repeats"):
        return [Flag("forever")] if cursor.peek(-1).text.startswith("re") else []
    if cursor.peek().text == "but" and cursor.peek(1).text in ("only", "starting"):
        cursor.advance()
        return []
    return None


def _read_lead_in(cursor: Cursor) -> list[Clause] | None:
    """Words that add nothing, but only where the whole phrase is known to be a time."""
    if cursor.prose:
        return None
    if cursor.take_phrase("including holidays", "even on holidays", "say", "both", "inclusive"):
        return []
    word, following = cursor.peek().text, cursor.peek(1).text
    plural = following in PLURAL_DAYS
    if word == ":" or (word, following) == ("at", "every") or (word == "all" and plural):
        cursor.advance()
        return []
    if word == "on" and following in ("all", "both"):
        cursor.advance()
        return []
    if cursor.index > 0:
        return None
    cursor.advance()
    if word == "now":
        return [] if cursor.peek().text == "+" else None
    return [] if word in ("for", "by") and _names_when(cursor) else None


def _names_when(cursor: Cursor) -> bool:
    clock = cursor.sees(lambda c: ((found := read_clock(c)) and is_marked(found)) or None)
    return clock or cursor.sees(read_dates) or cursor.sees(read_today)


def _read_vague(cursor: Cursor) -> list[Clause] | None:
    """Words such as "early", which only a stated time makes exact."""
    found = not cursor.prose and cursor.take_phrase("early", "late", "later", "first thing")
    return [Flag("vague")] if found else None


_LEAD_INS = {
    *("for", "by", "say", "now", "including", "even", "both", "inclusive", "all", ":", "at", "on")
}
_COUNTS = ("once", "twice", "thrice", "<number>")
_READERS: ReaderTable[Callable[[Cursor], list[Clause] | None]] = ReaderTable(
    (_read_joint, ("and", ";", ",", "then")),
    (read_after_done, ("every", *LENGTH_OPENERS)),
    (read_on_and_off, ("for", "a", "<number>")),
    (read_steps, AMOUNT_OPENERS),
    (read_day_one, ("with", "day", "today", "im", "i")),
    (
        read_calendar_warnings,
        ("before", "ahead", "prior", "when", "at", "the", "on", *LENGTH_OPENERS),
    ),
    (
        read_warnings,
        ("with", "warning", "warnings", "remind", "warn", "the", "on", *LENGTH_OPENERS),
    ),
    (read_calendar_events, EVENT_OPENERS),
    (read_every, ("every", "of", "on", "in")),
    (_read_instant, ("at", "on", "<instant>")),
    (read_today, ("later", "tonight", "last", "this")),
    (read_next_day, ("the", "next", "following")),
    (read_interval, ("at", "in", "per", "intervals", "<number>")),
    (read_odd_or_even, ("on", "in", "of", "odd", "even")),
    (read_part_beside, ("on", "the")),
    (read_all_of, ("all", "throughout")),
    (read_same_time, ("this", "at", "same", "the")),
    (_read_forever, ("forever", "indefinitely", "until", "from", "going", "thereafter", "after")),
    (_read_through_changes, ("through",)),
    (
        _read_office_hours,
        ("during", "throughout", "through", "in", "business", "working", "work", "office"),
    ),
    (read_times_per, _COUNTS),
    (read_adverb, ("half", "q", "<number>", *REPEAT_ADVERBS)),
    (read_next_few, ("for", "on", "the", "next", "<number>")),
    (read_count, ("for", "a", "stop", "just", "only", "x", "at", "no", "max", *_COUNTS)),
    (read_lasting, ("for", "over", "during", "in", "lasting")),
    (_read_offset, ("in", "after", "+", "within", *LENGTH_OPENERS)),
    (_read_lead, LENGTH_OPENERS),
    (_read_vague, ("early", "late", "later", "first")),
    (_read_date_span, DATE_OPENERS),
    (_read_days, DATE_OPENERS),
    (read_minutes_past, ("at", "on", "the", ":", "quarter", "half", "<number>")),
    (_read_hours, ("from", "between", "during", *CLOCK_OPENERS)),
    (read_start, ("starting", "beginning", "start", "begin", "from", "between")),
    (read_end, ("until", "through", "ending", "stop", "to")),
    (read_open_bound, ("after", "before")),
    (read_times, ("at", "around", "by", "exactly", *CLOCK_OPENERS)),
    (read_part, PART_OPENERS),
    (_read_filler, ("please", "only", "-", "repeat", "repeating", "recurring", "repeats", "but")),
    (_read_lead_in, _LEAD_INS),
    (read_except, ("except", "not", "no", "but", *LOOSE_EXCEPTS)),
    (_read_zone, ("<word>", "<zone>", "<offset>")),
)
