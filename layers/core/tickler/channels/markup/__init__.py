"""Content becomes spans of text, which are split to fit and written in a channel's dialect."""

from tickler.channels.markup.compose import compose
from tickler.channels.markup.dialect import CHAT_TAGS, RECEIPT_MARK, Dialect, TextSpan, utf16_length

__all__ = ["CHAT_TAGS", "RECEIPT_MARK", "Dialect", "TextSpan", "compose", "utf16_length"]
