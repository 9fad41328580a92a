"""A program written against one release keeps working in every later one."""

import pytest

from tests.public.promises import broken, released
from tests.public.surface import SECTIONS, routes

RELEASED = released()


@pytest.mark.parametrize("section", RELEASED)
def test_nothing_public_has_gone_or_become_stricter(laptop, section):
    assert broken(RELEASED[section], SECTIONS[section](laptop)) == []


def test_the_routes_answer_alike_on_aws(cloud):
    assert broken(RELEASED["routes"], routes(cloud)) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({}, {"required": True}),
        ({}, {"choices": ["a"]}),
        ({"choices": ["a", "b"]}, {"choices": ["a"]}),
        ({"types": ["number", "string"]}, {"types": ["string"]}),
        ({"least": 1}, {"least": 2}),
        ({"most": 9}, {"most": 8}),
        ({}, {"pattern": "^a"}),
        ({"position": 1}, {}),
    ],
)
def test_a_stricter_term_is_a_break_and_a_looser_one_is_not(old, new):
    assert broken({"flag": old}, {"flag": new})
    assert not broken({"flag": new}, {"flag": old})


def test_an_addition_is_a_break_only_if_it_is_required_of_something_older():
    promised, required = {"jobs": {}}, {"required": True}

    assert not broken(promised, promised | {"jobs --new": {}, "new": {}, "new --id": required})
    assert broken(promised, promised | {"jobs --new": required})
    assert broken(promised, {})
