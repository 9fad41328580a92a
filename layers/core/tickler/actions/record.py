"""Questions about what was done. Nothing here changes anything."""

from tickler.actions import job_search
from tickler.actions.context import ActionContext
from tickler.actions.occurrence_search import times_named
from tickler.actions.registry import Result, action
from tickler.domain import intents
from tickler.domain.intents import JobRef, Named
from tickler.domain.job import Job
from tickler.domain.occurrences import (
    Occurrence,
    done_early,
    extra_times,
    occurrences,
    of_today,
    overdue,
)
from tickler.domain.run import Done
from tickler.domain.view import jobs_with_unanswered
from tickler.english import job_names
from tickler.english.past import Past, read_past
from tickler.recurrence.instants import day_start, to_wall
from tickler.recurrence.rules import ONE_DAY
from tickler.wording import record
from tickler.wording.text import lines

_MOST_TIMES_SPELLED = 4


@action
def show_today(ctx: ActionContext, intent: intents.ShowToday) -> Result:
    day = to_wall(ctx.now, ctx.user.zone).date()
    start, end = (day_start(each, ctx.user.zone) for each in (day, day + ONE_DAY))
    older = sum(each.due < start for each in overdue(ctx))
    return Result(text=record.today(ctx, of_today(ctx), end, older))


@action
def show_overdue(ctx: ActionContext, intent: intents.ShowOverdue) -> Result:
    found = overdue(ctx)
    return Result([each.job for each in found], record.overdue(ctx, found))


@action
def show_record(ctx: ActionContext, intent: intents.ShowRecord) -> Result:
    past = read_past(ctx, intent.days) if intent.days else None
    jobs = _reminders(ctx, intent.jobs)
    if intent.last_only:
        return Result(jobs, lines([record.when_last(ctx, job) for job in jobs]))
    records = [(job, *_within(ctx, intent.jobs, job, past)) for job in jobs]
    since = past.days[0] if past and past.days and past.days[0] < past.days[1] else None
    if since and jobs:
        first = min(job.created_at for job in jobs)
        is_older = any(each.at < first for *_, extras in records for each in extras)
        since = since if is_older else max(since, to_wall(first, ctx.user.zone).date())
    if not jobs or since or any(len(found) > _MOST_TIMES_SPELLED for _, found, _ in records):
        return Result(jobs, record.tally(ctx, records, since))
    # "Refill the pills", which was not due, is no answer to "did I take my pills?".
    telling = [each for each in records if each[1] or each[2]] or records
    return Result(jobs, lines([record.whether_done(ctx, *each) for each in telling]))


def _reminders(ctx: ActionContext, ref: JobRef | None) -> list[Job]:
    if ref is None:
        return [job for job in jobs_with_unanswered(ctx) if job.kind == "reminder"]
    if isinstance(ref, intents.Scope):
        return job_search.select(ctx, ref)
    recent = ctx.jobs(finished=True)
    is_loose = isinstance(ref, Named) and not job_names.matching(ctx, recent, ref.words)
    near = job_names.nearly_matching(ctx, recent, ref.words) if isinstance(ref, Named) else []
    return near if is_loose and near else job_search.select_with_past(ctx, ref)


def _within(
    ctx: ActionContext, ref: JobRef | None, job: Job, past: Past | None
) -> tuple[list[Occurrence], list[Done]]:
    """The job's times in those days, oldest first, and what was done then apart from them.

    With no days, those of today or else the latest.
    """
    zone = ctx.user.zone
    today = to_wall(ctx.now, zone).date()
    asked = Past(past.days or (today, today), hours=past.hours) if past else Past((today, today))
    since = day_start(asked.days[0] if asked.days else today, zone)
    named = times_named(ctx, ref, job)
    recent = occurrences(ctx, job, since if past else None)
    own = [each for each in recent if named is None or named.describes(job, each.due)]
    found = [each for each in own if asked.covers(to_wall(each.due, zone))]
    ahead = (done for done, due in done_early(ctx, job) if due > ctx.now)
    unprompted = (*extra_times(ctx, job), *ahead)
    extras = [each for each in unprompted if asked.covers(to_wall(each.at, zone))]
    # A warning asks for no answer.
    found = [each for each in found if each.done or not job.schedule.warnings]
    return (found if found or extras or past else own[:1])[::-1], extras
