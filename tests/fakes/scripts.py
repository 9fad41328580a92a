"""Turns of the scripted model that many tests need."""

from tests.fakes.anthropic import calls, says
from tests.world import ALICE


def creates(prompt, schedule="daily at 9am", kind="task", **more):
    return calls("create_scheduled_job", prompt=prompt, schedule=schedule, kind=kind, **more)


def learns(text):
    return calls("update_learnings", text=text)


def set_task(world, prompt, schedule="daily at 9am", *, sender=ALICE, **more):
    """Have someone ask for a job in words that only the model can follow, and return it."""
    world.model.script(creates(prompt, schedule, **more), says(""))
    reply = world.text("could you sort something out for me", sender)
    made = [job for job in world.jobs(sender) if job.prompt == prompt]
    assert made, reply
    return made[0]
