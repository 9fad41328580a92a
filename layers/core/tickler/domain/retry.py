"""When to try again, and until when."""

import random
from collections.abc import Sequence
from datetime import datetime, timedelta

from tickler.domain.job import Job
from tickler.domain.run import Run

RetryDelays = Sequence[timedelta]


def _seconds(*counts: int) -> RetryDelays:
    return tuple(timedelta(seconds=count) for count in counts)


# With these three and the probes, the last pause repeats for as long as it is needed.
SEND_BACKOFF = _seconds(10, 30, 60)
THROTTLE_BACKOFF = _seconds(1, 2, 4, 8, 16, 32, 60)
MISCONFIGURED_BACKOFF = _seconds(10, 60, 300, 900)
PROBE_BACKOFF = _seconds(10, 20, 30, 60)
MODEL_BACKOFF = _seconds(30, 120, 480)

SEND_PERIOD = timedelta(hours=24)
# A notice may be all that tells of a lost dose, so it has to outlast the outage that lost it.
NOTICE_PERIOD = timedelta(days=7)
_SHORTEST_SEND_PERIOD = timedelta(seconds=30)


def pause_after(backoff: RetryDelays, failures: int) -> timedelta:
    # Jitter spreads out the retries of sends that failed together.
    return backoff[min(failures, len(backoff)) - 1] * random.uniform(0.75, 1)


def next_try(
    backoff: RetryDelays,
    failures: int,
    now: datetime,
    *,
    retry_after: timedelta | None = None,
    before: datetime | None = None,
) -> datetime | None:
    """The time of the next try. None if none is left, or it would not come before `before`."""
    if failures > len(backoff):
        return None
    moment = now + max(pause_after(backoff, failures), retry_after or timedelta())
    return moment if before is None or moment < before else None


def send_deadline(job: Job, run: Run, first_try: datetime) -> datetime:
    """When a run's message is better not sent. A late dose must not land beside the next one."""
    if job.late_limit:
        deadline = run.due_at + job.late_limit
    elif run.following_at and not run.events:
        # The job may have been moved since, and its new time may even have come.
        times = (run.following_at, job.next_run_at, job.last_run_at)
        following = min((each for each in times if each and each > run.due_at), default=first_try)
        deadline = run.due_at + (following - run.due_at) / 2
        if deadline < first_try:  # It was held, or its task was slow.
            deadline = first_try + (following - first_try) / 2
    else:
        deadline = first_try + SEND_PERIOD
    if not job.late_limit and (event := job.schedule.event_of(run.due_at)) and event > first_try:
        deadline = min(deadline, event)
    return max(deadline, first_try + _SHORTEST_SEND_PERIOD)
