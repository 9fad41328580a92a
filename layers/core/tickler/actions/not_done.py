"""Recording that a reminder was not done, or will not be."""

from collections.abc import Sequence
from datetime import datetime

from tickler.actions import job_search, reply_target
from tickler.actions.context import ActionContext
from tickler.actions.marks import deny
from tickler.actions.occurrence_search import is_named, may_mean, narrows, with_due
from tickler.actions.registry import Result, action
from tickler.actions.skip import skip_pending, skip_time
from tickler.actions.time_groups import DueTime, times_meant
from tickler.domain.intents import JobRef, MarkNotDone, Named, WithIds
from tickler.domain.job import Job
from tickler.domain.occurrences import Occurrence, last_done, occurrences
from tickler.domain.run import Done
from tickler.domain.view import pending_run
from tickler.english.medicines import is_medicine
from tickler.english.past import read_past
from tickler.wording import replies
from tickler.wording.text import lines


@action
def mark_not_done(ctx: ActionContext, intent: MarkNotDone) -> Result:
    ref = intent.jobs
    if ref and intent.due:
        job = job_search.select_one(ctx, ref, "mark")
        shown = with_due(ctx, ref, intent.due) if intent.due <= ctx.now else None
        return _deny_all(ctx, [DueTime(job, intent.due, shown)], intent)
    past = read_past(ctx, intent.when) if intent.when else None
    if past or intent.count or intent.several or not isinstance(ref, Named | WithIds | None):
        if found := times_meant(ctx, intent, past):
            return _deny_all(ctx, found, intent)
        if not isinstance(ref, Named | WithIds) or intent.several:
            return Result(text=replies.not_marked([]))
    if isinstance(ref, Named | WithIds):
        jobs = job_search.select_delivered(ctx, ref)
    else:
        jobs = _last_marked(ctx, reply_target.just_changed(ctx) or reply_target.jobs(ctx))
    marked = [job for job in jobs if last_done(ctx, job)]
    if not jobs or (len(jobs) > 1 and not marked):
        return Result(jobs, replies.not_marked(jobs))
    return _latest_of(ctx, job_search.only(marked or jobs, "take back"), intent)


def _last_marked(ctx: ActionContext, jobs: Sequence[Job]) -> list[Job]:
    said = [(job, last[0].said_at) for job in jobs if (last := last_done(ctx, job))]
    latest = max((at for _, at in said), default=None)
    return [job for job, at in said if at == latest] or list(jobs)


def _latest_of(ctx: ActionContext, job: Job, intent: MarkNotDone) -> Result:
    """It is about the job's last "done", its last time, or its next."""
    ref, last = intent.jobs, last_done(ctx, job)
    come = next((each for each in occurrences(ctx, job) if is_named(ctx, ref, each)), None)
    is_latest = last and not (intent.when or intent.skips or (come and come.due > last[0].at))
    if last and is_latest and _is_unprompted(ctx, ref, job, *last):
        return _forget(ctx, job, last[0])
    due = job.next_delivery()
    if (
        due
        and not intent.when
        and may_mean(ctx, ref, job, due)
        and _means_next(ctx, intent, come, due)
    ):
        return _deny_all(ctx, [DueTime(job, due, None)], intent)
    if come is None or intent.when:
        return Result([job], replies.none_due(ctx, [job]))
    return _deny_all(ctx, [DueTime(job, come.due, come)], intent)


def _means_next(
    ctx: ActionContext, intent: MarkNotDone, come: Occurrence | None, due: datetime
) -> bool:
    """Said before the evening's dose, "I haven't had it" must not take back the morning's."""
    if come is None or (intent.skips and come.done):
        return True
    may_be_over = (
        intent.skips or narrows(ctx, intent.jobs, come.job) or (come.done and is_medicine(come.job))
    )
    last = come.done.said_at if come.done else come.due
    return bool(may_be_over) and due - ctx.said_at < ctx.said_at - last


def _is_unprompted(
    ctx: ActionContext, ref: JobRef | None, job: Job, done: Done, due: datetime | None
) -> bool:
    """Whether it was an extra time, or one that was done early and is still to come."""
    return (due is None or due > ctx.now) and may_mean(ctx, ref, job, due or done.at)


def _forget(ctx: ActionContext, job: Job, done: Done) -> Result:
    ctx.require_answerer(job)
    ctx.edit(job)
    job.extras = tuple(each for each in job.extras if each != done)
    job.skips = tuple(skip for skip in job.skips if skip.done_at != done.at)
    job.recently_done = None
    return Result([job])


def _deny_all(ctx: ActionContext, times: Sequence[DueTime], intent: MarkNotDone) -> Result:
    said = []
    for job, due, occurrence in times:
        ctx.require_answerer(job)
        if occurrence:
            said.append(deny(ctx, occurrence))
            if intent.skips and (run := pending_run(ctx, job)) and run.occurrence_at == due:
                skip_pending(ctx, job)
        elif intent.skips:
            skip_time(ctx, job, due)
        else:
            said.append(replies.still_to_come(ctx, job, due))
    return Result([each.job for each in times], lines([line for line in said if line]))
