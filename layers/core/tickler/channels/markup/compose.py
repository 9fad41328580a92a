"""From content to the parts of a message."""

from collections.abc import Sequence
from dataclasses import replace

from tickler.channels.markup.dialect import RECEIPT_MARK, Dialect, TextSpan
from tickler.channels.markup.markdown import read_markdown
from tickler.channels.markup.split import split
from tickler.domain.content import Block, Button, Content, Part


def compose(
    content: Content, dialect: Dialect, *, pings: Sequence[str] = (), buttons: Sequence[Button] = ()
) -> tuple[Part, ...]:
    """Blank content has no parts, and the last part carries the buttons.

    `pings` are markup already. They end the first part, whose start a notification then shows.
    """
    spans: list[TextSpan] = []
    for block in content.blocks:
        if block.text.strip():
            spans += [TextSpan("\n\n")] if spans else []
            spans += _read(block, dialect)
    if not spans:
        return ()
    ending = "\n" + " ".join(pings) if pings else ""
    if ending:
        dialect = replace(dialect, limit=dialect.limit - dialect.measure(ending))
    first, *rest = split(spans, dialect)
    *earlier, last = first + ending, *rest
    return (*(Part(text=text) for text in earlier), Part(text=last, buttons=tuple(buttons)))


def _read(block: Block, dialect: Dialect) -> list[TextSpan]:
    if block.style == "verbatim":
        return [TextSpan(block.text)]
    if block.style == "markdown":
        spans = read_markdown(block.text, dialect)
    elif block.text.startswith(RECEIPT_MARK):
        spans = [TextSpan(dialect.receipt_mark + block.text.removeprefix(RECEIPT_MARK))]
    else:
        spans = [TextSpan(block.text)]
    return [span._replace(text=dialect.simplify(span.text)) for span in spans]
