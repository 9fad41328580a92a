"""What one person can see at one moment, which is all that reading and wording need."""

from collections.abc import Iterable
from datetime import datetime
from typing import Protocol

from tickler.domain import policy
from tickler.domain.contact import Contact
from tickler.domain.job import Job, Status
from tickler.domain.run import Outcome, Run
from tickler.domain.spans import Span
from tickler.domain.user import User

_ENDINGS_OF_A_KIND = 5
_ENDINGS_SEARCHED = 60


class View(Protocol):
    """Nothing is changed through it."""

    @property
    def user(self) -> User: ...

    @property
    def now(self) -> datetime: ...

    @property
    def said_at(self) -> datetime:
        """When the request was made, which is what its times count from."""

    @property
    def in_room(self) -> bool:
        """Whether others will read the answer."""

    @property
    def on_page(self) -> bool:
        """Whether the answer is read on the page, where there are buttons and no replies."""

    @property
    def has_model(self) -> bool: ...

    @property
    def whom(self) -> str:
        """Who its reminders are for: "you", or a contact's name."""

    def may_know(self, job: Job, moment: datetime) -> bool:
        """Whether what was due or done then may be seen."""

    def for_contact(self, contact: Contact) -> "View":
        """What the person may see of a contact, on that contact's clock."""

    def jobs(self, *, finished: bool = False) -> list[Job]:
        """The live jobs that may be seen from this chat, oldest first.

        `finished` adds the latest to have finished.
        """

    def unanswered(self) -> list[Job]:
        """The finished reminders whose last time is still open."""

    def run(self, job: Job, sequence: int | None) -> Run | None: ...

    def runs(self, job: Job, limit: int) -> list[Run]:
        """The job's latest runs, newest first."""


def jobs_with_unanswered(view: View) -> list[Job]:
    """Those that are live, have lately finished, or still wait for an answer, each once."""
    return list({job.id: job for job in (*view.jobs(finished=True), *view.unanswered())}.values())


def unfinished_run(view: View, job: Job) -> Run | None:
    """The job's latest run, if that has yet to end, whether or not it will be sent."""
    run = view.run(job, job.latest_run)
    return run if run and run.outcome is Outcome.PENDING else None


def pending_run(view: View, job: Job) -> Run | None:
    """The snooze, repeat or held message that will arrive, unless something changes."""
    for run in (unfinished_run(view, job), view.run(job, job.snoozed_run)):
        if run and run.outcome is Outcome.PENDING:
            verdict = policy.decide(view.user, job, run, max(run.due_at, view.now))
            if not isinstance(verdict, policy.Drop):
                return run
    return None


def comes_within(view: View, job: Job, span: Span) -> bool:
    """Whether any of the job's times, or its pending run, falls in the span."""
    run = pending_run(view, job)
    return any(job.due_within(span)) or (run is not None and run.due_at in span)


def latest_endings(view: View, jobs: Iterable[Job]) -> list[Job]:
    """Of the jobs that have ended, the latest few that arrived, did not, and were deleted."""

    def ended_at(job: Job) -> tuple[datetime, str]:
        return max(job.last_counted_at or job.updated_at, job.updated_at), job.id

    ended = sorted((job for job in jobs if not job.live), key=ended_at, reverse=True)
    deleted = [job for job in ended if job.status is Status.DELETED]
    arrived: list[Job] = []
    missing: list[Job] = []
    for job in [job for job in ended if job.status is not Status.DELETED][:_ENDINGS_SEARCHED]:
        run = view.run(job, job.latest_run)
        (arrived if run and run.outcome.arrived else missing).append(job)
    return [job for kind in (arrived, missing, deleted) for job in kind[:_ENDINGS_OF_A_KIND]]
