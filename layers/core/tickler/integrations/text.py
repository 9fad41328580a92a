"""Tidying of text that other people and programs wrote."""

from collections.abc import Iterable

_SHORTEST_SECRET = 8  # Hiding a shorter value would garble ordinary words.


def one_line(text: str, most: int = 200) -> str:
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[: most - 1]}…"


def hide(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[hidden]")
    return text
