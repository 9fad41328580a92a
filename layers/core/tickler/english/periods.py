"""The periods that the phrase of a mute or a skip means."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from tickler.domain.spans import Span
from tickler.domain.view import View
from tickler.english import times
from tickler.english.phrases import read_moment
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.instants import to_instant
from tickler.refusal import NotUnderstood, Refusal

FOR_TODAY = "for today"
MORNING = time(7)
_END_OF_SMALL_HOURS = time(5)
_EVENING = time(17)
_DAY = timedelta(days=1)
_REST_OF_DAY = re.compile(r"(for )?(the rest of )?(today|the day|now)")
_REST_OF_NIGHT = re.compile(r"(for )?(the rest of )?(tonight|the night)")
_REST_OF_WEEK = re.compile(r"(for )?(the rest of )?(the|this) week|((un)?till? )?next week")
_FROM_TO = re.compile(r"(?:from|between) (.+?) (?:to|until|till?|through|and|-) (.+)")
_WHOLE_DAYS = re.compile(
    r"(from|between|on|over|during) .+|(?!(un)?till? ).*\bweekend|the .+ (to|through|thru) .+"
)
# "For the next week" is a length, but this is the week that begins on Monday.
_NEXT_PERIOD = re.compile(r"for next (week|month)")
_DAY_LIST = re.compile(r",? and |, ?| & ", re.IGNORECASE)
_MAX_DAYS_LISTED = 7


class Period(NamedTuple):
    span: Span
    notes: Sequence[str] = ()
    """How any doubt in the phrase was settled."""


def read_period(view: View, phrase: str) -> Period:
    """The period of "until Friday", "for 2 hours", "on Friday", "from 2 to 4", or a bare end."""
    words = " ".join(phrase.lower().split()).rstrip(".!").removeprefix("from now ")
    if end := _customary_end(view, words):
        period = Period(
            Span(start=_customary_start(view, words), end=end), _small_hours(view, words)
        )
    else:
        period = _as_said(view, words)
    if period.span.end <= view.now:
        raise Refusal("That time has passed, so nothing was muted.")
    return period


def read_days(view: View, phrase: str) -> list[Period]:
    """One run of days, or several: "Monday and Wednesday"."""
    try:
        return [_days(view, phrase)]
    except NotUnderstood:
        listed = _DAY_LIST.split(phrase)
        if not 1 < len(listed) <= _MAX_DAYS_LISTED:
            raise
        return [_days(view, each) for each in listed]


def whole_days(view: View, first: date, last: date) -> Span:
    """What is left of a run of days."""
    start = max(_at(view, first, time()), view.said_at)
    return Span(start=start, end=_at(view, last + _DAY, time()))


def is_length(phrase: str) -> bool:
    try:
        times.parse_duration(phrase)
    except ScheduleError:
        return False
    return True


def _customary_start(view: View, words: str) -> datetime:
    """Now, except that "tonight", said at breakfast, leaves the day's reminders alone."""
    said_at = view.said_at
    local = said_at.astimezone(view.user.zone)
    if _REST_OF_NIGHT.fullmatch(words) and MORNING <= local.time() < _EVENING:
        return _at(view, local.date(), _EVENING)
    return said_at


def _customary_end(view: View, words: str) -> datetime | None:
    local = view.said_at.astimezone(view.user.zone)
    if _REST_OF_DAY.fullmatch(words):
        days = 1
    elif _REST_OF_NIGHT.fullmatch(words):
        days = int(local.time() >= MORNING)
    elif _REST_OF_WEEK.fullmatch(words):
        days = 7 - local.weekday()
    else:
        return None
    return _at(view, local.date() + days * _DAY, MORNING)


def _small_hours(view: View, words: str) -> Sequence[str]:
    """A note for those who, past midnight, still call the day before "today"."""
    clock = view.said_at.astimezone(view.user.zone).time()
    if _REST_OF_DAY.fullmatch(words) and clock < _END_OF_SMALL_HOURS:
        return ['It is past midnight, so that is all of the coming day. For less, add "tonight".']
    return ()


def _as_said(view: View, words: str) -> Period:
    if _WHOLE_DAYS.fullmatch(words):
        try:
            return _days(view, words.removeprefix("on "))
        except NotUnderstood:
            if not (ends := _FROM_TO.fullmatch(words)):
                raise
            return _between(view, words, ends[1], ends[2])
    if words.startswith("for ") and (_NEXT_PERIOD.fullmatch(words) or not is_length(words)):
        with suppress(NotUnderstood):
            return _days(view, words)
    reading = read_moment(view, words, MORNING)
    return Period(Span(start=view.said_at, end=reading.moment), reading.notes)


def _days(view: View, phrase: str) -> Period:
    said_at = view.said_at
    days = times.read_days(phrase, view.user.zone, said_at, region=view.user.holiday_region)
    return Period(whole_days(view, days.first, days.last), days.notes)


def _between(view: View, words: str, first: str, last: str) -> Period:
    # A bare number is a time only after a preposition.
    first, last = (f"at {each}" if each.isdecimal() else each for each in (first, last))
    start = read_moment(view, first, time())
    with suppress(ScheduleError):
        times.parse_hours(words)
        # Two clock times, of which the second comes round first: the period has begun.
        if (end := read_moment(view, last)).moment < start.moment:
            return Period(Span(start=view.said_at, end=end.moment), end.notes)
    end = read_moment(view, last, MORNING, after=start.moment)
    return Period(Span(start=start.moment, end=end.moment), (*start.notes, *end.notes))


def _at(view: View, day: date, wall: time) -> datetime:
    return to_instant(datetime.combine(day, wall), view.user.zone)
