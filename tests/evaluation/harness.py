"""Holding one conversation with the whole product, in which only the model may be real."""

from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.evaluation.cases import BACKGROUND
from tests.evaluation.expectations import State, faults
from tests.fakes.outside import outside_of
from tests.world import ALICE
from tests.world.fixtures import world_on
from tests.world.hosts import Laptop
from tickler.storage.ledger import MICRODOLLARS

_APOLOGY = "Sorry, I could not answer that"
_TIME_FOR_RETRIES = timedelta(seconds=20)


@dataclass(frozen=True)
class Result:
    faults: list[str]
    replies: list[str]
    dollars: float


@contextmanager
def fresh_world(**model_settings):
    with TemporaryDirectory() as folder, world_on(Laptop(Path(folder))) as world, outside_of(world):
        world.configure(TICKLER_WEB_SEARCH="false", **model_settings)
        for command in BACKGROUND:
            world.text(command)
        assert _spent(world) == 0, "the background should need no model"
        yield world


def hold(case, world):
    before, found, replies = State.of(world), [], []
    for text in case.says:
        spent = _spent(world)
        replies.append(_reply_to(text, world))
        # Otherwise an outage would pass each case in which nothing should change.
        if not replies[-1] or replies[-1].startswith(_APOLOGY):
            found.append("the model did not answer")
        elif _spent(world) == spent:
            found.append(f"{text!r} was answered without the model")
    found += faults(case, before, State.of(world))
    return Result(found, replies, _spent(world) / MICRODOLLARS)


def _reply_to(text, world):
    earlier = len(world.twilio.texts(ALICE))
    if not world.text(text):
        world.run_until((world.clock.now() + _TIME_FOR_RETRIES).isoformat())
    return "\n".join(world.twilio.texts(ALICE)[earlier:])


def _spent(world):
    return world.host.app.ledger.this_month(world.user().owner)
