"""Phrases to schedules, moments, days, hours and lengths of time."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tickler.english.cron import is_cron, read_cron
from tickler.english.cursor import Cursor
from tickler.english.day_ranges import find_days
from tickler.english.grammar.clauses import Clause, Dates, Lasting, Length, Offset
from tickler.english.grammar.clocks import read_window
from tickler.english.grammar.lengths import read_length
from tickler.english.grammar.limits import read_lasting
from tickler.english.grammar.phrase import read_clauses, unread
from tickler.english.meaning.context import DEFAULT_TIME, PhraseContext, check_length
from tickler.english.meaning.schedules import interpret
from tickler.english.meaning.time_of_day import window_ends
from tickler.english.rrule.reader import read_rrule
from tickler.english.rrule.text import is_rrule
from tickler.english.tokens import tokenize
from tickler.recurrence.errors import EXAMPLE, ScheduleError
from tickler.recurrence.formatting import quote
from tickler.recurrence.reading import Reading
from tickler.recurrence.rules import MIDNIGHT, ONE_DAY, time_at
from tickler.recurrence.schedule import Schedule

LONGEST_PHRASE = 500
_REST_OF_DAY = (
    *("for the rest of the day", "for the rest of today", "the rest of the day", "for today"),
    *("for the day", "the end of the day", "the end of today", "end of day", "eod"),
)


class DayRange(NamedTuple):
    """Whole days, both ends included, with notes as in a `Reading`."""

    first: date
    last: date
    notes: tuple[str, ...]


def parse(phrase: str, zone: ZoneInfo, now: datetime, *, region: str | None = None) -> Schedule:
    """The schedule of some English, a cron line or an RRULE, as said in `zone` at `now`."""
    return read(phrase, zone, now, region=region).schedule


def read(phrase: str, zone: ZoneInfo, now: datetime, *, region: str | None = None) -> Reading:
    """As `parse`, with the notes that a receipt should show."""
    return read_in_context(phrase, PhraseContext(zone, now, region))


def read_in_context(phrase: str, context: PhraseContext) -> Reading:
    _check_size(phrase)
    if is_rrule(phrase):
        schedule = read_rrule(phrase, context)
    elif is_cron(phrase):
        schedule = read_cron(phrase, context)
    else:
        schedule = interpret(english_clauses(cursor_for(phrase), context), context)
    return Reading(schedule, tuple(context.notes))


def english_clauses(cursor: Cursor, context: PhraseContext) -> list[Clause]:
    """The clauses of a phrase. A bare length that is no time of day counts from now."""
    clauses = read_clauses(cursor)
    if cursor.done:
        return clauses
    refusal, cursor.index = unread(cursor), 0
    length = read_length(cursor)
    cursor.take("time")
    if length is None or not cursor.done:
        raise refusal
    context.note("I took that as once, that long from now, not as a repeat.")
    return [Offset(length)]


def parse_moment(
    phrase: str,
    zone: ZoneInfo,
    now: datetime,
    *,
    default_time: time = DEFAULT_TIME,
    region: str | None = None,
) -> Reading:
    """One time to come: "until Sunday", "for 2 hours", "20m", "next week"."""
    context = PhraseContext(zone, now, region, default_time, allows_periods=True)
    schedule = _read_loosely(phrase, context)
    if schedule.repeats:
        raise ScheduleError(f'{quote(phrase)} is more than one time. Try "Friday at 5pm".')
    return Reading(schedule, tuple(context.notes))


def resolve(phrase: str, zone: ZoneInfo, now: datetime, *, region: str | None = None) -> Reading:
    """One time, which may be in the past, or else a series."""
    _check_size(phrase)
    if is_rrule(phrase) or is_cron(phrase):
        return read(phrase, zone, now, region=region)
    context = PhraseContext(zone, now, region, allows_periods=True, allows_past=True)
    return Reading(_read_loosely(phrase, context), tuple(context.notes))


def _read_loosely(phrase: str, context: PhraseContext) -> Schedule:
    """A schedule, where a bare length or the end of some days also names a moment."""
    cursor = cursor_for(phrase)
    if last := _last_day(cursor, context):
        midnight = datetime.combine(last + ONE_DAY, MIDNIGHT)
        return Schedule(timezone=context.zone.key, moments=(midnight,))
    length = cursor.attempt(_read_whole_length)
    clauses: list[Clause] = [Offset(length)] if length else _all_clauses(cursor)
    # "The end of the month" would otherwise repeat.
    clauses = [
        replace(c, scope=None) if isinstance(c, Dates) and c.scope == "month" else c
        for c in clauses
    ]
    return interpret(clauses, context)


def _last_day(cursor: Cursor, context: PhraseContext) -> date | None:
    """The day that "through Friday" or "the rest of the day" ends with. Passes any "until"."""
    if cursor.peek().text == "through":
        return find_days(cursor, context)[1]
    cursor.take("until")
    rest = " ".join(token.text for token in cursor.tokens[cursor.index :])
    return context.today if rest in _REST_OF_DAY else None


def _read_whole_length(cursor: Cursor) -> Length | None:
    if cursor.take("now"):
        length: Length | None = Length()
    elif lasting := cursor.attempt(read_lasting):
        length = lasting[-1].length if isinstance(lasting[-1], Lasting) else None
    else:
        length = read_length(cursor)
    cursor.take("please")
    return length if cursor.done else None


def read_days(phrase: str, zone: ZoneInfo, now: datetime, *, region: str | None = None) -> DayRange:
    """The days of "Friday", "next week" or "from the 12th to the 19th"."""
    context = PhraseContext(zone, now, region)
    return DayRange(*find_days(cursor_for(phrase), context), tuple(context.notes))


def parse_duration(phrase: str) -> timedelta:
    """A length of time such as "20m" or "an hour and a half". Months have no fixed length."""
    cursor = cursor_for(phrase)
    cursor.take("every", "in")
    length = cursor.attempt(_read_whole_length)
    if length is None or length.months or length.workdays or not (length.days or length.seconds):
        raise ScheduleError(
            f'I couldn\'t read {quote(phrase)} as a length of time. Try "20 minutes".'
        )
    check_length(length)
    return timedelta(days=length.days, seconds=length.seconds)


def parse_hours(phrase: str) -> tuple[time, time]:
    """The start and end of a daily window. Bare hours, as in "from 10 to 6", are a night."""
    cursor = cursor_for(phrase)
    window = read_window(cursor)
    if window is None or not cursor.done:
        raise ScheduleError(f'I couldn\'t read {quote(phrase)} as hours. Try "from 10pm to 6am".')
    first, last = window_ends(window, nightly=True)
    return time_at(first), time_at(last)


def _check_size(phrase: str) -> None:
    if len(phrase) > LONGEST_PHRASE:
        raise ScheduleError(
            f"That is too long for a time: the limit is {LONGEST_PHRASE} characters. {EXAMPLE}"
        )


def cursor_for(phrase: str) -> Cursor:
    _check_size(phrase)
    return Cursor(phrase, tokenize(phrase))


def _all_clauses(cursor: Cursor) -> list[Clause]:
    clauses = read_clauses(cursor)
    if not cursor.done:
        raise unread(cursor)
    return clauses
