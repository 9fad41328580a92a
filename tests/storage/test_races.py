"""Competing writers, on two connections to one SQLite file and on ministack."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest

from tests.fakes.aws import ministack
from tests.storage.items import PERSON, item, store
from tickler.storage.dynamodb import DynamoTable
from tickler.storage.sqlite import SqliteTable
from tickler.storage.table import Conflict, Key, Put

THREADS = 8


@pytest.fixture(scope="module")
def stack():
    with ministack() as made:
        yield made


@pytest.fixture(params=["sqlite", "dynamodb"])
def tables(request, tmp_path, clock):
    if request.param == "dynamodb":
        stack = request.getfixturevalue("stack")
        yield [DynamoTable(stack.table_name, clock, stack.client("dynamodb"))] * 2
    else:
        path = tmp_path / "tickler.db"
        with closing(SqliteTable(path, clock)) as one, closing(SqliteTable(path, clock)) as other:
            yield [one, other]


def race(tables, attempt):
    start = threading.Barrier(THREADS)

    def run(n):
        start.wait()
        try:
            return attempt(tables[n % 2], n)
        except Conflict:
            return None

    with ThreadPoolExecutor(THREADS) as threads:
        return [result for result in threads.map(run, range(THREADS)) if result]


@pytest.mark.parametrize("runs_each", [0, 1], ids=["lone write", "transaction"])
def test_one_claim_wins_and_the_losers_write_nothing(tables, runs_each):
    partition = f"console:{runs_each}"
    [job] = store(tables[0], item("job", partition=partition))
    runs = []

    def claim(table, n):
        claimed = item("job", partition=partition)
        opened = [item(f"run#{job.version}#{n}", partition=partition)] * runs_each
        table.commit([*(Put(run, None) for run in opened), Put(claimed, job.version)])
        runs.extend(opened)
        return claimed

    for _ in range(10):
        [job] = race(tables, claim)
        assert tables[1].get(job.key) == job
    assert list(tables[1].query(partition, "run#")) == sorted(runs, key=lambda run: run.key)


def test_no_addition_is_lost_even_as_a_counter_starts_again(tables, clock):
    def add(table, _):
        return table.add(Key(PERSON, "spend"), {"n": 1}, clock.now() + timedelta(hours=1))["n"]

    for _ in range(4):
        assert sorted(race(tables, add)) == list(range(1, THREADS + 1))
        clock.advance(hours=1)
