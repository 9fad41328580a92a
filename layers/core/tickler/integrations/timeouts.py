"""Time-outs for reading a source."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from datetime import timedelta
from typing import TypeVar

from tickler.integrations.errors import IntegrationError, NoAnswer

ResultT = TypeVar("ResultT")
TimeLeft = Callable[[], timedelta]

LONGEST_WAIT = timedelta(seconds=20)
SHORTEST_WAIT = timedelta(seconds=0.1)


def wait_limit(time_left: TimeLeft) -> timedelta:
    """The longest single wait: at most half the time left, so that an answer can be written."""
    return max(timedelta(0), min(LONGEST_WAIT, time_left() / 2))


def timeout_seconds(time_left: TimeLeft) -> float:
    """Seconds for one request, if it is still worth making."""
    limit = wait_limit(time_left)
    if limit < SHORTEST_WAIT:
        raise IntegrationError("there was no time left for it. Ask for less at once.")
    return limit.total_seconds()


def too_slow(seconds: float) -> NoAnswer:
    return NoAnswer(f"it took over {seconds:.2g} seconds to answer. Try again later.")


def with_timeout(seconds: float, work: Callable[[], ResultT]) -> ResultT:
    """Run `work` with a deadline. A socket's time-out misses slow DNS and a trickle of bytes."""
    outcome: Future[ResultT] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="tickler-read", daemon=True).start()
    if not wait([outcome], seconds).done:
        raise too_slow(seconds)
    return outcome.result()
