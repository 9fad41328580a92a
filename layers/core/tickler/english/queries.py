"""Questions about what is set. An answer changes nothing, so loose wording is safe here."""

import re

from tickler.domain.intents import FindJobs
from tickler.domain.view import View
from tickler.english.job_names import JOB_NOUN, is_filler, matching
from tickler.english.request.runs import cursor_over, end_of, time_runs
from tickler.english.time_filter import take_times
from tickler.english.word_patterns import Patterns, Sentence

_ASKING = Patterns("""
    at? what|whats|which|when|whens|how_many|how_much|how_long|is|are|was|were|any|anything|got
    do|did|does|have|has i|we|you|there|the|my
    where|wheres|who|whos
    show|report|list|read|see|view|display|find|check|review|open|get|give|tell|share|provide|send_me
    repeat my|the reminders|reminder_list|list
    bring|pull|look up
    let me see|know|hear
    i|id|i_would need|want|like|wanna to? know|see|hear|check|view|review
    can|could|may i know|see|hear|have|get
    remind me what|whats|which
    next|upcoming|coming_up|agenda|schedule
""")
_OF_JOBS = Patterns("""
    set up?
    scheduled|planned|coming_up|upcoming|lined_up|pending|next
    to remember
    be reminded
    remind|reminding me
""")
_MY_DAY = Patterns("""
    do|have i have|got
    ive|i_have got
    what i have
    whats|what_is on|happening|due|left|for
    anything|agenda|schedule|plans
""")
_NOT_ASKING = Patterns("why|how_do|how_can|how_to|take|took|taken|done|come|arrive")
_WORDS_OF_ASKING = """
    what whats which when whens how many much long is are was were any anything got do did does have
    has had i im ive id we you there show list listing listed read see view display find check
    review repeat open get give tell share provide send bring pull look up let me know hear need
    want wanted like wanna would can could may will to next first last upcoming coming agenda
    schedule scheduled planned plans lined pending set setup made make created remember be reminded
    remind reminding time times day days date left remaining until till before go goes going off due
    happening back please already still currently active all my on it that kind of kept out again
    exactly so far else other waiting status future and added your if whether where wheres who whos
    report programmed rn atm right now
"""
_NO_TOPIC = frozenset(_WORDS_OF_ASKING.split())
_SOONEST = {"next", "first", "long", "much"}
_JOB_NOUN = re.compile(rf"\b{JOB_NOUN}s?\b", re.I)


def read_query(view: View, text: str) -> FindJobs | None:
    """With a model, only one that speaks of jobs: "what's on Friday?" may be about a calendar."""
    sentence = Sentence(text)
    has_noun = bool(_JOB_NOUN.search(" ".join(sentence.words)))
    is_heading = has_noun and _is_heading(sentence, text)
    if not (_ASKING.end(sentence) or is_heading):
        return None
    asks_amount = sentence.words[:2] == ["how", "much"] and "do" in sentence.words
    if _NOT_ASKING.occurs_in(sentence) and not (
        asks_amount or (has_noun and sentence.word(0) != "why")
    ):
        return None
    words, wants_soonest = _subject(re.sub(r"(?i)\btake\b", "", text) if asks_amount else text)
    topic, when = take_times(view, words)
    fits = is_filler(topic) or bool(matching(view, view.jobs(), topic))
    is_question = sentence.word(0) not in (
        "check",
        "get",
        "give",
        "send",
        "read",
        "find",
        "see",
        "open",
    )
    is_of_jobs = _OF_JOBS.occurs_in(sentence) and is_question
    asks_when = sentence.word(0) in ("when", "whens") or sentence.words[:2] == ["what", "time"]
    loosely = (_MY_DAY.occurs_in(sentence) and is_question) or (asks_when and not is_filler(topic))
    loosely = loosely or (asks_amount and not is_filler(topic))
    if not (has_noun or (fits and (is_of_jobs or (loosely and not view.has_model)))):
        return None
    if view.has_model and not (fits and (when or not is_heading)):
        return None
    return FindJobs(words, next_only=wants_soonest and not asks_amount)


def _is_heading(sentence: Sentence, text: str) -> bool:
    """As in "tomorrow's reminders" and "alarms?"."""
    plural = any(word.endswith("s") and _JOB_NOUN.fullmatch(word) for word in sentence.words)
    rest = _subject(text)[0]
    cursor = cursor_over(rest)
    for run in reversed(list(time_runs(cursor))):
        rest = rest[: cursor.tokens[run.whole.start].start] + rest[end_of(cursor, run.whole) :]
    return plural and is_filler(rest)


def _subject(text: str) -> tuple[str, bool]:
    """The words of topic and time, and whether only the soonest is asked for."""
    cursor, sentence = cursor_over(text), Sentence(text)
    spans = [
        range(cursor.tokens[run.whole.start].start, end_of(cursor, run.whole))
        for run in time_runs(cursor)
    ]
    kept, wants_soonest = list(text), False
    for index, token in enumerate(sentence.tokens):
        is_period = token.text in ("day", "next") and sentence.word(index - 1) == "the"
        is_time = any(token.start in span for span in spans) or (
            token.text == "before" and any(token.end + 1 in span for span in spans)
        )
        if token.text in _NO_TOPIC and not is_time:
            wants_soonest = wants_soonest or token.text in _SOONEST
            if not (is_period and sentence.word(index - 2) in ("for", "of", "in", "over")):
                kept[token.start : token.end] = " " * (token.end - token.start)
    return " ".join("".join(kept).split()).strip(" ,?"), wants_soonest
