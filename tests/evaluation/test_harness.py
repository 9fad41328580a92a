"""The evaluation's own checks, at a scripted model. They say nothing of any real one."""

import pytest
from click.testing import CliRunner

from tests.evaluation.__main__ import main
from tests.evaluation.cases import CASES, on
from tests.evaluation.expectations import Case, State, faults
from tests.evaluation.harness import fresh_world, hold
from tests.fakes.anthropic import FakeAnthropic, calls, fails, says, together
from tests.fakes.scripts import creates

BINS = creates("Bins", "at 7pm", "reminder")


def case_with(words):
    [case] = [case for case in CASES if words in case.says[0]]
    return case


def play(case, steps):
    with fresh_world() as world:
        steps = [step(world.jobs()) if callable(step) else step for step in steps]
        world.model.script(*[says("Go on?")] * (len(case.says) - 1), together(*steps))
        world.model.always(says("I see."))
        return hold(case, world)


@pytest.fixture(scope="module")
def untouched():
    with fresh_world() as world:
        return State.of(world)


def test_there_are_at_least_40_different_conversations():
    assert len({case.says for case in CASES}) == len(CASES) >= 40


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.says[0][:40])
def test_each_reaches_the_model_and_passes_with_the_right_calls(case):
    assert play(case, case.reference).faults == []


def test_doing_nothing_passes_only_where_nothing_should_change(untouched):
    passed = [case for case in CASES if not faults(case, untouched, untouched)]

    assert passed == [case for case in CASES if not case.needs_a_change]


@pytest.mark.parametrize(
    ("words", "steps", "fault"),
    [
        ("the bins", [], "no job was made"),
        ("the bins", [creates("Bins", "tomorrow at 7am", "reminder")], "next is"),
        ("the bins", [creates("Bins", "daily at 7pm", "reminder")], "next is"),
        ("the bins", [creates("Bins", "at 7pm", "task")], "kind is"),
        ("the bins", [creates("Dishes", "at 7pm", "reminder")], "prompt is"),
        ("the bins", [BINS, creates("Bins!", "at 7pm", "reminder")], "should not have been made"),
        ("the bins", [BINS, on("pills", "delete_scheduled_job")], "status is 'deleted'"),
        ("the bins", [BINS, calls("set_user_config", name="Bin")], "name is"),
        ("working from home", [on("tram", "delete_scheduled_job")], "status is 'deleted'"),
        ("a bad idea", [on("pills", "delete_scheduled_job")], "status is 'deleted'"),
    ],
)
def test_a_wrong_script_fails_and_says_why(words, steps, fault):
    assert fault in " ".join(play(case_with(words), steps).faults)


def test_an_outage_passes_nothing():
    with fresh_world() as world:
        world.model.always(fails(529))

        assert hold(case_with("a bad idea"), world).faults == ["the model did not answer"]


def test_a_message_that_a_command_answers_does_not_count():
    assert play(Case(("list",), ()), []).faults == ["'list' was answered without the model"]


def test_the_command_asks_the_configured_model_and_reports_the_share(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with FakeAnthropic() as model:
        model.always(says("I see."))
        settings = {"ANTHROPIC_API_KEY": model.KEY, "ANTHROPIC_BASE_URL": model.url}
        settings["TICKLER_MODEL"] = "claude-opus-5-6"

        report = CliRunner().invoke(main, ["--only", "get rid of"], env=settings).output

    assert "FAIL  I bought a car" in report and "pass  get rid of the yoga one" in report
    assert "claude-opus-5-6: 1 of 2 (50%) ended in the right stored state" in report
    assert {request["model"] for request in model.requests} == {"claude-opus-5-6"}


def test_the_command_gives_no_score_without_a_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    result = CliRunner().invoke(main)

    assert result.exit_code == 1 and "Set ANTHROPIC_API_KEY" in result.output
