"""Holding one conversation with the whole product, in which only the model may be real."""

from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.evaluation.cases import BACKGROUND
from tests.evaluation.expectations import State, Until, WithPhoto, faults
from tests.fakes.outside import outside_of
from tests.world import ALICE, NEW_YORK
from tests.world.fixtures import world_on
from tests.world.hosts import Laptop
from tickler.storage.ledger import MICRODOLLARS

_APOLOGY = "Sorry, I could not answer that"
_TIME_FOR_RETRIES = timedelta(seconds=20)


@dataclass(frozen=True)
class Result:
    faults: list[str]
    """In what was stored, or in how it came about."""
    evidence: dict
    """What a judge needs to mark the replies."""
    dollars: float

    @property
    def replies(self):
        return [exchange["reply"] for exchange in self.evidence["conversation"]]


@contextmanager
def fresh_world(**model_settings):
    with TemporaryDirectory() as folder, world_on(Laptop(Path(folder))) as world, outside_of(world):
        world.configure(TICKLER_WEB_SEARCH="false", **model_settings)
        for command in BACKGROUND:
            world.text(command)
        yield world


def hold(case, world):
    earlier = [_exchange(step, world) for step in case.before]
    assert _spent(world) == 0, "what comes before the conversation should need no model"
    before, found = State.of(world), []
    conversation = [_exchange(text, world) for text in case.says]
    # Otherwise an outage would pass each case in which nothing should change.
    if any(not each["reply"] or each["reply"].startswith(_APOLOGY) for each in conversation):
        found.append("the model did not answer")
    elif not _spent(world):
        found.append("it was answered without the model")
    after = State.of(world)
    evidence = {
        "earlier": [*({"person": command} for command in BACKGROUND), *earlier],
        "stored_before": asdict(before),
        "conversation": conversation,
        "stored_after": asdict(after),
    } | ({"must_tell": case.tells} if case.tells else {})
    return Result(found + faults(case, before, after), evidence, _spent(world) / MICRODOLLARS)


def _exchange(step, world):
    """Take the step, and return it with all that reached the phone meanwhile."""
    sent = len(world.twilio.texts(ALICE))
    if isinstance(step, Until):
        world.run_until(step)
        return {"time_passes_until": step, "delivered": world.twilio.texts(ALICE)[sent:]}
    has_photo = isinstance(step, WithPhoto)
    said = {"at": f"{world.clock.now().astimezone(NEW_YORK):%m-%d %H:%M}", "person": step}
    if not world.text(step, media=has_photo):
        world.run_until((world.clock.now() + _TIME_FOR_RETRIES).isoformat())
    photo = {"attached": "a photo, which the service cannot see"} if has_photo else {}
    return said | photo | {"reply": "\n".join(world.twilio.texts(ALICE)[sent:])}


def _spent(world):
    return world.host.app.ledger.this_month(world.user().owner)
