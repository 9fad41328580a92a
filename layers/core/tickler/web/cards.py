"""The list of jobs, a sheet at a time, since each job's history takes a read of its own."""

from dataclasses import dataclass
from datetime import timedelta
from math import ceil

from tickler.actions.context import ActionContext
from tickler.domain.agenda import next_own_time
from tickler.domain.job import Job, Status
from tickler.domain.run import Outcome, Run
from tickler.domain.spans import Span
from tickler.wording.history import history_line, latest_runs, stop_line
from tickler.wording.jobs import arrives, schedule_words
from tickler.wording.text import when

JOBS_PER_SHEET = 20
RUNS_SHOWN = 10
_FINISHED_SHOWN_FOR = timedelta(days=7)


@dataclass(frozen=True)
class RunMark:
    """One run in a job's strip."""

    shape: str
    words: str


@dataclass(frozen=True)
class Card:
    job: Job
    schedule: str
    next_time: str | None
    badges: list[str]
    mute: Span | None
    has_skips: bool
    marks: list[RunMark]
    """Newest first."""
    stops: list[str]
    """Its pauses and deletions, newest first."""


@dataclass(frozen=True)
class Sheet:
    cards: list[Card]
    number: int
    of: int


def sheet(ctx: ActionContext, number: int, holding: str = "") -> Sheet:
    """The sheet that holds this job, or else the one with this number."""
    since = ctx.now - _FINISHED_SHOWN_FOR
    jobs = [
        job
        for job in ctx.all_jobs()
        if job.status is not Status.DELETED
        and (job.live or (job.last_run_at or job.updated_at) > since)
    ]
    jobs.sort(key=lambda job: (not job.live, job.name.casefold()))
    count = max(1, ceil(len(jobs) / JOBS_PER_SHEET))
    found = (n // JOBS_PER_SHEET + 1 for n, job in enumerate(jobs) if job.id == holding)
    number = next(found, min(max(number, 1), count))
    shown = jobs[(number - 1) * JOBS_PER_SHEET : number * JOBS_PER_SHEET]
    return Sheet([_card(ctx, job) for job in shown], number, count)


def _card(ctx: ActionContext, job: Job) -> Card:
    upcoming = next_own_time(ctx, job)
    runs = latest_runs(ctx, job, RUNS_SHOWN) if job.last_sequence else []
    return Card(
        job=job,
        schedule=schedule_words(ctx, job),
        next_time=arrives(ctx, upcoming, names_zone=False) if upcoming else None,
        badges=_badges(ctx, job),
        mute=job.mute_in_force(ctx.now),
        has_skips=bool(job.skips_ahead(ctx.now)),
        marks=[RunMark(_shape(run), history_line(ctx, job, run)) for run in runs],
        stops=[stop_line(ctx, stop) for stop in reversed(job.stops)],
    )


def _badges(ctx: ActionContext, job: Job) -> list[str]:
    badges = {
        "Paused": job.status is Status.PAUSED,
        "Finished": not job.live,
        "Watch": job.watch,
        "Task": job.kind == "task" and not job.watch,
        "Urgent": job.urgent,
        "Until done": job.until_done is not None,
        "Posts to a room": job.target.shared,
    }
    words = [badge for badge, holds in badges.items() if holds]
    if mute := job.mute_in_force(ctx.now):
        edge, moment = ("from", mute.start) if mute.start > ctx.now else ("until", mute.end)
        words.insert(0, f"Muted {edge} {when(ctx, moment)}")
    return words


def _shape(run: Run) -> str:
    if run.outcome.arrived:
        return "arrived"
    if run.outcome.went_wrong:
        return "failed"
    return {Outcome.PENDING: "pending", Outcome.SILENT: "silent"}.get(run.outcome, "skipped")
