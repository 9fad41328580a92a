"""An account or a tool that Anthropic refuses must not take chat and tasks down with it."""

import json

import pytest

from tests.fakes import odd_schemas
from tests.fakes.anthropic import calls, fails, says, tool_results
from tests.fakes.scripts import run_once, set_task

ASK = "what do you make of that"
WORKSPACE = "wrkspc_01"


@pytest.fixture
def strict(laptop):
    """A world in which requests are expected to be refused."""
    laptop.model.always(says("Not much."))
    yield laptop
    laptop.model.refused.clear()


def offered(world):
    return {tool["name"] for tool in world.model.requests[-1]["tools"]}


def test_a_key_for_several_workspaces_works_once_one_is_named(strict):
    strict.model.workspace = WORKSPACE
    assert "workspace is missing or wrong" in strict.text(ASK)

    strict.configure(ANTHROPIC_WORKSPACE_ID=WORKSPACE)

    assert strict.text(ASK) == "Not much."


def test_with_web_search_turned_off_chat_and_tasks_go_on_without_it(strict):
    strict.model.web_search_allowed = False

    set_task(strict, "Write a haiku", "daily at 8:30am")
    run_once(strict, calls("resolve_date", phrase="today"), says("Frost."), until="08:31")

    assert strict.deliveries() == ["Frost."]
    assert "fetch_page" in offered(strict) and len(strict.model.refused) == 1


def test_web_search_comes_back_within_an_hour_of_being_turned_on(strict):
    strict.model.web_search_allowed = False
    strict.text(ASK)
    strict.model.web_search_allowed = True

    strict.jump_to("09:00")
    strict.text(ASK)

    assert "web_search" in offered(strict)


def test_a_rejection_that_names_no_tool_of_the_request_is_not_tried_again(laptop):
    laptop.model.always(fails(400, "tools.999.custom.input_schema: invalid"))

    assert "rejected the request" in laptop.text(ASK)
    assert len(laptop.model.requests) == 1


@pytest.mark.slow
def test_mcp_tools_whose_schemas_are_refused_are_left_out_and_the_rest_work(strict):
    strict.configure(TICKLER_MCP=json.dumps({"mcpServers": {"odd": odd_schemas.entry()}}))
    strict.model.script(calls("odd__sound"))

    assert strict.text(ASK) == "Not much."

    assert {name for name in offered(strict) if "__" in name} == {"odd__sound"}
    assert "It works" in tool_results(strict.model.requests[-1])[0]
