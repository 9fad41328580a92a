"""Sending a delivery once more, later."""

from datetime import datetime, timedelta

from tickler.actions import job_search, reply_target
from tickler.actions.context import ActionContext
from tickler.actions.jobs import reschedule
from tickler.actions.limits import require_under_job_limit
from tickler.actions.marks import mark
from tickler.actions.occurrence_search import being_answered, with_due
from tickler.actions.registry import Result, action, take
from tickler.domain import intents
from tickler.domain.intents import JobRef, Named, Scope, WithIds
from tickler.domain.job import Job
from tickler.domain.occurrences import State, occurrence_of, open_occurrence
from tickler.domain.run import Run
from tickler.english.medicines import is_medicine
from tickler.english.phrases import read_snooze
from tickler.english.rescheduling import read_new_schedule, read_one_time
from tickler.recurrence.reading import Reading
from tickler.refusal import NotUnderstood, Refusal
from tickler.wording import replies, silences

_DEFAULT_SNOOZE = "in 10 minutes"


@action
def snooze(ctx: ActionContext, intent: intents.Snooze) -> Result:
    ref, until = intent.jobs, intent.until
    if intent.only_after_delivery and not reply_target.is_waiting(ctx):
        if intent.otherwise:
            return take(ctx, intent.otherwise)
        if not reply_target.is_to_a_delivery(ctx):
            raise NotUnderstood
    reading = read_snooze(ctx, until or _DEFAULT_SNOOZE)
    if ref and intent.due:
        return _snooze_shown(ctx, ref, intent.due, reading)
    if isinstance(ref, Named | WithIds):
        jobs = job_search.select_delivered(ctx, ref)
    else:
        jobs = reply_target.jobs(ctx)
        if ref is Scope.ALL or not any(open_occurrence(ctx, job) for job in jobs):
            waiting = (each.job for each in being_answered(ctx, all_of=True) if not each.done)
            jobs = [job for job in waiting if ref or _has_just_come(ctx, job)] or jobs
    delivered = [(job, run) for job in jobs if (run := reply_target.run_of(ctx, job))]
    if not delivered:
        raise NotUnderstood("There is no recent delivery to snooze.")
    # A snooze takes a "done" back, which is not meant of one that only came with another.
    delivered = [each for each in delivered if not occurrence_of(ctx, *each).done] or delivered
    jobs = [job for job, _ in delivered]
    if ref is not Scope.ALL and not all(map(is_medicine, jobs)):
        job_search.only(jobs, "snooze")
    for job, run in delivered:
        _snooze(ctx, job, run, reading)
    return Result(jobs)


def _has_just_come(ctx: ActionContext, job: Job) -> bool:
    return job.last_run_at is not None and ctx.said_at - job.last_run_at <= reply_target.JUST_NOW


def can_put_off(job: Job) -> bool:
    """Whether its next time can move alone. A warning would take its event with it."""
    return not (job.schedule.warnings or job.schedule.after_done or job.schedule.is_interval)


def _snooze_shown(ctx: ActionContext, ref: JobRef, due: datetime, reading: Reading) -> Result:
    """The page may be old, and must not bring back a dose that is done or overtaken."""
    if due > ctx.now:
        return _put_off(ctx, job_search.select_one(ctx, ref, "snooze"), due, reading)
    shown = with_due(ctx, ref, due)
    if shown.state is not State.OPEN:
        raise Refusal(replies.not_snoozed(ctx, shown))
    _snooze(ctx, shown.job, shown.own_run, reading)
    return Result([shown.job])


def _put_off(ctx: ActionContext, job: Job, due: datetime, reading: Reading) -> Result:
    """Move a time that has yet to come, by the length of the snooze."""
    ctx.require_owner(job)
    if job.next_delivery() != due:
        raise Refusal(silences.no_longer_next(ctx, job, due))
    if not can_put_off(job):
        raise Refusal("That can be snoozed only once it has come.")
    later = f"{round((reading.moment - ctx.said_at) / timedelta(minutes=1))} minutes later"
    known = ctx.edit(job).before.known_quiet_hours
    if job.schedule.repeats:
        reschedule(ctx, job, read_one_time(ctx, job, due, later))
    else:
        reschedule(ctx, job, read_new_schedule(ctx, job, later))
    job.known_quiet_hours = known
    return Result([job])


def _snooze(ctx: ActionContext, job: Job, earlier: Run, reading: Reading) -> None:
    ctx.require_answerer(job)
    ctx.edit(job).notes["snooze"] = reading.notes
    if not job.live:
        require_under_job_limit(ctx)
        job.activate(ctx.now)
    run = ctx.unit.add(job.run_again(earlier, "snooze", reading.moment, ctx.now))
    job.snoozed_run = run.sequence
    if (occurrence := occurrence_of(ctx, job, earlier)).done:
        mark(ctx, occurrence, None)
    job.done_occurrence = min(job.done_occurrence, earlier.occurrence - 1)
