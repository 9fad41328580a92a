"""Words around a request that are neither its text nor its time, such as second thoughts."""

import re

from tickler.english.amending import as_time
from tickler.english.request.text_start import VERBS
from tickler.english.word_patterns import Patterns, Sentence

SECOND_THOUGHT = Patterns("""
    no|actually|sorry|oops|wait|whoops|rather|sry|correction|hmm|err|oh
    i mean|meant
    make|change it|that to?
    wait|no|sorry|actually its|it_is|thats
    scratch that
    or rather
    lets do
    it? should be
    lets? say
""")
_CALLED_OFF = Patterns("never mind\nnevermind|nvm\nforget it|that\nscratch that\ndont bother")
_CLOSING = Patterns("""
    please|thanks|ok|lol|x|xx|xxx|haha
    thank you so_much|very_much|kindly|dear?
    many? thanks a_lot|so_much|mate?
    would|will|can|could you
    if you can|could|dont_mind
    via|with my alarm
""")
_SAYING = (
    "say",
    "send",
    "give",
    "write",
    "a",
    "my",
    "for",
    "him",
    "her",
    "them",
    "is",
    "the",
    "of",
)
_OBLIGATION = Patterns("""
    i|ive|we|weve? really|still|also? need|have|got|have_got|want|ought to
    i|we? gotta|must|should
    i? keep|always forgetting|forget to|about?
    for? me|myself? to
    called|named|labeled|labelled
    the? first|second|third|next|last|other one? is
""")
_PRESCRIBED = re.compile(
    r".{0,80}?\b(?:(?:put|started) me on|prescribed(?: me)?|been put on)(?: an?)? (?=\w)"
    r"|my \w+\. i take ",
    re.I,
)
_I_TAKE = Patterns("i also|usually|normally|always? take")
_LONGEST_TIME = 8


def take_second_thought(request: str) -> tuple[str, str | None]:
    """The request less a correction such as "no wait, 6pm", and that corrected time."""
    sentence = Sentence(request)
    first = 0
    for start, _ in SECOND_THOUGHT.find(sentence, 1):
        if start < first or (sentence.word(start) == "say" and not sentence.follows_mark(start)):
            continue
        first = SECOND_THOUGHT.skip(sentence, start)
        for end in range(min(len(sentence), first + _LONGEST_TIME), first, -1):
            rest = sentence.word(end)
            closes = rest in ("", "to", "instead", "not") or sentence.follows_mark(end)
            if closes and (time := as_time(sentence.typed(first, end))):
                after = "" if rest == "not" else sentence.after(end + (rest == "instead"))
                return sentence.before(start).rstrip(" ,.;-–—…") + after, time
    return request, None


def is_called_off(request: str) -> bool:
    """Whether it ends in "actually, never mind"."""
    sentence = Sentence(request)
    start = _CALLED_OFF.start(sentence, _CLOSING.skip_back(sentence, len(sentence)))
    return bool(start) and sentence.word((start or 0) - 1) not in ("to", "dont", "not", "never")


def without_closing(text: str) -> str:
    """The text less "please" and the like. What is to be said, as in "say thanks", stays."""
    sentence = Sentence(text)
    end = len(sentence)
    while (start := _CLOSING.start(sentence, end)) is not None:
        is_please = sentence.word(start) == "please"
        is_set_off = start == 0 or sentence.follows_mark(start)
        is_word = sentence.word(start) in ("ok", "x") or sentence.word(start - 1) in _SAYING
        if not (is_set_off or (is_please and sentence.word(start - 1) != "say") or not is_word):
            break
        end = start
    kept = text if end == len(sentence) else sentence.before(end).rstrip(" ,.;:!?-–—(")
    return kept.strip()


def without_obligation(text: str) -> str:
    """The "call Mum" of "I need to call Mum"."""
    is_errand = Sentence(text).word(0) in VERBS - {"back"}
    if not is_errand and (prescribed := _PRESCRIBED.match(text)):
        return text[prescribed.end() :].partition(". ")[0]
    sentence = Sentence(text)
    end = _OBLIGATION.skip(sentence) or (_I_TAKE.end(sentence) or 1) - 1
    return sentence.after(end).strip() if 0 < end < len(sentence) else text
