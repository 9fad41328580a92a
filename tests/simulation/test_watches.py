"""Short runs of the ten watches, with changes and failures far more frequent than in life."""

from collections import Counter

import pytest

from tests.fakes.site import FakeSite
from tests.simulation.watches import simulate

pytestmark = pytest.mark.slow


def test_no_change_is_missed(laptop):
    with FakeSite() as site:
        counts, faults = simulate(laptop, site, days=0.4, changes_a_day=10)

    total = sum(counts.values(), Counter())
    assert faults == []
    assert total["news"] > 30 and total["unreadable"] > 10


def test_a_check_that_sees_no_change_is_caught(laptop, monkeypatch):
    monkeypatch.setattr("tickler.assistant.watch.digest_of_text", lambda *_: "")

    with FakeSite() as site:
        _, faults = simulate(laptop, site, days=0.1, changes_a_day=20)

    assert any("silent [], not sent" in fault for fault in faults)
