"""The one way out. Each request to a provider is committed before it is made, and after."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from tickler.channels import errors
from tickler.channels.channel import SEND_TIMEOUT, Channel
from tickler.channels.events import StatusReport
from tickler.delivery import compose, unknown_sends
from tickler.delivery.presend_check import may_send
from tickler.delivery.reference import Reference
from tickler.delivery.send_context import SendContext, SendResult
from tickler.domain.address import Target
from tickler.domain.content import Parcel
from tickler.domain.outgoing import Attempt, Outgoing, State
from tickler.domain.reason import Reason
from tickler.domain.user import User
from tickler.logs import fault, log
from tickler.storage.store import Store, UnitOfWork

SEND_LEASE = 3 * SEND_TIMEOUT
# How long a message may sit in the provider's own queue before it is better not sent.
_VALIDITY = timedelta(hours=1)


@dataclass(frozen=True)
class SendClaim:
    """The right to make a message's latest attempt, once the unit has been committed."""

    unit: UnitOfWork
    message: Outgoing


class Outbox:
    def __init__(self, store: Store, channels: Mapping[str, Channel]) -> None:
        self._store = store
        self._channels = channels

    def claim(self, unit: UnitOfWork, message: Outgoing) -> SendClaim | None:
        """Decide again and, if it is to go now, lease it. Commit, then `deliver` the claim."""
        ctx = _send_context(unit, message)
        if ctx is None or not may_send(ctx):
            return None
        for attempt in message.doubts():
            attempt.advance("unknown")
        deadline = ctx.deadline
        overtaken = (
            deadline and unit.now >= deadline and message.attempts and not message.next_part()
        )
        if len(message.doubts()) > 1 + message.released:
            ctx.give_up(Reason(code="never_confirmed"))
        elif overtaken:
            ctx.give_up(Reason(code="overtaken_before_send"))
        elif self._prepare(ctx):
            message.attempts.append(Attempt(part=message.next_part() or 0, at=unit.now))
            message.state, message.next_run_at = State.SENDING, unit.now + SEND_LEASE
            unit.skip_enqueue(message)
            if ctx.delivers:
                ctx.delivers.run.attempts += 1
                unit.guard(ctx.delivers.job)
            return SendClaim(unit, message)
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
        owner, message_id = message.owner, message.id
        channel = message.parcel and self._channels.get(message.parcel.target.channel)
        if channel and (found := unknown_sends.look_up(unit, message, channel)):
            sent = Reference(owner, message_id, found.attempt)
            self._store.transact(partial(self._hear, sent, SendResult(found.provider_id)))
            unit = self._store.begin()
        self.deliver(self._store.transact(partial(self._claim_if_due, owner, message_id), unit))

    def report(self, status: StatusReport) -> None:
        if sent := Reference.read(status.reference):
            result = SendResult(status.provider_id, status.delivered, status.error)
            self._store.transact(partial(self._hear, sent, result, in_hand=False))
        else:
            log.warning("status_unmatched")

    def reaches(self, target: Target) -> bool:
        return target.channel in self._channels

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
        ready = message.next_run_at is not None and message.next_run_at <= unit.now
        if ready and in_hand:
            unit.skip_enqueue(message)
        return ready

    def _price(self, parcel: Parcel | None, attempt: Attempt) -> int:
        """An attempt from before the message was worded afresh may be at a part that is gone."""
        if parcel and parcel.parts and (channel := self._channels.get(parcel.target.channel)):
            return channel.cost(parcel.parts[min(attempt.part, len(parcel.parts) - 1)])
        return 0

    def _prepare(self, ctx: SendContext) -> bool:
        """Until some of it has gone, each attempt is worded and routed afresh."""
        message, user, now = ctx.message, ctx.user, ctx.unit.now
        begun = any(each.taken or (each.part and each.in_doubt) for each in message.attempts)
        if message.parcel and begun:
            unknown_sends.mark_repeat(message, message.parcel)
            return True
        channel = self._channels.get(message.target.channel)
        if channel is None:
            log.error("credential_error", extra={"provider": message.target.channel})
            ctx.give_up(Reason(code="channel_not_set_up", channel=message.target.channel))
            return False
        heard = None if message.window_closed else user.last_heard.get(channel.name)
        run = ctx.delivers.run if ctx.delivers else None
        content = compose.as_sent_now(message, user, run, now)
        try:
            message.parcel = channel.prepare(
                content, message.target, now - heard if heard else None
            )
        except errors.SendError as error:
            ctx.give_up(error.reason, permanent=True)
            return False
        if not message.parcel.parts:
            ctx.give_up(Reason(code="nothing_to_show"), permanent=True)
        return bool(message.parcel.parts)

    def _attempt(self, claim: SendClaim, sent: Reference) -> SendResult:
        message, now = claim.message, self._store.clock.now()
        attempt, parcel = message.attempts[sent.attempt], message.parcel
        if parcel is None or now + SEND_TIMEOUT > attempt.at + SEND_LEASE:
            # The message is another worker's by now, or would be before this send had ended.
            return SendResult(error=errors.TryLater("Tickler was held up"))
        try:
            provider_id = self._channels[parcel.target.channel].send(
                parcel.target,
                parcel.parts[attempt.part],
                reference=str(sent),
                valid_for=_VALIDITY,
            )
        except errors.SendError as error:
            fields = {"channel": parcel.target.channel, "reason": error.reason}
            log.warning("send_failed", extra=fields | {"job_id": message.job_id})
            return SendResult(error=error)
        except Exception as error:
            log.error("send_crashed", extra=fault(error))
            return SendResult(error=errors.OutcomeUnknown("sending was interrupted"))
        return SendResult(provider_id)


def _send_context(unit: UnitOfWork, message: Outgoing) -> SendContext | None:
    if user := unit.get(User, message.owner):
        return SendContext(unit, user, message)
    unit.delete(message)
    return None
