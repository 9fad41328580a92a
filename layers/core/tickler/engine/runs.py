"""Opening a job's due times as runs, and deciding what becomes of each."""

from tickler.delivery import compose
from tickler.delivery.outbox import Outbox, SendClaim
from tickler.delivery.run_context import RunContext
from tickler.domain import policy
from tickler.domain.job import Job
from tickler.domain.reason import Reason
from tickler.domain.run import Outcome, Run
from tickler.domain.user import User
from tickler.storage.alerts import arm_alerts
from tickler.storage.store import UnitOfWork

_RUNS_RECONCILED = 20


class Runs:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox

    def open(self, unit: UnitOfWork, job: Job) -> list[SendClaim | None]:
        """One commit makes the run and advances the job. After it, nothing can stop the series."""
        user = unit.get(User, job.owner)
        if user is None:
            unit.delete(job)
            return []
        job.open_due(unit.now)
        unit.skip_enqueue(job)
        opened, job.unfiled_runs = job.unfiled_runs, []
        for run in opened:
            arm_alerts(unit, job, run.occurrence_at)
        return [self.decide(RunContext(unit, user, job, unit.add(run))) for run in opened]

    def decide(self, ctx: RunContext) -> SendClaim | None:
        run = ctx.run
        if run.outcome is not Outcome.PENDING:
            ctx.job.conclude(run)
            ctx.log_end()
            return None
        ctx.begin()
        match ctx.verdict():
            case policy.Drop(outcome, reason):
                ctx.end(outcome, reason, tell_later=True)
            case policy.Hold(until):
                run.held, run.next_run_at = True, until
            case policy.Send() if ctx.job.kind == "reminder" or run.result:
                return self.send(ctx)
            case policy.Send() if _previous_is_generating(ctx):
                ctx.end(Outcome.SKIPPED_OVERLAP, Reason(code="previous_still_running"))
            case policy.Send():
                run.stage, run.next_run_at = "generate", ctx.unit.now
        return None

    def send(self, ctx: RunContext) -> SendClaim | None:
        """From here it is the message that waits, not the run."""
        unit, run = ctx.unit, ctx.run
        run.stage, run.next_run_at, run.attempts = "deliver", None, 0
        message = unit.add(compose.message_for(ctx.user, ctx.job, run, unit.now))
        return self._outbox.claim(unit, message)


def reconcile(unit: UnitOfWork, job: Job) -> None:
    """A job that is older than its runs would open one that exists, and conflict for ever."""
    prefix = f"{job.id}#"
    stored = unit.find(Run, job.owner, prefix, newest_first=True, limit=_RUNS_RECONCILED)
    damaged = [int(key.sort.rpartition("#")[2]) for key in unit.unreadable if prefix in key.sort]
    job.catch_up([run for run in stored if run.sequence > job.last_sequence])
    job.last_sequence = max([job.last_sequence, *damaged])
    job.unfiled_runs = [run for run in job.unfiled_runs if not unit.exists(Run, run.owner, run.id)]


def _previous_is_generating(ctx: RunContext) -> bool:
    """A run whose worker has died, or that none has taken yet, does not stand in the way."""
    unit, run = ctx.unit, ctx.run
    if run.previous is None:
        return False
    previous = unit.get_if_readable(Run, run.owner, Run.id_of(run.job_id, run.previous))
    leased_until = previous.next_run_at if previous and previous.generating else None
    return leased_until is not None and leased_until > unit.now
