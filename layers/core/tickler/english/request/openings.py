"""The words that ask for a reminder, wherever they stand, and the request that is left."""

from dataclasses import dataclass
from typing import Literal

from tickler.english.word_patterns import Patterns, Sentence

Kind = Literal["reminder", "alarm", "timer", "wake", "nag", "message"]
"""A `message` is asked for in words that may as well describe a task: "text me at 5 ..."."""

_VERBS: dict[Kind, Patterns] = {
    "reminder": Patterns("""
        remind to? me|us|myself
        reminder|reminds me
        remind please
        remind my to|of|about
        dont_forget|do_not_forget|remember to remind me
        ping|alert|notify|nudge|buzz|warn|prompt|poke|beep me|us
        be|get reminded|notified|alerted|warned
        need|needs reminding
        dont|do_not|never let_me|want_to|wanna forget
        i? cant|cannot|mustnt|must_not|shouldnt|should_not forget
        dont|do_not forget
        help me to? remember
        make sure i|that_i remember|dont_forget|do_not_forget
        i? must|gotta|should|need|need_to|have_to|got_to|want_to remember
        note to self
        give me a nudge|shout|ping|buzz|poke|heads_up
    """),
    "alarm": Patterns("have|make my|the|an alarm go_off|ring|sound"),
    "nag": Patterns("nag|bug|pester me"),
    "wake": Patterns("""
        wake|get me|us up
        wake me|us
        i? need|want|have|gotta|must|got|would_like|like to? wake|wake_up|get_up|be_up
        i? need|want|have|would_like|like to be woken up?
        i? need waking up?
    """),
    "message": Patterns("""
        text|txt|message|msg|tell|call me|us
        let me know
        make sure i|that_i
    """),
}
# These ask for a reminder only as the first words.
_FIRST_VERBS = Patterns("remind\nremember")
_NOUNS: dict[Kind, Patterns] = {
    "wake": Patterns("wakeup|wake_up call|alarm|alert|reminder\nwakeup|wake_up"),
    "timer": Patterns("timer|timers|countdown"),
    "alarm": Patterns("alarm|alarms call|clock?"),
    "reminder": Patterns(
        "reminder|reminders|alert|alerts|notification alert|alarm|message|reminder?"
    ),
}
_MAKE = Patterns("""
    set|setup|create|make|add|put|schedule|start|enter|place|program|book|do|reset|repeat up|in|on?
    generate|arrange|establish
    give|get|send me|us?
    add to
    need|want|like|have|get
    turn|switch on
""")
# A noun after these alone is an existing one: "I have a reminder", "get my reminders".
_NEED_ARTICLE = ("give", "get", "send", "need", "want", "like", "have", "do", "book")
_ARTICLES = Patterns("""
    for? me|us
    up|yourself
    a|an|another|new|one_more|the|my|this|your|quick|separate|recurring|repeating
""")
_INDEFINITE = ("a", "an", "another", "new")
COURTESY = Patterns("""
    hey|hi|hello|hiya|yo|ok|oh|um|so|also|and|plus|please|thanks|tickler|bot|kindly|just|btw
    ugh|argh|omg|dear|hmm|lol|yeah_so|sorry_but
    hey|hi|hello there
    good morning|afternoon|evening
    can|could|would|will you
    do|would you mind
    i|id|i_would? need|want|like you to
    is it possible for_you? to
    any chance you can|could
    make|be sure to|you|that_you
    go ahead and
    why dont you
    you need|have to
    are you able to
    id|i_would prefer|rather that|it_if? you
    be so? kind|good as|enough to
    is it possible to|for_you_to
    any chance you can|could
""")
_ASKING = Patterns("""
    i|id|ill|i_would|i_will|we? need|want|like|have|gotta|wanna to?
    can|could|may i|we
    i|id|ill|i_would|i_will|we|lets|then|now
""")
_AFTER_NOUN = Patterns("""
    for|to me|myself|us
    set|needed|please|right_now|called|named|labeled|labelled|titled|saying|telling_me
    that says
    to|that|which|should|that_will|is_to go_off|goes_off
    that|which rings|sounds
    and set it
    to|and remind|wake|alert me up?
    is to run
    can|should start|run
""")
# Before a time these are the alarm's doing, but "to ring the bank" is the person's.
_RINGS = Patterns("to ring|sound at|in|every|on|tomorrow\ntime|up for|at")
_POINTS_BACK = Patterns("""
    about|of|on|for? it|this|that|them
    to do it|this|that|so
    about|of|again
""")
_INVERTING = ("did", "didnt", "does", "is", "are", "was", "were", "has")
_AUXILIARIES = (*_INVERTING, "do", "will", "would", "should", "can", "am")
_QUESTION_WORDS = {
    *("what", "whats", "when", "whens", "why", "how", "which", "who", "where"),
    *_INVERTING,
}
# After these, the words report or forbid a reminder, and ask for none.
_NOT_ASKING = {
    *("dont", "not", "never", "didnt", "doesnt", "wont", "cant", "stop", "no", "to", "if"),
    *("you", "he", "she", "they", "it", "that", "this", "always", "already", "do", "did"),
}
_LONGEST_LABEL = 8
_WORDS_SEARCHED = 80


@dataclass(frozen=True)
class Opening:
    """A message, cut at the words that ask for a reminder."""

    kind: Kind
    before: str
    label: str
    """What describes the noun: the "daily bedtime" of "set a daily bedtime alarm"."""
    after: str
    is_noun: bool = False
    is_certain: bool = True
    """It cannot be about a job that exists, as "set the alarm to 5" or "gym reminder 5pm" can."""
    is_bare: bool = False
    """It is a noun with no verb."""
    recipient: str | None = None
    """Whom it is for, if not the person who asks."""


