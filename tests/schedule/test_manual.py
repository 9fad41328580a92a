import re
from pathlib import Path

import pytest

from tests.schedule.moments import NEW_YORK, NOW
from tickler.schedule import parse

PAGE = (Path(__file__).parents[2] / "docs/reference/schedules.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("heading", ["Once", "Repeating"])
def test_every_example_in_the_manual_is_understood(heading):
    section = PAGE.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    examples = set(re.findall("`(.+?)`", section)) - {"DTSTART", "EXDATE"}
    assert len(examples) > 20
    for example in examples:
        assert bool(parse(example, NEW_YORK, NOW).rules) == (heading == "Repeating"), example
