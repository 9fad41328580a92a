"""Making, changing and ending jobs."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice, pairwise

from tickler.actions import waiting, wording
from tickler.actions.context import ActionContext, Receipt
from tickler.domain.job import DeliveryMode, Job, Kind, Status, UntilDone
from tickler.domain.run import Memory
from tickler.domain.user import QUESTION_LIFE, Question
from tickler.domain.value import well_formed
from tickler.english.times import Reading
from tickler.recurrence.formatting import say_duration
from tickler.refusal import Refusal

MAX_PROMPT_LENGTH = 4000
# A change to all of a person's jobs has to fit one commit of 100 items.
MAX_LIVE_JOBS = 90
MAX_REPEATS = 12
_MAX_REQUEST_LENGTH = 500
_GAPS_CHECKED = 200
# "In 20 minutes", sent again because the reply was slow, is not quite the same moment.
_SAME_TIME = timedelta(minutes=2)

NO_MODEL = (
    "Tasks need a model, and ANTHROPIC_API_KEY is not set here. "
    "Reminders, which are sent as written, work without one."
)


@dataclass(frozen=True)
class Options:
    """How a job behaves. None leaves a setting as it is."""

    delivery_mode: DeliveryMode | None = None
    urgent: bool | None = None
    until_done: bool | None = None
    repeat_every: timedelta | None = None
    repeat_limit: int | None = None
    notify_here: bool | None = None
    late_limit: timedelta | None = None


NO_OPTIONS = Options()


def create(
    ctx: ActionContext,
    prompt: str,
    reading: Reading,
    kind: Kind,
    *,
    watch: bool = False,
    user_request: str | None = None,
    options: Options = NO_OPTIONS,
) -> Receipt:
    request, prompt = ctx.request, checked_prompt(prompt)
    if kind == "task" and not ctx.installation.has_model:
        raise Refusal(NO_MODEL)
    if watch and kind != "task":
        raise Refusal("Only a task can be a watch. A reminder is always sent.")
    for twin in ctx.made:
        if twin.live and (twin.prompt, twin.schedule) == (prompt, reading.schedule):
            raise Refusal(f"That was already set just now, as job {twin.id}.")
    require_under_job_limit(ctx)
    job = Job(
        owner=ctx.user.owner,
        id=ctx.new_job_id(),
        user_request=well_formed(user_request or request.text or prompt)[:_MAX_REQUEST_LENGTH],
        prompt=prompt,
        kind=kind,
        watch=watch,
        schedule=reading.schedule,
        set_despite=ctx.user.quiet_hours,
        created_at=ctx.now,
        updated_at=ctx.now,
        requester=request.asker,
        # A recurring post belongs in the room itself, not in the thread that asked for it.
        asked_in=request.chat.model_copy(update={"thread": None}),
    )
    job.start_after(request.said_at)
    _check_pace(ctx, job)
    _apply(job, options)
    privacy = _keep_private(ctx, job, options.delivery_mode)
    twice = _already_set(ctx, job)
    ctx.add_job(job)
    opening = f"{'Watch' if watch else kind.capitalize()} set:"
    return _receipt(ctx, job, opening, [twice, *reading.notes, privacy])


def update(
    ctx: ActionContext,
    job: Job,
    *,
    prompt: str | None = None,
    reading: Reading | None = None,
    options: Options = NO_OPTIONS,
) -> Receipt:
    ctx.require_owner(job)
    if prompt is None and reading is None and options == NO_OPTIONS:
        raise Refusal("Nothing to change was given.")
    if not job.live and reading is None:
        raise Refusal(f"{wording.name(job)} has finished. Give it a new time to bring it back.")
    ctx.edit(job)
    if prompt is not None and (prompt := checked_prompt(prompt)) != job.prompt:
        job.prompt, job.reworded, job.may_share = prompt, True, False
    moved = _reschedule(ctx, job, reading) if reading else ()
    was_shared = job.target.shared
    _apply(job, options)
    privacy = _keep_private(ctx, job, options.delivery_mode)
    if job.target.shared and not (was_shared or job.may_share):
        job.memory = Memory()  # What it learned in private must not reach the room.
    urgency = "It is no longer urgent." if options.urgent is False else None
    notes = [*moved, privacy, urgency, waiting.release(ctx, [job])]
    return _receipt(ctx, job, "Updated:", notes)


def pause(ctx: ActionContext, jobs: Sequence[Job]) -> Receipt:
    for job in jobs:
        _require_live(ctx, job)
        stop(ctx, job, Status.PAUSED)
    return Receipt(f'Paused {wording.names(jobs)}. Nothing comes until you say "resume".', jobs)


def resume(ctx: ActionContext, jobs: Sequence[Job]) -> Receipt:
    lines, resumed = [], []
    for job in jobs:
        _require_live(ctx, job)
        if job.status is Status.ACTIVE:
            lines.append(f"Not paused: {waiting.outlook(ctx, job)}")
        elif job.schedule.next_after(ctx.request.said_at) or waiting.unfinished(ctx, job):
            ctx.edit(job).status = Status.ACTIVE
            job.start_after(ctx.request.said_at)
            lines.append(f"Resumed: {waiting.outlook(ctx, job)}")
        else:
            lines.append(
                f"The time for {wording.name(job)} passed while it was paused, so it stays "
                "paused. Set it again with a new time, or delete it."
            )
            continue
        resumed.append(job)
    if not resumed:
        raise Refusal(wording.lines(lines))
    return Receipt(wording.lines(lines), resumed)


def delete(ctx: ActionContext, jobs: Sequence[Job]) -> Receipt:
    for job in jobs:
        ctx.require_owner(job)
        stop(ctx, job, Status.DELETED)
    return Receipt(f'Deleted {wording.names(jobs)}. Say "undo" if that was a mistake.', jobs)


def trigger(ctx: ActionContext, job: Job, *, preview: bool = False) -> Receipt:
    ctx.require_owner(job)
    run = ctx.unit.add(job.new_run("preview" if preview else "trigger", ctx.now, ctx.now))
    # This cannot be taken back, and an "undo" meant for it must not reverse something older.
    ctx.user.last_change = None
    if preview:
        run.target = ctx.request.asker.private_chat
        return Receipt(f"Previewing {wording.name(job)} now, for you alone.", [job])
    return Receipt(f"Running {wording.name(job)} now. Its schedule is unchanged.", [job])


def share(ctx: ActionContext, job: Job) -> Receipt:
    ctx.edit(job).may_share = True
    job.delivery_mode = "channel"
    return Receipt(f"{wording.name(job)} will now post here, private data included.", [job])


def clear_learnings(ctx: ActionContext, job: Job) -> Receipt:
    ctx.require_owner(job)
    ctx.edit(job).memory = Memory()
    return Receipt(f"Cleared the learnings of {wording.name(job)}.", [job])


def stop(ctx: ActionContext, job: Job, status: Status) -> None:
    ctx.edit(job).open_due(ctx.now)
    job.status, job.next_run_at = status, None


def require_under_job_limit(ctx: ActionContext) -> None:
    if len(ctx.own_jobs()) >= MAX_LIVE_JOBS:
        raise Refusal(f"You have {MAX_LIVE_JOBS} jobs, which is the limit. Delete one first.")


def _require_live(ctx: ActionContext, job: Job) -> None:
    ctx.require_owner(job)
    if not job.live:
        raise Refusal(f"{wording.name(job)} has already finished.")


def checked_prompt(prompt: str) -> str:
    prompt = well_formed(prompt)
    if not prompt:
        raise Refusal("The text is empty. Say what the job is for.")
    if len(prompt) > MAX_PROMPT_LENGTH:
        raise Refusal(
            f"That text is too long: {len(prompt):,} characters, "
            f"and the limit is {MAX_PROMPT_LENGTH:,}."
        )
    return prompt


def _already_set(ctx: ActionContext, job: Job) -> str | None:
    for other in ctx.jobs():
        alike = other.prompt.casefold() == job.prompt.casefold() and other.target == job.target
        due, theirs = job.next_run_at, other.next_run_at
        if alike and due and theirs and abs(due - theirs) < _SAME_TIME:
            return (
                f"You already have the same one [{other.id}], so it will come twice. "
                'Say "undo" to remove the new one.'
            )
    return None


def _reschedule(ctx: ActionContext, job: Job, reading: Reading) -> list[str | None]:
    """Returns what the receipt must say besides the new time."""
    if not job.live:
        require_under_job_limit(ctx)
        job.status = Status.ACTIVE
    job.open_due(ctx.now)
    was_due, owed = job.next_delivery(), waiting.run_of(ctx, job)
    if not job.schedule.repeats:
        job.snooze = None
    job.schedule, job.set_despite, job.reworded = reading.schedule, ctx.user.quiet_hours, True
    if job.status is Status.ACTIVE:
        job.start_after(ctx.now if job.schedule.repeats else ctx.request.said_at)
        if job.next_run_at is None:
            raise Refusal("That time has passed.")
    _check_pace(ctx, job)
    gap = wording.changed_gap(job, was_due) if job.last_run_at else None
    return [gap, waiting.fate(ctx, job, owed) if owed else None, *reading.notes]


def _check_pace(ctx: ActionContext, job: Job) -> None:
    shortest = ctx.installation.min_task_gap
    times = islice(job.due_times(ctx.now), _GAPS_CHECKED if job.kind == "task" else 0)
    if any(later - earlier < shortest for earlier, later in pairwise(times)):
        raise Refusal(f"A task can run at most every {say_duration(shortest)}.")


def _apply(job: Job, options: Options) -> None:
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
    if options.until_done is False:
        job.until_done = None
    elif options.until_done or (options.repeat_every, options.repeat_limit) != (None, None):
        job.until_done = _until_done(job, options)


def _until_done(job: Job, options: Options) -> UntilDone:
    current = job.until_done or UntilDone()
    gap = current.gap if options.repeat_every is None else options.repeat_every
    repeats = current.repeats if options.repeat_limit is None else options.repeat_limit
    if job.kind != "reminder":
        raise Refusal("Only a reminder can repeat until done.")
    if not timedelta(minutes=1) <= gap <= timedelta(days=1) or not 1 <= repeats <= MAX_REPEATS:
        raise Refusal(f"Repeats can be a minute to a day apart, and number 1 to {MAX_REPEATS}.")
    return UntilDone(gap=gap, repeats=repeats)


def _keep_private(ctx: ActionContext, job: Job, asked_mode: DeliveryMode | None) -> str | None:
    """A task that reads private data goes by DM until its owner confirms otherwise."""
    exposed = job.kind == "task" and job.target.shared and not job.may_share
    if not (exposed and ctx.installation.reads_private_data(job.prompt)):
        return None
    job.delivery_mode = "dm"
    if asked_mode != "channel":
        return None
    ctx.user.question = Question(
        about="share",
        chat=str(ctx.request.chat),
        expires_at=ctx.now + QUESTION_LIFE,
        job_id=job.id,
    )
    return 'It reads your private data. To post that in the channel for all to see, reply "yes".'


def _receipt(ctx: ActionContext, job: Job, opening: str, notes: Sequence[str | None]) -> Receipt:
    delivery = "It comes to you by DM." if job.asked_in.shared else None
    if job.target.shared:
        delivery = f"It posts in the channel{', with @here' if job.notify_here else ''}."
    late = job.late_limit and f"It is dropped if over {say_duration(job.late_limit)} late."
    text = wording.sentences(
        opening,
        wording.summary(ctx, job),
        wording.later_holds(ctx, job),
        wording.after_trip(ctx, job),
        wording.persistence(job),
        "It is urgent, so it comes even in quiet hours." if job.urgent else None,
        late or None,
        delivery,
        *notes,
        *ctx.installation.warnings(ctx.user, job),
        wording.zone_guess(ctx),
    )
    return Receipt(text, [job])
