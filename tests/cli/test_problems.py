"""What the operator is told of a database in trouble, and what becomes of their backup."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tickler.clock import SystemClock
from tickler.storage.archive import export_table
from tickler.storage.sqlite import SqliteTable
from tickler.storage.table import StorageError

DATABASE, BACKUP = Path("tickler.db"), Path("nightly.jsonl")


def execute(statement):
    with closing(sqlite3.connect(DATABASE, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def overwrite(offset, data):
    """Change the file as a failing disk would. It is a new file, so no open connection hides it."""
    execute("PRAGMA wal_checkpoint(TRUNCATE)")
    content = bytearray(DATABASE.read_bytes())
    content[offset : offset + len(data)] = data
    for file in Path().glob(f"{DATABASE}*"):
        file.unlink()
    DATABASE.write_bytes(content)


def damage_a_person():
    execute("UPDATE items SET body = '{' WHERE pk = 'console:ann' AND sk = 'user#'")


def empty_the_index_of_due_times():
    """Every query still succeeds, and finds nothing due."""
    [(page,)] = execute("SELECT rootpage FROM sqlite_master WHERE name = 'next_run_at'")
    overwrite((page - 1) * 4096 + 3, b"\0\0")


def garble_the_rows():
    overwrite(4096, b"\xff" * 4096)


def mark_read_only_in_the_header():
    """SQLite then refuses to write, even for root."""
    overwrite(18, b"\3")


def fall_behind(cli):
    cli.at("2027-01-04T08:59")
    cli.run("dispatch")
    cli.at("2027-01-04T09:02")


@pytest.fixture
def used(cli):
    cli.create("daily at 9am", "take my pills", "console:ann")
    cli.create("daily at 9am", "stretch", "console:bob")
    return cli


def failing(cli):
    return {
        each["check"]: each["detail"] for each in cli.json("doctor", status=1) if not each["ok"]
    }


def test_a_sound_database_has_no_problems(used):
    assert used.json("status", "--check")["problems"] == []
    assert all(each["ok"] for each in used.json("doctor"))


@pytest.mark.parametrize(
    ("spoil", "check", "words"),
    [
        (
            lambda cli: damage_a_person(),
            "records",
            "1 damaged, or from a newer Tickler: user# of console:ann.",
        ),
        (
            fall_behind,
            "backlog",
            "2 overdue, the oldest since 2027-01-04T14:00",
        ),
        (lambda cli: DATABASE.chmod(0o400), "table", "tickler.db is read-only"),
        (lambda cli: mark_read_only_in_the_header(), "table", "read-only"),
    ],
)
def test_status_and_doctor_both_say_what_is_wrong(used, spoil, check, words):
    spoil(used)

    [problem] = used.json("status", "--check", status=1)["problems"]

    assert words in problem["detail"]
    assert failing(used) == {check: problem["detail"]}
    assert words in used.run("status").stdout


def test_a_backlog_while_tickler_is_stopped_is_named_but_is_no_fault_of_the_set_up(used):
    used.at("2027-01-04T09:02")

    assert "Tickler is not running" in used.run("status", "--check", status=1).stdout
    assert "backlog: 2 overdue" in used.run("doctor").stdout


@pytest.mark.parametrize("corrupt", [empty_the_index_of_due_times, garble_the_rows])
def test_a_corrupt_file_fails_status_and_doctor(used, corrupt):
    corrupt()

    assert "it is damaged" in used.run("status", status=1).stderr
    assert "it is damaged" in failing(used)["table"]


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("jobs list --json", 0, "[]"),
        ("users list", 0, "Nobody."),
        ("usage", 0, "Since"),
        ("status", 0, "There is no database"),
        ("status --check", 1, "There is no database"),
        ("doctor", 0, "There is no database"),
        ("export all.jsonl", 1, "There is no database"),
        ("jobs show --id bcdfgh", 1, "not found"),
        ("jobs why --id bcdfgh", 1, "not found"),
        ("jobs runs --id bcdfgh", 1, "not found"),
        ("users connections --user console:me", 1, "not a user"),
    ],
)
def test_a_command_that_only_reads_creates_no_database(cli, command, status, words):
    result = cli.run(*command.split(), status=status, env={"TICKLER_DB": "new/typo.db"})

    assert words in result.output
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("spoil", "database", "words"),
    [
        (lambda: None, "typo.db", "no database at typo.db"),
        (lambda: Path("typo.db").touch(), "typo.db", "no database at typo.db"),
        (lambda: execute("DELETE FROM items"), "tickler.db", "holds nobody"),
        (empty_the_index_of_due_times, "tickler.db", "it is damaged"),
        (garble_the_rows, "tickler.db", "it is damaged"),
        (damage_a_person, "tickler.db", "good copy of a record"),
    ],
)
def test_a_good_backup_is_never_replaced_by_a_bad_one(used, spoil, database, words):
    used.run("export", str(BACKUP))
    good = BACKUP.read_bytes()
    spoil()

    assert words in used.run("export", str(BACKUP), status=1, env={"TICKLER_DB": database}).stderr
    assert BACKUP.read_bytes() == good
    assert list(Path().glob("*.part")) == []


def test_a_damaged_record_can_be_exported_to_a_new_file_night_after_night(used):
    damage_a_person()

    assert [used.json("export", str(BACKUP))["exported"] for _ in range(2)] == [4, 4]


def test_an_export_that_fails_half_way_leaves_the_backup(used):
    used.run("export", str(BACKUP))
    good = BACKUP.read_bytes()

    with closing(SqliteTable(DATABASE, SystemClock())) as table, pytest.raises(StorageError):
        export_table(table, BACKUP, lambda count: count == 2 and table.file.run("fail"))

    assert BACKUP.read_bytes() == good


def test_an_export_is_of_one_moment_while_reminders_are_being_sent(used, monkeypatch):
    monkeypatch.setattr("tickler.storage.sqlite.PAGE_ROWS", 1)
    used.at("2027-01-04T09:00")
    sent = []

    def send_meanwhile(count):
        if count == 1:
            sent.append(used.run("dispatch").stdout)

    with closing(SqliteTable(DATABASE, SystemClock())) as table:
        export_table(table, BACKUP, send_meanwhile)

    assert "take my pills" in sent[0]
    items = [json.loads(line) for line in BACKUP.read_text().splitlines()[1:-1]]
    assert [item["sort"].partition("#")[0] for item in items] == ["job", "user"] * 2
