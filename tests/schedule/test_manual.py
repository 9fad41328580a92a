import re
from itertools import islice
from pathlib import Path

import pytest

from tests.schedule.moments import NEW_YORK, NOW
from tickler.schedule import parse

PAGE = (Path(__file__).parents[2] / "docs/reference/schedules.md").read_text(encoding="utf-8")


def test_every_course_in_the_manual_reads_back_from_its_description():
    table = PAGE.partition("## Courses")[2].partition("\n- ")[0]
    examples = re.findall("`(.+?)`", table)
    assert len(examples) > 10
    for example in examples:
        schedule = parse(example, NEW_YORK, NOW)
        again = parse(schedule.describe(), NEW_YORK, NOW)
        first, second = (list(islice(each.occurrences(NOW), 40)) for each in (schedule, again))
        assert first and first == second and schedule.course == again.course, example


@pytest.mark.parametrize("heading", ["Once", "Repeating"])
def test_every_example_in_the_manual_is_understood(heading):
    section = PAGE.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    examples = set(re.findall("`(.+?)`", section)) - {"DTSTART", "EXDATE"}
    assert len(examples) > 20
    for example in examples:
        assert bool(parse(example, NEW_YORK, NOW).rules) == (heading == "Repeating"), example
