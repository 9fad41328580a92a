"""Words in a would-be text that could change when, how often, for whom or whether it is sent."""

import re
from itertools import pairwise

from tickler.english.medicines import AMOUNT
from tickler.english.word_patterns import Patterns, Sentence

_UNITS = "day|days|week|weeks|wk|wks|month|months|night|nights"
_ANY_TIME = Patterns(f"""
    unless|random|randomly|except|excluding
    only if|when|on|during
    but|and? not on|at|during|before|after|if|when
    {_UNITS} on|off
    twice|thrice|times a|per|each|every|daily|weekly
    every|each other|few|couple|so_often|time|hour|minute|{_UNITS}
    and|then again|repeat
    again at|in|on|tomorrow|tonight|later|every
    all day|week|month|weekend|night
    in advance
    ahead of time
    hour|hours|minute|minutes|min|mins|{_UNITS} notice|warning|beforehand|early|earlier|prior
    no wait
    wait no
    scratch that
    never mind
    nevermind|nvm
""")
_OF_A_SERIES = Patterns("until|till|til|starting|skip|skipping|stop_after|but_not")
_CONDITION = Patterns("if")
# After these, "if" is part of what is to be done.
_ENQUIRING = {
    *("ask", "asking", "check", "checking", "see", "find", "know", "decide", "confirm", "look"),
    *("wonder", "tell", "even", "as", "test"),
}
_OTHERS_TOO = Patterns("and|& my|our|the|everyone|him|her|them")
_EVENTS = Patterns("""
    after|before|during|when|whenever|once|while
    as soon as
    prior to
    first thing
    later|soon|shortly|sometime|asap|eventually|early|late|awhile
    in a bit|while|few|little|sec|moment
    on the|my way
    at|with|around breakfast|lunch|lunchtime|dinner|supper|meals|bed|bedtime
    at|around dusk|dawn|sunset|sunrise
    end of the? day|work|week|shift
    eod|payday
""")
_NO_EVENTS = Patterns("""
    look|looks|looking|named|ask|check|see|know|out|tell_them|about
""")
_MAY_BE_EARLY = ("leave", "finish", "arrive", "work", "stay", "start", "close")
_LENGTH_IN_DAYS = ("day", "days", "week", "weeks", "wk", "wks", "month", "months")
_ASKS_FOR_FACTS = Patterns("""
    what|whats|who|whos|where|wheres|why|how|hows|which|whether
    with the|my|a|an|any|all|our|todays
""")
_FACTS = Patterns("my|the|todays schedule|agenda|calendar|meetings|weather|forecast|news")
_ENQUIRY_REACH = 4


def unused_words(text: str, *, repeats: bool) -> str | None:
    """The text from the first such word on, as it was typed."""
    sentence = Sentence(text)
    starts = [start for start, _ in _ANY_TIME.find(sentence)]
    starts += [start for start, _ in _OF_A_SERIES.find(sentence) if repeats]
    starts += [
        start
        for start, _ in _CONDITION.find(sentence)
        if _ENQUIRING.isdisjoint(sentence.words[max(0, start - _ENQUIRY_REACH) : start])
    ]
    starts += [0] if _OTHERS_TOO.end(sentence) else []
    starts += [
        at
        for at, word in enumerate(sentence.words)
        if (word == "every" and sentence.word(at + 1).isdigit())
        or (word == "for" and repeats and _is_days_at(sentence, at + 1))
    ]
    if not starts:
        return None
    start = min(starts)
    counted = start and sentence.tokens[start - 1].kind == "number"
    return sentence.typed(start - bool(counted), len(sentence))


def event_words(text: str) -> str | None:
    """Words such as "after work", which give a time that only the person knows."""
    sentence = Sentence(text)
    for start, _ in _EVENTS.find(sentence):
        is_manner = sentence.word(start) in ("early", "late") and (
            sentence.word(start - 1) in _MAY_BE_EARLY
        )
        if _NO_EVENTS.start(sentence, start) is None and not is_manner:
            return sentence.typed(start, min(len(sentence), start + _ENQUIRY_REACH))
    return None


def later_steps(request: str) -> str | None:
    """The "then less for 3 days" of a course whose steps the grammar could not read."""
    sentence = Sentence(request)
    amounts = list(AMOUNT.finditer(request))
    is_dated = not {"from", "until", "days", "day", "week", "then"}.isdisjoint(sentence.words)
    for earlier, later in pairwise(amounts) if is_dated else ():
        between = Sentence(request[earlier.end() : later.start()]).words
        if not {"from", "until", "days", "week", "then"}.isdisjoint(between):
            return request[later.start() :].strip()
    lengths = [at for at in range(len(sentence)) if _is_days_at(sentence, at)]
    for index, word in enumerate(sentence.words):
        if word in ("then", "followed") and lengths and lengths[0] < index:
            return sentence.typed(index, len(sentence))
    courses = [at for at in lengths if sentence.word(at - 1) == "for"]
    return sentence.typed(courses[0] + 2, len(sentence)) if len(courses) > 1 else None


def loose_amount(text: str) -> str | None:
    """An amount that is left in the text of a taper, and so would be sent with every step."""
    found = AMOUNT.search(text) or re.search(r"\b\d+\s*(?:or|to|-)?$", text)
    return found[0] if found else None


def is_only_amount(text: str) -> bool:
    return AMOUNT.fullmatch(text.strip()) is not None


def asks_for_facts(text: str) -> bool:
    """Whether the text is more likely something to look up than words to be sent back."""
    sentence = Sentence(text)
    return bool(_ASKS_FOR_FACTS.end(sentence)) or _FACTS.is_all_of(sentence)


def _is_days_at(sentence: Sentence, index: int) -> bool:
    counts = index < len(sentence) and sentence.tokens[index].kind == "number"
    is_amount = counts or sentence.word(index) == "a"
    return is_amount and sentence.word(index + 1) in _LENGTH_IN_DAYS
