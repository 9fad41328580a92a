"""Commits that share a flush to disk each succeed or fail on their own."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from datetime import timedelta

import pytest

from tests.storage.items import PERSON, item, store
from tickler.domain.incoming import Seen
from tickler.storage.inline import InlineQueue
from tickler.storage.sqlite import SqliteTable
from tickler.storage.store import Store
from tickler.storage.table import MAX_ITEM_BYTES, Check, Conflict, Delete, Put, TooLarge


def kinds(errors):
    return [error and type(error) for error in errors]


def stored(table):
    return {each.key.sort: each.body for each in table.scan()}


def test_a_refused_commit_writes_nothing_and_stops_no_other(sqlite):
    errors = sqlite.commit_each(
        [
            [Put(item("a", "first"), None)],
            [Put(item("b"), None), Put(item("c"), "a version that is not there")],
            [Put(item("d", "x" * MAX_ITEM_BYTES), None)],
            [Put(item("b", "last"), None)],
        ]
    )

    assert kinds(errors) == [None, Conflict, TooLarge, None]
    assert stored(sqlite) == {"a": "first", "b": "last"}


@pytest.mark.parametrize(
    "second",
    [
        lambda job: Put(item("job", "second"), job.version),
        lambda job: Check(job.key, job.version),
        lambda job: Delete(job.key, job.version),
    ],
    ids=["put", "check", "delete"],
)
def test_a_commit_conflicts_with_an_earlier_one_of_its_group(sqlite, second):
    [job] = store(sqlite, item("job"))

    errors = sqlite.commit_each(
        [[Put(item("job", "muted"), job.version)], [second(job), Put(item("run"), None)]]
    )

    assert kinds(errors) == [None, Conflict]
    assert stored(sqlite) == {"job": "muted"}


def test_a_check_holds_up_no_later_commit_and_a_plain_delete_has_the_last_word(sqlite):
    [job] = store(sqlite, item("job"))

    errors = sqlite.commit_each(
        [[Check(job.key, job.version)], [Put(item("job"), job.version)], [Delete(job.key)]]
    )

    assert errors == [None, None, None]
    assert stored(sqlite) == {}


def test_a_group_may_hold_more_than_one_statement_takes(sqlite):
    commits = [[Put(item(f"{n}#{m}"), None) for m in range(100)] for n in range(40)]
    store(sqlite, item("39#99"))

    assert kinds(sqlite.commit_each(commits)) == [None] * 39 + [Conflict]
    assert len(stored(sqlite)) == 3901


class WatchedTable(SqliteTable):
    """Holds its first group up until told to go on, and notes the size of each."""

    def __init__(self, path, clock):
        super().__init__(path, clock)
        self.groups, self.go_on = [], threading.Event()

    def commit_each(self, commits):
        self.go_on.wait()
        self.groups.append(len(commits))
        return super().commit_each(commits)


@pytest.mark.parametrize("brief", [True, False])
def test_work_that_fails_is_raised_in_its_own_thread_and_the_rest_share_flushes(
    tmp_path, clock, brief
):
    everyone_has_come = threading.Barrier(21)

    def transact(number):
        def work(unit):
            unit.add(Seen(owner=PERSON, id=str(number)))
            return 100 // (number % 5)

        everyone_has_come.wait()
        return records.transact(work, brief=brief)

    with closing(WatchedTable(tmp_path / "t.db", clock)) as table, ThreadPoolExecutor(20) as pool:
        records = Store(table, InlineQueue(clock), clock, timedelta(0))
        results = [pool.submit(transact, number) for number in range(20)]
        everyone_has_come.wait()
        threading.Timer(0.2, table.go_on.set).start()

        assert [type(each.exception()) for each in results[::5]] == [ZeroDivisionError] * 4
        assert [each.result() for each in results[1:5]] == [100, 50, 33, 25]
        wait(results)
        assert set(stored(table)) == {f"seen#{n}" for n in range(20) if n % 5}
    assert len(table.groups) < sum(table.groups) == 16
