"""How many jobs a person may have, and how often a task may run."""

from itertools import islice, pairwise

from tickler.actions.context import ActionContext
from tickler.domain.job import Job
from tickler.recurrence.formatting import say_duration
from tickler.refusal import Refusal

# A change to all of a person's jobs has to fit one commit of 100 items.
MAX_LIVE_JOBS = 90
_GAPS_CHECKED = 200


def require_under_job_limit(ctx: ActionContext) -> None:
    """Refuse unless there is room for one more live job."""
    if len(ctx.own_jobs()) >= MAX_LIVE_JOBS:
        raise Refusal(f"You have {MAX_LIVE_JOBS} jobs, which is the limit. Delete one first.")


def require_slow_enough(ctx: ActionContext, job: Job) -> None:
    shortest = ctx.installation.min_task_gap
    times = islice(job.due_times(ctx.now), _GAPS_CHECKED if job.kind == "task" else 0)
    if any(later - earlier < shortest for earlier, later in pairwise(times)):
        raise Refusal(f"A task can run at most every {say_duration(shortest)}.")
