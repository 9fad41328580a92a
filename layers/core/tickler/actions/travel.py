"""Changing a person's zone, for good or for a trip, and moving the jobs that follow them."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from tickler.actions import waiting, wording
from tickler.actions.context import ActionContext, Receipt
from tickler.actions.phrases import region, understanding
from tickler.domain.content import Block, Content
from tickler.domain.job import Job, Status
from tickler.domain.outgoing import Outgoing
from tickler.domain.user import Trip
from tickler.domain.value import Span, spans_after, spans_before
from tickler.english.times import parse_moment
from tickler.recurrence.instants import to_instant
from tickler.recurrence.zones import find_zone


def set_zone(ctx: ActionContext, name: str, until: str | None = None) -> Receipt:
    """For good or, with `until`, for a trip."""
    with understanding():
        zone, said_at = find_zone(name), ctx.request.said_at
        back = parse_moment(until, zone, said_at, region=region(ctx)) if until else None
    user = ctx.edit_user()
    if back and zone.key != _home(ctx):
        return _travel(ctx, zone, back.moment, back.notes)
    lines = _move(ctx, zone, correcting=user.zone_is_guess and not user.trip)
    user.trip, user.zone_is_guess = None, False
    if zone.key == "UTC" and "gmt" in name.lower():
        lines = ['GMT has no summer time. For the UK, say "timezone London".', *lines]
    return Receipt("\n".join([f"Your time zone is now {zone.key}.", *lines]))


def arrive(ctx: ActionContext, name: str) -> Receipt:
    """Naming a place in the middle of a trip does not call off the way home."""
    with understanding():
        zone, trip = find_zone(name), ctx.user.trip
    if trip and zone.key != trip.home:
        return _travel(ctx, zone, trip.until)
    return set_zone(ctx, name)


def come_home(ctx: ActionContext, trip: Trip) -> Receipt:
    ctx.user.trip = None
    lines = _move(ctx, ZoneInfo(trip.home), correcting=False)
    # Undoing the trip after it has ended would move the jobs a second time.
    ctx.user.last_change = None
    return Receipt("\n".join([f"Your trip is over, so you are back on {trip.home} time.", *lines]))


def _home(ctx: ActionContext) -> str:
    return ctx.user.trip.home if ctx.user.trip else ctx.user.timezone


def _travel(
    ctx: ActionContext, zone: ZoneInfo, until: datetime, notes: Sequence[str] = ()
) -> Receipt:
    trip = ctx.edit_user().trip = Trip(home=_home(ctx), until=until)
    lines = _move(ctx, zone, correcting=False)
    opening = f"You are on {zone.key} time until {wording.when(ctx, until)}, then on {trip.home}."
    return Receipt("\n".join([wording.sentences(opening, *notes), *lines]))


def _move(ctx: ActionContext, zone: ZoneInfo, *, correcting: bool) -> Sequence[str]:
    """A wrong guess is corrected in every job made under it, those of shared rooms included."""
    former, ctx.user.timezone = ctx.user.timezone, zone.key
    if former == zone.key:
        return []
    visible = {job.id for job in ctx.jobs()}
    lines: list[str] = []
    private_lines: list[str] = []
    unmoved = []
    for job in ctx.own_jobs():
        if job.schedule.timezone == zone.key:
            continue
        stays = job.schedule.pinned or (job.target.shared and not correcting)
        line = None if stays or job.schedule.timezone != former else _move_job(ctx, job, zone)
        if line:
            (lines if job.id in visible else private_lines).append(line)
        elif job.id in visible:
            unmoved.append(job)
    if private_lines:
        _tell_privately(ctx, [f"Your time zone is now {zone.key}.", *private_lines])
    if unmoved:
        lines.append(f"Not moved: {wording.names(unmoved)}.")
    released = waiting.release(ctx, ctx.jobs(), written=len(ctx.own_jobs()))
    return [*lines, released] if released else lines


def _tell_privately(ctx: ActionContext, lines: Sequence[str]) -> None:
    """A room must not hear of these jobs, and their owner must, even in quiet hours."""
    user, content = ctx.user, Content(blocks=(Block(text="\n".join(lines)),))
    notice = Outgoing.new(user.owner, "notice", ctx.request.asker.private_chat, content, ctx.now)
    notice.heading, notice.urgent = user.prefix, True
    ctx.unit.add(notice)


def _move_job(ctx: ActionContext, job: Job, zone: ZoneInfo) -> str | None:
    """Its line of the receipt, or None if its times are the same on any clock."""
    ctx.edit(job).open_due(ctx.now)
    before, moved = job.schedule, job.schedule.in_zone(zone)
    was_due, was_to_arrive = job.next_run_at, job.next_delivery()
    if was_due and not moved.next_after(ctx.now):
        return (
            f"The time for {wording.name(job)} has already passed there, "
            f"so it stays at {wording.when(ctx, was_due)}."
        )
    job.schedule = moved
    if moved.next_after(ctx.now) == before.next_after(ctx.now):
        return None
    job.skips = spans_before(job.skips, ctx.now) + tuple(
        _on_clock(span, before.zone, zone) for span in spans_after(job.skips, ctx.now)
    )
    if job.status is Status.ACTIVE and was_due:
        job.start_after(ctx.now)
    gap = wording.changed_gap(job, was_to_arrive)
    return wording.sentences(f"Moved: {wording.summary(ctx, job)}", gap)


def _on_clock(skip: Span, former: ZoneInfo, zone: ZoneInfo) -> Span:
    """A skip follows its job, or a dose that was taken early would be asked for again."""
    start = to_instant(skip.start.astimezone(former).replace(tzinfo=None), zone)
    return skip.model_copy(update={"start": start, "end": start + (skip.end - skip.start)})
