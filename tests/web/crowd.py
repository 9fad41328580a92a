"""A person with as many jobs as anyone may have, and what it takes to read them."""

from werkzeug.test import Client

from tests.web.visitor import Page, act
from tickler.app import App
from tickler.domain import intents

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
