"""Turns of the scripted model that many tests need."""

from tests.fakes.anthropic import all_text, calls, says
from tests.world import ALICE


def creates(prompt, schedule="daily at 9am", kind="task", **more):
    return calls("create_scheduled_job", prompt=prompt, schedule=schedule, kind=kind, **more)


def learns(text):
    return calls("update_learnings", text=text)


def insists(world, claim):
    """The model's last two turns: a claim that the check finds false, and the same again."""
    world.model.script_checks(*[says("FAIL: nothing bears that out.")] * 2)
    return says(claim), says(claim)


def set_task(world, prompt, schedule="daily at 9am", *, sender=ALICE, **more):
    """Have someone ask for a job in words that only the model can follow, and return it."""
    world.model.script(creates(prompt, schedule, **more), says(""))
    reply = world.text("could you sort something out for me", sender)
    made = [job for job in world.jobs(sender) if job.prompt == prompt]
    assert made, reply
    return made[0]


def run_once(world, *replies, until="09:00:01"):
    """Script the model, and let time pass until just after the next 9am."""
    world.clock.advance(seconds=1)
    world.model.script(*replies)
    world.run_until(until)


def told(world):
    """All that the model was told in its latest call."""
    return all_text(world.model.requests[-1])
