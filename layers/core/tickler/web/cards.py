"""The list of jobs, a sheet at a time, since each job's history takes a read of its own."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil

from tickler.domain.agenda import next_arrival, next_own_time
from tickler.domain.job import Job, Status
from tickler.domain.occurrences import is_unanswered
from tickler.domain.spans import Span
from tickler.domain.view import View, jobs_with_unanswered, pending_run
from tickler.web.marks import Mark, latest_marks
from tickler.wording.history import stop_line
from tickler.wording.jobs import arrives, schedule_words
from tickler.wording.text import when

JOBS_PER_SHEET = 20
_FINISHED_SHOWN_FOR = timedelta(days=7)


@dataclass(frozen=True)
class Card:
    job: Job
    schedule: str
    pending: str | None
    """When the snooze, repeat or held message of its last time will arrive."""
    next_time: str | None
    next_due: datetime | None
    """The time that a skip would drop."""
    badges: list[str]
    mute: Span | None
    has_skips: bool
    marks: list[Mark]
    """Newest first."""
    stops: list[str]
    """Its pauses and deletions, newest first."""


@dataclass(frozen=True)
class Sheet:
    jobs: list[Job]
    number: int
    of: int


def sheet(jobs: list[Job], number: int, holding: str = "") -> Sheet:
    """The sheet that holds this job, or else the one with this number."""
    count = max(1, ceil(len(jobs) / JOBS_PER_SHEET))
    found = (n // JOBS_PER_SHEET + 1 for n, job in enumerate(jobs) if job.id == holding)
    number = next(found, min(max(number, 1), count))
    return Sheet(jobs[(number - 1) * JOBS_PER_SHEET : number * JOBS_PER_SHEET], number, count)


def current_jobs(view: View) -> list[Job]:
    """From A to Z, and then those that have just finished."""
    since = view.now - _FINISHED_SHOWN_FOR
    known = jobs_with_unanswered(view)
    jobs = (job for job in known if job.live or (job.last_run_at or job.updated_at) > since)
    return sorted(jobs, key=lambda job: (not job.live, job.name.casefold()))


def card(view: View, job: Job) -> Card:
    marks, upcoming = latest_marks(view, job), next_own_time(view, job)
    pending = next_arrival(view, job) if pending_run(view, job) else None
    return Card(
        job=job,
        schedule=schedule_words(view, job),
        pending=arrives(view, pending, names_zone=False)
        if pending and pending != upcoming
        else None,
        next_time=arrives(view, upcoming, names_zone=False) if upcoming else None,
        next_due=job.next_delivery(),
        badges=badges(view, job),
        mute=job.mute_in_force(view.now),
        has_skips=bool(job.skips_ahead(view.now)),
        marks=marks,
        stops=[stop_line(view, stop) for stop in reversed(job.stops)],
    )


def badges(view: View, job: Job) -> list[str]:
    flags = {
        "Paused": job.status is Status.PAUSED,
        "Finished": not (job.live or is_unanswered(job, view.now)),
        "Watch": job.watch,
        "Task": job.kind == "task" and not job.watch,
        "Urgent": job.urgent,
        "Until done": job.until_done is not None,
        "Ends when done": job.ends_when_done,
        "Posts to a room": job.target.shared,
    }
    words = [badge for badge, holds in flags.items() if holds]
    if setter := view.user.contact(job.set_by):
        words.append(f"Set by {setter.name}")
    if mute := job.mute_in_force(view.now):
        edge, moment = ("from", mute.start) if mute.start > view.now else ("until", mute.end)
        words.insert(0, f"Muted {edge} {when(view, moment)}")
    return words
