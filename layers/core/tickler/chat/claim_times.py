"""Whether the times that a sentence names are times at which some jobs are due."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import islice

from tickler.actions.context import ActionContext
from tickler.domain.job import Job

_CLOCK = re.compile(
    r"\b(?:(?:at|for) (?=\d{1,2}\b(?! ?(?:min|hour|day|week|month|jan|feb|mar|apr|may|ju|aug|sep"
    r"|oct|nov|dec)))|(?=\d{1,2}(?::\d\d| ?[ap]m\b)))(\d{1,2})(?:[:.](\d\d))? ?([ap]m)?"
)
_DAY = re.compile(r"\b(?:today|tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day)")
_DELAY = re.compile(r"\bin (\d{1,4}) ?(min|hour)")
_REPEATS = re.compile(r"\b(?:every|each|daily|weekly|monthly|weekdays)\b")
_SYNONYMS = {"noon": "12pm", "midnight": "12am", "tonight": "today", "in an hour": "in 1 hour"}
_SYNONYM = re.compile(rf"\b(?:{'|'.join(_SYNONYMS)})\b")
_TIMES_COMPARED = 30
_ROUNDING = timedelta(minutes=2)


def names_a_time(sentence: str) -> bool:
    return bool(_CLOCK.search(_plain(sentence)) or _DELAY.search(_plain(sentence)))


def times_hold(
    sentence: str, jobs: Sequence[Job], ctx: ActionContext, *, must_arrive: bool
) -> bool:
    """`must_arrive` leaves out the times that are muted or skipped."""
    sentence = _plain(sentence)
    if _REPEATS.search(sentence) and not any(job.schedule.repeats for job in jobs):
        return False
    times = [due.astimezone(ctx.user.zone) for job in jobs for due in _upcoming(job, must_arrive)]
    if days := set(_DAY.findall(sentence)):
        times = [due for due in times if days & _day_names(due, ctx)]
    for count, unit in _DELAY.findall(sentence):
        moment = ctx.now + timedelta(minutes=int(count) * (60 if unit == "hour" else 1))
        times = [due for due in times if abs(due - moment) <= _ROUNDING]
    clocks = _CLOCK.findall(sentence)
    return bool(times) and all(any(_shows(due, *clock) for due in times) for clock in clocks)


def _plain(sentence: str) -> str:
    return _SYNONYM.sub(lambda word: _SYNONYMS[word[0]], sentence)


def _upcoming(job: Job, must_arrive: bool) -> list[datetime]:
    first = job.next_delivery() if must_arrive else job.next_run_at
    return [first, *islice(job.due_times(first), _TIMES_COMPARED)] if first else []


def _day_names(due: datetime, ctx: ActionContext) -> set[str]:
    ahead = (due.date() - ctx.now.astimezone(ctx.user.zone).date()).days
    return {f"{due:%A}".lower(), {0: "today", 1: "tomorrow"}.get(ahead, "")}


def _shows(due: datetime, hour: str, minute: str, half: str) -> bool:
    right_half = not half or half == ("pm" if due.hour >= 12 else "am")
    right_hour = due.hour == int(hour) if int(hour) > 12 else due.hour % 12 == int(hour) % 12
    return right_half and right_hour and due.minute == int(minute or 0)
