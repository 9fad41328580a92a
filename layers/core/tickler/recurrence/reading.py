"""What a phrase was taken to mean."""

from dataclasses import dataclass
from datetime import datetime

from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.instants import as_utc
from tickler.recurrence.schedule import Schedule


@dataclass(frozen=True)
class Reading:
    """A schedule, and a note for each ambiguity that was given its likeliest reading."""

    schedule: Schedule
    notes: tuple[str, ...] = ()

    @property
    def moment(self) -> datetime:
        """The instant of a one-off, in UTC."""
        if self.schedule.repeats:
            raise ScheduleError('That repeats. Give one time, such as "Friday at 5pm".')
        return as_utc(self.schedule.moments[0], self.schedule.zone)
