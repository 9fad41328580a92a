import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.benchmarks.tone import AWKWARD, docstrings, is_changed_apart_from_dashes
from tickler.agent.sanitise import sanitise
from tickler.agent.stiffness import THRESHOLD, stiffness
from tickler.agent.tone import plain_tone


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("Absolutely! Rain at 5. Hope this helps!", "Rain at 5."),
        ("Great question! I'd be happy to help with that.\n\nRain at 5.", "Rain at 5."),
        ("Certainly, here’s the list.", "Here’s the list."),
        ("Sure thing — the tram runs.", "The tram runs."),
        ("Of course! iPhones do that.", "iPhones do that."),
        ("Rain.\n\nI hope that helps. Let me know if you need anything else! 😊", "Rain."),
        ("Rain. If you have any questions, feel free to ask.", "Rain."),
        ("Rain. Is there anything else I can help you with today?", "Rain."),
        ("Rain at 5 — hope this helps!", "Rain at 5."),
        ("See https://example.com/a. Hope this helps!", "See https://example.com/a."),
        ("Rain — take a coat—or not.", "Rain, take a coat, or not."),
        ("Open 9am—5pm — go early.", "Open 9am—5pm, go early."),
        (
            "Run `ls` — it's quick, and Sam's done — good.",
            "Run `ls`, it's quick, and Sam's done, good.",
        ),
        ("Definitely — not before Friday.", "Definitely, not before Friday."),
        ("It shipped! — at last.", "It shipped! at last."),
    ],
)
def test_the_chatbot_manner_goes(written, sent):
    assert plain_tone(written) == sent


@pytest.mark.parametrize(
    "text",
    [
        "Absolutely!",
        "Happy to help!",
        "Absolutely not. It is closed.",
        "Of course, it may rain.",
        "Great Portland Street is closed.",
        "Booked. Let me know if 5pm is too late.",
        "Sam said he is happy to help.",
        "Sam is free on Friday, happy to help.",
        "Take the tablet now. I hope it helps you sleep.",
        "Pages 10—12, 9:00 — 17:30, Mon—Fri, 9 am—noon, $5—$10, London—Paris, down to —5.",
        'She wrote "Absolutely! Wait — hope this helps!"',
        "She wrote “wait — no” and 'don't — ever'.",
        "> Wait — no.\n— Sam",
        "| Wind | — |\nRain: —",
        "Run `a — b` or see https://example.com/a—b",
        "```\na — b\nDone. Hope this helps!\n```",
    ],
)
def test_meaning_ranges_quotations_and_code_stay(text):
    assert plain_tone(text) == text


def test_ordinary_human_prose_is_left_alone():
    sample = list(docstrings())
    assert len(sample) > 1000
    assert sum(map(is_changed_apart_from_dashes, sample)) <= len(sample) / 100


@given(
    st.lists(st.sampled_from((*AWKWARD, "\ufdd0", "7\ufdd1")) | st.text(max_size=3)).map("".join)
)
def test_no_text_breaks_the_rules_or_damages_a_link_before_it(text):
    link = "https://example.com/tmp/get_weather—1"
    assert plain_tone(sanitise(f"{link} {text}", ["get_weather"])).startswith(link)


@pytest.mark.parametrize(
    "text",
    [
        "Let's delve into the rich tapestry of your day.",
        "It seems that it might perhaps rain, and possibly snow.",
        "The day is mild. The tram is late. The desk is free. The call is off. The gym is shut.",
    ],
)
def test_power_words_hedging_and_monotony_each_reach_the_threshold(text):
    assert stiffness(text) >= THRESHOLD


@pytest.mark.parametrize(
    "text",
    [
        "",
        "The tapestry class might move to 6, maybe 7.",
        'Sam\'s talk is "Delve into the tapestry of synergy".',
        "".join(f"- Call at {hour} with Sam.\n" for hour in range(1, 9)),
    ],
)
def test_plain_text_lists_and_quotations_do_not(text):
    assert stiffness(text) < THRESHOLD
