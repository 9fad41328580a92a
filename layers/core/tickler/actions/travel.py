"""Changing a person's zone, for good or for a trip, and moving the jobs that follow them."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from tickler.actions import waiting, wording
from tickler.actions.desk import Desk, Receipt
from tickler.actions.phrases import region, understanding
from tickler.domain.content import Block, Content
from tickler.domain.job import Job, Status
from tickler.domain.outgoing import Outgoing
from tickler.domain.user import Trip
from tickler.domain.value import Span, spans_after, spans_before
from tickler.schedule import find_zone, parse_moment, to_instant


def set_zone(desk: Desk, name: str, until: str | None = None) -> Receipt:
    """For good or, with `until`, for a trip."""
    with understanding():
        zone, said_at = find_zone(name), desk.request.said_at
        back = parse_moment(until, zone, said_at, region=region(desk)) if until else None
    user = desk.edit_user()
    if back and zone.key != _home(desk):
        return _travel(desk, zone, back.moment, back.notes)
    lines = _move(desk, zone, correcting=user.zone_is_guess and not user.trip)
    user.trip, user.zone_is_guess = None, False
    if zone.key == "UTC" and "gmt" in name.lower():
        lines = ['GMT has no summer time. For the UK, say "timezone London".', *lines]
    return Receipt("\n".join([f"Your time zone is now {zone.key}.", *lines]))


def arrive(desk: Desk, name: str) -> Receipt:
    """Naming a place in the middle of a trip does not call off the way home."""
    with understanding():
        zone, trip = find_zone(name), desk.user.trip
    if trip and zone.key != trip.home:
        return _travel(desk, zone, trip.until)
    return set_zone(desk, name)


def come_home(desk: Desk, trip: Trip) -> Receipt:
    desk.user.trip = None
    lines = _move(desk, ZoneInfo(trip.home), correcting=False)
    # Undoing the trip after it has ended would move the jobs a second time.
    desk.user.last_change = None
    return Receipt("\n".join([f"Your trip is over, so you are back on {trip.home} time.", *lines]))


def _home(desk: Desk) -> str:
    return desk.user.trip.home if desk.user.trip else desk.user.timezone


def _travel(desk: Desk, zone: ZoneInfo, until: datetime, notes: Sequence[str] = ()) -> Receipt:
    trip = desk.edit_user().trip = Trip(home=_home(desk), until=until)
    lines = _move(desk, zone, correcting=False)
    opening = f"You are on {zone.key} time until {wording.when(desk, until)}, then on {trip.home}."
    return Receipt("\n".join([wording.sentences(opening, *notes), *lines]))


def _move(desk: Desk, zone: ZoneInfo, *, correcting: bool) -> Sequence[str]:
    """A wrong guess is corrected in every job made under it, those of shared rooms included."""
    former, desk.user.timezone = desk.user.timezone, zone.key
    if former == zone.key:
        return []
    visible = {job.id for job in desk.jobs()}
    lines: list[str] = []
    private_lines: list[str] = []
    unmoved = []
    for job in desk.own_jobs():
        if job.schedule.timezone == zone.key:
            continue
        stays = job.schedule.pinned or (job.target.shared and not correcting)
        line = None if stays or job.schedule.timezone != former else _move_job(desk, job, zone)
        if line:
            (lines if job.id in visible else private_lines).append(line)
        elif job.id in visible:
            unmoved.append(job)
    if private_lines:
        _tell_privately(desk, [f"Your time zone is now {zone.key}.", *private_lines])
    if unmoved:
        lines.append(f"Not moved: {wording.names(unmoved)}.")
    released = waiting.release(desk, desk.jobs(), written=len(desk.own_jobs()))
    return [*lines, released] if released else lines


def _tell_privately(desk: Desk, lines: Sequence[str]) -> None:
    """A room must not hear of these jobs, and their owner must, even in quiet hours."""
    user, content = desk.user, Content(blocks=(Block(text="\n".join(lines)),))
    notice = Outgoing.new(user.owner, "notice", desk.request.asker.private_chat, content, desk.now)
    notice.heading, notice.urgent = user.prefix, True
    desk.unit.add(notice)


def _move_job(desk: Desk, job: Job, zone: ZoneInfo) -> str | None:
    """Its line of the receipt, or None if its times are the same on any clock."""
    desk.edit(job).open_due(desk.now)
    before, moved = job.schedule, job.schedule.in_zone(zone)
    was_due, was_to_arrive = job.next_run_at, job.next_delivery()
    if was_due and not moved.next_after(desk.now):
        return (
            f"The time for {wording.name(job)} has already passed there, "
            f"so it stays at {wording.when(desk, was_due)}."
        )
    job.schedule = moved
    if moved.next_after(desk.now) == before.next_after(desk.now):
        return None
    job.skips = spans_before(job.skips, desk.now) + tuple(
        _on_clock(span, before.zone, zone) for span in spans_after(job.skips, desk.now)
    )
    if job.status is Status.ACTIVE and was_due:
        job.start_after(desk.now)
    gap = wording.changed_gap(job, was_to_arrive)
    return wording.sentences(f"Moved: {wording.summary(desk, job)}", gap)


def _on_clock(skip: Span, former: ZoneInfo, zone: ZoneInfo) -> Span:
    """A skip follows its job, or a dose that was taken early would be asked for again."""
    start = to_instant(skip.start.astimezone(former).replace(tzinfo=None), zone)
    return skip.model_copy(update={"start": start, "end": start + (skip.end - skip.start)})
