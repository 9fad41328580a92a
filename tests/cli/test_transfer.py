from pathlib import Path

import pytest


@pytest.fixture
def exported(cli):
    cli.run("say", "--from", "console:me", "remind me daily at 9am to take my pills 💊")
    cli.at("2027-01-04T09:00")
    cli.run("dispatch")
    assert "Exporting" in cli.run("export", "all.jsonl").stderr
    return Path("all.jsonl")


def records(path):
    return sorted(Path(path).read_text(encoding="utf-8").splitlines()[1:])


def test_everything_moves_to_dynamodb_and_back_whole(cli, exported, dynamodb):
    cli.run("import", str(exported), env=dynamodb)
    cli.run("export", "again.jsonl", env=dynamodb)
    cli.run("import", "again.jsonl", env={"TICKLER_DB": "new.db"})
    cli.run("export", "last.jsonl", env={"TICKLER_DB": "new.db"})

    assert records(exported) == records("again.jsonl") == records("last.jsonl")
    cli.at("2027-01-05T09:00")
    assert cli.run("dispatch", env=dynamodb).stdout.endswith("take my pills 💊\n")


def test_importing_again_changes_nothing_even_after_the_jobs_have_moved_on(cli, exported):
    assert cli.json("import", str(exported))["added"] == 0
    cli.at("2027-01-05T09:00")
    cli.run("dispatch")

    assert cli.json("import", str(exported))["added"] == 0
    assert cli.run("dispatch").stdout == ""


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[: len(text) // 2], "line"),
        (lambda text: "name,time\npills,9\n", "line 1"),
        (lambda text: text.replace('"format": 1', '"format": 7', 1), "format 7"),
    ],
)
def test_a_spoiled_file_is_refused_before_anything_is_written(
    cli, exported, monkeypatch, spoil, cause
):
    exported.write_text(spoil(exported.read_text(encoding="utf-8")), encoding="utf-8")
    monkeypatch.setenv("TICKLER_DB", "new.db")

    assert cause in cli.run("import", str(exported), status=1).stderr.lower()
    assert cli.json("export", "nothing.jsonl") == {"exported": 0}


def test_a_file_saved_again_on_windows_is_read_as_it_was(cli, exported, monkeypatch):
    jobs = cli.json("jobs", "list")
    exported.write_bytes(b"\xef\xbb\xbf" + exported.read_bytes().replace(b"\n", b"\r\n"))
    monkeypatch.setenv("TICKLER_DB", "new.db")

    cli.run("import", str(exported))

    assert cli.json("jobs", "list") == jobs


def test_what_a_running_installation_made_for_itself_is_no_conflict(cli, monkeypatch):
    monkeypatch.setenv("TICKLER_PUBLIC_URL", "https://tickler.example")
    for name in ("old", "new"):
        monkeypatch.setenv("TICKLER_DB", f"{name}.db")
        cli.run("say", "--from", f"console:{name}", "show my week")
        cli.run("dispatch")
        cli.run("export", f"{name}.jsonl")
    own = [line for line in records("new.jsonl") if '"partition": "system"' in line]

    result = cli.json("import", "old.jsonl")

    assert (len(own), result["unchanged"], result["kept"]) == (2, 2, 0)
    cli.run("export", "both.jsonl")
    assert set(own) < set(records("both.jsonl"))


def test_a_transfer_names_its_database_so_that_a_wrong_one_is_noticed(cli, exported, monkeypatch):
    monkeypatch.setenv("TICKLER_DB", "other.db")

    assert "records to other.db" in cli.run("import", str(exported)).stdout
    assert "records from other.db" in cli.run("export", "backup.jsonl").stdout
