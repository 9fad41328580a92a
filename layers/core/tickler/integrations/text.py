"""Tidying of text that other people and programs wrote."""

from collections.abc import Iterable

_SHORTEST_SECRET = 8  # Hiding a shorter value would garble ordinary words.


def decode(data: bytes, content_type: str | None = None) -> str:
    """As a browser does it: by the byte order mark, the declared charset, or else the bytes."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(content_type, data)[1]


def one_line(text: str, most: int = 200) -> str:
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[: most - 1]}…"


def hide(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[hidden]")
    return text
