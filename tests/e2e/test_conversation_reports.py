"""What code adds to a model's turn: refusals, guesses and sources that are down."""

import json

import pytest

from tests.fakes.anthropic import calls, says, together
from tests.fakes.scripts import set_task, told


@pytest.fixture
def ids(laptop):
    laptop.text("timezone New York")
    laptop.text("remind me daily at 9am to take my pills")
    laptop.text("remind me daily at 10am to water the plants")
    return {job.prompt.split()[-1]: job.id for job in laptop.jobs()}


def chat(world, *replies, last=""):
    world.model.script(*replies, says(last))
    return world.text("could you sort something out for me")


@pytest.mark.parametrize(
    ("tool", "period"), [("mute_scheduled_jobs", "until"), ("skip_scheduled_jobs", "days")]
)
@pytest.mark.parametrize(
    ("refused", "then", "reported"),
    [
        ("pills", "plants", True),
        ("pills plants", "plants", True),
        ("pills", "pills", False),
        ("pills", "pills plants", False),
    ],
)
def test_a_refusal_stands_until_its_own_jobs_are_put_right(
    laptop, ids, tool, period, refused, then, reported
):
    def call(names, phrase):
        return calls(tool, job_ids=[ids[name] for name in names.split()], **{period: phrase})

    reply = chat(laptop, call(refused, "whenever"), call(then, "Friday"))

    assert reply.startswith("[Saved]") and ("Not done:" in reply) == reported


@pytest.mark.parametrize(("then", "reported"), [("plants", True), ("pills", False)])
def test_a_refusal_by_name_is_matched_to_a_retry_by_id(laptop, ids, then, reported):
    by_name = calls("mute_scheduled_jobs", pattern="pills", until="whenever")
    by_id = calls("mute_scheduled_jobs", job_ids=[ids[then]], until="Friday")

    reply = chat(laptop, by_name, by_id)

    assert reply.startswith("[Saved]") and ("Not done:" in reply) == reported


@pytest.mark.parametrize("at_once", [True, False])
def test_a_wrong_id_is_corrected_only_once_its_refusal_has_been_seen(laptop, ids, at_once):
    both = [calls("delete_scheduled_job", job_id=each) for each in ("zzzzzz", ids["plants"])]

    reply = chat(laptop, *([together(*both)] if at_once else both))

    assert reply.startswith("[Saved] Deleted") and ("Not done:" in reply) == at_once


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("skip_scheduled_jobs", {"days": "Wednesday and Thursday"}),
        ("skip_scheduled_jobs", {"days": "Wednesday and Friday"}),
        ("mute_scheduled_jobs", {"until": "on Wednesday and Thursday"}),
    ],
)
def test_days_that_are_left_out_once_are_not_said_to_be_weekly(laptop, ids, tool, arguments):
    reply = chat(laptop, calls(tool, job_ids=[ids["pills"]], **arguments))

    assert "Wednesday at 9:00am" in reply and "every week" not in reply


def test_a_receipt_gives_a_person_no_command_line(laptop):
    set_task(laptop, "Send me my calendar")

    assert laptop.twilio.texts()[-1].count('Text "connect" for a private link.') == 1
    assert "tickler users" not in laptop.twilio.texts()[-1]


def test_a_dead_mcp_server_is_reported_once(laptop):
    laptop.configure(TICKLER_MCP=json.dumps({"mcpServers": {"wiki": {"command": "no-such-mcp"}}}))

    first, *later = (chat(laptop, last="Hello.") for _ in range(3))

    assert first.startswith("Hello.\n\nCould not read wiki: ") and later == ["Hello."] * 2
    assert "Could not read wiki. The person was told earlier" in told(laptop)
