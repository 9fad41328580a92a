"""Moving a job by a phrase that may give only its new day, or only its new time of day."""

import re
from contextlib import suppress

from tickler.actions import jobs
from tickler.actions.context import ActionContext, Receipt
from tickler.actions.phrases import read_moment, read_schedule
from tickler.domain.job import Job
from tickler.english.times import Reading
from tickler.refusal import NotUnderstood

CLOCK = r"(?:at )?(?:\d\d?(?:[:.]\d\d)? ?(?:[ap]\.?m\.?)?|noon|midnight)"
_DESCRIBED_CLOCK = re.compile(r"at \d\d?:\d\d[ap]m")


def move(ctx: ActionContext, job: Job, phrase: str) -> Receipt:
    """What the phrase leaves out stays as it was."""
    is_clock = re.fullmatch(CLOCK, phrase, re.IGNORECASE)
    clock = f"at {phrase.lower().removeprefix('at ')}" if is_clock else None
    read = _for_series if job.schedule.repeats else _for_one_off
    return jobs.update(ctx, job, reading=read(ctx, job, phrase, clock))


def _for_one_off(ctx: ActionContext, job: Job, phrase: str, clock: str | None) -> Reading:
    zone = ctx.user.zone
    was = Reading(job.schedule).moment.astimezone(zone)
    if clock:
        on_a_later_day = was.date() > ctx.now.astimezone(zone).date()
        return read_schedule(ctx, f"{was:%Y-%m-%d} {clock}" if on_a_later_day else clock)
    reading = read_schedule(ctx, phrase)
    if not reading.schedule.repeats:
        # Its time of day may be over on the day that is named.
        with suppress(NotUnderstood):
            return read_moment(ctx, phrase, was.time().replace(second=0, microsecond=0))
    return reading


def _for_series(ctx: ActionContext, job: Job, phrase: str, clock: str | None) -> Reading:
    described = job.schedule.describe()
    if clock and _has_one_clock(ctx, job, described):
        return read_schedule(ctx, _DESCRIBED_CLOCK.sub(clock, described))
    reading = read_schedule(ctx, clock or phrase)
    if not reading.schedule.repeats:
        raise NotUnderstood(
            f"That job repeats ({described}). Give its whole new schedule, "
            f'such as "move {job.id} to every day at 9am".'
        )
    return reading


def _has_one_clock(ctx: ActionContext, job: Job, described: str) -> bool:
    """And its description says all of it, so that nothing else changes with the clock."""
    if described.count(":") != 1 or not _DESCRIBED_CLOCK.search(described):
        return False
    try:
        return read_schedule(ctx, described).schedule == job.schedule
    except NotUnderstood:
        return False
