"""Answering a delivery: snooze, skip and done."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from tickler.actions import answered, parts, quiet, topics, waiting, wording
from tickler.actions.context import ActionContext, Receipt
from tickler.actions.jobs import require_under_job_limit
from tickler.actions.phrases import read_moment
from tickler.domain import policy
from tickler.domain.job import Job, Status
from tickler.domain.run import Run
from tickler.english.times import Reading
from tickler.refusal import NotUnderstood, Refusal

DEFAULT_SNOOZE = "in 10 minutes"
_JUST_NOW = timedelta(hours=1)
_NOTHING_TO_SNOOZE = "There is no recent delivery to snooze."
_NOTHING_TO_FINISH = 'Nothing is waiting to be done. To finish one early, name it: "done pills".'


class NothingDelivered(NotUnderstood):
    pass


def last_delivered_jobs(ctx: ActionContext, verb: str) -> list[Job]:
    """The live jobs on the topic of the delivery that the person is answering."""
    meant, live = answered.jobs(ctx), ctx.jobs()
    if not live:
        raise Refusal(f"Nothing is scheduled, so there is nothing to {verb}.")
    if not meant:
        return [topics.only(ctx, live, verb)]
    jobs = topics.related(live, meant[0])
    if any(job.live and job not in jobs for job in meant):
        topics.only(ctx, meant, verb)
    if not jobs:
        raise Refusal(f"{wording.name(meant[0])} has finished, and nothing like it is to come.")
    return jobs


def snooze(ctx: ActionContext, pattern: str | None, until: str | None) -> Receipt:
    reading = read_moment(ctx, until or DEFAULT_SNOOZE)
    candidates = answered.jobs(ctx) if pattern is None else _named(ctx, pattern)
    delivered = [job for job in candidates if answered.run_of(ctx, job)]
    if not delivered:
        raise NothingDelivered(_NOTHING_TO_SNOOZE)
    return _snooze(ctx, topics.only(ctx, delivered, "snooze"), reading)


def snooze_all(ctx: ActionContext, until: str | None) -> Receipt:
    reading = read_moment(ctx, until or DEFAULT_SNOOZE)
    if not (jobs := _awaiting_answer(ctx)):
        raise NothingDelivered(_NOTHING_TO_SNOOZE)
    return _together([_snooze(ctx, job, reading) for job in jobs])


def _snooze(ctx: ActionContext, job: Job, reading: Reading) -> Receipt:
    if (earlier := answered.run_of(ctx, job)) is None:
        raise NothingDelivered(_NOTHING_TO_SNOOZE)
    ctx.require_owner(job)
    ctx.edit(job)
    if not job.live:
        require_under_job_limit(ctx)
        job.status = Status.ACTIVE
    run = ctx.unit.add(job.run_again(earlier, "snooze", reading.moment, ctx.now))
    job.snooze, job.done = run.sequence, min(job.done, earlier.occurrence - 1)
    again = f"Snoozed {wording.name(job)} until {wording.when_and_zone(ctx, reading.moment)}."
    return Receipt(wording.sentences(again, _beside_series(ctx, job, run), *reading.notes), [job])


def _beside_series(ctx: ActionContext, job: Job, snoozed: Run) -> str | None:
    if own := policy.doubled_time(ctx.user, job, snoozed):
        return f"It comes {wording.when(ctx, own)} anyway, so you will get just that one."
    if (own := job.next_delivery()) and own < snoozed.due_at:
        return f"Its own time comes first, {wording.when(ctx, own)}."
    return None


def skip(ctx: ActionContext, jobs: Sequence[Job], *, only_this: bool = False) -> Receipt:
    """While a reminder is repeating or snoozed, it is that one which "skip" means, not the next."""
    owed = {job.id: run for job in jobs if (run := waiting.run_of(ctx, job))}
    if owed:
        job = topics.only(ctx, [job for job in jobs if job.id in owed], "skip")
        return quiet.skip_waiting(ctx, job, owed[job.id])
    if only_this:
        raise NotUnderstood('Nothing more of that one is to come. Do you mean "skip the next one"?')
    return quiet.skip_next(ctx, jobs)


def done(ctx: ActionContext, pattern: str | None) -> Receipt:
    """With no name, only what has been delivered can be done. With one, so can the next time."""
    if pattern is not None:
        return _done_by_name(ctx, _named(ctx, pattern), pattern)
    candidates = _awaiting_answer(ctx)
    if not any(_nagging(ctx, job) for job in candidates):
        candidates = candidates[:1]
    job = topics.only(ctx, candidates, "done") if candidates else None
    if job is None or (run := answered.run_of(ctx, job)) is None:
        raise NothingDelivered(_NOTHING_TO_FINISH)
    return _mark_done(ctx, job, run)


def done_all(ctx: ActionContext) -> Receipt:
    runs = [(job, run) for job in _awaiting_answer(ctx) if (run := answered.run_of(ctx, job))]
    if not runs:
        raise NothingDelivered(_NOTHING_TO_FINISH)
    return _together([_mark_done(ctx, job, run) for job, run in runs])


def _awaiting_answer(ctx: ActionContext) -> list[Job]:
    """What was delivered last and, unless a message is quoted, all that is still repeating."""
    jobs = answered.jobs(ctx)
    if not answered.quoted_delivery(ctx):
        jobs += [job for job in ctx.jobs() if job not in jobs and _nagging(ctx, job)]
    return jobs


def _together(receipts: Sequence[Receipt]) -> Receipt:
    text = wording.lines([receipt.text for receipt in receipts])
    return Receipt(text, [job for receipt in receipts for job in receipt.jobs])


def _done_by_name(ctx: ActionContext, jobs: Sequence[Job], name: str) -> Receipt:
    for job in jobs:
        ctx.require_owner(job)
    if nagging := [job for job in jobs if _nagging(ctx, job)]:
        jobs = [topics.only(ctx, nagging, "done")]
    past = [(job, run) for job in jobs if (run := _last_time(ctx, job))]
    last = max(past, key=lambda pair: pair[1].due_at, default=None)
    coming = [(job, job.next_run_at) for job in jobs if job.next_run_at]
    soonest = min(coming, key=lambda pair: pair[1], default=None)
    old = answered.quotes_something_old(ctx)
    if old and last and any(each.job_id == last[0].id for each in answered.deliveries(ctx)):
        raise Refusal("That is an older message, so nothing changed. Answer the latest one.")
    answering = nagging or old or answered.quoted_delivery(ctx)
    early = soonest and not answering and _is_early(ctx, *soonest, last)
    if soonest and early and parts.includes(soonest[0], name, soonest[1]):
        return _done_early(ctx, *soonest, has_run=last is not None)
    if last:
        job, run = last
        if not parts.includes(job, name, due := _first_due(ctx, job, run)):
            latest = f"The last {wording.name(job)} was due {wording.when(ctx, due)}"
            raise Refusal(
                wording.sentences(
                    f"{latest}, which is not the one that you name, so nothing changed.",
                    wording.next_time(ctx, [job]),
                )
            )
        return _mark_done(ctx, job, run)
    raise Refusal(
        wording.sentences(
            f"{wording.names(jobs)} is not due yet, so nothing changed.",
            wording.next_time(ctx, jobs),
            f'To leave that one out, say "skip {soonest[0].id}".' if soonest else None,
        )
    )


def _is_early(ctx: ActionContext, job: Job, due: datetime, last: tuple[Job, Run] | None) -> bool:
    """Whether they mean the next time. In doubt they do not: a reminder too many is the safer."""
    ahead = due - ctx.now
    if last is None:
        following = job.schedule.next_after(due)
        return following is None or ahead <= (following - due) / 2
    return ahead < (ctx.now - last[1].due_at) / 3


def _done_early(ctx: ActionContext, job: Job, due: datetime, *, has_run: bool) -> Receipt:
    if job.next_delivery() != due:
        silent = f"{wording.name(job)} was already not going to come {wording.when(ctx, due)}."
        return Receipt(wording.sentences(silent, wording.next_time(ctx, [job])), [job])
    skipping = quiet.skip_next(ctx, [job], done=True).text
    doubt = 'If you meant the earlier one, say "undo".' if has_run else None
    return Receipt(wording.sentences("Done early.", skipping, doubt), [job])


def _mark_done(ctx: ActionContext, job: Job, run: Run) -> Receipt:
    ctx.require_owner(job)
    if run.done_at is None or job.done < run.occurrence:
        run.done_at = ctx.request.said_at
    ctx.edit(job).done = max(job.done, run.occurrence)
    due = _first_due(ctx, job, run)
    which = f", due {wording.when(ctx, due)}" if ctx.now - due > _JUST_NOW else ""
    text = wording.sentences(f"Done: {wording.name(job)}{which}.", wording.next_time(ctx, [job]))
    return Receipt(text, [job])


def _first_due(ctx: ActionContext, job: Job, run: Run) -> datetime:
    """Before any snooze or repeat."""
    return (ctx.run(job, run.original) or run).due_at


def _last_time(ctx: ActionContext, job: Job) -> Run | None:
    """The delivery that is being answered or, if it is later, a time that was muted or is held."""
    delivered, latest = answered.run_of(ctx, job), ctx.run(job, job.latest_occurrence)
    if delivered and latest and not answered.quoted_delivery(ctx):
        return latest if latest.sequence > delivered.occurrence else delivered
    return delivered or latest


def _nagging(ctx: ActionContext, job: Job) -> bool:
    """Whether a repeat or snooze of an until-done reminder of the asker's is still to come."""
    if not job.until_done or job.owner != ctx.user.owner:
        return False
    run = waiting.unfinished(ctx, job)
    return run is not None and run.original is not None and job.done < run.original


def _named(ctx: ActionContext, pattern: str) -> list[Job]:
    """The matching jobs, or just the one that was delivered last if it is among them."""
    recent = {message.job_id for message in answered.deliveries(ctx)}
    current = [job for job in ctx.jobs(finished=True) if job.live or job.id in recent]
    by_id = [job for job in ctx.jobs(finished=True) if job.id == pattern]
    jobs = by_id or topics.find(ctx, pattern, current)
    implied = [job for job in answered.jobs(ctx) if job in jobs]
    fresh = any(ctx.now - each.last_sent_at <= _JUST_NOW for each in answered.deliveries(ctx))
    return implied if implied and fresh and not any(_nagging(ctx, j) for j in jobs) else jobs
