"""A run of whole days: "Friday", "next week", "the 12th to the 19th", "3 days from Monday"."""

from dataclasses import replace
from datetime import date

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import Dates, Joint
from tickler.english.grammar.clocks import RANGE_WORDS
from tickler.english.grammar.dates import read_dates
from tickler.english.grammar.lengths import read_length
from tickler.english.grammar.limits import read_offset, read_rest_of
from tickler.english.grammar.phrase import read_clauses
from tickler.english.lexicon import PLURAL_DAYS
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.dates import DateRange, find_range, find_span
from tickler.english.meaning.once import single_dates
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.formatting import quote, say_date
from tickler.recurrence.rules import ONE_DAY


def find_days(cursor: Cursor, context: PhraseContext) -> DateRange:
    """The first and last day that a whole phrase names, less any that have gone."""
    if cursor.mentions(*PLURAL_DAYS):
        raise ScheduleError(
            f'{quote(cursor.text)} repeats. Name one day or a run of days, such as "Friday".'
        )
    for reader in (_counted, _rest_of, _in_range, _listed, _days_ahead):
        cursor.index = 0
        cursor.take_phrase("all day", "all of")
        context.notes.clear()
        span = reader(cursor, context)
        cursor.take_phrase("all day")
        if span and cursor.done:
            if span[1] < context.today:
                raise ScheduleError(f"{say_date(span[1])} is in the past.")
            return max(span[0], context.today), span[1]
    raise ScheduleError(
        f'I couldn\'t read {quote(cursor.text)} as days. Try "Friday" or "the 12th to the 19th".'
    )


def _counted(cursor: Cursor, context: PhraseContext) -> DateRange | None:
    """As in "the next 3 days", which begin today, and "for 2 weeks from Monday"."""
    lasts = cursor.take("for")
    cursor.take_phrase("the next", "next")
    length = read_length(cursor)
    if length is None or length.seconds or not length.on_calendar:
        return None
    first = context.today
    # Without its "for", "2 weeks from Monday" is one date.
    if cursor.take("starting", "beginning") or (lasts and cursor.take("from")):
        if (start := read_dates(cursor, single=True)) is None:
            return None
        first = find_span(start, context)[0]
    return first, context.shift(first, length) - ONE_DAY


def _rest_of(cursor: Cursor, context: PhraseContext) -> DateRange | None:
    dates = read_rest_of(cursor)
    return find_span(dates, context) if dates else None


def _in_range(cursor: Cursor, context: PhraseContext) -> DateRange | None:
    opener = cursor.take("from", "between", "until", "through", "for")
    first = read_dates(cursor, single=True)
    if first is None:
        return None
    if cursor.take_from(["and"] if opener == "between" else RANGE_WORDS):
        last = read_dates(cursor, single=True)
        return find_range(first, last, context) if last and cursor.done else None
    if opener in ("from", "between") or not cursor.done:
        return None
    start, end = find_span(first, context)
    return context.today if opener in ("until", "through") else start, end


def _listed(cursor: Cursor, context: PhraseContext) -> DateRange | None:
    """Days that follow one another, as in "12-19 March" and "today and tomorrow"."""
    opener = cursor.take("from", "for")
    clauses = [clause for clause in read_clauses(cursor) if not isinstance(clause, Joint)]
    if not (cursor.done and clauses):
        return None
    spans = []
    for clause in clauses:
        if not isinstance(clause, Dates):
            return None
        spans += [find_span(single, context) for single in _singles(clause)]
    if opener == "from" and len(spans) == 1:
        return None
    days = {day for span in spans for day in _each_day(*span)}
    return (min(days), max(days)) if (max(days) - min(days)).days + 1 == len(days) else None


def _singles(dates: Dates) -> list[Dates]:
    if dates.plural:
        once = replace(dates, plural=False, note=None)  # The note says that they repeat.
        return [replace(once, weekdays=(day,)) for day in dates.weekdays]
    return single_dates(dates)


def _each_day(first: date, last: date) -> list[date]:
    return [first + ONE_DAY * n for n in range((last - first).days + 1)]


def _days_ahead(cursor: Cursor, context: PhraseContext) -> DateRange | None:
    """As in "in 3 days"."""
    offset = read_offset(cursor)
    if offset is None or offset.seconds:
        return None
    day = context.shift(context.today, offset)
    return day, day
