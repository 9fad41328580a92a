from pathlib import Path

import pytest

from tickler.settings import Settings

SAVED = "# Where I live\nTICKLER_TIMEZONE=Asia/Tokyo\nTICKLER_ALLOW=+14155550100\n"


def zone(cli):
    return cli.json("when", "9am")["timezone"]


@pytest.mark.parametrize(
    "content",
    [
        SAVED.encode(),
        SAVED.encode("utf-16"),
        SAVED.replace("\n", "\r\n").encode("utf-8-sig"),
        b"\xef\xbb\xbfTICKLER_TIMEZONE=Asia/Tokyo",
        "# Zürich no more\nTICKLER_TIMEZONE=Asia/Tokyo".encode("cp1252"),
        b'export TICKLER_TIMEZONE = "asia/tokyo"  # for now',
        "tickler_timezone=“Asia/Tokyo” ".encode(),
    ],
)
def test_dotenv_is_read_however_it_was_saved(cli, monkeypatch, content):
    monkeypatch.delenv("TICKLER_TIMEZONE")
    Path(".env").write_bytes(content)

    assert zone(cli) == "Asia/Tokyo"


def test_the_environment_wins_over_dotenv_unless_it_is_empty(cli, monkeypatch):
    Path(".env").write_text(SAVED)
    assert zone(cli) == "America/New_York"

    monkeypatch.setenv("TICKLER_TIMEZONE", "")
    assert zone(cli) == "Asia/Tokyo"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ANTHROPIC_API_KEY: sk-secret", "line 5"),
        ("sk-secret", "line 5"),
        ("TICKLER_TIMEZON=sk-secret", "TICKLER_TIMEZONE"),
    ],
)
def test_a_malformed_line_of_dotenv_is_named_and_not_shown(cli, line, cause):
    Path(".env").write_text(f"{SAVED}\n{line}\n")

    error = cli.run("jobs", "list", status=1).stderr

    assert cause in error
    assert "sk-secret" not in error


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TICKLER_TIMEZONE", "Mars/Olympus"),
        ("TICKLER_PUBLIC_URL", "tickler.example"),
        ("TICKLER_ALLOW", "415-555-0100"),
        ("TICKLER_DAILY_CAP", "lots"),
        ("TICKLER_MIN_TASK_MINUTES", "0"),
        ("TICKLER_MCP", "{not json"),
        ("TICKLER_TABLE", "as-well-as-sqlite"),
        ("TWILIO_SMS_FROM", "my phone"),
        ("ANTHROPIC_API_KEY", "sk-two words"),
    ],
)
@pytest.mark.parametrize("command", [("serve", "--port", "0"), ("jobs", "list")])
def test_a_malformed_setting_is_named_at_start_up(cli, monkeypatch, command, name, value):
    monkeypatch.setenv(name, value)

    error = cli.run(*command, status=1).stderr

    assert name in error
    assert "sk-two" not in error


def test_a_database_that_is_some_other_file_is_refused_and_left_alone(cli):
    Path("tickler.db").write_text("my diary " * 100)

    assert "tickler.db" in cli.run("jobs", "list", status=1).stderr
    assert Path("tickler.db").read_text() == "my diary " * 100


def test_secrets_are_stored_encrypted_and_read_back_as_settings(cli, deployed_stack, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", deployed_stack.url)
    monkeypatch.setenv("TICKLER_SECRETS_PATH", "/from-the-cli")
    monkeypatch.delenv("TICKLER_TIMEZONE")

    cli.run("secrets", "set", "TICKLER_TIMEZONE", input="Asia/Tokyo\n")

    stored = deployed_stack.stack.client("ssm").get_parameter(Name="/from-the-cli/TICKLER_TIMEZONE")
    assert stored["Parameter"]["Type"] == "SecureString"
    assert zone(cli) == "Asia/Tokyo"
    assert "not a setting" in cli.run("secrets", "set", "PASSWORD", "x", status=1).stderr
    deployed_stack.empty()


def test_every_setting_is_documented():
    page = (Path(__file__).parents[2] / "docs/reference.md").read_text()

    assert [name for name in Settings.names() if f"`{name}`" not in page] == []
