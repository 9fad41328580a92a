"""The person's own reminders and tasks, for a run whose answer only they will see."""

from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import islice

from tickler.assistant.sources.dates import format_moment, format_window, read_window
from tickler.assistant.sources.read_log import ReadLog
from tickler.assistant.sources.scope import ReadScope
from tickler.domain.agenda import agenda_until
from tickler.domain.job import Job
from tickler.domain.spans import Span
from tickler.domain.view import View
from tickler.integrations.text import one_line
from tickler.wording.courses import text_at

_TIMES_SHOWN = 12


class AgendaTools:
    def __init__(self, view: Callable[[], View], scope: ReadScope, read_log: ReadLog) -> None:
        self._view = view
        self._scope = scope
        self._read_log = read_log

    def get_agenda(self, start_date: str | None = None, end_date: str | None = None) -> str:
        """List the reminders and tasks that the person has set with you and that are still to come.

        With no dates, the rest of today's. Dates are ISO (2027-01-04) and end_date is included.
        What is paused, muted or skipped is left out.
        """
        days = read_window(start_date, end_date, self._scope.today, self._scope.zone)
        view, span = self._view(), Span(start=days.start, end=days.end)
        others = (job for job in view.jobs() if job.id != self._scope.job_id)
        entries = sorted(entry for job in others for entry in self._entries(view, job, span))
        lines = [line for _, line in entries] or ["Nothing is to come."]
        text = "\n".join([f"Reminders and tasks for {format_window(days)}:", *lines])
        return self._read_log.wrap_result(text, private=True)

    def _entries(self, view: View, job: Job, span: Span) -> Iterator[tuple[datetime, str]]:
        zone, task = self._scope.zone, "(a task) " * (job.kind == "task")
        coming = (each for each in agenda_until(view, job, span.end) if each.at in span)
        arrivals = list(islice(coming, _TIMES_SHOWN + 1))
        for index, each in enumerate(arrivals):
            what = task + one_line(text_at(job, each.due), 300)
            event = job.schedule.event_of(each.due)
            if len(arrivals) > _TIMES_SHOWN and each.cause == "schedule":
                first = format_moment(each.at, zone)
                yield each.at, f"{first}, then {job.schedule.describe()}: {what}"
                return
            if each.is_held:
                what += f" (quiet hours until {format_moment(each.at, zone)})"
            elif each.cause != "schedule":
                what += " (again: snoozed or not yet done)"
            elif event:
                what += f" (a warning of {format_moment(event, zone)})"
            if each.cause != "repeat" or index == 0:
                yield each.due, f"{format_moment(each.due, zone)}: {what}"
