"""Generating a task's message. It is committed before it is sent, so it is paid for once."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from tickler.actions.context import ActionContext, Installation, Request
from tickler.agent.errors import ModelError
from tickler.assistant.assistant import Assistant, SpendMeter
from tickler.assistant.task import LIMITS, Report, TaskRun
from tickler.delivery.outbox import Outbox, SendClaim
from tickler.delivery.run_context import RunContext
from tickler.domain import policy
from tickler.domain.content import Block
from tickler.domain.job import Job
from tickler.domain.reason import Reason, StoredReason
from tickler.domain.retry import MODEL_BACKOFF, next_try
from tickler.domain.run import Outcome, Run
from tickler.domain.view import View
from tickler.domain.watch import Baseline
from tickler.engine.runs import Runs
from tickler.logs import fault, log
from tickler.storage.ledger import CapReserved, OverCap
from tickler.storage.people import notify
from tickler.storage.store import Store, UnitOfWork
from tickler.storage.table import StorageError
from tickler.wording import deliveries

# Besides the model's time, there is the clean-up of its text and the commit.
_LEASE = LIMITS.time + timedelta(minutes=2)
_WAIT_FOR_ROOM = timedelta(seconds=30)

Ending = Callable[[RunContext], SendClaim | None]


class _Stopped(Exception):
    def __init__(self, skip: policy.Drop | None) -> None:
        self.skip = skip


class Tasks:
    def __init__(
        self,
        store: Store,
        installation: Installation,
        runs: Runs,
        outbox: Outbox,
        assistant: Assistant | None,
    ) -> None:
        self._store = store
        self._installation = installation
        self._runs = runs
        self._outbox = outbox
        self._assistant = assistant

    def generate(self, unit: UnitOfWork, run: Run) -> None:
        leased = self._store.transact(partial(self._lease, run), unit)
        if leased is None or self._assistant is None:
            return
        wanted = partial(self._check_wanted, leased.run)
        meter = SpendMeter(
            self._assistant.ledger, self._store.clock, leased.user, wanted, for_task=True
        )
        task = TaskRun(self._assistant, leased.user, leased.job, leased.run, meter)
        ending = self._work(task, leased)
        meter.release()

        def finish(unit: UnitOfWork) -> SendClaim | None:
            ctx = _still_leased(unit, leased.run)
            if ctx is None:
                return None
            ctx.run.cost += meter.spent
            ctx.job.source_waits = task.waits.in_force()
            return ending(ctx)

        self._outbox.deliver(self._store.transact(finish))

    def _lease(self, waiting: Run, unit: UnitOfWork) -> RunContext | None:
        ctx = RunContext.when_due(unit, waiting)
        if ctx is None or not ctx.run.generating:
            return None
        run, verdict = ctx.run, ctx.verdict()
        overtaken = run.following_at is not None and unit.now >= run.following_at
        if isinstance(verdict, policy.Drop):
            ctx.end(verdict.outcome, verdict.reason, tell_later=True)
        elif self._assistant is None:
            ctx.end(Outcome.FAILED, Reason(code="no_model"))
        elif run.attempts > len(MODEL_BACKOFF) or (overtaken and run.attempts):
            ctx.end(Outcome.FAILED, run.reason or Reason(code="interrupted"))
        elif overtaken:
            ctx.end(Outcome.SKIPPED_OVERLAP, Reason(code="overtaken_before_start"))
        else:
            run.attempts += 1
            run.next_run_at = unit.now + _LEASE
            unit.skip_enqueue(run)
            return ctx
        return None

    def _check_wanted(self, leased: Run) -> None:
        ctx = _still_leased(self._store.begin(), leased)
        if ctx is None:
            raise _Stopped(None)
        if isinstance(verdict := ctx.verdict(), policy.Drop):
            raise _Stopped(verdict)

    def _owners_view(self, job: Job) -> View:
        unit = self._store.begin()
        request = Request(job.requester, job.requester.private_chat, unit.now)
        return ActionContext(unit, request, self._installation)

    def _work(self, task: TaskRun, leased: RunContext) -> Ending:
        try:
            found = task.perform(partial(self._owners_view, leased.job))
            if isinstance(found, Baseline):
                return partial(_end_unchanged, leased.job.baseline, found)
            return partial(self._conclude, found)
        except _Stopped as stopped:
            return partial(_stop, stopped.skip)
        except CapReserved:
            return _wait_for_room
        except OverCap as over:
            return partial(_skip_for_budget, over.reason)
        except ModelError as error:
            return partial(_fail, error.reason, error.transient, error.retry_after)
        except StorageError:
            return partial(_fail, Reason(code="storage_unreachable"), True, None)
        except Exception as error:
            log.error("task_crashed", extra={"job_id": leased.job.id} | fault(error))
            return partial(_fail, Reason(code="crashed"), False, None)

    def _conclude(self, report: Report, ctx: RunContext) -> SendClaim | None:
        run, text = ctx.run, report.work.text
        if run.cause != "preview":
            ctx.job.baseline = report.baseline
        if report.failure:
            ctx.end(Outcome.FAILED, report.failure)
            return None
        run.reason = None
        if run.cause != "preview":
            run.memory = report.memory(ctx.job.memory, run.sequence)
            if not text:
                ctx.end(Outcome.SILENT, report.silence)
                return None
        message = Block(text=text or f"It would stay silent: {report.silence}", style="markdown")
        run.result = (message, *report.work.footer)
        if report.finishes and not run.by_hand:
            run.finishes_job = True
            run.result += (Block(text=deliveries.WATCH_ENDED),)
        return self._runs.send(ctx)


def _still_leased(unit: UnitOfWork, leased: Run) -> RunContext | None:
    ctx = RunContext.of(unit, leased.owner, leased.job_id, leased.sequence)
    mine = ctx and ctx.run.generating and ctx.run.attempts == leased.attempts
    return ctx if mine else None


def _end_unchanged(began_with: Baseline | None, baseline: Baseline, ctx: RunContext) -> None:
    """A source that fails as it did before is still a failure."""
    run, job = ctx.run, ctx.job
    if job.baseline == began_with:
        job.baseline = baseline
    outcome = Outcome.FAILED if baseline.failure else Outcome.SILENT
    last = ctx.unit.get_if_readable(Run, run.owner, Run.id_of(job.id, run.sequence - 1))
    run.checks = 1 + (last.checks if last and last.outcome is outcome else 0)
    ctx.end(outcome, baseline.failure or Reason(code="unchanged"))


def _stop(skip: policy.Drop | None, ctx: RunContext) -> None:
    if skip:
        ctx.end(skip.outcome, skip.reason, tell_later=True)


def _fail(
    reason: StoredReason, transient: bool, retry_after: timedelta | None, ctx: RunContext
) -> None:
    run, now = ctx.run, ctx.unit.now
    retry = next_try(
        MODEL_BACKOFF, run.attempts, now, retry_after=retry_after, before=run.following_at
    )
    if transient and retry:
        run.reason, run.next_run_at = reason, retry
    else:
        ctx.end(Outcome.FAILED, reason)


def _wait_for_room(ctx: RunContext) -> None:
    """Nothing has failed, so this uses up no attempt."""
    ctx.run.attempts -= 1
    ctx.run.next_run_at = ctx.unit.now + _WAIT_FOR_ROOM


def _skip_for_budget(reason: str, ctx: RunContext) -> None:
    unit, user, job = ctx.unit, ctx.user, ctx.job
    ctx.end(Outcome.SKIPPED_BUDGET, reason)
    if user.told_of_cap_on != unit.now.date() or ctx.run.by_hand:
        user.told_of_cap_on = unit.now.date()
        notify(unit, user, job.requester.private_chat, deliveries.budget_notice(job, reason))
