"""What `sam build` made, run by AWS's own runtime client, on the real clock."""

import json
import os
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.fakes.anthropic import FakeAnthropic, calls, says
from tests.fakes.aws import BuiltFunction, FakeAws, http_event
from tests.fakes.provider import PUBLIC_URL
from tests.fakes.twilio import FakeTwilio
from tests.world import ALICE, PREFIX

BUILD = os.environ.get("TICKLER_BUILD")
EVENTS = Path(__file__).parents[2] / "events"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not BUILD, reason="set TICKLER_BUILD to what `make build` made"),
]


def sample(name):
    return json.loads((EVENTS / f"{name}.json").read_text())


def test_the_built_functions_take_a_text_and_deliver_its_reminder():
    with ExitStack() as stack:
        aws = stack.enter_context(FakeAws(Allow=ALICE, PublicUrl=PUBLIC_URL))
        twilio, model = stack.enter_context(FakeTwilio()), stack.enter_context(FakeAnthropic())
        secrets = twilio.env | {"ANTHROPIC_API_KEY": model.KEY, "ANTHROPIC_BASE_URL": model.url}
        for name, value in secrets.items():
            aws.put_secret(name, value)
        inbound, dispatcher, executor = (
            stack.enter_context(BuiltFunction(BUILD, aws.stack, name))
            for name in ("inbound", "dispatcher", "executor")
        )
        job = {"prompt": "stretch", "schedule": "in 1 second", "kind": "reminder"}
        model.script(calls("create_scheduled_job", **job), says(""))

        path, headers, body = twilio.text(ALICE, "a stretch would do me good, right away")
        assert inbound.invoke(http_event("POST", path, body, headers))["statusCode"] == 200
        assert inbound.invoke(aws.take("inbox")) == {"batchItemFailures": []}
        time.sleep(1)
        assert dispatcher.invoke({}) == {"enqueued": 1}
        while batch := aws.take("work"):
            assert executor.invoke(batch) == {"batchItemFailures": []}

        receipt, delivery = twilio.texts(ALICE)
        assert "(America/Los_Angeles)" in receipt
        assert delivery == f"{PREFIX}stretch"
        assert '"RunsSent"' in executor.log

        assert inbound.invoke(sample("health"))["statusCode"] == 200
        assert inbound.invoke(sample("sms"))["statusCode"] == 403
        assert inbound.invoke(sample("inbox")) == {"batchItemFailures": []}
        assert executor.invoke(sample("work")) == {"batchItemFailures": []}
        assert dispatcher.invoke(sample("tick")) == {"enqueued": 0}
