"""Reads a model's Markdown into spans."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from tickler.channels.markup.dialect import Dialect, Mark, TextSpan

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode as Node

# The parser is slower than linear on some input, so longer text is shown as it was written.
LONGEST_MARKDOWN = 40_000
_DEEPEST_NESTING = 20
_LONGEST_LINK = 500
_EMPHASIS: dict[str, Mark] = {"strong": "bold", "em": "italic", "s": "strike"}
_LIKE_AN_ADDRESS = re.compile(r"\w[.。．․][^\W\d]|\d\.\d+\.\d|://|@")
_LANGUAGE = re.compile(r"[a-zA-Z0-9+#-]{0,16}")
_CELL_BORDER = re.compile(r"(?<!\\)\|")

Marks = tuple[Mark, ...]


def read_markdown(text: str, dialect: Dialect) -> list[TextSpan]:
    """Text that the parser would lose a part of is shown as it was written."""
    from markdown_it.tree import SyntaxTreeNode

    if len(text) > LONGEST_MARKDOWN:
        return [TextSpan(text)]
    tokens = _parser().parse(text)
    nested = (inner for token in tokens for inner in (token, *(token.children or ())))
    if any(token.level >= _DEEPEST_NESTING - 1 for token in nested):
        return [TextSpan(text)]
    root = SyntaxTreeNode(tokens)
    if _has_surplus_cells(root, text):
        return [TextSpan(text)]
    spans = [span for span in _Reader(dialect).blocks(root.children, "", "\n\n") if span.text]
    return spans if any(span.text.strip() for span in spans) else [TextSpan(text)]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST_NESTING})
    # A line such as "[Note]: later" would be taken for a link definition and vanish.
    parser.enable(["strikethrough", "table"]).disable("reference")
    parser.parse("*Rules* are compiled on first use, which threads must not race to do.")
    return parser


def _has_surplus_cells(root: "Node", text: str) -> bool:
    lines = re.split(r"\r\n?|\n", text)
    return any(
        len(_CELL_BORDER.split(lines[row.map[0]].strip("> \t").strip("|"))) > len(row.children)
        for row in root.walk()
        if row.type == "tr" and row.map
    )


class _Reader:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect

    def blocks(self, nodes: Sequence["Node"], margin: str, gap: str = "\n") -> Iterator[TextSpan]:
        """`margin` starts every line but the first."""
        for index, node in enumerate(nodes):
            if index:
                yield TextSpan(gap + margin)
            yield from self._block(node, margin)

    def _block(self, node: "Node", margin: str) -> Iterator[TextSpan]:
        match node.type:
            case "paragraph":
                yield from self._inline(node, (), margin)
            case "heading":
                yield from self._inline(node, ("bold",), margin)
            case "fence" | "code_block":
                # What follows the opening fence is dropped only if it could name a language.
                opening = "" if _LANGUAGE.fullmatch(node.info.strip()) else node.info + "\n"
                yield TextSpan((opening + node.content).rstrip("\n"), ("pre",))
            case "hr":
                yield TextSpan("---")
            case "blockquote":
                yield TextSpan("> ")
                yield from self.blocks(node.children, margin + "> ")
            case "list_item":
                yield TextSpan(f"{node.info}. " if node.info else "• ")
                yield from self.blocks(node.children, margin + "  ")
            case "tr":
                for index, cell in enumerate(node.children):
                    yield TextSpan(" | " if index else "")
                    yield from self._inline(cell, ("bold",) if cell.type == "th" else (), margin)
            case _:
                yield from self.blocks(node.children, margin)

    def _inline(self, parent: "Node", marks: Marks, margin: str) -> Iterator[TextSpan]:
        before = ""
        for node in parent.children:
            if node.type == "text":
                yield TextSpan(node.content, marks)
            elif node.type == "code_inline":
                yield TextSpan(node.content, (*marks, "code"))
            elif node.type in ("softbreak", "hardbreak"):
                yield TextSpan("\n" + margin)
            elif node.type in ("link", "image"):
                yield from self._link(node, marks)
            elif node.type not in _EMPHASIS:
                yield from self._inline(node, marks, margin)
            elif before.isascii() and before.isalnum():  # 2*3*4 is a sum, and not 234.
                yield TextSpan(node.markup, marks)
                yield from self._inline(node, marks, margin)
                yield TextSpan(node.markup, marks)
            else:
                inner = tuple(dict.fromkeys((*marks, _EMPHASIS[node.type])))
                yield from self._inline(node, inner, margin)
            before = node.content[-1:] if node.type == "text" else ""

    def _link(self, node: "Node", marks: Marks) -> Iterator[TextSpan]:
        """A link that shows its destination: the host after a label, or else the whole URL."""
        url = str(node.attrs.get("href") or node.attrs.get("src") or "")
        spans = _PLAIN._inline(node, (), "")
        label = "".join(span.text for span in spans).replace("\n", " ").strip()
        if title := node.attrs.get("title"):
            label = f"{label}: {title}"
        if not url or url == f"mailto:{label}":
            yield TextSpan(label, marks)
        elif label in ("", url, unquote(url)):
            yield TextSpan(url, marks)
        elif self._dialect.link and (host := _host_to_show(label, url)):
            yield TextSpan(self._dialect.link(label, url), marks, is_markup=True)
            yield TextSpan(f" ({host})", marks)
        else:
            yield TextSpan(f"{label} ({url})", marks)


_PLAIN = _Reader(Dialect(limit=LONGEST_MARKDOWN))


def _host_to_show(label: str, url: str) -> str | None:
    """None if the label must not be made a link, as it could pass for another destination."""
    if _LIKE_AN_ADDRESS.search(label) or not label.isprintable():
        return None
    try:
        address = urlsplit(url)
    except ValueError:
        return None
    is_plain = address.scheme in ("http", "https") and "@" not in address.netloc
    return address.hostname if is_plain and len(label + url) <= _LONGEST_LINK else None
