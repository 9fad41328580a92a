"""Recording that a reminder has been done, and taking that back."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from tickler.actions import job_search, reply_target
from tickler.actions.context import ActionContext
from tickler.actions.marks import confirm, done_then, record_early, record_extra
from tickler.actions.occurrence_search import (
    SHORTEST_DOSE_GAP,
    being_answered,
    came_together,
    is_named,
    likeliest,
    may_mean,
    names_a_day,
    narrows,
    only_one,
    quoted_occurrence,
    recent_occurrences,
    with_due,
)
from tickler.actions.registry import Result, action
from tickler.actions.skip import skip_next
from tickler.actions.time_groups import CLOSER, DueTime, times_meant
from tickler.domain import intents
from tickler.domain.intents import JobRef, MarkDone, Named, Scope, WithIds
from tickler.domain.job import Job
from tickler.domain.occurrences import (
    Occurrence,
    State,
)
from tickler.domain.run import Done
from tickler.english.past import Past, read_past
from tickler.recurrence.instants import day_start, to_wall
from tickler.recurrence.rules import ONE_DAY
from tickler.refusal import NotUnderstood, Refusal
from tickler.wording import replies, silences
from tickler.wording.jobs import name
from tickler.wording.text import lines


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
        return _done_by_name(ctx, intent, job_search.select_delivered(ctx, ref), past)
    return _done_unnamed(ctx, intent, past)


def _done_unnamed(ctx: ActionContext, intent: MarkDone, past: Past | None) -> Result:
    found = being_answered(ctx, all_of=intent.jobs is Scope.ALL)
    if past and past.days and intent.jobs is None:
        jobs = [each.job for each in found] or reply_target.jobs(ctx)
        ids = WithIds(tuple(job.id for job in jobs))
        if len(jobs) > 1 and (meant := times_meant(ctx, replace(intent, jobs=ids, count=1), past)):
            return _done_together(ctx, intent, meant, past)
        return _done_by_name(ctx, intent, [job_search.only(jobs, "mark done")], past)
    # "Both" of exactly two that are recent leaves no doubt.
    are_counted = intent.count == len(found) and all(
        ctx.said_at - each.due <= reply_target.JUST_NOW for each in found
    )
    is_whole = bool(found) and intent.count in (None, len(found)) and came_together(ctx, found)
    is_plain = intent.jobs is Scope.ALL and (are_counted or is_whole)
    is_over = bool(found) and all(
        e.done and ctx.said_at - e.done.said_at > reply_target.JUST_NOW for e in found
    )
    if not ctx.request.quoted_id and (
        is_over or (not is_plain and (intent.count or intent.several))
    ):
        meant = times_meant(ctx, intent, past)
        if meant and not is_over:
            return _done_together(ctx, intent, meant, past)
    if not found:
        raise NotUnderstood(
            'Nothing is waiting to be done. For an older or a later one, name it: "done pills".'
        )
    return confirm(ctx, found if is_plain else [only_one(ctx, found, intent)], past)


def _done_together(
    ctx: ActionContext, intent: MarkDone, meant: Sequence[DueTime], past: Past | None
) -> Result:
    """It leaves out what is done already, and what they have said was not."""
    left = [each for each in meant if each.denied_at != ctx.said_at]
    undone = [each for each in left if not each.is_done]
    undone = undone if intent.count else [each for each in undone if not each.denied_at] or undone
    results = []
    for job, due, occurrence in undone or left:
        ctx.require_answerer(job)
        then = _on_its_day(ctx, intent, job, due, past)
        if occurrence:
            results.append(confirm(ctx, [occurrence], then))
        else:
            results.append(record_early(ctx, job, due, done_then(ctx, then, due), has_run=False))
    return Result([each.job for each in meant], lines([each.text for each in results if each.text]))


def _on_its_day(
    ctx: ActionContext, intent: MarkDone, job: Job, due: datetime, past: Past | None
) -> Past | None:
    """Saturday's dose was had on Saturday, whenever they say so, unless they give another day."""
    day, today = (to_wall(at, ctx.user.zone).date() for at in (due, ctx.said_at))
    if day >= today or not names_a_day(ctx, intent.jobs, job):
        return past
    if past is None:
        return Past((day, day))
    return past if past.days else past.near(due, ctx.said_at, ctx.user.zone)


@action
def count_as_next(ctx: ActionContext, intent: intents.CountAsNext) -> Result:
    job = job_search.select_one(ctx, intent.job, "skip")
    ctx.require_answerer(job)
    if not job.extras:
        raise Refusal(f"No extra time of {name(job)} is on record, so nothing changed.")
    skip_next(ctx, [job], done_at=job.extras[-1].at)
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


