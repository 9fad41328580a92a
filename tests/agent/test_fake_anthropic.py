"""Other tests rely on the fake to notice a request that the real API would refuse."""

import pytest
import requests

from tests.fakes.anthropic import calls, says

HELLO = {"role": "user", "content": "Hello"}
TOOL = {"name": "note", "input_schema": {"type": "object"}}
MARKED = {"type": "text", "text": "a", "cache_control": {"type": "ephemeral"}}


def post(fake, version="2026-10-21", **changes):
    body = {"model": "claude-sonnet-5-6", "max_tokens": 9, "messages": [HELLO], "tools": [TOOL]}
    headers = {"x-api-key": fake.KEY, "anthropic-version": version}
    return requests.post(f"{fake.url}/v1/messages", json=body | changes, headers=headers)


def test_an_unscripted_call_fails(fake):
    assert (post(fake).status_code, fake.refused) == (500, [])


@pytest.mark.parametrize(
    "changes",
    [
        {"version": "2023-06-01"},
        {"temperature": 0},
        {"thinking": {"type": "disabled"}},
        {"tool_choice": {"type": "any"}},
        {"tools": [TOOL | {"name": "a.b"}]},
        {"tools": [TOOL | {"input_schema": {"type": "object", "x-order": 1}}]},
        {"tools": [TOOL | {"input_schema": {"type": "object", "required": True}}]},
        {"tools": [TOOL | {"input_schema": {"type": "object", "properties": {"ids[]": {}}}}]},
        {"system": [MARKED] * 5},
        {"messages": [HELLO, HELLO]},
        {"messages": [HELLO, {"role": "assistant", "content": "Well"}]},
        {"messages": [{"role": "user", "content": " "}]},
    ],
)
def test_a_request_that_breaks_a_rule_is_refused(fake, changes):
    assert (post(fake, **changes).status_code, len(fake.refused)) == (400, 1)


def test_a_turn_can_only_be_continued_unchanged_and_with_its_results(fake):
    fake.script(calls("note"))
    fake.always(says("Done."))
    blocks = post(fake).json()["content"]
    result = {"type": "tool_result", "tool_use_id": blocks[1]["id"], "content": "ok"}

    def status(said, answered, **changes):
        turns = [{"role": "assistant", "content": said}, {"role": "user", "content": answered}]
        return post(fake, messages=[HELLO, *turns], **changes).status_code

    assert status(blocks, [result]) == 200
    assert status(blocks, [result], system="Changed") == 400
    assert status(blocks[1:], [result]) == 400
    assert status(blocks, "No result") == 400
    assert status(blocks, [MARKED, result]) == 400
