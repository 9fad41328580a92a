"""What will really arrive and when, if the person does nothing more.

It takes copies of a job and its owner through the steps that the engine will, and asks the same
policy, so holds, repeats, snoozes and trips are all in it.
"""

import heapq
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice, takewhile
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tickler.domain import policy
from tickler.domain.job import Job, Status
from tickler.domain.run import Cause, Outcome, Run
from tickler.domain.spans import INSTANT
from tickler.domain.user import User
from tickler.domain.view import View

_NEVER = datetime.max.replace(tzinfo=UTC)
# Enough to pass a night's held times of a job that comes every minute.
_MOST_SEARCHED = 1500


class Arrival(NamedTuple):
    at: datetime
    """When it is sent or, if it is dropped, when that happens."""
    due: datetime
    """Its own time, which quiet hours may have held it from."""
    cause: Cause
    zone: ZoneInfo
    """The person's clock by then."""
    dropped: Outcome | None = None
    is_held: bool = False
    """It is one of the schedule's own times, and has waited for quiet hours to end."""


def agenda(view: View, job: Job, *, silenced: bool = False) -> Iterator[Arrival]:
    """A job's messages to come, in order. With `silenced`, the times that are dropped too."""
    # Each takes a read, and nothing else can be waiting for a later time.
    may_wait = job.until_done or view.user.quiet_hours
    sequences = {job.snoozed_run, *((job.latest_run, job.latest_occurrence) if may_wait else ())}
    runs = [run for each in sequences if (run := view.run(job, each))]
    waiting = [run for run in runs if run.outcome is Outcome.PENDING]
    found = _Forecast(view.user, job, waiting, view.now, silenced).arrivals()
    return (each for each in found if silenced or not each.dropped)


def agenda_until(view: View, job: Job, end: datetime) -> Iterator[Arrival]:
    coming = takewhile(lambda each: each.at < end, agenda(view, job, silenced=True))
    return (each for each in coming if not each.dropped)


def next_own_time(view: View, job: Job) -> Arrival | None:
    """The arrival of its next time, leaving aside what is under way and any trouble in sending."""
    willing = {"unreachable": {}, "bounces": {}, "opted_out": False, "suspended": False}
    user = view.user.model_copy(update=willing)
    found = islice(_Forecast(user, job, [], view.now, False).arrivals(), _MOST_SEARCHED)
    return next((each for each in found if each.cause == "schedule" and not each.dropped), None)


def next_arrival(view: View, job: Job) -> Arrival | None:
    """Its next message of any kind."""
    found = islice(agenda(view, job, silenced=True), _MOST_SEARCHED)
    return next((each for each in found if not each.dropped), None) or next_own_time(view, job)


class _Forecast:
    def __init__(
        self, user: User, job: Job, waiting: list[Run], now: datetime, visits_silenced: bool
    ) -> None:
        self._user, self._job, self._now = user.model_copy(), job.model_copy(), now
        self._zone_changes = user.zone_changes if user.owner == job.owner else []
        self._visits_silenced = visits_silenced
        self._waiting: list[tuple[datetime, int, Run]] = []
        for run in waiting:
            self._wait(run.model_copy(), run.next_run_at or now)
        self._times = self._times_from(job.next_run_at)
        # Making a run takes far longer than judging one, so one is used for every due time.
        self._run = job.model_copy().new_run("schedule", now, now)

    def arrivals(self) -> Iterator[Arrival]:
        while self._waiting or self._job.next_run_at:
            own = self._job.next_run_at or _NEVER
            waited = self._waiting[0][0] if self._waiting else _NEVER
            if self._zone_changes and self._zone_changes[0][0] < min(own, waited):
                self._travel(*self._zone_changes.pop(0))
                continue
            run = self._open(own) if own <= waited else heapq.heappop(self._waiting)[2]
            if arrival := self._decide(run, max(min(own, waited), self._now)):
                yield arrival

    def _times_from(self, first: datetime | None) -> Iterator[datetime]:
        return self._job.due_times(max(first, self._now)) if first else iter(())

    def _travel(self, moment: datetime, zone: str) -> None:
        job, former, self._user.timezone = self._job, self._user.timezone, zone
        # Quiet hours follow the new clock, so what they hold is looked at again.
        self._waiting = sorted((moment if run.held else at, n, run) for at, n, run in self._waiting)
        if job.follows_owner and job.schedule.timezone == former:
            job.move_to(self._user.zone, max(moment, self._now))
            self._times = self._times_from(job.next_run_at)

    def _open(self, due: datetime) -> Run:
        job, run = self._job, self._run
        if not self._visits_silenced and (span := job.silence_at(due)):
            resumes = min(span.end, *(moment for moment, _ in self._zone_changes[:1]), _NEVER)
            self._times = job.due_times(max(due, resumes - INSTANT))
        job.last_sequence += 1
        job.latest_run = job.latest_occurrence = run.sequence = job.last_sequence
        job.last_run_at = job.last_counted_at = run.due_at = run.opened_at = due
        job.next_run_at = run.following_at = next(self._times, None)
        return run

    def _decide(self, run: Run, moment: datetime) -> Arrival | None:
        job, zone = self._job, self._user.zone
        match policy.decide(self._user, job, run, moment):
            case policy.Hold(until):
                self._wait(run.model_copy(update={"held": True}), until)
                return None
            case policy.Drop(outcome, _):
                return Arrival(moment, run.due_at, run.cause, zone, outcome)
        is_latest = job.status is Status.ACTIVE and job.latest_run == run.sequence
        if is_latest and (again := job.next_repeat(run, moment)):
            self._wait(job.run_again(run, "repeat", again, moment), again)
        is_held = run.held and run.cause == "schedule"
        return Arrival(moment, run.due_at, run.cause, zone, is_held=is_held)

    def _wait(self, run: Run, until: datetime) -> None:
        heapq.heappush(self._waiting, (until, run.sequence, run))
