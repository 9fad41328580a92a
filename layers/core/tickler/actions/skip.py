"""Skipping some of a job's times, and bringing them back."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import islice

from tickler.actions import job_search, reply_target
from tickler.actions.context import ActionContext
from tickler.actions.registry import Result, action, take
from tickler.domain import intents, policy
from tickler.domain.intents import JobRef, Named, with_id
from tickler.domain.job import ON_TIME, Job
from tickler.domain.net_change import JobChange
from tickler.domain.occurrences import Occurrence, open_occurrence
from tickler.domain.run import Done
from tickler.domain.spans import Span, spans_before, with_span
from tickler.domain.view import comes_within, pending_run
from tickler.english import job_names
from tickler.english.periods import read_days, whole_days
from tickler.english.time_filter import TimeFilter, take_times
from tickler.refusal import NotUnderstood, Refusal
from tickler.wording import silences
from tickler.wording.jobs import names
from tickler.wording.text import sentences

_MOST_NAMED = 1500


@action
def skip(ctx: ActionContext, intent: intents.Skip) -> Result:
    if come := _has_come(ctx, intent):
        return take(ctx, intents.MarkNotDone(with_id(come.job.id), come.due, skips=True))
    if not intent.days and (parts := _parts_named(ctx, intent.jobs)):
        return Result([skip_named(ctx, job, part) for job, part in parts])
    jobs = job_search.select_or_infer(ctx, intent.jobs, "skip")
    if intent.due and all(job.next_delivery() != intent.due for job in jobs):
        raise Refusal(silences.no_longer_next(ctx, jobs[0], intent.due))
    if len(jobs) == 1 and (due := jobs[0].due_until_done) and not intent.days:
        ctx.require_owner(jobs[0])
        ctx.edit(jobs[0])
        jobs[0].count_from(max(due, ctx.now), ctx.now)
        return Result(jobs)
    if intent.days:
        return Result(_skip_days(ctx, jobs, intent.days))
    if intent.count is None and (pending := [job for job in jobs if pending_run(ctx, job)]):
        return Result([skip_pending(ctx, job_search.only(pending, "skip"))])
    if intent.only_current:
        raise NotUnderstood('Nothing more of that one is to come. Do you mean "skip the next one"?')
    skipped = [skip_next(ctx, jobs)]
    while len(skipped) < (intent.count or 1) and any(job.next_delivery() for job in jobs):
        skipped.append(skip_next(ctx, jobs))
    return Result(skipped)


@action
def unskip(ctx: ActionContext, intent: intents.Unskip) -> Result:
    jobs = job_search.select(ctx, intent.jobs) if intent.jobs else ctx.jobs()
    skipped = [job for job in jobs if job.skips_ahead(ctx.now)]
    for job in skipped:
        ctx.edit(job)
        job.skips = spans_before(job.skips, ctx.said_at)
    return Result(skipped or jobs, if_unchanged=silences.NOTHING_SKIPPED)


def skip_next(ctx: ActionContext, jobs: Sequence[Job], done: Done | None = None) -> Job:
    """Skip the soonest time of any of the jobs, and return the job that it belongs to."""
    upcoming = [(due, job) for job in jobs if (due := job.next_delivery())]
    if not upcoming:
        raise Refusal("There is nothing coming up to skip.")
    due, job = min(upcoming, key=lambda pair: pair[0])
    skip_time(ctx, job, due, done).chosen_with = jobs
    return job


def skip_time(ctx: ActionContext, job: Job, due: datetime, done: Done | None = None) -> JobChange:
    span = Span.at(due)
    change = _add_skip(ctx, job, span.for_done(done.at, done.said_at) if done else span)
    # A snooze that had given way to this time must not come in its place.
    if (snoozed := ctx.run(job, job.snoozed_run)) and policy.lands_on(snoozed, due):
        job.snoozed_run = None
    return change


def skip_named(ctx: ActionContext, job: Job, part: TimeFilter) -> Job:
    """Skip the times that a name picks out or, if it gives no day, the next of them."""
    times = [due for due in islice(part.times(job), _MOST_NAMED) if due > ctx.now]
    if not times:
        raise Refusal(f"Nothing is to come then for {names([job])}, so nothing changed.")
    spans = [Span.at(due) for due in (times if part.days else times[:1])]
    if not (part.clocks or part.hours):
        spans = [whole_days(ctx, *days) for days in part.days]
    for span in spans:
        _add_skip(ctx, job, span)
    return job


def skip_pending(ctx: ActionContext, job: Job) -> Job:
    """Drop what is left of the present occurrence: its snooze, repeats or held message."""
    run = pending_run(ctx, job)
    due = run.due_at if run else ctx.now
    end = max(due, ctx.now) + (job.until_done.gap if job.until_done else timedelta()) + ON_TIME
    _add_skip(ctx, job, Span(start=min(due, ctx.now), end=min(end, job.next_run_at or end)))
    return job


def _skip_days(ctx: ActionContext, jobs: Sequence[Job], days: str) -> list[Job]:
    periods = read_days(ctx, days)
    notes = [note for period in periods for note in period.notes]
    affected = [j for j in jobs if any(comes_within(ctx, j, period.span) for period in periods)]
    if not affected:
        nothing = f"Nothing is to come then for {names(jobs)}, so nothing changed."
        raise Refusal(sentences(nothing, *notes))
    for job in affected:
        for period in periods:
            _add_skip(ctx, job, period.span).notes["skip"] = notes
    return affected


def _add_skip(ctx: ActionContext, job: Job, span: Span) -> JobChange:
    change = ctx.edit(job)
    job.skips = with_span(job.skips, span, ctx.now)
    # A snooze goes through any skip, so one that was asked for before it is called off here.
    if (snoozed := ctx.run(job, job.snoozed_run)) and snoozed.due_at in span:
        job.snoozed_run = None
    return change


def _has_come(ctx: ActionContext, intent: intents.Skip) -> Occurrence | None:
    """The open time that "skip tonight's" means, when tonight has no other."""
    name = intent.jobs.words if isinstance(intent.jobs, Named) else ""
    named = take_times(ctx, f"{name} {intent.days or ''}")[1]
    if not (named and named.days and (intent.jobs is None or name)):
        return None
    jobs = job_names.matching(ctx, ctx.jobs(), name) if name else reply_target.jobs(ctx)
    come = open_occurrence(ctx, jobs[0]) if len(jobs) == 1 else None
    if come is None or pending_run(ctx, come.job) or not named.describes(come.job, come.due):
        return None
    return None if any(due > ctx.now for due in named.times(come.job)) else come


def _parts_named(ctx: ActionContext, ref: JobRef | None) -> list[tuple[Job, TimeFilter]]:
    """The jobs of which "the 8pm" or "tomorrow's" is only a part, if that holds for all."""
    if not isinstance(ref, Named):
        return []
    jobs = job_search.select(ctx, ref, in_part=True)
    parts = [(job, part) for job in jobs if (part := job_names.part_named(ctx, job, ref.words))]
    is_one_time = len(parts) == 1 and not parts[0][1].weekdays
    return parts if len(parts) == len(jobs) and parts and (parts[0][1].days or is_one_time) else []
