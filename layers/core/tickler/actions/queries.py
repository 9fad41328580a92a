"""Questions about jobs and settings. Nothing here changes anything."""

from tickler.actions import job_search
from tickler.actions.context import ActionContext
from tickler.actions.registry import Result, action
from tickler.domain import intents
from tickler.english import job_names
from tickler.english.time_filter import take_times
from tickler.refusal import Refusal
from tickler.wording import answers, contacts, history, listing, settings

_MOST_HISTORIES = 3


@action
def list_jobs(ctx: ActionContext, intent: intents.ListJobs) -> Result:
    jobs = [job for job in ctx.jobs() if not intent.muted_only or job.mute_in_force(ctx.now)]
    jobs.sort(key=lambda job: (job.next_run_at is None, job.next_run_at or job.created_at))
    damaged = len(ctx.unit.unreadable)
    others = () if ctx.in_room or intent.muted_only else ctx.user.contacts
    theirs = list(
        filter(None, (contacts.their_jobs(ctx.for_contact(each), each) for each in others))
    )
    own = listing.job_list(ctx, jobs, muted_only=intent.muted_only, damaged=damaged)
    return Result(jobs, "\n\n".join([own, *theirs] if jobs or not theirs else theirs))


@action
def find_jobs(ctx: ActionContext, intent: intents.FindJobs) -> Result:
    topic, when = take_times(ctx, intent.words)
    live = ctx.jobs()
    if job_names.is_filler(topic) and not (when or intent.next_only):
        of_kind = job_names.matching(ctx, live, topic) if topic else []
        if of_kind in ([], live):
            return list_jobs(ctx, intents.ListJobs())
    jobs = job_names.matching(ctx, live, intent.words) if intent.words else live
    if is_near := not jobs and not (when and job_names.is_filler(topic)):
        jobs = job_names.matching(ctx, live, topic) or job_names.nearly_matching(ctx, live, topic)
    if when and not is_near and (job_names.is_filler(topic) or when.days):
        text = answers.coming_then(ctx, jobs, when, next_only=intent.next_only)
    elif intent.next_only and jobs:
        text = answers.coming_next(ctx, jobs)
    else:
        text = answers.on_topic(ctx, jobs, is_near=is_near and not job_names.is_filler(topic))
    return Result(jobs, text)


@action
def list_deleted_jobs(ctx: ActionContext, intent: intents.ListDeletedJobs) -> Result:
    return Result(ctx.deleted_jobs(), listing.deleted_list(ctx, ctx.deleted_jobs()))


@action
def show_history(ctx: ActionContext, intent: intents.ShowHistory) -> Result:
    jobs = job_search.select_with_past(ctx, intent.jobs)
    have_run = [job for job in jobs if job.last_run_at] or jobs
    if not 0 < len(have_run) <= _MOST_HISTORIES or (intent.jobs is None and len(jobs) > 1):
        return Result(jobs, history.explanation(ctx, jobs))
    return Result(jobs, "\n\n".join(history.history(ctx, job) for job in have_run))


@action
def explain_absence(ctx: ActionContext, intent: intents.ExplainAbsence) -> Result:
    jobs = job_search.select_with_past(ctx, intent.jobs, deleted=True)
    return Result(jobs, history.explanation(ctx, jobs))


@action
def show_learnings(ctx: ActionContext, intent: intents.ShowLearnings) -> Result:
    job = job_search.select_one(ctx, intent.job, "learnings")
    ctx.require_owner(job)
    if not job.target.shared:
        ctx.require_privacy()
    if job.kind != "task":
        raise Refusal("Only tasks keep learnings.")
    return Result([job], listing.learnings(job))


@action
def show_zone(ctx: ActionContext, intent: intents.ShowZone) -> Result:
    return Result(text=settings.zone(ctx))


@action
def show_quiet_hours(ctx: ActionContext, intent: intents.ShowQuietHours) -> Result:
    return Result(text=settings.quiet_hours(ctx))


@action
def list_notes(ctx: ActionContext, intent: intents.ListNotes) -> Result:
    ctx.require_privacy()
    return Result(text=settings.notes(ctx.user))
