"""What the message of a run says."""

from datetime import datetime

from tickler.delivery.run_context import RunContext
from tickler.delivery.send_context import SendContext
from tickler.domain.content import Block, Content
from tickler.domain.job import Job
from tickler.domain.outgoing import Outgoing
from tickler.domain.run import Run
from tickler.domain.user import User
from tickler.wording import deliveries
from tickler.wording.calendar import when_they_are
from tickler.wording.courses import text_at
from tickler.wording.rooms import heading
from tickler.wording.text import sentences

_MESSAGES_READ = 10
_RUNS_READ = 50


def message_for(user: User, job: Job, run: Run, now: datetime) -> Outgoing:
    text, setter = text_at(job, run.occurrence_at, run.course_day), user.contact(job.set_by)
    if setter and "prompt" not in job.owners_changes:
        text = deliveries.says(setter, text)
    blocks = list(run.result or [Block(text=text, style="verbatim")])
    if run.events:
        current = job.schedule.calendar.current(run.events) if job.schedule.calendar else []
        events = when_they_are(current or run.events, user, now)
        blocks.append(Block(text=events, style="verbatim"))
    if caution := deliveries.recently_done(user, run, now):
        blocks.insert(0, Block(text=caution))
    if line := deliveries.footer(user, job, run, now):
        blocks.append(Block(text=line))
    if job.unreported_misses and run.cause == "schedule":
        run.mentions_missed = job.unreported_misses
        blocks.append(Block(text=deliveries.missed(job.unreported_misses)))
    target = run.target or job.target
    content = Content(
        blocks=tuple(blocks),
        mention=job.addressee if target.shared else None,
        notify_here=job.notify_here and target.shared,
        buttons=deliveries.buttons(job)
        if job.kind == "reminder" and run.cause != "preview"
        else (),
    )
    message = Outgoing.new(job.owner, "run", target, content, now)
    message.heading = heading(user, job, target)
    message.job_id, message.run = job.id, run.sequence
    message.quotes_another = bool(job.set_by or job.assignment or run.events)
    return message


def as_sent_now(ctx: SendContext) -> Content:
    """The content under its heading. Cautions come first, where a phone's preview shows them."""
    message, user, now = ctx.message, ctx.user, ctx.unit.now
    cautions = sentences(
        deliveries.POSSIBLE_REPEAT if message.doubts() else None,
        deliveries.lateness(user, ctx.delivers.run, now) if ctx.delivers else None,
        _delayed_answer(ctx) if message.purpose == "reply" else None,
    )
    blocks = [
        Block(text=message.heading, style="verbatim"),
        Block(text=cautions),
        *message.content.blocks,
        Block(text=_later_losses(ctx.about) if ctx.about and not ctx.delivers else ""),
    ]
    return message.content.model_copy(update={"blocks": tuple(b for b in blocks if b.text)})


def _delayed_answer(ctx: SendContext) -> str | None:
    """A receipt that comes late, or after a newer one, must not pass for how things stand."""
    message, now = ctx.message, ctx.unit.now
    if message.first_try_at == now:
        return None
    chat = Outgoing.chat_prefix(message.target)
    recent = ctx.unit.find(Outgoing, message.owner, chat, newest_first=True, limit=_MESSAGES_READ)
    overtaken = any(m.purpose == "reply" and m.arrived and m.id > message.id for m in recent)
    return deliveries.delayed_answer(ctx.user, message.created_at, now, overtaken=overtaken)


def _later_losses(ctx: RunContext) -> str:
    """One notice stands for a whole streak, which may have grown while it waited."""
    runs = ctx.unit.find(Run, ctx.job.owner, f"{ctx.job.id}#", newest_first=True, limit=_RUNS_READ)
    later = (run for run in runs if run.sequence > ctx.run.sequence and run.cause == "schedule")
    lost = [run for run in later if run.outcome.went_wrong]
    return deliveries.later_losses(ctx.user, lost, maybe_more=len(lost) == _RUNS_READ)
