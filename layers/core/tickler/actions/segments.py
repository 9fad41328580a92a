"""The limit on the paid message segments that a person's jobs send in a day."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache
from itertools import groupby, islice, tee, zip_longest
from math import ceil

from tickler.actions.context import ActionContext, ContactContext
from tickler.domain import intents
from tickler.domain.content import Block, Content
from tickler.domain.job import Job, Status
from tickler.refusal import Refusal
from tickler.wording import account, deliveries

# Not undo or a change of zone: neither asks for more than the person already had.
_LIMITED = (
    intents.CreateJob,
    intents.EditJob,
    intents.EditWords,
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
    _require_within_limit(ctx, before, after, _paid_for(ctx, except_for=earlier))


def require_contacts_under_limit(ctx: ActionContext, them: ContactContext) -> None:
    """The same for a change to a contact's jobs, whose fees are the setter's."""
    changes, prefix = them.change.jobs.values(), them.person.prefix
    before = _week(them, (each.before for each in changes), prefix)
    after = _week(them, (each.after for each in changes), prefix)
    if not (ctx.request.by_operator or after <= before):
        rest = _paid_for(ctx, except_for={each.after.id for each in changes})
        _require_within_limit(ctx, before, after, rest)


def _require_within_limit(
    ctx: ActionContext, before: Counter[int], after: Counter[int], rest: Counter[int]
) -> None:
    limit, busiest = ctx.installation.daily_segments, max((after + rest).values())
    if busiest > max([limit, *(before + rest).values()]):
        raise Refusal(account.too_many_segments(busiest, limit))


def _paid_for(ctx: ActionContext, *, except_for: Container[str]) -> Counter[int]:
    """The week of the person's own jobs, and of those that they set for others."""
    own = (job for job in ctx.own_jobs() if not ctx.user.contact(job.set_by))
    week = _week(ctx, (job for job in own if job.id not in except_for), ctx.user.prefix)
    for them in (ContactContext(ctx, each) for each in ctx.user.contacts if each.is_invited):
        jobs = (j for j in them.jobs() if j.set_by == them.contact.id and j.id not in except_for)
        week += _week(them, jobs, them.person.prefix)
    return week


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
