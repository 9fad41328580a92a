"""What it takes to show a crowded week."""

import platform
import statistics
import tempfile
import time
from pathlib import Path

from werkzeug.test import Client

from tests.web.crowd import add_ninety, add_reminders, counted_visit, run_each_once
from tests.web.visitor import act, link_in
from tests.world.fixtures import world_on
from tests.world.hosts import Laptop
from tickler.domain import intents

CROWDS = {
    "5 daily jobs": lambda w: add_reminders(w, {f"job {n}": "daily at 9am" for n in range(5)}),
    "90 jobs, one every minute": add_ninety,
    "90 jobs, all every minute": lambda w: add_reminders(
        w, {f"job {n}": "every minute" for n in range(90)}
    ),
}


def measure(world):
    run_each_once(world)
    link, app = link_in(act(world, intents.SendWeekLink()).text), world.host.app
    client = Client(app.site(tick=world.host.tick))
    page, table = counted_visit(world, link)
    size = len(page.html.encode())
    seconds = []
    for _ in range(5):
        start = time.process_time()
        client.get(link)
        seconds.append(time.process_time() - start)
    return (
        f"{table.requests} reads, {size / 1000:.0f} kB, {statistics.median(seconds) * 1000:.0f} ms"
    )


def main():
    print(f"Python {platform.python_version()} on {platform.machine()}; median CPU time of 5")
    for name, fill in CROWDS.items():
        with tempfile.TemporaryDirectory() as folder, world_on(Laptop(Path(folder))) as world:
            fill(world)
            print(f"{name}: {measure(world)}")


if __name__ == "__main__":
    main()
