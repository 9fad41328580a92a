"""Every run of time words in a sentence, whether it says when or only describes something."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import AfterDone, Dates, Every, Joint, Lasting, Phases, Zone
from tickler.english.grammar.phrase import read_clause
from tickler.english.request.prose import (
    LONGEST_SCHEDULE,
    TimePhrase,
    belongs_to_text,
    is_standalone_time,
    may_open,
    typed_at,
)
from tickler.english.tokens import tokenize

_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b|(?:(?<=today)|(?<=tonight)|(?<=tomorrow))s\b", re.I)
# The grammar takes these for "starting" and "ending", but in a sentence they are the event's.
_VERBS = ("starts", "ends")
_COUNTING = ("first", "second", "last", "tu")


@dataclass(frozen=True)
class Run:
    """Clauses that follow one another, as the pieces that each reader took."""

    pieces: list[TimePhrase]
    stands_alone: bool
    """It does not describe a noun, as in "the 3pm train" and "Friday's party"."""

    @property
    def whole(self) -> TimePhrase:
        clauses = [clause for piece in self.pieces for clause in piece.clauses]
        return TimePhrase(clauses, self.pieces[0].start, self.pieces[-1].end)


def cursor_over(text: str) -> Cursor:
    """A cursor that reads "Friday's" as one Friday, and not as Fridays."""
    return Cursor(text, tokenize(_POSSESSIVE.sub(lambda m: " " * len(m[0]), text)), prose=True)


def typed(cursor: Cursor, phrase: TimePhrase) -> str:
    return cursor.text[cursor.tokens[phrase.start].start : cursor.tokens[phrase.end - 1].end]


def end_of(cursor: Cursor, phrase: TimePhrase) -> int:
    """Where its words end in the text, with any "'s"."""
    end = cursor.tokens[phrase.end - 1].end
    return possessive.end() if (possessive := _POSSESSIVE.match(cursor.text, end)) else end


def time_runs(cursor: Cursor) -> Iterator[Run]:
    start = 0
    while start < len(cursor.tokens):
        cursor.index = start
        pieces = (
            _pieces(cursor) if may_open(cursor) and typed_at(cursor, start) not in _VERBS else []
        )
        whole = Run(pieces, False).whole if pieces else None
        if whole is None or not _is_time(cursor, whole):
            start = cursor.next_start(start)
            continue
        cursor.index = start = whole.end
        is_possessive = end_of(cursor, whole) > cursor.tokens[whole.end - 1].end
        is_limit = not whole.says_when or whole.has(Phases, AfterDone)
        yield Run(pieces, not is_possessive and (is_limit or is_standalone_time(cursor, whole)))


def _pieces(cursor: Cursor) -> list[TimePhrase]:
    """The clauses at the cursor, up to any "about" and less any joints at their end."""
    pieces: list[TimePhrase] = []
    limit = min(len(cursor.tokens), cursor.index + LONGEST_SCHEDULE)
    while cursor.index < limit and typed_at(cursor, cursor.index) not in ("about", "of"):
        start = cursor.index
        found = read_clause(cursor)
        if found is None or (not pieces and (not found or isinstance(found[0], Joint | Zone))):
            break
        pieces.append(TimePhrase(found, start, cursor.index))
    while pieces and (not pieces[-1].clauses or isinstance(pieces[-1].clauses[0], Joint)):
        pieces.pop()
    return pieces


def _is_time(cursor: Cursor, phrase: TimePhrase) -> bool:
    """Whether it is more than "every" in "every plant" or "the 3rd" in "the 3rd floor"."""
    if belongs_to_text(cursor, phrase) or phrase.clauses == [Every()]:
        return False
    if typed_at(cursor, phrase.end - 1) in _COUNTING and len(phrase.clauses) == 1:
        first = phrase.clauses[0]
        if isinstance(first, Dates) and not (
            first.months or typed_at(cursor, phrase.start) == "on"
        ):
            return False
    cursor.index = phrase.end
    first = phrase.clauses[0]
    if len(phrase.clauses) == 1 and isinstance(first, Dates) and first.filled() == {"month_days"}:
        return cursor.done or is_standalone_time(cursor, phrase)
    return phrase.says_when or not isinstance(first, Lasting) or first.length.on_calendar
