"""Recording that a reminder has been done, and taking that back."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from tickler.actions import job_search, reply_target
from tickler.actions.context import ActionContext
from tickler.actions.questions import ask
from tickler.actions.registry import Result, action
from tickler.actions.skip import skip_next
from tickler.domain import intents
from tickler.domain.intents import MarkDone, Named, Scope, WithIds, with_id
from tickler.domain.job import Job, Mark
from tickler.domain.occurrences import (
    RECORD_KEPT,
    Occurrence,
    State,
    last_done,
    occurrence_of,
    occurrences,
    open_occurrence,
)
from tickler.domain.question import NeedsAnswer
from tickler.domain.run import Done
from tickler.domain.spans import INSTANT, Span, with_span
from tickler.english import job_names
from tickler.english.past import Past, read_past
from tickler.recurrence.instants import day_start, to_wall
from tickler.refusal import NotUnderstood, Refusal
from tickler.wording import questions, replies, silences
from tickler.wording.jobs import name, names, next_time
from tickler.wording.text import lines, sentences, when

_MOST_EXTRAS = 100
_DAY = timedelta(days=1)
# What comes more often than this is no dose that could be doubled.
_SHORTEST_DOSE_GAP = timedelta(hours=3)


@action
def mark_done(ctx: ActionContext, intent: MarkDone) -> Result:
    """With no name, only what has been delivered can be done. With one, so can the next time."""
    ref, past = intent.jobs, read_past(ctx, intent.when) if intent.when else None
    if ref and intent.due:
        return _confirm(ctx, [_with_due(ctx, ref, intent.due)], past)
    if isinstance(ref, Named) and (each := job_names.several_names(ctx, ref.words)):
        results = [mark_done(ctx, replace(intent, jobs=Named(name))) for name in each]
        return Result(
            [j for r in results for j in r.jobs], lines([r.text for r in results if r.text])
        )
    if isinstance(ref, Named | WithIds):
        return _done_by_name(ctx, intent, job_search.select_delivered(ctx, ref), past)
    found = _being_answered(ctx, all_of=ref is Scope.ALL)
    if past and past.days and ref is None:
        jobs = [each.job for each in found] or reply_target.jobs(ctx)
        return _done_by_name(ctx, intent, [job_search.only(jobs, "mark done")], past)
    if not found:
        raise NotUnderstood(
            'Nothing is waiting to be done. For an older or a later one, name it: "done pills".'
        )
    is_plain = (
        ref is Scope.ALL and intent.count in (None, len(found)) and _came_together(ctx, found)
    )
    return _confirm(ctx, found if is_plain else [_only(ctx, found, intent)], past)


@action
def mark_not_done(ctx: ActionContext, intent: intents.MarkNotDone) -> Result:
    ref = intent.jobs
    if ref and intent.due:
        return _take_back(ctx, _with_due(ctx, ref, intent.due))
    if isinstance(ref, Named | WithIds):
        jobs = job_search.select_delivered(ctx, ref)
    else:
        jobs = reply_target.just_changed(ctx) or reply_target.jobs(ctx)
    said = [(job, last) for job in jobs if (last := last_done(ctx, job))]
    if not said:
        return Result(jobs, replies.not_marked(jobs))
    latest = max(last[0].said_at for _, last in said)
    said = said if ref else [(job, last) for job, last in said if last[0].said_at == latest]
    job = job_search.only([job for job, _ in said], "take back")
    done, due = said[0][1]
    named = [each for each in occurrences(ctx, job) if _is_named(ctx, ref, each)]
    if named and not named[0].done and named[0].due > done.at:
        return Result([job], replies.still_unconfirmed(ctx, named[0]))
    if named and named[0].done and (due == named[0].due or _narrows(ctx, ref, job)):
        return _take_back(ctx, named[0])
    ctx.require_answerer(job)
    ctx.edit(job)
    job.extras = tuple(each for each in job.extras if each != done)
    job.skips = tuple(skip for skip in job.skips if skip.done_at != done.at)
    job.recently_done = None
    return Result([job])


@action
def count_as_next(ctx: ActionContext, intent: intents.CountAsNext) -> Result:
    job = job_search.select_one(ctx, intent.job, "skip")
    ctx.require_answerer(job)
    if not job.extras:
        raise Refusal(f"No extra time of {name(job)} is on record, so nothing changed.")
    skip_next(ctx, [job], done_at=job.extras[-1].at)
    job.extras, job.recently_done = job.extras[:-1], None
    return Result([job])


def _being_answered(ctx: ActionContext, *, all_of: bool) -> list[Occurrence]:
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
    if all_of:
        lately = [each for each in others if ctx.now - each.due < _SHORTEST_DOSE_GAP]
        return undone + lately or others or latest
    if any(_is_fresh(ctx, each) for each in latest):
        return undone + [each for each in others if undone and _is_fresh(ctx, each)] or latest[:1]
    return undone + others or latest[:1]


def _came_together(ctx: ActionContext, found: Sequence[Occurrence]) -> bool:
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


def _only(ctx: ActionContext, found: Sequence[Occurrence], intent: MarkDone) -> Occurrence:
    if len(found) > 1:
        ordered = sorted(found, key=lambda each: (each.due, each.job.created_at))
        raise NeedsAnswer(questions.which_occurrence(ctx, ordered, intent))
    return found[0]


def _done_by_name(
    ctx: ActionContext, intent: MarkDone, jobs: Sequence[Job], past: Past | None
) -> Result:
    for job in jobs:
        ctx.require_answerer(job)
    if quoted := _quoted(ctx, jobs):
        return _confirm(ctx, [quoted], past)
    since = day_start(past.days[0], ctx.user.zone) if past and past.days else None
    recent = [each for job in jobs for each in _recent(ctx, job, since)]
    recent.sort(key=lambda each: each.due, reverse=True)
    named = [each for each in recent if _is_named(ctx, intent.jobs, each)]
    if past and past.days and not past.moments:
        if that_day := [each for each in named if past.covers(to_wall(each.due, ctx.user.zone))]:
            undone = [each for each in that_day if not each.done]
            return _confirm(ctx, [_only(ctx, undone or that_day[:1], intent)], past)
        past = None if past.days[1] >= to_wall(ctx.said_at, ctx.user.zone).date() else past
    repeating = [job for job in jobs if reply_target.is_repeating(ctx, job)]
    meant = _meant(ctx, intent, [e for e in named if e.job in repeating] or named, past)
    done = _done(ctx, past, meant.due if meant else ctx.now)
    coming = [(job.next_run_at, job) for job in jobs if job.next_run_at]
    due, soonest = min(coming, key=lambda pair: pair[0], default=(None, jobs[0]))
    if intent.only_delivered and not (meant and meant.state is not State.LET_GO):
        raise NotUnderstood
    may_be_next = due and not repeating and _may_mean(ctx, intent.jobs, soonest, due)
    if due and may_be_next and _is_early(soonest, due, done.at, recent[:1]):
        return _done_early(ctx, soonest, due, done, has_run=bool(recent))
    if meant and meant.job.due_until_done not in (None, meant.due) and not meant.done:
        return _extra(ctx, meant.job, done)
    if meant and not (meant.done and _is_another_time(meant, done)):
        is_older = (
            past is None and meant.state is State.LET_GO and meant.due != meant.job.last_run_at
        )
        day = to_wall(meant.due, ctx.user.zone).date()
        # "I took Saturday's", said on Tuesday, does not say that it was taken on Tuesday.
        return _confirm(ctx, [meant], Past((day, day)) if is_older else past)
    if meant or (soonest.live and not recent and not _narrows(ctx, intent.jobs, soonest)):
        return _extra(ctx, meant.job if meant else soonest, done)
    nothing = f"No such time of {names(jobs)} has come, so nothing changed."
    raise Refusal(sentences(nothing, next_time(ctx, jobs)))


def _quoted(ctx: ActionContext, jobs: Sequence[Job]) -> Occurrence | None:
    delivered = {each.job_id for each in reply_target.deliveries(ctx)}
    if reply_target.quotes_something_old(ctx) and any(job.id in delivered for job in jobs):
        raise Refusal("That is an older message, so nothing changed. Answer the latest one.")
    quote = reply_target.quoted_delivery(ctx)
    for job in jobs:
        if quote and quote.job_id == job.id and (run := ctx.run(job, quote.run)):
            return occurrence_of(ctx, job, run)
    return None


def _recent(ctx: ActionContext, job: Job, since: datetime | None) -> list[Occurrence]:
    found = {each.due: each for each in occurrences(ctx, job)}
    found |= {each.due: each for each in (occurrences(ctx, job, since) if since else ())}
    run = reply_target.run_of(ctx, job)
    return [*found.values(), *([occurrence_of(ctx, job, run)] if run and run.by_hand else [])]


def _meant(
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
    return _only(ctx, fresh or opened, intent) if opened else next(iter(named), None)


def _done(ctx: ActionContext, past: Past | None, due: datetime) -> Done:
    said_at = ctx.said_at
    if past and past.moments:
        return Done(at=min(past.moments, key=lambda at: abs(at - due)), said_at=said_at)
    if past is None:
        return Done(at=said_at, said_at=said_at)
    is_its_day = past.covers(to_wall(due, ctx.user.zone))
    at = due if is_its_day or not past.days else day_start(past.days[0], ctx.user.zone) + _DAY / 2
    return Done(at=min(at, said_at), said_at=said_at, is_timed=False)


def _confirm(ctx: ActionContext, found: Sequence[Occurrence], past: Past | None) -> Result:
    for each in found:
        job, done = each.job, _done(ctx, past, each.due)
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


def _take_back(ctx: ActionContext, occurrence: Occurrence) -> Result:
    job, sequence = occurrence.job, occurrence.own_run.sequence
    ctx.require_answerer(job)
    if occurrence.done is None:
        return Result([job], replies.still_unconfirmed(ctx, occurrence))
    mark(ctx, occurrence, None)
    if job.done_occurrence <= sequence:
        done = (each for each in occurrences(ctx, job, ctx.now - RECORD_KEPT) if each.done)
        earlier = (each.own_run.sequence for each in done if each.due < occurrence.due)
        job.done_occurrence, job.recently_done = next(earlier, 0), None
        _bring_back(ctx, job, occurrence.due)
    return Result([job])


def _bring_back(ctx: ActionContext, job: Job, due: datetime) -> None:
    """Reverse what `_move_on` did."""
    if job.schedule.after_done:
        moments = (to_wall(due, job.schedule.zone),)
        job.schedule = job.schedule.model_copy(update={"moments": moments})
    if job.ends_when_done or job.schedule.after_done:
        job.restart(ctx.now, has_unfinished_run=False)


def _extra(ctx: ActionContext, job: Job, done: Done) -> Result:
    """Record a time that none was due for, and ask whether it stands for the next."""
    last = last_done(ctx, job)
    if last and abs(done.at - last[0].at) < _SHORTEST_DOSE_GAP and job.extras[-1:] == last[:1]:
        return Result([job], replies.already_recorded(ctx, job, last[0]))
    change = ctx.edit(job)
    kept = [each for each in job.extras if ctx.now - each.at < RECORD_KEPT]
    job.extras = tuple(sorted((*kept, _signed(ctx, job, done)), key=lambda each: each.at))[
        -_MOST_EXTRAS:
    ]
    if job.ends_when_done or job.schedule.after_done:
        _move_on(ctx, job, done)
    elif due := job.next_delivery():
        job.recently_done = done
        change.notes["done"] = [replies.before_that(ctx, last[0]) if last else None]
        ask(ctx, questions.replaces_next(ctx, with_id(job.id), due))
    return Result([job])


def _done_early(
    ctx: ActionContext, job: Job, due: datetime, done: Done, *, has_run: bool
) -> Result:
    if job.ends_when_done or job.schedule.after_done:
        return _extra(ctx, job, done)
    if job.next_delivery() != due:
        return Result([job], replies.already_silenced(ctx, job, due))
    if (event := job.schedule.event_of(due)) and not job.schedule.calendar:
        ctx.edit(job)
        every_warning = Span(start=due, end=event + INSTANT, done_at=done.at)
        job.skips = with_span(job.skips, every_warning, ctx.now)
    else:
        skip_next(ctx, [job], done_at=done.at)
    ctx.edit(job).notes["skip"] = [silences.MAYBE_THE_EARLIER] if has_run else []
    return Result([job])


def _is_early(job: Job, due: datetime, at: datetime, last: Sequence[Occurrence]) -> bool:
    """Whether they mean the next time. In doubt they do not: a reminder too many is the safer."""
    if not last:
        following = job.schedule.next_after(due) if job.schedule.repeats else None
        return following is None or due - at <= (following - due) / 2
    is_same_errand = job.ends_when_done or job.schedule.after_done
    return not is_same_errand and due - at < (at - last[0].due) / 3


def _is_another_time(occurrence: Occurrence, done: Done) -> bool:
    """Whether they did it once more, and are not just saying so again."""
    job, earlier = occurrence.job, occurrence.done
    if not (earlier and job.live and job.schedule.repeats):
        return False
    gap = (job.next_run_at or done.at) - occurrence.due
    same = min(abs(gap) / 4, _SHORTEST_DOSE_GAP) if earlier.is_timed else _DAY / 2
    return abs(done.at - earlier.at) > same


def _is_very_late(occurrence: Occurrence, done: Done) -> bool:
    job, following = occurrence.job, occurrence.job.next_run_at
    if following is None or job.last_run_at != occurrence.due or job.schedule.warnings:
        return False
    gap = following - occurrence.due
    return gap >= _SHORTEST_DOSE_GAP and done.at - occurrence.due > gap / 2


def _with_due(ctx: ActionContext, ref: intents.JobRef, due: datetime) -> Occurrence:
    job = job_search.select_one(ctx, ref, "mark")
    found = [each for each in occurrences(ctx, job, due) if each.due == due]
    if not found:
        raise Refusal(f"{name(job)} was not due {when(ctx, due)}, so nothing changed.")
    return found[0]


def _narrows(ctx: ActionContext, ref: intents.JobRef | None, job: Job) -> bool:
    return isinstance(ref, Named) and job_names.narrowing(ctx, job, ref.words) is not None


def _is_named(ctx: ActionContext, ref: intents.JobRef | None, occurrence: Occurrence) -> bool:
    return _may_mean(ctx, ref, occurrence.job, occurrence.due)


def _may_mean(ctx: ActionContext, ref: intents.JobRef | None, job: Job, due: datetime) -> bool:
    named = job_names.narrowing(ctx, job, ref.words) if isinstance(ref, Named) else None
    return named is None or named.describes(job, due)
