"""A time that is given in several goes: a request, then an answer or a second thought."""

from collections.abc import Sequence
from dataclasses import replace

from tickler.english.grammar.clauses import (
    AfterDone,
    At,
    Clause,
    Dates,
    End,
    Every,
    EveryNth,
    FromCalendar,
    Joint,
    Lasting,
    Offset,
    PartOfDay,
    Phases,
    Step,
    TimesPer,
    Timestamp,
    Warnings,
)
from tickler.english.grammar.lengths import read_length
from tickler.english.grammar.phrase import read_clauses
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.dates import names_a_day
from tickler.english.meaning.schedules import interpret
from tickler.english.times import LONGEST_PHRASE, cursor_for, english_clauses
from tickler.english.tokens import words_of
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.reading import Reading

_WHEN = (
    At,
    Dates,
    Every,
    EveryNth,
    Step,
    Offset,
    PartOfDay,
    Timestamp,
    TimesPer,
    Phases,
    AfterDone,
    FromCalendar,
)


def as_time(words: str) -> str | None:
    """The words as a phrase that the grammar reads, if they are all time: "5", "20 min"."""
    if half_of_day(words):
        return words
    if len(words) > LONGEST_PHRASE:
        return None
    for phrase in (words, f"at {words}"):
        if says_when(clauses_of(phrase)):
            return phrase
    cursor = cursor_for(words)
    cursor.take("for")
    start = cursor.index
    if not read_length(cursor):
        return None
    length = cursor.typed_since(start)
    cursor.skip("time", "please")
    return f"in {length}" if cursor.done else None


def half_of_day(words: str) -> str | None:
    """The "am" or "pm" that is all that was said."""
    said = words_of(words)
    return said[0] if said in (["am"], ["pm"]) else None


def clauses_of(phrase: str) -> list[Clause]:
    """Nothing, unless all of it can be read."""
    try:
        cursor = cursor_for(phrase)
        clauses = read_clauses(cursor)
    except ScheduleError:
        return []
    return clauses if cursor.done else []


def says_when(clauses: Sequence[Clause]) -> bool:
    return any(isinstance(clause, _WHEN) for clause in clauses)


def read_amended(phrases: Sequence[str], context: PhraseContext) -> Reading:
    """Each phrase adds to those before it, and replaces what it says again."""
    clauses: list[Clause] = []
    for phrase in phrases:
        if half := half_of_day(phrase):
            clauses = [_in_half(clause, half) for clause in clauses]
        else:
            new = english_clauses(cursor_for(phrase), context)
            kept = [old for old in clauses if not any(_replaces(each, old) for each in new)]
            if not says_when(kept):
                kept = [each for each in kept if isinstance(each, Warnings)]
            clauses = [*kept, *new]
    return Reading(interpret(clauses, context), tuple(context.notes))


def _in_half(clause: Clause, half: str) -> Clause:
    if not isinstance(clause, At):
        return clause
    return At(tuple(replace(clock, clue=half, part=None) for clock in clause.clocks))


def _replaces(new: Clause, old: Clause) -> bool:
    if {type(new), type(old)} & {Warnings, Phases, AfterDone}:
        return type(new) is type(old)
    if isinstance(new, Timestamp) or isinstance(old, Timestamp):
        return True
    match new, old:
        case Offset(length), _:
            return bool(length.seconds) or not isinstance(old, At | PartOfDay)
        case _, Offset(length):
            return bool(length.seconds) or isinstance(new, Dates | Every | Step)
        case At(clocks), PartOfDay():
            return any(clock.clue for clock in clocks)
        case PartOfDay(), At(clocks):
            return any(clock.clue for clock in clocks)
        case Dates(), Dates():
            # "Tuesday" narrows "next week", and replaces "Monday".
            return names_a_day(old) or old.merge(new) is None
        case Every() | Step(), Every() | Step() | TimesPer():
            return True
        case Every() | Step(), Dates():
            return old.period is not None and old.period[0] == "day"
        case Step(), At():
            return True
        case End() | Lasting(), End() | Lasting():
            return True
        case Joint(), _:
            return False
    return type(new) is type(old)
