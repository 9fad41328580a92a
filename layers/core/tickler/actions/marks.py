"""Writing to the record: marking an occurrence, an extra or an early time, and unmarking."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from tickler.actions.context import ActionContext
from tickler.actions.occurrence_search import (
    SHORTEST_DOSE_GAP,
)
from tickler.actions.questions import ask
from tickler.actions.registry import Result
from tickler.actions.skip import skip_next
from tickler.domain.intents import with_id
from tickler.domain.job import Denial, Job, Mark
from tickler.domain.occurrences import (
    RECORD_KEPT,
    Occurrence,
    last_done,
    occurrences,
)
from tickler.domain.run import Done
from tickler.domain.spans import INSTANT, Span, with_span
from tickler.english.past import Past
from tickler.recurrence.instants import day_start, to_wall
from tickler.recurrence.rules import ONE_DAY
from tickler.wording import questions, replies, silences
from tickler.wording.text import lines

_MOST_KEPT = 100
_ABOUT = timedelta(hours=1)


def done_then(ctx: ActionContext, past: Past | None, due: datetime) -> Done:
    said_at = ctx.said_at
    if past and past.moments:
        return Done(at=min(past.moments, key=lambda at: abs(at - due)), said_at=said_at)
    if past is None:
        return Done(at=said_at, said_at=said_at)
    is_its_day = past.covers(to_wall(due, ctx.user.zone))
    at = (
        due if is_its_day or not past.days else day_start(past.days[0], ctx.user.zone) + ONE_DAY / 2
    )
    return Done(at=min(at, said_at), said_at=said_at, is_timed=False)


def confirm(ctx: ActionContext, found: Sequence[Occurrence], past: Past | None) -> Result:
    for each in found:
        job, done = each.job, done_then(ctx, past, each.due)
        ctx.require_answerer(job)
        ctx.edit(job)
        if each.done and not (past and past.moments):
            continue
        mark(ctx, each, done)
        job.done_occurrence = max(job.done_occurrence, *(run.occurrence for run in each.runs))
        if job.ends_when_done or each.due == job.due_until_done:
            _move_on(ctx, job, done)
            # Moving on opens any asking again that has fallen due, which is of this same time.
            job.done_occurrence = max(job.done_occurrence, job.latest_occurrence or 0)
        elif _is_very_late(each, done):
            job.recently_done = done
    again = lines(
        [replies.already_done(ctx, e) for e in found if e.done and not (past and past.moments)]
    )
    return Result([each.job for each in found], again)


def mark(ctx: ActionContext, occurrence: Occurrence, done: Done | None) -> None:
    job, own = occurrence.job, occurrence.own_run
    done = _signed(ctx, job, done) if done else None
    earlier = job.last_marks if ctx.edit(job).differs("last_marks") else ()
    job.last_marks = (*earlier, Mark(run=own.sequence, was=occurrence.done, now=done))
    for run in occurrence.runs:
        run.done, run.done_at = done if run is own else None, None


def _signed(ctx: ActionContext, job: Job, done: Done) -> Done:
    return done.model_copy(update={"by_assignee": job.is_assigned_to(ctx.user.owner)})


def _move_on(ctx: ActionContext, job: Job, done: Done) -> None:
    if job.ends_when_done and job.live:
        job.finish(ctx.now)
    elif job.schedule.after_done:
        job.count_from(done.at, ctx.now)


def deny(ctx: ActionContext, occurrence: Occurrence) -> str | None:
    """Record that it was not done. Returns what to say if that was on record already."""
    if occurrence.denial:
        return replies.still_unconfirmed(ctx, occurrence)
    job = occurrence.job
    ctx.edit(job)
    kept = (
        each
        for each in job.denials
        if each.due != occurrence.due and ctx.now - each.due < RECORD_KEPT
    )
    job.denials = (*kept, Denial(due=occurrence.due, said_at=ctx.said_at))[-_MOST_KEPT:]
    if occurrence.done:
        _take_back(ctx, occurrence)
    return None


def _take_back(ctx: ActionContext, occurrence: Occurrence) -> None:
    job, sequence = occurrence.job, occurrence.own_run.sequence
    mark(ctx, occurrence, None)
    if job.done_occurrence <= sequence:
        done = (each for each in occurrences(ctx, job, ctx.now - RECORD_KEPT) if each.done)
        earlier = (each.own_run.sequence for each in done if each.due < occurrence.due)
        job.done_occurrence, job.recently_done = next(earlier, 0), None
        _bring_back(ctx, job, occurrence.due)


def _bring_back(ctx: ActionContext, job: Job, due: datetime) -> None:
    """Reverse what `_move_on` did."""
    if job.schedule.after_done:
        moments = (to_wall(due, job.schedule.zone),)
        job.schedule = job.schedule.model_copy(update={"moments": moments})
    if job.ends_when_done or job.schedule.after_done:
        job.restart(ctx.now, has_unfinished_run=False)


def record_extra(ctx: ActionContext, job: Job, done: Done) -> Result:
    """Record a time that none was due for, and ask whether it stands for the next."""
    last = last_done(ctx, job)
    if last and abs(done.at - last[0].at) < SHORTEST_DOSE_GAP and job.extras[-1:] == last[:1]:
        return Result([job], replies.already_recorded(ctx, job, last[0]))
    change = ctx.edit(job)
    kept = [each for each in job.extras if ctx.now - each.at < RECORD_KEPT]
    job.extras = tuple(sorted((*kept, _signed(ctx, job, done)), key=lambda each: each.at))[
        -_MOST_KEPT:
    ]
    if job.ends_when_done or job.schedule.after_done:
        _move_on(ctx, job, done)
    elif (due := job.next_delivery()) and _may_stand_for(job, due, done):
        job.recently_done = done
        change.notes["done"] = [replies.before_that(ctx, last[0]) if last else None]
        ask(ctx, questions.replaces_next(ctx, with_id(job.id), due))
    return Result([job])


def _may_stand_for(job: Job, due: datetime, done: Done) -> bool:
    """Not if a dose has come since, or it was about a whole gap before, as on a first day."""
    following = job.schedule.next_after(due)
    gap = following - due if following else timedelta.max
    is_far = gap >= SHORTEST_DOSE_GAP and due - done.at >= gap - _ABOUT
    return done.at >= (job.last_run_at or done.at) and not (is_far and job.last_run_at is None)


def record_early(
    ctx: ActionContext, job: Job, due: datetime, done: Done, *, has_run: bool
) -> Result:
    if job.ends_when_done or job.schedule.after_done:
        return record_extra(ctx, job, done)
    if job.next_delivery() != due:
        return Result([job], replies.already_silenced(ctx, job, due))
    if (event := job.schedule.event_of(due)) and not job.schedule.calendar:
        ctx.edit(job)
        every_warning = Span(start=due, end=event + INSTANT).for_done(done.at, done.said_at)
        job.skips = with_span(job.skips, every_warning, ctx.now)
    else:
        skip_next(ctx, [job], done)
    ctx.edit(job).notes["skip"] = [silences.MAYBE_THE_EARLIER] if has_run else []
    return Result([job])


def _is_very_late(occurrence: Occurrence, done: Done) -> bool:
    job, following = occurrence.job, occurrence.job.next_run_at
    if following is None or job.last_run_at != occurrence.due or job.schedule.warnings:
        return False
    gap = following - occurrence.due
    return gap >= SHORTEST_DOSE_GAP and done.at - occurrence.due > gap / 2
