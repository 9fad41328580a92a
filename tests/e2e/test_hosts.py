"""What the hosts add to the core: Lambda events, health, and the tick over HTTP."""

import json

import pytest
from werkzeug.test import Client

from tests.fakes.aws import LambdaContext, sqs_event
from tests.fakes.clock import FakeClock
from tests.world import ALICE, PREFIX
from tickler.domain.address import Address
from tickler.hosts.aws import AwsHost
from tickler.hosts.local import LocalHost
from tickler.settings import Settings
from tickler.storage.table import SHARDS, shard_of


def test_with_no_queues_the_work_is_done_within_the_invocation(cloud):
    cloud.configure(TICKLER_INBOX_QUEUE="", TICKLER_WORK_QUEUE="", TICKLER_TASKS_QUEUE="")
    cloud.host.policed = False

    cloud.post(cloud.twilio.text(ALICE, "remind me at 9am to stretch"))
    cloud.jump_to("09:00")
    cloud.host.tick()

    receipt, delivery = cloud.twilio.texts(ALICE)
    assert receipt.startswith("Reminder set")
    assert delivery == f"{PREFIX}stretch"


def test_a_dispatcher_event_can_name_its_shards(cloud):
    cloud.text("remind me at 9am to stretch")
    cloud.jump_to("09:00")
    mine = shard_of(Address.parse(ALICE).user_id)
    host, context = AwsHost(cloud.host.env, cloud.clock), LambdaContext(55)

    others = [shard for shard in range(SHARDS) if shard != mine]
    assert host.dispatch({"shards": others}, context) == {"enqueued": 0}
    assert host.dispatch({"shards": [mine]}, context) == {"enqueued": 1}
    with pytest.raises(ValueError, match="shards must be"):
        host.dispatch({"shards": [SHARDS]}, context)


def test_only_the_message_that_fails_is_returned_to_the_queue(cloud):
    cloud.text("remind me at 9am to stretch")
    cloud.jump_to("09:00")
    cloud.host.tick()
    [good] = cloud.host.aws.take("work")["Records"]
    event = sqs_event("not a key", good["body"])

    result = AwsHost(cloud.host.env, cloud.clock).execute(event, LambdaContext(330))

    assert result == {"batchItemFailures": [{"itemIdentifier": event["Records"][0]["messageId"]}]}
    assert cloud.deliveries() == ["stretch"]


@pytest.mark.parametrize(
    ("token", "header", "status"),
    [("", "Bearer ", 403), ("s3cret", "", 401), ("s3cret", "Bearer nope", 401)],
)
@pytest.mark.both_hosts
def test_the_cron_route_needs_its_token(world, token, header, status):
    world.configure(TICKLER_CRON_TOKEN=token)

    assert world.host.request("POST", "/cron/run", {"Authorization": header}).status == status


@pytest.mark.both_hosts
def test_the_cron_route_runs_a_tick(world):
    world.configure(TICKLER_CRON_TOKEN="s3cret")
    world.text("remind me at 9am to stretch")
    world.jump_to("09:00")

    answer = world.host.request("POST", "/cron/run", {"Authorization": "Bearer s3cret"})
    world.work()

    assert json.loads(answer.text) == {"enqueued": 1}
    assert world.deliveries() == ["stretch"]


def test_health_fails_while_the_local_scheduler_is_stalled(tmp_path):
    clock = FakeClock()
    host = LocalHost(Settings.read({"TICKLER_DB": str(tmp_path / "tickler.db")}), clock)
    browser = Client(host.app.site(tick=host.tick, trouble=host.trouble))
    host.tick()
    assert browser.get("/health").status_code == 200

    clock.advance(seconds=31)
    stalled = browser.get("/health")
    assert stalled.status_code == 503
    assert "31 s" in stalled.json["trouble"]
    host.tick()
    assert browser.get("/health").status_code == 200
