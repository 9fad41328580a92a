"""Which delivery or receipt a reply means."""

from collections.abc import Sequence
from datetime import timedelta

from tickler.actions.context import ActionContext
from tickler.domain.job import Job, Status
from tickler.domain.occurrences import open_occurrence
from tickler.domain.outgoing import Outgoing
from tickler.domain.run import Run
from tickler.domain.view import unfinished_run

JUST_NOW = timedelta(hours=1)
_STILL_RECENT = timedelta(hours=24)
# Of two deliveries this close together, the person may have seen either one last.
TOGETHER = timedelta(minutes=5)
_RUNS_SEARCHED = 15
_QUESTION_MARKS = set("?\N{FULLWIDTH QUESTION MARK}\N{ARABIC QUESTION MARK}")


def jobs(ctx: ActionContext) -> list[Job]:
    """The job of the quoted delivery, or else of the latest and any that came with it."""
    if quotes_something_old(ctx):
        return []
    quote = _quote(ctx)
    messages = [quote] if quote and quote.purpose == "run" else _latest_together(ctx)
    return ctx.jobs_of(messages)


def run_of(ctx: ActionContext, job: Job) -> Run | None:
    """The run of this job that the person is answering."""
    quote = quoted_delivery(ctx)
    for message in ([quote] if quote else []) + deliveries(ctx):
        if message.job_id == job.id and (run := ctx.run(job, message.run)):
            return run
    if job.last_run_at is None or ctx.now - job.last_run_at > _STILL_RECENT:
        opened = open_occurrence(ctx, job)
        return opened.own_run if opened else None
    recent = ctx.runs(job, _RUNS_SEARCHED)
    return next((run for run in recent if run.outcome.arrived or run.outcome.went_wrong), None)


def awaiting_answer(ctx: ActionContext) -> list[Job]:
    """What was delivered last and, unless a message is quoted, all that is still repeating."""
    found = jobs(ctx)
    if not quoted_delivery(ctx):
        found += [job for job in ctx.jobs() if job not in found and is_repeating(ctx, job)]
    return found


def is_repeating(ctx: ActionContext, job: Job) -> bool:
    """Whether a repeat or snooze of an until-done reminder of the asker's is still to come."""
    if not job.until_done or not job.is_answered_by(ctx.user.owner):
        return False
    run = unfinished_run(ctx, job)
    return run is not None and run.original is not None and job.done_occurrence < run.original


def message(ctx: ActionContext) -> Outgoing | None:
    """The message that the person is reacting to: the one quoted, or else the last."""
    if ctx.request.quoted_id:
        return _quote(ctx)
    return next(iter(_seen(ctx)), None)


def is_to_a_delivery(ctx: ActionContext) -> bool:
    last = message(ctx)
    return last is not None and last.purpose == "run"


def is_to_the_models_question(ctx: ActionContext) -> bool:
    last = message(ctx)
    blocks = last.content.blocks if last and last.purpose == "reply" and ctx.has_model else ()
    return any(b.style == "markdown" and _QUESTION_MARKS & set(b.text) for b in blocks)


def is_waiting(ctx: ActionContext) -> bool:
    """Whether a delivery has just come, or is quoted, with nothing changed or asked since."""
    if is_to_the_models_question(ctx):
        return False
    latest = next(iter(deliveries(ctx)), None)
    if ctx.request.quoted_id or latest is None:
        return quoted_delivery(ctx) is not None
    jobs = ctx.recent_jobs()
    changed = any(job.changed_by and job.updated_at >= latest.last_sent_at for job in jobs)
    is_fresh = ctx.said_at - latest.last_sent_at <= JUST_NOW
    return is_fresh and (is_to_a_delivery(ctx) or not changed)


def just_changed(ctx: ActionContext) -> list[Job]:
    """The jobs of the receipt that the person is reacting to, if it is one."""
    last, change = message(ctx), ctx.user.last_change
    if last is None or last.purpose != "reply" or change is None:
        return []
    changed = (job for job in ctx.jobs(finished=True) if job.changed_by == change.id)
    return [job for job in changed if job.updated_at == last.created_at]


def just_made(ctx: ActionContext) -> list[Job]:
    return [job for job in just_changed(ctx) if job.before.get("status") == Status.DELETED]


def just_timed(ctx: ActionContext) -> list[Job]:
    """The jobs that the receipt being answered made or moved."""
    return just_made(ctx) or [job for job in just_changed(ctx) if "schedule" in job.before]


def quoted_delivery(ctx: ActionContext) -> Outgoing | None:
    quote = _quote(ctx)
    return quote if quote and quote.purpose == "run" else None


def quotes_something_old(ctx: ActionContext) -> bool:
    """Whether they quoted a message that is too far back to find, and so is not the latest."""
    return ctx.request.quoted_id is not None and _quote(ctx) is None


def deliveries(ctx: ActionContext) -> list[Outgoing]:
    """The last day's deliveries, newest first."""
    return [each for each in _seen(ctx) if each.purpose == "run"]


def _seen(ctx: ActionContext) -> list[Outgoing]:
    """The recent messages that the person could have seen when they wrote, newest first."""
    seen = (
        each
        for each in ctx.transcript
        if (each.arrived or each.doubts())
        # Some providers give the time of a message only to the second.
        and -timedelta(seconds=1) < ctx.said_at - each.attempts[0].at < _STILL_RECENT
    )
    return sorted(seen, key=lambda each: each.last_sent_at, reverse=True)


def _latest_together(ctx: ActionContext) -> Sequence[Outgoing]:
    messages = deliveries(ctx)
    # In a busy room, what was last posted may well be for somebody else.
    if ctx.in_room and any(job.assignment for job in ctx.jobs_of(messages)):
        own = [each for each in messages if each.content.mention == ctx.request.asker]
        messages = own or messages
    if not messages:
        return []
    newest = messages[0].last_sent_at
    since = newest - TOGETHER
    wrote = next((each.created_at for each in ctx.transcript if each.purpose == "reply"), None)
    if wrote and wrote < newest:
        since = max(since, wrote)
    return [each for each in messages if each.last_sent_at >= since]


def _quote(ctx: ActionContext) -> Outgoing | None:
    wanted = ctx.request.quoted_id
    for each in ctx.transcript if wanted else ():
        if any(attempt.provider_id == wanted for attempt in each.attempts):
            return each
    return None
