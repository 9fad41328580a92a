"""What the message of a run says."""

from datetime import datetime

from tickler.domain.content import Block, Content
from tickler.domain.job import Job
from tickler.domain.outgoing import Outgoing
from tickler.domain.run import Run
from tickler.domain.user import User
from tickler.wording import deliveries


def message_for(user: User, job: Job, run: Run, now: datetime) -> Outgoing:
    blocks = list(run.result or [Block(text=job.prompt, style="verbatim")])
    if line := deliveries.footer(user, job, run, now):
        blocks.append(Block(text=line))
    if job.unreported_misses and run.cause == "schedule":
        run.mentions_missed = job.unreported_misses
        blocks.append(Block(text=deliveries.missed(job.unreported_misses)))
    target = run.target or job.target
    content = Content(
        blocks=tuple(blocks),
        mention=job.requester if target.shared else None,
        notify_here=job.notify_here and target.shared,
        buttons=deliveries.buttons(job)
        if job.kind == "reminder" and run.cause != "preview"
        else (),
    )
    message = Outgoing.new(job.owner, "run", target, content, now)
    message.heading, message.job_id, message.run = user.prefix, job.id, run.sequence
    return message


def as_sent_now(message: Outgoing, user: User, run: Run | None, now: datetime) -> Content:
    """The content under its heading. Cautions come first, where a phone's preview shows them."""
    cautions = [deliveries.POSSIBLE_REPEAT] if message.doubts() else []
    if run and (late := deliveries.lateness(user, run, now)):
        cautions.append(late)
    opening = [Block(text=message.heading, style="verbatim")] if message.heading else []
    if cautions:
        opening.append(Block(text=" ".join(cautions)))
    return message.content.model_copy(update={"blocks": (*opening, *message.content.blocks)})
