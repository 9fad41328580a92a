"""Reading whom a reminder in a shared room is for: "remind @sam on Friday to ..."."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from tickler.domain.members import Member
from tickler.english.amending import clauses_of
from tickler.english.request.openings import COURTESY, Opening, find_opening
from tickler.english.request.text_start import VERBS
from tickler.english.word_patterns import Patterns, Sentence

_HANDLE = r"@[^\s,:;!?@]*[^\s,:;!?@.]"
_NAME = rf"(?:{_HANDLE}|[^\W\d][\w'’-]*)"
_AND = r"(?:\s*,\s*(?=@)|,?\s+(?:and|&)\s+|\s+(?=@[^\W\d]))"
# With no @, only these words show that a name follows. "Call @sam" is something to do oneself.
_BEFORE_NAME = r"(?<!call )(?<!\w)(?=@)|(?<=\bremind )|(?<=\breminder for )(?=.+ to \w)"
_ADDRESSED = re.compile(rf"(?:{_BEFORE_NAME}){_NAME}(?:{_AND}{_NAME})*", re.I)
_LATER_FOR = re.compile(rf"(\breminder)( (?:(?!to ).){{1,60}}?)( for {_HANDLE})(?= to |:)", re.I)
_SURNAME = re.compile(r"\s+([^\W\d][\w'’-]+)(?=\s+(?:to|at|on|in|about|that|every|tomorrow)\b)")
_BEFORE_ANSWER = re.compile(r"^(?:(?:sorry|oh|oops|no|i meant?|it['’]?s|for|try)[,\s]+)*", re.I)
_ONESELF = ("me", "us", "myself")
# What may follow "remind" and be no name.
_NOT_NAMES = Patterns("""
    me|us|myself|to|at|in|on|of|about|that|this|every|each|please|again|later|for|by|before|after
""")
_WHOLE_ROOM = Patterns("channel|here|everyone|everybody|all|team|group")
_LONGEST_ANSWER = 3
_NAMES_TRIED = 4


def find_addressee(message: str) -> Opening | None:
    """The request, if it would be one with "me" in place of somebody's name."""
    message = _LATER_FOR.sub(r"\1\3\2", message, count=1)
    for found in islice(_ADDRESSED.finditer(message), _NAMES_TRIED):
        start, end = found.span()
        if "@" not in found[0]:
            if not _may_be_name(found[0]):
                continue
            surname = _SURNAME.match(message, end)
            end = surname.end() if surname and _may_be_name(surname[1]) else end
        opening = find_opening(f"{message[:start]}me{message[end:]}")
        # In "remind me to ping @sam", the words that ask end before the name.
        if opening is None or len(opening.after.strip()) > len(message[end:].strip()):
            continue
        if len(opening.before) < start and "me" not in opening.label.split():
            return replace(opening, is_certain=True, is_bare=False, recipient=message[start:end])
    return None


def _may_be_name(word: str) -> bool:
    return not (_NOT_NAMES.end(Sentence(word)) or clauses_of(word))


def read_name(answer: str) -> str | None:
    """The name in an answer to "who?"."""
    name = _BEFORE_ANSWER.sub("", answer).strip(" .!")
    if "@" in name:
        return name if re.fullmatch(rf"{_HANDLE}(?:{_AND}{_NAME})*", name) else None
    sentence = Sentence(name)
    is_chat = COURTESY.end(sentence) or sentence.word(0) in VERBS or name.endswith("?")
    is_name = is_oneself(name) or (_may_be_name(name) and not is_chat)
    return name if is_name and 0 < len(name.split()) <= _LONGEST_ANSWER else None


def is_oneself(name: str) -> bool:
    return name.casefold() in _ONESELF


def is_several(name: str) -> bool:
    return re.search(_AND, name, re.I) is not None


def is_whole_room(name: str) -> bool:
    return _WHOLE_ROOM.is_all_of(Sentence(re.sub(r"^(?:@|(?:the|my|our)\s+)", "", name)))


def members_named(name: str, members: Sequence[Member]) -> list[Member]:
    """Those with that handle or, unless an @ has found one, with those words in their name."""
    wanted = name.removeprefix("@").casefold()
    by_handle = [each for each in members if each.handle.casefold() == wanted]
    if by_handle and name.startswith("@"):
        return by_handle
    words = set(wanted.split())
    return [
        each for each in members if each in by_handle or words <= set(each.name.casefold().split())
    ]
