"""What the Table port promises, asked of every back end."""

from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from tests.storage.items import PERSON, item, store
from tickler.domain.lane import Lane
from tickler.storage.table import Check, Conflict, Delete, Due, Key, Put, TooLarge, shard_of

COUNTER = Key(PERSON, "spend#2027-01")
HOUR = timedelta(hours=1)


def sorts(items):
    return [found.key.sort for found in items]


def due(table, until, lane=Lane.WORK):
    return list(table.due(lane, shard_of(PERSON), until))


def test_an_item_comes_back_as_it_was_stored(table):
    [stored] = store(
        table,
        item(
            "job#naïve 🦆",
            "'); DROP TABLE items; -- \x00 ⏰\r\n",
            format=7,
            lane=Lane.TASKS,
            next_run_at=datetime.fromisoformat("2027-03-14T08:00:00.000001-04:00"),
            expires_at=datetime.fromisoformat("2099-01-01T00:00:01+05:45"),
            counts={"micro dollars": 2**60 + 1, "a.b": -1},
        ),
    )
    assert table.get(stored.key) == stored


@pytest.mark.parametrize("sort", ["job#none", "", "x" * 2000, "job#\ud83d"], ids=len)
def test_a_key_that_is_not_there_or_could_not_be_finds_nothing(table, sort):
    assert table.get(Key(PERSON, sort)) is None
    assert list(table.query(PERSON, sort)) == []


def test_a_put_needs_the_version_that_it_replaces(table):
    [first] = store(table, item())
    second = item(body="second")
    for wrong in (None, "another"):
        with pytest.raises(Conflict):
            table.commit([Put(second, wrong)])
    table.commit([Put(second, first.version)])
    with pytest.raises(Conflict):
        table.commit([Put(second, first.version)])
    assert table.get(first.key) == second


def test_a_delete_with_a_version_needs_it_and_one_without_does_not(table):
    one, other = store(table, item("a"), item("b"))
    with pytest.raises(Conflict):
        table.commit([Delete(one.key, "another")])
    table.commit([Delete(one.key, one.version)])
    with pytest.raises(Conflict):
        table.commit([Delete(one.key, one.version)])
    table.commit([Delete(one.key), Delete(other.key)])
    assert list(table.scan()) == []


def test_one_failed_check_stops_the_whole_commit(table):
    guard, doomed = store(table, item("guard"), item("doomed"))
    writes = [Put(item("new"), None), Delete(doomed.key)]
    with pytest.raises(Conflict):
        table.commit([*writes, Check(guard.key, "another")])
    assert sorts(table.query(PERSON, "")) == ["doomed", "guard"]
    table.commit([*writes, Check(guard.key, guard.version)])
    assert sorts(table.query(PERSON, "")) == ["guard", "new"]


def test_a_commit_may_be_empty_or_a_lone_check(table):
    [guard] = store(table, item())
    table.commit([])
    table.commit([Check(guard.key, guard.version)])
    with pytest.raises(Conflict):
        table.commit([Check(Key(PERSON, "absent"), guard.version)])


@pytest.mark.parametrize(
    ("count", "size", "sort", "limit"),
    [
        (101, 1, "k", "100 writes"),
        (1, 205 * 1024, "k", "409,600 bytes"),
        (11, 199 * 1024, "k", "4,194,304 bytes"),
        (1, 1, "k" * 1024, "1,024 bytes"),
    ],
    ids=["writes", "item", "commit", "key"],
)
def test_a_commit_over_a_limit_writes_nothing(table, count, size, sort, limit):
    with pytest.raises(TooLarge, match=limit):
        table.commit([Put(item(f"{sort}{n}", "é" * size), None) for n in range(count)])
    assert list(table.scan()) == []


def test_a_commit_that_makes_no_sense_is_refused(table):
    with pytest.raises(ValueError, match="twice"):
        table.commit([Put(item(), None), Delete(item().key)])
    with pytest.raises(ValueError, match="offset"):
        store(table, item(next_run_at=datetime.fromisoformat("2027-01-04T09:00")))


def test_a_query_keeps_to_its_partition_and_literal_prefix_in_byte_order(table):
    names = ["a%", "a%Z", "a%z", "a%\uffff", "a%\U0010ffff"]
    store(table, *map(item, [*names, "A%", "ab", "a"]), item("a%", partition="console:other"))
    assert sorts(table.query(PERSON, "a%")) == names
    assert sorts(table.query(PERSON, "a%", descending=True, limit=2)) == names[:-3:-1]
    assert sorts(table.query(PERSON, "a%", limit=0)) == []


