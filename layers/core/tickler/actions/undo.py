"""Reversing the last change, without replaying times that have passed."""

from tickler.actions import waiting, wording
from tickler.actions.context import ActionContext, Receipt
from tickler.actions.jobs import MAX_LIVE_JOBS
from tickler.domain.job import Job, Status
from tickler.domain.run import Outcome
from tickler.domain.value import spans_after, spans_before
from tickler.refusal import Refusal

_SETTING_NAMES = {"timezone": "time zone", "quiet_hours": "quiet hours", "trip": "time zone"}
_UNSPOKEN_SETTINGS = {"zone_is_guess", "region"}


def undo(ctx: ActionContext) -> Receipt:
    user, change = ctx.user, ctx.user.last_change
    if change is None:
        raise Refusal("There is nothing to undo. Only the last change can be undone.")
    stored = (ctx.unit.get(Job, owner, job_id) for owner, job_id in change.jobs)
    jobs = [job for job in stored if job and job.changed_by == change.id]
    if len(jobs) < len(change.jobs):
        raise Refusal("That has been changed again since, so it cannot be undone.")
    if any(str(job.asked_in) != str(ctx.request.chat) for job in jobs):
        ctx.require_privacy()

    zone = user.timezone
    settings = _revert_settings(ctx) if user.changed_by == change.id else None
    lines = [_revert(ctx, job) for job in jobs]
    if len(ctx.own_jobs()) > MAX_LIVE_JOBS:
        raise Refusal(f"That would make more than {MAX_LIVE_JOBS} jobs, which is the limit.")
    user.last_change = None
    released = waiting.release(ctx, ctx.jobs(), written=len(jobs)) if settings else None
    # Every gap that a change of zone makes is announced, however many there are.
    told = "\n".join(lines) if zone != user.timezone else wording.lines(lines)
    opening = wording.sentences("Undone.", settings, released)
    return Receipt("\n".join(filter(None, [opening, told])), jobs)


def _revert_settings(ctx: ActionContext) -> str:
    changed = ctx.user.before.keys() - _UNSPOKEN_SETTINGS
    names = sorted({_SETTING_NAMES.get(name, name) for name in changed})
    ctx.user.revert()
    return f"Back as before: your {wording.some(names or ['settings'])}."


def _revert(ctx: ActionContext, job: Job) -> str:
    job.open_due(ctx.now)
    undone, was = set(job.before), job.model_copy()
    job.revert()
    job.updated_at = ctx.now
    # Undo changes what is to come. What was silenced until now stays so, and nothing else is.
    said_at = ctx.request.said_at
    if "mutes" in undone:
        job.mutes = spans_before(was.mutes, said_at) + spans_after(job.mutes, said_at)
    if "skips" in undone:
        # A held message is still to come, though its time has passed.
        since = run.due_at if (run := waiting.unfinished(ctx, job)) and run.held else said_at
        job.skips = spans_before(was.skips, since) + spans_after(job.skips, since)
    if job.status is Status.DELETED:
        job.next_run_at = None
        return f"Removed {wording.name(job)}."
    if "snooze" in undone:
        _call_off_snooze(ctx, job, was.snooze)
    if undone & {"schedule", "status"}:
        _restart(ctx, job)
    moved = job.schedule.timezone != was.schedule.timezone
    return wording.sentences(
        waiting.outlook(ctx, job),
        "It is not marked done." if job.done < was.done else None,
        wording.changed_gap(job, was.next_delivery()) if moved else None,
    )


def _call_off_snooze(ctx: ActionContext, job: Job, sequence: int | None) -> None:
    """Go back to the snooze before it or, with none, to repeating until done."""
    run, earlier = ctx.run(job, sequence), ctx.run(job, job.snooze)
    if run is None or run.next_run_at is None or job.latest_run != run.sequence:
        return
    if earlier and earlier.outcome is Outcome.PENDING:
        job.latest_run = earlier.sequence
    run.due_at = run.next_run_at = ctx.now


def _restart(ctx: ActionContext, job: Job) -> None:
    job.next_run_at = None
    if job.status is not Status.PAUSED:
        job.start_after(ctx.request.said_at)
        # The end of a run that is under way will settle the status.
        goes_on = job.next_run_at or waiting.unfinished(ctx, job)
        job.status = Status.ACTIVE if goes_on else Status.COMPLETED
