"""The Queue port. It carries keys as hints: losing or repeating one changes only latency."""

from collections.abc import Sequence
from typing import Protocol

from tickler.domain.lane import Lane
from tickler.storage.table import Due


class Queue(Protocol):
    def send(self, entries: Sequence[Due]) -> None:
        """Hand each entry to a worker of its lane at its time; overdue ones at once, in order.

        Never raises: what cannot be queued is logged, and a later tick finds it again.
        """

    def backlog(self, lane: Lane) -> int:
        """Roughly how many entries are ready and not yet taken."""
