"""What follows from an attempt's result, whether the send, a callback or a look-up gave it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from tickler.channels import errors
from tickler.channels.events import RoomMoved
from tickler.delivery import notices, rooms
from tickler.delivery.run_context import RunContext, run_context_of
from tickler.domain.outgoing import Attempt, Outgoing, State
from tickler.domain.reason import StoredReason
from tickler.domain.retry import NOTICE_BACKOFF, SEND_BACKOFF, next_try
from tickler.domain.run import Outcome
from tickler.domain.user import User
from tickler.logs import log
from tickler.storage.store import UnitOfWork

# Time for a status callback to settle an unknown outcome, before anything is sent again.
CALLBACK_WAIT = timedelta(seconds=10)
# Lambda cuts a chain of about 16 queue hops.
_MAX_THROTTLES = 10
_PERMANENT = (errors.Unreachable, errors.Rejected, errors.WindowClosed)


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
    def deadline(self) -> datetime | None:
        """No retry is made once the next occurrence is due."""
        return self.delivers.run.following_at if self.delivers else None

    def hear(self, attempt: Attempt, result: SendResult, price: int) -> None:
        attempt.provider_id = attempt.provider_id or result.provider_id
        was_taken = attempt.taken
        if isinstance(result.error, errors.OutcomeUnknown):
            if attempt.advance("unknown") and self._in_flight(attempt):
                self.message.wait_until(self.unit.now + CALLBACK_WAIT)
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
            self.delivers.end(outcome, reason, tell_later=permanent)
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
            whole = notices.notify(self.unit, self.user, message.target, message.content)
            notices.park(self.user, whole)
        delivered = message.all_delivered()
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
        elif isinstance(error, errors.WindowClosed) and not message.window_closed:
            message.window_closed = True
            for other in message.attempts:
                other.advance("failed")
            self._try_again(self.unit.now)
        elif retry := self._next_try(error):
            if message.state is not State.SENDING or self._in_flight(attempt):
                self._try_again(retry)
        else:
            self.give_up(error.reason, permanent=isinstance(error, _PERMANENT))

    def _next_try(self, error: errors.SendError) -> datetime | None:
        message, now = self.message, self.unit.now
        retry_after = error.retry_after if isinstance(error, errors.TryLater) else None
        obliging = isinstance(error, errors.Throttled | errors.Moved)
        if obliging and message.throttles < _MAX_THROTTLES:
            if isinstance(error, errors.Moved):
                message.throttles += 1
                return now
            if retry_after is not None:
                # A crowd that was told to wait the same time has to come back spread out.
                pause = [retry_after * 1.5**message.throttles]
                message.throttles += 1
                return next_try(pause, 1, now, retry_after=retry_after, before=self.deadline)
        patient = message.purpose == "notice" and not message.released
        if isinstance(error, _PERMANENT) or not (patient or isinstance(error, errors.TryLater)):
            return None
        message.failures += 1
        backoff = NOTICE_BACKOFF if patient else SEND_BACKOFF
        return next_try(
            backoff, message.failures, now, retry_after=retry_after, before=self.deadline
        )

    def _try_again(self, moment: datetime) -> None:
        self.message.wait_until(moment)
        if self.delivers:
            self.delivers.reopen()

    def _learn_from(self, error: errors.SendError) -> None:
        message = self.message
        route = message.parcel.target if message.parcel else message.target
        if isinstance(error, errors.OptedOut):
            self.user.opt_out()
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
