"""The receipts of a snooze and of "done"."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from tickler.domain import policy
from tickler.domain.job import Job
from tickler.domain.net_change import JobChange
from tickler.domain.run import Run
from tickler.domain.view import View
from tickler.wording.jobs import name, next_time
from tickler.wording.text import lines, sentences, when, when_and_zone

_JUST_NOW = timedelta(hours=1)


def answered(view: View, changes: Sequence[JobChange]) -> str:
    """A line for each job that has been marked done or snoozed."""
    said = []
    for change in changes:
        job = change.after
        is_done = job.done_occurrence > change.before.done_occurrence
        if is_done:
            run = view.run(job, job.done_occurrence)
            said.append(done(view, job, run.due_at if run else view.now))
        elif change.differs("snoozed_run") and (run := view.run(job, job.snoozed_run)):
            said.append(sentences(_snoozed(view, job, run), *change.notes.get("snooze", ())))
    return lines(said)


def done(view: View, job: Job, due: datetime) -> str:
    which = f", due {when(view, due)}" if view.now - due > _JUST_NOW else ""
    return sentences(f"Done: {name(job)}{which}.", next_time(view, [job]))


def already_silenced(view: View, job: Job, due: datetime) -> str:
    silent = f"{name(job)} was already not going to come {when(view, due)}."
    return sentences(silent, next_time(view, [job]))


def _snoozed(view: View, job: Job, run: Run) -> str:
    snoozed = f"Snoozed {name(job)} until {when_and_zone(view, run.due_at)}."
    if own := policy.doubled_time(view.user, job, run):
        return f"{snoozed} It comes {when(view, own)} anyway, so you will get just that one."
    if (own := job.next_delivery()) and own < run.due_at:
        return f"{snoozed} Its own time comes first, {when(view, own)}."
    return snoozed
