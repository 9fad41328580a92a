"""The record: each time that a reminder was due, and whether it was done."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from tickler.domain.job import Denial, Job, Status
from tickler.domain.reason import Reason
from tickler.domain.run import Done, Outcome, Run
from tickler.domain.spans import INSTANT
from tickler.domain.view import View, jobs_with_unanswered, pending_run
from tickler.recurrence.instants import day_start, to_wall

RECORD_KEPT = timedelta(days=90)
LAST_STAYS_OPEN = timedelta(days=7)
# Each read is tried only if the one before did not reach far enough back.
RUNS_READ = (30, 500, 10_000)


class State(StrEnum):
    OPEN = "open"
    DONE = "done"
    LET_GO = "let_go"
    NOT_SENT = "not_sent"
    """It was skipped, muted or missed, or is still held."""


@dataclass(frozen=True)
class Occurrence:
    job: Job
    due: datetime
    runs: Sequence[Run]
    """Its own, and its repeats and snoozes, newest first."""
    state: State
    done: Done | None

    @property
    def own_run(self) -> Run:
        """The one that is marked when it is done."""
        return next((run for run in self.runs if run.original is None), self.runs[-1])

    @property
    def denial(self) -> Denial | None:
        """Their word that it was not done, unless they have since said that it was."""
        said = (each for each in self.job.denials if each.due == self.due and not self.done)
        return next(said, None)

    @property
    def is_waiting(self) -> bool:
        return self.state is State.NOT_SENT and self.own_run.outcome is Outcome.PENDING

    @property
    def is_unconfirmed(self) -> bool:
        return self.state in (State.OPEN, State.LET_GO)


def occurrences(view: View, job: Job, since: datetime | None = None) -> list[Occurrence]:
    """Those that were due from then on, newest first. With no time, the latest few."""
    runs: list[Run] = []
    for limit in RUNS_READ if job.last_sequence else ():
        runs = view.runs(job, limit)
        if since is None or len(runs) < limit or runs[-1].opened_at < since:
            break
    found = _grouped(view, job, runs)
    return [each for each in found if since is None or each.due >= since]


def occurrence_of(view: View, job: Job, run: Run) -> Occurrence:
    """The one that a run belongs to. A run that was started by hand is one of its own."""
    known = (each for each in occurrences(view, job) if run.id in (r.id for r in each.runs))
    runs = [run, *filter(None, [view.run(job, run.original)])]
    return next(known, None) or _occurrence(view, job, runs[-1].occurrence_at, runs, None)


def open_occurrence(view: View, job: Job) -> Occurrence | None:
    if job.kind != "reminder" or job.last_run_at is None:
        return None
    return next((each for each in occurrences(view, job)[:1] if each.state is State.OPEN), None)


def all_open(view: View) -> list[Occurrence]:
    """The person's own, oldest first."""
    jobs = (
        job for job in (*view.jobs(), *view.unanswered()) if job.is_answered_by(view.user.owner)
    )
    found = (each for job in jobs if (each := open_occurrence(view, job)))
    return sorted(found, key=lambda each: each.due)


def overdue(view: View) -> list[Occurrence]:
    """What is open, less what is snoozed and any warning, which asks for nothing."""
    return [
        each
        for each in all_open(view)
        if not (each.job.schedule.warnings or is_snoozed(view, each.job))
    ]


def of_today(view: View) -> list[Occurrence]:
    """The reminders' times so far today, oldest first, less any that are held."""
    start = day_start(to_wall(view.now, view.user.zone).date(), view.user.zone)
    jobs = jobs_with_unanswered(view)
    due = (
        job
        for job in jobs
        if job.kind == "reminder" and (job.last_counted_at or start) > start - INSTANT
    )
    found = (each for job in due for each in occurrences(view, job, start))
    return sorted((each for each in found if not each.is_waiting), key=lambda each: each.due)


