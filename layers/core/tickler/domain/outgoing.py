"""A message to send: first an entry of the outbox, then a line of the transcript."""

import hashlib
from datetime import datetime
from enum import StrEnum
from typing import ClassVar, Literal, Self

from pydantic import BaseModel

from tickler.domain.address import Target
from tickler.domain.content import Block, Content, Parcel, Part
from tickler.domain.lane import Lane
from tickler.domain.reason import StoredReason
from tickler.domain.record import Record, Wait, stamp
from tickler.domain.value import Instant

Purpose = Literal["reply", "run", "notice"]
Progress = Literal["sending", "unknown", "accepted", "failed", "delivered"]
# News arrives in any order, so an attempt only ever moves to the right.
_PROGRESS: tuple[Progress, ...] = ("sending", "unknown", "accepted", "failed", "delivered")
_WITHHELD = "(a private link)"


class State(StrEnum):
    QUEUED = "queued"
    SENDING = "sending"
    PARKED = "parked"
    SENT = "sent"
    DELIVERED = "delivered"
    UNCONFIRMED = "unconfirmed"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Attempt(BaseModel):
    """One request to the provider. It is committed before the request is made."""

    part: int
    at: Instant
    progress: Progress = "sending"
    provider_id: str | None = None
    unlisted: bool = False
    """It is in doubt, but the provider's list of what it took does not have it."""

    @property
    def refused(self) -> bool:
        """Whether the provider certainly never had it."""
        return self.progress == "failed" and self.provider_id is None

    @property
    def taken(self) -> bool:
        return self.progress in ("accepted", "delivered")

    @property
    def in_doubt(self) -> bool:
        return self.progress in ("sending", "unknown")

    def advance(self, progress: Progress) -> bool:
        """Move on to this state unless it is already passed, and say whether it moved."""
        if _PROGRESS.index(progress) <= _PROGRESS.index(self.progress):
            return False
        self.progress = progress
        return True


class Outgoing(Record):
    KIND: ClassVar = "out"

    purpose: Purpose
    target: Target
    heading: str = ""
    content: Content
    created_at: Instant
    answers: str | None = None
    """What the person wrote, for the transcript."""
    confidential: bool = False
    """It holds a private link, so the model is never shown it and it is blanked once closed."""
    urgent: bool = False
    """A notice that quiet hours do not hold."""
    quotes_another: bool = False
    """It holds words that another person wrote, which a model must not take for Tickler's."""
    job_id: str | None = None
    run: int | None = None
    """The run that this delivers or, for a notice, is about."""

    state: State = State.QUEUED
    reason: StoredReason | None = None
    """Why it ended as it did or, until then, what is holding it up."""
    next_run_at: Instant | None = None
    parcel: Parcel | None = None
    attempts: list[Attempt] = []
    first_try_at: Instant | None = None
    """When it was first free to go, which its deadline counts from."""
    failures: int = 0
    throttles: int = 0
    losses: int = 0
    """How often the provider took it, charged for it, and then reported that it had failed."""
    hops: int = 0
    """How many short waits it has had in a row."""
    window_closed: bool = False
    rerouted: bool = False
    despite_opt_out: bool = False
    """It goes even to someone who has opted out or is suspended."""
    released: bool = False
    """It was parked, and the person has since written."""
    cost: int = 0
    """The price of sending it, in millionths of a dollar."""
    model_cost: int = 0
    """What a reply took to write. A task's is on its run."""

    @classmethod
    def new(
        cls, owner: str, purpose: Purpose, target: Target, content: Content, now: datetime
    ) -> Self:
        return cls(
            owner=owner,
            id=cls.chat_prefix(target) + stamp(now),
            purpose=purpose,
            target=target,
            content=content,
            created_at=now,
            next_run_at=now,
        )

    @staticmethod
    def chat_prefix(target: Target) -> str:
        return hashlib.sha256(target.transcript.encode()).hexdigest()[:12] + "#"

    @property
    def wait(self) -> Wait | None:
        lane = Lane.INBOX if self.purpose == "reply" else Lane.WORK
        return Wait(lane, self.next_run_at) if self.next_run_at else None

    @property
    def arrived(self) -> bool:
        return self.state in (State.SENT, State.DELIVERED)

    @property
    def last_sent_at(self) -> datetime:
        return self.attempts[-1].at if self.attempts else self.created_at

    @property
    def route(self) -> str:
        """The channel that it was last tried on, which is another if its own fell back."""
        return (self.parcel.target if self.parcel else self.target).channel

    @property
    def begun(self) -> bool:
        """Whether some of its parts have gone, so that it can no longer be worded afresh."""
        return any(each.taken or (each.part and each.in_doubt) for each in self.attempts)

    @property
    def uncertain(self) -> bool:
        """Whether a part that the provider is not known to have may have gone through."""
        missing = self._missing_parts()
        return any(attempt.in_doubt and attempt.part in missing for attempt in self.attempts)

    def next_part(self) -> int | None:
        """The first part that the provider does not have; None once it has them all."""
        return min(self._missing_parts(), default=None)

    def doubts(self) -> list[Attempt]:
        """Attempts at the next part that may have gone through."""
        part = self.next_part()
        return [attempt for attempt in self.attempts if attempt.part == part and attempt.in_doubt]

    def all_delivered(self) -> bool:
        delivered = {attempt.part for attempt in self.attempts if attempt.progress == "delivered"}
        return self.parcel is not None and not self._parts_beyond(delivered)

    def begin_attempt(self, now: datetime, lease_until: datetime) -> None:
        """A refused attempt gives up its place, or a day of them would fill the record."""
        if self.attempts and self.attempts[-1].refused:
            self.attempts.pop()
        self.attempts.append(Attempt(part=self.next_part() or 0, at=now))
        self.state, self.next_run_at = State.SENDING, lease_until

    def start_afresh(self) -> None:
        """Give a parked message a whole new period of tries."""
        self.first_try_at, self.failures, self.throttles, self.losses = None, 0, 0, 0
        self.window_closed = self.rerouted = False

    def wait_until(self, moment: datetime) -> None:
        self.state, self.next_run_at = State.QUEUED, moment

    def close(self, state: State, reason: StoredReason | None = None) -> None:
        self.state, self.reason, self.next_run_at = state, reason, None
        if self.confidential:
            self.content = Content(blocks=(Block(text=_WITHHELD),))
            if self.parcel:
                blanks = (Part(text=_WITHHELD),) * len(self.parcel.parts)
                self.parcel = Parcel(target=self.parcel.target, parts=blanks)

    def _missing_parts(self) -> list[int]:
        return self._parts_beyond({attempt.part for attempt in self.attempts if attempt.taken})

    def _parts_beyond(self, done: set[int]) -> list[int]:
        """The parts that are not done, less any warning whose part is."""
        if not self.parcel:
            return [] if 0 in done else [0]
        return [
            number
            for number, part in enumerate(self.parcel.parts)
            if number not in done and not (part.warns_of_repeat and number + 1 in done)
        ]
