"""What a job still owes for a time that has passed: a snooze, a repeat or a held message."""

from collections.abc import Sequence

from tickler.actions import wording
from tickler.actions.context import ActionContext
from tickler.domain import policy
from tickler.domain.job import Job
from tickler.domain.run import Outcome, Run

# A commit takes 100 writes. The rest are the person, their message and its reply.
_MOST_WRITES = 90


def unfinished(ctx: ActionContext, job: Job) -> Run | None:
    """Its latest run, if that has yet to end, whether or not it will be sent."""
    run = ctx.run(job, job.latest_run)
    return run if run and run.outcome is Outcome.PENDING else None


def run_of(ctx: ActionContext, job: Job) -> Run | None:
    """The run that will arrive ahead of the job's next time, unless something changes."""
    for run in (unfinished(ctx, job), ctx.run(job, job.snooze)):
        if run and run.outcome is Outcome.PENDING:
            verdict = policy.decide(ctx.user, job, run, max(run.due_at, ctx.now))
            if not isinstance(verdict, policy.Skip):
                return run
    return None


def noun(run: Run) -> str:
    return {"snooze": "snooze", "repeat": "repeats"}.get(run.cause, "waiting message")


def fate(ctx: ActionContext, job: Job, owed: Run) -> str | None:
    """What a change has done to the run that was waiting before it."""
    if run_of(ctx, job) is None:
        return f"That drops its {noun(owed)}."
    if owed.due_at > ctx.now:
        return f"The last one still comes again {wording.when(ctx, owed.due_at)}."
    return None


def outlook(ctx: ActionContext, job: Job) -> str:
    """The job's summary, with anything that it still owes and any mute."""
    summary, owed = wording.summary(ctx, job), None
    if run := run_of(ctx, job):
        again = f"It comes again {wording.when(ctx, run.due_at)}."
        owed = again if run.due_at > ctx.now else "The last one is still to be sent."
        if job.next_run_at is None:
            summary = f"{wording.name(job)}."
    mute = job.mute_in_force(ctx.now)
    muted = f"It is muted until {wording.when(ctx, mute.end)}." if mute else None
    return wording.sentences(summary, owed, muted)


def release(ctx: ActionContext, jobs: Sequence[Job], *, written: int = 0) -> str | None:
    """Look again at what quiet hours are holding, now that something has changed.

    `written` is how many jobs this commit changes. What does not fit beside them stays held.
    """
    runs = ((job, unfinished(ctx, job)) for job in jobs)
    held = [(job, run) for job, run in runs if run and run.held and run.next_run_at]
    freed = []
    for job, run in held[: max(0, _MOST_WRITES - written)]:
        match policy.decide(ctx.user, job, run, ctx.now):
            case policy.Hold(until):
                run.next_run_at = until
            case policy.Send():
                run.next_run_at = ctx.now
                freed.append(job)
    return f"Sending what was held: {wording.names(freed)}." if freed else None
