"""Slack's markup, going out and coming in.

mrkdwn has no way to escape `*`, `_`, `~` or a backtick. So a part spells those that are text as
numeric entities, and is posted as a rich text block, in which text is always literal.
"""

import re
from collections.abc import Iterator, Mapping
from html import unescape
from typing import Any

from tickler.channels.markup import CHAT_TAGS, Dialect

Element = dict[str, Any]

_STYLES = {"*": "bold", "_": "italic", "~": "strike", "`": "code"}
_FENCE = "```"
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {mark: f"&#{ord(mark)};" for mark in _STYLES}
)
_WITHOUT_STYLES = str.maketrans("", "", "".join(_STYLES))
_MARKUP = re.compile(r"([*_~`]|<[^<>]*>)")
_SPELLED_MARK = re.compile(r"&#[0-9]+;")
_URL = re.compile(r"""(https?://(?:[^\s<>()"]|\([^\s<>()"]*\))+(?<![.,;:!?'*]))""")
_REFERENCE = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")

DIALECT = Dialect(
    limit=3000,
    tags=CHAT_TAGS,
    escape=lambda span: span.text.translate(_ESCAPES),
    link=lambda label, url: f"<{url.translate(_ESCAPES)}|{label.translate(_ESCAPES)}>",
)


def text_field(markup: str) -> tuple[str, bool]:
    """The whole message again, for notifications and clients that show no blocks.

    Also says whether Slack may read it as mrkdwn. Where a mark is part of the text, it may not,
    and the styles are given up so that every character is shown as written.
    """
    if not _SPELLED_MARK.search(markup):
        return markup, True
    unstyled = markup.translate(_WITHOUT_STYLES)
    return _SPELLED_MARK.sub(lambda mark: unescape(mark[0]), unstyled), False


def rich_text(markup: str) -> list[Element]:
    """The sections of a rich text block."""
    chunks = markup.split(_FENCE)
    sections = []
    for index, chunk in enumerate(chunks):
        if index % 2:
            code = {"type": "text", "text": unescape(chunk)}
            sections.append({"type": "rich_text_preformatted", "elements": [code]})
        elif text := chunk.strip("\n") if len(chunks) > 1 else chunk:
            sections.append({"type": "rich_text_section", "elements": list(_elements(text))})
    return sections


def _elements(markup: str) -> Iterator[Element]:
    styles: set[str] = set()
    for token in _MARKUP.split(markup):
        style = {"style": dict.fromkeys(sorted(styles), True)} if styles else {}
        if token in _STYLES:
            styles ^= {_STYLES[token]}
        elif token == "<!here>":
            yield {"type": "broadcast", "range": "here"}
        elif token.startswith("<@"):
            yield {"type": "user", "user_id": token[2:-1]}
        elif token.startswith("<"):
            url, _, label = token[1:-1].partition("|")
            yield {"type": "link", "url": unescape(url), "text": unescape(label), **style}
        else:
            # Slack finds no links in rich text by itself.
            for index, text in enumerate(_URL.split(unescape(token))):
                if index % 2:
                    yield {"type": "link", "url": text, **style}
                elif text:
                    yield {"type": "text", "text": text, **style}


def as_typed(markup: str, emoji: Mapping[str, str]) -> str:
    """Undo what Slack did to a person's text. `emoji` has the characters for its short names."""
    text = _REFERENCE.sub(lambda found: _typed_reference(found[1], found[2]), markup)
    if emoji:
        names = "|".join(map(re.escape, emoji))
        text = re.sub(f":({names}):(?::skin-tone-[2-6]:)?", lambda found: emoji[found[1]], text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _typed_reference(subject: str, label: str | None) -> str:
    sigil, name = subject[:1], subject[1:]
    if sigil in ("#", "@"):
        return sigil + (label or name)
    if sigil == "!":
        return label or f"@{name}"
    if not label:
        return subject
    was_typed_bare = subject.startswith(("mailto:", "tel:")) or subject.endswith(label)
    return label if was_typed_bare else f"{label} ({subject})"
