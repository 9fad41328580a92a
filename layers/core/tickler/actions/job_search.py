"""Finding the jobs that a request is about."""

from collections.abc import Sequence

from tickler.actions import reply_target
from tickler.actions.context import ActionContext
from tickler.actions.registry import WhichJob
from tickler.domain.intents import JobRef, Named, Scope, WithIds
from tickler.domain.job import Job, Status
from tickler.english import job_names
from tickler.refusal import NotUnderstood, Refusal
from tickler.wording import history
from tickler.wording.jobs import name, names, schedule_words
from tickler.wording.text import quoted


def select(ctx: ActionContext, ref: JobRef, *, in_part: bool = False) -> list[Job]:
    """At least one job, or a refusal.

    A name such as "the 8pm", for a job that also comes at 8am, is refused unless `in_part`.
    """
    match ref:
        case WithIds(ids):
            return list({job.id: job for job in map(ctx.job, ids)}.values())
        case Named(words):
            jobs = job_names.matching(ctx, ctx.jobs(), words) or _unanswered(ctx, words)
            jobs = jobs or find(ctx, words, ctx.jobs(), or_near=True)
            if job_names.names_any(words):
                jobs = [job for job in _spoken_of(ctx) if job in jobs] or jobs
            for job in () if in_part else jobs:
                if job_names.part_named(ctx, job, words):
                    raise only_part(ctx, job)
            return jobs
        case Scope.ALL:
            return _required(ctx.jobs(), "There are no jobs, so nothing changed.")
        case Scope.THIS:
            if not (jobs := _spoken_of(ctx)) and ctx.jobs():
                raise WhichJob(ctx.jobs(), is_guess=True)
            return _required(jobs, job_names.WHICH_JOB)
        case Scope.NEWEST:
            return _required(ctx.jobs()[-1:], "There are no jobs, so nothing changed.")
        case Scope.JUST_MADE:
            return _required(
                reply_target.just_made(ctx),
                'Nothing changed. Say "undo" to take back the last change, "skip" to drop one '
                'time, or "delete" and a name to end a job.',
            )
        case Scope.JUST_TIMED:
            again = 'Nothing changed. Say what is for then: "remind me at 5pm to call Mum".'
            return _required(reply_target.just_timed(ctx), again)


def select_one(ctx: ActionContext, ref: JobRef, verb: str) -> Job:
    return only(select(ctx, ref), verb)


def select_among(ctx: ActionContext, ref: JobRef | None, jobs: list[Job]) -> list[Job]:
    """As `select`, among these jobs, which may be finished or deleted. No name means them all."""
    if isinstance(ref, WithIds):
        return [ctx.job(job_id, deleted=True) for job_id in ref.ids]
    return find(ctx, ref.words, jobs) if isinstance(ref, Named) else jobs


def select_with_past(ctx: ActionContext, ref: JobRef | None, *, deleted: bool = False) -> list[Job]:
    """As `select_among`, of live and ended jobs. Old ones are read only if no recent one fits."""

    def wanted(jobs: list[Job]) -> list[Job]:
        return [job for job in jobs if deleted or job.status is not Status.DELETED]

    recent = wanted(ctx.recent_jobs())
    found = job_names.matching(ctx, recent, ref.words) if isinstance(ref, Named) else recent
    return select_among(ctx, ref, recent if found else wanted(ctx.all_jobs()))


def select_or_infer(ctx: ActionContext, ref: JobRef | None, verb: str) -> list[Job]:
    """As `select`. No name means the live jobs on the topic of the delivery being answered."""
    if ref is not None:
        return select(ctx, ref)
    meant, live = reply_target.jobs(ctx), ctx.jobs()
    if not live:
        raise Refusal(f"Nothing is scheduled, so there is nothing to {verb}.")
    if not meant:
        return [only(live, verb)]
    jobs = job_names.related(live, meant[0])
    if any(job.live and job not in jobs for job in meant):
        only(meant, verb)
    if not jobs:
        raise Refusal(f"{name(meant[0])} has finished, and nothing like it is to come.")
    return jobs


def select_delivered(ctx: ActionContext, ref: Named | WithIds) -> list[Job]:
    """The jobs that a reply names, or just the one that was delivered last if it is among them."""
    if isinstance(ref, WithIds):
        return select(ctx, ref)
    deliveries = reply_target.deliveries(ctx)
    finished = [job for job in ctx.jobs_of(deliveries) if not job.live]
    current = sorted(ctx.jobs() + finished, key=lambda job: job.created_at)
    jobs = with_typed_id(ctx, ref.words) or job_names.matching(ctx, current, ref.words)
    jobs += [job for job in _unanswered(ctx, ref.words) if job not in jobs]
    jobs = jobs or find(ctx, ref.words, current, or_near=True)
    implied = [job for job in reply_target.jobs(ctx) if job in jobs]
    fresh = any(ctx.now - each.last_sent_at <= reply_target.JUST_NOW for each in deliveries)
    repeating = any(reply_target.is_repeating(ctx, job) for job in jobs)
    return implied if implied and fresh and not repeating else jobs


def find(
    ctx: ActionContext, words: str, among: Sequence[Job], *, or_near: bool = False
) -> list[Job]:
    """The jobs that the words name. Failing that, a question if `or_near`, or else a refusal."""
    if found := job_names.matching(ctx, among, words):
        return found
    if or_near and (near := job_names.nearly_matching(ctx, among, words)):
        raise WhichJob(near, is_guess=True, all_of=job_names.means_several(words))
    if deleted := job_names.matching(ctx, ctx.deleted_jobs(), words):
        raise NotUnderstood(history.deletion(ctx, deleted[0]))
    there_are = f"Scheduled: {names(ctx.jobs())}." if ctx.jobs() else "There are no jobs."
    raise NotUnderstood(f"Nothing matches {quoted(words)}, so nothing changed. {there_are}")


def with_typed_id(ctx: ActionContext, words: str) -> list[Job]:
    """The job, live or finished, that these words are the id of."""
    try:
        return [ctx.job(words)]
    except Refusal:
        return []


def only(jobs: Sequence[Job], verb: str) -> Job:
    """The one job, or a question."""
    if not jobs:
        raise Refusal(f"There is nothing to {verb}.")
    if len(jobs) > 1:
        raise WhichJob(jobs)
    return jobs[0]


def _unanswered(ctx: ActionContext, words: str) -> list[Job]:
    """The overdue one-offs that the words name, which can still be moved, finished or deleted."""
    if job_names.is_filler(words):
        return []
    return job_names.matching(ctx, ctx.unanswered(), words)


def _required(jobs: list[Job], otherwise: str) -> list[Job]:
    if not jobs:
        raise NotUnderstood(otherwise)
    return jobs


def only_part(ctx: ActionContext, job: Job) -> NotUnderstood:
    return NotUnderstood(
        f"That is only part of {name(job)}, {schedule_words(ctx, job)}, so nothing changed. "
        f'Name it "{job.id}" to mean all of its times.'
    )


def _spoken_of(ctx: ActionContext) -> list[Job]:
    if reply_target.is_to_a_delivery(ctx):
        return reply_target.jobs(ctx)
    # With a model, "it" may be anything that the two of them were talking about.
    sole = ctx.jobs() if len(ctx.jobs()) == 1 and not ctx.has_model else []
    return reply_target.just_changed(ctx) or sole
