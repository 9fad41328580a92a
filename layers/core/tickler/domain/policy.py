"""Whether a run goes out now, later or never."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from tickler.domain.job import ON_TIME, Job, Status
from tickler.domain.run import Outcome, Run
from tickler.domain.user import User
from tickler.domain.value import Span
from tickler.recurrence.formatting import say_time
from tickler.recurrence.instants import to_instant

_DAY = timedelta(days=1)
_INSTANT = timedelta(microseconds=1)


@dataclass(frozen=True)
class Send:
    pass


@dataclass(frozen=True)
class Hold:
    until: datetime


@dataclass(frozen=True)
class Skip:
    outcome: Outcome
    reason: str


Verdict = Send | Hold | Skip


def decide(user: User, job: Job, run: Run, now: datetime) -> Verdict:
    """Asked when a run opens, at each step of a task, and again before every send."""
    if user.erasure or job.status is Status.DELETED:
        return Skip(Outcome.SKIPPED_BY_USER, "the job was deleted")
    if user.opted_out:
        return Skip(Outcome.SKIPPED_BY_USER, "you had opted out of messages")
    if skip := _silenced(job, run, now) or _skipped(user, job, run) or _replaced(job, run, now):
        return skip
    if doubled_time(user, job, run):
        return Skip(Outcome.SKIPPED_OVERLAP, "the job's own time came then anyway")
    if reason := user.unreachable.get(str(run.target or job.target)):
        return Skip(Outcome.FAILED, reason)
    until = quiet_until(user, now)
    if not until or run.cause != "schedule" or ignores_quiet_hours(user, job, run.due_at):
        return Send()
    # It gives way only once the next time has come, as the quiet hours may be lifted before then.
    return Hold(min(until, job.next_run_at or until))


def doubled_time(user: User, job: Job, run: Run) -> datetime | None:
    """The reminder's own time that this snooze lands on. Both together would read as two doses."""
    if run.cause != "snooze" or job.kind != "reminder":
        return None
    times = [job.last_run_at]
    if job.next_run_at:
        times.append(job.schedule.next_after(max(job.next_run_at, run.due_at - ON_TIME) - _INSTANT))
    for due in filter(None, times):
        silent = any(due in span for span in job.mutes + job.skips)
        held = quiet_until(user, due) and not ignores_quiet_hours(user, job, due)
        if lands_on(run, due) and not (silent or held):
            return due
    return None


def lands_on(snooze: Run, due: datetime) -> bool:
    return due > snooze.opened_at and abs(due - snooze.due_at) <= ON_TIME


def quiet_until(user: User, now: datetime) -> datetime | None:
    """The end of the person's quiet hours, if they are in them."""
    return next((spell.end for spell in quiet_spells(user, now, days=1) if now in spell), None)


def quiet_spells(user: User, since: datetime, days: int) -> Iterator[Span]:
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
    """It insists, or the person named this time knowing that it was in their quiet hours."""
    return job.insistent or (
        job.set_despite is not None
        and not job.schedule.is_interval
        and job.set_despite.covers(due.astimezone(user.zone).time())
    )


def _silenced(job: Job, run: Run, now: datetime) -> Skip | None:
    if job.status is Status.PAUSED and not run.overrides_pause:
        return Skip(Outcome.SKIPPED_BY_USER, "the job was paused")
    for mute in job.mutes:
        if (run.due_at in mute or now in mute) and mute not in run.overrides_mutes:
            return Skip(Outcome.SKIPPED_MUTED, "it was muted")
    return None


def _skipped(user: User, job: Job, run: Run) -> Skip | None:
    skip = next((span for span in job.skips if run.due_at in span), None)
    if skip is None or run.asked_for:
        return None
    if skip.done_at is None:
        return Skip(Outcome.SKIPPED_BY_USER, "you asked to skip it")
    done = skip.done_at.astimezone(user.zone)
    when = f"{done.day} {done:%b} at {say_time(done.time())}"
    return Skip(Outcome.SKIPPED_BY_USER, f"it was done early, on {when}")


def _replaced(job: Job, run: Run, now: datetime) -> Skip | None:
    if job.done >= run.occurrence and not run.by_hand:
        return Skip(Outcome.SKIPPED_BY_USER, "it was marked done")
    if run.cause == "snooze" and job.snooze != run.sequence:
        return Skip(Outcome.SKIPPED_BY_USER, "the snooze was replaced or called off")
    if run.cause == "repeat" and not job.until_done:
        return Skip(Outcome.SKIPPED_BY_USER, "the job no longer repeats until done")
    if run.cause == "repeat" and job.latest_run != run.sequence:
        return Skip(Outcome.SKIPPED_OVERLAP, "a snooze or the next occurrence replaced it")
    if (run.cause == "repeat" or run.held) and job.next_run_at and not job.schedule.repeats:
        return Skip(Outcome.SKIPPED_OVERLAP, "it was moved to a new time")
    next_is_due = job.next_run_at is not None and job.next_run_at <= now
    overtaken = next_is_due or job.latest_occurrence != run.sequence
    if run.held and run.cause == "schedule" and overtaken:
        return Skip(Outcome.SKIPPED_OVERLAP, "it fell in quiet hours, and a later one replaced it")
    return None
