"""What a release stored opens, whole, in every later one. The samples here are never edited.

Format 1 was exported on Monday 4 January 2027 at 08:06 in New York, with work in every state.
"""

from pathlib import Path

import pytest

from tests.fakes.anthropic import all_text, calls
from tests.formats.fields import COUNTERS, lost_fields
from tests.world import ALICE, BOB
from tests.world.terminal import tickler_json

SAMPLE = Path(__file__).with_name("format-1.jsonl")


@pytest.fixture
def restored(world):
    world.jump_to("2027-01-04T08:06")
    tickler_json(world, "import", SAMPLE)
    return world


@pytest.mark.both_hosts
def test_every_field_of_every_record_is_read(restored):
    kinds = {item.key.kind for item in restored.host.app.store.table.scan()}

    assert kinds - COUNTERS == {
        *("user", "job", "run", "inbox", "seen", "out", "member", "link", "link_key")
    }
    assert lost_fields(restored, SAMPLE) == []


def test_what_was_waiting_goes_on(restored):
    restored.model.always(calls("stay_silent", reason="no change"))
    assert "go running" in restored.text("undo")

    restored.run_until("08:20")
    listing = restored.twilio.texts(BOB)[0]
    assert "Times are Asia/Tokyo" in listing
    assert restored.deliveries(BOB) == ["call home"]
    [repeat] = restored.deliveries(ALICE)
    assert repeat.startswith("take my pills 💊")
    assert restored.text("done pills").startswith("Done")

    restored.run_until("2027-01-05T10:00")
    delivered = [text.splitlines()[0] for text in restored.deliveries(ALICE)]
    assert delivered.count("catch the tram") == 1
    assert delivered.count("join the stand-up") == 1
    assert sum("review the board" in text for text in restored.slack.texts()) == 2
    told = all_text(restored.model.requests[-1])
    assert "Not on sale on Monday." in told
    assert "I cycle to work" in told
