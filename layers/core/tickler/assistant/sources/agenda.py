"""The person's own reminders and tasks, for a run whose answer only they will see."""

from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import islice

from tickler.assistant.sources.dates import format_moment, format_window, read_window
from tickler.assistant.sources.read_log import ReadLog
from tickler.assistant.sources.scope import ReadScope
from tickler.domain.job import Job
from tickler.domain.policy import ignores_quiet_hours, quiet_until
from tickler.domain.spans import Span
from tickler.domain.view import View, pending_run
from tickler.integrations.text import one_line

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
        zone, text = self._scope.zone, one_line(job.prompt, 300)
        what = text if job.kind == "reminder" else f"(a task) {text}"
        if (run := pending_run(view, job)) and (at := run.next_run_at or view.now) in span:
            again = "" if run.original is None else " (again: snoozed or not yet done)"
            yield at, f"{format_moment(at, zone)}: {what}{again}"
        wanted = (due for due in job.due_within(span) if not job.is_silenced(due))
        times = list(islice(wanted, _TIMES_SHOWN + 1))
        if len(times) > _TIMES_SHOWN:
            first = format_moment(times[0], zone)
            yield times[0], f"{first}, then {job.schedule.describe()}: {what}"
            return
        for due in times:
            until = quiet_until(view.user, due)
            held = until and not ignores_quiet_hours(view.user, job, due)
            note = f" (quiet hours until {format_moment(until, zone)})" if until and held else ""
            yield due, f"{format_moment(due, zone)}: {what}{note}"
