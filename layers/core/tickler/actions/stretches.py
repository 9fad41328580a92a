"""The stretch of time that the phrase of a mute or a skip means."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from tickler.actions.context import ActionContext
from tickler.actions.phrases import read_moment, region, understanding
from tickler.domain.value import Span
from tickler.english import times as schedule
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.instants import to_instant
from tickler.refusal import NotUnderstood, Refusal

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
_DAY_LIST = re.compile(r",? and |, ?| & ", re.IGNORECASE)
_MOST_DAYS_LISTED = 7


class Stretch(NamedTuple):
    span: Span
    notes: Sequence[str] = ()
    """How any doubt in the phrase was settled."""


def read_span(ctx: ActionContext, phrase: str) -> Stretch:
    """Takes "until Friday", "for 2 hours", "on Friday", "from 2pm to 4pm", or a bare end."""
    words = " ".join(phrase.lower().split()).rstrip(".!").removeprefix("from now ")
    if end := _customary_end(ctx, words):
        stretch = Stretch(
            Span(start=_customary_start(ctx, words), end=end), _small_hours(ctx, words)
        )
    else:
        stretch = _as_said(ctx, words)
    if stretch.span.end <= ctx.now:
        raise Refusal("That time has passed, so nothing was muted.")
    return stretch


def read_days(ctx: ActionContext, phrase: str) -> list[Stretch]:
    """One run of days, or several: "Monday and Wednesday"."""
    try:
        return [_days(ctx, phrase)]
    except NotUnderstood:
        listed = _DAY_LIST.split(phrase)
        if not 1 < len(listed) <= _MOST_DAYS_LISTED:
            raise
        return [_days(ctx, each) for each in listed]


def is_length(phrase: str) -> bool:
    try:
        schedule.parse_duration(phrase)
    except ScheduleError:
        return False
    return True


def _customary_start(ctx: ActionContext, words: str) -> datetime:
    """Said at breakfast, "tonight" leaves the day's reminders alone."""
    said_at = ctx.request.said_at
    local = said_at.astimezone(ctx.user.zone)
    if _REST_OF_NIGHT.fullmatch(words) and MORNING <= local.time() < _EVENING:
        return _at(ctx, local.date(), _EVENING)
    return said_at


def _customary_end(ctx: ActionContext, words: str) -> datetime | None:
    local = ctx.request.said_at.astimezone(ctx.user.zone)
    if _REST_OF_DAY.fullmatch(words):
        days = 1
    elif _REST_OF_NIGHT.fullmatch(words):
        days = int(local.time() >= MORNING)
    elif _REST_OF_WEEK.fullmatch(words):
        days = 7 - local.weekday()
    else:
        return None
    return _at(ctx, local.date() + days * _DAY, MORNING)


def _small_hours(ctx: ActionContext, words: str) -> Sequence[str]:
    """Past midnight, people still call the day before "today"."""
    clock = ctx.request.said_at.astimezone(ctx.user.zone).time()
    if _REST_OF_DAY.fullmatch(words) and clock < _END_OF_SMALL_HOURS:
        return ['It is past midnight, so that is all of the coming day. For less, add "tonight".']
    return ()


def _as_said(ctx: ActionContext, words: str) -> Stretch:
    if _WHOLE_DAYS.fullmatch(words):
        try:
            return _days(ctx, words.removeprefix("on "))
        except NotUnderstood:
            if not (ends := _FROM_TO.fullmatch(words)):
                raise
            return _between(ctx, words, ends[1], ends[2])
    if words.startswith("for ") and not is_length(words):
        with suppress(NotUnderstood):
            return _days(ctx, words)
    reading = read_moment(ctx, words, MORNING)
    return Stretch(Span(start=ctx.request.said_at, end=reading.moment), reading.notes)


def _days(ctx: ActionContext, phrase: str) -> Stretch:
    said_at = ctx.request.said_at
    with understanding():
        days = schedule.read_days(phrase, ctx.user.zone, said_at, region=region(ctx))
    start = max(_at(ctx, days.first, time()), said_at)
    return Stretch(Span(start=start, end=_at(ctx, days.last + _DAY, time())), days.notes)


def _between(ctx: ActionContext, words: str, first: str, last: str) -> Stretch:
    # A bare number is a time only after a preposition.
    first, last = (f"at {each}" if each.isdecimal() else each for each in (first, last))
    start = read_moment(ctx, first, time())
    with suppress(ScheduleError):
        schedule.parse_hours(words)
        # Two clock times, of which the second comes round first: the stretch has begun.
        if (end := read_moment(ctx, last)).moment < start.moment:
            return Stretch(Span(start=ctx.request.said_at, end=end.moment), end.notes)
    end = read_moment(ctx, last, MORNING, after=start.moment)
    return Stretch(Span(start=start.moment, end=end.moment), (*start.notes, *end.notes))


def _at(ctx: ActionContext, day: date, wall: time) -> datetime:
    return to_instant(datetime.combine(day, wall), ctx.user.zone)
