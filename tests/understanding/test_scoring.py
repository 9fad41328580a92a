import json
import os
from collections import Counter
from pathlib import Path

import pytest

from tests.understanding import scoring
from tests.understanding.scoring import is_scorable, score

FIVE = "2027-01-04T17:00:00-05:00"


def case(message, kind="set", expect=(FIVE,), words=("Al",)):
    known = {"id": "a", "timezone": "America/New_York", "now": "2027-01-04T08:00:00-05:00"}
    return known | {"message": message, "kind": kind, "expect": expect, "text_words": words}


@pytest.mark.parametrize(
    ("scored", "verdict"),
    [
        (case("remind me at 5pm to ring Al"), scoring.RIGHT),
        (case("ring Al 5pm"), scoring.RIGHT),
        (case("remind me to ring Al", "ask_time", None), scoring.RIGHT),
        (case("remind me at 6pm to ring Al"), scoring.SILENTLY_WRONG),
        (case("remind me at 5pm to ring Bo"), scoring.SILENTLY_WRONG),
        (case("remind me daily at 5pm to ring Al"), scoring.SILENTLY_WRONG),
        (case("remind me at 5pm to ring Al", "chat", None), scoring.SILENTLY_WRONG),
        (case("remind me at 6 to ring Al"), scoring.WRONG_NOTED),
        (case("ring Al 6pm"), scoring.WRONG_OFFER),
        (case("remind me to ring Al"), scoring.ASKED),
        (case("qwerty"), scoring.REFUSED),
    ],
)
def test_a_message_is_judged_by_what_is_delivered(scored, verdict):
    assert score(scored).verdict == verdict


@pytest.mark.slow
def test_nearly_all_of_the_corpus_is_right_and_none_is_wrong_in_silence():
    path = os.environ.get("TICKLER_MESSAGES")
    if not path:
        pytest.skip("set TICKLER_MESSAGES to a JSON Lines file of whole messages")
    cases = map(json.loads, Path(path).read_text(encoding="utf-8").splitlines())

    verdicts = Counter(score(each).verdict for each in cases if is_scorable(each))

    assert verdicts[scoring.SILENTLY_WRONG] == 0
    assert verdicts[scoring.RIGHT] >= 0.95 * verdicts.total()
