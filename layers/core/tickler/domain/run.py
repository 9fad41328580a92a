"""One occurrence of a job, from its due time to its outcome."""

from datetime import date, datetime
from enum import StrEnum
from typing import ClassVar, Literal

from tickler.domain.address import Target
from tickler.domain.content import Block
from tickler.domain.lane import Lane
from tickler.domain.reason import StoredReason
from tickler.domain.record import Record, Wait
from tickler.domain.spans import Span
from tickler.domain.value import Instant, Value
from tickler.recurrence.calendar_events import Event

Cause = Literal["schedule", "snooze", "repeat", "trigger", "preview"]
Stage = Literal["decide", "generate", "deliver"]


class Outcome(StrEnum):
    PENDING = "pending"
    SENT = "sent"
    DELIVERED = "delivered"
    UNCONFIRMED = "unconfirmed"
    SILENT = "silent"
    FAILED = "failed"
    SKIPPED_MUTED = "skipped_muted"
    SKIPPED_LATE = "skipped_late"
    SKIPPED_OVERLAP = "skipped_overlap"
    SKIPPED_BUDGET = "skipped_budget"
    SKIPPED_BY_USER = "skipped_by_user"

    @property
    def arrived(self) -> bool:
        return self in (Outcome.SENT, Outcome.DELIVERED)

    @property
    def went_wrong(self) -> bool:
        return self in (Outcome.FAILED, Outcome.UNCONFIRMED)

    @property
    def skipped(self) -> bool:
        return self.startswith("skipped")


class Memory(Value):
    """What a task carries from one run to the next."""

    learnings: str = ""
    last_message: str = ""
    private: bool = False
    """Private data may be in it, so the runs that read it compose no addresses."""
    run: int | None = None
    """The run that wrote it."""


class Done(Value):
    """A person's word that they did something."""

    at: Instant
    said_at: Instant
    is_timed: bool = True
    """False if they gave only the day, so that `at` is any time in it."""
    by_assignee: bool = False
    """It is the word of the room's member whom it was set for, and not of the job's owner."""


class Run(Record):
    KIND: ClassVar = "run"

    job_id: str
    sequence: int
    cause: Cause
    due_at: Instant
    opened_at: Instant
    following_at: Instant | None = None
    """The occurrence after this one. No retry, hold or repeat goes past it."""
    course_day: date | None = None
    """The date whose step it is, which a later change of time zone must not alter."""
    previous: int | None = None
    """The run of the occurrence before this one."""
    original: int | None = None
    """The run that this one snoozes or repeats."""
    first_due_at: Instant | None = None
    """When its occurrence was due, if this run only brings that up again."""
    recently_done: Done | None = None
    """An extra or very late "done" that its message must mention, lest it cause a second dose."""
    events: tuple[Event, ...] = ()
    """What it warns of, if its job follows a calendar."""
    repeat: int = 0
    missed: int = 0
    """How many due times a `skipped_late` run stands for. `due_at` is the first of them."""
    checks: int = 0
    """If a watch found no change without the model, how many runs in a row have, up to this one."""
    target: Target | None = None
    """Where a preview goes, in place of the job's own target."""
    overrides_pause: bool = False
    overrides_mutes: tuple[Span, ...] = ()
    """What was already in force when the person asked for this run. Only later ones stop it."""

    stage: Stage = "decide"
    outcome: Outcome = Outcome.PENDING
    reason: StoredReason | None = None
    attempts: int = 0
    held: bool = False
    next_run_at: Instant | None = None
    started_at: Instant | None = None
    ended_at: Instant | None = None
    done: Done | None = None
    done_at: Instant | None = None
    """What format 1 had for `done`. It counts only while the job's `done_occurrence` covers it."""
    cost: int = 0
    """Model calls and messages, in millionths of a dollar."""

    result: tuple[Block, ...] = ()
    """What a task wrote."""
    memory: Memory | None = None
    """What the job should remember, once the result has arrived."""
    replaced_memory: Memory | None = None
    finishes_job: bool = False
    mentions_missed: int = 0

    @staticmethod
    def id_of(job_id: str, sequence: int) -> str:
        return f"{job_id}#{sequence:010d}"

    @property
    def wait(self) -> Wait | None:
        lane = Lane.TASKS if self.stage == "generate" else Lane.WORK
        return Wait(lane, self.next_run_at) if self.next_run_at else None

    @property
    def by_hand(self) -> bool:
        return self.cause in ("trigger", "preview")

    @property
    def asked_for(self) -> bool:
        return self.by_hand or self.cause == "snooze"

    @property
    def occurrence(self) -> int:
        return self.sequence if self.original is None else self.original

    @property
    def occurrence_at(self) -> datetime:
        return self.first_due_at or self.due_at

    @property
    def generating(self) -> bool:
        return self.stage == "generate" and self.outcome is Outcome.PENDING

    def end(self, outcome: Outcome, reason: StoredReason | None, now: datetime) -> None:
        self.outcome, self.reason, self.next_run_at = outcome, reason, None
        self.ended_at = self.ended_at or now
