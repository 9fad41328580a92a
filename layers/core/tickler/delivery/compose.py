"""What the message of a run says."""

from datetime import datetime

from tickler.actions.wording import counted, sentences
from tickler.domain.content import Block, Button, Content
from tickler.domain.job import ON_TIME, Job
from tickler.domain.outgoing import Outgoing
from tickler.domain.run import Run
from tickler.domain.user import User
from tickler.recurrence.formatting import say_moment

POSSIBLE_REPEAT = "Possible repeat: you may have had this already."


def message_for(user: User, job: Job, run: Run, now: datetime) -> Outgoing:
    blocks = list(run.result or [Block(text=job.prompt, style="verbatim")])
    if line := sentences(_not_new(user, job, run, now), _until_done_line(job, run)):
        blocks.append(Block(text=line))
    if job.missed and run.cause == "schedule":
        run.mentions_missed = job.missed
        times = counted(job.missed, "earlier time")
        blocks.append(Block(text=f"I missed {times} while I was not running."))
    target = run.target or job.target
    content = Content(
        blocks=tuple(blocks),
        mention=job.requester if target.shared else None,
        notify_here=job.notify_here and target.shared,
        buttons=_buttons(job) if job.kind == "reminder" and run.cause != "preview" else (),
    )
    message = Outgoing.new(job.owner, "run", target, content, now)
    message.heading, message.job_id, message.run = user.prefix, job.id, run.sequence
    return message


def as_sent_now(message: Outgoing, user: User, run: Run | None, now: datetime) -> Content:
    """The content under its heading. Cautions come first, where a phone's preview shows them."""
    cautions = [POSSIBLE_REPEAT] if message.doubts() else []
    if run and now - run.due_at > ON_TIME:
        cautions.append(f"This was due {say_moment(run.due_at, user.zone, now)}.")
    opening = [Block(text=message.heading, style="verbatim")] if message.heading else []
    if cautions:
        opening.append(Block(text=" ".join(cautions)))
    return message.content.model_copy(update={"blocks": (*opening, *message.content.blocks)})


def _not_new(user: User, job: Job, run: Run, now: datetime) -> str | None:
    """What keeps a message that comes again from being taken for the next dose."""
    if run.cause == "repeat":
        return "This is a repeat, not a new reminder."
    if run.cause == "snooze" and (job.latest_occurrence or 0) > run.occurrence:
        snoozed = say_moment(run.opened_at, user.zone, now)
        return f"This is not a new one. It is the one that you snoozed {snoozed}."
    return None


def _until_done_line(job: Job, run: Run) -> str | None:
    if not job.until_done or run.by_hand:
        return None
    if job.next_repeat(run):
        return 'Reply "done" when it is done.'
    return 'I have not heard "done". This is the last reminder for it; I am giving up.'


def _buttons(job: Job) -> tuple[Button, ...]:
    return (
        Button(label="Done", command=f"done {job.id}"),
        Button(label="Snooze", command=f"snooze {job.id}"),
        Button(label="Mute today", command=f"mute {job.id} for today"),
    )
