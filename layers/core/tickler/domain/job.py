"""A reminder or a task, and how its due times become runs."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from itertools import takewhile
from typing import ClassVar, Literal
from zoneinfo import ZoneInfo

from pydantic import Field

from tickler.domain.address import Address, Target
from tickler.domain.alert import AlertRule
from tickler.domain.lane import Lane
from tickler.domain.members import Assignment
from tickler.domain.reason import Reason
from tickler.domain.record import Undoable, Wait
from tickler.domain.run import Cause, Done, Memory, Outcome, Run
from tickler.domain.spans import INSTANT, Span, counterpart, skips_in_zone, skips_on_schedule
from tickler.domain.user import QuietHours
from tickler.domain.value import Instant, Value
from tickler.domain.watch import Baseline, SourceWait
from tickler.recurrence.calendar_events import Event
from tickler.recurrence.instants import as_utc, to_wall
from tickler.recurrence.schedule import Schedule

Kind = Literal["reminder", "task"]
DeliveryMode = Literal["channel", "dm"]

# Up to this, a delivery counts as on time. After it, a late dose must not look current.
ON_TIME = timedelta(minutes=5)
_STOPS_KEPT = 10


class Status(StrEnum):
    ACTIVE = "active"
    PAUSED = "paused"
    COMPLETED = "completed"
    FAILED = "failed"
    SKIPPED_MUTED = "skipped_muted"
    DELETED = "deleted"


class UntilDone(Value):
    """How a reminder repeats while nobody has said "done"."""

    gap: timedelta = timedelta(minutes=15)
    repeats: int = 4


class Stop(Value):
    """A period for which a job was paused or deleted. It leaves no runs, so this is its record."""

    status: Status
    previous_status: Status
    start: Instant | None
    """None where format 1 did not keep it."""
    end: Instant | None = None


class Mark(Value):
    """A change to whether a run is done. Undo needs it, as a run keeps no earlier values."""

    run: int
    was: Done | None
    now: Done | None


class MovedTime(Value):
    """An occurrence that had come already when a change of schedule gave it another time."""

    run: int
    first_due: Instant
    due: Instant


class Denial(Value):
    """A person's word that they did not do what was due."""

    due: Instant
    said_at: Instant


