"""Changing a person's zone, for good or for a trip, and moving the jobs that follow them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tickler.actions import wording
from tickler.actions.desk import Desk, Receipt
from tickler.actions.phrases import understanding
from tickler.domain.job import Job, Status
from tickler.domain.user import Trip
from tickler.schedule import find_zone, parse_moment, say_duration

# A job that ran this recently may be a dose, whose changed gap has to be announced.
_RECENTLY = timedelta(days=4)


def set_zone(desk: Desk, name: str, until: str | None = None) -> Receipt:
    with understanding():
        zone = find_zone(name)
        back = parse_moment(until, zone, desk.request.said_at) if until else None
    user = desk.edit_user()
    home = user.trip.home if user.trip else user.timezone
    user.trip = Trip(home=home, until=back.moment) if back else None
    lines = _move(desk, zone, correcting=user.zone_is_guess and not back)
    if not back:
        user.zone_is_guess = False
        return Receipt("\n".join([f"Your time zone is now {zone.key}.", *lines]))
    opening = f"You are on {zone.key} time until {wording.when(desk, back.moment)}, then on {home}."
    return Receipt("\n".join([wording.sentences(opening, *back.notes), *lines]))


def come_home(desk: Desk, trip: Trip) -> Receipt:
    desk.user.trip = None
    lines = _move(desk, ZoneInfo(trip.home), correcting=False)
    # Undoing the trip after it has ended would move the jobs a second time.
    desk.user.last_change = None
    return Receipt("\n".join([f"Your trip is over, so you are back on {trip.home} time.", *lines]))


def _move(desk: Desk, zone: ZoneInfo, *, correcting: bool) -> Sequence[str]:
    """A wrong guess is corrected in every job made under it, those of shared rooms included."""
    former, desk.user.timezone = desk.user.timezone, zone.key
    visible = {job.id for job in desk.jobs()}
    lines, unmoved = [], []
    for job in desk.own_jobs():
        if job.schedule.timezone == zone.key:
            continue
        stays = job.schedule.pinned or (job.target.shared and not correcting)
        line = None if stays or job.schedule.timezone != former else _move_job(desk, job, zone)
        if job.id in visible and line:
            lines.append(line)
        elif job.id in visible:
            unmoved.append(job)
    return [*lines, f"Not moved: {wording.names(unmoved)}."] if unmoved else lines


def _move_job(desk: Desk, job: Job, zone: ZoneInfo) -> str | None:
    desk.edit(job).open_due(desk.now)
    moved, was_due = job.schedule.in_zone(zone), job.next_run_at
    if was_due and not moved.next_after(desk.now):
        return (
            f"The time for {wording.name(job)} has already passed there, "
            f"so it stays at {wording.when(desk, was_due)}."
        )
    job.schedule = moved
    if job.status is Status.ACTIVE and was_due:
        job.start_after(desk.now)
        if job.next_run_at == was_due:
            return None
    return wording.sentences(f"Moved: {wording.summary(desk, job)}", _gap(job, was_due))


def _gap(job: Job, was_due: datetime | None) -> str | None:
    upcoming = job.next_run_at
    following = upcoming and job.schedule.next_after(upcoming)
    if not (upcoming and following and was_due) or job.schedule.is_interval:
        return None
    if job.last_run_at and upcoming - job.last_run_at <= _RECENTLY:
        return f"That is {say_duration(upcoming - job.last_run_at)} after the last one."
    shift = say_duration(abs(upcoming - was_due))
    return f"That is {shift} {'later' if upcoming > was_due else 'sooner'} than it would have been."
