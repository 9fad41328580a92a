"""The words of a request that ask to be told ahead of an event: "and the day before"."""

from typing import NamedTuple

from tickler.english.cursor import Cursor
from tickler.english.grammar.relative import BEFORE, names_time, read_notices
from tickler.english.tokens import tokenize

_ASKING = ("give", "me", "remind", "alert", "warn", "text", "tell", "ping")
_ADDING = ("and", "also", "plus")
_OPENERS = (*_ASKING, *_ADDING, "with", "for", "at", "least", "please", ",", ";")
_CLOSERS = ("it", "that", "too", "please")
_SIGNS = (*(words.split()[0] for words in BEFORE), " of", "the day")


class Warned(NamedTuple):
    event: str
    """The request less its warnings."""
    phrase: str = ""
    """The warnings, as the grammar reads them."""
    is_added: bool = False
    """They follow an "and", so the event's own time is wanted too."""
    is_inside: bool = False
    """They are part of a sentence: "leave an hour before the 3pm train"."""
    opens: bool = False
    """Nothing comes before them."""


def take_warnings(request: str) -> Warned:
    if not any(sign in request.lower() for sign in _SIGNS):
        return Warned(request)
    cursor, start = Cursor(request, tokenize(request)), 0
    while start < len(cursor.tokens):
        cursor.index = start
        if cursor.attempt(read_notices) and not names_time(cursor):
            return _cut(cursor, start)
        start = max(cursor.index, cursor.next_start(start))
    return Warned(request)


def _cut(cursor: Cursor, start: int) -> Warned:
    typed, first = cursor.typed_since(start), start
    while first and cursor.tokens[first - 1].text in _OPENERS:
        first -= 1
    openers = {token.text for token in cursor.tokens[first:start]}
    if not cursor.take_phrase("as well"):
        cursor.skip(*_CLOSERS)
    is_too = cursor.peek(-1).text in ("too", "well") or "also" in openers
    is_added = is_too or (not openers.isdisjoint(_ADDING) and openers.isdisjoint(_ASKING))
    is_inside = not (openers or first == 0 or cursor.done) and cursor.peek().text in ("my", "the")
    event = (
        cursor.text[: cursor.tokens[first].start].rstrip(" ") + cursor.text[cursor.peek(-1).end :]
    )
    return Warned(
        event, f"warning {typed}{' and at the time' * is_added}", is_added, is_inside, first == 0
    )
