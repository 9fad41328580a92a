"""Finding the due times that "both", "all three" or "my morning pills" mean together."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from tickler.actions import job_search, reply_target
from tickler.actions.context import ActionContext
from tickler.actions.occurrence_search import (
    SHORTEST_DOSE_GAP,
    may_mean,
    names_a_day,
    narrows,
    recent_occurrences,
)
from tickler.domain.intents import MarkDone, MarkNotDone, Named, WithIds
from tickler.domain.job import Job
from tickler.domain.occurrences import Occurrence, State
from tickler.domain.question import NeedsAnswer
from tickler.domain.view import jobs_with_unanswered
from tickler.english.medicines import is_medicine
from tickler.english.past import Past
from tickler.recurrence.instants import day_start, to_wall
from tickler.recurrence.rules import ONE_DAY
from tickler.wording import questions

# The next time is meant only if it is this many times closer than the last.
CLOSER = 3


class DueTime(NamedTuple):
    job: Job
    at: datetime
    occurrence: Occurrence | None
    """None if it is still to come."""

    @property
    def is_done(self) -> bool:
        return self.occurrence is not None and self.occurrence.done is not None

    @property
    def told_at(self) -> datetime | None:
        """When they said that it was done, or that it was not."""
        word = self.occurrence and (self.occurrence.done or self.occurrence.denial)
        return word.said_at if word else None


def times_meant(
    ctx: ActionContext, intent: MarkDone | MarkNotDone, past: Past | None
) -> list[DueTime]:
    """Nothing if none fits, and a question if their number is not the one that was given."""
    is_named = isinstance(intent.jobs, Named | WithIds)
    group = _group(ctx, intent, _fitting(ctx, intent, past), past)
    come = [each for each in group if each.occurrence]
    if intent.several == "rest":
        group, come = ([each for each in found if not each.is_done] for found in (group, come))
    undone = [each for each in come or group if not each.is_done]
    unsettled = [each for each in undone if not each.told_at]
    if intent.count:
        options = (come, undone, unsettled, group, [each for each in group if not each.is_done])
        counted = next((each for each in options if len(each) == intent.count), None)
        meant, is_plain = counted or undone or come, bool(counted) or len(undone) <= 1
    else:
        meant = come or group
        is_together = not meant or meant[-1].at - meant[0].at <= reply_target.TOGETHER
        is_plain = is_named or is_together or all(is_medicine(each.job) for each in meant)
    # Words with no name in them finish nothing early.
    if meant and not (is_plain and (come or is_named)):
        choices = undone if isinstance(intent, MarkDone) and undone else meant
        raise NeedsAnswer(questions.which_time(ctx, [each[:2] for each in choices], intent))
    return meant


def _fitting(
    ctx: ActionContext, intent: MarkDone | MarkNotDone, past: Past | None
) -> list[DueTime]:
    ref, zone = intent.jobs, ctx.user.zone
    own = (job for job in jobs_with_unanswered(ctx) if job.is_answered_by(ctx.user.owner))
    jobs = job_search.select_delivered(ctx, ref) if isinstance(ref, Named | WithIds) else own
    since = day_start(past.days[0], zone) if past and past.days else None
    today, found = to_wall(ctx.said_at, zone).date(), []
    for job in (job for job in jobs if job.kind == "reminder" and not job.schedule.warnings):
        is_dated = since or names_a_day(ctx, ref, job)
        for each in recent_occurrences(ctx, job, since):
            is_recent = is_dated or ctx.said_at - each.due < ONE_DAY
            if is_recent and each.due <= ctx.said_at and each.state is not State.NOT_SENT:
                found.append(DueTime(job, each.due, each))
        if (due := job.next_delivery()) and (job.schedule.repeats or is_medicine(job)):
            is_picked = narrows(ctx, ref, job) or bool(past and past.hours)
            is_today = is_picked and to_wall(due, zone).date() == today
            found += [DueTime(job, due, None)] * (
                is_today or due - ctx.said_at <= SHORTEST_DOSE_GAP
            )
    window = Past(past.days, hours=() if past.moments else past.hours) if past else Past(None)
    found = [each for each in found if window.covers(to_wall(each.at, zone))]
    found = [each for each in found if may_mean(ctx, ref, each.job, each.at)]
    return sorted(found, key=lambda each: (each.at, each.job.created_at))


def _group(
    ctx: ActionContext, intent: MarkDone | MarkNotDone, times: Sequence[DueTime], past: Past | None
) -> list[DueTime]:
    """Those of the day that was given or, failing that, those around one time."""
    if not times:
        return []
    zone, latest = ctx.user.zone, times[-1]
    has_day = names_a_day(ctx, intent.jobs, latest.job)
    if has_day:
        times = [t for t in times if to_wall(t.at, zone).date() == to_wall(latest.at, zone).date()]
        past = past.near(latest.at, ctx.said_at, zone) if past and not past.days else past
    if past and past.moments:
        nearest = (min(times, key=lambda each: abs(each.at - at)) for at in past.moments)
        middle = max(nearest, key=lambda each: (not each.is_done, each.at)).at
    elif has_day or (past and past.days):
        return list(times)
    else:
        middle = min(
            times, key=lambda t: abs(t.at - ctx.said_at) * (1 if t.occurrence else CLOSER)
        ).at
    around = [each for each in times if abs(each.at - middle) < SHORTEST_DOSE_GAP]
    around.sort(key=lambda each: abs(each.at - middle), reverse=True)
    one_of_each = {each.job.id: each for each in around}.values()
    return sorted(one_of_each, key=lambda each: (each.at, each.job.created_at))
