"""Reads a message from Telegram's rich editor, which has blocks in place of text."""

from pydantic import JsonValue

_MEDIA = ("animation", "audio", "document", "map", "photo", "video", "voice_note")


def text_of(node: JsonValue) -> str:
    """The words of a message, a block or a run of text. Each block and table row is a line."""
    if isinstance(node, list):
        return "".join(map(text_of, node))
    if not isinstance(node, dict):
        return node if isinstance(node, str) else ""
    own = (node.get(name) for name in ("summary", "text", "alternative_text", "expression"))
    lines = [
        *map(text_of, own),
        *map(text_of, _parts(node)),
        *(" | ".join(map(text_of, _listed(row))) for row in _listed(node.get("cells"))),
        text_of(node.get("caption")),
    ]
    label, text = text_of(node.get("label")), "\n".join(filter(None, lines))
    return f"{label} {text}" if label else text


def has_media(node: JsonValue) -> bool:
    return isinstance(node, dict) and (
        node.get("type") in _MEDIA or any(map(has_media, _parts(node)))
    )


def _parts(node: dict[str, JsonValue]) -> list[JsonValue]:
    return _listed(node.get("blocks")) + _listed(node.get("items"))


def _listed(value: JsonValue) -> list[JsonValue]:
    return value if isinstance(value, list) else []
