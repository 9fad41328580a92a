"""Changing a person's zone, for good or for a trip, and moving the jobs that follow them."""

from zoneinfo import ZoneInfo

from tickler.actions.context import ActionContext
from tickler.actions.held_runs import release_held
from tickler.actions.registry import Result, action
from tickler.domain import intents
from tickler.domain.job import Job
from tickler.domain.user import PlannedTrip, Trip
from tickler.english.times import parse_moment, read_days
from tickler.english.tokens import words_of
from tickler.recurrence.instants import day_start
from tickler.recurrence.zones import find_zone
from tickler.refusal import NotUnderstood
from tickler.storage.people import notify
from tickler.wording import settings
from tickler.wording.text import sentences


@action
def set_zone(ctx: ActionContext, intent: intents.SetZone) -> Result:
    zone, user, trip = find_zone(intent.zone), ctx.edit_user("timezone"), ctx.user.trip
    if intent.start and _plan(ctx, zone, intent.start, intent.until):
        return Result()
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
    is_gmt = zone.key == "UTC" and "gmt" in words_of(intent.zone)
    gmt = settings.gmt_warning(ctx) if is_gmt else None
    ctx.edit_user("timezone", gmt, *_move(ctx, zone, correcting=correcting))
    return Result()


def _plan(ctx: ActionContext, zone: ZoneInfo, start: str, until: str | None) -> bool:
    """It begins at midnight where they are, so that all of the day before comes as usual."""
    user = ctx.user
    first = read_days(start, user.zone, ctx.said_at, region=user.holiday_region).first
    begins = day_start(first, user.zone)
    if begins <= ctx.now:
        return False
    back = None
    if until:
        # "The 12th", said of a trip from the 10th, is in that month. So is "for 3 days" counted.
        back = parse_moment(until, zone, begins, region=user.holiday_region)
    user.planned_trip = PlannedTrip(
        zone=zone.key, start=begins, until=back.moment if back else None
    )
    ctx.edit_user("timezone", *(back.notes if back else ()))
    return True


@action
def follow_trip(ctx: ActionContext, intent: intents.FollowTrip) -> Result:
    user, planned = ctx.edit_user("timezone"), ctx.user.planned_trip
    if planned is None or planned.start > ctx.now:
        return end_trip(ctx, intents.EndTrip())
    home, user.planned_trip = user.trip.home if user.trip else user.timezone, None
    is_over = planned.until is not None and planned.until <= ctx.now
    zone = home if is_over else planned.zone
    user.trip = Trip(home=home, until=planned.until) if planned.until and zone != home else None
    ctx.edit_user("timezone", *_move(ctx, ZoneInfo(zone), correcting=False))
    return Result()


@action
def end_trip(ctx: ActionContext, intent: intents.EndTrip) -> Result:
    if ctx.user.planned_trip and not ctx.user.trip:
        ctx.edit_user("timezone").planned_trip = None
        return Result()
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
        # These are jobs that this room must not hear of.
        said = "\n".join([settings.new_zone(ctx.user), *private_lines])
        notify(ctx.unit, ctx.user, ctx.request.asker.private_chat, said).urgent = True
    release_held(ctx, ctx.jobs(), written=len(ctx.own_jobs()))
    return [*notes, settings.not_moved(unmoved)]


def move_to_zone(ctx: ActionContext, job: Job, zone: ZoneInfo) -> bool:
    """Give the job the same wall times on the new clock, unless they have all passed there."""
    job.open_due(ctx.now)
    if not job.model_copy().move_to(zone, ctx.now):
        return False
    ctx.edit(job)
    return job.move_to(zone, ctx.now)
