"""The one way out. Each request to a provider is committed before it is made, and after."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from tickler.channels import errors
from tickler.channels.channel import SEND_TIMEOUT, Channel
from tickler.channels.events import StatusReport
from tickler.delivery import compose, unknown_sends
from tickler.delivery.outages import Outages
from tickler.delivery.pacing import Pacer
from tickler.delivery.presend_check import may_send
from tickler.delivery.reference import Reference
from tickler.delivery.send_context import SendContext, SendResult
from tickler.domain.channel_state import ChannelState
from tickler.domain.content import Parcel
from tickler.domain.outgoing import Attempt, Outgoing
from tickler.domain.reason import Reason
from tickler.domain.user import User
from tickler.logs import fault, log
from tickler.storage.store import Store, UnitOfWork

SEND_LEASE = 3 * SEND_TIMEOUT
# How long a message may sit in the provider's own queue before it is better not sent.
_VALIDITY = timedelta(hours=1)
# Of a message that may or may not have arrived. A marked repeat is better than a lost dose.
_MAX_COPIES = 3
# Time for a probe to get its answer, before the messages that wait for it look again.
_AFTER_A_PROBE = timedelta(seconds=2)
_MAX_WAIT = timedelta(minutes=1)


@dataclass(frozen=True)
class SendClaim:
    """The right to make a message's latest attempt, once the unit has been committed."""

    unit: UnitOfWork
    message: Outgoing
    deadline: datetime
    channel_state: ChannelState


