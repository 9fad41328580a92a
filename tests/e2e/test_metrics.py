"""What the functions publish, against what the template's alarms and dashboard watch."""

import json
from dataclasses import replace

import pytest

from tests.fakes.anthropic import says
from tests.fakes.aws import LambdaContext, sqs_event
from tickler.domain.job import Job
from tickler.hosts.aws import AwsHost
from tickler.logs import log
from tickler.settings import SettingsError
from tickler.storage.table import Put


def series(printed):
    """The values of each (namespace, metric, dimension, dimension's value)."""
    blobs = [json.loads(line) for line in printed.splitlines() if '"_aws"' in line]
    return {
        (group["Namespace"], metric["Name"], dimension, blob[dimension]): blob[metric["Name"]]
        for blob in blobs
        for group in blob["_aws"]["CloudWatchMetrics"]
        for [dimension] in group["Dimensions"]
        for metric in group["Metrics"]
    }


def watched_by_alarms(stack):
    for alarm in stack.resources("AWS::CloudWatch::Alarm").values():
        terms = [term["MetricStat"] for term in alarm.get("Metrics", []) if "MetricStat" in term]
        for metric in [term["Metric"] for term in terms] or [alarm]:
            [dimension] = metric["Dimensions"]
            yield metric["Namespace"], metric["MetricName"], dimension["Name"], dimension["Value"]


def shown_on_the_dashboard(stack):
    for widget in json.loads(stack.properties("Dashboard")["DashboardBody"])["widgets"]:
        yield from (tuple(line[:4]) for line in widget["properties"]["metrics"])


def test_a_reminder_is_counted_once_with_its_lateness(cloud, capsys):
    cloud.text("remind me every hour to stretch")
    cloud.jump_to("09:00:03")
    capsys.readouterr()

    cloud.tick()

    published = {key[1]: values for key, values in series(capsys.readouterr().out).items()}
    assert published == {"Ticks": [1], "Lateness": [3], "RunsEnded": [1], "RunsSent": [1]}


def test_the_template_watches_exactly_the_metrics_that_are_published(cloud, capsys):
    cloud.model.script(says("Hello."))
    cloud.text("how are you today?")
    cloud.text("remind me every hour to stretch")
    cloud.run_until("09:00")
    cloud.twilio.fail_next(401, 20003)
    cloud.jump_to("10:00")
    cloud.tick()
    cloud.jump_to("12:00")
    cloud.tick()
    table = cloud.host.app.store.table
    [job] = table.scan(f"{Job.KIND}#")
    table.commit([Put(replace(job, body="{"), job.version)])
    cloud.jump_to("13:00")
    for channel in ("sms", "whatsapp", "slack", "telegram"):
        log.error("channel_down", extra={"channel": channel})
    cloud.tick()

    stack = cloud.host.aws.stack
    watched = {*watched_by_alarms(stack), *shown_on_the_dashboard(stack)}
    assert series(capsys.readouterr().out).keys() == {key for key in watched if key[0] == "Tickler"}


def test_an_executor_that_cannot_start_fails_its_invocation_which_an_alarm_watches(cloud):
    host, stack = AwsHost({"TICKLER_DAILY_CAP": "lots"}, cloud.clock), cloud.host.aws.stack

    with pytest.raises(SettingsError):
        host.execute(sqs_event("a key"), LambdaContext(330))

    errors = ("AWS/Lambda", "Errors", "FunctionName", f"{stack.name}-ExecutorFunction")
    assert errors in watched_by_alarms(stack)
