"""Whether a run goes out now, later or never."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from tickler.domain.job import Job, Status
from tickler.domain.run import Outcome, Run
from tickler.domain.user import User
from tickler.schedule import to_instant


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
    if silenced := _silenced(job, run, now):
        return silenced
    if replaced := _replaced(job, run):
        return replaced
    if reason := user.unreachable.get(str(run.target or job.target)):
        return Skip(Outcome.FAILED, reason)
    until = quiet_until(user, now)
    if not until or run.cause != "schedule" or ignores_quiet_hours(user, job, run.due_at):
        return Send()
    if run.following_at and run.following_at <= until:
        return Skip(Outcome.SKIPPED_OVERLAP, "it fell in quiet hours, and a later one replaced it")
    return Hold(until)


def quiet_until(user: User, now: datetime) -> datetime | None:
    """The end of the person's quiet hours, if they are in them."""
    local = now.astimezone(user.zone)
    if not user.quiet_hours or not user.quiet_hours.covers(local.time()):
        return None
    end = user.quiet_hours.end
    day = local.date() + timedelta(days=local.time() >= end)
    until = to_instant(datetime.combine(day, end), user.zone)
    return until if until > now else None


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
    if not run.asked_for and any(run.due_at in span for span in job.skips):
        return Skip(Outcome.SKIPPED_BY_USER, "you asked to skip it")
    return None


def _replaced(job: Job, run: Run) -> Skip | None:
    if run.original is not None and job.done >= run.original:
        return Skip(Outcome.SKIPPED_BY_USER, "it was marked done")
    if run.cause == "snooze" and job.snooze != run.sequence:
        return Skip(Outcome.SKIPPED_BY_USER, "the snooze was replaced or undone")
    if run.cause == "repeat" and not job.until_done:
        return Skip(Outcome.SKIPPED_BY_USER, "the job no longer repeats until done")
    if run.cause == "repeat" and job.latest_run != run.sequence:
        return Skip(Outcome.SKIPPED_OVERLAP, "a snooze or the next occurrence replaced it")
    if run.held and run.cause == "schedule" and job.latest_occurrence != run.sequence:
        return Skip(Outcome.SKIPPED_OVERLAP, "it was held, and a later one replaced it")
    return None
