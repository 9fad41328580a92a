"""Phrases to schedules, moments, days, hours and lengths of time."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from tickler.schedule.cron_reader import is_cron, read_cron
from tickler.schedule.errors import EXAMPLES, ScheduleError
from tickler.schedule.grammar.clauses import Clause, Dates, Joint, Lasting, Length, Offset
from tickler.schedule.grammar.clocks import RANGE_WORDS, read_window
from tickler.schedule.grammar.cursor import Cursor
from tickler.schedule.grammar.dates import read_dates
from tickler.schedule.grammar.lengths import read_length
from tickler.schedule.grammar.limits import read_lasting, read_offset
from tickler.schedule.grammar.phrase import read_clauses, unread
from tickler.schedule.grammar.tokens import tokenize
from tickler.schedule.instants import fix
from tickler.schedule.meaning.context import DEFAULT_TIME, Context, check_length
from tickler.schedule.meaning.dating import Span, find_range, find_span
from tickler.schedule.meaning.hours import window_ends
from tickler.schedule.meaning.once import one_by_one
from tickler.schedule.meaning.schedules import interpret
from tickler.schedule.model import Schedule
from tickler.schedule.rrule_reader import read_rrule
from tickler.schedule.rrule_text import is_rrule
from tickler.schedule.rules import MIDNIGHT, ONE_DAY, time_at
from tickler.schedule.wording import quote, say_date

LONGEST_PHRASE = 500
_REST_OF_DAY = (
    *("for the rest of the day", "for the rest of today", "the rest of the day", "for today"),
    *("for the day", "the end of the day", "the end of today", "end of day"),
)


@dataclass(frozen=True)
class Reading:
    """A schedule, and a sentence for each doubt that was settled by the likeliest reading."""

    schedule: Schedule
    notes: tuple[str, ...] = ()

    @property
    def moment(self) -> datetime:
        """The instant of a one-off, in UTC."""
        if self.schedule.repeats:
            raise ScheduleError('That repeats. Give one time, such as "Friday at 5pm".')
        return fix(self.schedule.moments[0], self.schedule.zone)


def parse(phrase: str, zone: ZoneInfo, now: datetime, *, region: str | None = None) -> Schedule:
    """The schedule of some English, a cron line or an RRULE, as said in `zone` at `now`."""
    return read(phrase, zone, now, region=region).schedule


def read(phrase: str, zone: ZoneInfo, now: datetime, *, region: str | None = None) -> Reading:
    """As `parse`, with the notes that a receipt should show."""
    context = Context(zone, now, region)
    _check_size(phrase)
    if is_rrule(phrase):
        schedule = read_rrule(phrase, context)
    elif is_cron(phrase):
        schedule = read_cron(phrase, context)
    else:
        schedule = interpret(_all_clauses(_cursor(phrase)), context)
    return Reading(schedule, tuple(context.notes))


def parse_moment(
    phrase: str, zone: ZoneInfo, now: datetime, *, default_time: time = DEFAULT_TIME
) -> Reading:
    """One time to come: "until Sunday", "for 2 hours", "20m", "next week"."""
    return _one_moment(phrase, Context(zone, now, default_time=default_time, allows_periods=True))


def resolve(phrase: str, zone: ZoneInfo, now: datetime) -> Reading:
    """One time, which may be in the past."""
    return _one_moment(phrase, Context(zone, now, allows_periods=True, allows_past=True))


def _one_moment(phrase: str, context: Context) -> Reading:
    cursor = _cursor(phrase)
    cursor.take("until")
    if " ".join(token.text for token in cursor.tokens[cursor.index :]) in _REST_OF_DAY:
        midnight = datetime.combine(context.today + ONE_DAY, MIDNIGHT)
        return Reading(Schedule(timezone=context.zone.key, moments=(midnight,)))
    length = cursor.attempt(_read_whole_length)
    clauses: list[Clause] = [Offset(length)] if length else _all_clauses(cursor)
    # "The end of the month" would otherwise repeat.
    clauses = [
        replace(c, scope=None) if isinstance(c, Dates) and c.scope == "month" else c
        for c in clauses
    ]
    schedule = interpret(clauses, context)
    if schedule.repeats:
        raise ScheduleError(f'{quote(phrase)} is more than one time. Try "Friday at 5pm".')
    return Reading(schedule, tuple(context.notes))


def _read_whole_length(cursor: Cursor) -> Length | None:
    if cursor.take_phrase("now", "right now"):
        length: Length | None = Length()
    elif lasting := cursor.attempt(read_lasting):
        length = lasting[0].length if isinstance(lasting[0], Lasting) else None
    else:
        length = read_length(cursor)
    cursor.take("please")
    return length if cursor.done else None


def parse_days(phrase: str, zone: ZoneInfo, now: datetime) -> tuple[date, date]:
    """The first and last day of "Friday", "next week" or "from the 12th to the 19th"."""
    context, cursor = Context(zone, now), _cursor(phrase)
    for reader in (_days_in_range, _days_listed, _days_counted):
        cursor.index = 0
        if span := reader(cursor, context):
            if span[1] < context.today:
                raise ScheduleError(f"{say_date(span[1])} is in the past.")
            return max(span[0], context.today), span[1]
    raise ScheduleError(
        f'I couldn\'t read {quote(phrase)} as days. Try "Friday" or "the 12th to the 19th".'
    )


def _days_in_range(cursor: Cursor, context: Context) -> Span | None:
    opener = cursor.take("from", "between", "until", "through", "for")
    first = read_dates(cursor, single=True)
    if first is None:
        return None
    if cursor.done:
        start, end = find_span(first, context)
        return (
            None
            if opener in ("from", "between")
            else (context.today if opener in ("until", "through") else start, end)
        )
    last = (
        read_dates(cursor, single=True)
        if cursor.take_from(["and"] if opener == "between" else RANGE_WORDS)
        else None
    )
    return find_range(first, last, context) if last and cursor.done else None


def _days_listed(cursor: Cursor, context: Context) -> Span | None:
    """Days that follow one another, as in "12-19 March" and "today and tomorrow"."""
    cursor.take("from", "for")
    clauses = [clause for clause in read_clauses(cursor) if not isinstance(clause, Joint)]
    if not (cursor.done and clauses):
        return None
    days: set[date] = set()
    for clause in clauses:
        if not isinstance(clause, Dates):
            return None
        if clause.plural:
            singles = [replace(clause, weekdays=(day,), plural=False) for day in clause.weekdays]
        else:
            singles = one_by_one(clause)
        for single in singles:
            first, last = find_span(single, context)
            days.update(first + ONE_DAY * n for n in range((last - first).days + 1))
    return (min(days), max(days)) if (max(days) - min(days)).days + 1 == len(days) else None


def _days_counted(cursor: Cursor, context: Context) -> Span | None:
    """As in "for 3 days", which begins today, and "in 3 days"."""
    if (offset := cursor.attempt(read_offset)) and cursor.done and not offset.seconds:
        day = context.shift(context.today, offset)
        return day, day
    cursor.index = 0
    cursor.take_phrase("the next", "next")
    length = _read_whole_length(cursor)
    if length is None or length.seconds or not length.on_calendar:
        return None
    return context.today, context.shift(context.today, length) - ONE_DAY


def parse_duration(phrase: str) -> timedelta:
    """A length of time such as "20m" or "an hour and a half". Months have no fixed length."""
    cursor = _cursor(phrase)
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
    cursor = _cursor(phrase)
    window = read_window(cursor)
    if window is None or not cursor.done:
        raise ScheduleError(f'I couldn\'t read {quote(phrase)} as hours. Try "from 10pm to 6am".')
    first, last = window_ends(window, nightly=True)
    return time_at(first), time_at(last)


def _check_size(phrase: str) -> None:
    if len(phrase) > LONGEST_PHRASE:
        raise ScheduleError(
            f"That is too long for a time: the limit is {LONGEST_PHRASE} characters. {EXAMPLES}"
        )


def _cursor(phrase: str) -> Cursor:
    _check_size(phrase)
    return Cursor(phrase, tokenize(phrase))


def _all_clauses(cursor: Cursor) -> list[Clause]:
    clauses = read_clauses(cursor)
    if not cursor.done:
        raise unread(cursor)
    return clauses
