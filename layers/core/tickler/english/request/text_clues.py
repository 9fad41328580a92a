"""What a reminder's own text says about its time, though the grammar cannot read it as one."""

import re

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import At, Dates, Every, Offset, PartOfDay, Step, Timestamp
from tickler.english.lexicon import DOSING_SHORTHAND, PLURAL_PARTS, REPEAT_ADVERBS
from tickler.english.request.prose import TimePhrase, ambiguous, typed_at
from tickler.english.tokens import tokenize
from tickler.recurrence.errors import NoSchedule, ScheduleError
from tickler.recurrence.formatting import quote

_HALF_DAYS = {
    "am": {"morning", "breakfast", "wake", "sunrise"},
    "pm": {"evening", "night", "dinner", "supper", "bed", "bedtime", "sleep", "sleeping"},
}
_ROUTINES = {"breakfast", "lunch", "dinner", "supper", "meals", "bed", "bedtime"}
_SPANS = ("day", "week", "weekend", "month", "night", "anniversary", *PLURAL_PARTS)
_BEFORE_SPANS = {"on", "all", "ever", "very", "most", "during"}
# Words for a repeat, or for tomorrow in a neighbouring language.
_UNREAD = {"always", "regularly", "daly", "mañana", "manana", "demain", "morgen", "domani"}
_TIME_OPENERS = ("in", "at", "on", "after", "before", "when")
_LONGEST_UNREAD = 7


def half_day(cursor: Cursor, words: range) -> str | None:
    """The half of the day that the text belongs to, if it points to just one."""
    said = {cursor.tokens[index].text for index in words}
    halves = [half for half, clues in _HALF_DAYS.items() if not said.isdisjoint(clues)]
    return halves[0] if len(halves) == 1 else None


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
