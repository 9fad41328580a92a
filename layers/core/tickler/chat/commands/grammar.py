"""How commands are declared, and how a message is tidied before it is matched."""

import re
from collections.abc import Callable
from typing import TypeVar

from tickler.actions.context import ActionContext, Receipt
from tickler.refusal import NotUnderstood

Handler = Callable[..., Receipt]
H = TypeVar("H", bound=Handler)

_INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"
_OPENING_COURTESY = re.compile(
    rf"[/\s{_INVISIBLE}]*"
    r"(?:(?:hey|hi|ok|okay|please|pls|plz|thanks|tickler|(?:can|could|would) you)[\s,:!.]+(?=\S))*",
    re.IGNORECASE,
)
# Only friendly emoji are passed over. "Took my pills ❌" does not mean that they did.
_CLOSING_COURTESY = re.compile(
    r"(?:[.!?,… ]|\b(?:please|pls|plz|thanks|thank you|thx)\b|[👍👌🙏🙂😊😀✅✔☑🚃🚊🚋🚆🚇🚌])+",
    re.IGNORECASE,
)
_EMOJI_VARIANTS = re.compile(rf"[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff{_INVISIBLE}]")
_APOSTROPHES = re.compile("[’‘ʼ`´]")
_IN_QUOTES = re.compile(r"[\"“”']([^\"“”]+)[\"“”']")
# As in "tomorrow at 9 remind me to email Jo".
TIME_FIRST = (
    r"(?P<when>(?:(?:at|in|on|every|each|daily|tomorrow|tonight|next|this|[a-z]+day)\b|\d).{0,80}?)"
    r"[\s,]+(?:please\s+)?remind\s+(?:me|us)\b"
)
_STORES_TEXT = re.compile(
    r"remind\s(?!me\s+(?:again|later)\b(?!.*\s(?:to|that|about)\s))|remember\s|set\s+a\s+reminder"
    rf"|reminder:|{TIME_FIRST}",
    re.IGNORECASE | re.DOTALL,
)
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

    def statement(self, *forms: str) -> Callable[[H], H]:
        """A command that reports a fact, and so is not given by asking: "taken my pills?"."""

        def register(handler: H) -> H:
            def unless_asked(ctx: ActionContext, **groups: str | None) -> Receipt:
                if "?" in ctx.request.text:
                    raise NotUnderstood("That reads as a question, so nothing changed.")
                return handler(ctx, **groups)

            self.command(*forms)(unless_asked)
            return handler

        return register


def command_form(message: str) -> str:
    """The message as commands see it. Text that will be stored is left letter for letter."""
    opening = _OPENING_COURTESY.match(message)
    text = message[opening.end() if opening else 0 :].strip()
    if _STORES_TEXT.match(text):
        return text
    if len(text) > _LONGEST_PLAIN_COMMAND:
        return ""
    # Receipts put commands in quotation marks, and people copy those too.
    quoted = _IN_QUOTES.fullmatch(plain := _tidy(text))
    return _tidy(quoted[1]) if quoted else plain


def _tidy(text: str) -> str:
    plain = " ".join(_APOSTROPHES.sub("'", _EMOJI_VARIANTS.sub("", text)).split())
    closing = next((m for m in _CLOSING_COURTESY.finditer(plain) if m.end() == len(plain)), None)
    if closing is None:
        return plain
    # If it is all courtesy, as in "👍 thanks", the first of it is the message.
    return plain[: closing.start()] or plain.split()[0].rstrip(".!,")