class Job(Undoable):
    """A reminder or a task. Only its own methods change its status.

    Stored names never change, so a field whose stored name would mislead has it as an alias.
    """

    KIND: ClassVar = "job"
    EDITABLE: ClassVar = {
        *("prompt", "title", "request_outdated", "schedule", "known_quiet_hours", "status"),
        *("delivery_mode", "may_share", "notify_here", "urgent", "until_done", "late_limit"),
        *("mutes", "skips", "snoozed_run", "done_occurrence", "memory"),
        *("ends_when_done", "last_marks", "extras", "recently_done", "alerts"),
        *("moved_time", "denials"),
    }

    # What it is
    kind: Kind
    watch: bool = False
    """It is a task that may stay silent, or end itself."""
    prompt: str
    """A reminder's text, or a task's instruction."""
    title: str | None = None
    """A few words for a task, whose instruction is too long to name it by."""
    user_request: str
    """The words that asked for it."""
    request_outdated: bool = Field(default=False, alias="reworded")
    """It has been edited since, so `user_request` no longer describes it."""
    memory: Memory = Memory()
    baseline: Baseline | None = None
    source_waits: tuple[SourceWait, ...] = ()
    created_at: Instant
    updated_at: Instant

    # Where it goes
    requester: Address
    asked_in: Target
    delivery_mode: DeliveryMode = "channel"
    may_share: bool = False
    """The owner has confirmed that their private connections may be read for a shared room."""
    notify_here: bool = False
    assignment: Assignment | None = None

    # Who else has a part in it
    set_by: str | None = None
    """The contact who set it. It stays, and leads nowhere, once they are a contact no more."""
    owners_changes: tuple[str, ...] = ()
    """The fields that its owner has changed, which that contact may not change again."""
    alerts: tuple[AlertRule, ...] = ()

    # When it comes
    schedule: Schedule
    rescheduled_at: Instant | None = None
    """When its times last changed, which may be why one did not come."""
    moved_time: MovedTime | None = None
    """It stays one occurrence, so it comes at its new time only if it is not done."""
    known_quiet_hours: QuietHours | None = Field(default=None, alias="set_despite")
    """The quiet hours that the person had when they chose the schedule, which do not hold it."""
    urgent: bool = False
    until_done: UntilDone | None = None
    ends_when_done: bool = False
    """It is one errand that is brought up again and again, so "done" ends the whole series."""
    late_limit: timedelta | None = None
    """A time that is later than this after an outage is dropped."""

    # When it does not
    status: Status = Status.ACTIVE
    stops: tuple[Stop, ...] = ()
    """Its latest pauses and deletions, oldest first."""
    mutes: tuple[Span, ...] = ()
    skips: tuple[Span, ...] = ()

    # How far through its schedule it is
    next_run_at: Instant | None = None
    last_run_at: Instant | None = None
    last_counted_at: Instant | None = Field(default=None, alias="counted_to")
    """The latest due time that has been accounted for, even if as missed."""
    warned: tuple[tuple[Instant, Event], ...] = ()
    """Each calendar event that has had a warning, and when. It is kept though the event moves."""
    run_count: int = 0
    unreported_misses: int = Field(default=0, alias="missed")
    """How many due times were lost to an outage that the person has not yet heard about."""
    unfiled_runs: list[Run] = Field(default=[], alias="opened")
    """Runs that are not yet records of their own. An edit leaves them here for the engine, so
    that changing every job is one write for each, whatever is due at that moment."""

    # Runs that matter, each by its sequence number
    last_sequence: int = Field(default=0, alias="sequence")
    """The newest run of any kind."""
    latest_run: int | None = None
    """The newest that was not started by hand. Its end is the end of a one-off."""
    latest_occurrence: int | None = None
    """The newest that the schedule itself opened."""
    snoozed_run: int | None = Field(default=None, alias="snooze")
    """The snooze that still counts. A newer one replaces an older."""
    done_occurrence: int = Field(default=0, alias="done")
    """The newest occurrence that has been marked done. Nothing more of it or of an older comes."""

    # What has been done, apart from what its runs say
    last_marks: tuple[Mark, ...] = ()
    """What the last request to mark any of its runs changed."""
    extras: tuple[Done, ...] = ()
    """The times that it was done when none was due, oldest first."""
    denials: tuple[Denial, ...] = ()
    recently_done: Done | None = None
    """For the next run to mention."""

    @property
    def wait(self) -> Wait | None:
        until = self.unfiled_runs[0].due_at if self.unfiled_runs else self.next_run_at
        return Wait(Lane.WORK, until) if until else None

    @property
    def lasting(self) -> bool:
        return self.live

    @property
    def live(self) -> bool:
        return self.status in (Status.ACTIVE, Status.PAUSED)

    @property
    def name(self) -> str:
        return self.title or self.prompt

    @property
    def listed_text(self) -> str:
        """The request that made it or, once it has been edited, its prompt."""
        return self.prompt if self.request_outdated else self.user_request

    @property
    def target(self) -> Target:
        if self.asked_in.shared and self.delivery_mode == "dm":
            return self.requester.private_chat
        return self.asked_in

    @property
    def addressee(self) -> Address:
        """Whom a post in a room mentions."""
        assignee = self.assignment.assignee if self.assignment else None
        return assignee.address if assignee else self.requester

    def is_assigned_to(self, user_id: str) -> bool:
        return (
            user_id != self.owner
            and self.assignment is not None
            and self.addressee.user_id == user_id
        )

    def is_answered_by(self, user_id: str) -> bool:
        """Whether this person may say that it is done, or snooze it."""
        return user_id == self.owner or self.is_assigned_to(user_id)

    @property
    def follows_owner(self) -> bool:
        """Whether it keeps to its owner's clock, wherever they go."""
        return not (self.schedule.pinned or self.target.shared)

    @property
    def due_until_done(self) -> datetime | None:
        """The present occurrence of a job that counts from when it was last done."""
        schedule = self.schedule
        return as_utc(schedule.moments[0], schedule.zone) if schedule.after_done else None

    @property
    def insistent(self) -> bool:
        """Whether it comes in spite of quiet hours and of muting everything."""
        is_own_choice = self.set_by is None or "until_done" in self.owners_changes
        return self.urgent or (self.until_done is not None and is_own_choice) or self.target.shared

    def alert_for(self, contact_id: str) -> AlertRule | None:
        return next((rule for rule in self.alerts if rule.contact == contact_id), None)

    # Status

    def pause(self, now: datetime) -> None:
        self._stop(Status.PAUSED, now)

    def delete(self, now: datetime) -> None:
        self._stop(Status.DELETED, now)

    def finish(self, now: datetime) -> None:
        """End it before its schedule does, as a watch may."""
        self._stop(Status.COMPLETED, now)

    def activate(self, now: datetime) -> None:
        """Make a paused or finished job active. `start_after` then gives it a next time."""
        self._set_status(Status.ACTIVE, now)

    def restore(self, now: datetime) -> None:
        """Give a deleted job the status that it had. `restart` then gives it a next time."""
        self._set_status(self.stops[-1].previous_status, now)

    def undo(self, now: datetime) -> None:
        """Take back the last change. A pause that this ends stays on record."""
        status, schedule = self.status, self.schedule
        self.revert()
        if self.schedule != schedule:
            self.rescheduled_at = now
        self._record_stop(status, now)
        self.updated_at = now

    def restart(self, since: datetime, *, has_unfinished_run: bool) -> None:
        """Go on from this moment with no backlog, or end if nothing is left."""
        self.next_run_at = None
        if self.status not in (Status.PAUSED, Status.DELETED):
            self.start_after(since)
            # The end of a run that is under way will settle the status.
            goes_on = self.next_run_at or has_unfinished_run or self.schedule.calendar
            self.status = Status.ACTIVE if goes_on else Status.COMPLETED

    def conclude(self, run: Run) -> None:
        """Give a job that has nothing more to come the status that its last run earned."""
        if run.sequence != self.latest_run or self.next_run_at or self.schedule.calendar:
            return
        if self.status in (Status.PAUSED, Status.DELETED):
            return
        self.status = Status.COMPLETED
        if not self.schedule.repeats and run.cause == "schedule":
            if run.outcome is Outcome.SKIPPED_MUTED:
                self.status = Status.SKIPPED_MUTED
            elif run.outcome in (Outcome.FAILED, Outcome.SKIPPED_BUDGET):
                self.status = Status.FAILED

    def _stop(self, status: Status, now: datetime) -> None:
        self.open_due(now)
        self._set_status(status, now)
        self.next_run_at = None

    def _set_status(self, status: Status, now: datetime) -> None:
        previous, self.status = self.status, status
        self._record_stop(previous, now)

    def _record_stop(self, previous: Status, now: datetime) -> None:
        if self.status is previous:
            return
        ended = (stop.model_copy(update={"end": stop.end or now}) for stop in self.stops)
        stops = [stop for stop in ended if stop.start != stop.end]
        if self.status in (Status.PAUSED, Status.DELETED):
            stops.append(Stop(status=self.status, previous_status=previous, start=now))
        self.stops = tuple(stops[-_STOPS_KEPT:])

    def change_schedule(self, schedule: Schedule, now: datetime) -> None:
        """What was skipped or has come follows its time. `start_after` then gives the next."""
        former, last = self.schedule, self.last_run_at
        self.skips = skips_on_schedule(self.skips, former, schedule, now)
        self.schedule, self.rescheduled_at = schedule, now
        if not (last and self.latest_occurrence and former.repeats) or former.warnings:
            return
        was = self.moved_time or MovedTime(run=self.latest_occurrence, first_due=last, due=last)
        due: datetime | None = schedule.after_moves(was.due, former)
        if former.without_moves() != schedule.without_moves():
            due = counterpart(was.due, former, schedule)
        is_another_time = due and due != was.due and former.next_after(due - INSTANT) == due
        moved = was.model_copy(update={"due": due})
        self.moved_time = moved if due and not is_another_time else None

    def move_to(self, zone: ZoneInfo, now: datetime) -> bool:
        """Take the same wall times on another clock, unless they have all passed there."""
        before, moved = self.schedule, self.schedule.in_zone(zone)
        if self.next_run_at and not moved.next_after(now):
            return False
        self.schedule = moved
        if moved.next_after(now) != before.next_after(now):
            self.rescheduled_at = now
            # A skip follows its job, or a dose that was taken early would be asked for again.
            self.skips = skips_in_zone(self.skips, before.zone, zone, now)
            if self.status is Status.ACTIVE and self.next_run_at:
                self.start_after(now)
        return True

    def count_from(self, moment: datetime, now: datetime) -> None:
        """Set the next time of a job that counts from when it was last done."""
        self.open_due(now)
        self.schedule = self.schedule.done_at(moment)
        if self.status is Status.ACTIVE:
            self.start_after(now)

    # Silence

    def silence_at(self, due: datetime) -> Span | None:
        """The mute or skip that covers this time, or its own span if it was done and then moved."""
        if self.is_done_already(due):
            return Span.at(due)
        return next((span for span in self.mutes + self.skips if due in span), None)

    def is_done_already(self, due: datetime) -> bool:
        moved = self.moved_time
        return (
            moved is not None
            and moved.first_due != due == moved.due
            and self.done_occurrence >= moved.run
        )

    def is_silenced(self, due: datetime) -> bool:
        """Whether the person has asked not to hear of this time, in any way."""
        return self.status is Status.PAUSED or self.silence_at(due) is not None

    def is_paused_or_muted(self, now: datetime) -> bool:
        return self.status is Status.PAUSED or any(now in mute for mute in self.mutes)

    def mute_in_force(self, now: datetime) -> Span | None:
        """The mute that holds now or, failing that, the next to come."""
        return next((span for span in self.mutes if span.end > now), None)

    def skips_ahead(self, now: datetime) -> list[Span]:
        return [span for span in self.skips if span.end > now]

    # Due times and runs

    def due_times(self, after: datetime) -> Iterator[datetime]:
        return (each.astimezone(UTC) for each in self.schedule.occurrences(after))

    def due_within(self, span: Span) -> Iterator[datetime]:
        """Its times to come in this span, silenced or not."""
        if self.next_run_at is None:
            return iter(())
        times = self.due_times(max(span.start, self.next_run_at) - INSTANT)
        return takewhile(lambda due: due < span.end, times)

    def next_delivery(self) -> datetime | None:
        """The next due time that is neither muted nor skipped."""
        due = self.next_run_at
        while due and (span := self.silence_at(due)):
            due = self.schedule.next_after(span.end - INSTANT)
        return due

    def new_run(self, cause: Cause, due_at: datetime, now: datetime) -> Run:
        self.last_sequence += 1
        run = Run(
            owner=self.owner,
            id=Run.id_of(self.id, self.last_sequence),
            job_id=self.id,
            sequence=self.last_sequence,
            cause=cause,
            due_at=due_at,
            opened_at=now,
            next_run_at=due_at,
        )
        if self.schedule.course:
            run.course_day = to_wall(due_at, self.schedule.zone).date()
        if not run.by_hand:
            self.latest_run = run.sequence
        if run.asked_for:
            run.overrides_pause, run.overrides_mutes = self.status is Status.PAUSED, self.mutes
        return run

    def run_again(self, earlier: Run, cause: Cause, due_at: datetime, now: datetime) -> Run:
        """A snooze or repeat of an earlier run."""
        run = self.new_run(cause, due_at, now)
        run.original, run.result = earlier.occurrence, earlier.result
        run.first_due_at, run.events = earlier.occurrence_at, earlier.events
        if cause == "repeat":
            run.repeat = earlier.repeat + 1
        if self.next_run_at and self.next_run_at > due_at:
            run.following_at = self.next_run_at
        run.course_day = earlier.course_day
        return run

    def next_repeat(self, run: Run, sent_at: datetime) -> datetime | None:
        """When an until-done reminder comes again after this run; None if it then gives up."""
        if not self.until_done or run.by_hand or run.repeat >= self.until_done.repeats:
            return None
        on_time = sent_at - run.due_at < min(ON_TIME, self.until_done.gap / 2)
        due = (run.due_at if on_time else sent_at) + self.until_done.gap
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
        self.next_run_at, self.last_counted_at = following, latest

        worth_sending = self._worth_sending(latest, now)
        if missed := missed + (not worth_sending):
            self._open_missed(first, missed, now)
            self.unreported_misses += missed - self._silenced_between(
                first, latest, not worth_sending
            )
        if worth_sending:
            run = self.new_run("schedule", latest, now)
            run.following_at, run.previous = following, self.latest_occurrence
            run.recently_done, self.recently_done = self.recently_done, None
            run.events = self.schedule.calendar_events_of(latest)
            still_to_come = (each for each in self.warned if now < each[1].start + ON_TIME)
            self.warned = (*still_to_come, *((latest, event) for event in run.events))
            if self.schedule.after_done:
                run.first_due_at = self.due_until_done
            self._join_moved_time(run)
            self.latest_occurrence = run.sequence
            self.run_count += 1
            self.last_run_at = latest
            self.unfiled_runs.append(run)

    def catch_up(self, later: Sequence[Run]) -> None:
        """Take in runs that are newer than this record, as an import can leave them."""
        for run in sorted(later, key=lambda run: run.sequence):
            self.last_sequence = run.sequence
            if not run.by_hand:
                self.latest_run = run.sequence
            if run.cause == "schedule" and self.next_run_at and self.next_run_at <= run.due_at:
                self.latest_occurrence = run.sequence
                self.last_counted_at = self.last_run_at = run.due_at
                self.start_after(run.due_at)
            if run.outcome is not Outcome.PENDING:
                self.conclude(run)

    def take_back(self, early: Sequence[Run], kept: Sequence[Run]) -> None:
        """Uncount the due times that a fast clock opened. `restart` then gives it a next time."""
        if self.last_counted_at is None or self.last_counted_at < early[0].due_at:
            return
        occurrences = [run for run in kept if run.cause == "schedule" and not run.missed]
        self.latest_run = max((run.sequence for run in kept if not run.by_hand), default=None)
        self.latest_occurrence = max((run.sequence for run in occurrences), default=None)
        self.last_run_at = max((run.due_at for run in occurrences), default=None)
        self.last_counted_at = self.last_run_at
        self.run_count = max(0, self.run_count - sum(not run.missed for run in early))
        self.unreported_misses = max(0, self.unreported_misses - sum(run.missed for run in early))

    def start_after(self, moment: datetime) -> None:
        """Count afresh from then, though never again from before a time that has been counted."""
        self.next_run_at = self.schedule.next_after(max(moment, self.last_counted_at or moment))

    def _join_moved_time(self, run: Run) -> None:
        if self.moved_time is None or self.moved_time.due != run.due_at:
            self.moved_time = None
            return
        run.first_due_at = self.moved_time.first_due
        if self.is_done_already(run.due_at):
            self.done_occurrence = run.sequence

    def _worth_sending(self, due: datetime, now: datetime) -> bool:
        lateness = now - due
        if self.late_limit is not None:
            return lateness <= self.late_limit
        if events := self.schedule.calendar_events_of(due):
            return now <= events[-1].start + ON_TIME
        return lateness <= ON_TIME or not self.next_run_at or lateness < self.next_run_at - now

    def _open_missed(self, first: datetime, count: int, now: datetime) -> None:
        run = self.new_run("schedule", first, now)
        run.missed = count
        run.end(Outcome.SKIPPED_LATE, Reason(code="not_running"), now)
        self.unfiled_runs.append(run)

    def _silenced_between(self, first: datetime, last: datetime, including_last: bool) -> int:
        """How many of those due times the person had asked not to hear of anyway."""
        if not any(span.end > first for span in self.mutes + self.skips):
            return 0
        end = last + INSTANT * including_last
        times = takewhile(lambda due: due < end, self.due_times(first - INSTANT))
        return sum(self.silence_at(due) is not None for due in times)
