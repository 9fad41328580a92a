"""How receipts and listings speak of jobs and times."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from tickler.actions.desk import Desk
from tickler.domain.job import Job, Status
from tickler.domain.policy import ignores_quiet_hours, quiet_until
from tickler.schedule import say_duration, say_moment

_MOST_NAMED = 5


def quoted(text: str, limit: int = 80) -> str:
    line = " ".join(text.split())
    return f'"{line if len(line) <= limit else line[: limit - 3].rstrip() + "..."}"'


def name(job: Job) -> str:
    return quoted(job.prompt)


def names(jobs: Iterable[Job]) -> str:
    return some([name(job) for job in jobs])


def some(items: Sequence[str]) -> str:
    """The first few, in a sentence."""
    shown = list(items[:_MOST_NAMED])
    if len(items) > len(shown):
        shown.append(f"{len(items) - len(shown)} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def noun_for(jobs: Iterable[Job]) -> str:
    kinds = {job.kind for job in jobs}
    return kinds.pop() if len(kinds) == 1 else "job"


def sentences(*parts: str | None) -> str:
    return " ".join(part for part in parts if part)


def when(desk: Desk, moment: datetime) -> str:
    return say_moment(moment, desk.user.zone, desk.now)


def when_and_zone(desk: Desk, moment: datetime) -> str:
    return f"{when(desk, moment)} ({desk.user.timezone})"


def schedule_words(desk: Desk, job: Job) -> str:
    schedule = job.schedule
    elsewhere = schedule.timezone != desk.user.timezone and not schedule.pinned
    return schedule.describe() + (f", {schedule.timezone} time" if elsewhere else "")


def summary(desk: Desk, job: Job) -> str:
    """What it is, when it runs, the zone, and when it will next really arrive."""
    upcoming = job.next_delivery()
    if upcoming and not job.schedule.repeats:
        return f"{name(job)}, {when_and_zone(desk, upcoming)}.{_hold(desk, job, upcoming)}"
    opening = f"{name(job)}, {schedule_words(desk, job)}"
    if upcoming:
        return f"{opening}. Next: {when_and_zone(desk, upcoming)}.{_hold(desk, job, upcoming)}"
    if job.status is Status.PAUSED:
        state = "It is paused."
    elif job.next_run_at:
        state = "It is muted or skipped then, so it will not arrive."
    else:
        state = "It has no more times to come."
    return f"{opening} ({desk.user.timezone}). {state}"


def persistence(job: Job) -> str | None:
    if not job.until_done:
        return None
    gap, times = say_duration(job.until_done.gap), counted(job.until_done.repeats, "more time")
    return f'It repeats every {gap}, up to {times}, until you say "done".'


def zone_guess(desk: Desk) -> str | None:
    if not desk.user.zone_is_guess:
        return None
    return 'That time zone is a guess. If it is wrong, say "timezone" and your city.'


def _hold(desk: Desk, job: Job, due: datetime) -> str:
    until = quiet_until(desk.user, due)
    if not until or ignores_quiet_hours(desk.user, job, due):
        return ""
    return f" That is in your quiet hours, so nothing comes until {when(desk, until)}."
