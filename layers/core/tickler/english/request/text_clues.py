"""What a reminder's own text says about its time, though the grammar cannot read it as one."""

import re
from collections.abc import Sequence
from itertools import pairwise

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import (
    At,
    Clause,
    Dates,
    Every,
    Offset,
    PartOfDay,
    Step,
    Timestamp,
)
from tickler.english.lexicon import DOSING_SHORTHAND, PARTS_OF_DAY, PLURAL_PARTS, REPEAT_ADVERBS
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.time_of_day import PART_TIMES
from tickler.english.request.prose import ALSO_ORDINARY_WORDS, TimePhrase, ambiguous, typed_at
from tickler.english.request.runs import cursor_over, time_runs, typed
from tickler.english.tokens import tokenize
from tickler.english.word_patterns import Patterns, Sentence
from tickler.recurrence.errors import NoSchedule, ScheduleError
from tickler.recurrence.formatting import quote, say_time
from tickler.recurrence.rules import time_at

_HALF_DAYS = {
    "am": Patterns("morning|breakfast|wake|wakeup|sunrise|get_up|school_run"),
    "pm": Patterns("afternoon|evening|night|nightly|dinner|supper|bed|bedtime|sleep|sleeping"),
}
_PART_ADJECTIVES = {**{part: part for part in PARTS_OF_DAY}, "bedtime": "night", "nightly": "night"}
_AFTER_NOUNS = {"with", "at", "in", "on", "for", "to", "and", "is", "out", "before", "after", "of"}
_ROUTINES = {"breakfast", "lunch", "dinner", "supper", "meals", "bed", "bedtime"}
_SPANS = ("day", "week", "weekend", "month", "night", "anniversary", *PLURAL_PARTS)
_BEFORE_SPANS = {"on", "all", "ever", "very", "most", "during"}
# Words for a repeat, or for tomorrow in a neighbouring language.
_UNREAD = {"always", "regularly", "daly", "mañana", "manana", "demain", "morgen", "domani"}
_TIME_OPENERS = ("in", "at", "on", "after", "before", "when")
_LONGEST_UNREAD = 7


def halves_of_day(text: str) -> list[str]:
    """Each of "am" and "pm" that the text points to."""
    sentence = Sentence(text)
    return [half for half, clues in _HALF_DAYS.items() if clues.occurs_in(sentence)]


def with_clues(context: PhraseContext, text: str, clauses: Sequence[Clause]) -> PhraseContext:
    """The context, told what the text says of a bare hour or of a missing one."""
    halves = halves_of_day(text)
    if len(halves) == 1:
        context.half_day = halves[0]
    # "At 5 today" cannot be a morning that has gone.
    today = any(isinstance(each, Dates) and each.period == ("day", 0) for each in clauses)
    if today and context.half_day == "am" and not _has_morning_ahead(clauses, context):
        context.half_day = None
    timed = any(isinstance(c, At | PartOfDay | Step | Offset | Timestamp) for c in clauses)
    if not timed and (part := _part_described(text)):
        context.default_time = time_at(PART_TIMES[_PART_ADJECTIVES[part]])
        context.note(f'I took "{part}" as {say_time(context.default_time)}.')
    return context


def _has_morning_ahead(clauses: Sequence[Clause], context: PhraseContext) -> bool:
    clocks = [clock for each in clauses if isinstance(each, At) for clock in each.clocks]
    return all((c.hour, c.minute) > (context.wall.hour, context.wall.minute) for c in clocks)


def _part_described(text: str) -> str | None:
    """The "night" of "night pills", though not of "date night"."""
    words = Sentence(text).words
    said = {
        word
        for word, following in pairwise(words)
        if word in _PART_ADJECTIVES and following not in _AFTER_NOUNS
    }
    return said.pop() if len(said) == 1 else None


