"""Answering a delivery: snooze, skip and done."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from tickler.actions import answered, parts, quiet, topics, waiting, wording
from tickler.actions.desk import Desk, NotUnderstood, Receipt, Refusal
from tickler.actions.jobs import require_room
from tickler.actions.phrases import read_moment
from tickler.domain import policy
from tickler.domain.job import Job, Status
from tickler.domain.run import Run
from tickler.schedule import Reading

DEFAULT_SNOOZE = "in 10 minutes"
_JUST_NOW = timedelta(hours=1)
_NOTHING_TO_SNOOZE = "There is no recent delivery to snooze."
_NOTHING_TO_FINISH = 'Nothing is waiting to be done. To finish one early, name it: "done pills".'


class NothingDelivered(NotUnderstood):
    pass


def last_delivered_jobs(desk: Desk, verb: str) -> list[Job]:
    """The live jobs on the topic of the delivery that the person is answering."""
    meant, live = answered.jobs(desk), desk.jobs()
    if not live:
        raise Refusal(f"Nothing is scheduled, so there is nothing to {verb}.")
    if not meant:
        return [topics.only(desk, live, verb)]
    jobs = topics.related(live, meant[0])
    if any(job.live and job not in jobs for job in meant):
        topics.only(desk, meant, verb)
    if not jobs:
        raise Refusal(f"{wording.name(meant[0])} has finished, and nothing like it is to come.")
    return jobs


def snooze(desk: Desk, pattern: str | None, until: str | None) -> Receipt:
    reading = read_moment(desk, until or DEFAULT_SNOOZE)
    candidates = answered.jobs(desk) if pattern is None else _named(desk, pattern)
    delivered = [job for job in candidates if answered.run_of(desk, job)]
    if not delivered:
        raise NothingDelivered(_NOTHING_TO_SNOOZE)
    return _snooze(desk, topics.only(desk, delivered, "snooze"), reading)


def snooze_all(desk: Desk, until: str | None) -> Receipt:
    reading = read_moment(desk, until or DEFAULT_SNOOZE)
    if not (jobs := _awaiting_answer(desk)):
        raise NothingDelivered(_NOTHING_TO_SNOOZE)
    return _together([_snooze(desk, job, reading) for job in jobs])


def _snooze(desk: Desk, job: Job, reading: Reading) -> Receipt:
    if (earlier := answered.run_of(desk, job)) is None:
        raise NothingDelivered(_NOTHING_TO_SNOOZE)
    desk.require_owner(job)
    desk.edit(job)
    if not job.live:
        require_room(desk)
        job.status = Status.ACTIVE
    run = desk.unit.add(job.run_again(earlier, "snooze", reading.moment, desk.now))
    job.snooze, job.done = run.sequence, min(job.done, earlier.occurrence - 1)
    again = f"Snoozed {wording.name(job)} until {wording.when_and_zone(desk, reading.moment)}."
    return Receipt(wording.sentences(again, _beside_series(desk, job, run), *reading.notes), [job])


def _beside_series(desk: Desk, job: Job, snoozed: Run) -> str | None:
    if own := policy.doubled_time(desk.user, job, snoozed):
        return f"It comes {wording.when(desk, own)} anyway, so you will get just that one."
    if (own := job.next_delivery()) and own < snoozed.due_at:
        return f"Its own time comes first, {wording.when(desk, own)}."
    return None


def skip(desk: Desk, jobs: Sequence[Job], *, only_this: bool = False) -> Receipt:
    """While a reminder is repeating or snoozed, it is that one which "skip" means, not the next."""
    owed = {job.id: run for job in jobs if (run := waiting.run_of(desk, job))}
    if owed:
        job = topics.only(desk, [job for job in jobs if job.id in owed], "skip")
        return quiet.skip_waiting(desk, job, owed[job.id])
    if only_this:
        raise NotUnderstood('Nothing more of that one is to come. Do you mean "skip the next one"?')
    return quiet.skip_next(desk, jobs)


def done(desk: Desk, pattern: str | None) -> Receipt:
    """With no name, only what has been delivered can be done. With one, so can the next time."""
    if pattern is not None:
        return _done_by_name(desk, _named(desk, pattern), pattern)
    candidates = _awaiting_answer(desk)
    if not any(_nagging(desk, job) for job in candidates):
        candidates = candidates[:1]
    job = topics.only(desk, candidates, "done") if candidates else None
    if job is None or (run := answered.run_of(desk, job)) is None:
        raise NothingDelivered(_NOTHING_TO_FINISH)
    return _mark_done(desk, job, run)


def done_all(desk: Desk) -> Receipt:
    runs = [(job, run) for job in _awaiting_answer(desk) if (run := answered.run_of(desk, job))]
    if not runs:
        raise NothingDelivered(_NOTHING_TO_FINISH)
    return _together([_mark_done(desk, job, run) for job, run in runs])


def _awaiting_answer(desk: Desk) -> list[Job]:
    """What was delivered last and, unless a message is quoted, all that is still repeating."""
    jobs = answered.jobs(desk)
    if not answered.quoted_delivery(desk):
        jobs += [job for job in desk.jobs() if job not in jobs and _nagging(desk, job)]
    return jobs


def _together(receipts: Sequence[Receipt]) -> Receipt:
    text = wording.lines([receipt.text for receipt in receipts])
    return Receipt(text, [job for receipt in receipts for job in receipt.jobs])


def _done_by_name(desk: Desk, jobs: Sequence[Job], name: str) -> Receipt:
    for job in jobs:
        desk.require_owner(job)
    if nagging := [job for job in jobs if _nagging(desk, job)]:
        jobs = [topics.only(desk, nagging, "done")]
    past = [(job, run) for job in jobs if (run := _last_time(desk, job))]
    last = max(past, key=lambda pair: pair[1].due_at, default=None)
    coming = [(job, job.next_run_at) for job in jobs if job.next_run_at]
    soonest = min(coming, key=lambda pair: pair[1], default=None)
    old = answered.quotes_something_old(desk)
    if old and last and any(each.job_id == last[0].id for each in answered.deliveries(desk)):
        raise Refusal("That is an older message, so nothing changed. Answer the latest one.")
    answering = nagging or old or answered.quoted_delivery(desk)
    early = soonest and not answering and _is_early(desk, *soonest, last)
    if soonest and early and parts.includes(soonest[0], name, soonest[1]):
        return _done_early(desk, *soonest, has_run=last is not None)
    if last:
        job, run = last
        if not parts.includes(job, name, due := _first_due(desk, job, run)):
            latest = f"The last {wording.name(job)} was due {wording.when(desk, due)}"
            raise Refusal(
                wording.sentences(
                    f"{latest}, which is not the one that you name, so nothing changed.",
                    wording.next_time(desk, [job]),
                )
            )
        return _mark_done(desk, job, run)
    raise Refusal(
        wording.sentences(
            f"{wording.names(jobs)} is not due yet, so nothing changed.",
            wording.next_time(desk, jobs),
            f'To leave that one out, say "skip {soonest[0].id}".' if soonest else None,
        )
    )


def _is_early(desk: Desk, job: Job, due: datetime, last: tuple[Job, Run] | None) -> bool:
    """Whether they mean the next time. In doubt they do not: a reminder too many is the safer."""
    ahead = due - desk.now
    if last is None:
        following = job.schedule.next_after(due)
        return following is None or ahead <= (following - due) / 2
    return ahead < (desk.now - last[1].due_at) / 3


def _done_early(desk: Desk, job: Job, due: datetime, *, has_run: bool) -> Receipt:
    if job.next_delivery() != due:
        silent = f"{wording.name(job)} was already not going to come {wording.when(desk, due)}."
        return Receipt(wording.sentences(silent, wording.next_time(desk, [job])), [job])
    skipping = quiet.skip_next(desk, [job], done=True).text
    doubt = 'If you meant the earlier one, say "undo".' if has_run else None
    return Receipt(wording.sentences("Done early.", skipping, doubt), [job])


def _mark_done(desk: Desk, job: Job, run: Run) -> Receipt:
    desk.require_owner(job)
    if run.done_at is None or job.done < run.occurrence:
        run.done_at = desk.request.said_at
    desk.edit(job).done = max(job.done, run.occurrence)
    due = _first_due(desk, job, run)
    which = f", due {wording.when(desk, due)}" if desk.now - due > _JUST_NOW else ""
    text = wording.sentences(f"Done: {wording.name(job)}{which}.", wording.next_time(desk, [job]))
    return Receipt(text, [job])


def _first_due(desk: Desk, job: Job, run: Run) -> datetime:
    """Before any snooze or repeat."""
    return (desk.run(job, run.original) or run).due_at


def _last_time(desk: Desk, job: Job) -> Run | None:
    """The delivery that is being answered or, if it is later, a time that was muted or is held."""
    delivered, latest = answered.run_of(desk, job), desk.run(job, job.latest_occurrence)
    if delivered and latest and not answered.quoted_delivery(desk):
        return latest if latest.sequence > delivered.occurrence else delivered
    return delivered or latest


def _nagging(desk: Desk, job: Job) -> bool:
    """Whether a repeat or snooze of an until-done reminder of the asker's is still to come."""
    if not job.until_done or job.owner != desk.user.owner:
        return False
    run = waiting.unfinished(desk, job)
    return run is not None and run.original is not None and job.done < run.original


def _named(desk: Desk, pattern: str) -> list[Job]:
    """The matching jobs, or just the one that was delivered last if it is among them."""
    recent = {message.job_id for message in answered.deliveries(desk)}
    current = [job for job in desk.jobs(finished=True) if job.live or job.id in recent]
    by_id = [job for job in desk.jobs(finished=True) if job.id == pattern]
    jobs = by_id or topics.find(desk, pattern, current)
    implied = [job for job in answered.jobs(desk) if job in jobs]
    fresh = any(desk.now - each.last_sent_at <= _JUST_NOW for each in answered.deliveries(desk))
    return implied if implied and fresh and not any(_nagging(desk, j) for j in jobs) else jobs
