"""Tying a reminder to its owner's calendar, whichever request made, changed or revived it."""

from tickler.actions.context import ActionContext
from tickler.domain.calendar_copy import CalendarCopy, calendars_of, follows_calendar
from tickler.domain.job import Job
from tickler.domain.net_change import JobChange
from tickler.refusal import Refusal
from tickler.wording import calendar, edits

# Each holds its events, and all of them are written in one commit.
MAX_CALENDAR_JOBS = 10


def follow_calendar(ctx: ActionContext, change: JobChange) -> None:
    """Give the job the events that are known, and see that the calendar is being read."""
    before, job = change.before, change.after
    require_unshared(job)
    if job.schedule.calendar and (change.is_new or change.differs("schedule")):
        _require_possible(ctx, job)
    if not (follows_calendar(job) and change.differs("schedule", "status")):
        return
    others = [each for each in ctx.own_jobs() if follows_calendar(each) and each is not job]
    if len(others) >= MAX_CALENDAR_JOBS:
        raise Refusal(calendar.too_many(MAX_CALENDAR_JOBS))
    copy = ctx.unit.get(CalendarCopy, job.owner) or ctx.unit.add(
        CalendarCopy(owner=job.owner, next_run_at=ctx.now)
    )
    copy.job_ids = tuple(sorted(each.id for each in (*others, job)))
    is_rescheduled = change.differs("schedule")
    copy.update(job, ctx.now)
    if not is_rescheduled:
        before.schedule = job.schedule  # Fresh events are no edit, to report or to undo.
    if change.is_new:
        twin = next((each for each in others if _says_the_same(each, job)), None)
        notes = change.notes["edit"]
        if twin and (warning := edits.already_set(ctx, twin)) not in notes:
            change.notes["edit"] = [*notes, warning]


def require_unshared(job: Job) -> None:
    """A contact who has a part in a job is shown its times, and would be shown its events."""
    if job.schedule.calendar and (job.set_by or job.alerts):
        raise Refusal(calendar.NOT_FOR_CONTACTS)


def _require_possible(ctx: ActionContext, job: Job) -> None:
    if job.asked_in.shared:
        raise Refusal(calendar.PRIVATE)
    if job.kind != "reminder":
        raise Refusal(calendar.ONLY_REMINDERS)
    if not calendars_of(ctx.user):
        raise Refusal(calendar.not_connected(ctx))


def _says_the_same(one: Job, other: Job) -> bool:
    return (one.prompt, one.schedule.describe()) == (other.prompt, other.schedule.describe())