def test_reads_go_on_past_a_page(table, clock):
    waiting = {"lane": Lane.WORK, "next_run_at": clock.now()}
    stored = [item(f"run#{n:03}", "x" * 6000, **waiting) for n in range(205)]
    # One at a time, because moto copies the whole table for each write of a transaction.
    for each in stored:
        store(table, each)
    assert list(table.query(PERSON, "run#")) == stored
    assert list(table.query(PERSON, "run#", descending=True, limit=203)) == stored[:1:-1]
    assert sorted(sorts(table.scan())) == sorts(stored)
    assert sorted(sorts(due(table, clock.now()))) == sorts(stored)


def test_a_scan_finds_a_prefix_in_every_partition(table):
    store(table, item("job#1"), item("job#2", partition="console:other"), item("run#job#1"))
    assert sorted(sorts(table.scan("job#"))) == ["job#1", "job#2"]


def test_an_expired_item_is_hidden_and_counts_as_absent(table, clock):
    old, kept = store(table, item("a", expires_at=clock.now() + HOUR), item("b"))
    clock.advance(seconds=3599.999)
    assert table.get(old.key) == old
    clock.advance(seconds=0.001)
    assert table.get(old.key) is None
    assert list(table.query(PERSON, "", limit=1)) == list(table.scan()) == [kept]
    for write in (Put(item("a"), old.version), Check(old.key, old.version)):
        with pytest.raises(Conflict):
            table.commit([write])
    [new] = store(table, item("a"))
    assert table.get(old.key) == new


def test_due_lists_one_lane_and_shard_soonest_first_up_to_the_microsecond(table, clock):
    now = clock.now()
    assert shard_of("console:other") != shard_of(PERSON)
    on_time, overdue, *_ = store(
        table,
        item("a", lane=Lane.WORK, next_run_at=now),
        item("b", lane=Lane.WORK, next_run_at=now - HOUR),
        item("later", lane=Lane.WORK, next_run_at=now + timedelta(microseconds=1)),
        item("task", lane=Lane.TASKS, next_run_at=now),
        item("no time", lane=Lane.WORK),
        item("no lane", next_run_at=now),
        item("elsewhere", partition="console:other", lane=Lane.WORK, next_run_at=now),
    )
    assert due(table, now) == [
        Due(overdue.key, Lane.WORK, now - HOUR),
        Due(on_time.key, Lane.WORK, now),
    ]


def test_due_can_leave_out_all_up_to_a_moment(table, clock):
    now, soon = clock.now(), clock.now() + timedelta(microseconds=1)
    _, upcoming = store(
        table,
        item("now", lane=Lane.WORK, next_run_at=now),
        item("soon", lane=Lane.WORK, next_run_at=soon),
    )
    found = table.due(Lane.WORK, shard_of(PERSON), now + HOUR, now)
    assert list(found) == [Due(upcoming.key, Lane.WORK, soon)]


def test_an_item_leaves_the_index_when_it_stops_waiting(table, clock):
    [waiting] = store(table, item(lane=Lane.WORK, next_run_at=clock.now()))
    table.commit([Put(item(), waiting.version)])
    assert due(table, clock.now()) == []


def test_putting_off_moves_only_the_time_of_only_a_waiting_item(table, clock):
    later = clock.now() + HOUR
    waiting, done = store(table, item("a", lane=Lane.WORK, next_run_at=clock.now()), item("b"))
    for key in (waiting.key, done.key, Key(PERSON, "absent")):
        table.put_off(key, later)
    assert list(table.query(PERSON, "")) == [replace(waiting, next_run_at=later), done]
    assert due(table, later) == [Due(waiting.key, Lane.WORK, later)]


def test_adding_makes_a_counter_and_returns_all_its_totals(table, clock):
    assert table.add(COUNTER, {"calls": 1, "cost": 5}, clock.now() + HOUR) == {
        "calls": 1,
        "cost": 5,
    }
    assert table.add(COUNTER, {"cost": -7}, clock.now() + 2 * HOUR) == {"calls": 1, "cost": -2}
    found = table.get(COUNTER)
    assert (found.counts, found.expires_at) == ({"calls": 1, "cost": -2}, clock.now() + 2 * HOUR)


def test_adding_keeps_the_body_and_fences_off_a_stale_put(table, clock):
    [read] = store(table, item(COUNTER.sort, "mine", counts={"calls": 2}))
    assert table.add(COUNTER, {}, clock.now() + HOUR) == {"calls": 2}
    assert table.get(COUNTER).body == "mine"
    with pytest.raises(Conflict):
        table.commit([Put(item(COUNTER.sort), read.version)])


def test_an_expired_counter_starts_again(table, clock):
    table.add(COUNTER, {"calls": 9, "cost": 9}, clock.now() + HOUR)
    clock.advance(hours=1)
    assert table.add(COUNTER, {"calls": 1}, clock.now() + HOUR) == {"calls": 1}
    assert table.get(COUNTER).counts == {"calls": 1}
