"""Telling the words that say when from those that only look as if they do, in a sentence."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import (
    AfterDone,
    At,
    Clause,
    Dates,
    Every,
    EveryNth,
    Lasting,
    Offset,
    PartOfDay,
    Phases,
    RepeatCount,
    Step,
    Timestamp,
)
from tickler.english.grammar.phrase import read_clause
from tickler.english.lexicon import (
    DETERMINERS,
    MONTHS,
    NEAR_DAYS,
    PARTS_OF_DAY,
    POSSESSIVES,
    REPEAT_ADVERBS,
    TIME_WORDS,
    UNITS,
    WEEKDAYS,
)
from tickler.english.meaning.context import PhraseContext
from tickler.english.tokens import END
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.formatting import quote

# In tokens.
LONGEST_SCHEDULE = 60
MARKS = (":", ",", "-", ";")
# Beside a schedule, these change its meaning.
QUALIFIERS = {
    *("before", "after", "until", "by", "from", "since", "between", "to", "for", "of"),
    *("every", "other", "next", "last", "coming", "following", "starting", "ending", "through"),
    *("or", "not", "unless", "if", "when", "whenever", "while", "once", "twice", "and", "but"),
    *("early", "late", "later", "earlier", "sometime", "maybe", "ish", "half", "ago", "mid"),
    *("tonight", "weekend", "times", "except", "is", "are", "was", "starts"),
    *(*TIME_WORDS, *NEAR_DAYS),
}
# After these, a time describes something in the text: "the 3pm train", "tickets for Friday".
_BEFORE_NOUNS = {*DETERMINERS, "good", "happy", "merry"}
_DESCRIBING = {*_BEFORE_NOUNS, "for", "about", "of"}
# Abbreviations and ordinals that are also ordinary words or names.
_SELDOM_TIMES = {"tu", "second", "first"}
ALSO_ORDINARY_WORDS = {"sun", "sat", "wed", "tomo", *_SELDOM_TIMES}
DAY_ADVERBS = {*NEAR_DAYS, "tonight", "this", "next"}
_TAKE_NO_PREPOSITION = (*DAY_ADVERBS, "every", "at")
_NOT_NOUNS = {
    *(*QUALIFIERS, *DETERMINERS, "with", "w", "without", "in", "on", "at", "around"),
    *("re", "regarding", "because", "so"),
}
_DOSING = ("take", "give", "add", "use", "eat", "drink", "inject")
_DOSES = ("1/2", "1/3", "2/3", "1/4", "3/4")
_LONGEST_LENGTH = 7


@dataclass(frozen=True)
class TimePhrase:
    """Clauses, and the tokens that they were read from."""

    clauses: list[Clause]
    start: int
    end: int

    def has(self, *kinds: type) -> bool:
        return any(isinstance(clause, kinds) for clause in self.clauses)

    @property
    def says_when(self) -> bool:
        return self.has(
            At, Dates, Every, EveryNth, Step, Offset, PartOfDay, Timestamp, Phases, AfterDone
        )

    @property
    def repeats(self) -> bool:
        plural = any(isinstance(clause, Dates) and clause.plural for clause in self.clauses)
        return plural or self.has(Every, EveryNth, Step, Phases, AfterDone)

    @property
    def is_complete(self) -> bool:
        """Whether it has both a day and a time."""
        elapses = any(isinstance(c, Offset) and c.length.seconds for c in self.clauses)
        return (
            elapses
            or self.has(Step, Timestamp)
            or (self.has(At) and self.has(Dates, Every, Offset))
        )


def ambiguous(cursor: Cursor, start: int, end: int) -> ScheduleError:
    cursor.index = end
    return ScheduleError(
        f"I can't tell whether {quote(cursor.typed_since(start))} is part of the time or of the "
        'reminder. Put the whole time first, as in "tomorrow at 5pm to call Mum".'
    )


def note_time_or_text(
    cursor: Cursor, phrase: TimePhrase, context: PhraseContext, *, of_time: bool
) -> None:
    said = quote(cursor.text[cursor.tokens[phrase.start].start : cursor.tokens[phrase.end - 1].end])
    sides = "the time, not of the reminder" if of_time else "the reminder, not of its time"
    context.note(f"I took {said} as part of {sides}.")


def typed_at(cursor: Cursor, index: int) -> str:
    token = cursor.tokens[index]
    return cursor.text[token.start : token.end].lower()


def is_described(cursor: Cursor, start: int) -> bool:
    before = typed_at(cursor, start - 1) if start else ""
    return before in _DESCRIBING and not _opens_clearly(cursor, start)


def _opens_clearly(cursor: Cursor, start: int) -> bool:
    return cursor.tokens[start].text in ("at", "on", "in", "every")


def may_open(cursor: Cursor) -> bool:
    """Whether a schedule can begin here. The "on" of "put the oven on tomorrow" is text."""
    word, following = cursor.peek().text, cursor.peek(1)
    # One typed word, such as "Christmas" or "2x4", may be several tokens.
    if cursor.index and (
        cursor.peek(-1).start == cursor.peek().start
        or (cursor.adjacent and cursor.peek(-1).text.isalnum())
    ):
        return False
    if word in ("on", "in", "of", "around") and following.text in _TAKE_NO_PREPOSITION:
        return False
    return word not in ("please", "only", "-", "but", "repeat", "of")


def _brief_length(clause: Clause) -> timedelta | None:
    if isinstance(clause, Lasting) and not clause.length.on_calendar:
        return timedelta(seconds=clause.length.seconds)
    return None


def belongs_to_text(cursor: Cursor, phrase: TimePhrase) -> bool:
    """Whether the phrase opens with a name, a noun or the length of what is to be done."""
    opener = cursor.tokens[phrase.start].text
    if opener in MONTHS and typed_at(cursor, phrase.start)[:3] == opener[:3]:
        return not _opens_with_date(cursor, phrase)
    return _opens_with_noun(cursor, phrase) or _brief_length(phrase.clauses[0]) is not None


def _opens_with_date(cursor: Cursor, phrase: TimePhrase) -> bool:
    """Whether a month's name is that of "May 5" and not of "call May" or "call May 5pm"."""
    day, after = (*cursor.tokens[phrase.start + 1 : phrase.end], END, END)[:2]
    return day.text == "the" or (day.kind in ("number", "ordinal") and after.text not in TIME_WORDS)


