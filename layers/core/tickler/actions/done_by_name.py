"""Judging whether a named "done" is for a time that has come, for the next, or for an extra one."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from tickler.actions import reply_target
from tickler.actions.context import ActionContext
from tickler.actions.marks import confirm, done_then, record_early, record_extra
from tickler.actions.occurrence_search import (
    SHORTEST_DOSE_GAP,
    is_named,
    likeliest,
    may_mean,
    names_a_day,
    narrows,
    only_one,
    quoted_occurrence,
    recent_occurrences,
    times_named,
)
from tickler.actions.registry import Result
from tickler.actions.time_groups import CLOSER
from tickler.domain.intents import MarkDone
from tickler.domain.job import Job
from tickler.domain.occurrences import Occurrence, State
from tickler.domain.run import Done
from tickler.english.past import Past
from tickler.recurrence.instants import day_start, to_wall
from tickler.refusal import NotUnderstood, Refusal
from tickler.wording import replies


def done_by_name(
    ctx: ActionContext, intent: MarkDone, jobs: Sequence[Job], past: Past | None
) -> Result:
    for job in jobs:
        ctx.require_answerer(job)
    if quoted := quoted_occurrence(ctx, jobs):
        return confirm(ctx, [quoted], past)
    recent = _recent(ctx, jobs, past)
    named = [each for each in recent if is_named(ctx, intent.jobs, each)]
    due, soonest = _next_time(ctx, intent, jobs)
    if past and past.moments:
        named, past = _with_day_settled(ctx, intent, named, past, due)
    elif past and past.days:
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
    if meant:
        return _mark_or_add(ctx, intent, meant, done, past)
    is_timed = past is not None and bool(past.moments)
    if soonest.live and not recent and (is_timed or not narrows(ctx, intent.jobs, soonest)):
        return record_extra(ctx, soonest, done)
    raise Refusal(replies.none_due(ctx, jobs))


def on_its_day(
    ctx: ActionContext, intent: MarkDone, job: Job, due: datetime, past: Past | None
) -> Past | None:
    """Saturday's dose was had on Saturday, whenever they say so, unless they give another day."""
    day, today = (to_wall(at, ctx.user.zone).date() for at in (due, ctx.said_at))
    named = times_named(ctx, intent.jobs, job)
    is_last_night = named is not None and any(last < today for _, last in named.days)
    if not (is_last_night or (day < today and names_a_day(ctx, intent.jobs, job))):
        return past
    if past is None:
        return Past((day, day))
    return past if past.days else past.near(due, ctx.said_at, ctx.user.zone)


def _recent(ctx: ActionContext, jobs: Sequence[Job], past: Past | None) -> list[Occurrence]:
    """Newest first."""
    since = day_start(past.days[0], ctx.user.zone) if past and past.days else None
    recent = [each for job in jobs for each in recent_occurrences(ctx, job, since)]
    recent.sort(key=lambda each: each.due, reverse=True)
    return [each for each in recent if not _came_too_long_after(ctx.said_at, each, recent)]


def _next_time(
    ctx: ActionContext, intent: MarkDone, jobs: Sequence[Job]
) -> tuple[datetime | None, Job]:
    coming = [(due, job) for job in jobs if (due := job.next_run_at)]
    named = [(due, job) for due, job in coming if may_mean(ctx, intent.jobs, job, due)]
    return min(named, key=lambda pair: pair[0], default=(None, jobs[0]))


def _with_day_settled(
    ctx: ActionContext, intent: MarkDone, named: list[Occurrence], past: Past, due: datetime | None
) -> tuple[list[Occurrence], Past]:
    """A clock time may be of either half of either day. `due` is the next time."""
    if due and due - past.moments[0] <= SHORTEST_DOSE_GAP:
        # "At 7", said at 7:30 of the 8am dose, is this morning and not last night.
        past = replace(past, moments=past.moments[:1])
    if past.clocks and not past.days and (that_day := _of_day_named(ctx, intent, named)):
        # "Friday's pills at 12:30" were taken on Friday, whenever that is said.
        return that_day, past.near(that_day[0].due, ctx.said_at, ctx.user.zone)
    return named, past


def _mark_or_add(
    ctx: ActionContext, intent: MarkDone, meant: Occurrence, done: Done, past: Past | None
) -> Result:
    job = meant.job
    is_counted_past = job.due_until_done not in (None, meant.due) and not meant.done
    if is_counted_past or _is_another_time(meant, done):
        return record_extra(ctx, job, done)
    if past is None and meant.state is State.LET_GO and meant.due != job.last_run_at:
        day = to_wall(meant.due, ctx.user.zone).date()
        past = Past((day, day))
    return confirm(ctx, [meant], on_its_day(ctx, intent, job, meant.due, past))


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
    if done.at < earlier.at == earlier.said_at:
        return False  # They are giving the time that was only assumed.
    if earlier.at < occurrence.due - SHORTEST_DOSE_GAP < done.at < earlier.said_at:
        return False  # They are putting right a time that was far too early.
    gap = (job.next_run_at or done.at) - occurrence.due
    same = min(abs(gap) / 4, SHORTEST_DOSE_GAP) if earlier.is_timed else timedelta(hours=12)
    return abs(done.at - earlier.at) > same
