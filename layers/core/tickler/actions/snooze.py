"""Sending a delivery once more, later."""

from tickler.actions import job_search, reply_target
from tickler.actions.context import ActionContext
from tickler.actions.limits import require_under_job_limit
from tickler.actions.marks import mark
from tickler.actions.registry import Result, action, take
from tickler.domain import intents
from tickler.domain.intents import Named, Scope, WithIds
from tickler.domain.job import Job
from tickler.domain.occurrences import occurrence_of
from tickler.domain.run import Run
from tickler.english.phrases import read_snooze
from tickler.recurrence.reading import Reading
from tickler.refusal import NotUnderstood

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
    if isinstance(ref, Named | WithIds):
        jobs = job_search.select_delivered(ctx, ref)
    else:
        jobs = reply_target.awaiting_answer(ctx) if ref is Scope.ALL else reply_target.jobs(ctx)
    delivered = [(job, run) for job in jobs if (run := reply_target.run_of(ctx, job))]
    if not delivered:
        raise NotUnderstood("There is no recent delivery to snooze.")
    jobs = [job for job, _ in delivered]
    if ref is not Scope.ALL:
        job_search.only(jobs, "snooze")
    for job, run in delivered:
        _snooze(ctx, job, run, reading)
    return Result(jobs)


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
