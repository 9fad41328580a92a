"""Messages that ask for nothing in so many words, but read like a line in a diary."""

import re

from tickler.domain.intents import Intent
from tickler.domain.view import View
from tickler.english.amending import clauses_of, read_amended
from tickler.english.grammar.clauses import PartOfDay, Phases, TimesPer
from tickler.english.medicines import AMOUNT
from tickler.english.request.asides import without_obligation
from tickler.english.request.guess import guess
from tickler.english.request.leftovers import event_words
from tickler.english.request.openings import Opening
from tickler.english.request.reading import read_request
from tickler.english.request.reminders import context_of
from tickler.english.request.text_start import VERBS
from tickler.english.request.warnings import take_warnings
from tickler.english.word_patterns import Patterns, Sentence
from tickler.recurrence.errors import PastTime, ScheduleError
from tickler.refusal import NeedsModel, NotUnderstood

_FOR_TICKLER = Patterns("send|tell|give|text|dm|message|show|email|brief|update me|us")
_OPENS_CHAT = Patterns("""
    i|im|ill|id|it|its|that|thats|this_is|you|youre|your|he|hes|she|shes|they|theyre|were
    what|whats|why|how|hows|who|when|where|is|are|am|do_you|did|does|can|will|should|would
    good|happy|nice|lovely|great|hope|not|no|nothing|sorry|love|miss|enjoy|have_a|been|feeling|so
    see|talk_to|speak_to|catch|chat_to you
    speak|talk|chat soon|later|tomorrow
""")
_OPENS_PLAN = Patterns("""
    i|we|ive|weve have|got|have_got a|an|my|the|to?
    im|i_am|were|we_are meeting|seeing|having|flying|leaving|going_to|due|picking
""")
_COUNTING = Patterns("""
    well|so|ok|yes
    theres|there_are|there_is|i_have|i_take|ive_got|im_on two|three|four|five|six|a_few|several
    of them
    different? medicines|medications|meds|pills|tablets|things|prescriptions
""")
_PAST = Patterns("yesterday|ago|was|went|had|did|took|forgot|missed|last_night|last_week|already")
_THESE_DAYS = Patterns("today|this_weekend|this_morning")
_LONGEST = 25


def read_errand(view: View, text: str) -> list[Intent] | None:
    """The question that "dentist Thursday 3pm" raises, to which "yes" sets a reminder."""
    text = re.sub(r"(?<=\w) in \d\d?$", r"\g<0> minutes", text)
    text = _without_preamble(text)
    sentence = Sentence(text)
    if (
        not 0
        < len(sentence)
        <= _LONGEST * (2 if "then" in sentence.words or AMOUNT.search(text) else 1)
        or "?" in text
    ):
        return None
    if _PAST.occurs_in(sentence) and "every" not in sentence.words:
        return None
    if sentence.word(0) == "remind":
        raise NotUnderstood(
            'I could not tell who to remind, so nothing was set. Try "remind me at 8pm to call Al".'
        )
    event = take_warnings(text).event
    parts, is_duty = guess(event), without_obligation(text) != text
    is_duty = is_duty or (sentence.word(0) in VERBS and event_words(text) is not None)
    if _FOR_TICKLER.occurs_in(Sentence(event)):
        raise NeedsModel('I can send reminders: "remind me at 7am to check the weather".')
    opening = Sentence(parts.text)
    is_chat = _OPENS_CHAT.end(opening) and not (_OPENS_PLAN.end(opening) or is_duty)
    is_chat = is_chat or sentence.word(0) == "that" or (sentence.word(0) == "to" and not parts.when)
    if is_chat or not parts.text:
        return None
    is_small_talk = _THESE_DAYS.is_all_of(Sentence(parts.when)) and opening.word(0) not in VERBS
    if not (is_duty or (_is_a_time(view, parts.when) and not is_small_talk)):
        return None
    return read_request(view, Opening("reminder", "", "", text), is_doubt=True)


def _without_preamble(text: str) -> str:
    """Less an opening sentence that only counts what follows, as "there are 3." does."""
    first, *rest = re.split(r"(?<=[.:!])\s+", text, maxsplit=1)
    return rest[0] if rest and _COUNTING.is_all_of(Sentence(re.sub(r"\d", "two", first))) else text


def _is_a_time(view: View, words: str) -> bool:
    """Whether the words are a schedule, and more than the "morning" of a greeting."""
    if all(isinstance(each, PartOfDay) for each in clauses_of(words)):
        return False
    try:
        read_amended([words], context_of(view, None, None))
    except ScheduleError as error:
        lacks_times = any(isinstance(each, TimesPer | Phases) for each in clauses_of(words))
        return lacks_times or isinstance(error, PastTime)
    return True
