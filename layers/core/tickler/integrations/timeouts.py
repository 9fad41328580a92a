"""How long a source may take."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from datetime import timedelta
from typing import TypeVar

from tickler.integrations.errors import IntegrationError, NoAnswer

Result = TypeVar("Result")
TimeLeft = Callable[[], timedelta]

LONGEST_WAIT = timedelta(seconds=20)
SHORTEST_WAIT = timedelta(seconds=0.1)


def wait_limit(time_left: TimeLeft) -> timedelta:
    """One wait is never over half of what is left, so that the rest can still be written."""
    return max(timedelta(0), min(LONGEST_WAIT, time_left() / 2))


def timeout_seconds(time_left: TimeLeft) -> float:
    """Seconds for one request, if it is still worth making."""
    share = wait_limit(time_left)
    if share < SHORTEST_WAIT:
        raise IntegrationError("there was no time left for it. Ask for less at once.")
    return share.total_seconds()


def too_slow(seconds: float) -> NoAnswer:
    return NoAnswer(f"it took over {seconds:.2g} seconds to answer. Try again later.")


def with_timeout(seconds: float, work: Callable[[], Result]) -> Result:
    """Stop waiting on time. A socket's own time-out misses slow DNS and a trickle of bytes."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="tickler-read", daemon=True).start()
    if not wait([outcome], seconds).done:
        raise too_slow(seconds)
    return outcome.result()