def is_snoozed(view: View, job: Job) -> bool:
    run = pending_run(view, job)
    return run is not None and run.cause == "snooze"


def is_unanswered(job: Job, now: datetime) -> bool:
    """Whether a reminder has finished with its last time still open. It reads no run."""
    last = job.last_run_at
    if job.kind != "reminder" or job.status not in (Status.COMPLETED, Status.FAILED) or not last:
        return False
    is_done = job.done_occurrence >= (job.latest_occurrence or 0)
    return not (is_done or job.silence_at(last)) and now < _closes_at(job, last)


def last_done(view: View, job: Job) -> tuple[Done, datetime | None] | None:
    """The latest "done", with the time that it was for unless it was an extra one."""
    said: list[tuple[Done, datetime | None]] = [
        (each, None) for each in extra_times(view, job)[-1:]
    ]
    said += done_early(view, job)
    if run := view.run(job, job.done_occurrence or None):
        done = done_of(job, run) or occurrence_of(view, job, run).done
        said += [(done, run.occurrence_at)] if done else []
    return max(said, key=lambda each: each[0].at, default=None)


def extra_times(view: View, job: Job) -> list[Done]:
    """Each time that it was done when none was due, oldest first."""
    return [each for each in job.extras if view.may_know(job, each.at)]


def done_early(view: View, job: Job) -> Iterator[tuple[Done, datetime]]:
    """Each time that was done before it was due, and is skipped for that."""
    for skip in job.skips:
        if skip.done_at and view.may_know(job, skip.end - INSTANT):
            yield Done(at=skip.done_at, said_at=skip.said_at or skip.done_at), skip.end - INSTANT


def done_of(job: Job, run: Run) -> Done | None:
    at = run.done_at if job.done_occurrence >= run.occurrence else None
    said_at = None
    if isinstance(run.reason, Reason) and run.reason.code == "done_early":
        at, said_at = run.reason.at, run.reason.said_at
    return run.done or (Done(at=at, said_at=said_at or at) if at else None)


def _grouped(view: View, job: Job, runs: Sequence[Run]) -> list[Occurrence]:
    by_sequence = {run.sequence: run for run in runs}
    by_due: dict[datetime, list[Run]] = {}
    for run in runs:
        first = by_sequence.get(run.occurrence, run)
        if not first.by_hand or done_of(job, first):
            by_due.setdefault(first.occurrence_at, []).append(run)
    dues = sorted(by_due, reverse=True)
    return [
        _occurrence(view, job, due, by_due[due], following)
        for due, following in zip(dues, (None, *dues), strict=False)
    ]


def _occurrence(
    view: View, job: Job, due: datetime, runs: Sequence[Run], following: datetime | None
) -> Occurrence:
    done = next(filter(None, (done_of(job, run) for run in runs)), None)
    # One that failed is as much in need of an answer as one that arrived.
    was_sent = any(_has_gone(run) for run in runs)
    if done or not was_sent:
        return Occurrence(job, due, runs, State.DONE if done else State.NOT_SENT, done)
    if job.schedule.after_done:
        is_open = due == job.due_until_done
    else:
        was_skipped = runs[0].outcome is Outcome.SKIPPED_BY_USER and job.silence_at(runs[0].due_at)
        was_moved = job.next_run_at and not (job.schedule.repeats or job.schedule.warnings)
        closes_at = runs[-1].following_at or _closes_at(job, due)
        is_open = not (following or was_skipped or was_moved) and view.now < closes_at
    is_open = is_open and job.status is not Status.DELETED
    return Occurrence(job, due, runs, State.OPEN if is_open else State.LET_GO, None)


def _has_gone(run: Run) -> bool:
    is_going = run.outcome is Outcome.PENDING and run.stage == "deliver" and not run.held
    return is_going or run.outcome.arrived or run.outcome.went_wrong


def _closes_at(job: Job, last: datetime) -> datetime:
    return job.schedule.event_of(last) or last + LAST_STAYS_OPEN
