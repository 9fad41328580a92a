"""Finding the jobs that a request is about."""

from collections.abc import Sequence
from datetime import timedelta

from tickler.actions import reply_target
from tickler.actions.context import ActionContext
from tickler.domain.intents import JobRef, Named, Scope, WithIds
from tickler.domain.job import Job, Status
from tickler.english import job_names, time_qualifiers
from tickler.refusal import NotUnderstood, Refusal
from tickler.wording import history, listing
from tickler.wording.jobs import name, names, schedule_words
from tickler.wording.text import quoted, sentences

_JUST_NOW = timedelta(hours=1)


def select(ctx: ActionContext, ref: JobRef, *, in_part: bool = False) -> list[Job]:
    """At least one job, or a refusal.

    A name such as "the 8pm", for a job that also comes at 8am, is refused unless `in_part`.
    """
    match ref:
        case WithIds(ids):
            return list({job.id: job for job in map(ctx.job, ids)}.values())
        case Named(words):
            jobs = find(ctx, words, ctx.jobs())
            return jobs if in_part else [_whole(ctx, job, words) for job in jobs]
        case Scope.ALL:
            return _required(ctx.jobs(), "There are no jobs, so nothing changed.")
        case Scope.THIS:
            return _required(_spoken_of(ctx), job_names.WHICH_JOB)
        case Scope.JUST_MADE:
            return _required(
                reply_target.just_made(ctx),
                'Nothing changed. Say "undo" to take back the last change, "skip" to drop one '
                'time, or "delete" and a name to end a job.',
            )
        case Scope.JUST_TIMED:
            again = "Nothing changed. Send the whole request again, with that time."
            return _required(reply_target.just_timed(ctx), again)


def select_one(ctx: ActionContext, ref: JobRef, verb: str, rest: str = "") -> Job:
    return only(ctx, select(ctx, ref), verb, rest)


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
    found = job_names.matching(recent, ref.words) if isinstance(ref, Named) else recent
    return select_among(ctx, ref, recent if found else wanted(ctx.all_jobs()))


def select_or_infer(ctx: ActionContext, ref: JobRef | None, verb: str) -> list[Job]:
    """As `select`. No name means the live jobs on the topic of the delivery being answered."""
    if ref is not None:
        return select(ctx, ref)
    meant, live = reply_target.jobs(ctx), ctx.jobs()
    if not live:
        raise Refusal(f"Nothing is scheduled, so there is nothing to {verb}.")
    if not meant:
        return [only(ctx, live, verb)]
    jobs = job_names.related(live, meant[0])
    if any(job.live and job not in jobs for job in meant):
        only(ctx, meant, verb)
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
    jobs = with_typed_id(ctx, ref.words) or find(ctx, ref.words, current)
    implied = [job for job in reply_target.jobs(ctx) if job in jobs]
    fresh = any(ctx.now - each.last_sent_at <= _JUST_NOW for each in deliveries)
    repeating = any(reply_target.is_repeating(ctx, job) for job in jobs)
    return implied if implied and fresh and not repeating else jobs


def find(ctx: ActionContext, words: str, among: Sequence[Job]) -> list[Job]:
    """The jobs that the words name, or a refusal that lists what there is."""
    if found := job_names.matching(among, words):
        return found
    if deleted := job_names.matching(ctx.deleted_jobs(), words):
        raise NotUnderstood(history.deletion(ctx, deleted[0]))
    there_are = f"Scheduled: {names(ctx.jobs())}." if ctx.jobs() else "There are no jobs."
    raise NotUnderstood(f"Nothing matches {quoted(words)}, so nothing changed. {there_are}")


def with_typed_id(ctx: ActionContext, words: str) -> list[Job]:
    """The job, live or finished, that these words are the id of."""
    try:
        return [ctx.job(words)]
    except Refusal:
        return []


def only(ctx: ActionContext, jobs: Sequence[Job], verb: str, rest: str = "") -> Job:
    """The one job, or a question. Its example is the verb, an id, and the `rest` of the command."""
    if not jobs:
        raise Refusal(f"There is nothing to {verb}.")
    if len(jobs) > 1:
        example = sentences(verb, jobs[0].id, rest)
        hint = f'Which one? Say "{verb}" and its name or id, such as "{example}".'
        raise Refusal(f"{hint}\n{listing.choices(ctx, jobs)}")
    return jobs[0]


def _required(jobs: list[Job], otherwise: str) -> list[Job]:
    if not jobs:
        raise NotUnderstood(otherwise)
    return jobs


def _whole(ctx: ActionContext, job: Job, words: str) -> Job:
    if time_qualifiers.is_partial(job, words):
        raise NotUnderstood(
            f"That is only part of {name(job)}, {schedule_words(ctx, job)}, "
            f'so nothing changed. Name it "{job.id}" to mean all of its times. To silence '
            f'just one, say its hours, as in "mute {job.id} from 7pm to 9pm".'
        )
    return job


def _spoken_of(ctx: ActionContext) -> list[Job]:
    if reply_target.is_to_a_delivery(ctx):
        return reply_target.jobs(ctx)
    # With a model, "it" may be anything that the two of them were talking about.
    sole = ctx.jobs() if len(ctx.jobs()) == 1 and not ctx.has_model else []
    return reply_target.just_changed(ctx) or sole
