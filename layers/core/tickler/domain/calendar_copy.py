"""What was last read of a person's calendars, and how their reminders are brought into line."""

from datetime import datetime, timedelta
from typing import ClassVar

from tickler.domain.connection import Connection
from tickler.domain.job import ON_TIME, Job, Status
from tickler.domain.lane import Lane
from tickler.domain.record import Record, Wait
from tickler.domain.spans import INSTANT
from tickler.domain.user import User
from tickler.domain.value import Instant
from tickler.recurrence.calendar_events import Event

READ_EVERY = timedelta(minutes=5)
# How long the warnings go on while a calendar cannot be read.
LOOK_AHEAD = timedelta(days=14)
# "Today" still speaks of events that have begun.
LOOK_BACK = timedelta(days=1)
# With the limit on a title's length, these keep each record within the size of one item.
MAX_EVENTS = 600
MAX_EVENTS_OF_A_JOB = 200
_MOMENT = timedelta(seconds=1)


class CalendarCopy(Record):
    """One for each person, for as long as any active job of theirs follows their calendar."""

    KIND: ClassVar = "calendar"

    id: str = ""
    job_ids: tuple[str, ...] = ()
    next_run_at: Instant
    events: dict[str, tuple[Event, ...]] | None = None
    """By calendar. None until a first read has been tried."""
    failures: dict[str, int] = {}
    """For each present problem, how many reads in a row have had it."""
    told: tuple[str, ...] = ()
    """The present problems that the person has heard of."""

    @property
    def wait(self) -> Wait:
        return Wait(Lane.TASKS, self.next_run_at)

    def update(self, job: Job, now: datetime) -> None:
        """Give an active job these events, and its next time among them."""
        job.open_due(now)
        if (calendar := job.schedule.calendar) is None:
            return
        events = None
        if self.events is not None:
            found = {(e.start, e.title): e for each in self.events.values() for e in each}
            matching = (found[key] for key in sorted(found) if calendar.matches(key[1]))
            events = _nearest(job, [_with_late_warning(job, each, now) for each in matching], now)
        calendar = calendar.model_copy(update={"events": events})
        job.schedule = job.schedule.model_copy(update={"calendar": calendar})
        job.start_after(now - INSTANT)


def follows_calendar(job: Job) -> bool:
    return job.status is Status.ACTIVE and job.schedule.calendar is not None


def calendars_of(user: User) -> list[Connection]:
    return [each for each in user.connections if each.kind in ("ical", "google")]


def _with_late_warning(job: Job, event: Event, now: datetime) -> Event:
    """An event that was added or moved too late for a warning gets it now, unless it has had it."""
    schedule = job.schedule
    passed = [due for due in event.warning_times(schedule.warnings, schedule.zone) if due <= now]
    given = max((due for due, each in job.warned if each.is_same(event)), default=None)
    if not passed or job.silence_at(max(passed)):
        return event
    if given and given >= max(passed):
        late = None if given in passed else given
    elif now < event.start + ON_TIME:
        late = max(now, job.last_counted_at + _MOMENT) if job.last_counted_at else now
    else:
        late = None
    return event.model_copy(update={"late_warning": late})


def _nearest(job: Job, events: list[Event], now: datetime) -> tuple[Event, ...]:
    """As many as a job can hold: those with a warning closest to now, in order of start."""
    gaps, zone = job.schedule.warnings, job.schedule.zone

    def distance(event: Event) -> timedelta:
        return min(
            (abs(due - now) for due in event.warning_times(gaps, zone)), default=timedelta.max
        )

    kept = set(sorted(events, key=distance)[:MAX_EVENTS_OF_A_JOB])
    return tuple(each for each in events if each in kept)