def _done_by_name(
    ctx: ActionContext, intent: MarkDone, jobs: Sequence[Job], past: Past | None
) -> Result:
    for job in jobs:
        ctx.require_answerer(job)
    if quoted := quoted_occurrence(ctx, jobs):
        return confirm(ctx, [quoted], past)
    since = day_start(past.days[0], ctx.user.zone) if past and past.days else None
    recent = [each for job in jobs for each in recent_occurrences(ctx, job, since)]
    recent.sort(key=lambda each: each.due, reverse=True)
    recent = [each for each in recent if not _came_too_long_after(ctx.said_at, each, recent)]
    named = [each for each in recent if is_named(ctx, intent.jobs, each)]
    coming = [
        (at, job) for job in jobs if (at := job.next_run_at) and may_mean(ctx, intent.jobs, job, at)
    ]
    due, soonest = min(coming, key=lambda pair: pair[0], default=(None, jobs[0]))
    if due and past and past.moments and due - past.moments[0] <= SHORTEST_DOSE_GAP:
        # "At 7", said at 7:30 of the 8am dose, is this morning and not last night.
        past = replace(past, moments=past.moments[:1])
    if past and past.clocks and not past.days and (latest := _of_day_named(ctx, intent, named)):
        # "Friday's pills at 12:30" were taken on Friday, whenever that is said.
        named, past = latest, past.near(latest[0].due, ctx.said_at, ctx.user.zone)
    if past and past.days and not past.moments:
        if that_day := [each for each in named if past.covers(to_wall(each.due, ctx.user.zone))]:
            undone = [each for each in that_day if not each.done]
            return confirm(ctx, [only_one(ctx, undone or that_day[:1], intent)], past)
        past = None if past.days[1] >= to_wall(ctx.said_at, ctx.user.zone).date() else past
    repeating = [job for job in jobs if reply_target.is_repeating(ctx, job)]
    meant = likeliest(ctx, intent, [e for e in named if e.job in repeating] or named, past)
    done = done_then(ctx, past, meant.due if meant else ctx.now)
    if intent.only_delivered and not (meant and meant.state is not State.LET_GO):
        raise NotUnderstood
    if due and not repeating and _is_early(soonest, due, done.at, recent[:1]):
        return record_early(ctx, soonest, due, done, has_run=bool(recent))
    if meant and meant.job.due_until_done not in (None, meant.due) and not meant.done:
        return record_extra(ctx, meant.job, done)
    if meant and not (meant.done and _is_another_time(meant, done)):
        if past is None and meant.state is State.LET_GO and meant.due != meant.job.last_run_at:
            day = to_wall(meant.due, ctx.user.zone).date()
            past = Past((day, day))
        return confirm(ctx, [meant], _on_its_day(ctx, intent, meant.job, meant.due, past))
    if meant or (soonest.live and not recent and not narrows(ctx, intent.jobs, soonest)):
        return record_extra(ctx, meant.job if meant else soonest, done)
    raise Refusal(replies.none_due(ctx, jobs))


def _of_day_named(
    ctx: ActionContext, intent: MarkDone, named: Sequence[Occurrence]
) -> list[Occurrence]:
    """Those of the latest day that the name gives, unless it may mean one still to come today."""
    if not (named and names_a_day(ctx, intent.jobs, named[0].job)):
        return []
    job, day = named[0].job, to_wall(named[0].due, ctx.user.zone).date()
    today, coming = to_wall(ctx.said_at, ctx.user.zone).date(), job.next_run_at
    is_today = coming and to_wall(coming, ctx.user.zone).date() == today != day
    if coming and is_today and may_mean(ctx, intent.jobs, job, coming):
        return []
    return [each for each in named if to_wall(each.due, ctx.user.zone).date() == day]


def _is_early(job: Job, due: datetime, at: datetime, last: Sequence[Occurrence]) -> bool:
    """Whether they mean the next time. In doubt they do not: a reminder too many is the safer."""
    if not last:
        following = job.schedule.next_after(due) if job.schedule.repeats else None
        return following is None or due - at <= (following - due) / 2
    is_same_errand = job.ends_when_done or job.schedule.after_done
    return not is_same_errand and due - at < (at - last[0].due) / CLOSER


def _came_too_long_after(said_at: datetime, one: Occurrence, recent: Sequence[Occurrence]) -> bool:
    """A "done" that an outage held up is for the time that it would have been for at once."""
    job = one.job
    if one.due <= said_at or job.ends_when_done or job.schedule.after_done:
        return False
    last = [each for each in recent if each.job is job and each.due <= said_at][:1]
    return bool(last) and not _is_early(job, one.due, said_at, last)


def _is_another_time(occurrence: Occurrence, done: Done) -> bool:
    """Whether they did it once more, and are not just saying so again."""
    job, earlier = occurrence.job, occurrence.done
    if not (earlier and job.live and job.schedule.repeats):
        return False
    gap = (job.next_run_at or done.at) - occurrence.due
    same = min(abs(gap) / 4, SHORTEST_DOSE_GAP) if earlier.is_timed else timedelta(hours=12)
    return abs(done.at - earlier.at) > same