def find_opening(message: str, *, at_start: bool = False) -> Opening | None:
    sentence = Sentence(message)
    first = COURTESY.skip(sentence)
    last = _ASKING.skip(sentence, first) + 1 if at_start else _WORDS_SEARCHED
    for index in range(first, min(last, len(sentence))):
        if opening := _verb_at(sentence, index, first) or _making_at(sentence, index):
            return opening
    return _bare_noun(sentence, first, 1 if at_start else _LONGEST_LABEL)


def points_back(words: str) -> bool:
    """Whether a text is only "about it" or "this", and so says nothing by itself."""
    return _POINTS_BACK.is_all_of(Sentence(words))


def without_pointer(words: str) -> str:
    """The words less an opening "about it", if what it points to was said before."""
    sentence = Sentence(words)
    end = _POINTS_BACK.end(sentence) or 0
    is_pointer = end == len(sentence) or sentence.word(end - 1) in ("it", "them", "so")
    return sentence.after(end) if is_pointer else words


def _verb_at(sentence: Sentence, index: int, first: int) -> Opening | None:
    for kind, verbs in _VERBS.items():
        if end := verbs.end(sentence, index):
            before = _before(sentence, index)
            return None if before is None else Opening(kind, before, "", sentence.after(end))
    if index == first and (end := _FIRST_VERBS.end(sentence, index)):
        link = sentence.word(end)
        own = link in ("to", "2", "at", "in", "on", "every", "tomorrow", "daily", "about", "of")
        if own or (sentence.word(index) == "remind" and link[:1].isdigit()):
            return Opening("reminder", "", "", sentence.after(end))
    return None


def _making_at(sentence: Sentence, index: int) -> Opening | None:
    """As in "set me a weekly gym reminder"."""
    if (verb_end := _MAKE.end(sentence, index)) is None or sentence.word(verb_end) == "to":
        return None
    start = _ARTICLES.skip(sentence, verb_end)
    articles = set(sentence.words[verb_end:start])
    is_wanted = sentence.word(index) in ("need", "want") and not articles
    is_new = is_wanted or not articles.isdisjoint(_INDEFINITE)
    if (noun := _noun_from(sentence, start, _LONGEST_LABEL)) is None:
        return None
    kind, at, end = noun
    if sentence.word(at - 1) == "of" or sentence.word(start) == "list":
        return None
    if sentence.word(index) in _NEED_ARTICLE and not is_new and (articles or kind == "reminder"):
        return None
    is_report = sentence.word(index) == "have" and sentence.word(index - 2) not in ("can", "could")
    before = _before(sentence, index)
    if before is None or is_report or any(sentence.follows_mark(i + 1) for i in range(index, at)):
        return None
    if sentence.tokens[start].kind == "number" and _counts_nouns(sentence, start, end):
        start = _ARTICLES.skip(sentence, start + 1)
    label, certain = (
        sentence.typed(start, at),
        is_new or not (articles - {"me", "up"} or start < at or sentence.word(index) == "reset"),
    )
    return Opening(kind, before, label, _after_noun(sentence, end), True, certain)


def _counts_nouns(sentence: Sentence, start: int, end: int) -> bool:
    """Whether it is "two alarms", and not "2 hourly alarms" or "a 6 am alarm"."""
    return _ARTICLES.skip(sentence, start + 1) == end - 1 and sentence.word(end - 1).endswith("s")


def _bare_noun(sentence: Sentence, first: int, reach: int) -> Opening | None:
    """As in "alarm for 6am" and "5 min timer". A plural with no clock time asks for a list."""
    start = _ARTICLES.skip(sentence, first)
    noun = _noun_from(sentence, start, reach)
    if noun is None or sentence.word(first) in _QUESTION_WORDS:
        return None
    kind, at, end = noun
    articles = set(sentence.words[first:start])
    has_clock = sentence.word(end) in ("at", "for") and sentence.word(end + 1)[:1].isdigit()
    is_plural = sentence.word(end - 1).endswith("s") and articles.isdisjoint(_INDEFINITE)
    if is_plural and not (has_clock and kind == "alarm" and "?" not in sentence.text):
        return None
    certain = at == start and articles <= set(_INDEFINITE)
    return Opening(
        kind, "", sentence.typed(start, at), _after_noun(sentence, end), True, certain, True
    )


def _noun_from(sentence: Sentence, start: int, reach: int) -> tuple[Kind, int, int] | None:
    for index in range(start, min(start + reach, len(sentence))):
        for kind, nouns in _NOUNS.items():
            if end := nouns.end(sentence, index):
                return kind, index, end
    return None


def _after_noun(sentence: Sentence, end: int) -> str:
    end = _AFTER_NOUN.skip(sentence, end)
    return sentence.after((_RINGS.end(sentence, end) or end + 1) - 1)


def _before(sentence: Sentence, index: int) -> str | None:
    """What was said before an opening, less its courtesies. None if that makes it no request."""
    start = index
    while (earlier := _ASKING.skip_back(sentence, COURTESY.skip_back(sentence, start))) < start:
        start = earlier
    if start == 0:
        return ""
    if not any(sentence.follows_mark(at) for at in range(start, index + 1)):
        first = COURTESY.skip(sentence)
        is_event = sentence.word(first) == "when" and sentence.word(first + 1) not in _AUXILIARIES
        asks = sentence.word(first) in _QUESTION_WORDS and not is_event
        if asks or sentence.word(start - 1) in _NOT_ASKING:
            return None
    return sentence.before(start).rstrip(" \n,.;:!?-–—")
