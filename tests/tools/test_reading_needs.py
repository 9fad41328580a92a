import json

import pytest

from tests.integrations.reading import connection, read_scope, request
from tickler.assistant.sources import missing_for, needs_private
from tickler.integrations.sources import Sources

ALWAYS = {"get_weather", "fetch_page"}
CALENDAR = 'Your calendar is not connected yet. Text "connect" for a private link.'
GITHUB = 'GitHub is not connected yet. Text "connect" for a private link.'
EVERYTHING = [connection("google", "token"), connection("github", "token")]


@pytest.mark.parametrize(
    ("fields", "more"),
    [
        ({"slack_user": "T1/U1"}, set()),
        ({"connections": [connection("ical", "link")], "message_id": "1"}, {"get_calendar_events"}),
        (
            {"connections": EVERYTHING[:1], "message_id": "1"},
            {"get_calendar_events", "create_calendar_event"},
        ),
        (
            {"connections": EVERYTHING, "message_id": "1", "scheduled": True},
            {"get_calendar_events", "get_pull_requests", "search_github"},
        ),
    ],
)
def test_only_what_is_connected_is_offered_and_a_run_cannot_write(fields, more):
    with request(Sources(), **fields) as run:
        assert set(run.tools) == ALWAYS | more


@pytest.mark.parametrize(
    ("prompt", "advice"),
    [
        ("Send me the weather and my calendar", [CALENDAR, "I live in Leeds"]),
        ("Weather and calendar for today", [CALENDAR, "I live in Leeds"]),
        ("Summarise the user’s work calendar", [CALENDAR]),
        ("List today's meetings", [CALENDAR]),
        ("Check my PRs and DM me, only what's new", [GITHUB]),
        ("acme/api pull requests waiting over two days", [GITHUB]),
        ("Tell me in the morning if it will rain on Monday", ["I live in Leeds"]),
        ("Send the weather for Monday at 7", ["I live in Leeds"]),
        ("Send the weather for morning and evening", ["I live in Leeds"]),
        ("Summarise yesterday's meetings", [CALENDAR]),
        ("Summarise #eng", ["Slack is not connected"]),
        ("Send the weather in leeds", []),
        ("Send the Leeds weather", []),
        ("Give me an advent calendar idea", []),
        ("Send a PR tip, and the #1 song", []),
        ("Tell me if GitHub is down", []),
        ("Summarise the sales forecast", []),
        ("Watch https://github.com/acme/weather#calendar", []),
    ],
)
def test_a_new_task_is_told_what_it_lacks_and_how_to_connect_it(prompt, advice):
    missing = missing_for(prompt, Sources(), read_scope())
    assert len(missing) == len(advice)
    assert all(words in sentence for words, sentence in zip(advice, missing, strict=True))


def test_nothing_is_missing_once_it_is_connected():
    person = read_scope(place="Leeds", connections=EVERYTHING)
    assert missing_for("The weather, my calendar and my PRs", Sources(), person) == []


def test_an_mcp_server_may_stand_in_for_a_connection():
    config = {"mcpServers": {"GitHub": {"command": "server", "scheduledTools": ["search"]}}}
    assert missing_for("Check my PRs", Sources(mcp_config=json.dumps(config)), read_scope()) == []


@pytest.mark.parametrize(
    ("prompt", "private"),
    [
        ("Post my calendar", True),
        ("List my open PRs", True),
        ("Suggest a meal from my notes", True),
        ("Post the weather", False),
        ("Summarise #eng and the release notes", False),
    ],
)
def test_a_prompt_that_reads_a_persons_own_data_is_known(prompt, private):
    assert needs_private(prompt) is private
