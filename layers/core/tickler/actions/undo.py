"""Reversing the last change, without replaying times that have passed."""

from tickler.actions.alerts import follow_owners_changes
from tickler.actions.calendar import follow_calendar
from tickler.actions.context import ActionContext
from tickler.actions.held_runs import release_held
from tickler.actions.limits import MAX_LIVE_JOBS
from tickler.actions.registry import Result, action
from tickler.domain import intents
from tickler.domain.job import Job, Status
from tickler.domain.net_change import JobChange
from tickler.domain.run import Outcome
from tickler.domain.spans import spans_after, spans_before
from tickler.domain.view import unfinished_run
from tickler.refusal import Refusal
from tickler.wording.jobs import outlook
from tickler.wording.undo import undone


@action
def undo(ctx: ActionContext, intent: intents.Undo) -> Result:
    user, change = ctx.user, ctx.user.last_change
    if intent.change_id and (change is None or change.id != intent.change_id):
        raise Refusal("Something else has changed since, so that cannot be undone.")
    if change is None:
        raise Refusal("There is nothing to undo. Only the last change can be undone.")
    stored = (ctx.unit.get(Job, owner, job_id) for owner, job_id in change.jobs)
    jobs = [job for job in stored if job and job.changed_by == change.id]
    if len(jobs) < len(change.jobs):
        raise Refusal("That has been changed again since, so it cannot be undone.")
    if any(str(job.asked_in) != str(ctx.request.chat) for job in jobs):
        ctx.require_privacy()

    reverted = set(user.before) if user.changed_by == change.id else set()
    if reverted:
        user.revert()
    changes = [_revert(ctx, job) for job in jobs]
    for each in () if reverted else changes:
        if each.differs("schedule") and each.before.next_run_at and not each.after.live:
            raise Refusal(f"Its earlier time has passed, so it stays: {outlook(ctx, each.before)}")
    if len(ctx.own_jobs()) > MAX_LIVE_JOBS:
        raise Refusal(f"That would make more than {MAX_LIVE_JOBS} jobs, which is the limit.")
    user.last_change = None
    follow_owners_changes(ctx, changes)
    if reverted:
        release_held(ctx, ctx.jobs(), written=len(jobs))
    return Result(jobs, undone(ctx, reverted, changes))


def _revert(ctx: ActionContext, job: Job) -> JobChange:
    ctx.drop_owners_index(job)
    job.open_due(ctx.now)
    was, said_at = job.model_copy(), ctx.said_at
    change = JobChange(was, job)
    for mark in reversed(was.last_marks) if "last_marks" in was.before else ():
        if marked := ctx.run(job, mark.run):
            marked.done = mark.was
    job.undo(ctx.now)
    # Undo changes what is to come. What was silenced until now stays so, and nothing else is.
    if change.differs("mutes"):
        job.mutes = spans_before(was.mutes, said_at) + spans_after(job.mutes, said_at)
    if change.differs("skips"):
        # A held message is still to come, though its time has passed.
        since = run.due_at if (run := unfinished_run(ctx, job)) and run.held else said_at
        job.skips = spans_before(was.skips, since) + spans_after(job.skips, since)
    if change.differs("snoozed_run") and job.status is not Status.DELETED:
        _call_off_snooze(ctx, job, was.snoozed_run)
    if was.before.keys() & {"schedule", "status"}:
        job.restart(said_at, has_unfinished_run=bool(unfinished_run(ctx, job)))
    follow_calendar(ctx, change)
    return change


def _call_off_snooze(ctx: ActionContext, job: Job, sequence: int | None) -> None:
    """Go back to the snooze before it or, with none, to repeating until done."""
    run, earlier = ctx.run(job, sequence), ctx.run(job, job.snoozed_run)
    if run is None or run.next_run_at is None or job.latest_run != run.sequence:
        return
    if earlier and earlier.outcome is Outcome.PENDING:
        job.latest_run = earlier.sequence
    run.due_at = run.next_run_at = ctx.now
