"""Pausing, resuming, deleting and restoring jobs."""

from tickler.actions import job_search
from tickler.actions.context import ActionContext
from tickler.actions.jobs import reschedule, twin_warning
from tickler.actions.limits import require_under_job_limit
from tickler.actions.mute import lift_mutes, mute
from tickler.actions.questions import ask
from tickler.actions.registry import Result, action
from tickler.actions.skip import skip_named
from tickler.actions.travel import move_to_zone
from tickler.domain import intents
from tickler.domain.intents import JobRef, Named, Scope, WithIds
from tickler.domain.job import Job, Status
from tickler.domain.view import unfinished_run
from tickler.english import job_names
from tickler.english.rescheduling import read_new_part
from tickler.refusal import NotUnderstood, Refusal
from tickler.wording import edits, listing
from tickler.wording.jobs import name
from tickler.wording.questions import for_good
from tickler.wording.text import quoted


@action
def pause_jobs(ctx: ActionContext, intent: intents.PauseJobs) -> Result:
    if intent.jobs is None:
        jobs = [job_search.only(ctx.jobs(), "pause")]
    else:
        jobs = job_search.select(ctx, intent.jobs)
    for job in jobs:
        _require_live(ctx, job)
        ctx.edit(job)
        job.pause(ctx.now)
    return Result(jobs)


@action
def resume_jobs(ctx: ActionContext, intent: intents.ResumeJobs) -> Result:
    """Resume what is paused or, if nothing is, lift mutes: "pause until Friday" makes one."""
    found = ctx.jobs() if intent.jobs is None else job_search.select(ctx, intent.jobs)
    paused = [job for job in found if job.status is Status.PAUSED]
    if not paused and any(job.mute_in_force(ctx.now) for job in found):
        return lift_mutes(ctx, found)
    jobs = (paused or found) if intent.jobs else [job_search.only(paused, "resume")]
    for job in jobs:
        _require_live(ctx, job)
    lapsed = [job for job in paused if not _has_more_to_come(ctx, job)]
    if lapsed == jobs:
        raise Refusal(edits.lapsed_while_paused(lapsed))
    for job in paused:
        if job not in lapsed:
            ctx.edit(job)
            job.activate(ctx.now)
            job.start_after(ctx.said_at)
    return Result(
        jobs, edits.lapsed_while_paused(lapsed), "" if paused else edits.not_paused(ctx, jobs)
    )


@action
def delete_jobs(ctx: ActionContext, intent: intents.DeleteJobs) -> Result:
    """A series that is named by a day or a time, as in "tomorrow's pills", loses only that."""
    ref = intent.jobs
    jobs = _as_many_as_meant(ref, job_search.select(ctx, ref, in_part=True), "delete")
    for job in jobs:
        part = job_names.part_named(ctx, job, ref.words) if isinstance(ref, Named) else None
        if part and part.days:
            skip_named(ctx, job, part)
            continue
        ctx.require_owner(job)
        ctx.edit(job)
        if part is None:
            job.delete(ctx.now)
        elif rest := read_new_part(ctx, job, part, None):
            job.open_due(ctx.now)
            reschedule(ctx, job, rest, in_part=True)
        else:
            raise job_search.only_part(ctx, job)
    return Result(jobs)


@action
def stop_jobs(ctx: ActionContext, intent: intents.StopJobs) -> Result:
    """Delete a one-off. Mute a series for today, and ask whether that is for good."""
    ref, jobs = intent.jobs, job_search.select(ctx, intent.jobs, in_part=True)
    part = job_names.part_named(ctx, jobs[0], ref.words) if isinstance(ref, Named) else None
    if (part and part.days) or not any(job.schedule.repeats for job in jobs):
        return delete_jobs(ctx, intents.DeleteJobs(ref))
    if part:
        job = skip_named(ctx, job_search.only(jobs, "stop"), part)
        ask(ctx, for_good(Named(f"{job.id} {part.words}"), "that time"))
        return Result([job])
    muted = mute(ctx, intents.Mute(ref, series_only=True))
    if own := tuple(job.id for job in muted.jobs if job.owner == ctx.user.owner):
        ask(ctx, for_good(WithIds(own), "it" if len(own) == 1 else "them"))
    return muted


@action
def restore_jobs(ctx: ActionContext, intent: intents.RestoreJobs) -> Result:
    """Bring deleted jobs back as they were, from now on."""
    ref, deleted = intent.jobs, ctx.deleted_jobs()
    if isinstance(ref, Named) and not job_names.matching(ctx, deleted, ref.words):
        if live := job_names.matching(ctx, ctx.jobs(), ref.words):
            return Result(live, edits.not_deleted(ctx, live))
        raise NotUnderstood(
            f"No deleted job matches {quoted(ref.words)}, so nothing changed. "
            + listing.deleted_list(ctx, deleted)
        )
    if ref is Scope.THIS:
        deleted = [job for job in deleted if job.updated_at == deleted[0].updated_at]
    jobs = _as_many_as_meant(ref, job_search.select_among(ctx, ref, deleted), "restore")
    for job in jobs:
        ctx.require_owner(job)
        if job.status is Status.DELETED:
            require_under_job_limit(ctx)
            change = ctx.edit(job)
            if job.follows_owner:
                move_to_zone(ctx, job, ctx.user.zone)
            job.restore(ctx.now)
            if job.live:
                job.restart(ctx.said_at, has_unfinished_run=bool(unfinished_run(ctx, job)))
            change.notes["status"] = [twin_warning(ctx, job)]
    return Result(jobs, if_unchanged=edits.not_deleted(ctx, jobs))


def _as_many_as_meant(ref: JobRef | None, jobs: list[Job], verb: str) -> list[Job]:
    """All of the jobs if the request was plainly for several. Otherwise there must be just one."""
    if isinstance(ref, Named):
        several = job_names.means_several(ref.words)
    else:
        several = ref not in (None, Scope.THIS)
    return jobs if several and jobs else [job_search.only(jobs, verb)]


def _has_more_to_come(ctx: ActionContext, job: Job) -> bool:
    return bool(
        job.schedule.calendar or job.schedule.next_after(ctx.said_at) or unfinished_run(ctx, job)
    )


def _require_live(ctx: ActionContext, job: Job) -> None:
    ctx.require_owner(job)
    if not job.live:
        raise Refusal(f"{name(job)} has already finished.")
