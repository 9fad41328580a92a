import re

import pytest

from tests.fakes.aws import Stack
from tests.fakes.aws.stack import API_URL, FUNCTIONS, TEMPLATE, arn
from tickler.domain.lane import Lane
from tickler.hosts.stores import MINUTE_TICK_HORIZON

STACK = Stack()
TABLE = arn("dynamodb", "table/tickler-Table")
INDEX = f"{TABLE}/index/next_run_at"
CONSUMERS = {Lane.INBOX: "inbound", Lane.WORK: "executor", Lane.TASKS: "executor"}


def queue_arn(lane):
    return arn("sqs", f"tickler-{lane.title()}Queue")


def who_may(action, resource, partition=None):
    return {name for name in FUNCTIONS if STACK.allows(name, action, resource, partition)}


@pytest.mark.parametrize("lane", Lane)
def test_a_lane_is_read_only_by_its_function_and_is_not_redelivered_meanwhile(lane):
    function = CONSUMERS[lane]
    trigger = STACK.properties(f"{lane.title()}Trigger")
    queue = STACK.properties(f"{lane.title()}Queue")
    assert trigger["EventSourceArn"] == queue_arn(lane)
    assert trigger["FunctionName"] == f"tickler-{function.title()}Function"
    assert trigger["FunctionResponseTypes"] == ["ReportBatchItemFailures"]
    assert "MaximumBatchingWindowInSeconds" not in trigger
    assert queue["VisibilityTimeout"] >= 6 * STACK.function(function)["Timeout"]
    assert who_may("sqs:ReceiveMessage", queue_arn(lane)) == {function}
    assert who_may("sqs:DeleteMessage", queue_arn(lane)) == {function}
    assert who_may("sqs:SendMessage", queue_arn(lane)) == set(FUNCTIONS)
    assert who_may("sqs:GetQueueAttributes", queue_arn(lane)) >= {"inbound", "dispatcher", function}


@pytest.mark.parametrize("lane", Lane)
def test_dead_letters_are_kept_a_fortnight_and_raise_an_alarm(lane):
    name = f"{lane.title()}DeadLetters"
    redrive = STACK.properties(f"{lane.title()}Queue")["RedrivePolicy"]
    assert redrive["deadLetterTargetArn"] == arn("sqs", f"tickler-{name}")
    assert STACK.properties(name)["MessageRetentionPeriod"] == 14 * 86_400
    assert STACK.properties(f"{name}Alarm")["Dimensions"][0]["Value"] == f"tickler-{name}"


def test_slow_work_never_waits_behind_other_slow_work_in_a_batch():
    assert STACK.properties("TasksTrigger")["BatchSize"] == 1
    assert STACK.properties("InboxTrigger")["BatchSize"] == 1


def test_in_a_new_account_full_queues_leave_room_for_the_dispatcher_and_two_webhooks():
    triggers = STACK.resources("AWS::Lambda::EventSourceMapping").values()
    most = [int(trigger["ScalingConfig"]["MaximumConcurrency"]) for trigger in triggers]
    assert len(most) == len(Lane) and sum(most) + 1 + 2 <= 10
    # Lambda refuses to set any aside from so small a quota.
    reserving = {"ReservedConcurrentExecutions", "ProvisionedConcurrencyConfig"}
    assert all(reserving.isdisjoint(STACK.function(name)) for name in FUNCTIONS)


@pytest.mark.parametrize("lane", Lane)
def test_a_backlog_raises_an_alarm_that_names_its_lane(lane):
    alarm = STACK.properties(f"{lane.title()}BacklogAlarm")
    assert alarm["MetricName"] == "ApproximateAgeOfOldestMessage"
    assert alarm["Dimensions"][0]["Value"] == f"tickler-{lane.title()}Queue"
    assert alarm["Threshold"] > MINUTE_TICK_HORIZON.total_seconds()


