"""The pause between a listener's failed attempts."""

from collections.abc import Callable
from datetime import timedelta

from tickler.clock import Clock

STOP_CHECK_SECONDS = 0.1
_LONGEST_SECONDS = 30


class Backoff:
    def __init__(self, clock: Clock, stopped: Callable[[], bool]) -> None:
        self._clock = clock
        self._stopped = stopped
        self._seconds = 1

    def wait(self, at_least: timedelta | None = None) -> None:
        """Sleep twice as long as the last time, waking early if told to stop."""
        seconds = max(self._seconds, at_least.total_seconds() if at_least else 0)
        self._seconds = min(self._seconds * 2, _LONGEST_SECONDS)
        for _ in range(round(seconds / STOP_CHECK_SECONDS)):
            if self._stopped():
                return
            self._clock.sleep(STOP_CHECK_SECONDS)

    def reset(self) -> None:
        self._seconds = 1
