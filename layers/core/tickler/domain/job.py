"""A reminder or a task, and how its due times become runs."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import ClassVar, Literal

from tickler.domain.address import Address, Target
from tickler.domain.lane import Lane
from tickler.domain.record import Undoable, Wait
from tickler.domain.run import Cause, Memory, Outcome, Run
from tickler.domain.user import QuietHours
from tickler.domain.value import Instant, Span, Value
from tickler.recurrence.schedule import Schedule

Kind = Literal["reminder", "task"]
DeliveryMode = Literal["channel", "dm"]

# Up to this, a delivery counts as on time. After it, a late dose must not look current.
ON_TIME = timedelta(minutes=5)


class Status(StrEnum):
    ACTIVE = "active"
    PAUSED = "paused"
    COMPLETED = "completed"
    FAILED = "failed"
    SKIPPED_MUTED = "skipped_muted"
    DELETED = "deleted"


class UntilDone(Value):
    gap: timedelta = timedelta(minutes=15)
    repeats: int = 4


class Job(Undoable):
    KIND: ClassVar = "job"
    EDITABLE: ClassVar = {
        *("prompt", "reworded", "schedule", "set_despite", "status", "delivery_mode", "may_share"),
        *("notify_here", "urgent", "until_done", "late_limit", "mutes", "skips", "snooze", "done"),
        "memory",
    }

    user_request: str
    reworded: bool = False
    """The job has been edited since, so that `user_request` no longer describes it."""
    prompt: str
    kind: Kind
    watch: bool = False
    schedule: Schedule
    set_despite: QuietHours | None = None
    """The quiet hours that the person had when they chose this schedule."""
    status: Status = Status.ACTIVE
    created_at: Instant
    updated_at: Instant

    requester: Address
    asked_in: Target
    delivery_mode: DeliveryMode = "channel"
    may_share: bool = False
    """The owner has confirmed that their private connections may be read for a shared room."""
    notify_here: bool = False
    urgent: bool = False
    until_done: UntilDone | None = None
    late_limit: timedelta | None = None
    mutes: tuple[Span, ...] = ()
    skips: tuple[Span, ...] = ()
    snooze: int | None = None
    """The snoozed run that still counts. A newer snooze replaces an older."""
    done: int = 0
    """The latest occurrence that has been marked done."""
    memory: Memory = Memory()

    next_run_at: Instant | None = None
    last_run_at: Instant | None = None
    counted_to: Instant | None = None
    """The latest due time that has been accounted for, even if as missed."""
    run_count: int = 0
    missed: int = 0
    """Due times lost to an outage that the person has not yet heard about."""
    sequence: int = 0
    latest_occurrence: int | None = None
    latest_run: int | None = None
    """Snoozes and repeats count here too. The end of this run is the end of a one-off."""
    opened: list[Run] = []
    """Runs that are not yet records of their own. An edit leaves them here for the engine, so
    that changing every job is one write for each, whatever is due at that moment."""

    @property
    def wait(self) -> Wait | None:
        until = self.opened[0].due_at if self.opened else self.next_run_at
        return Wait(Lane.WORK, until) if until else None

    @property
    def lasting(self) -> bool:
        return self.live

    @property
    def live(self) -> bool:
        return self.status in (Status.ACTIVE, Status.PAUSED)

    @property
    def words(self) -> str:
        return self.prompt if self.reworded else self.user_request

    @property
    def target(self) -> Target:
        if self.asked_in.shared and self.delivery_mode == "dm":
            return self.requester.private_chat
        return self.asked_in

    @property
    def insistent(self) -> bool:
        """Neither quiet hours nor muting everything touches it."""
        return self.urgent or self.until_done is not None or self.target.shared

    def silenced_at(self, moment: datetime) -> bool:
        return self.status is Status.PAUSED or any(moment in span for span in self.mutes)

    def mute_in_force(self, now: datetime) -> Span | None:
        """The mute that holds now or, failing that, the next to come."""
        return next((span for span in self.mutes if span.end > now), None)

    def due_times(self, after: datetime) -> Iterator[datetime]:
        return (each.astimezone(UTC) for each in self.schedule.occurrences(after))

    def next_delivery(self) -> datetime | None:
        """The next due time that is neither muted nor skipped."""
        due = self.next_run_at
        while due and (span := next((s for s in self.mutes + self.skips if due in s), None)):
            due = self.schedule.next_after(span.end - timedelta(microseconds=1))
        return due

    def new_run(self, cause: Cause, due_at: datetime, now: datetime) -> Run:
        self.sequence += 1
        run = Run(
            owner=self.owner,
            id=Run.id_of(self.id, self.sequence),
            job_id=self.id,
            sequence=self.sequence,
            cause=cause,
            due_at=due_at,
            opened_at=now,
            next_run_at=due_at,
        )
        if not run.by_hand:
            self.latest_run = run.sequence
        if run.asked_for:
            run.overrides_pause, run.overrides_mutes = self.status is Status.PAUSED, self.mutes
        return run

    def run_again(self, earlier: Run, cause: Cause, due_at: datetime, now: datetime) -> Run:
        run = self.new_run(cause, due_at, now)
        run.original, run.result = earlier.occurrence, earlier.result
        if cause == "repeat":
            run.repeat = earlier.repeat + 1
        if self.next_run_at and self.next_run_at > due_at:
            run.following_at = self.next_run_at
        return run

    def next_repeat(self, run: Run) -> datetime | None:
        """When an until-done reminder comes again after this run; None if it then gives up."""
        if not self.until_done or run.by_hand or run.repeat >= self.until_done.repeats:
            return None
        started = run.started_at or run.due_at
        on_time = started - run.due_at < min(ON_TIME, self.until_done.gap / 2)
        due = (run.due_at if on_time else started) + self.until_done.gap
        return due if not self.next_run_at or due < self.next_run_at else None

    def open_due(self, now: datetime) -> None:
        """Account for every due time up to now, and move on to the one after."""
        if self.next_run_at is None or self.next_run_at > now:
            return
        first = latest = self.next_run_at
        missed = 0
        following = None
        for occurrence in self.due_times(first):
            if occurrence > now:
                following = occurrence
                break
            missed += 1
            latest = occurrence
        self.next_run_at, self.counted_to = following, latest

        worth_sending = self._worth_sending(latest, now)
        if missed := missed + (not worth_sending):
            self._open_missed(first, missed, now)
            self.missed += missed - self._silenced_between(first, latest, not worth_sending)
        if worth_sending:
            run = self.new_run("schedule", latest, now)
            run.following_at, run.previous = following, self.latest_occurrence
            self.latest_occurrence = run.sequence
            self.run_count += 1
            self.last_run_at = latest
            self.opened.append(run)

    def catch_up(self, later: Sequence[Run]) -> None:
        """Take in runs that are newer than this record, as an import can leave them."""
        for run in sorted(later, key=lambda run: run.sequence):
            self.sequence = run.sequence
            if not run.by_hand:
                self.latest_run = run.sequence
            if run.cause == "schedule" and self.next_run_at and self.next_run_at <= run.due_at:
                self.latest_occurrence = run.sequence
                self.counted_to = self.last_run_at = run.due_at
                self.start_after(run.due_at)
            if run.outcome is not Outcome.PENDING:
                self.conclude(run)

    def start_after(self, moment: datetime) -> None:
        """Count afresh from then, though never again from before a time that has been counted."""
        self.next_run_at = self.schedule.next_after(max(moment, self.counted_to or moment))

    def conclude(self, run: Run) -> None:
        """Give a job that has nothing more to come the status that its last run earned."""
        if run.sequence != self.latest_run or self.next_run_at:
            return
        if self.status in (Status.PAUSED, Status.DELETED):
            return
        self.status = Status.COMPLETED
        if not self.schedule.repeats and run.cause == "schedule":
            if run.outcome is Outcome.SKIPPED_MUTED:
                self.status = Status.SKIPPED_MUTED
            elif run.outcome in (Outcome.FAILED, Outcome.SKIPPED_BUDGET):
                self.status = Status.FAILED

    def _worth_sending(self, due: datetime, now: datetime) -> bool:
        lateness = now - due
        if self.late_limit is not None:
            return lateness <= self.late_limit
        return lateness <= ON_TIME or not self.next_run_at or lateness < self.next_run_at - now

    def _open_missed(self, first: datetime, count: int, now: datetime) -> None:
        run = self.new_run("schedule", first, now)
        run.missed = count
        times = "it" if count == 1 else f"{count} times"
        run.end(Outcome.SKIPPED_LATE, f"Tickler was not running, and missed {times}", now)
        self.opened.append(run)

    def _silenced_between(self, first: datetime, last: datetime, including_last: bool) -> int:
        """How many of those due times the person had asked not to hear of anyway."""
        spans = [span for span in self.mutes + self.skips if span.end > first]
        count = 0
        if spans:
            for due in self.due_times(first - timedelta(microseconds=1)):
                if due > last or (due == last and not including_last):
                    break
                count += any(due in span for span in spans)
        return count
