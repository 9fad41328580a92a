"""Sending no faster than a channel accepts, by a counter for each channel and window of time.

A message that finds its window full is told to come back in a later one, by its place in the line.
"""

import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from tickler.domain.channel_state import ChannelState
from tickler.storage.table import SYSTEM, Key, StorageError, Table

# A little over a second, or jitter would put two sends under a second apart.
_WINDOW_SECONDS = 1.05
# Places are given only this far ahead, as the rate may rise. Early on it is only a guess.
_NEAREST_HORIZON, _FURTHEST_HORIZON = timedelta(seconds=5), timedelta(minutes=5)
_COUNTERS_KEPT = timedelta(minutes=10)


class Pacer:
    def __init__(self, table: Table, rates: Mapping[str, float]) -> None:
        """`rates` holds the messages a second that the operator has set, by channel."""
        self._table = table
        self._rates = rates

    def rate(self, state: ChannelState, now: datetime) -> float | None:
        """Messages a second. None if the channel is not paced."""
        return min(filter(None, (self._rates.get(state.id), state.rate(now))), default=None)

    def take_turn(self, state: ChannelState, now: datetime, *, urgent: bool) -> datetime | None:
        """None if a message may go now, or else when it should ask again."""
        if (rate := self.rate(state, now)) is None:
            return None
        counts = self._count(state.id, now, "urgent" if urgent else "ordinary")
        place, each_window = counts.get("urgent", 0), max(1, int(rate))
        if not urgent:
            if counts.get("expected") and state.rate(now):
                # Trying a faster rate must not cost an urgent message its turn.
                each_window = min(each_window, state.accepted_rate)
            place = max(place, counts.get("expected", 0)) + counts["ordinary"]
        if counts.get("throttled"):
            excess = max(1, place - each_window)
        elif (excess := place - each_window) <= 0:
            return None
        known_for = now - (state.throttled_since or now) if state.rate(now) else _FURTHEST_HORIZON
        horizon = min(max(known_for, _NEAREST_HORIZON), _FURTHEST_HORIZON)
        length = self._window_length(state.id)
        ahead = min(math.ceil(excess / each_window), math.ceil(horizon.total_seconds() / length))
        # The extra millisecond keeps rounding from leaving it in the window before.
        turn = datetime.fromtimestamp((self._window(state.id, now) + ahead) * length + 0.001, UTC)
        if urgent:
            self.expect_urgent(state.id, turn)
        return turn

    def expect_urgent(self, channel: str, moment: datetime) -> None:
        """Keep a place in that moment's window from ordinary messages."""
        with suppress(StorageError):
            self._count(channel, moment, "expected")

    def count_accepted(self, channel: str, now: datetime) -> None:
        with suppress(StorageError):
            self._count(channel, now, "accepted")

    def count_throttled(self, channel: str, now: datetime) -> int:
        """Close the window, and return how many paced messages the channel accepted in it."""
        with suppress(StorageError):
            return self._count(channel, now, "throttled").get("accepted", 0)
        return 0

    def _count(self, channel: str, moment: datetime, name: str) -> Mapping[str, int]:
        key = Key(SYSTEM, f"pace#{channel}#{self._window(channel, moment)}")
        return self._table.add(key, {name: 1}, moment + _COUNTERS_KEPT)

    def _window(self, channel: str, moment: datetime) -> int:
        return int(moment.timestamp() // self._window_length(channel))

    def _window_length(self, channel: str) -> float:
        return _WINDOW_SECONDS / min(1, self._rates.get(channel, 1))
