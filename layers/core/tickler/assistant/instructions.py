"""What the model is told. System prompts never vary, so they are cached; the rest comes last."""

import json
from datetime import datetime
from functools import cache
from importlib.resources import files

from tickler.agent.loop import Message
from tickler.domain.address import Target
from tickler.domain.job import Job
from tickler.domain.user import User
from tickler.domain.watch import KeptRead


@cache
def prompt(name: str) -> str:
    return files("tickler.assistant").joinpath("prompts", f"{name}.md").read_text(encoding="utf-8")


def for_run(job: Job) -> str:
    return prompt("task") + (prompt("watch") if job.watch else "")


def waking(
    user: User, job: Job, target: Target, now: datetime, changed: KeptRead | None
) -> Message:
    """The instruction for one run of a task. `changed` is the read that woke a watch."""
    lines = [
        "You are waking for a scheduled task.",
        *situation(user, target, now, private=job.may_share or not target.shared),
        f"The schedule is: {job.schedule.describe()}.",
        f"<learnings>\n{job.memory.learnings or 'None yet.'}\n</learnings>",
    ]
    if changed:
        call = f"{changed.tool} {json.dumps(changed.arguments, ensure_ascii=False)}"
        lines.append(
            f"Since your last run, this shows something else: {call}. "
            "If the change is only noise, give stay_silent the parts that matter."
        )
    if last := job.memory.last_message:
        lines.append(f"<last_delivered_message>\n{last}\n</last_delivered_message>")
    return Message("user", "\n".join([*lines, f"<task>\n{job.prompt}\n</task>"]))


def situation(user: User, chat: Target, now: datetime, *, private: bool) -> list[str]:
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
