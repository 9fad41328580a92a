"""What months of finished jobs add to the time that a message takes."""

import statistics
import tempfile
import time
from datetime import timedelta
from pathlib import Path

from tests.world import ALICE, BOB
from tests.world.fixtures import world_on
from tests.world.hosts import Laptop
from tests.world.past import counted, finish_chores

FINISHED = 2700
ROUNDS = 31
TEXTS = ("list", "why didn't I get it?", "done")


def timed(world, text, who):
    start = time.perf_counter()
    answer = world.text(text, who)
    assert answer, "the message was not answered"
    return (time.perf_counter() - start) * 1000


def main():
    with tempfile.TemporaryDirectory() as folder, world_on(Laptop(Path(folder))) as world:
        finish_chores(world, FINISHED, BOB)
        timed(world, "list", ALICE)
        print(f"the first message, which builds the index: {timed(world, 'list', BOB):.0f} ms")
        times = {(text, who): [] for text in TEXTS for who in (ALICE, BOB)}
        for who in (ALICE, BOB):
            world.text("remind me daily at 9am to take my pills", who)
        for _ in range(ROUNDS):
            world.clock.set(world.moment("09:00"))
            world.tick()
            for text, who in times:
                times[text, who].append(timed(world, text, who))
            world.clock.set(world.clock.now() + timedelta(hours=1))
        for text in TEXTS:
            none, many = (statistics.median(times[text, who]) for who in (ALICE, BOB))
            few, most = (counted(world, text, who)[1]["requests"] for who in (ALICE, BOB))
            print(
                f"{text}: {none:.1f} ms and {few} reads with none, {many:.1f} ms and {most} reads "
                f"with {FINISHED:,}: {many / none:.2f}x"
            )
        print(f"the oldest, by name: {timed(world, f'history chore {FINISHED - 1}', BOB):.0f} ms")


if __name__ == "__main__":
    main()
