"""Muting jobs for a while, and setting quiet hours."""

from collections.abc import Sequence

from tickler.actions import job_search
from tickler.actions.context import ActionContext
from tickler.actions.held_runs import release_held
from tickler.actions.registry import Result, action
from tickler.domain import intents
from tickler.domain.intents import Scope
from tickler.domain.job import Job, Status
from tickler.domain.spans import Span, spans_before, with_span
from tickler.domain.user import QuietHours
from tickler.domain.view import comes_within
from tickler.english.periods import FOR_TODAY, read_period
from tickler.english.times import parse_hours
from tickler.refusal import NotUnderstood, Refusal
from tickler.wording import silences
from tickler.wording.jobs import name
from tickler.wording.text import sentences


@action
def mute(ctx: ActionContext, intent: intents.Mute) -> Result:
    period = read_period(ctx, FOR_TODAY if intent.period is None else intent.period)
    if intent.jobs is Scope.ALL:
        jobs, notes = _everything(ctx, period.span)
    else:
        jobs, notes = job_search.select_or_infer(ctx, intent.jobs, "mute"), []
    if intent.series_only:
        spared = [job for job in jobs if not job.schedule.repeats]
        if spared == jobs:
            raise NotUnderstood(sentences("Nothing was muted.", silences.still_coming(spared)))
        jobs = [job for job in jobs if job not in spared]
        notes = [silences.still_coming([j for j in spared if comes_within(ctx, j, period.span)])]
    for job in jobs:
        if not job.live:
            raise Refusal(f"{name(job)} has already finished.")
        change, kept = ctx.edit(job), job.mutes
        if period.span.start <= ctx.now:
            # A new end for the present mute replaces the old one, even if it is sooner.
            kept = (*spans_before(kept, ctx.now), *(s for s in kept if s.start > ctx.now))
        job.mutes = with_span(kept, period.span, ctx.now)
        change.named_as, change.notes["mute"] = intent.jobs, [*period.notes, *notes]
    return Result(jobs)


@action
def unmute(ctx: ActionContext, intent: intents.Unmute) -> Result:
    return lift_mutes(ctx, job_search.select(ctx, intent.jobs) if intent.jobs else ctx.jobs())


@action
def set_quiet_hours(ctx: ActionContext, intent: intents.SetQuietHours) -> Result:
    user = ctx.edit_user("quiet_hours")
    user.quiet_hours = None
    if intent.hours is not None:
        start, end = parse_hours(intent.hours)
        user.quiet_hours = QuietHours(start=start, end=end)
    release_held(ctx, ctx.jobs())
    return Result()


def lift_mutes(ctx: ActionContext, jobs: Sequence[Job]) -> Result:
    """End the jobs' mutes. Skips stay, as one may stand for a dose that has been taken."""
    muted = [job for job in jobs if job.mute_in_force(ctx.now)]
    for job in muted:
        ctx.edit(job)
        job.mutes = spans_before(job.mutes, ctx.said_at)
    return Result(muted or jobs, if_unchanged=silences.nothing_muted(ctx, jobs))


def _everything(ctx: ActionContext, span: Span) -> tuple[list[Job], list[str | None]]:
    """The jobs that "everything" covers, and notes on the rest.

    In a shared room it is that room's jobs. Elsewhere, those that insist go on.
    """
    active = [job for job in ctx.jobs() if job.status is Status.ACTIVE]
    spared = [job for job in active if job.insistent and not (ctx.in_room and job.target.shared)]
    jobs = [job for job in ctx.jobs() if job not in spared]
    # "Quiet for an hour" must not cut short the week's mute of one topic.
    longer = [j for j in jobs if any(ctx.now in each and each.end > span.end for each in j.mutes)]
    if len(longer) == len(jobs):
        longer = []
    coming = silences.still_coming([job for job in spared if comes_within(ctx, job, span)])
    if not jobs:
        raise Refusal(sentences("There is nothing to mute.", coming))
    return [job for job in jobs if job not in longer], [silences.muted_for_longer(longer), coming]
