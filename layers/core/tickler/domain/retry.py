"""When to try again."""

import random
from collections.abc import Sequence
from datetime import datetime, timedelta

RetryDelays = Sequence[timedelta]

SEND_BACKOFF = (timedelta(seconds=10), timedelta(minutes=1), timedelta(minutes=5))
MODEL_BACKOFF = (timedelta(seconds=30), timedelta(minutes=2), timedelta(minutes=8))
# A failure notice must be retried for longer than the outage that caused the failure.
NOTICE_BACKOFF = tuple(timedelta(minutes=minutes) for minutes in (5, 15, 60, 180, 480))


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
    # Jitter spreads out the retries of sends that failed together.
    pause = backoff[failures - 1] * random.uniform(0.75, 1)
    moment = now + max(pause, retry_after or pause)
    return moment if before is None or moment < before else None
