"""The mark that tells code's receipts from a model's words, which can never carry it."""

import re

from tickler.channels.markup import RECEIPT_MARK
from tickler.domain.content import Block

# As characters, as Slack's short codes, and as the entities that Markdown turns into them.
_TICK = (
    r"(?:[✅✔☑✓🗸🗹][\ufe0e\ufe0f]?|:(?:white_check_mark|heavy_check_mark|ballot_box_with_check):"
    r"|&(?:check|checkmark|#0*(?:9989|9745|1000[34])|#x0*(?:2705|2611|271[34]));)"
)
_SMS_FORM = r"(?:\\?[\[(][*_ ]{0,3}saved[*_ ]{0,3}\\?[\])]:?|saved:)"
_MARKS = rf"(?:(?:{_TICK}|{_SMS_FORM})[ \t]*)+"
_EMPHASISED = re.compile(rf"([*_`]{{1,3}})({_TICK}|{_SMS_FORM}|saved(?=\1:))\1", re.IGNORECASE)
_OPENING_A_LINE = re.compile(rf"^([^\w\n]{{0,9}}?_{{0,3}}){_MARKS}", re.IGNORECASE | re.MULTILINE)
_AFTER_A_SENTENCE = re.compile(rf"(?<=[.!?。])(?: ?{_TICK})+", re.IGNORECASE)
_ELSEWHERE = re.compile(rf" ?(?:{_TICK})+", re.IGNORECASE)


def marked(receipt: str) -> Block:
    return Block(text=RECEIPT_MARK + receipt)


def unmarked(prose: str) -> str:
    """A tick inside a sentence becomes "OK", or "pills ✅, drops ❌" would change its meaning."""
    prose = _OPENING_A_LINE.sub(r"\1", _EMPHASISED.sub(r"\2", prose))
    return _ELSEWHERE.sub(" OK", _AFTER_A_SENTENCE.sub("", prose)).strip()
