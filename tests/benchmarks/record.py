"""What three months of doses add to the reads that a question about today takes."""

import sys
import tempfile
from datetime import timedelta
from pathlib import Path

from tests.world import ALICE, BOB
from tests.world.fixtures import without_model, world_on
from tests.world.hosts import Laptop
from tests.world.past import counted

DAYS = 90
QUESTIONS = ("today", "did I take my pills?")
REQUEST = "remind me daily at 9am and 9pm to take my pills"


def take_a_dose(world, clock, people):
    world.clock.set(world.moment(clock))
    world.tick()
    world.clock.set(world.clock.now() + timedelta(minutes=10))
    for who in people:
        assert world.text("done", who).startswith("Done"), "the dose was not recorded"


def main():
    with tempfile.TemporaryDirectory() as folder, world_on(Laptop(Path(folder))) as world:
        without_model(world)
        people = []
        for who, days in ((BOB, DAYS - 1), (ALICE, 1)):
            world.text("timezone New York", who)
            world.text(REQUEST, who)
            people.append(who)
            for clock in ("09:00", "21:00") * days:
                take_a_dose(world, clock, people)
        growing = []
        for question in QUESTIONS:
            (short, few), (long, many) = (counted(world, question, who) for who in (ALICE, BOB))
            assert short == long and "done at 9:10pm" in short, (short, long)
            print(
                f"{question}: {few['requests']} reads of {few['items']} items with a day, "
                f"{many['requests']} reads of {many['items']} items with {DAYS}"
            )
            growing += [question] * (few["requests"] != many["requests"])
        if growing:
            sys.exit(f"The reads depend on the history for: {', '.join(growing)}")


if __name__ == "__main__":
    main()
