"""The record as rows, to take to a doctor. The column names are public."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from tickler.domain.job import Job
from tickler.domain.occurrences import Occurrence, State, done_early, extra_times, occurrences
from tickler.domain.run import Done
from tickler.domain.view import View
from tickler.recurrence.formatting import say_time
from tickler.wording.courses import text_at
from tickler.wording.reasons import run_reason

COLUMNS = ("dueAt", "id", "text", "state", "doneAt", "saidAt", "note")
Row = dict[str, str | None]

_STATES = {
    State.OPEN: "not confirmed",
    State.LET_GO: "not confirmed",
    State.DONE: "done",
    State.NOT_SENT: "not sent",
}
# A spreadsheet takes a cell that opens with one of these for a formula, even after spaces.
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def record_rows(view: View, jobs: Iterable[Job], since: datetime) -> list[Row]:
    """One for each occurrence and each extra time, oldest first."""
    rows = (row for job in jobs if job.kind == "reminder" for row in _rows(view, job, since))
    return [row for _, row in sorted(rows, key=lambda pair: pair[0])]


def as_csv(rows: Sequence[Row]) -> str:
    """With a byte order mark, without which Excel misreads UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    writer.writerows([_as_text(row[column] or "") for column in COLUMNS] for row in rows)
    return "\ufeff" + text.getvalue()


def _rows(view: View, job: Job, since: datetime) -> Iterator[tuple[datetime, Row]]:
    zone = view.user.zone
    for each in occurrences(view, job, since):
        if job.schedule.warnings and not each.done:
            continue  # A warning asks for no answer.
        row = _row(job, zone, each.due, _STATES[each.state], each.done, _note(each, zone))
        yield each.due, row | {"text": text_at(job, each.due, each.own_run.course_day)}
    for done, due in done_early(view, job):
        if due > view.now:
            yield due, _row(job, zone, due, "done", done, "done early")
    for done in (each for each in extra_times(view, job) if each.at >= since):
        yield done.at, _row(job, zone, None, "done", done, "none was due then")


def _note(occurrence: Occurrence, zone: ZoneInfo) -> str | None:
    if denial := occurrence.denial:
        said = denial.said_at.astimezone(zone)
        return f"said not done, on {said.day} {said:%b} at {say_time(said.time())}"
    was_sent = any(run.outcome.arrived for run in occurrence.runs)
    reason = None if was_sent and occurrence.done else run_reason(occurrence.own_run, zone)
    return reason or ("still open" if occurrence.state is State.OPEN else None)


def _row(
    job: Job, zone: ZoneInfo, due: datetime | None, state: str, done: Done | None, note: str | None
) -> Row:
    def local(moment: datetime | None) -> str | None:
        return moment.astimezone(zone).isoformat(timespec="minutes") if moment else None

    done_at = local(done.at if done else None)
    if done_at and done and not done.is_timed:
        done_at = done_at.partition("T")[0]
    text = text_at(job, due) if due else job.prompt
    values = (local(due), job.id, text, state, done_at, local(done.said_at if done else None), note)
    return dict(zip(COLUMNS, values, strict=True))


def _as_text(cell: str) -> str:
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_SIGNS) else cell
