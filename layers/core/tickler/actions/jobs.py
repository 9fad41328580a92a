"""Making, editing and running jobs."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice, permutations

from tickler.actions import job_search, mentions, reply_target
from tickler.actions.alerts import set_alert
from tickler.actions.context import ActionContext
from tickler.actions.held_runs import release_held
from tickler.actions.limits import require_slow_enough, require_under_job_limit
from tickler.actions.occurrence_search import names_a_day, narrows
from tickler.actions.registry import Result, WhichJob, action
from tickler.domain import intents
from tickler.domain.intents import Named, Options, Scope
from tickler.domain.job import DeliveryMode, Job, Status, UntilDone
from tickler.domain.job_text import checked_prompt, checked_title
from tickler.domain.occurrences import State, occurrences
from tickler.domain.policy import quiet_until
from tickler.domain.run import Memory
from tickler.domain.spans import INSTANT
from tickler.domain.user import CONFIRMATION_LIFE, Confirmation
from tickler.domain.value import well_formed
from tickler.english import job_names
from tickler.english.partial_schedules import time_of_day
from tickler.english.phrases import read_schedule
from tickler.english.rescheduling import (
    read_new_part,
    read_new_schedule,
    read_one_time,
)
from tickler.english.time_filter import TimeFilter
from tickler.recurrence.reading import Reading
from tickler.recurrence.schedule import Schedule
from tickler.refusal import NO_MODEL, NotUnderstood, Refusal
from tickler.wording import edits, replies
from tickler.wording.costs import model_cost
from tickler.wording.jobs import name
from tickler.wording.rooms import STAYS_IN_ROOM
from tickler.wording.text import quoted, sentences

_TIMES_COMPARED = 50

MAX_REPEATS = 12
_MAX_REQUEST_LENGTH = 500
# "In 20 minutes", sent again because the reply was slow, is not quite the same moment.
_SAME_TIME = timedelta(minutes=2)


@action
def create_job(ctx: ActionContext, intent: intents.CreateJob) -> Result:
    reading = read_schedule(ctx, intent.when) if isinstance(intent.when, str) else intent.when
    request, prompt = ctx.request, checked_prompt(intent.prompt)
    if intent.kind == "task" and not ctx.has_model:
        raise Refusal(NO_MODEL)
    if intent.kind == "task" and (reading.schedule.after_done or reading.schedule.has_steps):
        raise Refusal("Only a reminder can have steps, or count from when it was last done.")
    if intent.watch and intent.kind != "task":
        raise Refusal("Only a task can be a watch. A reminder is always sent.")
    assignment = mentions.assignment_for(ctx, replace(intent, when=reading))
    prompt = mentions.with_quoted(ctx, prompt) if intent.kind == "reminder" else prompt
    for twin in ctx.made:
        is_same = (twin.prompt, twin.schedule, twin.assignment) == (
            prompt,
            reading.schedule,
            assignment,
        )
        if twin.live and is_same:
            raise Refusal(f"That was already set just now, as job {twin.id}.")
    require_under_job_limit(ctx)
    # The request's own words name its assignee, and would outlast their erasure.
    words = prompt if assignment else well_formed(intent.user_request or request.text or prompt)
    job = Job(
        owner=ctx.user.owner,
        id=ctx.new_job_id(),
        user_request=words[:_MAX_REQUEST_LENGTH],
        prompt=prompt,
        title=checked_title(intent.title or "") if intent.kind == "task" else None,
        kind=intent.kind,
        watch=intent.watch,
        schedule=reading.schedule,
        memory=Memory(private=intent.saw_private_data),
        created_at=ctx.now,
        updated_at=ctx.now,
        requester=request.asker,
        assignment=assignment,
        # A recurring post belongs in the room itself, not in the thread that asked for it.
        asked_in=request.chat.model_copy(update={"thread": None}),
    )
    job.known_quiet_hours = ctx.user.quiet_hours
    job.start_after(ctx.said_at)
    require_slow_enough(ctx, job)
    question = _set_options(ctx, job, intent.options)
    set_alert(ctx, job, intent.options, lambda options: replace(intent, options=options))
    job.set_by = ctx.setter.id if ctx.setter else None
    notes = [twin_warning(ctx, job), *reading.notes, *ctx.installation.warnings(ctx.user, job)]
    ctx.add_job(job).notes["edit"] = [
        *notes,
        _cost_note(ctx, job),
        mentions.unheard_note(ctx, assignment),
    ]
    _separate_requests(ctx.made)
    return Result([job], question)


@action
def edit_job(ctx: ActionContext, intent: intents.EditJob) -> Result:
    job = _job_to_edit(ctx, intent)
    ctx.require_owner(job)
    if intent == intents.EditJob(intent.job):
        return Result([job], if_unchanged=edits.unchanged(ctx, job))
    if not job.live and intent.when is None:
        raise Refusal(f"{name(job)} has finished. Give it a new time to bring it back.")
    reading = None if intent.when is None else _read_new_time(ctx, job, intent, intent.when)
    if reading:
        job.open_due(ctx.now)
    change = ctx.edit(job)
    if intent.prompt is not None and (prompt := checked_prompt(intent.prompt)) != job.prompt:
        job.prompt, job.request_outdated, job.may_share = prompt, True, False
    if intent.title is not None and job.kind == "task":
        job.title = checked_title(intent.title)
    if reading:
        reschedule(ctx, job, reading, in_part=bool(intent.only) or narrows(ctx, intent.job, job))
    was_shared = job.target.shared
    question = _set_options(ctx, job, intent.options)
    set_alert(ctx, job, intent.options, lambda options: replace(intent, options=options))
    if job.target.shared and not (was_shared or job.may_share):
        job.memory = Memory()  # What it learned in private must not reach the room.
    release_held(ctx, [job])
    warnings = ctx.installation.warnings(ctx.user, job)
    cost = _cost_note(ctx, job) if reading else None
    change.notes["edit"] = [*(reading.notes if reading else ()), *warnings, cost]
    return Result([job], question)


def _separate_requests(made: Sequence[Job]) -> None:
    """A request for two medicines must not be a name for either, once the other is gone."""
    for job, other in permutations(made, 2):
        others_words = job_names.keywords(other.prompt) - job_names.keywords(job.prompt)
        if others_words & job_names.keywords(job.user_request):
            job.request_outdated = True


def _cost_note(ctx: ActionContext, job: Job) -> str | None:
    return model_cost(job, ctx.installation.typical_run_cost()) if job.kind == "task" else None


@action
def edit_words(ctx: ActionContext, intent: intents.EditWords) -> Result:
    job = job_search.select_one(ctx, intent.job, "change")
    text = f"{job.prompt.rstrip('. ')}, {intent.add}" if intent.add else job.prompt
    if intent.remove:
        words = re.escape(intent.remove)
        listed = rf"(?:,| and| &) {words}\b|\b{words}(?:,| and| &) |\b{words}\b"
        text, found = re.subn(listed, "", text, count=1, flags=re.IGNORECASE)
        if not found:
            raise NotUnderstood(f"{name(job)} does not say {quoted(intent.remove)}.")
    return edit_job(ctx, intents.EditJob(intents.with_id(job.id), prompt=" ".join(text.split())))


@action
def run_now(ctx: ActionContext, intent: intents.RunNow) -> Result:
    job = job_search.select_one(ctx, intent.job, "preview" if intent.preview else "run")
    ctx.require_owner(job)
    run = ctx.unit.add(job.new_run("preview" if intent.preview else "trigger", ctx.now, ctx.now))
    # This cannot be taken back, and an "undo" meant for it must not reverse something older.
    ctx.user.last_change = None
    if intent.preview:
        run.target = ctx.request.asker.private_chat
    return Result([job], edits.running_now(job, preview=intent.preview))


@action
def clear_learnings(ctx: ActionContext, intent: intents.ClearLearnings) -> Result:
    job = job_search.select_one(ctx, intent.job, "clear learnings")
    ctx.require_owner(job)
    ctx.edit(job)
    job.memory = Memory()
    return Result([job])


def _job_to_edit(ctx: ActionContext, intent: intents.EditJob) -> Job:
    """The job. A finished one can be brought back with a new time, if it is named by its id."""
    ref = intent.job
    if isinstance(ref, Named) and (by_id := job_search.with_typed_id(ctx, ref.words)):
        return by_id[0]
    jobs = job_search.select(ctx, ref, in_part=bool(intent.when))
    several = ref is Scope.ALL or (isinstance(ref, Named) and job_names.means_several(ref.words))
    if len(jobs) > 1 and several and intent.prompt is None:
        raise WhichJob(jobs, all_of=True)
    return job_search.only(jobs, "change")


def _read_new_time(ctx: ActionContext, job: Job, intent: intents.EditJob, phrase: str) -> Reading:
    named_as = intent.job
    words = named_as.words if isinstance(named_as, Named) else ""
    if not names_a_day(ctx, named_as, job):
        words = f"{words} {intent.only or ''}"
    part = (
        job_names.narrowing(ctx, job, words)
        if intent.only
        else job_names.part_named(ctx, job, words)
    )
    is_series = job.schedule.repeats and not job.schedule.after_done
    if is_series and (intent.only or (part and part.days)):
        return read_one_time(ctx, job, _one_time(ctx, job, part, intent.only), phrase)
    if is_series and part:
        if reading := read_new_part(ctx, job, part, phrase):
            return reading
        raise job_search.only_part(ctx, job)
    reading = read_new_schedule(ctx, job, phrase)
    # After a delivery, "move it to 5pm" may well mean this one time.
    in_doubt = named_as is Scope.THIS and job not in reply_target.just_timed(ctx)
    if in_doubt and is_series and (time_of_day(phrase) or not reading.schedule.repeats):
        raise NotUnderstood(
            f'That job repeats, so nothing changed. Say "snooze until {phrase}" for this time '
            f'only, or "move {job.id} to {phrase}" to change the job itself.'
        )
    return reading


def _one_time(ctx: ActionContext, job: Job, part: TimeFilter | None, day: str | None) -> datetime:
    if part is None and day not in ("next", "once"):
        raise NotUnderstood(f'I couldn\'t read {quoted(day or "")} as a day. Try "tomorrow".')
    events = job.model_copy(update={"schedule": job.schedule.without_warnings()})
    named = part.times(events) if part else events.due_times(ctx.now)
    coming = list(islice((due for due in named if due > ctx.now), 2 if part and part.days else 1))
    may_have_come = day != "next" and not job.schedule.warnings
    last = next(iter(occurrences(ctx, job)), None) if may_have_come else None
    if last and (part is None or part.describes(job, last.due)):
        is_nearer = not coming or (part is None and ctx.now - last.due < coming[0] - ctx.now)
        if is_nearer and last.state is State.OPEN:
            return job.moved_time.due if job.moved_time else last.due
        if is_nearer and last.done and part:
            raise Refusal(sentences("Nothing was moved.", replies.already_done(ctx, last)))
    if not coming:
        raise Refusal(f"No time of {name(job)} is to come then, so nothing changed.")
    if len(coming) > 1:
        raise NotUnderstood(edits.several_times_then(ctx, job, coming))
    return coming[0]


def reschedule(ctx: ActionContext, job: Job, reading: Reading, *, in_part: bool = False) -> None:
    """`in_part` says that only some of its times were chosen anew."""
    if not job.live:
        require_under_job_limit(ctx)
        job.activate(ctx.now)
    if not job.schedule.repeats:
        job.snoozed_run = None
    if not (in_part and _only_keeps_quiet_times(ctx, job.schedule, reading.schedule)):
        job.known_quiet_hours = ctx.user.quiet_hours
    if reading.schedule != job.schedule:
        job.change_schedule(reading.schedule, ctx.now)
        job.request_outdated = True
    if job.status is Status.ACTIVE:
        job.start_after(ctx.now if job.schedule.repeats else ctx.said_at)
        if job.next_run_at is None and not job.schedule.calendar:
            raise Refusal("That time has passed.")
    require_slow_enough(ctx, job)


def _only_keeps_quiet_times(ctx: ActionContext, former: Schedule, new: Schedule) -> bool:
    """Whether a change is to other times, so that those in quiet hours were not chosen again."""
    coming = islice(new.events(ctx.now), _TIMES_COMPARED)
    quiet = [due for due in coming if quiet_until(ctx.user, due)]
    are_former = all(next(former.events(due - INSTANT), None) == due for due in quiet)
    return new != former and are_former


def twin_warning(ctx: ActionContext, job: Job) -> str | None:
    """A warning if another job will send the same text at the same time as this one."""
    for other in ctx.jobs():
        alike = other.prompt.casefold() == job.prompt.casefold() and other.target == job.target
        alike = alike and (
            other.addressee == job.addressee or not (job.assignment or other.assignment)
        )
        due, theirs = job.next_run_at, other.next_run_at
        if other is not job and alike and due and theirs and abs(due - theirs) < _SAME_TIME:
            return edits.already_set(ctx, other)
    return None


def _set_options(ctx: ActionContext, job: Job, options: Options) -> str:
    """Apply the options. Returns the question that they raise, if any."""
    if options.delivery_mode == "dm" and job.assignment:
        raise Refusal(STAYS_IN_ROOM)
    if options.delivery_mode:
        job.delivery_mode = options.delivery_mode
    if options.urgent is not None:
        job.urgent = options.urgent
    if options.notify_here is not None:
        if options.notify_here and not (job.asked_in.shared and job.asked_in.channel == "slack"):
            raise Refusal("@here works only for a job that posts to a Slack channel.")
        job.notify_here = options.notify_here
    if options.late_limit is not None:
        if options.late_limit < timedelta(minutes=1):
            raise Refusal("The limit on lateness must be at least a minute.")
        job.late_limit = options.late_limit
    if options.ends_when_done is not None:
        if options.ends_when_done and job.kind != "reminder":
            raise Refusal("Only a reminder can end when it is done.")
        job.ends_when_done = options.ends_when_done
    if options.until_done is False:
        job.until_done = None
    elif options.until_done or (options.repeat_every, options.repeat_limit) != (None, None):
        job.until_done = _until_done(job, options)
    return _keep_private(ctx, job, options.delivery_mode)


def _until_done(job: Job, options: Options) -> UntilDone:
    current = job.until_done or UntilDone()
    gap = current.gap if options.repeat_every is None else options.repeat_every
    repeats = current.repeats if options.repeat_limit is None else options.repeat_limit
    if job.kind != "reminder":
        raise Refusal("Only a reminder can repeat until done.")
    if not timedelta(minutes=1) <= gap <= timedelta(days=1) or not 1 <= repeats <= MAX_REPEATS:
        raise Refusal(f"Repeats can be a minute to a day apart, and number 1 to {MAX_REPEATS}.")
    return UntilDone(gap=gap, repeats=repeats)


def _keep_private(ctx: ActionContext, job: Job, asked_mode: DeliveryMode | None) -> str:
    """Send a task that reads private data by DM, and ask its owner if they wanted otherwise."""
    exposed = job.kind == "task" and job.target.shared and not job.may_share
    if not (exposed and ctx.installation.reads_private_data(job.prompt)):
        return ""
    job.delivery_mode = "dm"
    if asked_mode != "channel":
        return ""
    ctx.user.confirmation = Confirmation(
        about="share",
        chat=str(ctx.request.chat),
        expires_at=ctx.now + CONFIRMATION_LIFE,
        job_id=job.id,
    )
    return edits.SHARE_QUESTION
