"""What follows from an attempt's result, whether the send, a callback or a look-up gave it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from tickler.channels import errors
from tickler.channels.events import RoomMoved
from tickler.delivery import notices, rooms
from tickler.delivery.run_context import RunContext, run_context_of
from tickler.domain.outgoing import Attempt, Outgoing, State
from tickler.domain.reason import StoredReason
from tickler.domain.retry import (
    MISCONFIGURED_BACKOFF,
    NOTICE_PERIOD,
    SEND_BACKOFF,
    SEND_PERIOD,
    THROTTLE_BACKOFF,
    pause_after,
    send_deadline,
)
from tickler.domain.run import Outcome
from tickler.domain.user import User
from tickler.logs import log
from tickler.storage.people import notify
from tickler.storage.store import MAX_HOPS, UnitOfWork

# Time for a status callback to settle an unknown outcome, before anything is sent again.
_CALLBACK_WAITS = tuple(timedelta(seconds=seconds) for seconds in (10, 60, 300))
# Before the one retry of what a phone did not get. A notice can wait for the phone to come back.
_AFTER_A_LOSS, _AFTER_A_LOST_NOTICE = timedelta(minutes=2), timedelta(hours=4)
# The rest of a message that has begun to arrive is worth a little more time.
_TIME_TO_FINISH = timedelta(minutes=5)
# A tick comes each minute, and finds what waits this long in good time.
_LEFT_TO_A_TICK = timedelta(seconds=55)
_MAX_MOVES = 10
_PERMANENT = (errors.Unreachable, errors.Rejected, errors.WindowClosed, errors.TemplateRefused)


@dataclass(frozen=True)
class SendResult:
    provider_id: str | None = None
    delivered: bool = False
    error: errors.SendError | None = None


class SendContext:
    """One message, with its person and its run, inside one unit."""

    def __init__(self, unit: UnitOfWork, user: User, message: Outgoing) -> None:
        self.unit = unit
        self.user = user
        self.message = message
        self.about: RunContext | None = run_context_of(unit, message)
        self.delivers = self.about if message.purpose == "run" else None

    @property
    def deadline(self) -> datetime:
        message = self.message
        first_try = message.first_try_at or self.unit.now
        if self.delivers is None:
            return first_try + (NOTICE_PERIOD if message.purpose == "notice" else SEND_PERIOD)
        deadline = send_deadline(self.delivers.job, self.delivers.run, first_try)
        return deadline + _TIME_TO_FINISH if message.next_part() else deadline

    @property
    def urgent(self) -> bool:
        """Whether it goes ahead of other messages when its channel is paced."""
        if job := self.delivers and self.delivers.job:
            return job.urgent or job.until_done is not None
        return self.message.purpose == "reply"

    def wait_until(self, moment: datetime) -> None:
        """Come back then, or at the deadline if that is sooner."""
        message, now = self.message, self.unit.now
        message.wait_until(max(now, min(moment, self.deadline)))
        if self.delivers:
            self.delivers.run.reason = message.reason
        is_long = moment - now >= _LEFT_TO_A_TICK
        message.hops = MAX_HOPS + 1 if is_long else message.hops % (MAX_HOPS + 1) + 1
        self.unit.enqueue_within_chain(message, message.hops)

    def hear(self, attempt: Attempt, result: SendResult, price: int) -> None:
        attempt.provider_id = attempt.provider_id or result.provider_id
        was_taken = attempt.taken
        if isinstance(result.error, errors.OutcomeUnknown):
            if attempt.advance("unknown") and self._in_flight(attempt):
                doubts = min(len(self.message.doubts()), len(_CALLBACK_WAITS))
                self.message.reason = result.error.reason
                self.wait_until(self.unit.now + _CALLBACK_WAITS[max(0, doubts - 1)])
        elif result.error:
            if attempt.advance("failed"):
                self._failed(attempt, result.error)
        elif attempt.advance("delivered" if result.delivered else "accepted"):
            self._taken(attempt, 0 if was_taken else price)

    def give_up(self, reason: StoredReason, *, permanent: bool = False) -> None:
        message = self.message
        in_doubt = message.uncertain
        if message.purpose == "notice" and not message.released:
            notices.park(self.user, message)
            return
        message.close(State.UNCONFIRMED if in_doubt else State.FAILED, reason)
        if self.delivers:
            outcome = Outcome.UNCONFIRMED if in_doubt else Outcome.FAILED
            too_late = self.unit.now >= self.deadline
            self.delivers.end(outcome, reason, tell_later=permanent, too_late=too_late)
        else:
            cause = reason if isinstance(reason, str) else reason.code
            log.error("message_failed", extra={"purpose": message.purpose, "reason": cause})

    def _in_flight(self, attempt: Attempt) -> bool:
        return self.message.state is State.SENDING and attempt is self.message.attempts[-1]

    def _taken(self, attempt: Attempt, price: int) -> None:
        message = self.message
        message.cost += price
        if self.delivers:
            self.delivers.run.cost += price
        if message.next_part() is not None:
            if self._in_flight(attempt):
                message.wait_until(self.unit.now)
            return
        abridged = message.parcel is not None and message.parcel.abridged
        if abridged and not (message.arrived or message.confidential):
            whole = notify(self.unit, self.user, message.target, message.content)
            notices.park(self.user, whole)
        if delivered := message.all_delivered():
            self.user.bounces.pop(str(message.target), None)
        message.close(State.DELIVERED if delivered else State.SENT)
        if self.delivers:
            self.delivers.end(Outcome.DELIVERED if delivered else Outcome.SENT)

    def _failed(self, attempt: Attempt, error: errors.SendError) -> None:
        message = self.message
        self._learn_from(error)
        latest = message.attempts[-1]
        superseded = latest.part == attempt.part and latest.progress == "sending"
        ended = message.state in (State.FAILED, State.CANCELLED, State.PARKED)
        if superseded or ended or message.next_part() is None:
            return
        if message.confidential and message.next_run_at is None:
            self.give_up(error.reason)  # Its text is gone, and the person can ask again.
        elif self._takes_another_route(error):
            for other in message.attempts:
                other.advance("failed")
            self._try_again(self.unit.now)
        elif retry := self._next_try(attempt, error):
            if message.state is not State.SENDING or self._in_flight(attempt):
                message.reason = error.reason
                self._try_again(retry)
        else:
            if isinstance(error, errors.Undelivered) and self.delivers:
                self.user.bounced(message.target, error.reason, self.unit.now)
            self.give_up(error.reason, permanent=isinstance(error, _PERMANENT))

    def _takes_another_route(self, error: errors.SendError) -> bool:
        message = self.message
        if isinstance(error, errors.WindowClosed) and not message.window_closed:
            message.window_closed = True
        elif isinstance(error, errors.TemplateRefused) and not message.rerouted:
            message.rerouted = True
        else:
            return False
        return True

    def _next_try(self, attempt: Attempt, error: errors.SendError) -> datetime | None:
        """A refusal uses up nothing. What was taken and then lost is billed, and gets one retry."""
        message, now = self.message, self.unit.now
        if isinstance(error, _PERMANENT) or now >= self.deadline:
            return None
        if attempt.provider_id or isinstance(error, errors.Undelivered):
            message.losses += 1
            can_wait = message.purpose == "notice" and not message.urgent
            pause = _AFTER_A_LOST_NOTICE if can_wait else _AFTER_A_LOSS
            return now + min(pause, (self.deadline - now) / 2) if message.losses == 1 else None
        if isinstance(error, errors.Moved):
            message.failures += 1
            return now if message.failures <= _MAX_MOVES else None
        if isinstance(error, errors.Throttled):
            message.throttles += 1
            pause = pause_after(THROTTLE_BACKOFF, message.throttles)
        else:
            message.failures += 1
            backoff = SEND_BACKOFF if isinstance(error, errors.TryLater) else MISCONFIGURED_BACKOFF
            pause = pause_after(backoff, message.failures)
        asked = error.retry_after if isinstance(error, errors.TryLater) else None
        return now + max(pause, asked or pause)

    def _try_again(self, moment: datetime) -> None:
        if self.delivers:
            self.delivers.reopen()
        self.wait_until(moment)

    def _learn_from(self, error: errors.SendError) -> None:
        message = self.message
        route = message.parcel.target if message.parcel else message.target
        if isinstance(error, errors.OptedOut):
            notices.set_opted_out(self.unit, self.user, True)
        elif isinstance(error, errors.Unreachable):
            self.user.unreachable[str(route)] = error.reason
        elif isinstance(error, errors.Misconfigured):
            fields = {"provider": route.channel, "reason": error.reason}
            self.unit.afterwards(lambda: log.error("credential_error", extra=fields))
        elif isinstance(error, errors.Moved):
            self._follow(error.chat)

    def _follow(self, chat: str) -> None:
        message = self.message
        former = message.target
        message.target = former.model_copy(update={"chat": chat})
        if message.parcel:
            message.parcel = message.parcel.model_copy(update={"target": message.target})
        room = message.target.model_copy(update={"thread": None})
        rooms.move_jobs(RoomMoved(former, room), message.owner, self.unit)
