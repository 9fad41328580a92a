"""The one way out. Each request to a provider is committed before it is made, and after."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from tickler.channels import errors
from tickler.channels.channel import SEND_TIMEOUT, Channel
from tickler.channels.events import StatusReport
from tickler.delivery import compose
from tickler.delivery.clearance import cleared
from tickler.delivery.settle import News, Settlement
from tickler.domain.content import Parcel, Part
from tickler.domain.outgoing import Attempt, Outgoing, State
from tickler.domain.user import User
from tickler.logs import fault, log
from tickler.storage.store import Store, Unit

SEND_LEASE = 3 * SEND_TIMEOUT
# How long a message may sit in the provider's own queue before it is better not sent.
_VALIDITY = timedelta(hours=1)
_MESSAGES_COMPARED = 100
_REPEAT_PART = Part(text="Possible repeat: you may have had the next part already.")


@dataclass(frozen=True)
class Claim:
    """The right to make a message's latest attempt, once the unit has been committed."""

    unit: Unit
    message: Outgoing


class Outbox:
    def __init__(self, store: Store, channels: Mapping[str, Channel]) -> None:
        self._store = store
        self._channels = channels

    def claim(self, unit: Unit, message: Outgoing) -> Claim | None:
        """Decide again and, if it is to go now, lease it. Commit, then `deliver` the claim."""
        settlement = _settlement(unit, message)
        if settlement is None or not cleared(settlement):
            return None
        for attempt in message.doubts():
            attempt.advance("unknown")
        deadline = settlement.deadline
        overtaken = (
            deadline and unit.now >= deadline and message.attempts and not message.next_part()
        )
        if len(message.doubts()) > 1 + message.released:
            settlement.give_up("the provider never confirmed it")
        elif overtaken:
            settlement.give_up("it could not be sent before its next time")
        elif self._prepare(settlement):
            message.attempts.append(Attempt(part=message.next_part() or 0, at=unit.now))
            message.state, message.next_run_at = State.SENDING, unit.now + SEND_LEASE
            unit.keep(message)
            if settlement.delivers:
                settlement.delivers.run.attempts += 1
                unit.guard(settlement.delivers.job)
            return Claim(unit, message)
        return None

    def deliver(self, claim: Claim | None) -> None:
        """Send part after part, until the message is out or has to wait."""
        while claim:
            owner, message_id = claim.message.owner, claim.message.id
            number = len(claim.message.attempts) - 1
            news = self._attempt(claim, number)
            if news is None:
                return
            hear = partial(self._hear, owner, message_id, number, news)
            if not self._store.transact(hear, claim.unit):
                return
            claim = self._store.transact(partial(self._claim_if_due, owner, message_id))

    def resume(self, unit: Unit, message: Outgoing) -> None:
        """Take up a message that was waiting: for a retry, a hold or a dead sender's lease."""
        owner, message_id = message.owner, message.id
        if provider_id := self._look_for(unit, message):
            number = max(n for n, attempt in enumerate(message.attempts) if attempt.in_doubt)
            self._store.transact(partial(self._hear, owner, message_id, number, News(provider_id)))
            unit = self._store.begin()
        self.deliver(self._store.transact(partial(self._claim_if_due, owner, message_id), unit))

    def report(self, status: StatusReport) -> None:
        try:
            owner, message_id, number = json.loads(urlsafe_b64decode(status.reference + "=="))
        except (ValueError, TypeError):
            log.warning("status_unmatched")
            return
        news = News(status.provider_id, status.delivered, status.error)
        self._store.transact(partial(self._hear, owner, message_id, number, news, in_hand=False))

    def _claim_if_due(self, owner: str, message_id: str, unit: Unit) -> Claim | None:
        message = unit.get(Outgoing, owner, message_id)
        if message and message.next_run_at and message.next_run_at <= unit.now:
            return self.claim(unit, message)
        return None

    def _hear(
        self, owner: str, message_id: str, number: int, news: News, unit: Unit, in_hand: bool = True
    ) -> bool:
        """Say whether the message is ready for another attempt at once."""
        message = unit.get(Outgoing, owner, message_id)
        if (
            not message
            or not message.parcel
            or not message.parcel.parts
            or number >= len(message.attempts)
        ):
            return False
        if settlement := _settlement(unit, message):
            attempt, parcel = message.attempts[number], message.parcel
            channel = self._channels.get(parcel.target.channel)
            price = (
                channel.cost(parcel.parts[min(attempt.part, len(parcel.parts) - 1)])
                if channel
                else 0
            )
            settlement.hear(attempt, news, price)
        ready = message.next_run_at is not None and message.next_run_at <= unit.now
        if ready and in_hand:
            unit.keep(message)
        return ready

    def _prepare(self, settlement: Settlement) -> bool:
        """Until some of it has gone, each attempt is worded and routed afresh."""
        message, user, now = settlement.message, settlement.user, settlement.unit.now
        if message.parcel and any(attempt.taken for attempt in message.attempts):
            _mark_repeat(message, message.parcel)
            return True
        channel = self._channels.get(message.target.channel)
        if channel is None:
            log.error("credential_error", extra={"provider": message.target.channel})
            settlement.give_up(f"{message.target.channel} is not set up")
            return False
        heard = None if message.window_closed else user.last_heard.get(channel.name)
        run = settlement.delivers.run if settlement.delivers else None
        content = compose.as_sent_now(message, user, run, now)
        try:
            message.parcel = channel.prepare(
                content, message.target, now - heard if heard else None
            )
        except errors.SendError as error:
            settlement.give_up(error.reason, permanent=True)
            return False
        if not message.parcel.parts:
            settlement.give_up("it had no text that this channel can show", permanent=True)
        return bool(message.parcel.parts)

    def _attempt(self, claim: Claim, number: int) -> News | None:
        message, now = claim.message, self._store.clock.now()
        attempt, parcel = message.attempts[number], message.parcel
        if parcel is None or now + SEND_TIMEOUT > attempt.at + SEND_LEASE:
            return None  # This worker stalled, and the message is about to be another's.
        reference = urlsafe_b64encode(json.dumps([message.owner, message.id, number]).encode())
        try:
            provider_id = self._channels[parcel.target.channel].send(
                parcel.target,
                parcel.parts[attempt.part],
                reference=reference.decode().rstrip("="),
                valid_for=_VALIDITY,
            )
        except errors.SendError as error:
            fields = {"channel": parcel.target.channel, "reason": error.reason}
            log.warning("send_failed", extra=fields | {"job_id": message.job_id})
            return News(error=error)
        except Exception as error:
            log.error("send_crashed", extra=fault(error))
            return News(error=errors.OutcomeUnknown("sending was interrupted"))
        return News(provider_id)

    def _look_for(self, unit: Unit, message: Outgoing) -> str | None:
        """Ask the provider about an attempt in doubt, without mistaking a twin message for it."""
        doubts, parcel = message.doubts(), message.parcel
        if not doubts or not parcel or parcel.target.channel not in self._channels:
            return None
        part = parcel.parts[doubts[-1].part]
        found = self._channels[parcel.target.channel].find_sent(parcel.target, part, doubts[-1].at)
        if not found:
            return None
        chat = Outgoing.chat_prefix(message.target)
        recent = unit.find(
            Outgoing, message.owner, chat, newest_first=True, limit=_MESSAGES_COMPARED
        )
        twins = (m for m in recent if m is not message and m.parcel and part in m.parcel.parts)
        if any(attempt.in_doubt for twin in twins for attempt in twin.attempts):
            return None
        known = {attempt.provider_id for each in recent for attempt in each.attempts}
        return next((provider_id for provider_id in found if provider_id not in known), None)


def _settlement(unit: Unit, message: Outgoing) -> Settlement | None:
    if user := unit.get(User, message.owner):
        return Settlement(unit, user, message)
    unit.delete(message)
    return None


def _mark_repeat(message: Outgoing, parcel: Parcel) -> None:
    """A part in the middle has no room for a caution, so one goes before it on its own."""
    doubts = message.doubts()
    if not doubts or _REPEAT_PART in parcel.parts[max(0, doubts[0].part - 1) : doubts[0].part + 1]:
        return
    at = doubts[0].part
    parts = (*parcel.parts[:at], _REPEAT_PART, *parcel.parts[at:])
    message.parcel = parcel.model_copy(update={"parts": parts})
    for attempt in message.attempts:
        attempt.part += attempt.part >= at
