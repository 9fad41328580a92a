import json
import os
from datetime import datetime
from itertools import islice
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from tickler.schedule import ScheduleError, parse


def verdict(case):
    now = datetime.fromisoformat(case["now"])
    try:
        schedule = parse(case["phrase"], ZoneInfo(case["timezone"]), now)
    except ScheduleError:
        return "right" if case["expect"] is None else "refused"
    expected = [datetime.fromisoformat(moment) for moment in case["expect"] or []]
    found = list(islice(schedule.occurrences(now), len(expected) + 1))
    ends = len(found) == len(expected)
    return "right" if found[: len(expected)] == expected and ends == case["ends"] else "wrong"


def test_nearly_all_of_the_corpus_is_right_and_none_is_wrong_in_silence():
    path = os.environ.get("TICKLER_CORPUS")
    if not path:
        pytest.skip("set TICKLER_CORPUS to a JSON Lines file of phrases and their times")
    cases = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]
    verdicts = [(verdict(case), case["phrase"]) for case in cases]
    assert [phrase for result, phrase in verdicts if result == "wrong"] == []
    refused = [phrase for result, phrase in verdicts if result == "refused"]
    assert len(refused) <= 0.02 * len(cases), refused