def _opens_with_noun(cursor: Cursor, phrase: TimePhrase) -> bool:
    """As in "in the sun", "pick up Eve", "movie night", "merry Christmas" and "the daily"."""
    words = [
        typed_at(cursor, index) for index in range(phrase.start, min(phrase.end, phrase.start + 3))
    ]
    if ["the", "sun"] in (words[:2], words[1:]) or words[0] in ("eve", "aft"):
        return True
    if words[0] == "night" and words[1:2] not in (["and"], [","]):
        return True
    # "Parents evening Thursday 6pm". As the text's, it still says which half of the day.
    is_timed_part = words[0] in PARTS_OF_DAY and phrase.start and phrase.has(At)
    if is_timed_part and cursor.tokens[phrase.start + 1].text in WEEKDAYS:
        return True
    if words[0] in ALSO_ORDINARY_WORDS or words[0] in PARTS_OF_DAY:
        return is_described(cursor, phrase.start)
    opener = cursor.tokens[phrase.start].text
    before = typed_at(cursor, phrase.start - 1) if phrase.start else ""
    if before in _DOSING and opener in _DOSES:
        return True
    is_name = opener in (*MONTHS, *REPEAT_ADVERBS, "work", "working", "office", "business")
    return before in _BEFORE_NOUNS and is_name


def times_inside(cursor: Cursor, first: int, end: int) -> list[TimePhrase]:
    """Words in the text that say a time and do not merely describe something."""
    inner = Cursor(cursor.text, cursor.tokens[:end], prose=True)
    inner.index = first
    phrases = []
    while not inner.done:
        start = inner.index
        found = read_clause(inner)
        if not found:
            inner.index = inner.next_start(start)
        elif is_standalone_time(inner, phrase := TimePhrase(found, start, inner.index)):
            phrases.append(phrase)
    return phrases


def is_standalone_time(cursor: Cursor, phrase: TimePhrase) -> bool:
    word, following = typed_at(cursor, phrase.start), cursor.peek()
    possessive = typed_at(cursor, phrase.end - 1).endswith(("'s", "’s"))
    if not phrase.says_when or possessive or word in ("about", "of", *_SELDOM_TIMES):
        return False
    if word == "the" and not _is_day_of_month(cursor, phrase.start + 1):
        return False
    if belongs_to_text(cursor, phrase) or is_described(cursor, phrase.start):
        return False
    if phrase.clauses == [Every()]:
        return following.kind in ("number", "end") or following.text in ("few", "so", "now")
    if _opens_clearly(cursor, phrase.start) or cursor.tokens[phrase.start].text in DAY_ADVERBS:
        return True
    # Before a noun, it is an adjective: "weekly report", "morning pills".
    return following.kind != "word" or following.text in _NOT_NOUNS


