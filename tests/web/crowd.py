"""A person with as many jobs as anyone may have, and what it takes to read them."""

import re
from datetime import timedelta

from werkzeug.test import Client

from tests.web.visitor import Page, act
from tests.world import BOB
from tickler.app import App
from tickler.domain import intents
from tickler.domain.job import Job
from tickler.domain.run import Done, Outcome

_VERBS = ["Water", "Check", "Tidy", "Photograph", "Measure", "Dust", "Label", "Count", "Sort"]
_THINGS = ["ferns", "seedlings", "shelves", "boxes", "samples", "jars", "tools", "maps", "keys"]
_DAYS = ["every day", "weekdays", "every Monday and Thursday", "every Saturday"]


def add_reminders(world, schedules):
    """`schedules` maps each reminder's text to when it is due."""
    act(world, *(intents.CreateJob(prompt, phrase) for prompt, phrase in schedules.items()))


def add_ninety(world):
    """One of them is due every minute."""
    prompts = [f"{verb} the {thing}" for verb in _VERBS for thing in [*_THINGS, "lamps"]]
    schedules = {
        prompt: f"{_DAYS[n % 4]} at {6 + n % 16:02}:{n % 4 * 15:02}"
        for n, prompt in enumerate(prompts[:89])
    }
    add_reminders(world, schedules | {"Blink": "every minute"})


def add_twenty(world):
    """Daily, from 6am to 8pm."""
    add_reminders(world, {f"job {n}": f"daily at {6 + n * 3 // 4:02}:{n:02}" for n in range(20)})


def add_mum(world):
    """Dan is Alice's phone, and Mum is Bob's."""
    world.text("my name is Dan")
    world.text(re.search(r"join \w+", world.text("add Mum"))[0], BOB)
    world.text("timezone New York", BOB)


def live_through(world, days):
    """Store what those days would leave, without sending it. Six doses in seven are confirmed."""
    end, store = world.clock.now() + timedelta(days=days), world.host.app.store
    world.clock.set(end)
    for listed in [each for each in world.jobs() if each.live]:
        unit = store.begin()
        job = unit.get(Job, listed.owner, listed.id)
        while (due := job.next_run_at) and due <= end:
            job.open_due(due)
            run = unit.add(job.unfiled_runs.pop())
            run.end(Outcome.SENT, None, due)
            if run.sequence % 7 and job.kind == "reminder":
                at = min(due + timedelta(minutes=4), end)
                run.done, job.done_occurrence = Done(at=at, said_at=at), run.sequence
            if run.sequence % 50 == 0:
                unit.commit()
        unit.commit()


def run_each_once(world):
    """In two commits, as each run is two writes."""
    runs = [intents.RunNow(intents.with_id(job.id)) for job in world.jobs()]
    act(world, *runs[:45])
    act(world, *runs[45:])


def counted_visit(world, link):
    """The page, and the reads that it took, from an app of its own on the same table."""
    app = world.host.app
    table = _CountingTable(app.store.table)
    reader = App(app.settings, table, app.store.queue, app.clock, horizon=app.store.horizon)
    return Page(world, link, Client(reader.site(tick=world.host.tick)).get(link)), table


class _CountingTable:
    """Has no way to write."""

    def __init__(self, table):
        self._table = table
        self.requests = self.items = 0

    def get(self, key):
        self.requests += 1
        self.items += 1
        return self._table.get(key)

    def query(self, *where, **how):
        items = list(self._table.query(*where, **how))
        self.requests += 1
        self.items += len(items)
        return iter(items)
