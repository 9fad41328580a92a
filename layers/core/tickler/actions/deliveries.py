"""Answering a delivery: snooze and done, and which delivery a bare reply means."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from tickler.actions import quiet, topics, wording
from tickler.actions.desk import Desk, NotUnderstood, Receipt, Refusal
from tickler.actions.jobs import require_room
from tickler.actions.phrases import read_moment
from tickler.domain.job import Job, Status
from tickler.domain.outgoing import Outgoing
from tickler.domain.run import Outcome, Run

DEFAULT_SNOOZE = "in 10 minutes"
_STILL_RECENT = timedelta(hours=24)
# Of two deliveries this close together, the person may have seen either one last.
_TOGETHER = timedelta(minutes=5)
_RUNS_SEARCHED = 15


class NothingDelivered(NotUnderstood):
    pass


@dataclass(frozen=True)
class Delivery:
    job: Job
    run: Run


def last_delivered_jobs(desk: Desk, verb: str) -> list[Job]:
    """The live jobs on the topic of the delivery that the person is answering."""
    meant = _implied(desk)
    if not meant:
        if len(desk.jobs()) == 1:
            return desk.jobs()
        raise NotUnderstood(f'Which one? Say "{verb}" and its name, such as "{verb} tram".')
    jobs = topics.related(desk.jobs(), meant[0])
    if any(job.live and job not in jobs for job in meant):
        topics.only(desk, meant, verb)
    if not jobs:
        raise Refusal(f"{wording.name(meant[0])} has finished, and nothing like it is to come.")
    return jobs


def snooze(desk: Desk, pattern: str | None, until: str | None) -> Receipt:
    reading = read_moment(desk, until or DEFAULT_SNOOZE)
    candidates = _implied(desk) if pattern is None else _named(desk, pattern)
    delivery = candidates and _latest(desk, topics.only(desk, candidates, "snooze"))
    if not delivery:
        raise NothingDelivered("There is no recent delivery to snooze.")
    job = delivery.job
    desk.require_owner(job)
    desk.edit(job)
    if not job.live:
        require_room(desk)
        job.status = Status.ACTIVE
    run = desk.unit.add(job.run_again(delivery.run, "snooze", reading.moment, desk.now))
    job.snooze, job.done = run.sequence, min(job.done, delivery.run.occurrence - 1)
    again = f"Snoozed {wording.name(job)} until {wording.when_and_zone(desk, reading.moment)}."
    return Receipt(wording.sentences(again, *reading.notes), [job])


def done(desk: Desk, pattern: str | None) -> Receipt:
    """With no name, only what has been delivered can be done. With one, so can the next time."""
    if pattern is not None:
        return _done_by_name(desk, pattern)
    candidates = _implied(desk)
    if not _quoted(desk):
        nagging = [job for job in desk.jobs() if _nagging(desk, job) and job not in candidates]
        candidates = candidates + nagging
    if not any(_nagging(desk, job) for job in candidates):
        candidates = candidates[:1]
    delivery = candidates and _latest(desk, topics.only(desk, candidates, "done"))
    if not delivery:
        raise NothingDelivered(
            'Nothing is waiting to be done. To finish one early, name it: "done pills".'
        )
    return _mark_done(desk, delivery)


def _done_by_name(desk: Desk, pattern: str) -> Receipt:
    jobs = _named(desk, pattern)
    for job in jobs:
        desk.require_owner(job)
    if nagging := [job for job in jobs if _nagging(desk, job)]:
        jobs = [topics.only(desk, nagging, "done")]
    latest = max(
        (delivery for job in jobs if (delivery := _latest(desk, job))),
        key=lambda delivery: delivery.run.due_at,
        default=None,
    )
    upcoming = min((due for job in jobs if (due := job.next_delivery())), default=None)
    # It is the nearer of the last time and the next that they mean.
    if latest and (
        nagging
        or _quoted(desk)
        or not upcoming
        or desk.now - latest.run.due_at <= upcoming - desk.now
    ):
        return _mark_done(desk, latest)
    skipped = quiet.skip_next(desk, jobs)
    return Receipt(f"Done early. {skipped.text}", skipped.jobs)


def _mark_done(desk: Desk, delivery: Delivery) -> Receipt:
    job, run = delivery.job, delivery.run
    desk.require_owner(job)
    run.done_at = run.done_at or desk.now
    desk.edit(job).done = max(job.done, run.occurrence)
    upcoming = job.next_delivery()
    next_time = f"Next: {wording.when_and_zone(desk, upcoming)}." if upcoming else None
    return Receipt(wording.sentences(f"Done: {wording.name(job)}.", next_time), [job])


def _nagging(desk: Desk, job: Job) -> bool:
    """Whether a repeat or snooze of an until-done reminder of the asker's is still to come."""
    if not job.until_done or job.owner != desk.user.owner:
        return False
    run = desk.run(job, job.latest_run)
    if run is None or run.outcome is not Outcome.PENDING:
        return False
    return run.original is not None and job.done < run.original


def _named(desk: Desk, pattern: str) -> list[Job]:
    """The matching jobs, or just the one that was delivered last if it is among them."""
    current = [job for job in desk.jobs(finished=True) if job.live or _latest(desk, job)]
    jobs = topics.find(desk, pattern, current)
    implied = [job for job in _implied(desk) if job in jobs]
    fresh = implied and desk.now - _deliveries(desk)[0].last_sent_at <= timedelta(hours=1)
    return implied if fresh and not any(_nagging(desk, job) for job in jobs) else jobs


def _implied(desk: Desk) -> list[Job]:
    """The job of the quoted delivery, or else of the latest and any that came with it."""
    messages: Sequence[Outgoing] = _deliveries(desk)
    if quoted := _quoted(desk):
        messages = [quoted]
    elif messages:
        answered = next((m.created_at for m in desk.transcript if m.purpose == "reply"), None)
        newest = messages[0].last_sent_at
        since = newest - _TOGETHER
        if answered and answered < newest:
            since = max(since, answered)
        messages = [message for message in messages if message.last_sent_at >= since]
    jobs = {(job.owner, job.id): job for job in desk.jobs(finished=True)}
    keys = dict.fromkeys((message.owner, message.job_id or "") for message in messages)
    return [jobs[key] for key in keys if key in jobs]


def _deliveries(desk: Desk) -> list[Outgoing]:
    """Those that the person could have seen when they wrote, newest first."""
    said_at = desk.request.said_at
    seen = (
        message
        for message in desk.transcript
        if message.purpose == "run"
        and (message.arrived or message.doubts())
        # Some providers give the time of a message only to the second.
        and -timedelta(seconds=1) < said_at - message.attempts[0].at < _STILL_RECENT
    )
    return sorted(seen, key=lambda message: message.last_sent_at, reverse=True)


def _quoted(desk: Desk) -> Outgoing | None:
    wanted = desk.request.quoted_id
    for message in desk.transcript if wanted else ():
        if message.purpose == "run" and any(
            attempt.provider_id == wanted for attempt in message.attempts
        ):
            return message
    return None


def _latest(desk: Desk, job: Job) -> Delivery | None:
    """The run of this job that the person is answering."""
    quoted = _quoted(desk)
    for message in ([quoted] if quoted else []) + _deliveries(desk):
        if message.job_id == job.id and (run := desk.run(job, message.run)):
            return Delivery(job, run)
    if job.last_run_at is None or desk.now - job.last_run_at > _STILL_RECENT:
        return None
    tried = (r for r in desk.runs(job, _RUNS_SEARCHED) if r.outcome.arrived or r.outcome.went_wrong)
    return next((Delivery(job, run) for run in tried), None)
