import threading
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.fakes.anthropic import (
    all_text,
    calls,
    fails,
    says,
    searches,
    stops,
    together,
    tool_results,
)
from tickler.agent.loop import Answer, Limits, Message, ToolLoop
from tickler.agent.model import ModelError
from tickler.agent.tool import Tool, ToolError
from tickler.agent.toolbox import MAX_RESULT_CHARACTERS, WebSearch

LIMITS = Limits(steps=5, tokens=100_000, time=timedelta(minutes=1))


class Muted(Exception):
    pass


@pytest.fixture
def notes():
    return []


@pytest.fixture
def run(fake, model, meter, clock, notes):
    def note(text: str) -> str:
        """Write a note."""
        notes.append(text)
        return f"Noted {text}"

    def finish(sure: bool) -> str:
        """Stop here."""
        if not sure:
            raise ToolError("Not yet.")
        return "Finished"

    def run(*more_tools, messages=None, web_search=None, **limits):
        return ToolLoop(
            model,
            system="Be brief.",
            messages=[Message("user", "Hello")] if messages is None else messages,
            tools=[Tool.of(note), Tool.of(finish, ends_loop=True), *more_tools],
            limits=replace(LIMITS, **limits),
            meter=meter,
            clock=clock,
            web_search=web_search,
        ).run()

    yield run
    assert fake.refused == []


def reader(read):
    return Tool("read", "Read something.", {"type": "object"}, lambda _: read())


def raising(error):
    def read():
        raise error

    return reader(read)


def test_a_plain_answer_is_returned_and_charged(fake, run, meter):
    fake.script(says("Hi.").using(input_tokens=1000, output_tokens=100))
    assert run() == Answer("Hi.", (), None)
    assert meter.charges == [3000]


@pytest.mark.parametrize("stop_reason", ["end_turn", "stop_sequence", "tool_use"])
def test_an_answer_may_be_empty(fake, run, stop_reason):
    fake.script(stops(stop_reason))
    assert run().text == ""


def test_tools_run_in_order_and_the_model_sees_their_results(fake, run, notes, meter):
    first = together(says("One moment."), calls("note", text="a"), calls("note", text="b"))
    fake.script(first, calls("note", text="c"), says("Done."))
    assert run().text == "Done."
    assert notes == ["a", "b", "c"]
    assert tool_results(fake.requests[-1]) == ["Noted a", "Noted b", "Noted c"]
    assert (meter.checks, len(meter.charges)) == (6, 3)


def test_the_stable_part_of_the_prompt_is_marked_for_the_cache(fake, run):
    fake.script(says("Hi."))
    run()
    assert fake.requests[0]["system"][-1]["cache_control"] == {"type": "ephemeral"}


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (calls("nonesuch"), "No such tool. The tools are: note, finish."),
        (calls("note", txt="a"), "Bad arguments. text: Field required"),
        (calls("finish", sure=False), "Not yet."),
    ],
)
def test_a_failed_call_goes_back_to_the_model_as_an_error(fake, run, call, told):
    fake.script(call, says("Sorry."))
    assert run() == Answer("Sorry.", (), None)
    [result] = fake.requests[1]["messages"][-1]["content"]
    assert result["is_error"]
    assert result["content"].startswith(told)


def test_a_bug_in_a_tool_is_not_hidden(fake, run):
    fake.script(calls("read"))
    with pytest.raises(KeyError):
        run(raising(KeyError()))


def test_a_long_result_is_cut_and_says_so(fake, run):
    fake.script(calls("read"), says("Done."))
    run(reader(lambda: "x" * (MAX_RESULT_CHARACTERS + 500)))
    [result] = tool_results(fake.requests[1])
    assert result == "x" * MAX_RESULT_CHARACTERS + "\n[Cut here: 500 more characters.]"


@pytest.mark.parametrize(
    ("tool", "sent"),
    [
        (reader(lambda: ""), "(empty)"),
        (raising(ToolError()), "(empty)"),
        (reader(lambda: "half \ud83d"), "half ?"),
    ],
)
def test_any_result_can_be_sent(fake, run, tool, sent):
    fake.script(calls("read"), says("Done."))
    run(tool)
    assert tool_results(fake.requests[1]) == [sent]


def test_an_ending_tool_ends_the_loop_after_the_rest_of_its_reply(fake, run, notes):
    fake.script(together(says("It shipped."), calls("finish", sure=True), calls("note", text="a")))
    assert run() == Answer("It shipped.", (), "finish", unseen=("finish", "note"))
    assert notes == ["a"]


def test_the_last_step_forces_an_answer_and_keeps_the_tools(fake, run):
    fake.always(
        lambda asked: says("So far.") if "tool_choice" in asked else calls("note", text="a")
    )
    assert run(steps=3).text == "So far."
    assert [r.get("tool_choice") for r in fake.requests] == [None, None, {"type": "none"}]


@pytest.mark.parametrize("reply", [calls("note", text="a"), stops("pause_turn")])
def test_a_model_that_never_answers_is_stopped_and_charged(fake, run, meter, notes, reply):
    fake.always(reply)
    with pytest.raises(ModelError, match="too many steps") as caught:
        run(steps=3)
    assert not caught.value.transient
    assert len(meter.charges) == 3
    assert len(notes) < 3


