"""A reminder's last 90 days, as a calendar."""

import calendar
from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from tickler.domain.job import Job
from tickler.domain.occurrences import RECORD_KEPT, occurrences
from tickler.domain.view import View
from tickler.recurrence.instants import to_wall
from tickler.recurrence.rules import ONE_DAY
from tickler.web.marks import Mark, dose_mark, unprompted_marks
from tickler.web.today import Item, past_buttons

_LATEST_LISTED = 7
# A day with more has no room for a mark each, and gives a count.
_MOST_MARKS = 8


@dataclass(frozen=True)
class Day:
    date: date
    marks: list[Mark]

    @property
    def is_crowded(self) -> bool:
        return len(self.marks) > _MOST_MARKS

    @property
    def done(self) -> int:
        return sum(mark.shape == "done" for mark in self.marks)


@dataclass(frozen=True)
class Month:
    first: date
    weeks: list[list[Day | None]]
    """From Monday. None is a day outside the month or the record."""


class Calendar:
    def __init__(self, view: View, job: Job) -> None:
        zone, since = view.user.zone, view.now - RECORD_KEPT
        doses = occurrences(view, job, since)
        marks = [(each.due, dose_mark(view, each)) for each in doses]
        self.latest = [
            Item(job, dose.due, mark.words, "", past_buttons(dose), mark)
            for dose, (_, mark) in zip(doses[:_LATEST_LISTED], marks, strict=False)
        ]
        marks += unprompted_marks(view, job, since)
        self.done = sum(mark.shape == "done" for _, mark in marks)
        unconfirmed = 0 if job.schedule.warnings else sum(each.is_unconfirmed for each in doses)
        self.asked = self.done + unconfirmed
        self.shapes = {mark.shape for _, mark in marks}
        self._marks: dict[date, list[Mark]] = defaultdict(list)
        for moment, mark in sorted(marks, key=lambda pair: pair[0]):
            self._marks[to_wall(moment, zone).date()].append(mark)
        self.today = to_wall(view.now, zone).date()
        self.first = min([to_wall(max(since, job.created_at), zone).date(), *self._marks])
        self.last = max([self.today, *self._marks])

    @property
    def months(self) -> list[Month]:
        """Newest first."""
        months, day = [], self.last
        while day >= self.first:
            first = day.replace(day=1)
            weeks = calendar.Calendar().monthdatescalendar(first.year, first.month)
            days = ([self._day(each, first) for each in week] for week in weeks)
            months.append(Month(first, [week for week in days if any(week)]))
            day = first - ONE_DAY
        return months

    def _day(self, day: date, month: date) -> Day | None:
        is_shown = day.month == month.month and self.first <= day <= self.last
        return Day(day, self._marks.get(day, [])) if is_shown else None
