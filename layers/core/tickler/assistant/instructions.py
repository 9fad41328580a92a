"""What the model is told. System prompts never vary, so they are cached; the rest comes last."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache
from importlib.resources import files

from tickler.actions.context import ActionContext
from tickler.agent.loop import Message
from tickler.domain.address import Target
from tickler.domain.job import Job
from tickler.domain.outgoing import Outgoing
from tickler.domain.user import User

_MESSAGES_SHOWN = 16
_LONGEST_SHOWN = 2000


@cache
def prompt(name: str) -> str:
    return files("tickler.assistant").joinpath("prompts", f"{name}.md").read_text(encoding="utf-8")


def for_run(job: Job) -> str:
    return prompt("task") + (prompt("watch") if job.watch else "")


def conversation(ctx: ActionContext) -> list[Message]:
    """This chat's recent transcript, scheduled deliveries included, and then the new message."""
    request = ctx.request
    earlier = reversed(ctx.transcript[:_MESSAGES_SHOWN])
    lines = _situation(ctx.user, request.chat, request.said_at, private=not request.chat.shared)
    for message in ctx.transcript:
        quoted = any(attempt.provider_id == request.quoted_id for attempt in message.attempts)
        if request.quoted_id and quoted and message.job_id:
            lines.append(f"They are replying to a message of job {message.job_id}.")
    context = "\n".join(lines)
    latest = Message("user", f"<context>\n{context}\n</context>\n\n{request.text}")
    return [*(turn for message in earlier for turn in _turns(ctx, message)), latest]


def waking(user: User, job: Job, target: Target, now: datetime) -> Message:
    """The instruction for one run of a task."""
    lines = [
        "You are waking for a scheduled task.",
        *_situation(user, target, now, private=job.may_share or not target.shared),
        f"The schedule is: {job.schedule.describe()}.",
        f"<learnings>\n{job.memory.learnings or 'None yet.'}\n</learnings>",
    ]
    if last := job.memory.last_message:
        lines.append(f"<last_delivered_message>\n{last}\n</last_delivered_message>")
    return Message("user", "\n".join([*lines, f"<task>\n{job.prompt}\n</task>"]))


def _situation(user: User, chat: Target, now: datetime, *, private: bool) -> list[str]:
    where = f"a shared {chat.channel} room" if chat.shared else chat.channel
    local = now.astimezone(user.zone)
    guess = ", a guess" if user.zone_is_guess else ""
    lines = [
        f"You are writing for {user.name or 'a person whose name is not known'}, on {where}.",
        f"Their local time is {local:%A %Y-%m-%d %H:%M} ({user.timezone}{guess}).",
    ]
    if user.place and private:
        lines.append(f"Their place is {user.place}.")
    if user.notes and private:
        lines += ["They asked you to remember:", *(f"- {note}" for note in user.notes)]
    return lines


def _turns(ctx: ActionContext, message: Outgoing) -> Iterator[Message]:
    if message.answers:
        speaker = "" if message.owner == ctx.user.owner else "(Someone else in the room:) "
        yield Message("user", speaker + message.answers[:_LONGEST_SHOWN])
    if message.purpose != "reply" and not (message.arrived or message.doubts()):
        return
    if message.purpose == "run":
        sent = message.last_sent_at.astimezone(ctx.user.zone)
        yield Message("user", f"(Job {message.job_id} was delivered on {sent:%A at %H:%M}.)")
    text = "(A private link.)" if message.confidential else message.content.text
    yield Message("assistant", text[:_LONGEST_SHOWN])
