"""A channel's markup, and how spans of text are written in it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

Mark = Literal["bold", "italic", "strike", "code", "pre"]

# Opens a block of code's own that reports a change, in a reply that a model had a part in.
RECEIPT_MARK = "✅ "

# Slack and WhatsApp agree on these.
CHAT_TAGS: Mapping[Mark, tuple[str, str]] = {
    "bold": ("*", "*"),
    "italic": ("_", "_"),
    "strike": ("~", "~"),
    "code": ("`", "`"),
    "pre": ("```", "```"),
}


class TextSpan(NamedTuple):
    """A run of text in one style."""

    text: str
    marks: tuple[Mark, ...] = ()
    """Outermost first."""
    is_markup: bool = False
    """The text is markup already, such as a link, and is neither escaped nor split."""


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


@dataclass(frozen=True)
class Dialect:
    limit: int
    """The most that one message holds, as `measure` counts."""
    measure: Callable[[str], int] = utf16_length
    tags: Mapping[Mark, tuple[str, str]] = field(default_factory=dict)
    """What opens and closes each mark. A mark with no entry is shown as plain text."""
    escape: Callable[[TextSpan], str] = lambda span: span.text
    link: Callable[[str, str], str] | None = None
    """Writes a label and a URL, where the channel has labelled links."""
    simplify: Callable[[str], str] = lambda text: text
    """Applied to all text that is not verbatim."""
    receipt_mark: str = RECEIPT_MARK

    def write(self, spans: Iterable[TextSpan]) -> str:
        written: list[str] = []
        opened: list[Mark] = []
        for (marks, is_markup), alike in groupby(spans, lambda span: (span.marks, span.is_markup)):
            wanted = [mark for mark in marks if mark in self.tags]
            while opened != wanted[: len(opened)]:
                written.append(self.tags[opened.pop()][1])
            written.extend(self.tags[mark][0] for mark in wanted[len(opened) :])
            opened = wanted
            text = "".join(span.text for span in alike)
            written.append(text if is_markup else self.escape(TextSpan(text, marks)))
        written.extend(self.tags[mark][1] for mark in reversed(opened))
        return "".join(written)
