"""From starting Python to a function's first answer, beside a bare handler.

AWS and Twilio are loopback servers that answer at once, so this is the functions' own work.
"""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from datetime import timedelta
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tests.benchmarks.carrier import running_carrier
from tests.fakes.aws import Stack, http_event, schedule_event, sqs_event
from tests.fakes.clock import FakeClock
from tests.fakes.provider import PUBLIC_URL
from tests.fakes.server import FakeServer, json_response
from tests.fakes.twilio import FakeTwilio
from tickler.app import App
from tickler.clock import SystemClock
from tickler.domain import intents
from tickler.domain.address import Address
from tickler.domain.job import Job
from tickler.settings import Settings
from tickler.storage.dynamodb import DynamoTable
from tickler.storage.inline import InlineQueue
from tickler.storage.sqs import write_entry
from tickler.storage.store import key_of
from tickler.storage.table import Due

ROUNDS = 21
FUNCTIONS = Path(__file__).parents[2] / "functions"
LAYER = {"PYTHONPATH": str(Path(__file__).parents[2] / "layers" / "core")}
SENDER = "+14155550100"
# Lambda freezes a function that has answered, so Python's shutdown is no part of the time.
INVOKE = """
import json, os, sys, types, handler
context = types.SimpleNamespace(get_remaining_time_in_millis=lambda: 55_000)
print(json.dumps(handler.handler(json.loads(sys.argv[1]), context)), flush=True)
os._exit(0)
"""
CREDENTIALS = {
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "testing",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
}


class InstantAws(FakeServer):
    """These secrets, queues that take any message, and a table that keeps only its first commit."""

    def __init__(self, secrets):
        self.operations, self._items = Counter(), []
        parameters = [{"Name": f"/tickler/{name}", "Value": secrets[name]} for name in secrets]
        self._answers = {"Query": {"Items": []}, "GetParametersByPath": {"Parameters": parameters}}

    def handle(self, request):
        operation = request.headers["X-Amz-Target"].partition(".")[2]
        self.operations[operation] += 1
        asked = json.loads(request.data)
        if operation == "TransactWriteItems" and not self._items:
            self._items = [write["Put"]["Item"] for write in asked["TransactItems"]]
        for item in self._items if operation == "GetItem" else ():
            if asked["Key"].items() <= item.items():
                return json_response({"Item": item})
        return json_response(self._answers.get(operation, {}))


class Case(NamedTuple):
    folder: Path
    env: dict
    event: dict
    answer: dict
    """What the result must hold."""

    def seconds(self):
        command = [sys.executable, "-c", INVOKE, json.dumps(self.event)]
        env = self.env | CREDENTIALS | LAYER
        started = time.perf_counter()
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True)
        seconds = time.perf_counter() - started
        assert done.returncode == 0, done.stderr
        assert self.answer.items() <= json.loads(done.stdout.splitlines()[-1]).items(), done.stdout
        return seconds


def store_a_due_reminder(stack):
    """Gives the message that the dispatcher would queue for it."""
    create = intents.CreateJob("stretch", "in 1 minute")
    clock = FakeClock(SystemClock().now() - timedelta(minutes=1))
    table = DynamoTable(stack.table_name, clock, stack.client("dynamodb"))
    app = App(Settings.read({}), table, InlineQueue(clock), clock, horizon=timedelta(0))
    [job] = app.runner.perform(Address.parse(SENDER), create).jobs
    return write_entry(Due(key_of(Job, job.owner, job.id), *job.wait))


def cases(aws, twilio, carrier):
    stack = Stack(
        endpoint=aws.url, Allow=SENDER, PublicUrl=PUBLIC_URL, TwilioSmsFrom=twilio.sms_from
    )
    path, headers, body = twilio.text(SENDER, "remind me to call Mum tomorrow at 5pm")
    text, ok = http_event("POST", PUBLIC_URL + path, body, headers), {"statusCode": 200}
    inbound, dispatcher = stack.environment("inbound"), stack.environment("dispatcher")
    executor = stack.environment("executor") | {"TWILIO_BASE_URL": carrier.env["TWILIO_BASE_URL"]}
    reminder = sqs_event(store_a_due_reminder(stack))
    return {
        "bare handler": Case(Path(__file__).parent / "bare", dispatcher, {}, ok),
        "webhook": Case(FUNCTIONS / "inbound", inbound, text, ok),
        "dispatcher": Case(FUNCTIONS / "dispatcher", dispatcher, schedule_event(), {"enqueued": 0}),
        "executor": Case(FUNCTIONS / "executor", executor, reminder, {"batchItemFailures": []}),
    }


def main():
    os.environ.update(CREDENTIALS)
    twilio = FakeTwilio()
    secrets = {"TWILIO_ACCOUNT_SID": twilio.sid, "TWILIO_AUTH_TOKEN": twilio.auth_token}
    with InstantAws(secrets | {"ANTHROPIC_API_KEY": "unused"}) as aws, running_carrier() as carrier:
        compared, requests = cases(aws, twilio, carrier), {}
        # This first run also leaves bytecode behind, as the layer has it.
        for name, case in compared.items():
            aws.operations.clear()
            case.seconds()
            requests[name] = ", ".join(f"{n} {each}" for each, n in aws.operations.items())
        turns = [[case.seconds() for case in compared.values()] for _ in range(ROUNDS)]
        assert len(carrier.collect()) == 1 + ROUNDS, "an executor sent no reminder"
    times = [1000 * median(each) for each in zip(*turns, strict=True)]
    print(f"a cold start, median of {ROUNDS}")
    for name, took in zip(compared, times, strict=True):
        print(f"  {name:13}{took:5.0f} ms {took / times[0]:.2f}x  {requests[name] or 'no request'}")


if __name__ == "__main__":
    main()
