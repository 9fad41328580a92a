"""Recording that a reminder has been done."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from tickler.actions import job_search, reply_target
from tickler.actions.context import ActionContext
from tickler.actions.done_by_name import done_by_name, on_its_day
from tickler.actions.marks import confirm, done_then, record_early
from tickler.actions.occurrence_search import (
    SHORTEST_DOSE_GAP,
    being_answered,
    came_together,
    only_one,
    with_due,
)
from tickler.actions.questions import ask
from tickler.actions.registry import Result, WhichJob, action
from tickler.actions.skip import skip_next
from tickler.actions.time_groups import DueTime, times_meant
from tickler.domain import intents
from tickler.domain.intents import JobRef, MarkDone, Named, Scope, WithIds
from tickler.domain.job import Job
from tickler.domain.occurrences import (
    Occurrence,
    State,
)
from tickler.domain.question import NeedsAnswer
from tickler.english.medicines import is_medicine
from tickler.english.past import Past, read_past
from tickler.recurrence.instants import to_wall
from tickler.recurrence.rules import ONE_DAY
from tickler.refusal import NotUnderstood, Refusal
from tickler.wording import questions, replies, silences
from tickler.wording.jobs import name
from tickler.wording.text import lines

_LONGEST_NICKNAME = 2


@action
def mark_done(ctx: ActionContext, intent: MarkDone) -> Result:
    """With no name, only what has been delivered can be done. With one, so can the next time."""
    ref, past = intent.jobs, read_past(ctx, intent.when) if intent.when else None
    if ref and intent.due:
        return _done_as_shown(ctx, ref, intent.due, past)
    is_named, is_plural = isinstance(ref, Named | WithIds), intent.count or intent.several
    if is_plural and (is_named or past) and not ctx.request.quoted_id:
        if meant := times_meant(ctx, intent, past):
            return _done_together(ctx, intent, meant, past)
        if isinstance(ref, Named | WithIds):
            raise Refusal(replies.none_due(ctx, job_search.select(ctx, ref, in_part=True)))
    if isinstance(ref, Named | WithIds):
        return done_by_name(ctx, intent, _named_jobs(ctx, ref), past)
    return _done_unnamed(ctx, intent, past)


def _named_jobs(ctx: ActionContext, ref: Named | WithIds) -> list[Job]:
    """A name that fits nothing may be a brand or a nickname for the dose that has just come."""
    try:
        return job_search.select_delivered(ctx, ref)
    except NotUnderstood:
        waiting = (each for each in being_answered(ctx, all_of=False) if not each.done)
        doses = [
            e.job for e in waiting if is_medicine(e.job) and ctx.said_at - e.due < SHORTEST_DOSE_GAP
        ]
        if doses and isinstance(ref, Named) and len(ref.words.split()) <= _LONGEST_NICKNAME:
            raise WhichJob(doses, is_guess=True) from None
        raise


def _done_unnamed(ctx: ActionContext, intent: MarkDone, past: Past | None) -> Result:
    found = being_answered(ctx, all_of=intent.jobs is Scope.ALL)
    if past and past.days and intent.jobs is None:
        return _done_that_day(
            ctx, intent, [each.job for each in found] or reply_target.jobs(ctx), past
        )
    if not found:
        raise NotUnderstood(
            'Nothing is waiting to be done. For an older or a later one, name it: "done pills".'
        )
    if past and past.moments and all(max(past.moments) < e.due - SHORTEST_DOSE_GAP for e in found):
        # "Took it at 10:30", said at breakfast, is more likely of last night's.
        then = times_meant(ctx, replace(intent, jobs=Scope.ALL, count=1), past)
        if then and not then[0].is_done and then[0].at != found[0].due:
            raise NeedsAnswer(questions.which_time(ctx, [(then[0].job, then[0].at)], intent))
    is_whole = intent.jobs is Scope.ALL and _are_all_meant(ctx, found, intent.count)
    is_over = all(e.done and ctx.said_at - e.done.said_at > reply_target.JUST_NOW for e in found)
    is_plural = (intent.count or intent.several) and not is_whole
    # If all was done long ago, this asks about whatever is soon due.
    meant = (
        times_meant(ctx, intent, past)
        if (is_over or is_plural) and not ctx.request.quoted_id
        else []
    )
    if meant and not is_over:
        return _done_together(ctx, intent, meant, past)
    return confirm(ctx, found if is_whole else [only_one(ctx, found, intent)], past)


def _are_all_meant(ctx: ActionContext, found: Sequence[Occurrence], count: int | None) -> bool:
    """Whether they came together or, as with "both", are recent and just as many as was said."""
    are_recent = all(ctx.said_at - each.due <= reply_target.JUST_NOW for each in found)
    is_counted = count == len(found)
    return (is_counted and are_recent) or ((is_counted or not count) and came_together(ctx, found))


def _done_that_day(ctx: ActionContext, intent: MarkDone, jobs: Sequence[Job], past: Past) -> Result:
    """As in "took it last night", of whichever of these jobs was due then."""
    one_of = replace(intent, jobs=WithIds(tuple(job.id for job in jobs)), count=1)
    if len(jobs) > 1 and (meant := times_meant(ctx, one_of, past)):
        return _done_together(ctx, intent, meant, past)
    return done_by_name(ctx, intent, [job_search.only(jobs, "mark done")], past)


def _done_together(
    ctx: ActionContext, intent: MarkDone, meant: Sequence[DueTime], past: Past | None
) -> Result:
    coming = [each for each in meant if not each.occurrence]
    if 0 < len(coming) < len(meant):
        # A number alone is too little to call off a dose.
        ask(ctx, questions.which_time(ctx, [(each.job, each.at) for each in coming], intent))
        meant = [each for each in meant if each.occurrence]
    said = []
    for job, due, occurrence in _still_to_mark(ctx, meant, is_counted=bool(intent.count)):
        ctx.require_answerer(job)
        then = on_its_day(ctx, intent, job, due, past)
        if occurrence:
            said.append(confirm(ctx, [occurrence], then).text)
        else:
            said.append(record_early(ctx, job, due, done_then(ctx, then, due), has_run=False).text)
    return Result([each.job for each in meant], lines([line for line in said if line]))


def _still_to_mark(
    ctx: ActionContext, meant: Sequence[DueTime], *, is_counted: bool
) -> list[DueTime]:
    """Less what this message has settled and, unless that leaves none, what an earlier one did."""
    left = [each for each in meant if each.told_at != ctx.said_at]
    undone = [each for each in left if not each.is_done]
    return [each for each in undone if is_counted or not each.told_at] or undone or left


@action
def count_as_next(ctx: ActionContext, intent: intents.CountAsNext) -> Result:
    job = job_search.select_one(ctx, intent.job, "skip")
    ctx.require_answerer(job)
    if not job.extras:
        raise Refusal(f"No extra time of {name(job)} is on record, so nothing changed.")
    skip_next(ctx, [job], job.extras[-1])
    job.extras, job.recently_done = job.extras[:-1], None
    return Result([job])


def _done_as_shown(ctx: ActionContext, ref: JobRef, due: datetime, past: Past | None) -> Result:
    if due > ctx.now:
        job = job_search.select_one(ctx, ref, "mark")
        if job.next_delivery() != due:
            raise Refusal(silences.no_longer_next(ctx, job, due))
        return record_early(ctx, job, due, done_then(ctx, past, due), has_run=False)
    shown, day = with_due(ctx, ref, due), to_wall(due, ctx.user.zone).date()
    # An older dose was not taken just now, and must not read as if today's had been.
    its_day = Past((day, day)) if shown.state is State.LET_GO else None
    if past and not past.days and ctx.said_at - due > ONE_DAY:
        past = past.near(due, ctx.said_at, ctx.user.zone)
    return confirm(ctx, [shown], past or its_day)
