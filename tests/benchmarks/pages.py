"""What it takes to show the first page."""

import platform
import statistics
import tempfile
import time
from pathlib import Path

from werkzeug.test import Client

from tests.web.crowd import add_ninety, add_reminders, add_twenty, counted_visit, live_through
from tests.web.visitor import act, link_in
from tests.world.fixtures import world_on
from tests.world.hosts import Laptop
from tickler.domain import intents


def twenty_for(days):
    def fill(world):
        add_twenty(world)
        world.jump_to("13:00")
        live_through(world, days)

    return fill


def ninety_every_minute(world):
    add_reminders(world, {f"job {n}": "every minute" for n in range(90)})


CROWDS = {
    **{f"20 daily jobs, to day {days}": twenty_for(days) for days in (1, 30, 90)},
    "90 jobs, one every minute": add_ninety,
    "90 jobs, all every minute": ninety_every_minute,
}


def measure(world):
    link, app = link_in(act(world, intents.SendWeekLink()).text), world.host.app
    client = Client(app.site(tick=world.host.tick))
    page, table = counted_visit(world, link)
    size = len(page.html.encode())
    seconds = []
    for _ in range(11):
        start = time.process_time()
        client.get(link)
        seconds.append(time.process_time() - start)
    return (
        f"{table.requests} reads of {table.items} items, {size / 1000:.0f} kB, "
        f"{statistics.median(seconds) * 1000:.0f} ms"
    )


def main():
    print(f"Python {platform.python_version()} on {platform.machine()}; median CPU time of 11")
    for name, fill in CROWDS.items():
        with tempfile.TemporaryDirectory() as folder, world_on(Laptop(Path(folder))) as world:
            fill(world)
            print(f"{name}: {measure(world)}")


if __name__ == "__main__":
    main()
