"""One mark for each time that a job was due: its shape, and the same in words."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from tickler.domain.job import Job
from tickler.domain.occurrences import Occurrence, State, done_early, extra_times, occurrences
from tickler.domain.run import Outcome, Run
from tickler.domain.view import View
from tickler.wording.history import history_line, latest_runs, run_line
from tickler.wording.record import state_words
from tickler.wording.replies import done_when
from tickler.wording.text import when

MARKS_SHOWN = 10

Shape = Literal["done", "unconfirmed", "arrived", "failed", "pending", "silent", "skipped", "extra"]


@dataclass(frozen=True)
class Mark:
    shape: Shape
    words: str


def latest_marks(view: View, job: Job) -> list[Mark]:
    """Newest first. Repeats and snoozes belong to their occurrence, and have none."""
    if job.kind == "reminder":
        return [dose_mark(view, each) for each in occurrences(view, job)[:MARKS_SHOWN]]
    runs = latest_runs(view, job, MARKS_SHOWN) if job.last_sequence else []
    own = (run for run in runs if run.original is None)
    return [Mark(_run_shape(run), history_line(view, job, run)) for run in own]


def dose_mark(view: View, dose: Occurrence) -> Mark:
    """Why one was not sent is told to its owner alone."""
    due = when(view, dose.due)
    if dose.done:
        return Mark("done", f"{due}: {state_words(view, dose)}")
    failed = next((run for run in dose.runs if run.outcome.went_wrong), None)
    if dose.is_unconfirmed and (not failed or any(run.outcome.arrived for run in dose.runs)):
        if dose.job.schedule.warnings:
            return Mark("arrived", f"{due}: warning sent")
        return Mark("unconfirmed", f"{due}: {state_words(view, dose)}")
    run = dose.own_run if dose.state is State.NOT_SENT else failed or dose.own_run
    if view.whom != "you":
        return Mark("skipped", f"{due}: not delivered, and not confirmed")
    return Mark(_run_shape(run), run_line(view, dose.job, run))


def unprompted_marks(view: View, job: Job, since: datetime) -> list[tuple[datetime, Mark]]:
    """What was done with no message to answer: ahead of its time, or when none was due."""
    early = (due for done, due in done_early(view, job) if due > view.now and done.at >= since)
    extras = (each for each in extra_times(view, job) if each.at >= since)
    is_errand = job.schedule.after_done or job.ends_when_done
    words = "done" if is_errand else "done when none was due"
    return [
        *((due, Mark("done", f"{when(view, due)}: done early")) for due in early),
        *((e.at, Mark("extra", f"{done_when(view, e)}: {words}")) for e in extras),
    ]


def _run_shape(run: Run) -> Shape:
    if run.outcome.arrived:
        return "arrived"
    if run.outcome.went_wrong:
        return "failed"
    if run.outcome is Outcome.PENDING:
        return "pending"
    return "silent" if run.outcome is Outcome.SILENT else "skipped"
