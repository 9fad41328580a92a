"""Recording that a reminder has been done."""

from collections.abc import Sequence
from datetime import datetime

from tickler.actions import job_search, reply_target
from tickler.actions.context import ActionContext
from tickler.actions.registry import Result, action
from tickler.actions.skip import skip_next
from tickler.domain import intents
from tickler.domain.intents import Named, Scope, WithIds
from tickler.domain.job import Job
from tickler.domain.run import Run
from tickler.english import job_names
from tickler.refusal import NotUnderstood, Refusal
from tickler.wording import replies, silences
from tickler.wording.jobs import name, names, next_time
from tickler.wording.text import lines, sentences, when


@action
def mark_done(ctx: ActionContext, intent: intents.MarkDone) -> Result:
    """With no name, only what has been delivered can be done. With one, so can the next time."""
    ref = intent.jobs
    if isinstance(ref, Named | WithIds):
        words = ref.words if isinstance(ref, Named) else ""
        return _done_by_name(ctx, job_search.select_delivered(ctx, ref), words)
    jobs = reply_target.awaiting_answer(ctx)
    if jobs and ref is not Scope.ALL:
        any_repeating = any(reply_target.is_repeating(ctx, job) for job in jobs)
        jobs = [job_search.only(jobs if any_repeating else jobs[:1], "done")]
    if not (delivered := [(job, run) for job in jobs if (run := reply_target.run_of(ctx, job))]):
        raise NotUnderstood(
            'Nothing is waiting to be done. To finish one early, name it: "done pills".'
        )
    return _mark_done(ctx, delivered)


def _mark_done(ctx: ActionContext, delivered: Sequence[tuple[Job, Run]]) -> Result:
    for job, run in delivered:
        ctx.require_owner(job)
        ctx.edit(job)
        if run.done_at is None or job.done_occurrence < run.occurrence:
            run.done_at = ctx.said_at
        job.done_occurrence = max(job.done_occurrence, run.occurrence)
    again = lines([replies.done(ctx, job, _first_due(ctx, job, run)) for job, run in delivered])
    return Result([job for job, _ in delivered], if_unchanged=again)


def _done_by_name(ctx: ActionContext, jobs: Sequence[Job], words: str) -> Result:
    for job in jobs:
        ctx.require_owner(job)
    if repeating := [job for job in jobs if reply_target.is_repeating(ctx, job)]:
        jobs = [job_search.only(repeating, "done")]
    past = [(job, run) for job in jobs if (run := _last_time(ctx, job))]
    last = max(past, key=lambda pair: pair[1].due_at, default=None)
    coming = [(job, job.next_run_at) for job in jobs if job.next_run_at]
    soonest = min(coming, key=lambda pair: pair[1], default=None)
    old = reply_target.quotes_something_old(ctx)
    if old and last and any(each.job_id == last[0].id for each in reply_target.deliveries(ctx)):
        raise Refusal("That is an older message, so nothing changed. Answer the latest one.")
    answering = repeating or old or reply_target.quoted_delivery(ctx)
    early = soonest and not answering and _is_early(ctx, *soonest, last)
    if soonest and early and _may_mean(ctx, soonest[0], words, soonest[1]):
        return _done_early(ctx, *soonest, has_run=last is not None)
    if last:
        job, run = last
        if not _may_mean(ctx, job, words, due := _first_due(ctx, job, run)):
            latest = f"The last {name(job)} was due {when(ctx, due)}"
            raise Refusal(
                sentences(
                    f"{latest}, which is not the one that you name, so nothing changed.",
                    next_time(ctx, [job]),
                )
            )
        return _mark_done(ctx, [last])
    raise Refusal(
        sentences(
            f"{names(jobs)} is not due yet, so nothing changed.",
            next_time(ctx, jobs),
            f'To leave that one out, say "skip {soonest[0].id}".' if soonest else None,
        )
    )


def _may_mean(ctx: ActionContext, job: Job, words: str, due: datetime) -> bool:
    named = job_names.narrowing(ctx, job, words)
    return named is None or named.describes(job, due)


def _is_early(ctx: ActionContext, job: Job, due: datetime, last: tuple[Job, Run] | None) -> bool:
    """Whether they mean the next time. In doubt they do not: a reminder too many is the safer."""
    ahead = due - ctx.now
    if last is None:
        following = job.schedule.next_after(due)
        return following is None or ahead <= (following - due) / 2
    return ahead < (ctx.now - last[1].due_at) / 3


def _first_due(ctx: ActionContext, job: Job, run: Run) -> datetime:
    """When the run's occurrence was due, before any snooze or repeat."""
    return (ctx.run(job, run.original) or run).due_at


def _last_time(ctx: ActionContext, job: Job) -> Run | None:
    """The delivery that is being answered or, if it is later, a time that was muted or is held."""
    delivered, latest = reply_target.run_of(ctx, job), ctx.run(job, job.latest_occurrence)
    if delivered and latest and not reply_target.quoted_delivery(ctx):
        return latest if latest.sequence > delivered.occurrence else delivered
    return delivered or latest


def _done_early(ctx: ActionContext, job: Job, due: datetime, *, has_run: bool) -> Result:
    if job.next_delivery() != due:
        return Result([job], replies.already_silenced(ctx, job, due))
    skip_next(ctx, [job], done_at=ctx.said_at)
    ctx.edit(job).notes["skip"] = [silences.MAYBE_THE_EARLIER] if has_run else []
    return Result([job])
