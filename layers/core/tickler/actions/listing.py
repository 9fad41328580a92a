"""Saying what jobs there are and what became of their runs. Nothing here changes anything."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice

from tickler.actions import waiting, wording
from tickler.actions.context import ActionContext, Receipt
from tickler.domain.job import Job, Status
from tickler.domain.run import Outcome, Run
from tickler.refusal import Refusal

_HISTORY_LENGTH = 10
_RUNS_TO_A_LINE = 5
_JOBS_EXPLAINED = 3
_LATELY = timedelta(days=2)
_OUTCOME_WORDS = {
    Outcome.PENDING: "on its way",
    Outcome.SENT: "sent",
    Outcome.DELIVERED: "delivered",
    Outcome.UNCONFIRMED: "may not have arrived",
    Outcome.SILENT: "nothing to report",
    Outcome.FAILED: "failed",
}
_CAUSE_WORDS = {"snooze": "snooze", "repeat": "repeat", "trigger": "run now", "preview": "preview"}


def list_jobs(ctx: ActionContext, *, muted_only: bool = False) -> Receipt:
    jobs = [job for job in ctx.jobs() if not muted_only or job.mute_in_force(ctx.now)]
    jobs.sort(key=lambda job: (job.next_run_at is None, job.next_run_at or job.created_at))
    damaged = len(ctx.unit.unreadable)
    damage = f"{wording.counted(damaged, 'stored job')} could not be read." if damaged else None
    if not jobs:
        empty = 'Nothing is scheduled yet. Try "remind me in 20 minutes to stretch".'
        return Receipt(wording.sentences("Nothing is muted." if muted_only else empty, damage))
    closing = wording.sentences(f"Times are {ctx.user.timezone}.", wording.zone_guess(ctx), damage)
    return Receipt("\n\n".join([*(_entry(ctx, job) for job in jobs), closing]), jobs)


def history(ctx: ActionContext, job: Job, length: int = _HISTORY_LENGTH) -> Receipt:
    """Repeats are counted on their first message's line, unless one failed or was answered."""
    runs = ctx.runs(job, length * _RUNS_TO_A_LINE if job.until_done else length)
    past = [run for run in runs if run.due_at <= ctx.now]
    repeats = Counter(run.original for run in past if run.cause == "repeat" and run.outcome.arrived)
    shown = (run for run in past if run.cause != "repeat" or run.done_at or run.outcome.went_wrong)
    lines = []
    for run in islice(shown, length):
        count = repeats[run.sequence]
        again = f"; repeated {wording.counted(count, 'time')}" if count else ""
        lines.append(f"- {run_line(ctx, job, run)}{again}")
    heading = waiting.outlook(ctx, job)
    return Receipt("\n".join([heading, *(lines or ["It has not run yet."])]), [job])


def explain(ctx: ActionContext, jobs: Sequence[Job]) -> Receipt:
    """Answer "why didn't I get it?" with the latest few that did not arrive, or else that did."""
    if not jobs:
        return Receipt("There are no jobs, so nothing was due.")

    def amiss(job: Job) -> bool:
        run = _last_run(ctx, job)
        stopped = job.status in (Status.PAUSED, Status.DELETED) or _was_resumed(job)
        return stopped or (run is not None and not run.outcome.arrived)

    def last_event(job: Job) -> datetime:
        run = _last_run(ctx, job)
        return max(run.due_at, job.updated_at) if run else job.updated_at

    latest_first = sorted(jobs, key=last_event, reverse=True)
    suspects = [job for job in latest_first if amiss(job) and ctx.now - last_event(job) < _LATELY]
    have_run = [job for job in latest_first if _last_run(ctx, job)]
    shown = (suspects or have_run or latest_first)[:_JOBS_EXPLAINED]
    return Receipt("\n".join(_explanation(ctx, job) for job in shown), shown)


def learnings(ctx: ActionContext, job: Job) -> Receipt:
    ctx.require_owner(job)
    if not job.target.shared:
        ctx.require_privacy()
    if job.kind != "task":
        raise Refusal("Only tasks keep learnings.")
    notes = job.memory.learnings or "None yet."
    return Receipt(f"Learnings of {wording.name(job)}:\n{notes}", [job])


def outcome_words(run: Run) -> str:
    words = _brief_outcome(run)
    if run.reason is None:
        return words
    return f"{words} because {run.reason}" if run.outcome.skipped else f"{words}: {run.reason}"


