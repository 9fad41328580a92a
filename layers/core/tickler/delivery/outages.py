"""Noticing that a channel is down, and probing it until it is back."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime, timedelta

from tickler.channels import errors
from tickler.channels.channel import Channel
from tickler.domain.channel_state import ChannelState
from tickler.domain.reason import StoredReason
from tickler.logs import log
from tickler.storage.store import Store, UnitOfWork
from tickler.storage.table import SYSTEM, Conflict, StorageError

# For this long a channel that was well is taken to be so, which spares a read for each send.
_TRUSTED_FOR = timedelta(seconds=1)


class Outages:
    """Keeps each channel's `ChannelState`."""

    def __init__(self, store: Store, channels: Mapping[str, Channel]) -> None:
        self._store = store
        self._channels = channels
        self._well_at: dict[str, datetime] = {}

    def state(self, channel: str) -> ChannelState:
        """A copy to read. A damaged record counts as none, so that it cannot stop a channel."""
        now, well = self._store.clock.now(), ChannelState(owner=SYSTEM, id=channel)
        if (well_at := self._well_at.get(channel)) and abs(now - well_at) < _TRUSTED_FOR:
            return well
        state = self._store.begin().get_if_readable(ChannelState, SYSTEM, channel) or well
        if not (state.down_since or state.setup_fault or state.rate(now)):
            self._well_at[channel] = now
        return state

    def update(self, channel: str, change: Callable[[ChannelState, datetime], None]) -> None:
        """Never raises: if this is lost, the next send finds out for itself."""

        def work(unit: UnitOfWork) -> None:
            stored = unit.get_if_readable(ChannelState, SYSTEM, channel)
            change(stored or unit.add(ChannelState(owner=SYSTEM, id=channel)), unit.now)

        with suppress(Conflict, StorageError):
            self._store.transact(work)
        self._well_at.pop(channel, None)

    def suspect(self, channel: str, reason: StoredReason) -> None:
        """Hold the channel's messages until a probe has shown that it works."""
        self.update(channel, lambda state, now: state.go_down(reason, now))

    def set_fault(self, channel: str, fault: str | None) -> None:
        def change(state: ChannelState, _: datetime) -> None:
            state.setup_fault = fault

        self.update(channel, change)

    def probe(self, unit: UnitOfWork, channel: str) -> None:
        def lease(unit: UnitOfWork) -> bool:
            state = unit.get(ChannelState, SYSTEM, channel)
            if not (state and state.next_probe_at and state.next_probe_at <= unit.now):
                return False
            state.begin_probe(unit.now)
            unit.enqueue_within_chain(state, state.probes)
            return True

        if not self._store.transact(lease, unit):
            return
        try:
            self._channels[channel].probe()
        except errors.SendError as error:
            if errors.blames_channel(error) or isinstance(error, errors.Throttled):
                self._still_down(channel, error)
                return
        log.info("channel_up", extra={"channel": channel})
        self.update(channel, lambda state, _: state.come_up())

    def _still_down(self, channel: str, error: errors.SendError) -> None:
        def keep_reason(state: ChannelState, _: datetime) -> None:
            state.reason = error.reason if state.down_since else None

        log.error("channel_down", extra={"channel": channel, "reason": error.reason})
        if isinstance(error, errors.Misconfigured):
            log.error("credential_error", extra={"provider": channel, "reason": error.reason})
        self.update(channel, keep_reason)
