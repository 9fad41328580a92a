"""Changing a person's zone, for good or for a trip, and moving the jobs that follow them."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from tickler.actions.context import ActionContext
from tickler.actions.held_runs import release_held
from tickler.actions.registry import Result, action
from tickler.domain import intents
from tickler.domain.content import Block, Content
from tickler.domain.job import Job, Status
from tickler.domain.outgoing import Outgoing
from tickler.domain.spans import skips_in_zone
from tickler.domain.user import Trip
from tickler.english.times import parse_moment
from tickler.english.tokens import words_of
from tickler.recurrence.zones import find_zone
from tickler.refusal import NotUnderstood
from tickler.wording import settings
from tickler.wording.text import sentences


@action
def set_zone(ctx: ActionContext, intent: intents.SetZone) -> Result:
    zone, user, trip = find_zone(intent.zone), ctx.edit_user("timezone"), ctx.user.trip
    home = trip.home if trip else user.timezone
    until, notes = trip.until if trip and intent.keeps_trip else None, []
    if intent.until:
        back = parse_moment(intent.until, zone, ctx.said_at, region=user.holiday_region)
        until, notes = back.moment, [sentences(*back.notes)]
    if until and zone.key != home:
        user.trip = Trip(home=home, until=until)
        ctx.edit_user("timezone", *notes, *_move(ctx, zone, correcting=False))
        return Result()
    correcting, user.trip, user.zone_is_guess = user.zone_is_guess and not trip, None, False
    gmt = settings.GMT_WARNING if zone.key == "UTC" and "gmt" in words_of(intent.zone) else None
    ctx.edit_user("timezone", gmt, *_move(ctx, zone, correcting=correcting))
    return Result()


@action
def end_trip(ctx: ActionContext, intent: intents.EndTrip) -> Result:
    if (trip := ctx.user.trip) is None:
        raise NotUnderstood("You were not on a trip, so nothing changed.")
    ctx.edit_user("timezone").trip = None
    ctx.edit_user("timezone", *_move(ctx, ZoneInfo(trip.home), correcting=False))
    return Result()


def _move(ctx: ActionContext, zone: ZoneInfo, *, correcting: bool) -> list[str | None]:
    """Move the person and the jobs that follow them. Returns notes on those that do not.

    `correcting` a wrong guess moves every job made under it, those of shared rooms included.
    """
    former, ctx.user.timezone = ctx.user.timezone, zone.key
    if former == zone.key:
        return []
    visible = {job.id for job in ctx.jobs()}
    notes: list[str | None] = []
    private_lines: list[str] = []
    unmoved = []
    for job in ctx.own_jobs():
        if job.schedule.timezone == zone.key:
            continue
        stays = job.schedule.pinned or (job.target.shared and not correcting)
        line = None
        if not stays and job.schedule.timezone == former:
            has_moved = move_to_zone(ctx, job, zone)
            line = (
                settings.moved(ctx, ctx.edit(job)) if has_moved else settings.passed_there(ctx, job)
            )
            if job.id in visible and not has_moved:
                notes.append(line)
        if job.id not in visible:
            private_lines += [line] if line else []
        elif line is None:
            unmoved.append(job)
    if private_lines:
        _tell_privately(ctx, [settings.new_zone(ctx.user), *private_lines])
    release_held(ctx, ctx.jobs(), written=len(ctx.own_jobs()))
    return [*notes, settings.not_moved(unmoved)]


def move_to_zone(ctx: ActionContext, job: Job, zone: ZoneInfo) -> bool:
    """Give the job the same wall times on the new clock, unless they have all passed there."""
    job.open_due(ctx.now)
    before, moved = job.schedule, job.schedule.in_zone(zone)
    if job.next_run_at and not moved.next_after(ctx.now):
        return False
    ctx.edit(job)
    job.schedule = moved
    if moved.next_after(ctx.now) != before.next_after(ctx.now):
        job.rescheduled_at = ctx.now
        # A skip follows its job, or a dose that was taken early would be asked for again.
        job.skips = skips_in_zone(job.skips, before.zone, zone, ctx.now)
        if job.status is Status.ACTIVE and job.next_run_at:
            job.start_after(ctx.now)
    return True


def _tell_privately(ctx: ActionContext, said: Sequence[str]) -> None:
    """Tell the owner, even in quiet hours, of jobs that this room must not hear of."""
    user, content = ctx.user, Content(blocks=(Block(text="\n".join(said)),))
    notice = Outgoing.new(user.owner, "notice", ctx.request.asker.private_chat, content, ctx.now)
    notice.heading, notice.urgent = user.prefix, True
    ctx.unit.add(notice)
