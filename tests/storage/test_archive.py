import stat
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from tests.storage.items import item, store
from tickler.domain.lane import Lane
from tickler.storage.archive import ArchiveError, export_table, import_table
from tickler.storage.sqlite import SqliteTable
from tickler.storage.table import FORMAT, Put


def quietly(_):
    pass


def contents(table):
    return sorted(table.scan(), key=lambda found: found.key)


@pytest.fixture
def source(tmp_path, clock):
    soon = clock.now() + timedelta(microseconds=1)
    with closing(SqliteTable(tmp_path / "source.db", clock)) as table:
        store(
            table,
            item("corrupt", '{"cut sh'),
            item("empty", ""),
            item("job", "Grüße ⏰\r\n\u2028\x00", lane=Lane.WORK, next_run_at=soon),
            item("spend", counts={"cost": 2**60}, expires_at=clock.now() + timedelta(days=1)),
            *(item("user", partition=f"console:{n}") for n in range(19)),
        )
        yield table


@pytest.fixture
def file(source, tmp_path):
    export_table(source, tmp_path / "export.jsonl", quietly)
    return tmp_path / "export.jsonl"


def test_what_waits_is_imported_after_all_that_a_worker_would_look_for(tmp_path, sqlite, memory):
    waits = {"lane": Lane.WORK, "next_run_at": datetime(2027, 1, 1, tzinfo=UTC)}
    needs = {"out#": "run#a#", "run#a#": "job#", "job#": "user#"}
    for number in range(11):
        waiting = (item(f"{kind}{number}", **waits) for kind in needs)
        store(sqlite, *waiting, item(f"user#{number}"))
    export_table(sqlite, tmp_path / "export.jsonl", quietly)

    def nothing_is_an_orphan(_):
        present = {found.key.sort for found in memory.scan()}
        for kind, needed in needs.items():
            assert all(f"{needed}{n}" in present for n in range(11) if f"{kind}{n}" in present)

    assert import_table(memory, tmp_path / "export.jsonl", nothing_is_an_orphan).added == 44


def test_everything_moves_to_dynamodb_and_back_with_progress(source, file, dynamodb, sqlite):
    imported, exported = [], []
    assert import_table(dynamodb, file, imported.append) == (23, 0, 0)
    assert export_table(dynamodb, file, exported.append) == 23
    import_table(sqlite, file, quietly)
    assert contents(source) == contents(dynamodb) == contents(sqlite)
    assert (imported, exported) == ([10, 20, 23], list(range(1, 24)))


def test_importing_again_changes_nothing_and_rewinds_nothing(file, table):
    import_table(table, file, quietly)
    assert import_table(table, file, quietly) == (0, 23, 0)
    table.commit([Put(item("job", "moved on"), table.get(item("job").key).version)])
    before = contents(table)
    assert import_table(table, file, quietly) == (0, 22, 1)
    assert contents(table) == before


def test_an_interrupted_import_is_finished_by_running_it_again(source, file, sqlite):
    store(sqlite, *contents(source)[:13])
    assert import_table(sqlite, file, quietly) == (10, 13, 0)
    assert contents(sqlite) == contents(source)


def test_what_has_expired_since_the_export_is_not_counted_as_added(file, sqlite, clock):
    clock.advance(days=1)
    assert import_table(sqlite, file, quietly) == (22, 1, 0)
    assert import_table(sqlite, file, quietly) == (0, 23, 0)


def test_an_empty_table_makes_a_whole_file(sqlite, tmp_path):
    assert export_table(sqlite, tmp_path / "none", quietly) == 0
    assert import_table(sqlite, tmp_path / "none", quietly) == (0, 0, 0)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r", " \n\n"])
def test_a_file_saved_again_by_an_editor_is_read_as_it_was(source, file, sqlite, encoding, ending):
    file.write_bytes(file.read_text().strip().replace("\n", ending).encode(encoding))
    import_table(sqlite, file, quietly)
    assert contents(sqlite) == contents(source)


def test_a_file_cut_anywhere_is_refused_before_anything_is_written(file, sqlite):
    whole = file.read_bytes().strip()
    for length in (*range(1, len(whole), 37), len(whole) - 1, whole.rindex(b"\n")):
        file.write_bytes(cut := whole[:length])
        with pytest.raises(ArchiveError, match=rf"line {len(cut.splitlines())}\b"):
            import_table(sqlite, file, quietly)
    assert contents(sqlite) == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"tickler-export"', b'"other"', "line 1: this is not the header"),
        (b'export", "format": ', b'export", "format": 9', "line 1: the export is in format 9"),
        (b', "lane"', b'9, "new": 0, "lane"', f"line 23: the item is in format {FORMAT}9"),
        (b'"work"', b'"express"', "line 23: the item's lane is damaged"),
        (b".000001+00:00", b"", "line 23: the item's next_run_at is damaged"),
        (b"Gr", b"Gr\xfc", "line 23: the item's text is damaged"),
        (b'"job"', b'""', "line 23: Neither part of a key may be empty"),
        (b"Gr", b"x" * 410_000, "line 23: An item holds at most"),
        (b'"items": 23', b'"items": 24', "line 25: it should close 24 items, but follows 23"),
        (b'"items": 23}', b'"items": 23}\n{}', "line 26: there is more after"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_nothing_is_written(file, sqlite, old, new, message):
    file.write_bytes(file.read_bytes().replace(old, new))
    with pytest.raises(ArchiveError, match=message):
        import_table(sqlite, file, quietly)
    assert contents(sqlite) == []


@pytest.mark.parametrize(
    ("name", "message"),
    [("source.db", "not the header"), ("absent", "No such file"), (".", "not a regular file")],
)
def test_what_is_no_export_at_all_is_refused(source, sqlite, tmp_path, name, message):
    with pytest.raises(ArchiveError, match=message):
        import_table(sqlite, tmp_path / name, quietly)


def test_an_export_is_private(file):
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_an_interrupted_export_leaves_the_last_one_whole_and_no_litter(source, file):
    def interrupt(_):
        raise KeyboardInterrupt

    before = file.read_bytes(), set(file.parent.iterdir())
    with pytest.raises(KeyboardInterrupt):
        export_table(source, file, interrupt)
    assert (file.read_bytes(), set(file.parent.iterdir())) == before


@pytest.mark.parametrize(
    ("name", "message"), [("source.db", "left alone"), ("no/folder", "Cannot write .* No such")]
)
def test_an_export_to_the_wrong_place_is_refused(source, tmp_path, name, message):
    with pytest.raises(ArchiveError, match=message):
        export_table(source, tmp_path / name, quietly)
    assert len(contents(source)) == 23
