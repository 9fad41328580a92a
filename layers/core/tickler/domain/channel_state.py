"""What all workers know of one channel: whether it is down, and how fast it will take messages."""

import math
from datetime import datetime, timedelta
from typing import ClassVar

from tickler.domain.lane import Lane
from tickler.domain.reason import StoredReason
from tickler.domain.record import Record, Wait
from tickler.domain.retry import PROBE_BACKOFF, pause_after
from tickler.domain.value import Instant

# A provider says only when it has had enough, so a slowed rate is raised until it says so again.
_RATE_DOUBLES_IN = timedelta(seconds=4)
_THROTTLE_REMEMBERED = timedelta(minutes=2)
# Throttling that lets nothing through for longer than this may be an outage.
_LONGEST_PAUSE = timedelta(seconds=30)


class ChannelState(Record):
    """Its id is the channel's name. A channel that has had no trouble has none."""

    KIND: ClassVar = "channel"

    down_since: Instant | None = None
    reason: StoredReason | None = None
    next_probe_at: Instant | None = None
    probes: int = 0

    setup_fault: str | None = None
    """What the operator must fix, though a probe passes. The next send that is taken clears it."""

    throttled_since: Instant | None = None
    throttled_at: Instant | None = None
    refusing_since: Instant | None = None
    accepted_rate: int = 1
    """How many messages it took in the second in which it last asked for a pause."""

    @property
    def wait(self) -> Wait | None:
        return Wait(Lane.WORK, self.next_probe_at) if self.next_probe_at else None

    def go_down(self, reason: StoredReason, now: datetime) -> None:
        """The first probe is at once, since one failed send may be that message's own trouble."""
        if self.down_since is None:
            self.down_since, self.reason, self.next_probe_at, self.probes = now, reason, now, 0

    def begin_probe(self, now: datetime) -> None:
        """Set the time of the next probe, which also keeps other workers from making this one."""
        self.probes += 1
        self.next_probe_at = now + pause_after(PROBE_BACKOFF, self.probes)

    def come_up(self) -> None:
        self.down_since = self.reason = self.next_probe_at = None

    def throttle(self, accepted: int, reason: str, now: datetime) -> None:
        """`accepted` is how many messages it took in this second before it refused one."""
        if self.rate(now) is None:
            self.throttled_since, self.refusing_since = now, None
        self.throttled_at, self.accepted_rate = now, max(1, accepted)
        self.refusing_since = None if accepted else self.refusing_since or now
        if self.refusing_since and now - self.refusing_since > _LONGEST_PAUSE:
            self.refusing_since = None
            self.go_down(reason, now)

    def rate(self, now: datetime) -> float | None:
        """Messages a second, going by its throttles. None if it has not had one lately."""
        if self.throttled_at is None or abs(now - self.throttled_at) > _THROTTLE_REMEMBERED:
            return None
        return self.accepted_rate * math.exp2(max(0, (now - self.throttled_at) / _RATE_DOUBLES_IN))
