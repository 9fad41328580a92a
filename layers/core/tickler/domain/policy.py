"""Whether a run goes out now, later or never."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from tickler.domain.job import ON_TIME, Job, Status
from tickler.domain.reason import Reason, StoredReason
from tickler.domain.run import Outcome, Run
from tickler.domain.spans import INSTANT, Span
from tickler.domain.user import User
from tickler.recurrence.instants import to_instant

_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Send:
    pass


@dataclass(frozen=True)
class Hold:
    until: datetime


@dataclass(frozen=True)
class Drop:
    outcome: Outcome
    reason: StoredReason


Verdict = Send | Hold | Drop


def decide(user: User, job: Job, run: Run, now: datetime) -> Verdict:
    """The verdict on a run: asked when it opens, at each step of a task, and before each send."""
    if user.erasure or job.status is Status.DELETED:
        return Drop(Outcome.SKIPPED_BY_USER, Reason(code="deleted"))
    if user.suspended:
        return Drop(Outcome.SKIPPED_BY_USER, Reason(code="suspended"))
    if user.opted_out:
        return Drop(Outcome.SKIPPED_BY_USER, Reason(code="opted_out"))
    if skip := _silenced(job, run, now) or _skipped(job, run) or _replaced(job, run, now):
        return skip
    if doubled_time(user, job, run):
        return Drop(Outcome.SKIPPED_OVERLAP, Reason(code="own_time_came"))
    if reason := user.unreachable.get(str(run.target or job.target)):
        return Drop(Outcome.FAILED, reason)
    bounces = user.bounces.get(str(run.target or job.target))
    worth_the_fee = run.asked_for or (job.insistent and run.cause == "schedule")
    if bounces and bounces.spares(now) and not worth_the_fee:
        return Drop(Outcome.FAILED, bounces.reason)
    until = quiet_until(user, now)
    if until and run.cause == "repeat" and not job.insistent:
        return Drop(Outcome.SKIPPED_MUTED, Reason(code="muted"))
    if not until or run.cause != "schedule" or ignores_quiet_hours(user, job, run.due_at):
        return Send()
    if job.schedule.calendar:
        return Hold(until)
    # It gives way only once the next time has come, as the quiet hours may be lifted before then.
    return Hold(min(until, job.next_run_at or until))


def doubled_time(user: User, job: Job, run: Run) -> datetime | None:
    """The reminder's own time that this snooze lands on. Both together would read as two doses."""
    if run.cause != "snooze" or job.kind != "reminder" or job.schedule.calendar:
        return None
    times = [job.last_run_at]
    if job.next_run_at:
        times.append(job.schedule.next_after(max(job.next_run_at, run.due_at - ON_TIME) - INSTANT))
    for due in filter(None, times):
        held = quiet_until(user, due) and not ignores_quiet_hours(user, job, due)
        if lands_on(run, due) and not (job.silence_at(due) or held):
            return due
    return None


def lands_on(snooze: Run, due: datetime) -> bool:
    """Whether the snooze would arrive together with this later due time."""
    return due > snooze.opened_at and abs(due - snooze.due_at) <= ON_TIME


def quiet_until(user: User, now: datetime) -> datetime | None:
    """The end of the person's quiet hours, if they are in them."""
    return next((period.end for period in quiet_periods(user, now, days=1) if now in period), None)


def quiet_periods(user: User, since: datetime, days: int) -> Iterator[Span]:
    """Each day's quiet hours as instants, which the repeated autumn hour cannot end or restart.

    They begin with the day before, whose night may not be over.
    """
    if hours := user.quiet_hours:
        for offset in range(-1, days):
            day = since.astimezone(user.zone).date() + offset * _DAY
            last_day = day + _DAY if hours.end <= hours.start else day
            yield Span(
                start=to_instant(datetime.combine(day, hours.start), user.zone),
                end=to_instant(datetime.combine(last_day, hours.end), user.zone),
            )


