"""Finding the occurrence that a "done" is about, and asking where it could be one of two."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from tickler.actions import job_search, reply_target
from tickler.actions.context import ActionContext
from tickler.domain import intents
from tickler.domain.intents import MarkDone, Named, WithIds
from tickler.domain.job import Job
from tickler.domain.occurrences import (
    Occurrence,
    State,
    occurrence_of,
    occurrences,
    open_occurrence,
)
from tickler.domain.question import NeedsAnswer
from tickler.english import job_names
from tickler.english.past import Past
from tickler.english.time_filter import TimeFilter
from tickler.recurrence.instants import day_start
from tickler.refusal import Refusal
from tickler.wording import questions
from tickler.wording.jobs import name
from tickler.wording.text import when

# What comes more often than this is no dose that could be doubled.
SHORTEST_DOSE_GAP = timedelta(hours=3)


def being_answered(ctx: ActionContext, *, all_of: bool) -> list[Occurrence]:
    """All that a reply with no name could mean."""
    waiting = reply_target.awaiting_answer(ctx)
    if reply_target.quotes_something_old(ctx) and not waiting:
        return []
    runs = [(job, run) for job in waiting if (run := reply_target.run_of(ctx, job))]
    latest = [occurrence_of(ctx, job, run) for job, run in runs]
    undone = [each for each in latest if not each.done]
    if ctx.request.quoted_id:
        return undone or latest
    earlier = (job for job in ctx.jobs_of(reply_target.deliveries(ctx)) if job not in waiting)
    own = (job for job in earlier if job.is_answered_by(ctx.user.owner))
    others = [each for job in own if (each := open_occurrence(ctx, job))]
    if any(not each.denial for each in undone):
        undone, others = ([e for e in found if not e.denial] for found in (undone, others))
    if all_of:
        lately = [each for each in others if ctx.now - each.due < SHORTEST_DOSE_GAP]
        return undone + lately or others or latest
    if any(_is_fresh(ctx, each) for each in latest):
        return undone + [each for each in others if undone and _is_fresh(ctx, each)] or latest[:1]
    return undone + others or latest[:1]


def came_together(ctx: ActionContext, found: Sequence[Occurrence]) -> bool:
    """Whether they arrived as one, or are still repeating, so that "all" can only mean them."""
    waiting = reply_target.awaiting_answer(ctx)
    dues = [each.due for each in found]
    return (
        all(each.job in waiting for each in found) or max(dues) - min(dues) <= reply_target.TOGETHER
    )


def _is_fresh(ctx: ActionContext, occurrence: Occurrence) -> bool:
    """Whether it has just been sent, or just been answered."""
    sent = (run.ended_at for run in occurrence.runs if run.outcome.arrived and run.ended_at)
    last = max([*sent, occurrence.done.said_at if occurrence.done else occurrence.due])
    return ctx.said_at - last <= reply_target.JUST_NOW


def only_one(ctx: ActionContext, found: Sequence[Occurrence], intent: MarkDone) -> Occurrence:
    if len(found) > 1:
        raise NeedsAnswer(questions.which_time(ctx, [(e.job, e.due) for e in found], intent))
    return found[0]


def quoted_occurrence(ctx: ActionContext, jobs: Sequence[Job]) -> Occurrence | None:
    delivered = {each.job_id for each in reply_target.deliveries(ctx)}
    if reply_target.quotes_something_old(ctx) and any(job.id in delivered for job in jobs):
        raise Refusal("That is an older message, so nothing changed. Answer the latest one.")
    quote = reply_target.quoted_delivery(ctx)
    for job in jobs:
        if quote and quote.job_id == job.id and (run := ctx.run(job, quote.run)):
            return occurrence_of(ctx, job, run)
    return None


def recent_occurrences(ctx: ActionContext, job: Job, since: datetime | None) -> list[Occurrence]:
    found = {each.due: each for each in occurrences(ctx, job)}
    found |= {each.due: each for each in (occurrences(ctx, job, since) if since else ())}
    run = reply_target.run_of(ctx, job)
    return [*found.values(), *([occurrence_of(ctx, job, run)] if run and run.by_hand else [])]


def likeliest(
    ctx: ActionContext, intent: MarkDone, named: Sequence[Occurrence], past: Past | None
) -> Occurrence | None:
    """The one that a time is nearest to or, with none, the latest. `named` is newest first."""
    if named and past and past.moments and past.days:
        return min(named, key=lambda each: min(abs(each.due - at) for at in past.moments))
    if named and past and past.moments:
        nearest = (min(named, key=lambda each: abs(each.due - at)) for at in past.moments)
        return max(nearest, key=lambda each: (not each.done, each.due))
    if past and past.days:
        return next(
            (each for each in named if each.due < day_start(past.days[0], ctx.user.zone)), None
        )
    opened = [each for each in named if each.state is State.OPEN]
    fresh = [each for each in opened if _is_fresh(ctx, each)]
    return only_one(ctx, fresh or opened, intent) if opened else next(iter(named), None)


def with_due(ctx: ActionContext, ref: intents.JobRef, due: datetime) -> Occurrence:
    job = job_search.select_one(ctx, ref, "mark")
    job.open_due(ctx.now)
    found = [each for each in occurrences(ctx, job, due) if each.due == due]
    if not found:
        raise Refusal(f"{name(job)} was not due {when(ctx, due)}, so nothing changed.")
    return found[0]


def times_named(ctx: ActionContext, ref: intents.JobRef | None, job: Job) -> TimeFilter | None:
    """Which of the job's times the reference picks out, if it is a name that says."""
    words = ref.words if isinstance(ref, Named) else ref.times if isinstance(ref, WithIds) else ""
    return job_names.narrowing(ctx, job, words) if words else None


def narrows(ctx: ActionContext, ref: intents.JobRef | None, job: Job) -> bool:
    return times_named(ctx, ref, job) is not None


def names_a_day(ctx: ActionContext, ref: intents.JobRef | None, job: Job) -> bool:
    named = times_named(ctx, ref, job)
    return named is not None and bool(named.days or named.weekdays)


def is_named(ctx: ActionContext, ref: intents.JobRef | None, occurrence: Occurrence) -> bool:
    return may_mean(ctx, ref, occurrence.job, occurrence.due)


def may_mean(ctx: ActionContext, ref: intents.JobRef | None, job: Job, due: datetime) -> bool:
    named = times_named(ctx, ref, job)
    return named is None or named.describes(job, due)