class Outbox:
    def __init__(
        self, store: Store, channels: Mapping[str, Channel], rates: Mapping[str, float]
    ) -> None:
        """`rates` holds the messages a second that the operator has set, by channel."""
        self._store = store
        self._channels = channels
        self._pacer = Pacer(store.table, rates)
        self.outages = Outages(store, channels)

    def claim(self, unit: UnitOfWork, message: Outgoing) -> SendClaim | None:
        """Decide again and, if it is to go now, lease it. Commit, then `deliver` the claim."""
        ctx = _send_context(unit, message)
        # A message for a channel that this process lacks is left for one that has it.
        if ctx is None or not self.reaches(message.target.channel) or not may_send(ctx):
            return None
        for attempt in message.doubts():
            attempt.advance("unknown")
        message.first_try_at = message.first_try_at or unit.now
        if sum(not each.unlisted for each in message.doubts()) >= _MAX_COPIES + message.released:
            ctx.give_up(Reason(code="never_confirmed"))
        elif unit.now >= ctx.deadline:
            ctx.give_up(message.reason or Reason(code="overtaken_before_send"))
        elif self._is_up(ctx, message.route) and (parcel := self._prepare(ctx)):
            state = self.outages.state(parcel.target.channel)
            if turn := self._pacer.take_turn(state, unit.now, urgent=ctx.urgent):
                ctx.wait_until(turn)
                return None
            message.parcel = parcel
            if message.begun:
                unknown_sends.mark_repeat(message, parcel)
            message.begin_attempt(unit.now, unit.now + SEND_LEASE)
            unit.skip_enqueue(message)
            if ctx.delivers:
                ctx.delivers.run.attempts += 1
                unit.guard(ctx.delivers.job)
            return SendClaim(unit, message, ctx.deadline, state)
        return None

    def deliver(self, claim: SendClaim | None) -> None:
        """Send part after part, until the message is out or has to wait."""
        while claim:
            message = claim.message
            sent = Reference(message.owner, message.id, len(message.attempts) - 1)
            result = self._attempt(claim, sent)
            if not self._store.transact(partial(self._hear, sent, result), claim.unit, brief=True):
                return
            claim = self._store.transact(partial(self._claim_if_due, message.owner, message.id))

    def resume(self, unit: UnitOfWork, message: Outgoing) -> None:
        """Take up a message that was waiting: for a retry, a hold or a dead sender's lease."""
        owner, message_id, route = message.owner, message.id, message.route
        can_ask = (
            message.doubts() and self.reaches(route) and not self.outages.state(route).down_since
        )
        if can_ask and (found := unknown_sends.look_up(unit, message, self._channels[route])):
            self._store.transact(partial(self._settle, message, found))
            unit = self._store.begin()
        self.deliver(self._store.transact(partial(self._claim_if_due, owner, message_id), unit))

    def report(self, status: StatusReport) -> None:
        if (sent := Reference.read(status.reference)) is None:
            log.warning("status_unmatched")
            return
        if isinstance(status.error, errors.Misconfigured):
            message = self._store.begin().get(Outgoing, sent.owner, sent.message_id)
            if message:
                self.outages.set_fault(message.route, status.error.reason)
        result = SendResult(status.provider_id, status.delivered, status.error)
        self._store.transact(partial(self._hear, sent, result, in_hand=False))

    def reaches(self, channel: str) -> bool:
        return channel in self._channels

    def _is_up(self, ctx: SendContext, channel: str) -> bool:
        """If not, the message is set to look again after the channel's next probe."""
        state, now = self.outages.state(channel), ctx.unit.now
        if state.next_probe_at:
            ctx.message.reason = state.reason
            # Should the probe itself be late, looking again at once would not help.
            ctx.wait_until(now + min(abs(state.next_probe_at - now), _MAX_WAIT) + _AFTER_A_PROBE)
        return state.next_probe_at is None

    def _settle(self, message: Outgoing, found: unknown_sends.Found, unit: UnitOfWork) -> None:
        if found.provider_id:
            sent = Reference(message.owner, message.id, found.attempt)
            self._hear(sent, SendResult(found.provider_id), unit)
        elif stored := unit.get(Outgoing, message.owner, message.id):
            for attempt in stored.attempts[found.attempt :][:1]:
                attempt.unlisted = True

    def _claim_if_due(self, owner: str, message_id: str, unit: UnitOfWork) -> SendClaim | None:
        message = unit.get(Outgoing, owner, message_id)
        if message and message.next_run_at and message.next_run_at <= unit.now:
            return self.claim(unit, message)
        return None

    def _hear(
        self, sent: Reference, result: SendResult, unit: UnitOfWork, *, in_hand: bool = True
    ) -> bool:
        """Say whether the message is ready for another attempt at once."""
        message = unit.get(Outgoing, sent.owner, sent.message_id)
        if message is None or sent.attempt >= len(message.attempts):
            return False
        if ctx := _send_context(unit, message):
            attempt = message.attempts[sent.attempt]
            ctx.hear(attempt, result, self._price(message.parcel, attempt))
            if isinstance(result.error, errors.Throttled) and ctx.urgent and message.next_run_at:
                self._pacer.expect_urgent(message.route, message.next_run_at)
        ready = message.next_run_at is not None and message.next_run_at <= unit.now
        if ready and in_hand:
            unit.skip_enqueue(message)
        return ready

    def _price(self, parcel: Parcel | None, attempt: Attempt) -> int:
        """An attempt from before the message was worded afresh may be at a part that is gone."""
        if parcel and parcel.parts and (channel := self._channels.get(parcel.target.channel)):
            return channel.cost(parcel.parts[min(attempt.part, len(parcel.parts) - 1)])
        return 0

    def _prepare(self, ctx: SendContext) -> Parcel | None:
        """Until some of it has gone, each attempt is worded and routed afresh."""
        message, user, now = ctx.message, ctx.user, ctx.unit.now
        if message.parcel and message.begun:
            return message.parcel
        channel = self._channels[message.target.channel]
        heard = None if message.window_closed else user.last_heard.get(channel.name)
        content = compose.as_sent_now(ctx)
        try:
            if message.rerouted:
                parcel = channel.reroute(content, message.target)
            else:
                parcel = channel.prepare(content, message.target, now - heard if heard else None)
        except errors.SendError as error:
            ctx.give_up(error.reason, permanent=True)
            return None
        if not parcel.parts:
            ctx.give_up(Reason(code="nothing_to_show"), permanent=True)
        return parcel if parcel.parts else None

    def _attempt(self, claim: SendClaim, sent: Reference) -> SendResult:
        message, now = claim.message, self._store.clock.now()
        attempt, parcel = message.attempts[sent.attempt], message.parcel
        if parcel is None or now + SEND_TIMEOUT > attempt.at + SEND_LEASE:
            # The message is another worker's by now, or would be before this send had ended.
            return SendResult(error=errors.TryLater("Tickler was held up"))
        channel = parcel.target.channel
        try:
            provider_id = self._channels[channel].send(
                parcel.target,
                parcel.parts[attempt.part],
                reference=str(sent),
                valid_for=min(_VALIDITY, claim.deadline - now),
            )
        except errors.SendError as error:
            fields = {"channel": channel, "reason": error.reason, "job_id": message.job_id}
            log.warning("send_failed", extra=fields)
            self._tell_other_workers(channel, error)
            return SendResult(error=error)
        except Exception as error:
            log.error("send_crashed", extra=fault(error))
            return SendResult(error=errors.OutcomeUnknown("sending was interrupted"))
        if self._pacer.rate(claim.channel_state, now):
            self._pacer.count_accepted(channel, now)
        if claim.channel_state.setup_fault:
            self.outages.set_fault(channel, None)
        return SendResult(provider_id)

    def _tell_other_workers(self, channel: str, error: errors.SendError) -> None:
        if isinstance(error, errors.Throttled):
            accepted = self._pacer.count_throttled(channel, self._store.clock.now())
            self.outages.update(
                channel, lambda state, now: state.throttle(accepted, error.reason, now)
            )
        elif errors.blames_channel(error):
            self.outages.suspect(channel, error.reason)
        if isinstance(error, errors.Misconfigured):
            self.outages.set_fault(channel, error.reason)


def _send_context(unit: UnitOfWork, message: Outgoing) -> SendContext | None:
    if user := unit.get(User, message.owner):
        return SendContext(unit, user, message)
    unit.delete(message)
    return None
