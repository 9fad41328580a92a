"""Reversing the last change, without replaying times that have passed."""

from tickler.actions import wording
from tickler.actions.desk import Desk, Receipt, Refusal
from tickler.actions.jobs import MAX_LIVE_JOBS
from tickler.domain.job import Job, Status
from tickler.domain.run import Outcome
from tickler.domain.value import spans_after, spans_before

_SETTING_NAMES = {"timezone": "time zone", "quiet_hours": "quiet hours", "trip": "time zone"}
_UNSPOKEN_SETTINGS = {"zone_is_guess", "region"}


def undo(desk: Desk) -> Receipt:
    user, change = desk.user, desk.user.last_change
    if change is None:
        raise Refusal("There is nothing to undo. Only the last change can be undone.")
    stored = (desk.unit.get(Job, owner, job_id) for owner, job_id in change.jobs)
    jobs = [job for job in stored if job and job.changed_by == change.id]
    if len(jobs) < len(change.jobs):
        raise Refusal("That has been changed again since, so it cannot be undone.")
    if any(str(job.asked_in) != str(desk.request.chat) for job in jobs):
        desk.require_privacy()

    lines = ["Undone."]
    if user.changed_by == change.id:
        settings = {_SETTING_NAMES.get(n, n) for n in user.before.keys() - _UNSPOKEN_SETTINGS}
        user.revert()
        lines.append(f"Back as before: your {wording.some(sorted(settings) or ['settings'])}.")
    lines += [_revert(desk, job) for job in jobs]
    if len(desk.own_jobs()) > MAX_LIVE_JOBS:
        raise Refusal(f"That would make more than {MAX_LIVE_JOBS} jobs, which is the limit.")
    user.last_change = None
    return Receipt("\n".join(lines), jobs)


def _revert(desk: Desk, job: Job) -> str:
    job.open_due(desk.now)
    timing_changed = not job.before.keys().isdisjoint({"schedule", "status"})
    mutes, skips = job.mutes, job.skips
    job.revert()
    job.updated_at = desk.now
    # Undo changes what is to come. What was silenced until now stays so, and nothing else is.
    job.mutes = spans_before(mutes, desk.now) + spans_after(job.mutes, desk.now)
    job.skips = spans_before(skips, desk.now) + spans_after(job.skips, desk.now)
    if job.status is Status.DELETED:
        job.next_run_at = None
        return f"Removed {wording.name(job)}."
    if timing_changed:
        job.next_run_at = None
        if job.status is not Status.PAUSED:
            job.start_after(desk.now)
            job.status = Status.ACTIVE if job.next_run_at or _busy(desk, job) else Status.COMPLETED
    mute = job.mute_in_force(desk.now)
    muted = f"It is muted until {wording.when(desk, mute.end)}." if mute else None
    return wording.sentences(wording.summary(desk, job), muted)


def _busy(desk: Desk, job: Job) -> bool:
    """Whether its last run has yet to end, which will then settle its status."""
    run = desk.run(job, job.latest_run)
    return run is not None and run.outcome is Outcome.PENDING
