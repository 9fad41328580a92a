"""A Queue with no workers of its own, for a process that does what is due and then exits."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from tickler.clock import Clock
from tickler.domain.lane import Lane
from tickler.storage.table import Due

_THREADS = 16


class InlineQueue:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._entries: dict[Due, None] = {}

    def send(self, entries: Sequence[Due]) -> None:
        with self._lock:
            self._entries.update(dict.fromkeys(entries))

    def backlog(self, lane: Lane) -> int:
        return 0

    def drain(self, handle: Callable[[Due], object]) -> None:
        """Handle due entries, and any that they enqueue. Those not yet due are left to a tick."""
        with ThreadPoolExecutor(_THREADS) as pool:
            while ready := self._take_ready():
                tasks_last = sorted(ready, key=lambda due: due.lane is Lane.TASKS)
                list(pool.map(handle, tasks_last))

    def _take_ready(self) -> list[Due]:
        now = self._clock.now()
        with self._lock:
            ready = [due for due in self._entries if due.at <= now]
            self._entries.clear()
        return ready
