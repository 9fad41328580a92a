import json
from datetime import datetime

import pytest
import time_machine
from click.testing import CliRunner

from tickler.cli import main


class Terminal:
    """Runs `tickler` in this process, on Monday 4 January 2027 at 08:00 in New York."""

    def __init__(self, traveller):
        self._traveller = traveller

    def run(self, *arguments, status=0, **options):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False, **options)
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments, status=0):
        return json.loads(self.run(*arguments, "--json", status=status).stdout)

    def create(self, schedule, prompt, user="console:me"):
        options = ("--user", user, "--schedule", schedule, "--prompt", prompt)
        return self.json("jobs", "create", *options)["id"]

    def at(self, moment):
        self._traveller.move_to(datetime.fromisoformat(f"{moment}-05:00").timestamp())


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TICKLER_DB", str(tmp_path / "tickler.db"))
    monkeypatch.setenv("TICKLER_TIMEZONE", "America/New_York")
    with time_machine.travel(0, tick=False) as traveller:
        terminal = Terminal(traveller)
        terminal.at("2027-01-04T08:00")
        yield terminal


@pytest.fixture
def dynamodb(deployed_stack):
    """The settings that point the CLI at a deployed stack's table."""
    yield {
        "TICKLER_DB": "",
        "TICKLER_TABLE": deployed_stack.stack.table_name,
        "AWS_ENDPOINT_URL": deployed_stack.url,
    }
    deployed_stack.empty()
