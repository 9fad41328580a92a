"""A person's time phrases, read in their zone and as of when they said them."""

import re
from datetime import datetime, time, timedelta

from tickler.domain.view import View
from tickler.english import times
from tickler.english.amending import clauses_of
from tickler.english.grammar.clauses import At, ClockTime
from tickler.recurrence.reading import Reading
from tickler.refusal import NotUnderstood

_MAX_BARE_MINUTES = 180
_HALF_DAY = timedelta(hours=12)


def read_schedule(view: View, phrase: str) -> Reading:
    return times.read(phrase, view.user.zone, view.said_at, region=view.user.holiday_region)


def read_moment(
    view: View, phrase: str, default_time: time = time(9), *, after: datetime | None = None
) -> Reading:
    user, since = view.user, after or view.said_at
    return times.parse_moment(
        phrase, user.zone, since, default_time=default_time, region=user.holiday_region
    )


def read_snooze(view: View, phrase: str) -> Reading:
    """The end of a snooze. A bare number is minutes, unless it is more like a clock time."""
    number = phrase.removeprefix("for ")
    if not number.isdecimal():
        return _soonest(view, phrase)
    if int(number) == 0:
        raise NotUnderstood('A snooze lasts at least a minute. Try "snooze 10m".')
    if number == phrase and int(number) > _MAX_BARE_MINUTES:
        raise NotUnderstood(
            f'Nothing was snoozed. Say "snooze {number} minutes", or "snooze until 9:30".'
        )
    return read_moment(view, f"{phrase} minutes")


def _soonest(view: View, phrase: str) -> Reading:
    """Said at 2:30 in the night, "at 3" is not in the afternoon."""
    reading = read_moment(view, phrase)
    match clauses_of(re.sub(r"(?i)^(?:until|till?) ", "at ", phrase)):
        case [At([ClockTime(clue=None, part=None)])] if reading.moment - view.said_at > _HALF_DAY:
            return read_moment(view, f"{phrase} in the morning")
    return reading
