import json
from datetime import timedelta

import pytest

from tests.storage.items import PERSON, item, store
from tickler.domain.lane import Lane
from tickler.storage.dynamodb import TRIES, DynamoTable
from tickler.storage.table import Check, Conflict, Delete, Key, Put, StorageError, shard_of

HOUR = timedelta(hours=1)


def cancel_next(aws, *codes, times=1):
    reasons = [{"Code": code} for code in codes]
    aws.fail_next(
        "TransactWriteItems",
        "TransactionCanceledException",
        times=times,
        CancellationReasons=reasons,
    )


def test_a_lone_write_is_not_a_transaction_and_reads_are_consistent(dynamodb, aws):
    [stored] = store(dynamodb, item())
    dynamodb.get(stored.key)
    list(dynamodb.query(PERSON, "job#"))
    dynamodb.commit([Delete(stored.key, stored.version)])
    assert aws.operations() == ["PutItem", "GetItem", "Query", "DeleteItem"]
    assert all(read.parameters["ConsistentRead"] for read in aws.requests[1:3])


@pytest.mark.parametrize("code", ["TransactionConflict", "ThrottlingError"])
def test_a_contended_transaction_is_tried_again_after_a_pause(dynamodb, aws, clock, code):
    started = clock.now()
    cancel_next(aws, "None", code, times=2)
    stored = store(dynamodb, item("a"), item("b"))
    assert list(dynamodb.query(PERSON, "")) == stored
    assert started < clock.now() < started + timedelta(seconds=1)


def test_a_lone_write_that_meets_a_transaction_is_tried_again(dynamodb, aws):
    aws.fail_next("PutItem", "TransactionConflictException")
    assert store(dynamodb, item()) == list(dynamodb.scan())


def test_endless_contention_ends_as_a_conflict(dynamodb, aws):
    cancel_next(aws, "TransactionConflict", "None", times=TRIES)
    with pytest.raises(Conflict):
        store(dynamodb, item("a"), item("b"))


def test_a_failed_condition_is_not_tried_again(dynamodb, aws):
    cancel_next(aws, "TransactionConflict", "ConditionalCheckFailed")
    with pytest.raises(Conflict):
        store(dynamodb, item("a"), item("b"))
    assert len(aws.requests) == 1


@pytest.mark.parametrize(("operation", "count"), [("PutItem", 1), ("TransactWriteItems", 2)])
def test_a_write_whose_answer_was_lost_is_a_success(dynamodb, aws, operation, count):
    aws.lose_next_answer(operation)
    stored = store(dynamodb, *(item(f"job#{n}") for n in range(count)))
    assert aws.operations() == [operation] * 2
    assert list(dynamodb.query(PERSON, "")) == stored


def test_a_delete_whose_answer_was_lost_is_a_success(dynamodb, aws):
    [stored] = store(dynamodb, item())
    aws.lose_next_answer("DeleteItem")
    dynamodb.commit([Delete(stored.key, stored.version)])
    assert dynamodb.get(stored.key) is None


def test_an_addition_whose_answer_was_lost_counts_once(dynamodb, aws, clock):
    aws.lose_next_answer("UpdateItem")
    assert dynamodb.add(Key(PERSON, "spend"), {"cost": 5}, clock.now() + HOUR) == {"cost": 5}


def test_a_lost_answer_is_not_called_a_conflict_when_the_item_has_moved_on(dynamodb, aws):
    mine = item()

    def overtaken(parameters, forward):
        dynamodb.commit([Put(item(body="theirs"), mine.version)])
        return forward(parameters)

    aws.lose_next_answer("PutItem")
    aws.answer_next("PutItem", overtaken)
    with pytest.raises(StorageError, match="answer was lost"):
        store(dynamodb, mine)


def test_due_follows_pages_even_past_an_empty_one(dynamodb, aws, clock):
    times = [clock.now() - n * HOUR for n in range(5, 0, -1)]
    store(dynamodb, *(item(str(at), lane=Lane.WORK, next_run_at=at) for at in times))

    def short_page(parameters, forward):
        return forward(parameters | {"Limit": 2})

    def empty_page(parameters, forward):
        answer = forward(parameters)
        answer.data = json.dumps({"Items": [], "LastEvaluatedKey": parameters["ExclusiveStartKey"]})
        answer.headers.remove("x-amz-crc32")
        return answer

    for answer in (short_page, empty_page, short_page):
        aws.answer_next("Query", answer)
    assert [entry.at for entry in dynamodb.due(Lane.WORK, shard_of(PERSON), clock.now())] == times
    assert aws.operations().count("Query") == 4


@pytest.mark.parametrize(
    "damage",
    [
        {"body": {"N": "1"}},
        {"version": {"NULL": True}},
        {"lane": {"S": "express"}},
        {"next_run_at": {"N": "-1e30"}},
        {"expires_at": {"S": "soon"}},
        {"count:calls": {"N": "0.5"}},
    ],
    ids=lambda damage: next(iter(damage)),
)
def test_a_malformed_item_spoils_only_itself_and_can_be_put_off(dynamodb, aws, clock, damage):
    bad, good = store(dynamodb, *(item(s, lane=Lane.WORK, next_run_at=clock.now()) for s in "ab"))
    client, name = aws.stack.client("dynamodb"), aws.stack.table_name
    stored = client.get_item(TableName=name, Key={"pk": {"S": PERSON}, "sk": {"S": "a"}})["Item"]
    client.put_item(TableName=name, Item=stored | damage)

    def due():
        return {entry.key for entry in dynamodb.due(Lane.WORK, shard_of(PERSON), clock.now())}

    spoilt = dynamodb.get(bad.key)
    assert spoilt.body.startswith("unreadable")
    assert list(dynamodb.query(PERSON, "")) == list(dynamodb.scan()) == [spoilt, good]
    assert due() == {bad.key, good.key}
    dynamodb.put_off(bad.key, clock.now() + HOUR)
    assert due() == {good.key}


def test_a_missing_table_is_named(aws, clock):
    with pytest.raises(StorageError, match=r"table nowhere: .*ResourceNotFound"):
        DynamoTable("nowhere", clock).get(Key(PERSON, "user"))


def test_a_worker_may_do_all_but_scan(dynamodb, aws, clock):
    with aws.acting_as("executor"):
        one, other = store(dynamodb, item("a"), item("b"))
        dynamodb.commit([Check(one.key, one.version), Delete(other.key)])
        dynamodb.add(one.key, {"calls": 1}, clock.now() + HOUR)
        dynamodb.get(one.key)
        list(dynamodb.query(PERSON, ""))
    with pytest.raises(AssertionError, match="dynamodb:Scan"), aws.acting_as("executor"):
        list(dynamodb.scan())


def test_the_dispatcher_may_read_the_index_and_keep_even_an_expired_heartbeat(dynamodb, aws, clock):
    with aws.acting_as("dispatcher"):
        list(dynamodb.due(Lane.WORK, 0, clock.now()))
        for _ in range(2):
            dynamodb.add(Key("system", "heartbeat"), {"ticks": 1}, clock.now() + HOUR)
            clock.advance(hours=1)
    with pytest.raises(AssertionError, match="UpdateItem"), aws.acting_as("dispatcher"):
        dynamodb.put_off(Key(PERSON, "job#1"), clock.now())
