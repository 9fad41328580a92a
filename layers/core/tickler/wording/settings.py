"""A person's settings in words, and the receipts of changing them."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from zoneinfo import ZoneInfo

from tickler.domain.agenda import agenda_until
from tickler.domain.job import Job
from tickler.domain.net_change import JobChange, NetChange, Setting
from tickler.domain.policy import first_in_quiet_hours, ignores_quiet_hours
from tickler.domain.user import PlannedTrip, User
from tickler.domain.view import View
from tickler.recurrence.formatting import say_duration, say_moment, say_time
from tickler.recurrence.regions import say_region
from tickler.wording.jobs import arrives, changed_gap, name, names, summary, zone_guess
from tickler.wording.silences import still_coming
from tickler.wording.text import hint, quoted, sentences, some, when

_FIRST_DAYS = timedelta(days=3)
_FIELDS: dict[Setting, tuple[str, ...]] = {
    "timezone": ("timezone", "trip", "planned_trip", "zone_is_guess")
}


def changed(view: View, change: NetChange, rezoned: Sequence[JobChange]) -> str:
    """A line for each setting that differs, and for each job that has moved with the zone."""
    before, user = change.user_before, view.user
    different = [
        setting
        for setting in change.settings
        if any(getattr(before, f) != getattr(user, f) for f in _FIELDS.get(setting, (setting,)))
    ]
    return describe(view, change, different, [moved(view, each) for each in rezoned])


def describe(
    view: View, change: NetChange, settings: Iterable[Setting], moves: Sequence[str | None] = ()
) -> str:
    said: list[str | None] = []
    for setting in settings:
        said.append(_setting(view, change.user_before or view.user, setting))
        said += [*(moves if setting == "timezone" else ()), *change.settings[setting]]
    return "\n".join(filter(None, said))


def followed_zone(view: View, change: NetChange, job: JobChange) -> bool:
    """Whether all that happened to the job's schedule is that it moved with the person."""
    travelled = change.user_before and change.user_before.timezone != view.user.timezone
    in_new_zone = job.before.schedule.in_zone(view.user.zone) == job.after.schedule
    return bool(travelled) and job.differs("schedule") and in_new_zone and not job.differs("prompt")


def moved(view: View, change: JobChange) -> str | None:
    """A job's line after a change of zone, or None if its times are the same on any clock."""
    before, after = change.before, change.after
    if before.schedule.next_after(view.now) == after.schedule.next_after(view.now):
        return None
    return sentences(
        f"Moved: {summary(view, after)}", changed_gap(view, after, before.next_delivery())
    )


def passed_there(view: View, job: Job) -> str:
    stays = f", so it stays at {when(view, job.next_run_at)}" if job.next_run_at else ""
    return f"The time for {name(job)} has already passed there{stays}."


def not_moved(jobs: Sequence[Job]) -> str | None:
    return f"Not moved: {names(jobs)}." if jobs else None


def gmt_warning(view: View) -> str:
    london = hint(view, 'say "timezone London"', "choose London")
    return f"GMT has no summer time. For the UK, {london}."


def new_zone(user: User) -> str:
    return f"Your time zone is now {user.timezone}."


def zone(view: View) -> str:
    clock = say_time(view.now.astimezone(view.user.zone).time())
    return sentences(
        f"Your time zone is {view.user.timezone}, where it is {clock}.", zone_guess(view)
    )


def quiet_hours(view: View) -> str:
    """What they are, what they hold, and what will still come."""
    user, hours = view.user, view.user.quiet_hours
    if hours is None:
        return "Quiet hours are off."
    held: list[Job] = []
    coming: list[Job] = []
    for job in view.jobs():
        if due := first_in_quiet_hours(user, job, job.next_run_at or view.now):
            (coming if ignores_quiet_hours(user, job, due) else held).append(job)
    return sentences(
        f"Quiet hours are {say_time(hours.start)} to {say_time(hours.end)} ({user.timezone}).",
        f"Held until they end: {names(held)}." if held else None,
        hint(view, 'To let one through, say "urgent" and its name.') if held else None,
        still_coming(coming),
        "Anything that you set from now on for a time in them will still come.",
    )


def notes(user: User) -> str:
    listed = "\n".join(f"{number}. {note}" for number, note in enumerate(user.notes, 1))
    return listed or 'No notes yet. Try "remember that I cycle to work".'


def _setting(view: View, before: User, setting: Setting) -> str:
    user = view.user
    match setting:
        case "name":
            return f"I will call you {user.name}."
        case "timezone":
            return _zone_change(view, before)
        case "place":
            zone_stays = user.timezone == before.timezone
            same_zone = f"Your time zone is still {user.timezone}." if zone_stays else None
            return sentences(f"Your place is now {user.place}.", _holidays(user), same_zone)
        case "units":
            return f"Your units are now {user.units}."
        case "quiet_hours":
            return quiet_hours(view)
        case "prefix" if user.prefix:
            return f'Your deliveries now open with "{user.prefix}".'
        case "prefix":
            return 'Your deliveries now have no prefix. Say "prefix default" to get it back.'
        case "notes":
            return _notes_change(before, user)


def _zone_change(view: View, before: User) -> str:
    user, zone = view.user, view.user.timezone
    if (planned := user.planned_trip) and planned != before.planned_trip:
        return _planned(view, planned)
    if before.planned_trip and before.planned_trip.start > view.now and not planned:
        return f"Your trip is off, so you stay on {zone} time."
    if trip := user.trip:
        return f"You are on {zone} time until {when(view, trip.until)}, then on {trip.home}."
    if before.trip and before.trip.home == zone:
        return f"Your trip is over, so you are back on {zone} time."
    return new_zone(user)


def _planned(view: View, trip: PlannedTrip) -> str:
    zone, user = ZoneInfo(trip.zone), view.user
    start = when(view, trip.start).rpartition(" at ")[0]
    until = f" until {say_moment(trip.until, zone, view.now)}" if trip.until else ""
    said = [f"You will be on {trip.zone} time from {start}{until}."]
    for job in (each for each in view.jobs() if each.follows_owner):
        coming = agenda_until(view, job, trip.start + _FIRST_DAYS)
        own = [each for each in coming if each.cause == "schedule"]
        there = next((at for at, each in enumerate(own) if each.zone != user.zone), None)
        if there is not None and not job.schedule.is_interval:
            last = own[there - 1].at if there else job.last_run_at
            gap = f", {say_duration(own[there].at - last)} after the one before" if last else ""
            said.append(f"{name(job)} comes {arrives(view, own[there])}{gap}.")
    return "\n".join(said)


def _holidays(user: User) -> str | None:
    if not user.region:
        return None
    where = user.place if "-" in user.region else say_region(user.region)
    return f"New schedules use the public holidays of {where}."


def _notes_change(before: User, user: User) -> str:
    added = [quoted(note, len(note)) for note in user.notes if note not in before.notes]
    gone = [quoted(note) for note in before.notes if note not in user.notes]
    if not (added or gone):
        return "Your notes are as they were."
    return sentences(
        f"Forgot {some(gone)}." if gone else None,
        f"Noted: {some(added)}. This is not a reminder." if added else None,
    )
