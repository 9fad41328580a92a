"""Opening a job's due times as runs, and deciding what becomes of each."""

from tickler.delivery import compose
from tickler.delivery.occasion import Occasion
from tickler.delivery.outbox import Claim, Outbox
from tickler.domain import policy
from tickler.domain.job import Job
from tickler.domain.run import Outcome, Run
from tickler.domain.user import User
from tickler.storage.store import Unit

_RUNS_RECONCILED = 20


class Runs:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox

    def open(self, unit: Unit, job: Job) -> list[Claim | None]:
        """One commit makes the run and advances the job. After it, nothing can stop the series."""
        user = unit.get(User, job.owner)
        if user is None:
            unit.delete(job)
            return []
        job.open_due(unit.now)
        unit.keep(job)
        opened, job.opened = job.opened, []
        return [self.decide(Occasion(unit, user, job, unit.add(run))) for run in opened]

    def decide(self, occasion: Occasion) -> Claim | None:
        run = occasion.run
        if run.outcome is not Outcome.PENDING:
            occasion.job.conclude(run)
            occasion.log_end()
            return None
        occasion.begin()
        match occasion.verdict():
            case policy.Skip(outcome, reason):
                occasion.end(outcome, reason, tell_later=True)
            case policy.Hold(until):
                run.held, run.next_run_at = True, until
            case policy.Send() if occasion.job.kind == "reminder" or run.result:
                return self.send(occasion)
            case policy.Send() if _previous_is_generating(occasion):
                occasion.end(Outcome.SKIPPED_OVERLAP, "the previous run was still going")
            case policy.Send():
                run.stage, run.next_run_at = "generate", occasion.unit.now
        return None

    def send(self, occasion: Occasion) -> Claim | None:
        """From here it is the message that waits, not the run."""
        unit, run = occasion.unit, occasion.run
        run.stage, run.next_run_at, run.attempts = "deliver", None, 0
        message = unit.add(compose.message_for(occasion.user, occasion.job, run, unit.now))
        return self._outbox.claim(unit, message)


def reconcile(unit: Unit, job: Job) -> None:
    """A job that is older than its runs would open one that exists, and conflict for ever."""
    prefix = f"{job.id}#"
    stored = unit.find(Run, job.owner, prefix, newest_first=True, limit=_RUNS_RECONCILED)
    damaged = [int(key.sort.rpartition("#")[2]) for key in unit.unreadable if prefix in key.sort]
    job.catch_up([run for run in stored if run.sequence > job.sequence])
    job.sequence = max([job.sequence, *damaged])
    job.opened = [run for run in job.opened if not unit.exists(Run, run.owner, run.id)]


def _previous_is_generating(occasion: Occasion) -> bool:
    """A run whose worker has died, or that none has taken yet, does not stand in the way."""
    unit, run = occasion.unit, occasion.run
    if run.previous is None:
        return False
    previous = unit.get_if_readable(Run, run.owner, Run.id_of(run.job_id, run.previous))
    leased_until = previous.next_run_at if previous and previous.generating else None
    return leased_until is not None and leased_until > unit.now
