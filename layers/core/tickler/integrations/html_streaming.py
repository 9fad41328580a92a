"""Parsing a page whose pieces arrive out of order, for its scripts to put in place."""

import re
from collections.abc import Iterator
from contextlib import suppress

import turbohtml
from turbohtml import Comment, Document, Element, Node, Text

_REACT_SEGMENT = re.compile(r"(.*)S(:[0-9a-f]+)")
_CONDITIONAL_SCRIPT = re.compile(r"\b(?:if|addEventListener|on[a-z]+|click|setTimeout)\s*[(=]|\?")


def parse(html: str) -> Document:
    """The page once a browser has put its streamed pieces in place."""
    document = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
    by_id = {each.attr("id"): each for each in document.select("[id]")}
    for name, piece in by_id.items():
        if segment := _REACT_SEGMENT.fullmatch(name or ""):
            places = (by_id.get(f"{segment[1]}{kind}{segment[2]}") for kind in "BP")
            if (place := next((each for each in places if each is not None), None)) is not None:
                _fill(place, piece)
        elif name and (piece.tag == "template" or "hidden" in piece.attrs):
            _reveal_if_streamed(piece, name)
    for shadow in document.select("template[shadowrootmode]"):
        shadow.replace_with(*_content(shadow))
    return document


def _fill(place: Element, piece: Element) -> None:
    """React marks a place with an empty template, and ends its placeholder with a comment."""
    if place.tag == "template" and "B:" in (place.attr("id") or ""):
        for node in list(_placeholder(place)):
            node.extract()
    with suppress(ValueError):  # The place is inside the piece, or was in another placeholder.
        place.replace_with(*piece.children)


def _placeholder(place: Element) -> Iterator[Node]:
    opening = place.previous_sibling
    depth = int(isinstance(opening, Comment) and opening.data.startswith("$"))
    for node in place.next_siblings:
        if depth and isinstance(node, Comment):
            depth += node.data.startswith("$") - (node.data == "/$")
        if not depth:
            return
        yield node


def _reveal_if_streamed(piece: Element, name: str) -> None:
    """Other frameworks too send a hidden piece, then at once a script that moves it into view."""
    script = next((each for each in piece.next_siblings if isinstance(each, Element)), None)
    code = script.text if script is not None and script.tag == "script" else ""
    if re.search(f"[\"'#]{re.escape(name)}[\"']", code) and not _CONDITIONAL_SCRIPT.search(code):
        piece.replace_with(Text(" "), *_content(piece), Text(" "))


def _content(element: Element) -> list[Node]:
    holder = element.children[0] if element.tag == "template" and element.children else element
    return list(holder.children)
