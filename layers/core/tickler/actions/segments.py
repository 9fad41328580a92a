"""The limit on the paid message segments that a person's jobs send in a day."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache
from itertools import groupby, islice, tee, zip_longest
from math import ceil

from tickler.actions.context import ActionContext
from tickler.domain import intents
from tickler.domain.content import Block, Content
from tickler.domain.job import Job, Status
from tickler.refusal import Refusal
from tickler.wording import account, deliveries

# Not undo or a change of zone: neither asks for more than the person already had.
_LIMITED = (
    intents.CreateJob,
    intents.EditJob,
    intents.ResumeJobs,
    intents.RestoreJobs,
    intents.SetPrefix,
)
# A whole week of the days on which a job comes, after one that may be nearly over.
_DAYS_COUNTED = 8


def require_under_segment_limit(ctx: ActionContext, asked: Sequence[intents.Intent]) -> None:
    """Refuse a change that raises the person's busiest day, and leaves it over the limit."""
    if ctx.request.by_operator or not any(isinstance(intent, _LIMITED) for intent in asked):
        return
    prefix, old_prefix = ctx.user.prefix, (ctx.change.user_before or ctx.user).prefix
    jobs = ctx.own_jobs()
    changed = [
        job for job in jobs if (job.owner, job.id) in ctx.change.jobs or prefix != old_prefix
    ]
    earlier = {job.id: job for job in changed} | {
        job_id: change.before
        for (owner, job_id), change in ctx.change.jobs.items()
        if owner == ctx.user.owner
    }
    before, after = _week(ctx, earlier.values(), old_prefix), _week(ctx, changed, prefix)
    if after <= before:
        return
    rest = _week(ctx, (job for job in jobs if job.id not in earlier), prefix)
    limit = ctx.installation.daily_segments
    busiest = max((after + rest).values())
    if busiest > max([limit, *(before + rest).values()]):
        raise Refusal(account.too_many_segments(busiest, limit))


def _week(ctx: ActionContext, jobs: Iterable[Job], prefix: str) -> Counter[int]:
    """Jobs on the same day of the week count together, even if they are weeks apart."""
    active = (job for job in jobs if job.status is Status.ACTIVE)
    return sum((_by_weekday(ctx, job, prefix) for job in active), Counter())


def _by_weekday(ctx: ActionContext, job: Job, prefix: str) -> Counter[int]:
    """The most segments that the job sends on each day of the week, if nobody says "done"."""

    @cache
    def segments(repeats: int) -> int:
        messages = (_message(ctx, job, prefix, n, last=n == repeats) for n in range(repeats + 1))
        return sum(ctx.installation.paid_segments(each, job.target) for each in messages)

    week: Counter[int] = Counter()
    if not segments(0):
        return week
    zone = ctx.user.zone
    days = groupby(_with_repeats(job, ctx.now), key=lambda each: each[0].astimezone(zone).date())
    for day, times in islice(days, _DAYS_COUNTED):
        week |= Counter({day.weekday(): sum(segments(repeats) for _, repeats in times)})
    return week


def _with_repeats(job: Job, now: datetime) -> Iterator[tuple[datetime, int]]:
    """Each time to come, with the number of repeats that fit before the next."""
    times, later = tee(job.due_times(now))
    for due, following in zip_longest(times, islice(later, 1, None)):
        repeats = job.until_done.repeats if job.until_done else 0
        if job.until_done and following:
            repeats = min(repeats, ceil((following - due) / job.until_done.gap) - 1)
        yield due, repeats


def _message(ctx: ActionContext, job: Job, prefix: str, repeat: int, *, last: bool) -> Content:
    """One message as it would be sent. A task's is not written yet, and counts as the shortest."""
    if job.kind == "task":
        return Content(blocks=(Block(text="."),))
    sample = job.model_copy(update={"next_run_at": None})
    run = sample.new_run("repeat" if repeat else "schedule", ctx.now, ctx.now)
    run.repeat = job.until_done.repeats if job.until_done and last else repeat
    own_words = (Block(text=text, style="verbatim") for text in (prefix, job.prompt))
    footer = Block(text=deliveries.footer(ctx.user, sample, run, ctx.now))
    return Content(blocks=(*own_words, footer))
