"""A run's start and end, what the job keeps of it, and who is told."""

import logging
from dataclasses import dataclass
from datetime import timedelta

from tickler.delivery import notices, rooms
from tickler.domain import policy
from tickler.domain.content import Block, Content
from tickler.domain.job import Job, Status
from tickler.domain.outgoing import Outgoing
from tickler.domain.reason import StoredReason
from tickler.domain.run import Outcome, Run
from tickler.domain.user import User
from tickler.logs import log, pseudonym
from tickler.storage.people import notify
from tickler.storage.store import UnitOfWork
from tickler.wording.deliveries import failure_notice

# The channel that has just failed needs time to recover, and a late callback may yet clear the run.
_NOTICE_DELAY = timedelta(minutes=5)
_STREAK_SEARCHED = 50


@dataclass(frozen=True)
class RunContext:
    """A run with its job and person, all read in one unit."""

    unit: UnitOfWork
    user: User
    job: Job
    run: Run

    @classmethod
    def of(
        cls, unit: UnitOfWork, owner: str, job_id: str | None, sequence: int | None
    ) -> "RunContext | None":
        if job_id is None or sequence is None:
            return None
        user, job = unit.get(User, owner), unit.get(Job, owner, job_id)
        run = unit.get(Run, owner, Run.id_of(job_id, sequence))
        return cls(unit, user, job, run) if user and job and run else None

    @classmethod
    def when_due(cls, unit: UnitOfWork, waiting: Run) -> "RunContext | None":
        """None if the run has moved on. One whose job or person is gone is deleted."""
        run = unit.get(Run, waiting.owner, waiting.id)
        if run is None or run.next_run_at is None or run.next_run_at > unit.now:
            return None
        ctx = cls.of(unit, run.owner, run.job_id, run.sequence)
        if ctx is None:
            unit.delete(run)
        return ctx

    def verdict(self) -> policy.Verdict:
        rooms.learn_of_revival(self.unit, self.user, self.run.target or self.job.target)
        return policy.decide(self.user, self.job, self.run, self.unit.now)

    def begin(self) -> None:
        if self.run.started_at is None:
            self.run.started_at = self.unit.now
            self._log(logging.INFO, "job_execution_start")

    def end(
        self,
        outcome: Outcome,
        reason: StoredReason | None = None,
        *,
        tell_later: bool = False,
        too_late: bool = False,
    ) -> None:
        """May be called again as news comes in, as when a sent message then fails.

        `tell_later` says that nothing can reach the person until they write, and `too_late` that
        the deadline has passed, for any repeats as well.
        """
        run, job = self.run, self.job
        first_end, was = run.ended_at is None, run.outcome
        run.end(outcome, reason, self.unit.now)
        if was is outcome:
            return
        if outcome.arrived or outcome is Outcome.SILENT:
            self._keep_results()
        else:
            self._take_back_results()
        if outcome.went_wrong and not was.went_wrong and self._starts_a_streak():
            self._tell(tell_later)
        if first_end and not too_late:
            self._repeat_until_done()
        job.conclude(run)
        if not (was.arrived and outcome.arrived):
            self.log_end()

    def reopen(self) -> None:
        """A message that seemed to have gone has to be sent again."""
        self.run.outcome, self.run.reason = Outcome.PENDING, None
        self._take_back_results()

    def log_end(self) -> None:
        if self.run.outcome.went_wrong:
            self._log(logging.ERROR, "job_execution_error")
        else:
            self._log(logging.INFO, "job_execution_success")

    def _keep_results(self) -> None:
        run, job = self.run, self.job
        job.unreported_misses = max(0, job.unreported_misses - run.mentions_missed)
        run.mentions_missed = 0
        if run.memory and run.replaced_memory is None:
            run.replaced_memory, job.memory = job.memory, run.memory
            if run.finishes_job and job.status is Status.ACTIVE:
                job.finish(self.unit.now)

    def _take_back_results(self) -> None:
        """No later run may go on believing that the person heard what never reached them."""
        run, job = self.run, self.job
        if run.replaced_memory is not None and (job.memory.run or 0) >= run.sequence:
            job.memory, run.replaced_memory = run.replaced_memory, None
            if run.finishes_job and job.status is Status.COMPLETED:
                job.activate(self.unit.now)
                job.start_after(self.unit.now)

    def _repeat_until_done(self) -> None:
        run, job = self.run, self.job
        if job.status is not Status.ACTIVE or job.latest_run != run.sequence:
            return
        snooze_undone = run.cause == "snooze" and job.snoozed_run != run.sequence
        if job.done_occurrence >= run.occurrence or (run.outcome.skipped and not snooze_undone):
            return
        if due := job.next_repeat(run, self.unit.now):
            self.unit.add(job.run_again(run, "repeat", due, self.unit.now))

    def _starts_a_streak(self) -> bool:
        run = self.run
        if run.by_hand:
            return True
        recent = self.unit.find(
            Run, run.owner, f"{run.job_id}#", newest_first=True, limit=_STREAK_SEARCHED
        )
        tried = (
            each.outcome
            for each in recent
            if each.sequence < run.sequence
            and not (each.by_hand or each.outcome.skipped or each.outcome is Outcome.PENDING)
        )
        return not next(tried, Outcome.SENT).went_wrong

    def _tell(self, later: bool) -> None:
        run = self.run
        if self.user.opted_out or self.user.erasure:
            return
        # A task's result has been paid for, so it follows the apology.
        content = Content(
            blocks=(Block(text=failure_notice(self.user, self.job, run)), *run.result)
        )
        notice = notify(self.unit, self.user, run.target or self.job.target, content)
        notice.job_id, notice.run = run.job_id, run.sequence
        if later:
            notices.park(self.user, notice)
        elif run.stage == "deliver":
            notice.wait_until(self.unit.now + _NOTICE_DELAY)

    def _log(self, level: int, event: str) -> None:
        if not log.isEnabledFor(level):
            return
        run, job, now = self.run, self.job, self.unit.now
        fields = {
            "job_id": job.id,
            "run": run.sequence,
            "user": pseudonym(job.owner),
            "kind": job.kind,
            "schedule": job.schedule.describe(),
            "timezone": job.schedule.timezone,
            "next_run_at": job.next_run_at and job.next_run_at.isoformat(),
            "stage": run.stage,
            "outcome": run.outcome.value,
            "late_ms": round(((run.started_at or now) - run.due_at).total_seconds() * 1000),
            "duration_ms": round((now - (run.started_at or now)).total_seconds() * 1000),
        }
        self.unit.afterwards(lambda: log.log(level, event, extra=fields))


def run_context_of(unit: UnitOfWork, message: Outgoing) -> RunContext | None:
    """The run that a message delivers or, for a notice, is about."""
    return RunContext.of(unit, message.owner, message.job_id, message.run)
