"""How commands are declared, and how a message is tidied before it is matched."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from tickler.domain.intents import Intent
from tickler.english.request.openings import COURTESY
from tickler.english.word_patterns import Sentence

CommandReader = Callable[..., Intent | None]
"""Takes a view and the form's named groups. None says that the form does not apply after all."""
R = TypeVar("R", bound=CommandReader)

_INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"
# Only friendly emoji are passed over. "Took my pills ❌" does not mean that they did.
_CLOSING_COURTESY = re.compile(
    r"(?:[.!?,… ]|\b(?:please|pls|plz|thanks|thank ?you(?: dear| kindly)?|thx|ty|cheers|btw|dear)\b"
    r"|[👍👌🙏🙂😊🎉💊😀✅✔☑🚃🚊🚋🚆🚇🚌])+",
    re.IGNORECASE,
)
_STRETCHED = re.compile(r"^\s*(hi|hey|no|yes|ugh|ok|so|yo)(?<=(\w))\2+\b", re.I)
_EMOJI_VARIANTS = re.compile(rf"[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff{_INVISIBLE}]")
_APOSTROPHES = re.compile("[’‘ʼ`´]")
_IN_QUOTES = re.compile(r"[\"“”']([^\"“”]+)[\"“”']")
_STORES_TEXT = re.compile(r"remember\s+that\s", re.IGNORECASE)
# Only a note's own text can make a command longer than this.
_LONGEST_PLAIN_COMMAND = 300


class CommandForm(NamedTuple):
    pattern: re.Pattern[str]
    """It must match the whole message."""
    reader: CommandReader
    is_statement: bool
    """It reports a fact, so it is no command when it is asked: "taken my pills?"."""


class Commands:
    """One module's forms, in the order in which they are tried."""

    def __init__(self) -> None:
        self.forms: list[CommandForm] = []

    def reads(self, *patterns: str, statement: bool = False) -> Callable[[R], R]:
        """Declare a function that builds an intent from a pattern's named groups."""

        def register(reader: R) -> R:
            compiled = (re.compile(each, re.IGNORECASE | re.DOTALL) for each in patterns)
            self.forms += [CommandForm(each, reader, statement) for each in compiled]
            return reader

        return register

    def means(self, intent: Intent, *patterns: str, statement: bool = False) -> None:
        """Declare patterns that always mean the same."""
        self.reads(*patterns, statement=statement)(lambda view: intent)


def without_courtesy(message: str) -> str:
    """The message less an opening "hey, can you", unless that is all there is."""
    message = _STRETCHED.sub(lambda m: m[1].lower(), message)
    sentence = Sentence(message)
    end = COURTESY.skip(sentence)
    if end == len(sentence) and end > 1:
        end = COURTESY.start(sentence, end) or 0
    kept = sentence.after(end).lstrip(",:!. ") if 0 < end < len(sentence) else message
    return kept.strip(f" \t\n{_INVISIBLE}").removeprefix("/")


def command_form(message: str) -> str:
    """The message as commands see it. Text that will be stored is left letter for letter."""
    text = without_courtesy(message)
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
