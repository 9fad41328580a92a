"""A clock that jumps from one event to the next."""

import heapq
import itertools
from datetime import timedelta


class Timeline:
    def __init__(self, start):
        self._now = start
        self._events = []
        self._order = itertools.count()

    def now(self):
        return self._now

    def sleep(self, seconds):
        self._now += timedelta(seconds=seconds)

    def at(self, moment, action, *arguments):
        heapq.heappush(self._events, (moment, next(self._order), action, arguments))

    def after(self, seconds, action, *arguments):
        self.at(self._now + timedelta(seconds=seconds), action, *arguments)

    def run_until(self, end):
        """An event may call this too: that is how the world goes on while one worker is stuck."""
        while self._events and self._events[0][0] <= end:
            moment, _, action, arguments = heapq.heappop(self._events)
            self._now = max(self._now, moment)
            action(*arguments)
        self._now = max(self._now, end)
