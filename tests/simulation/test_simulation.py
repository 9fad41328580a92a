"""Short runs. Each is a process of its own, so that its seed decides everything."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest

import tickler
from tests.simulation import mutants
from tests.simulation.faults import CHANCES
from tests.simulation.oracle import commands

HERE = Path(__file__).parent


def simulate(**options):
    arguments = [f"--{name}={value}" for name, value in options.items()]
    command = [sys.executable, "-m", "tests.simulation", "--due-times=0", *arguments]
    result = subprocess.run(command, cwd=HERE.parents[1], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.slow
def test_nothing_is_lost_repeated_or_misdirected_whatever_goes_wrong():
    report = simulate(seed=1, people=12, pairs=0, days=7, severity=8, hourly=0.1)

    assert report["faults"].keys() == {*CHANCES, "outage", "provider outage"}
    kinds = {kind.__name__ for kind in commands.Command.__subclasses__()} - {"ContactCommand"}
    seen = {kind for kind, count in report["seen"].items() if count}
    assert seen == {*kinds, "Done", "marked repeats"}
    schedules = {
        "Once",
        "OnTheClock",
        "Weekly",
        "Taper",
        "Cycle",
        "Warned",
        "DaysAfter",
        "HoursAfter",
    }
    assert report["kinds"].keys() == schedules
    outcomes = report["outcomes"]
    assert outcomes["sent"] + outcomes["delivered"] > 0.75 * sum(outcomes.values())


def test_a_carer_hears_all_that_was_agreed_and_no_more_whatever_goes_wrong():
    seen = simulate(seed=1, people=0, pairs=2, days=3, severity=8)["seen"]

    said = ("Join", "SetForOther", "Agree", "Share", "Confirm", "StopTelling", "Remove")
    assert all(seen.get(kind) for kind in (*said, "alerts", "follow-ups", "marked repeats"))


@pytest.mark.slow
def test_a_seed_gives_the_same_run_again():
    options = {"people": 2, "pairs": 1, "days": 1, "severity": 10}
    assert simulate(seed=2, **options) == simulate(seed=2, **options)


def test_the_oracle_imports_only_itself_and_the_standard_library():
    trees = [ast.parse(file.read_bytes()) for file in HERE.glob("oracle/*.py")]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    names = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    names |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    outside = {name for name in names if not name.startswith("tests.simulation.oracle")}
    assert outside and outside <= sys.stdlib_module_names


def test_each_guard_that_the_mutants_remove_is_still_there():
    for mutant in mutants.MUTANTS:
        source = Path(tickler.__file__).parent / mutant.file
        assert source.read_text(encoding="utf-8").count(mutant.code) == 1, mutant.guard
