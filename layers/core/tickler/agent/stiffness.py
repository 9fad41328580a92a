"""A score for how much a text reads as if a machine wrote it. English only."""

import re
from collections import Counter
from statistics import fmean, pstdev

from tickler.agent.verbatim import CODE_LINKS_AND_QUOTATIONS

THRESHOLD = 4
"""Two power words in a short text reach it; one does not."""

POWER_WORD = re.compile(
    r"\b(?:delv(?:e[sd]?|ing)|tapestr(?:y|ies)|testament to|multifaceted|myriad|plethora|synerg\w+"
    r"|paradigm|holistic|embark(?:s|ed|ing)? on|ever-(?:evolving|changing)|game-chang(?:er|ing)"
    r"|transformative|unparalleled|realms? of|treasure trove|symphony of|supercharg(?:e|ing))\b",
    re.IGNORECASE,
)
BUZZWORD = re.compile(
    r"\b(?:leverag(?:e[sd]?|ing)|seamless(?:ly)?|robust|pivotal|crucial|vibrant|bustling|intricate"
    r"|landscape|comprehensive|meticulous(?:ly)?|foster(?:s|ing)|elevate|empower\w*|unleash\w*"
    r"|cutting-edge|groundbreaking|showcas(?:es|ing)|nuanced|moreover|furthermore|additionally)\b",
    re.IGNORECASE,
)
HEDGE = re.compile(
    r"\b(?:perhaps|possibly|potentially|arguably|somewhat|conceivably|maybe|might|may well"
    r"|it (?:seems|appears|could be|may be)|to some (?:extent|degree)|generally speaking"
    r"|it(?:['’]s| is) (?:worth (?:noting|mentioning)|important to (?:note|remember)))\b",
    re.IGNORECASE,
)
_WORD = re.compile(r"[\w'’]+")
_LIST_ITEM = re.compile(r"^[ \t]*(?:[-*+•|]|\d+[.)]) .*", re.MULTILINE)
_SENTENCE_END = re.compile(r"[.!?]\s")
_HONEST_HEDGES = 2
_SENTENCES_FOR_A_PATTERN = 5


def stiffness(text: str) -> float:
    """Points for wording, per hundred words or fewer, plus points for monotony."""
    prose = CODE_LINKS_AND_QUOTATIONS.sub(" ", text)
    hedges = len(HEDGE.findall(prose))
    wording = (
        2 * len(POWER_WORD.findall(prose))
        + len(BUZZWORD.findall(prose))
        + (hedges if hedges > _HONEST_HEDGES else 0)
    )
    return wording / max(1, len(_WORD.findall(prose)) / 100) + _monotony(prose)


def _monotony(prose: str) -> int:
    """Lists are meant to be regular, so only running sentences count."""
    pieces = _SENTENCE_END.split(_LIST_ITEM.sub("", prose).lower())
    sentences = [words for piece in pieces if (words := _WORD.findall(piece))]
    if len(sentences) < _SENTENCES_FOR_A_PATTERN:
        return 0
    lengths = [len(words) for words in sentences]
    same_length = pstdev(lengths) < 0.15 * fmean(lengths)
    same_start = max(Counter(words[0] for words in sentences).values()) > 0.6 * len(sentences)
    return 2 * same_length + 2 * same_start
