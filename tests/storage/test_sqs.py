import json
import threading
from datetime import datetime, timedelta

import pytest

from tests.fakes.server import json_response
from tickler.domain.lane import Lane
from tickler.storage.sqs import SqsQueue, read_entry
from tickler.storage.table import Due, Key


@pytest.fixture
def sqs(aws, clock):
    return SqsQueue({lane: aws.stack.queue_url(lane) for lane in Lane}, clock)


def entries(clock, count=1, lane=Lane.WORK, seconds=0):
    at = clock.now() + timedelta(seconds=seconds)
    return [Due(Key("console:zoë\x07", f"job#{n:02}"), lane, at) for n in range(count)]


def drain(aws, lane=Lane.WORK):
    events = iter(lambda: aws.take(lane), None)
    return sorted(read_entry(record["body"]) for event in events for record in event["Records"])


def test_entries_reach_their_own_lanes_in_tens(sqs, aws, clock):
    work, tasks = entries(clock, 12), entries(clock, 1, Lane.TASKS, seconds=-0.000001)
    with aws.acting_as("dispatcher"):
        sqs.send([*work, *tasks])
        assert sorted(len(call.parameters["Entries"]) for call in aws.requests) == [1, 2, 10]
        assert [sqs.backlog(lane) for lane in Lane] == [0, 12, 1]
    assert (drain(aws), drain(aws, Lane.TASKS)) == (work, tasks)


def test_the_delay_is_rounded_up_and_what_sqs_cannot_hold_back_is_left(sqs, aws, clock):
    waits = (-60, 0, 0.001, 59.2, 900, 900.5)
    sqs.send([entry for wait in waits for entry in entries(clock, seconds=wait)])
    [call] = aws.requests
    assert [sent["DelaySeconds"] for sent in call.parameters["Entries"]] == [0, 0, 1, 60, 900]
    assert len(drain(aws)) == 2
    aws.end_delays()
    assert len(drain(aws)) == 3


def test_batches_go_side_by_side(sqs, aws, clock):
    together = threading.Barrier(3, timeout=10)

    def once_all_have_come(parameters, forward):
        together.wait()
        return forward(parameters)

    aws.answer_next("SendMessageBatch", once_all_have_come, times=3)
    sqs.send(entries(clock, 30))
    assert not together.broken
    assert len(aws.requests) == 3


def test_entries_rejected_inside_a_200_are_sent_again_and_no_others(sqs, aws, clock):
    def reject_all_but_the_first(parameters, forward):
        first, *rest = parameters["Entries"]
        failed = [{"Id": e["Id"], "SenderFault": False, "Code": "InternalError"} for e in rest]
        return json_response(
            json.loads(forward(parameters | {"Entries": [first]}).data) | {"Failed": failed}
        )

    aws.answer_next("SendMessageBatch", reject_all_but_the_first, times=2)
    sqs.send(sent := entries(clock, 5))
    assert drain(aws) == sent


def test_a_refusal_is_logged_and_stops_no_other_batch(sqs, aws, clock, caplog):
    aws.fail_next("SendMessageBatch", "AccessDenied", 403)
    aws.fail_next("GetQueueAttributes", "AccessDenied", 403)
    sqs.send(entries(clock, 20))
    assert [sqs.backlog(Lane.WORK), sqs.backlog(Lane.WORK)] == [0, 10]
    assert caplog.messages == ["queue_send_failed", "queue_depth_unknown"]


BODY = {"partition": "p", "sort": "s", "lane": "inbox", "at": "2027-01-04T09:00:00-05:00"}


def test_a_body_is_read_whatever_else_it_holds():
    at = datetime.fromisoformat("2027-01-04T14:00Z")
    assert read_entry(json.dumps(BODY | {"more": 1})) == Due(Key("p", "s"), Lane.INBOX, at)


@pytest.mark.parametrize(
    "change", [{"sort": 1}, {"lane": "express"}, {"at": "2027-01-04T09:00"}, {"at": "soon"}]
)
def test_any_other_body_is_refused(change):
    for body in (json.dumps(BODY | change), "", "[]"):
        with pytest.raises(ValueError, match="partition, sort, lane and at"):
            read_entry(body)
