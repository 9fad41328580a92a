"""Heavy libraries stay off the paths that must start quickly. Each case is a fresh interpreter."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fakes.aws import http_event
from tests.world import ALICE
from tickler.clock import SystemClock

pytestmark = pytest.mark.slow

FUNCTIONS = Path(__file__).parents[2] / "functions"
INVOKE = """
import json, sys, types, handler
context = types.SimpleNamespace(get_remaining_time_in_millis=lambda: 300_000)
print(json.dumps(handler.handler(json.load(sys.stdin), context)))
"""


def run(arguments, env, **options):
    """Returns the last line printed, and the top-level packages that were imported."""
    command = [sys.executable, "-X", "importtime", *arguments]
    done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr[-2000:]
    lines = (line for line in done.stderr.splitlines() if line.startswith("import time:"))
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}
    return json.loads(done.stdout.splitlines()[-1]), imported


def invoke(function, event, world):
    return run(["-c", INVOKE], world.host.env, input=json.dumps(event), cwd=FUNCTIONS / function)


def test_acknowledging_a_webhook_imports_nothing_of_the_model(cloud):
    path, headers, body = cloud.twilio.text(ALICE, "what is the weather?")

    result, imported = invoke("inbound", http_event("POST", path, body, headers), cloud)

    assert result["statusCode"] == 200
    assert cloud.host.aws.take("inbox")
    assert "boto3" in imported
    assert not imported & {"anthropic", "jinja2", "holidays", "phonenumbers", "mcp"}


def test_an_executor_that_sends_only_reminders_never_imports_anthropic(cloud):
    cloud.clock.set(SystemClock().now())
    cloud.clock.advance(minutes=-1)
    cloud.text("remind me in 1 minute to stretch")
    cloud.clock.advance(minutes=1)
    cloud.host.tick()

    _, imported = invoke("executor", cloud.host.aws.take("work"), cloud)

    assert cloud.deliveries() == ["stretch"]
    assert "anthropic" not in imported


def test_the_cli_on_sqlite_imports_neither_boto3_nor_anthropic(laptop, tmp_path):
    result, imported = run(
        ["-m", "tickler", "jobs", "list", "--json"], laptop.host.env, cwd=tmp_path
    )

    assert result == []
    assert "sqlite3" in imported
    assert not imported & {"boto3", "botocore", "anthropic"}
