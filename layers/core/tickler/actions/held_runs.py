"""Releasing the messages that quiet hours are holding."""

from collections.abc import Sequence

from tickler.actions.context import ActionContext
from tickler.domain import policy
from tickler.domain.job import Job
from tickler.domain.view import unfinished_run

# A commit takes 100 writes. The rest are the person, their message and its reply.
_MAX_WRITES = 90


def release_held(ctx: ActionContext, jobs: Sequence[Job], *, written: int = 0) -> None:
    """Look again at these jobs' held messages, now that something has changed.

    `written` is how many jobs this commit changes. What does not fit beside them stays held.
    """
    runs = ((job, unfinished_run(ctx, job)) for job in jobs if ctx.setter is None)
    held = [(job, run) for job, run in runs if run and run.held and run.next_run_at]
    for job, run in held[: max(0, _MAX_WRITES - written)]:
        match policy.decide(ctx.user, job, run, ctx.now):
            case policy.Hold(until):
                run.next_run_at = until
            case policy.Send() if job not in ctx.change.released:
                run.next_run_at = ctx.now
                ctx.change.released.append(job)
