"""Whether a reminder's text begins straight after its time, with no "to" or "that" to say so."""

from enum import Enum, auto

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import At
from tickler.english.lexicon import DETERMINERS, MONTHS, PARTS_OF_DAY, PLURAL_DAYS, UNITS, WEEKDAYS
from tickler.english.request.prose import QUALIFIERS, TimePhrase
from tickler.recurrence.zones import may_begin_zone, zone_options

_VERB_LIST = """
    add apply ask back book bring buy call cancel carry change charge check clean collect come
    confirm cook cycle deliver do dont drink drive drop eat email feed fetch fill finish fly forward
    get give go hand head invite leave listen log mail make meet mention message move need offer
    open order pack pay phone pick ping post prepare print put read remember remind renew reply
    report respond return ride ring run say see send set show sign speak submit switch take talk
    tell text transfer travel try turn update upload visit wake walk wash watch water write
"""
VERBS = frozenset(_VERB_LIST.split())
_IRREGULAR = {
    "bought": "buy",
    "brought": "bring",
    "drank": "drink",
    "ate": "eat",
    "fed": "feed",
    "gave": "give",
    "given": "give",
    "got": "get",
    "made": "make",
    "paid": "pay",
    "rang": "ring",
    "rung": "ring",
    "ran": "run",
    "sent": "send",
    "spoke": "speak",
    "told": "tell",
    "went": "go",
    "wrote": "write",
    "written": "write",
    "swept": "sweep",
}
_ADJECTIVES = ("last", "next", "first", "second", "early", "late", "half", "other", "day", "night")
# The nouns of times that the grammar cannot read, such as "next term" and "first thing".
TIME_NOUNS = {
    *(*WEEKDAYS, *PLURAL_DAYS, *MONTHS, *UNITS, *PARTS_OF_DAY),
    *("holidays", "time", "thing", "than", "term", "semester", "season", "payday"),
    *("spring", "summer", "autumn", "fall", "winter", "school", "while", "duration", "rest"),
}
_PREPOSITIONS = ("in", "on", "at", "during", "around")
_CORRECTIONS = ("no", "actually", "sorry", "wait", "make", "rather", "i", "oops")
_SIGNS = "#$£€"


class Certainty(Enum):
    CLEAR = auto()
    LIKELY = auto()
    UNCLEAR = auto()


def as_errand(report: str) -> str | None:
    """A report in the past tense, in a form that finds its job: "pay rent" for "paid rent"."""
    verb, _, rest = report.partition(" ")
    is_regular = len(verb) > 3 and verb.lower().endswith("ed") and not verb.lower().endswith("eed")
    present = _IRREGULAR.get(verb.lower(), verb if is_regular else None)
    return f"{present} {rest}".strip() if present else None


def text_starts_here(cursor: Cursor, head: TimePhrase) -> Certainty:
    word, following = cursor.peek(), cursor.peek(1)
    if _corrects_time(cursor):
        return Certainty.UNCLEAR
    if word.text in VERBS or word.text in _SIGNS:
        return Certainty.CLEAR
    if (word.text, following.text) in (("not", "to"), ("time", "to"), ("time", "for")):
        return Certainty.CLEAR
    if _has_link_ahead(cursor) or following.text == "time":
        return Certainty.UNCLEAR
    if word.kind == "number":
        # "At 5pm 2 pills" is plain, but "at 5 30 pills" is not.
        closed = cursor.peek(-1).text in ("am", "pm") or cursor.peek(-1).kind == "clock"
        return Certainty.CLEAR if closed and _is_ordinary(cursor, 1) else Certainty.UNCLEAR
    if word.text in PARTS_OF_DAY and head.has(At) and _is_ordinary(cursor, 1):
        return Certainty.CLEAR
    if _is_ordinary(cursor, 0):
        return Certainty.LIKELY if _is_place(word.text) else Certainty.CLEAR
    if (head.is_complete or head.has(At)) and _opens_noun_phrase(cursor, head):
        return Certainty.LIKELY
    return Certainty.UNCLEAR


def _corrects_time(cursor: Cursor) -> bool:
    """As in "at 5pm, no, 6pm" and "at 5pm, make that 6"."""
    ahead = (cursor.peek(ahead).kind for ahead in (1, 2, 3))
    return cursor.peek().text in _CORRECTIONS and not {"number", "clock", "decimal"}.isdisjoint(
        ahead
    )


def _has_link_ahead(cursor: Cursor) -> bool:
    """A link just ahead suggests that the words before it were meant as part of the time."""
    for ahead in (1, 2, 3):
        word, following = cursor.peek(ahead).text, cursor.peek(ahead + 1)
        is_named = cursor.text[following.start : following.end].istitle()
        # "To the bank" and "to Dana" are no links.
        leads = following.text in DETERMINERS or (is_named and following.text not in VERBS)
        if word == "that" or (word == "to" and not leads):
            return True
    return False


def _opens_noun_phrase(cursor: Cursor, head: TimePhrase) -> bool:
    """As in "last tram" and "on call handover"."""
    word = cursor.peek().text
    ahead = 1 + (cursor.peek(1).text in DETERMINERS)
    noun = cursor.peek(ahead).text
    if not _is_ordinary(cursor, ahead) or noun in TIME_NOUNS:
        return False
    # A preposition may narrow a series, as in "every day at 8am on shift".
    if word in ("in", "on"):
        return head.is_complete and not (head.repeats or _is_place(noun))
    return word in _ADJECTIVES


def _is_ordinary(cursor: Cursor, ahead: int) -> bool:
    token = cursor.peek(ahead)
    timely = (QUALIFIERS, WEEKDAYS, MONTHS, UNITS, PARTS_OF_DAY, _PREPOSITIONS)
    return token.kind == "word" and not any(token.text in words for words in timely)


def _is_place(word: str) -> bool:
    return may_begin_zone(word) and bool(zone_options(word))