@pytest.mark.parametrize("channel", ["sms", "whatsapp", "slack", "telegram"])
def test_a_failing_channel_raises_an_alarm_that_names_it(channel):
    alarm = STACK.properties(f"{channel.title()}DownAlarm")
    assert alarm["MetricName"] == f"{channel.title()}Down"
    assert channel in alarm["AlarmDescription"].lower()


def test_every_alarm_says_what_to_run_and_is_in_the_bill():
    alarms = STACK.resources("AWS::CloudWatch::Alarm").values()
    assert all("Run `tickler " in alarm["AlarmDescription"] for alarm in alarms)
    terms = [
        [term for term in alarm.get("Metrics", []) if "MetricStat" in term] for alarm in alarms
    ]
    watched = sum(len(each) or 1 for each in terms)
    assert f" {watched} alarm metrics" in (TEMPLATE.parent / "docs/costs.md").read_text()


def test_a_tick_ends_before_the_next_begins():
    dispatcher = STACK.function("dispatcher")
    assert dispatcher["Events"]["EachMinute"]["Properties"]["Schedule"] == "rate(1 minute)"
    assert dispatcher["Timeout"] < 60


def test_the_table_outlives_the_stack_and_can_be_restored():
    resource, table = STACK.template["Resources"]["Table"], STACK.properties("Table")
    assert resource["DeletionPolicy"].startswith("Retain")
    assert resource["UpdateReplacePolicy"] == "Retain"
    assert table["PointInTimeRecoverySpecification"]["PointInTimeRecoveryEnabled"]
    assert table["TimeToLiveSpecification"] == {"AttributeName": "expires_at", "Enabled": True}
    assert table["GlobalSecondaryIndexes"][0]["Projection"] == {"ProjectionType": "KEYS_ONLY"}


def test_only_workers_reach_records_and_secrets_and_nobody_scans():
    workers = {"inbound", "executor"}
    for action in ("GetItem", "Query", "PutItem", "UpdateItem", "DeleteItem", "ConditionCheckItem"):
        assert who_may(f"dynamodb:{action}", TABLE, "console:sam") == workers
    assert who_may("dynamodb:UpdateItem", TABLE, "system") == set(FUNCTIONS)
    assert who_may("dynamodb:Query", INDEX) == {"inbound", "dispatcher"}
    assert who_may("dynamodb:Scan", TABLE) == who_may("dynamodb:Scan", INDEX) == set()
    assert who_may("ssm:GetParametersByPath", arn("ssm", "parameter/tickler")) == workers
    assert who_may("ssm:GetParametersByPath", arn("ssm", "parameter/tickler-other")) == set()
    assert "TICKLER_SECRETS_PATH" not in STACK.environment("dispatcher")


@pytest.mark.parametrize("function", FUNCTIONS)
def test_no_permission_is_a_wildcard_and_logs_do_not_pile_up(function):
    for statement in STACK.statements(function):
        assert not any("*" in action for action in statement["Action"])
        assert all("tickler" in resource for resource in statement["Resource"])
    group = STACK.function(function)["LoggingConfig"]["LogGroup"].removeprefix("tickler-")
    assert STACK.properties(group)["RetentionInDays"] == 30


def test_the_public_url_is_the_apis_own_unless_one_is_given():
    assert STACK.environment("inbound")["TICKLER_PUBLIC_URL"] == API_URL
    custom = Stack(PublicUrl="https://tickler.example")
    assert custom.environment("executor")["TICKLER_PUBLIC_URL"] == "https://tickler.example"


def test_every_alarm_tells_someone_and_only_the_dispatchers_silence_is_alarming():
    alarms = STACK.resources("AWS::CloudWatch::Alarm")
    assert all(alarm["AlarmActions"] == ["tickler-Alarms"] for alarm in alarms.values())
    on_silence = [alarm for alarm in alarms.values() if alarm["TreatMissingData"] == "breaching"]
    assert [alarm["MetricName"] for alarm in on_silence] == ["Ticks"]


def test_the_manual_lists_every_parameter():
    manual = (TEMPLATE.parent / "docs/reference.md").read_text()
    assert set(STACK.template["Parameters"]) <= set(re.findall(r"`(\w+)`", manual))
