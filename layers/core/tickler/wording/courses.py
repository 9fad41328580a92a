"""Where a time stands: in its course or its list of dates, or ahead of its event."""

from datetime import date, datetime, timedelta
from itertools import islice

from tickler.domain.job import ON_TIME, Job
from tickler.domain.user import User
from tickler.domain.view import View
from tickler.recurrence.course import Course
from tickler.recurrence.formatting import say_moment, say_short_date
from tickler.recurrence.instants import as_utc, to_wall
from tickler.recurrence.schedule import Schedule
from tickler.wording.rooms import for_whom
from tickler.wording.text import quoted, sentences

_LAST = "This is the last one."


def text_at(job: Job, due: datetime, day: date | None = None) -> str:
    """A reminder's text, with that day's amount if it has steps. `day` is a run's own."""
    course = job.schedule.course
    found = course.phase_on(day or to_wall(due, job.schedule.zone).date()) if course else None
    return f"{job.prompt}: {found[0].text}" if found and found[0].text else job.prompt


def name_at(job: Job, due: datetime, day: date | None = None) -> str:
    return quoted(job.title or text_at(job, due, day)) + for_whom(job)


def standing(
    schedule: Schedule, due: datetime, day: date | None, user: User, now: datetime
) -> str | None:
    """What a delivery says of its place."""
    if schedule.calendar:
        return None
    if event := schedule.event_of(due):
        said = say_event(schedule, event, user, now)
        return f"That {'is' if event >= now - ON_TIME or schedule.all_day else 'was'} {said}."
    if schedule.after_done or not schedule.repeats:
        return None
    following, day = schedule.next_after(due), day or to_wall(due, schedule.zone).date()
    place = None
    if schedule.course:
        place = _day_of(
            schedule.course, day, following and to_wall(following, schedule.zone).date()
        )
    elif len(schedule.moments) > 2:
        gone = sum(as_utc(moment, schedule.zone) <= due for moment in schedule.moments)
        place = f"{max(gone, 1)} of {len(schedule.moments)}."
    return sentences(place, None if following or schedule.is_interval else _LAST)


def say_event(schedule: Schedule, event: datetime, user: User, now: datetime) -> str:
    said = say_moment(event, user.zone, now)
    return said.rpartition(" at ")[0] if schedule.all_day else said


def course_dates(view: View, job: Job) -> str | None:
    """Each step with its dates or, of days on and off, one round and the start of the next."""
    course, today = job.schedule.course, to_wall(view.now, job.schedule.zone).date()
    if course is None:
        return None
    phases = list(islice(course.since(today), len(course.phases) + course.repeats))
    said = []
    for phase, first, last in phases:
        label = phase.text or ("off" if phase.is_off else "on")
        days = [say_short_date(each, today) for each in dict.fromkeys((first, last)) if each]
        said.append(f"{label} {'from ' * (last is None)}{' to '.join(days)}")
    listed = "; ".join(said)
    return f"{'It is' if course.repeats else 'The steps are'} {listed}."


def _day_of(course: Course, day: date, following: date | None) -> str | None:
    found = course.phase_on(day)
    if found is None:
        return None
    phase, first = found
    if not course.repeats:
        number = (day - course.first).days + 1
        return f"Day {number} of {course.length}." if course.length else f"Day {number}."
    number = (day - first).days + 1
    ends = following and following >= first + timedelta(days=phase.days or 0)
    rest = (
        f"That is the last until {say_short_date(following, day)}." if following and ends else None
    )
    return sentences(f"Day {number} of {phase.days}.", rest)
