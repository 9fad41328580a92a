"""How commands are declared, and how a message is tidied before it is matched."""

import re
from collections.abc import Callable
from typing import TypeVar

from tickler.actions.desk import Receipt

Handler = Callable[..., Receipt]
H = TypeVar("H", bound=Handler)

_INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"
_OPENING_COURTESY = re.compile(
    rf"[/\s{_INVISIBLE}]*(?:(?:hey|hi|ok|okay|please|pls|tickler|(?:can|could|would) you)[\s,]+)*",
    re.IGNORECASE,
)
_CLOSING_COURTESY = re.compile(r",? (?:please|pls|thanks|thank you|thx)$", re.IGNORECASE)
_EMOJI_VARIANTS = re.compile(rf"[\ufe0f\U0001f3fb-\U0001f3ff{_INVISIBLE}]")
# Only a reminder's or a note's own text can make a command longer than this.
_LONGEST_PLAIN_COMMAND = 300


class Grammar:
    def __init__(self) -> None:
        self.commands: list[tuple[re.Pattern[str], Handler]] = []

    def command(self, *forms: str) -> Callable[[H], H]:
        """Each form must match the whole message. Its named groups are the handler's arguments."""

        def register(handler: H) -> H:
            flags = re.IGNORECASE | re.DOTALL
            self.commands += [(re.compile(form, flags), handler) for form in forms]
            return handler

        return register


def command_form(message: str) -> str:
    """The message as commands see it. Text that will be stored is left letter for letter."""
    opening = _OPENING_COURTESY.match(message)
    text = message[opening.end() if opening else 0 :].strip()
    if re.match(r"remind\s|remember\s|set\s+a\s+reminder", text, re.IGNORECASE):
        return text
    return tidy(text) if len(text) <= _LONGEST_PLAIN_COMMAND else ""


def tidy(text: str) -> str:
    plain = " ".join(_EMOJI_VARIANTS.sub("", text).replace("’", "'").split())
    return _CLOSING_COURTESY.sub("", plain.rstrip(".!?, ")) or plain