def test_the_token_limit_stops_the_next_call_and_ignores_cache_reads(fake, run):
    usage = {"input_tokens": 200, "cache_creation_input_tokens": 100, "output_tokens": 100}
    fake.always(calls("note", text="a").using(**usage, cache_read_input_tokens=5000))
    with pytest.raises(ModelError, match="too much reading") as caught:
        run(tokens=1000)
    assert not caught.value.transient
    assert len(fake.requests) == 3


def test_no_call_starts_once_the_time_is_up(fake, run, clock, notes):
    fake.script(together(calls("read"), calls("note", text="a")))
    with pytest.raises(ModelError, match="too long") as caught:
        run(reader(lambda: clock.advance(seconds=60) or "Read"))
    assert not caught.value.transient
    assert notes == []


def test_a_call_is_given_only_the_time_that_is_left(fake, run, clock):
    released = threading.Event()
    fake.script(calls("read"), lambda _: released.wait(30) and says("Late."))
    with pytest.raises(ModelError, match="too long"):
        run(reader(lambda: clock.advance(seconds=59.9) or "Read"))
    released.set()


def test_a_call_that_times_out_is_charged_for_what_it_was_sent(fake, run, meter):
    released = threading.Event()
    fake.always(lambda _: released.wait(30) and says("Late."))
    for text in ("Hello", "Hello " * 5000):
        with pytest.raises(ModelError, match="too long"):
            run(messages=[Message("user", text)], time=timedelta(seconds=0.1))
    released.set()
    short, long = meter.charges
    assert 0 < short < long / 5


def test_a_call_that_is_turned_away_is_not_charged(fake, run, meter):
    fake.script(fails(529))
    with pytest.raises(ModelError):
        run()
    assert meter.charges == []


def test_the_meter_can_stop_the_loop_between_a_reply_and_its_tools(fake, run, meter, notes):
    def muted_meanwhile(_request):
        meter.stop_with = Muted()
        return calls("note", text="a")

    fake.script(muted_meanwhile)
    with pytest.raises(Muted):
        run()
    assert (notes, len(meter.charges)) == ([], 1)


def test_the_meter_can_refuse_the_first_call(fake, run, meter):
    meter.stop_with = Muted()
    with pytest.raises(Muted):
        run()
    assert fake.requests == []


@pytest.mark.parametrize(
    ("stop_reason", "reason", "transient", "for_operator"),
    [
        ("refusal", "the model declined to answer", False, False),
        ("max_tokens", "the model's answer was cut short", False, False),
        ("model_context_window_exceeded", "the model's answer was cut short", False, False),
        ("schema_enforcement_failed", "the model's answer was malformed", True, False),
        ("something_new", "the model stopped for an unknown reason", False, True),
    ],
)
def test_an_unsound_reply_is_charged_and_none_of_its_calls_run(
    fake, run, meter, notes, stop_reason, reason, transient, for_operator
):
    fake.script(together(stops(stop_reason, "Half a"), calls("note", text="a")))
    with pytest.raises(ModelError) as caught:
        run()
    error = caught.value
    assert (error.reason, error.transient, error.for_operator) == (reason, transient, for_operator)
    assert (notes, len(meter.charges)) == ([], 1)


def test_a_paused_turn_is_continued_with_no_new_user_message(fake, run):
    fake.script(stops("pause_turn", "Rain today."), stops("pause_turn"), says("Sun tomorrow."))
    assert run().text == "Rain today.\n\nSun tomorrow."
    assert [m["role"] for m in fake.requests[2]["messages"]] == ["user", "assistant", "assistant"]


def test_a_search_reports_its_pages_and_is_charged(fake, run, meter):
    pages = ["https://example.com/a", "https://example.com/b"]
    reply = together(searches(*pages), says("The line is "), says("closed"), says("."))
    fake.script(reply.using(input_tokens=0, output_tokens=0))
    found = []
    answer = run(web_search=WebSearch("Europe/Berlin", found.append))
    assert (answer.text, found, meter.charges) == ("The line is closed.", pages, [10_000])
    assert fake.requests[0]["tools"][-1]["user_location"]["timezone"] == "Europe/Berlin"


@pytest.mark.parametrize(
    ("code", "unread"),
    [("unavailable", ["the web"]), ("too_many_requests", ["the web"]), ("max_uses_exceeded", [])],
)
def test_a_failed_search_counts_as_unread(fake, run, code, unread):
    fake.script(together(searches(error_code=code), says("No news.")))
    answer = run(web_search=WebSearch("UTC", [].append))
    assert [error.source for error in answer.unread] == unread


def test_a_search_that_failed_and_then_worked_has_not_failed(fake, run):
    tries = searches(error_code="unavailable"), searches("https://example.com/a")
    fake.script(together(*tries, says("No news.")))
    assert run(web_search=WebSearch("UTC", [].append)).unread == ()


@pytest.mark.parametrize(
    "transcript",
    [
        [],
        [("user", " \n")],
        [("assistant", "Bins out"), ("user", "done")],
        [("user", "one"), ("user", "two"), ("assistant", ""), ("user", "three")],
        [("user", "one"), ("assistant", "two"), ("assistant", "three")],
    ],
)
def test_any_transcript_is_made_valid_and_loses_no_words(fake, run, transcript):
    fake.script(says("Hi."))
    run(messages=[Message(*each) for each in transcript])
    assert all(text.strip() in all_text(fake.requests[0]) for _, text in transcript)