def run_line(ctx: ActionContext, job: Job, run: Run) -> str:
    if run.missed and (line := _partly_silenced(ctx, job, run)):
        return line
    cause = f" ({_CAUSE_WORDS[run.cause]})" if run.cause in _CAUSE_WORDS else ""
    # A silent watch's reason is the model's own, and may speak of private things.
    hidden = run.outcome is Outcome.SILENT and ctx.request.chat.shared
    outcome = _OUTCOME_WORDS[run.outcome] if hidden else outcome_words(run)
    was_done = run.done_at if job.done >= run.occurrence else None
    done = f"; done {wording.when(ctx, was_done)}" if was_done else ""
    return f"{wording.when(ctx, run.due_at)}{cause}: {outcome}{done}"


def _partly_silenced(ctx: ActionContext, job: Job, run: Run) -> str | None:
    """An outage is not the reason for times that the person had asked not to hear of."""
    spans = [span for span in job.mutes + job.skips if span.end > run.due_at]
    times = list(islice(job.due_times(run.due_at - timedelta.resolution), run.missed * bool(spans)))
    wanted = [due for due in times if not any(due in span for span in spans)]
    if len(wanted) == len(times) or times[0] != run.due_at:
        return None
    if not wanted:
        return f"{wording.when(ctx, run.due_at)}: skipped because you had muted or skipped it"
    missed = f"Tickler was not running, and missed {wording.counted(len(wanted), 'time')}"
    return f"{wording.when(ctx, wanted[0])}: skipped because {missed}"


def _explanation(ctx: ActionContext, job: Job) -> str:
    name, run = wording.name(job), _last_run(ctx, job)
    if job.status is Status.DELETED:
        return f"{name} was deleted {wording.when(ctx, job.updated_at)}."
    last = f"{name}, due {run_line(ctx, job, run)}." if run else f"{name} has not run yet."
    paused = "It is paused." if job.status is Status.PAUSED else None
    if _was_resumed(job):
        paused = f"It was paused until {wording.when(ctx, job.updated_at)}."
    return wording.sentences(last, paused, wording.next_time(ctx, [job]))


def _was_resumed(job: Job) -> bool:
    """A pause leaves no runs. Its only trace is what the job's last change replaced."""
    return job.before.get("status") == Status.PAUSED


def _entry(ctx: ActionContext, job: Job) -> str:
    flags = {"urgent": job.urgent, "until done": job.until_done, "watch": job.watch}
    facts = [
        wording.schedule_words(ctx, job) if job.schedule.repeats else "once",
        *_what_is_coming(ctx, job),
        *(flag for flag, holds in flags.items() if holds),
        _last_time(ctx, job),
    ]
    return f"{wording.quoted(job.words, 160)} [{job.id}]\n{'; '.join(facts)}"


def _what_is_coming(ctx: ActionContext, job: Job) -> Iterator[str]:
    if job.status is Status.PAUSED:
        yield "paused"
        if not job.schedule.repeats:
            yield f"was set for {wording.schedule_words(ctx, job)}"
    elif upcoming := job.next_delivery():
        if job.next_run_at and any(job.next_run_at in span for span in job.skips):
            yield f"skipping {wording.when(ctx, job.next_run_at)}"
        yield f"next {wording.when(ctx, upcoming)}"
    elif job.next_run_at:
        yield f"{wording.when(ctx, job.next_run_at)}, but it will not arrive"
    if (run := waiting.run_of(ctx, job)) and run.original is not None:
        kind = "snoozed until" if run.cause == "snooze" else "again"
        yield f"{kind} {wording.when(ctx, run.due_at)}"
    if mute := job.mute_in_force(ctx.now):
        start = f" from {wording.when(ctx, mute.start)}" if mute.start > ctx.now else ""
        yield f"🔇 muted{start} until {wording.when(ctx, mute.end)}"


def _last_time(ctx: ActionContext, job: Job) -> str:
    run = _last_run(ctx, job)
    if run is None:
        return "not run yet"
    outcome = outcome_words(run) if run.outcome.went_wrong else _brief_outcome(run)
    done = ", done" if job.done >= run.occurrence else ""
    return f"last run {wording.when(ctx, run.due_at)} ({outcome}{done})"


def _brief_outcome(run: Run) -> str:
    if run.held and run.outcome is Outcome.PENDING:
        return "held for your quiet hours"
    return _OUTCOME_WORDS.get(run.outcome, "skipped")


def _last_run(ctx: ActionContext, job: Job) -> Run | None:
    """Its latest due time, which may be one that an outage missed."""
    latest = ctx.run(job, job.latest_run)
    return latest if latest and latest.original is None else ctx.run(job, job.latest_occurrence)