def _is_day_of_month(cursor: Cursor, index: int) -> bool:
    return cursor.tokens[index].kind == "ordinal" and typed_at(cursor, index)[0].isdigit()


def check_boundary(cursor: Cursor, first: int, tail: TimePhrase, gap: timedelta | None) -> None:
    """Refuse a tail that the words before it may belong to. `gap` is between its first times."""
    cursor.index = tail.start
    while cursor.index > first + 1 and cursor.peek(-1).text in MARKS:
        cursor.index -= 1
    edge, before = cursor.index, cursor.peek(-1)
    owned = cursor.peek(-2).text in POSSESSIVES
    if (before.text in ("hour", "minute") and not owned) or (
        before.text in UNITS and cursor.peek(-2).kind != "word"
    ):
        # "Walk for 20 minutes every day" is too short to be the length of the series.
        length = _task_length(cursor, first, edge)
        if length is None or (gap is not None and gap <= length):
            raise ambiguous(cursor, max(first, edge - 2), edge)
    elif _continues_into_tail(cursor, tail):
        raise ambiguous(cursor, edge - 1, tail.end)
    if _may_be_a_word(cursor, tail) or isinstance(tail.clauses[0], RepeatCount):
        raise ambiguous(cursor, tail.start, tail.start + 1)
    _check_events(cursor, first, edge, timed=tail.has(At, Step, Offset, PartOfDay))


def _may_be_a_word(cursor: Cursor, tail: TimePhrase) -> bool:
    """As "sat" is in "ask where Jo sat at 5pm". "Sat" and "sat and sun" can only be days."""
    token, clause = cursor.tokens[tail.start], tail.clauses[0]
    listed = isinstance(clause, Dates) and len(clause.weekdays) > 1
    listed = listed or isinstance(tail.clauses[1:2] and tail.clauses[1], PartOfDay)
    is_day = listed or cursor.text[token.start : token.end] in ("Sat", "Wed")
    return typed_at(cursor, tail.start) in ALSO_ORDINARY_WORDS and not is_day


def _task_length(cursor: Cursor, first: int, edge: int) -> timedelta | None:
    for start in range(max(first, edge - _LONGEST_LENGTH), edge):
        inner = Cursor(cursor.text, cursor.tokens[start:edge], prose=True)
        if (found := read_clause(inner)) and inner.done and (length := _brief_length(found[0])):
            return length
    return None


def _continues_into_tail(cursor: Cursor, tail: TimePhrase) -> bool:
    """Whether the word before the cursor is an unread piece of the schedule."""
    before = cursor.peek(-1)
    if before.kind == "word":
        # "Things to look for at 5pm" ends on a preposition; "a table for tomorrow" does not.
        if before.text in ("to", "for", "of", "by", "around", "at"):
            return not _opens_clearly(cursor, tail.start)
        # "In 1:30" may be an hour and a half.
        if before.text == "in" and cursor.tokens[tail.start].kind == "clock":
            return cursor.peek(1).text not in TIME_WORDS
        # An exact time leaves nothing for these to change: "leave early on Friday at 3pm".
        if before.text in ("early", "late", "half") and _opens_clearly(cursor, tail.start):
            return not tail.has(At)
        return before.text in QUALIFIERS
    # Marks may lie between, as in "8-9pm".
    touching = cursor.tokens[cursor.index - 1 : tail.start + 1]
    adjacent = all(left.end == right.start for left, right in pairwise(touching))
    introduced = cursor.peek(-2).text in ("at", "every", "in")
    dated = before.kind in ("clock", "date", "instant") and before.text not in _DOSES
    return adjacent or introduced or dated


def _check_events(cursor: Cursor, first: int, edge: int, *, timed: bool) -> None:
    """Refuse "10 minutes before the meeting at 3pm" and "after work tomorrow"."""
    for index in range(first + 1, edge):
        previous, word = cursor.tokens[index - 1].text, cursor.tokens[index].text
        relative = word in ("before", "after") and previous != "look"
        vague = relative or word == "when" or (previous, word) == ("first", "thing")
        if (relative and previous in UNITS) or (vague and not timed and edge - index < 5):
            raise ambiguous(cursor, index, edge)
