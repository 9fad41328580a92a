"""A job in words: its name, its schedule and what is to come of it."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta

from tickler.domain.agenda import Arrival, agenda, next_own_time
from tickler.domain.job import Job, Status
from tickler.domain.run import Run
from tickler.domain.spans import Span
from tickler.domain.view import View, pending_run
from tickler.recurrence.description import say_after_done, say_warnings
from tickler.recurrence.formatting import say_duration, say_moment
from tickler.recurrence.reading import Reading
from tickler.wording.calendar import nothing_coming
from tickler.wording.courses import say_event
from tickler.wording.rooms import for_whom
from tickler.wording.text import hint, quoted, sentences, some, times, when, when_and_zone

# A job that ran this recently may be a dose, whose changed gap has to be announced.
_RECENTLY = timedelta(days=4)
_SAME_NIGHT = timedelta(hours=4)


def name(job: Job) -> str:
    return quoted(job.name) + for_whom(job)


def names(jobs: Iterable[Job]) -> str:
    counts = Counter(name(job) for job in jobs)
    return some(
        [each if count == 1 else f"{each} ({count} jobs)" for each, count in counts.items()]
    )


def noun_for(jobs: Iterable[Job]) -> str:
    kinds = {job.kind for job in jobs}
    return kinds.pop() if len(kinds) == 1 else "job"


def next_time(view: View, jobs: Iterable[Job]) -> str | None:
    coming = (each for job in jobs if (each := next_own_time(view, job)))
    soonest = min(coming, key=lambda each: each.at, default=None)
    return f"Next: {arrives(view, soonest)}." if soonest else None


def arrives(view: View, arrival: Arrival, *, names_zone: bool = True) -> str:
    """When it will really come, on the clock that the person will be on by then."""
    held = ", after your quiet hours" if arrival.is_held else ""
    if arrival.zone != view.user.zone:
        return f"{say_moment(arrival.at, arrival.zone, view.now)} ({arrival.zone.key}){held}"
    return (when_and_zone if names_zone else when)(view, arrival.at) + held


def schedule_words(view: View, job: Job) -> str:
    schedule = job.schedule
    elsewhere = schedule.timezone != view.user.timezone and not schedule.pinned
    words = schedule.describe()
    if schedule.after_done:
        words = say_after_done(schedule.after_done)
    elif schedule.warnings and not schedule.repeats:
        event = say_event(schedule, Reading(schedule).moment, view.user, view.now)
        return f"{event}, warning {say_warnings(schedule.warnings)}"
    return words + (f", {schedule.timezone} time" if elsewhere else "")


def summary(view: View, job: Job) -> str:
    """What it is, when it runs, the zone, and when it will next really arrive."""
    upcoming, schedule = next_own_time(view, job), job.schedule
    if upcoming:
        coming = _due_and_hold(view, job, upcoming)
    if upcoming and not schedule.repeats:
        if not schedule.warnings:
            return f"{name(job)}, {coming}"
        event = say_event(schedule, Reading(schedule).moment, view.user, view.now)
        own = [each.at for each in agenda(view, job) if each.cause == "schedule"]
        warned = times(view, own or [upcoming.at])
        return f"{name(job)}, {event}. I will remind {view.whom} {warned}."
    opening = f"{name(job)}, {schedule_words(view, job)}"
    if schedule.has_steps:
        opening = f"{name(job)}, {schedule.model_copy(update={'course': None}).describe()}"
    if upcoming:
        return f"{opening}. Next: {coming}"
    if job.status is Status.PAUSED:
        state = "It is paused."
    elif job.next_run_at:
        state = "It is muted or skipped then, so it will not arrive."
    elif schedule.calendar and job.live:
        state = nothing_coming(schedule.calendar)
    else:
        state = "It has no more times to come."
    return f"{opening}. {state}"


def outlook(view: View, job: Job) -> str:
    """The job's summary, with any snooze, repeat or held message to come, and any mute."""
    opening, pending = summary(view, job), None
    if run := pending_run(view, job):
        again = f"It comes again {when(view, run.due_at)}."
        pending = again if run.due_at > view.now else "The last one is still to be sent."
        if job.next_run_at is None:
            opening = f"{name(job)}."
    return sentences(opening, pending, mute_note(view, job))


def mute_period(view: View, mute: Span) -> str:
    start = f"from {when(view, mute.start)}" if mute.start > view.now else None
    return sentences(start, f"until {when(view, mute.end)}")


def mute_note(view: View, job: Job) -> str | None:
    mute = job.mute_in_force(view.now)
    return f"It is muted {mute_period(view, mute)}." if mute else None


def pending_noun(run: Run) -> str:
    return {"snooze": "snooze", "repeat": "repeats"}.get(run.cause, "waiting message")


def changed_gap(view: View, job: Job, was_due: datetime | None) -> str | None:
    """What a change of zone or schedule does to the wait for a series' next time."""
    upcoming, last = job.next_delivery(), job.last_run_at
    if not (upcoming and was_due and job.schedule.repeats) or upcoming == was_due:
        return None
    if job.schedule.calendar:
        return None
    if last is None or upcoming - last > _RECENTLY or job.silence_at(last):
        way = "later" if upcoming > was_due else "sooner"
        return f"That is {say_duration(upcoming - was_due)} {way} than it would have been."
    gap = f"That is {say_duration(upcoming - last)} after the last one."
    doubled = upcoming - last < (was_due - last) / 2
    skip = hint(view, f'say "skip the next {job.id}"', "skip the next one")
    return f"{gap} If that is too soon, {skip}." if doubled else gap


def dropped_today(view: View, before: Job, after: Job) -> str | None:
    """A warning if a series was still to come today, and now is not."""
    today = view.now.astimezone(view.user.zone).date()
    was, due = before.next_delivery(), after.next_delivery()
    if was and due and before.schedule.repeats and after.schedule.repeats:
        was_day, day = (each.astimezone(view.user.zone).date() for each in (was, due))
        if was_day == today < day and due - was > _SAME_NIGHT:
            return "It no longer comes today."
    return None


def zone_guess(view: View) -> str | None:
    if view.user.trip or not view.user.zone_is_guess:
        return None
    change = hint(view, 'say "timezone" and your city', "you can change it in Settings")
    return f"That zone is a guess: {change}."


def _due_and_hold(view: View, job: Job, arrival: Arrival) -> str:
    """The person's zone is named beside a job that keeps to another."""
    due = job.next_delivery() or arrival.due
    if arrival.zone != view.user.zone:
        return f"{arrives(view, arrival)}."
    is_own_zone = job.schedule.timezone == view.user.timezone
    said = when_and_zone(view, due) if is_own_zone else f"{when(view, due)} ({view.user.timezone})"
    hold = f"That is in your quiet hours, so nothing comes until {when(view, arrival.at)}."
    return sentences(f"{said}.", hold if arrival.at > max(due, view.now) else None)
