"""Tidying of text that other people and programs wrote."""

import codecs
from collections.abc import Iterable

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SHORTEST_SECRET = 8  # Hiding a shorter value would garble ordinary words.


def decode(data: bytes) -> str:
    """Text that names no encoding, as any system's editors save it."""
    try:
        return data.decode("utf-16" if data.startswith(UTF16_MARKS) else "utf-8-sig")
    except UnicodeDecodeError:
        pass
    lenient = data.decode("utf-8-sig", "replace")
    # One stray byte should not garble the rest of a UTF-8 text.
    is_utf8 = not lenient.replace("\ufffd", "").isascii()
    return lenient if is_utf8 else data.decode("cp1252", "replace")


def one_line(text: str, most: int = 200) -> str:
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[: most - 1]}…"


def hide(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[hidden]")
    return text
