"""What a release stored opens, whole, in every later one. The samples here are never edited.

Format 1 was exported on Monday 4 January 2027 at 08:06 in New York, with work in every state.
"""

import json
from pathlib import Path

import pytest

from tests.fakes.anthropic import all_text, calls
from tests.world import ALICE, BOB
from tickler.domain.incoming import Incoming, Seen
from tickler.domain.job import Job
from tickler.domain.link import Link, LinkKey
from tickler.domain.outgoing import Outgoing
from tickler.domain.run import Run
from tickler.domain.user import Membership, User
from tickler.storage.archive import import_table
from tickler.storage.store import decode

SAMPLE = Path(__file__).with_name("format-1.jsonl")
RECORDS = (User, Job, Run, Incoming, Seen, Outgoing, Membership, Link, LinkKey)
COUNTERS = {"spend", "tick"}


@pytest.fixture
def restored(world):
    world.jump_to("2027-01-04T08:06")
    import_table(world.host.app.store.table, SAMPLE, lambda count: None)
    return world


def holds(current, stored):
    """Fields may have been added since, but none lost or changed."""
    if isinstance(stored, dict):
        return all(name in current and holds(current[name], stored[name]) for name in stored)
    if isinstance(stored, list):
        return len(current) == len(stored) and all(map(holds, current, stored))
    return current == stored


def test_every_field_of_every_record_is_read(restored):
    kinds = {kind.KIND: kind for kind in RECORDS}
    items = [item for item in restored.host.app.store.table.scan() if item.key.kind not in COUNTERS]

    assert {item.key.kind for item in items} == set(kinds)
    for item in items:
        record = decode(kinds[item.key.kind], item)
        assert holds(record.model_dump(mode="json"), json.loads(item.body)), item.key


def test_what_was_waiting_goes_on(restored):
    restored.model.always(calls("stay_silent", reason="no change"))
    assert "go running" in restored.text("undo")

    restored.run_until("08:20")
    listing = restored.twilio.texts(BOB)[0]
    assert "Times are Asia/Tokyo" in listing
    assert restored.deliveries(BOB) == ["call home"]
    [repeat] = restored.deliveries(ALICE)
    assert repeat.startswith("take my pills 💊")
    assert restored.text("done").startswith("Done")

    restored.run_until("2027-01-05T10:00")
    delivered = [text.splitlines()[0] for text in restored.deliveries(ALICE)]
    assert delivered.count("catch the tram") == 1
    assert delivered.count("join the stand-up") == 1
    assert sum("review the board" in text for text in restored.slack.texts()) == 2
    told = all_text(restored.model.requests[-1])
    assert "Not on sale on Monday." in told
    assert "I cycle to work" in told
