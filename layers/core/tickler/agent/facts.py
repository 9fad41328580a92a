"""Whether a rewrite still says what the original said, as far as code can tell.

When in doubt the answer is no: that costs only a stiffer message.
"""

import re

from tickler.agent.stiffness import BUZZWORD, HEDGE, POWER_WORD
from tickler.agent.verbatim import CODE_LINKS_AND_QUOTATIONS

_NUMBER = re.compile(
    r"(?:(?<!\w)[-−])?[$€£]?\d+(?:[.,:/]\d+)*(?: ?(?:[ap]\.?m|[mk]?g|mcg|ml|°[cf]?)\b|%)?"
    r"|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty"
    r"|forty|fifty|sixty|seventy|eighty|ninety|hundred|thousand|million|billion|half|twice"
    r"|noon|midnight|today|tonight|tomorrow|yesterday)\b"
)
_NEGATION = re.compile(r"\b(?:no|not|never|none|nothing|cannot|without)\b|n['’]t\b", re.IGNORECASE)
_WORD = re.compile(r"[@#]?\w+(?:[./]\w+)*")
_HANDLE = re.compile(r"[@#./_]")
# A capital on one of these only marks the start of a sentence. Any other word may be a name.
_ORDINARY = re.compile(
    r"a|an|the|this|that|these|those|i|it|its|you|your|we|our|they|their|he|she|there|here|let"
    r"|and|but|or|so|yet|also|as|at|by|for|from|in|of|on|to|with|if|when|while|what|after|before"
    r"|however|overall|ultimately|finally|indeed|notably|meanwhile|generally|each|every|all|some"
)


def keeps_facts(original: str, rewrite: str) -> bool:
    words = {word.lower() for word in _WORD.findall(rewrite)}
    return (
        _numbers(original) == _numbers(rewrite)
        and _verbatim_parts(original) == _verbatim_parts(rewrite)
        and _names(original) <= words
        and bool(_NEGATION.search(original)) == bool(_NEGATION.search(rewrite))
    )


def _numbers(text: str) -> list[str]:
    """In order, since two times that have changed places are both wrong."""
    return [re.sub(r" |\.(?=m)", "", number) for number in _NUMBER.findall(text.lower())]


def _verbatim_parts(text: str) -> set[str]:
    return {part[0].rstrip(".,;:!?)\n") for part in CODE_LINKS_AND_QUOTATIONS.finditer(text)}


def _names(text: str) -> set[str]:
    words = (word for word in _WORD.findall(text) if word != word.lower() or _HANDLE.search(word))
    return {
        word
        for word in map(str.lower, words)
        if not any(kind.fullmatch(word) for kind in (_ORDINARY, POWER_WORD, BUZZWORD, HEDGE))
    }
