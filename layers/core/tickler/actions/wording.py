"""How receipts and listings speak of jobs and times."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import groupby
from zoneinfo import ZoneInfo

from tickler.actions.context import ActionContext
from tickler.domain.job import Job, Status
from tickler.domain.policy import ignores_quiet_hours, quiet_spells, quiet_until
from tickler.recurrence.formatting import say_duration, say_moment, say_time

_MOST_NAMED = 5
_MOST_LINES = 10
# A job that ran this recently may be a dose, whose changed gap has to be announced.
_RECENTLY = timedelta(days=4)


def quoted(text: str, limit: int = 80) -> str:
    line = " ".join(text.split())
    return f'"{line if len(line) <= limit else line[: limit - 3].rstrip() + "..."}"'


def name(job: Job) -> str:
    return quoted(job.prompt)


def names(jobs: Iterable[Job]) -> str:
    counts = Counter(name(job) for job in jobs)
    return some(
        [each if count == 1 else f"{each} ({count} jobs)" for each, count in counts.items()]
    )


def some(items: Sequence[str]) -> str:
    """The first few, in a sentence."""
    shown = list(items[:_MOST_NAMED])
    if len(items) > len(shown):
        shown.append(f"{len(items) - len(shown)} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def lines(items: Sequence[str]) -> str:
    """The first few, one to a line."""
    more = len(items) - _MOST_LINES
    return "\n".join([*items[:_MOST_LINES], f"And {more} more."] if more > 0 else items)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def noun_for(jobs: Iterable[Job]) -> str:
    kinds = {job.kind for job in jobs}
    return kinds.pop() if len(kinds) == 1 else "job"


def sentences(*parts: str | None) -> str:
    return " ".join(part for part in parts if part)


def when(ctx: ActionContext, moment: datetime) -> str:
    return say_moment(moment, ctx.user.zone, ctx.now)


def when_and_zone(ctx: ActionContext, moment: datetime) -> str:
    return f"{when(ctx, moment)} ({ctx.user.timezone})"


def times(ctx: ActionContext, moments: Sequence[datetime]) -> str:
    """A few, with each day named once ("today at 8:15am and 8:30am"), or else how many."""
    if len(moments) > _MOST_NAMED:
        return f"{len(moments)} times, from {when(ctx, moments[0])} to {when(ctx, moments[-1])}"
    local = (moment.astimezone(ctx.user.zone) for moment in moments)
    days = [
        some([when(ctx, first), *(say_time(later.time()) for later in rest)])
        for _, (first, *rest) in groupby(local, key=datetime.date)
    ]
    return some(days) if len(days) == len(moments) else ", and ".join(days)


def next_time(ctx: ActionContext, jobs: Iterable[Job]) -> str | None:
    upcoming = min((due for job in jobs if (due := job.next_delivery())), default=None)
    return f"Next: {when_and_zone(ctx, upcoming)}." if upcoming else None


def schedule_words(ctx: ActionContext, job: Job) -> str:
    schedule = job.schedule
    elsewhere = schedule.timezone != ctx.user.timezone and not schedule.pinned
    return schedule.describe() + (f", {schedule.timezone} time" if elsewhere else "")


def summary(ctx: ActionContext, job: Job) -> str:
    """What it is, when it runs, the zone, and when it will next really arrive."""
    upcoming = job.next_delivery()
    if upcoming and not job.schedule.repeats:
        return f"{name(job)}, {when_and_zone(ctx, upcoming)}.{_hold(ctx, job, upcoming)}"
    opening = f"{name(job)}, {schedule_words(ctx, job)}"
    if upcoming:
        return f"{opening}. Next: {when_and_zone(ctx, upcoming)}.{_hold(ctx, job, upcoming)}"
    if job.status is Status.PAUSED:
        state = "It is paused."
    elif job.next_run_at:
        state = "It is muted or skipped then, so it will not arrive."
    else:
        state = "It has no more times to come."
    return f"{opening} ({ctx.user.timezone}). {state}"


def persistence(job: Job) -> str | None:
    if not job.until_done:
        return None
    gap, most = say_duration(job.until_done.gap), counted(job.until_done.repeats, "more time")
    ending = " or its next time comes" if job.schedule.repeats else ""
    return f'It repeats every {gap}, up to {most}, until you say "done"{ending}.'


def changed_gap(job: Job, was_due: datetime | None) -> str | None:
    """What a change of zone or schedule does to the wait for a series' next time."""
    upcoming, last = job.next_delivery(), job.last_run_at
    if not (upcoming and was_due and job.schedule.repeats) or upcoming == was_due:
        return None
    if last is None or upcoming - last > _RECENTLY:
        way = "later" if upcoming > was_due else "sooner"
        return f"That is {say_duration(upcoming - was_due)} {way} than it would have been."
    gap = f"That is {say_duration(upcoming - last)} after the last one."
    doubled = upcoming - last < (was_due - last) / 2
    return f'{gap} If that is too soon, say "skip {job.id}".' if doubled else gap


def after_trip(ctx: ActionContext, job: Job) -> str | None:
    """A time beyond the end of a trip will move home with the person before it comes."""
    trip, due = ctx.user.trip, job.next_delivery()
    if not (trip and due) or due <= trip.until or job.schedule.pinned or job.target.shared:
        return None
    home = ZoneInfo(trip.home)
    moved = job.schedule.in_zone(home).next_after(trip.until)
    if moved is None or moved == due:
        return None
    return f"You are back by then, so it comes {say_moment(moved, home, ctx.now)} ({trip.home})."


def later_holds(ctx: ActionContext, job: Job) -> str | None:
    """A series may reach the quiet hours only after its next time, as "every 8 hours" does."""
    upcoming = job.next_delivery()
    if upcoming is None or _hold(ctx, job, upcoming):
        return None
    for spell in quiet_spells(ctx.user, upcoming, days=8):
        due = job.schedule.next_after(max(spell.start - timedelta.resolution, upcoming))
        if due and due in spell and not ignores_quiet_hours(ctx.user, job, due):
            return (
                f"Its times in your quiet hours, such as {when(ctx, due)}, are held until those "
                f'end. To let them through, say "urgent {job.id}".'
            )
    return None


def zone_guess(ctx: ActionContext) -> str | None:
    if ctx.user.trip or not ctx.user.zone_is_guess:
        return None
    return 'That time zone is a guess. If it is wrong, say "timezone" and your city.'


def _hold(ctx: ActionContext, job: Job, due: datetime) -> str:
    until = quiet_until(ctx.user, due)
    if not until or ignores_quiet_hours(ctx.user, job, due):
        return ""
    return f" That is in your quiet hours, so nothing comes until {when(ctx, until)}."
