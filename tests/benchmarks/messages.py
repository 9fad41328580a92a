"""How long it takes to read a whole message, and how that grows with its length."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.benchmarks.schedules import milliseconds
from tests.english.test_requests import CHANGED, OFFERED, SET
from tests.world import ALICE
from tests.world.fixtures import without_model, world_on
from tests.world.hosts import Laptop
from tickler.actions.context import ActionContext, Request
from tickler.domain.address import Address
from tickler.domain.incoming import MAX_MESSAGE_LENGTH
from tickler.english.messages import read_message
from tickler.refusal import Refusal

JOBS = ("take pills", "see the vet", "buy eggs", "put the bins out", "catch the tram")
FILLINGS = (
    *("pack 2 shirts, ", "at 5pm and ", "remind me to ", "no wait ", "please ", "a day before "),
    *("1,", "jan ", "1st, ", "1 ", "an hour ", "x"),
)


def read(view, message):
    with suppress(Refusal):
        read_message(view, message)


def main():
    with TemporaryDirectory() as folder, world_on(Laptop(Path(folder))) as world:
        without_model(world)
        for text in JOBS:
            world.text(f"remind me every Friday at 3pm to {text}")
        runner, alice = world.host.app.runner, Address.parse(ALICE)
        request = Request(alice, alice.private_chat, world.clock.now(), "")
        view = ActionContext(runner.store.begin(), request, runner.installation)
        messages = [*SET, *OFFERED, *(message for _, message, _ in CHANGED)]
        costs = [milliseconds(partial(read, view, message), 5) for message in messages]
        print(f"{len(costs)} messages: median {median(costs):.1f} ms, most {max(costs):.1f} ms")
        for length in (1000, 2000, 4000, MAX_MESSAGE_LENGTH):
            long = (f"remind me to {filling * length}"[:length] for filling in FILLINGS)
            slowest = max(milliseconds(partial(read, view, message), 1) for message in long)
            print(f"slowest of {len(FILLINGS)} with {length:,} characters: {slowest:.0f} ms")


if __name__ == "__main__":
    main()
