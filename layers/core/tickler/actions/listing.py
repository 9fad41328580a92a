"""Saying what jobs there are and what became of their runs. Nothing here changes anything."""

from collections.abc import Sequence

from tickler.actions import wording
from tickler.actions.desk import Desk, Receipt, Refusal
from tickler.domain.job import Job, Status
from tickler.domain.run import Outcome, Run

_HISTORY_LENGTH = 10
_JOBS_EXPLAINED = 3
_OUTCOME_WORDS = {
    Outcome.PENDING: "on its way",
    Outcome.SENT: "sent",
    Outcome.DELIVERED: "delivered",
    Outcome.UNCONFIRMED: "may not have arrived",
    Outcome.SILENT: "nothing to report",
    Outcome.FAILED: "failed",
}
_CAUSE_WORDS = {"snooze": "snooze", "repeat": "repeat", "trigger": "run now", "preview": "preview"}


def list_jobs(desk: Desk, *, muted_only: bool = False) -> Receipt:
    jobs = [job for job in desk.jobs() if not muted_only or job.mute_in_force(desk.now)]
    damaged = len(desk.unit.unreadable)
    damage = f"{wording.counted(damaged, 'stored job')} could not be read." if damaged else None
    if not jobs:
        empty = 'Nothing is scheduled yet. Try "remind me in 20 minutes to stretch".'
        return Receipt(wording.sentences("Nothing is muted." if muted_only else empty, damage))
    closing = wording.sentences(
        f"Times are {desk.user.timezone}.", wording.zone_guess(desk), damage
    )
    return Receipt("\n\n".join([*(_entry(desk, job) for job in jobs), closing]), jobs)


def history(desk: Desk, job: Job, length: int = _HISTORY_LENGTH) -> Receipt:
    lines = [f"- {run_line(desk, job, run)}" for run in desk.runs(job, length)]
    heading = wording.summary(desk, job)
    return Receipt("\n".join([heading, *(lines or ["It has not run yet."])]), [job])


def explain(desk: Desk, jobs: Sequence[Job]) -> Receipt:
    """Answer "why didn't I get it?": first the jobs that are silenced or lately did not arrive."""
    if not jobs:
        return Receipt("There are no jobs, so nothing was due.")

    def suspicion(job: Job) -> tuple[bool, float]:
        run = _last_run(desk, job)
        amiss = job.status is Status.PAUSED or (run is not None and not run.outcome.arrived)
        return amiss, (job.last_run_at or job.updated_at).timestamp()

    likeliest = sorted(jobs, key=suspicion, reverse=True)[:_JOBS_EXPLAINED]
    return Receipt("\n\n".join(history(desk, job, 3).text for job in likeliest), likeliest)


def learnings(desk: Desk, job: Job) -> Receipt:
    desk.require_owner(job)
    if not job.target.shared:
        desk.require_privacy()
    if job.kind != "task":
        raise Refusal("Only tasks keep learnings.")
    notes = job.memory.learnings or "None yet."
    return Receipt(f"Learnings of {wording.name(job)}:\n{notes}", [job])


def outcome_words(run: Run) -> str:
    words = _OUTCOME_WORDS.get(run.outcome, "skipped")
    return f"{words}: {run.reason}" if run.reason else words


def run_line(desk: Desk, job: Job, run: Run) -> str:
    cause = f" ({_CAUSE_WORDS[run.cause]})" if run.cause in _CAUSE_WORDS else ""
    # A silent watch's reason is the model's own, and may speak of private things.
    hidden = run.outcome is Outcome.SILENT and desk.request.chat.shared
    outcome = _OUTCOME_WORDS[run.outcome] if hidden else outcome_words(run)
    was_done = run.done_at if job.done >= run.occurrence else None
    done = f"; done {wording.when(desk, was_done)}" if was_done else ""
    return f"{wording.when(desk, run.due_at)}{cause}: {outcome}{done}"


def _entry(desk: Desk, job: Job) -> str:
    facts = [wording.schedule_words(desk, job) if job.schedule.repeats else "once"]
    if job.status is Status.PAUSED:
        facts.append("paused")
    elif upcoming := job.next_delivery():
        facts.append(f"next {wording.when(desk, upcoming)}")
    elif job.next_run_at:
        facts.append(f"{wording.when(desk, job.next_run_at)}, but it will not arrive")
    if (snoozed := desk.run(job, job.snooze)) and snoozed.outcome is Outcome.PENDING:
        facts.append(f"snoozed until {wording.when(desk, snoozed.due_at)}")
    if mute := job.mute_in_force(desk.now):
        start = f" from {wording.when(desk, mute.start)}" if mute.start > desk.now else ""
        facts.append(f"🔇 muted{start} until {wording.when(desk, mute.end)}")
    flags = {"urgent": job.urgent, "until done": job.until_done, "watch": job.watch}
    facts += [flag for flag, holds in flags.items() if holds]
    if run := _last_run(desk, job):
        outcome = _OUTCOME_WORDS.get(run.outcome, "skipped")
        outcome = outcome_words(run) if run.outcome.went_wrong else outcome
        facts.append(f"last run {wording.when(desk, run.due_at)} ({outcome})")
    else:
        facts.append("not run yet")
    return f"{wording.quoted(job.words, 160)} [{job.id}]\n{'; '.join(facts)}"


def _last_run(desk: Desk, job: Job) -> Run | None:
    return desk.run(job, job.latest_occurrence)