def ignores_quiet_hours(user: User, job: Job, due: datetime) -> bool:
    """Whether it insists, or the person chose this time knowing that it was in quiet hours.

    So does a warning that would be held until after its event.
    """
    event = job.schedule.event_of(due)
    if event and (until := quiet_until(user, due)) and event <= until:
        return True
    return job.insistent or (
        job.known_quiet_hours is not None
        and not (job.schedule.is_interval or job.schedule.calendar)
        and job.known_quiet_hours.covers(due.astimezone(user.zone).time())
    )


def first_in_quiet_hours(user: User, job: Job, since: datetime) -> datetime | None:
    """The job's first time to come that falls in quiet hours, within a week of `since`."""
    periods = quiet_periods(user, since, days=8)
    return next((due for period in periods for due in job.due_within(period) if due >= since), None)


def _silenced(job: Job, run: Run, now: datetime) -> Drop | None:
    if job.status is Status.PAUSED and not run.overrides_pause:
        return Drop(Outcome.SKIPPED_BY_USER, Reason(code="paused"))
    for mute in job.mutes:
        if (run.due_at in mute or now in mute) and mute not in run.overrides_mutes:
            return Drop(Outcome.SKIPPED_MUTED, Reason(code="muted"))
    return None


def _skipped(job: Job, run: Run) -> Drop | None:
    skip = next((span for span in job.skips if run.due_at in span), None)
    if skip is None or run.asked_for:
        return None
    if skip.done_at is None:
        return Drop(Outcome.SKIPPED_BY_USER, Reason(code="skipped"))
    early = Reason(code="done_early", at=skip.done_at, said_at=skip.said_at)
    return Drop(Outcome.SKIPPED_BY_USER, early)


def _is_counted_past(job: Job, run: Run) -> bool:
    """Whether a job that counts from completion has since been done with no run to mark."""
    extras = job.extras if job.schedule.after_done else ()
    return any(each.said_at >= run.due_at or each.said_at > run.opened_at for each in extras)


def _replaced(job: Job, run: Run, now: datetime) -> Drop | None:
    is_done = job.done_occurrence >= run.occurrence or _is_counted_past(job, run)
    is_done = is_done or (run.cause == "schedule" and job.is_done_already(run.due_at))
    if is_done and not run.by_hand:
        return Drop(Outcome.SKIPPED_BY_USER, Reason(code="done"))
    if run.cause == "snooze" and job.snoozed_run != run.sequence:
        return Drop(Outcome.SKIPPED_BY_USER, Reason(code="snooze_called_off"))
    if run.cause == "repeat" and not job.until_done:
        return Drop(Outcome.SKIPPED_BY_USER, Reason(code="repeats_turned_off"))
    if run.cause == "repeat" and job.latest_run != run.sequence:
        return Drop(Outcome.SKIPPED_OVERLAP, Reason(code="repeat_replaced"))
    if calendar := job.schedule.calendar:
        # Each warning is of its own events, so no later one takes its place.
        is_off = run.events and not (run.asked_for or calendar.current(run.events))
        return Drop(Outcome.SKIPPED_OVERLAP, Reason(code="moved")) if is_off else None
    moved_since = job.rescheduled_at is not None and job.rescheduled_at > run.opened_at
    is_set_again = job.next_run_at and not job.schedule.warnings
    superseded = (run.cause == "repeat" or run.held) and is_set_again
    if (superseded or (moved_since and run.cause == "schedule")) and not job.schedule.repeats:
        return Drop(Outcome.SKIPPED_OVERLAP, Reason(code="moved"))
    next_is_due = job.next_run_at is not None and job.next_run_at <= now
    overtaken = next_is_due or job.latest_occurrence != run.sequence
    if run.held and run.cause == "schedule" and overtaken:
        return Drop(Outcome.SKIPPED_OVERLAP, Reason(code="held_and_replaced"))
    return None
