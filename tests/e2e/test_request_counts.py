"""What each thing asks of DynamoDB and SQS. docs/costs.md is worked out from these figures."""

from collections import Counter
from math import ceil

import pytest

from tests.fakes.anthropic import calls, says
from tests.fakes.scripts import set_task
from tests.fakes.site import FakeSite
from tests.fakes.watcher import fetch, watches
from tickler.domain.lane import Lane
from tickler.storage.table import MAX_WRITES

TABLETS = "remind me every day at 9am to take the morning tablets"
# Lambda's poller makes these, and here the test stands in for it.
POLLING = ("ReceiveMessage", "DeleteMessage")


def usage(world, work):
    """The requests that the work makes, and the table's write units that they take."""
    world.host.aws.requests.clear()
    work()
    requests = [call for call in world.host.aws.requests if call.operation not in POLLING]
    return Counter(call.operation for call in requests), sum(map(write_units, requests))


def write_units(call):
    """One for each KB of an item, and double in a transaction."""
    if call.operation == "TransactWriteItems":
        actions = call.parameters["TransactItems"]
        return 2 * sum(kilobytes(write) for action in actions for write in action.values())
    is_write = call.operation in ("PutItem", "UpdateItem", "DeleteItem")
    return kilobytes(call.parameters) if is_write else 0


def kilobytes(write):
    """A write that does not carry its item is counted as one."""
    texts = (
        name + text for name, value in write.get("Item", {}).items() for text in value.values()
    )
    return max(1, ceil(len("".join(texts).encode()) / 1024))


@pytest.fixture
def known(cloud):
    cloud.text("help")
    return cloud


def test_a_reminder_is_three_reads_and_two_transactions(known):
    known.text(TABLETS)
    known.jump_to("09:00")
    known.host.tick()

    assert usage(known, known.work) == ({"GetItem": 3, "TransactWriteItems": 2}, 16)
    assert known.deliveries() == ["take the morning tablets"]


def test_a_second_copy_of_a_key_is_one_read(known):
    known.text(TABLETS)
    known.jump_to("09:00")
    known.host.tick()
    [handle] = known.host.take(Lane.WORK)
    handle()

    assert usage(known, handle) == ({"GetItem": 1}, 0)


def test_a_status_callback_writes_only_when_it_brings_news(known):
    known.text(TABLETS)
    known.run_until("09:00")
    reply, reminder = known.twilio.sent[-2:]

    def report(message, status):
        return usage(known, lambda: known.receive(known.twilio.status(message, status)))

    assert report(reminder, "sent") == ({"GetItem": 4}, 0)
    assert report(reminder, "delivered") == ({"GetItem": 4, "TransactWriteItems": 1}, 6)
    assert report(reply, "sent") == ({"GetItem": 2}, 0)
    assert report(reply, "delivered") == ({"GetItem": 2, "PutItem": 1}, 2)


def test_a_message_that_is_a_command(known):
    requests, units = usage(known, lambda: known.text(TABLETS))

    assert requests == {
        "GetItem": 7,
        "Query": 4,
        "PutItem": 2,
        "TransactWriteItems": 2,
        "SendMessageBatch": 1,
    }
    assert units == 21
    assert known.job().prompt == "take the morning tablets"


def test_a_message_that_takes_two_model_calls_and_a_check(known):
    bins = calls("create_scheduled_job", prompt="Bins", schedule="today at 7pm", kind="reminder")
    known.model.script(bins, says("Will do."))

    requests, units = usage(known, lambda: known.text("the bins mustn't slip my mind at 7 tonight"))

    assert requests == {
        "GetItem": 34,
        "Query": 12,
        "PutItem": 2,
        "UpdateItem": 18,
        "TransactWriteItems": 2,
        "SendMessageBatch": 1,
    }
    assert units == 39
    assert known.job().prompt == "Bins"


def test_a_watchs_check_that_finds_no_change(known):
    with FakeSite() as site:
        known.configure(TICKLER_FETCH_ALLOW=site.host)
        url = site.page("/gala", "<p>Not yet</p>")
        set_task(known, f"Tell me when {url} has tickets", "every 15 minutes", watch=True)
        known.model.always(watches(fetch(url)))
        known.run_until("08:30")
        known.jump_to("08:45")
        known.host.tick()

        assert usage(known, known.work) == (
            {"GetItem": 13, "PutItem": 2, "TransactWriteItems": 1, "SendMessageBatch": 1},
            10,
        )
        assert known.runs(known.job())[-1].checks == 2


def test_a_tick_sends_ten_keys_in_one_request(known):
    store_copies_of_a_job(known, 20)
    known.jump_to("08:59")

    assert usage(known, known.host.tick) == (
        {"Query": 24, "UpdateItem": 1, "SendMessageBatch": 2},
        1,
    )


def test_a_tick_reads_one_page_of_a_backlog_that_is_already_queued(known):
    store_copies_of_a_job(known, 40)
    known.text("remind me at 9:02am to stretch")
    known.jump_to("08:59")
    known.host.tick()
    aws = known.host.aws
    aws.end_delays()
    known.jump_to("09:01")
    aws.answer_next("Query", lambda asked, forward: forward(asked | {"Limit": 2}), times=100)

    requests, _ = usage(known, known.host.tick)

    assert requests == {
        "Query": 24 + 8,
        "GetQueueAttributes": 1,
        "SendMessageBatch": 1,
        "UpdateItem": 1,
    }
    [sent] = [call.parameters for call in aws.requests if call.operation == "SendMessageBatch"]
    assert len(sent["Entries"]) == 1


@pytest.mark.parametrize("jobs", [1, MAX_WRITES])
def test_an_empty_tick_is_the_same_however_many_jobs_are_stored(known, jobs):
    store_copies_of_a_job(known, jobs)

    assert usage(known, known.host.tick) == ({"Query": 24, "UpdateItem": 1}, 1)
    queries = [call.parameters for call in known.host.aws.requests if call.operation == "Query"]
    assert all(query["IndexName"] and "FilterExpression" not in query for query in queries)


def store_copies_of_a_job(world, count):
    """Alice's, and the same for other people until there are `count`."""
    world.text(TABLETS)
    job, unit = world.job(), world.host.app.store.begin()
    for person in range(1, count):
        unit.add(job.model_copy(update={"owner": f"console:{person}"}))
    unit.commit()
