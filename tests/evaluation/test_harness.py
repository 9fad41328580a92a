"""The evaluation's own checks, at a scripted model. They say nothing of any real one."""

import json

import pytest
from click.testing import CliRunner

from tests.evaluation.__main__ import main
from tests.evaluation.cases import CASES, on
from tests.evaluation.expectations import Case, State, faults
from tests.evaluation.harness import fresh_world, hold
from tests.evaluation.judge import INSTRUCTION, Judge
from tests.fakes.anthropic import FakeAnthropic, calls, fails, says
from tests.fakes.scripts import creates
from tickler.agent.model import Model

BINS = creates("Bins", "at 7pm", "reminder")


def case_with(words):
    [case] = [case for case in CASES if words in case.says[0]]
    return case


def play(case, steps):
    with fresh_world() as world:

        def turn(step):
            return (lambda _: step(world.jobs())) if callable(step) else step

        world.model.script(*map(turn, steps))
        world.model.always(says("I see."))
        return hold(case, world)


@pytest.fixture(scope="module")
def untouched():
    with fresh_world() as world:
        return State.of(world)


def test_there_are_at_least_40_different_conversations():
    assert len({case.says for case in CASES}) == len(CASES) >= 40


@pytest.mark.slow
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
    assert play(Case(("list",), ()), []).faults == ["it was answered without the model"]


def test_the_judge_is_shown_what_was_said_beside_what_was_stored():
    case = case_with("had my tablets")

    evidence = play(case, [says("No, take them now.")]).evidence

    assert evidence["conversation"] == [
        {"at": "01-04 11:00", "person": case.says[0], "reply": "No, take them now."}
    ]
    assert evidence["must_tell"] == case.tells
    assert {"at": "01-04 09:04", "person": "done"}.items() <= evidence["earlier"][-2].items()
    assert "take my pills" in json.dumps(evidence["stored_after"])


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (says("**RIGHT**"), None),
        (says("WRONG: it is paused."), "it is paused."),
        (says("WRONG"), "the judge gave no reason"),
        (says("RIGHT, but it is paused."), "no verdict: the judge's answer could not be read"),
        (fails(529), "no verdict: the model is overloaded"),
    ],
)
def test_only_a_plain_verdict_of_right_passes_a_reply(answer, fault):
    with FakeAnthropic() as model:
        model.script(answer)

        assert Judge(Model("claude-opus-5-6", model.KEY, model.url)).fault({}) == fault


def evaluate(judges, *arguments):
    """Run the command at a model that changes nothing, and always says the same."""

    def answer(request):
        is_to_judge = request.get("system") == INSTRUCTION
        return says(judges(request["messages"][0]["content"]) if is_to_judge else "I see.")

    with FakeAnthropic() as model:
        model.always(answer)
        settings = {"ANTHROPIC_API_KEY": model.KEY, "ANTHROPIC_BASE_URL": model.url}
        settings["TICKLER_MODEL"] = "claude-opus-5-6"
        return CliRunner().invoke(main, arguments, env=settings), model.requests


def test_the_command_asks_the_configured_models_and_reports_each_share(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def judges(evidence):
        return "WRONG: no answer." if "Yes, your" in evidence or "yoga" in evidence else "RIGHT"

    result, requests = evaluate(judges, "--only", "get rid of", "--judge", "claude-fable-5-2")

    assert "FAIL  I bought a car" in result.output
    assert "FAIL  get rid of the yoga one\n        no answer." in result.output
    assert result.output.endswith(
        "  stored state right in 1 of 2 (50%)\n"
        "  reply right in 1 of 2 (50%)\n"
        "  both right in 0 of 2 (0%)\n"
    )
    assert {(each["model"], each.get("system") == INSTRUCTION) for each in requests} == {
        ("claude-opus-5-6", False),
        ("claude-fable-5-2", True),
    }


@pytest.mark.parametrize("verdict", ["RIGHT", "WRONG"])
def test_a_judge_that_always_says_the_same_gives_no_score(tmp_path, monkeypatch, verdict):
    monkeypatch.chdir(tmp_path)

    result, _ = evaluate(lambda _: verdict)

    assert result.exit_code == 1 and "cannot tell a true reply" in result.output


def test_the_command_gives_no_score_without_a_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    result = CliRunner().invoke(main)

    assert result.exit_code == 1 and "Set ANTHROPIC_API_KEY" in result.output
