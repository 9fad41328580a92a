"""Answers to "what is set?", for a day, for a topic and for what comes next."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice

from tickler.domain.agenda import agenda_until, next_arrival
from tickler.domain.job import Job
from tickler.domain.view import View
from tickler.english.time_filter import TimeFilter
from tickler.recurrence.formatting import say_duration, say_short_date
from tickler.wording.calendar import titles
from tickler.wording.courses import course_dates, name_at
from tickler.wording.jobs import name, outlook
from tickler.wording.text import counted, lines, sentences, times, when

_MOST_TIMES = 500
_LONGEST_WAIT = timedelta(days=1)
_SOON = timedelta(hours=12)


def coming_then(view: View, jobs: Sequence[Job], asked: TimeFilter, *, next_only: bool) -> str:
    found = [(dues, job) for job in jobs if (dues := sorted(_arrivals(view, job, asked)))]
    found.sort(key=lambda pair: pair[0][0])
    if not found:
        silenced = [job for job in jobs if any(due > view.now for due in asked.times(job))]
        nothing = f"Nothing {'more ' * (jobs != silenced)}is to come {_days(view, asked)}."
        return lines([nothing, *(outlook(view, job) for job in silenced)])
    if next_only:
        return _next(view, found[0][1], found[0][0][0])
    listed = [
        f"- {line}"
        for dues, job in found
        for line in _with_times(view, job, dues if asked.days else dues[:1])
    ]
    return lines(listed) if len(listed) > 1 else f"{listed[0][2:]}."


def _with_times(view: View, job: Job, dues: Sequence[datetime]) -> list[str]:
    """The job or, if it follows a calendar, each of its events."""
    if job.schedule.calendar is None:
        return [f"{name_at(job, dues[0])}, {times(view, dues)}"]
    events = job.schedule.calendar.events or ()
    return [f"{titles([e for e in events if e.start == due])}, {when(view, due)}" for due in dues]


def coming_next(view: View, jobs: Sequence[Job]) -> str:
    coming = [(each.at, job) for job in jobs if (each := next_arrival(view, job))]
    if not coming:
        return on_topic(view, jobs, is_near=False)
    soonest = min(due for due, _ in coming)
    return lines([_next(view, job, due) for due, job in coming if due == soonest])


def on_topic(view: View, jobs: Sequence[Job], *, is_near: bool) -> str:
    if not jobs:
        others = len(view.jobs())
        see = f' Say "list" to see your {counted(others, "job")}.' if others else ""
        return f"Nothing like that is set.{see}" if others else "Nothing is scheduled yet."
    said = lines([sentences(outlook(view, job), course_dates(view, job)) for job in jobs])
    return f"Nothing fits that exactly. The nearest:\n{said}" if is_near else said


def _arrivals(view: View, job: Job, asked: TimeFilter) -> Iterator[datetime]:
    """An event is asked about by its own time, and anything else by when it is due or comes."""
    if job.schedule.warnings:
        events = job.model_copy(update={"schedule": job.schedule.without_warnings()})
        return (due for due in islice(asked.times(events), _MOST_TIMES) if due > view.now)
    own = list(islice(asked.times(job), _MOST_TIMES))
    end = max([view.now, *(own if asked.days else [due for due in own if due > view.now][:1])])
    coming = agenda_until(view, job, end + _LONGEST_WAIT)
    once = (each for each in coming if each.cause != "repeat")
    return (e.at for e in once if asked.describes(job, e.due) or asked.describes(job, e.at))


def _next(view: View, job: Job, due: datetime) -> str:
    ahead = due - view.now
    if ahead >= timedelta(minutes=1):
        ahead = timedelta(minutes=round(ahead.total_seconds() / 60))
    wait = f", in {say_duration(ahead)}" if timedelta() < ahead < _SOON else ""
    return f"Next: {name(job)}, {when(view, due)}{wait}."


def _days(view: View, asked: TimeFilter) -> str:
    if not asked.days or asked.clocks or asked.hours or asked.window:
        return "then"
    today = view.now.astimezone(view.user.zone).date()
    first, last = min(asked.days)[0], max(asked.days)[1]
    since = say_short_date(max(first, today), today)
    return f"on {since}" if first == last else f"from {since} to {say_short_date(last, today)}"
