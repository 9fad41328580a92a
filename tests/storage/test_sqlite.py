import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from datetime import timedelta

import pytest

from tests.storage.items import PERSON, item, store
from tickler.domain.lane import Lane
from tickler.storage.sqlite import SqliteTable
from tickler.storage.table import Delete, Key, StorageError, shard_of

OPEN_IN_ANOTHER_PROCESS = """
import os, resource, sys
from datetime import timedelta
from pathlib import Path
from tickler.clock import SystemClock
from tickler.storage.sqlite import SqliteTable
from tickler.storage.table import Item, Key, Put, StorageError
print("ready", flush=True)
sys.stdin.readline()
table = SqliteTable(Path(sys.argv[1]), clock := SystemClock())
"""


def run_together(path, script, processes=1):
    command = [sys.executable, "-c", OPEN_IN_ANOTHER_PROCESS + script, path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    started = [subprocess.Popen(command, **pipes) for _ in range(processes)]
    for process in started:
        process.stdout.readline()
    for process in started:
        print(file=process.stdin, flush=True)
    return [process.communicate()[0].strip() for process in started]


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def test_the_folders_are_made_and_every_file_is_private(tmp_path, clock):
    folder = tmp_path / "my data?" / "#tickler"
    with closing(SqliteTable(folder / "t.db", clock)):
        modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in folder.iterdir()}
    assert modes == {"t.db": 0o600, "t.db-wal": 0o600, "t.db-shm": 0o600}


def test_a_commit_outlives_a_killed_process_that_never_imported_boto3(tmp_path, clock):
    script = """
table.commit([Put(Item(Key("p", "s"), "v", "kept"), None)])
print("boto3" in sys.modules, flush=True)
os.kill(os.getpid(), 9)
"""
    assert run_together(tmp_path / "t.db", script) == ["False"]
    with closing(SqliteTable(tmp_path / "t.db", clock)) as table:
        assert table.get(Key("p", "s")).body == "kept"


def test_processes_that_start_together_on_a_new_file_share_it(tmp_path):
    script = """
for _ in range(20):
    print(table.add(Key("p", "s"), {"n": 1}, clock.now() + timedelta(days=1))["n"])
"""
    totals = " ".join(run_together(tmp_path / "t.db", script, processes=4)).split()
    assert sorted(map(int, totals)) == list(range(1, 81))


def test_a_file_that_cannot_grow_says_so_and_works_again_with_room(tmp_path):
    script = """
write = [Put(Item(Key("p", "s"), "v", "x" * 300_000), None)]
room = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, room[1]))
try:
    table.commit(write)
except StorageError as error:
    print(error, table.get(Key("p", "s")))
resource.setrlimit(resource.RLIMIT_FSIZE, room)
table.commit(write)
print(len(table.get(Key("p", "s")).body))
"""
    [output] = run_together(tmp_path / "t.db", script)
    assert "the disk is full" in output
    assert output.split()[-2:] == ["None", "300000"]


def test_a_newer_schema_is_refused_by_name(sqlite, tmp_path, clock):
    execute(tmp_path / "tickler.db", "PRAGMA user_version = 2")
    with pytest.raises(StorageError, match=r"newer Tickler wrote it \(schema 2"):
        SqliteTable(tmp_path / "tickler.db", clock)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: execute(path, "CREATE TABLE items (x)"), "another program's database"),
        (lambda path: path.write_text("milk, eggs\n" * 50), "not a Tickler database"),
    ],
)
def test_a_foreign_file_is_refused_and_left_untouched(tmp_path, clock, make, cause):
    make(path := tmp_path / "theirs")
    before = path.read_bytes()
    with pytest.raises(StorageError, match=f"theirs: .*{cause}"):
        SqliteTable(path, clock)
    assert path.read_bytes() == before


def test_a_path_that_cannot_be_a_file_is_named(tmp_path, clock):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match="cannot be opened as a file"):
        SqliteTable(tmp_path, clock)
    with pytest.raises(StorageError, match="Not a directory"):
        SqliteTable(tmp_path / "file" / "t.db", clock)


def test_a_damaged_file_is_called_damaged(sqlite, tmp_path, clock):
    store(sqlite, *(item(f"job#{n}", "x" * 500) for n in range(100)))
    sqlite.close()
    path = tmp_path / "tickler.db"
    path.write_bytes(path.read_bytes()[:20_000])
    with pytest.raises(StorageError, match="damaged"):
        list(SqliteTable(path, clock).scan())


@pytest.mark.parametrize(
    "damage",
    ["body = CAST(x'ff' AS TEXT)", "lane = 'express'", "counts = '['", "next_run_at = -1e30"],
)
def test_a_malformed_row_spoils_only_itself(sqlite, tmp_path, clock, damage):
    _, good = store(sqlite, *(item(s, lane=Lane.WORK, next_run_at=clock.now()) for s in "ab"))
    execute(tmp_path / "tickler.db", f"UPDATE items SET {damage} WHERE sk = 'a'")
    spoilt, found = sqlite.query(PERSON, "")
    assert spoilt.body.startswith("unreadable")
    assert found == good
    assert list(sqlite.due(Lane.WORK, shard_of(PERSON), clock.now()))[-1].key == good.key


def test_what_is_due_can_be_changed_while_it_is_listed(sqlite, clock):
    store(sqlite, *(item(f"job#{n}", lane=Lane.WORK, next_run_at=clock.now()) for n in range(210)))
    for entry in sqlite.due(Lane.WORK, shard_of(PERSON), clock.now()):
        sqlite.commit([Delete(entry.key)])
    assert list(sqlite.scan()) == []


def test_purging_removes_only_what_has_expired(sqlite, tmp_path, clock):
    soon = clock.now() + timedelta(seconds=1)
    store(sqlite, item("old", expires_at=clock.now()), item("soon", expires_at=soon), item("ever"))
    assert sqlite.purge_expired() == 1
    assert execute(tmp_path / "tickler.db", "SELECT sk FROM items") == [("ever",), ("soon",)]
