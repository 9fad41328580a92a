import pytest

from tests.fakes.anthropic import fails, hangs_up, says, stops
from tickler.agent.model import Model
from tickler.agent.polish import polish

FACTS = (
    "Priya moved the review with Tom from 3pm to 4:30pm. Two of @ana's tests do not pass: "
    "https://example.com/pr/a"
)
STIFF = f"Let's delve into the rich tapestry of your day. {FACTS}"


@pytest.fixture
def polished(fake, meter, clock):
    rewriter = Model("claude-haiku-5-5", fake.KEY, fake.url)
    yield lambda text: polish(
        text, tool_names=["get_weather"], rewriter=rewriter, meter=meter, clock=clock
    )
    assert fake.refused == []


def test_plain_text_is_cleaned_with_no_model_call(fake, polished):
    written = "⏰ [Background Job] <think>hm</think>Absolutely! Rain — a lot. Hope this helps!"
    assert polished(written) == "Rain, a lot."
    assert fake.requests == []


def test_stiff_text_is_rewritten_charged_and_cleaned_again(fake, polished, meter):
    fake.script(says(f"Sure! {FACTS}").using(input_tokens=1000, output_tokens=100))
    assert polished(STIFF) == FACTS
    assert meter.charges == [150]


def test_a_rewrite_may_respace_a_time_and_end_a_sentence_after_a_link(fake, polished):
    rewrite = FACTS.replace("3pm", "3 PM") + "."
    fake.script(says(rewrite))
    assert polished(STIFF) == rewrite


@pytest.mark.parametrize(
    ("fact", "instead"),
    [
        ("Priya", "She"),
        ("Tom", "Tommy"),
        ("@ana's", "the"),
        ("3pm", "3am"),
        ("4:30pm", "4pm"),
        ("3pm to 4:30pm", "4:30pm to 3pm"),
        ("Two", "Some"),
        ("review", "review in room 7"),
        ("do not pass", "pass"),
        ("/pr/a", "/pr"),
        ("pass:", "pass: https://example.org"),
    ],
)
def test_a_rewrite_that_changes_a_fact_is_discarded(fake, polished, meter, fact, instead):
    fake.script(says(FACTS.replace(fact, instead)))
    assert polished(STIFF) == STIFF
    assert len(meter.charges) == 1


@pytest.mark.parametrize(
    "reply",
    [
        fails(529),
        fails(401),
        hangs_up(),
        stops("refusal"),
        stops("max_tokens", FACTS),
        says(""),
        says(f"Delve into a tapestry of synergy. {FACTS}"),
        says(FACTS + " and so on" * 20),
    ],
)
def test_a_rewrite_that_fails_or_is_no_better_is_discarded(fake, polished, reply):
    fake.script(reply)
    assert polished(STIFF) == STIFF
    assert len(fake.requests) == 1


def test_without_a_rewriter_stiff_text_is_sent_as_it_is(meter, clock):
    assert polish(STIFF, tool_names=[], rewriter=None, meter=meter, clock=clock) == STIFF


def test_a_very_long_text_is_not_rewritten(fake, polished):
    text = " ".join([STIFF] * 50)
    assert polished(text) == text
    assert fake.requests == []