def check_not_described(text: str, schedule: TimePhrase) -> None:
    """Refuse "tomorrow's meeting at 10" and "my 8am flight tomorrow", which half say when."""
    lacks_day = not schedule.has(Dates, Every, Step, Offset, Timestamp)
    lacks_time = not schedule.has(At, PartOfDay, Step, Offset, Timestamp)
    cursor = cursor_over(text)
    for run in time_runs(cursor) if lacks_day or lacks_time else ():
        phrase = run.whole
        if not ALSO_ORDINARY_WORDS.isdisjoint(typed(cursor, phrase).lower().split()[-1:]):
            continue
        days = (each for each in phrase.clauses if isinstance(each, Dates))
        if (lacks_day and any(each.weekdays or each.period for each in days)) or (
            lacks_time and phrase.has(At)
        ):
            raise ambiguous(cursor, phrase.start, phrase.end)


def check_nothing_unread(cursor: Cursor, words: range, schedule: TimePhrase) -> None:
    """Refuse a text that holds the day, or the time of day, that the schedule lacks."""
    last = [cursor.tokens[index].text for index in words[-4:]]
    if not last:
        return
    if not schedule.has(Dates, Every, Step, Offset, Timestamp):
        for index in (words[0], words[-1]):
            token = cursor.tokens[index]
            is_name = index > 0 and cursor.text[token.start].isupper()
            if token.text in _UNREAD and not is_name:
                raise ambiguous(cursor, index, index + 1)
        spans = last[-1].removesuffix("s").endswith("day") or last[-1] in _SPANS
        numbered = last[-2:-1] == ["on"] and cursor.tokens[words[-1]].kind == "number"
        openers = [index for index in words[-4:-1] if cursor.tokens[index].text in _BEFORE_SPANS]
        if openers and (spans or numbered):
            raise ambiguous(cursor, openers[-1], words.stop)
    timed = schedule.has(At, PartOfDay, Step, Offset, Timestamp)
    if not timed and last[-1] in _ROUTINES and not {"with", "at"}.isdisjoint(last):
        raise ScheduleError(
            f"At what time is {quote(typed_at(cursor, words[-1]))}? "
            'Try "every day at 8am and 6pm to take my pills".'
        )


def possible_day(cursor: Cursor, words: range, schedule: TimePhrase) -> TimePhrase | None:
    """A closing "on Diwali", which only the person can tell from "on Netflix"."""
    if schedule.has(Dates, Every, Step, Offset, Timestamp):
        return None
    for index in words[-3:-1]:
        if (
            cursor.tokens[index].text == "on"
            and cursor.text[cursor.tokens[index + 1].start].isupper()
        ):
            return TimePhrase([], index, words.stop)
    return None


def unused_repeat(text: str) -> str | None:
    """The note for a one-off whose text speaks of repeating, as "daily orally" does."""
    said = _repeat_words(text)
    return said and f"It comes only once: I took {quote(said)} as part of the reminder."


def _repeat_words(text: str) -> str | None:
    """The first words in a text that say how often, as they were typed."""
    cursor = Cursor(text, tokenize(text), prose=True)
    for index in range(len(cursor.tokens)):
        cursor.index = index
        if cursor.take_from(REPEAT_ADVERBS) or cursor.take_phrase("every day"):
            return cursor.typed_since(index)
    shorthand = re.search(DOSING_SHORTHAND, text)
    return shorthand[0] if shorthand else None


def no_schedule(cursor: Cursor) -> NoSchedule:
    """The question to ask, which names any words that look like a try at a time."""
    ask = 'When should I remind you? Try "tomorrow at 5pm" or "in 20 minutes".'
    words = [token.text for token in cursor.tokens]
    start, cursor.index = 0, len(words)
    if words and words[0] in _TIME_OPENERS and "to" in words[:_LONGEST_UNREAD]:
        cursor.index = words.index("to")
    elif words and (words[-1] in (*_ROUTINES, "day") or words[-1].isdigit()):
        recent = range(len(words))[-_LONGEST_UNREAD:]
        openers = [index for index in recent if words[index] in _TIME_OPENERS]
        if not openers:
            return NoSchedule(ask)
        start = openers[-1]
    else:
        return NoSchedule(ask)
    return NoSchedule(f"I couldn't read {quote(cursor.typed_since(start))} as a time. {ask}")
