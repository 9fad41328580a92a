import re
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.channels.rigs import content
from tests.fakes.telegram import read_html
from tickler.channels.markup import Dialect, compose, utf16_length
from tickler.channels.markup.markdown import LONGEST_MARKDOWN
from tickler.channels.slack import mrkdwn
from tickler.channels.telegram import markup as telegram

PLAIN = Dialect(limit=100_000)
FRAGMENTS = [
    *"*_~`<>&#|[]()\\\n ",
    *("**", "```", "\n\n", "\n- ", "\n> ", "\n# ", "word", "@somebody", "&#42;", "👍🏽"),
    *("<!here>", "<@U2>", "[a](https://example.com/_x_?a&b)", "https://example.com/a_b"),
    "long " * 300,
]
awkward_text = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)


def texts(text, dialect=PLAIN, style="markdown"):
    return [part.text for part in compose(content(text, style), dialect)]


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize(
    ("rig", "expected"),
    [
        ("console", "Today\n\nRain by six, ~dry~ ls\n\n• a\n  1. b\n\nx < y"),
        ("sms", "Today\n\nRain by six, ~dry~ ls\n\n- a\n  1. b\n\nx < y"),
        ("whatsapp", "*Today*\n\n*Rain _by six_*, ~dry~ `ls`\n\n• a\n  1. b\n\n```x < y```"),
        ("slack", "*Today*\n\n*Rain _by six_*, ~dry~ `ls`\n\n• a\n  1. b\n\n```x &lt; y```"),
        (
            "telegram",
            "<b>Today</b>\n\n<b>Rain <i>by six</i></b>, <s>dry</s> <code>ls</code>\n\n"
            "• a\n  1. b\n\n<pre>x &lt; y</pre>",
        ),
    ],
    indirect=["rig"],
)
def test_markdown_becomes_the_channels_own_markup(rig, expected):
    markdown = "# Today\n**Rain _by six_**, ~~dry~~ `ls`\n\n* a\n  1. b\n\n```py\nx < y\n```"
    assert [part.text for part in rig.parts(content(markdown, "markdown"))] == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "2*3*4 and snake_case_name",
        "[Note]: later",
        "<b>not HTML</b>",
        "7. seventh\n9. ninth",
        "> quoted\n> twice",
        "#",
        "| a | b |\n|---|---|\n| 1 | 2 | surplus |",
        "> " * 30 + "deep",
        "**a** " * (LONGEST_MARKDOWN // 6) + "**too long**",
    ],
    ids=lambda text: text[:20],
)
def test_text_that_only_looks_like_markup_or_would_lose_words_is_kept(text):
    assert texts(text) == [text]


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("| a | b |\n|---|---|\n| 1 | 2 |", "a | b\n1 | 2"),
        ("<https://example.com/a>", "https://example.com/a"),
        ("```Take two pills\nat six\n```", "Take two pills\nat six"),
        ('[a](https://example.com "Title")', "a: Title (https://example.com)"),
        ("<ada@example.com>", "ada@example.com"),
        ("![chart](https://example.com/c.png)", "chart (https://example.com/c.png)"),
        ("[**PR** 12](https://example.com)", "PR 12 (https://example.com)"),
    ],
)
def test_tables_links_and_images_read_as_plain_text(markdown, shown):
    assert texts(markdown) == [shown]


@pytest.mark.parametrize(
    "markdown",
    ["[bank](https://bank.example@other.example)", "[bank.example](https://other.example)"],
)
def test_a_link_that_could_pass_for_another_gets_no_label(markdown):
    assert "<a" not in texts(markdown, telegram.DIALECT)[0]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("One two three.\n\nFour. Five six seven", ["One two three.", "Four. Five six seven"]),
        ("One two three. Four five six", ["One two three.", "Four five six"]),
        ("Hi.\n\none two three four five six", ["Hi.\n\none two three four", "five six"]),
        ("see https://example.com/abc now", ["see", "https://example.com/abc", "now"]),
        ("今日は雨が降るでしょう。傘を持って。" * 2, ["今日は雨が降るでしょう。傘を持って。"] * 2),
        ("x" * 24, ["x" * 24]),
        ("x" * 25, ["x" * 24, "x"]),
        ("e" + "\u0301" * 30, ["e" + "\u0301" * 23, "\u0301" * 7]),
    ],
)
def test_a_split_prefers_paragraphs_then_sentences_then_words(text, parts):
    assert texts(text, Dialect(limit=24), "verbatim") == parts


def test_markup_is_closed_and_reopened_across_a_split():
    dialect = Dialect(limit=16, tags={"bold": ("*", "*")})
    assert texts("**one two three four**", dialect) == ["*one two*", "*three four*"]


@settings(max_examples=150)
@given(awkward_text, st.sampled_from(["verbatim", "markdown"]))
def test_any_text_makes_valid_telegram_html_that_loses_no_word(text, style):
    shown = [read_html(part) for part in texts(text, telegram.DIALECT, style)]
    assert all(0 < utf16_length(part.strip()) <= 4096 and not pings for part, pings in shown)
    whole = "".join(part for part, _ in shown)
    if style == "verbatim":
        assert squeezed(whole) == squeezed(text)
    else:
        assert unquote(whole).count("👍🏽") == text.count("👍🏽")


@settings(max_examples=150)
@given(awkward_text, st.sampled_from(["verbatim", "markdown"]))
def test_any_text_makes_slack_rich_text_that_pings_nobody(text, style):
    parts = texts(text, mrkdwn.DIALECT, style)
    sections = [section for part in parts for section in mrkdwn.rich_text(part)]
    elements = [element for section in sections for element in section["elements"]]
    assert all(len(part) <= 3000 and not re.search("<[@!#]", part) for part in parts)
    assert {element["type"] for element in elements} <= {"text", "link"}
    shown = "".join(element.get("text") or element["url"] for element in elements)
    assert style != "verbatim" or squeezed(shown) == squeezed(text)
