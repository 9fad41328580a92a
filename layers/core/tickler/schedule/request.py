"""Splitting what follows "remind me" into the reminder's text and its schedule.

The schedule may come before the text, after it, or on both sides. Where the text itself holds
words that could change the schedule, the request is refused.
"""

from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

from tickler.schedule.errors import NoSchedule, ScheduleError
from tickler.schedule.grammar.clauses import (
    At,
    Clause,
    Count,
    Dates,
    Every,
    EveryNth,
    Flag,
    Instant,
    Joint,
    Lasting,
    Offset,
    PartOfDay,
    Step,
    Zone,
)
from tickler.schedule.grammar.cursor import Cursor
from tickler.schedule.grammar.lexicon import MONTHS, NEAR_DAYS, PARTS_OF_DAY, UNITS, WEEKDAYS
from tickler.schedule.grammar.phrase import read_clause, unread
from tickler.schedule.grammar.tokens import tokenize
from tickler.schedule.meaning.context import Context
from tickler.schedule.meaning.schedules import interpret
from tickler.schedule.reading import Reading
from tickler.schedule.wording import quote

_LONGEST_SCHEDULE = 60
_LINKS = ("to", "that", "about", "of", "re")
_MARKS = (":", ",", "-", ";")
_CLEAR_FORM = 'Put the time first, as in "tomorrow at 5pm to call Mum".'
# After these, a time describes something in the text: "the 3pm train", "tickets for Friday".
_DESCRIBING = {
    "the",
    "a",
    "an",
    "my",
    "your",
    "his",
    "her",
    "our",
    "their",
    "some",
    "for",
    "about",
    "of",
    "that",
}
# Beside a schedule, these change its meaning.
_QUALIFIERS = {
    *(
        "before",
        "after",
        "until",
        "by",
        "from",
        "since",
        "between",
        "past",
        "to",
        "for",
        "of",
        "through",
    ),
    *(
        "every",
        "other",
        "next",
        "last",
        "this",
        "coming",
        "following",
        "starting",
        "ending",
        "except",
    ),
    *(
        "or",
        "not",
        "unless",
        "if",
        "when",
        "whenever",
        "while",
        "once",
        "twice",
        "and",
        "but",
        "at",
    ),
    *(
        "early",
        "late",
        "later",
        "earlier",
        "sometime",
        "maybe",
        "ish",
        "half",
        "ago",
        "mid",
        "is",
        "are",
    ),
    *(
        "was",
        "be",
        "am",
        "pm",
        "oclock",
        "noon",
        "midnight",
        "tonight",
        "weekend",
        "times",
        "starts",
    ),
    *NEAR_DAYS,
}
# These are also ordinary words or names.
_DOUBLE_LIVES = {
    "sun",
    "sat",
    "wed",
    "mon",
    "eve",
    "aft",
    "morn",
    "tomo",
    "tu",
    "mo",
    "dec",
    "second",
    "first",
    "last",
}


@dataclass(frozen=True)
class _Run:
    """Clauses, and the tokens that they were read from."""

    clauses: list[Clause]
    start: int
    end: int

    def has(self, *kinds: type) -> bool:
        return any(isinstance(clause, kinds) for clause in self.clauses)

    @property
    def says_when(self) -> bool:
        return self.has(At, Dates, Every, EveryNth, Step, Offset, PartOfDay, Instant)

    @property
    def is_complete(self) -> bool:
        """Whether it has both a day and a time."""
        elapses = any(isinstance(c, Offset) and c.length.seconds for c in self.clauses)
        return (
            elapses or self.has(Step, Instant) or (self.has(At) and self.has(Dates, Every, Offset))
        )


def split_request(
    text: str, zone: ZoneInfo, now: datetime, *, region: str | None = None
) -> tuple[str, Reading]:
    """The reminder's text, exactly as typed, and the reading of its schedule."""
    cursor = Cursor(text, tokenize(text), prose=True)

    def reading_of(clauses: list[Clause]) -> Reading:
        context = Context(zone, now, region)
        return Reading(interpret(clauses, context), tuple(context.notes))

    head = _read_head(cursor)
    link = _read_link(cursor, head)
    first = cursor.index
    quoted = head.is_complete and link in ("that", "about", ":")
    tail = (
        _Run([], len(cursor.tokens), len(cursor.tokens))
        if quoted
        else _read_tail(cursor, first, head)
    )
    inside = (
        [] if head.is_complete and not tail.clauses else _times_inside(cursor, first, tail.start)
    )
    for run in inside:
        if tail.clauses or not head.clauses or _could_join(head, run):
            raise _doubt(cursor, run.start, run.end)
    if not (head.clauses or tail.clauses):
        raise NoSchedule('When should I remind you? Try "tomorrow at 5pm" or "in 20 minutes".')
    if tail.clauses and head.clauses and link == "that":
        raise _doubt(cursor, tail.start, tail.end)
    reading = reading_of(head.clauses + tail.clauses)
    if tail.clauses:
        _check_border(cursor, first, tail, reading, now)
    return _text_between(cursor, first, tail), reading


def _doubt(cursor: Cursor, start: int, end: int) -> ScheduleError:
    cursor.index = end
    return ScheduleError(
        f"I can't tell whether {quote(cursor.typed_since(start))} is part of the time or of the "
        f"reminder. {_CLEAR_FORM}"
    )


def _typed(cursor: Cursor, index: int) -> str:
    token = cursor.tokens[index]
    return cursor.text[token.start : token.end].lower()


def _read_head(cursor: Cursor) -> _Run:
    """The schedule at the start, up to its last clause that says something."""
    clauses: list[Clause] = []
    end = 0
    pending: list[Clause] = []
    while not cursor.done and cursor.index < _LONGEST_SCHEDULE:
        opener = _typed(cursor, cursor.index)
        is_link = opener in ("about", "of") and not _reads_to_link(cursor)
        found = None if is_link else read_clause(cursor)
        if found is None:
            break
        pending += found
        if found and not isinstance(found[0], Joint):
            clauses, pending, end = clauses + pending, [], cursor.index
    head = _Run(clauses, 0, end)
    cursor.index = end if head.says_when else 0
    return head if head.says_when else _Run([], 0, 0)


def _reads_to_link(cursor: Cursor) -> bool:
    """Whether "about" is that of "about 5pm to call", not of "about 5 invoices"."""
    start = cursor.index
    found = read_clause(cursor)
    linked = cursor.peek().text in ("to", "that") or (found and isinstance(found[0], Every))
    cursor.index = start
    return bool(found and linked)


def _read_link(cursor: Cursor, head: _Run) -> str | None:
    """Pass the words between the head and the text."""
    start = cursor.index
    cursor.skip(*_MARKS, "please")
    passed = [token.text for token in cursor.tokens[start : cursor.index]]
    link = _typed(cursor, cursor.index) if not cursor.done else None
    if link in _LINKS and ":" not in passed:
        cursor.advance()
        cursor.take(":")
        return link
    if ":" in passed:
        return ":"
    if head.clauses and not cursor.done:
        ahead = [cursor.peek(n) for n in range(4)]
        unsure = (
            ahead[0].text in _QUALIFIERS or ahead[0].kind != "word" or _is_time_word(ahead[0].text)
        )
        if (
            unsure
            or ahead[0].text in ("in", "on", "during", "around")
            or any(
                t.text == "to"
                for t in ahead[1:]
                if ahead[0].text not in ("go", "talk", "reply", "write", "head", "speak")
            )
        ):
            raise unread(cursor)
    return None


def _is_time_word(word: str) -> bool:
    return word in WEEKDAYS or word in UNITS or word in PARTS_OF_DAY or word in MONTHS


def _read_tail(cursor: Cursor, first: int, head: _Run) -> _Run:
    """The longest schedule that ends the request."""
    end = len(cursor.tokens)
    for start in range(max(first + 1, end - _LONGEST_SCHEDULE), end):
        cursor.index = start
        if not _may_open(cursor):
            continue
        clauses: list[Clause] = []
        while not cursor.done and (found := read_clause(cursor)) is not None:
            clauses += found
        tail = _Run(clauses, start, end)
        if not (cursor.done and clauses) or (
            isinstance(clauses[0], Joint | Zone | Flag) and clauses[0] != Flag("same_time")
        ):
            continue
        if (
            head.clauses
            and cursor.tokens[start - 1].text in _DESCRIBING | {"around"}
            and not _opens_clearly(cursor, start)
        ):
            break
        if (
            tail.says_when or (head.clauses and not _is_brief(clauses[0]))
        ) and not _belongs_to_text(cursor, tail):
            return tail
    return _Run([], end, end)


def _opens_clearly(cursor: Cursor, start: int) -> bool:
    return cursor.tokens[start].text in ("at", "on", "in", "every")


def _may_open(cursor: Cursor) -> bool:
    """Whether a schedule can begin here. The "on" of "put the oven on tomorrow" is text."""
    word, following = cursor.peek().text, cursor.peek(1)
    if word in ("on", "in", "of", "around") and following.text in (
        *NEAR_DAYS,
        "every",
        "this",
        "next",
        "at",
        "tonight",
    ):
        return False
    return word not in ("please", "only", "-", "but", "repeat", "of")


def _is_brief(clause: Clause) -> bool:
    return isinstance(clause, Lasting) and not clause.length.on_calendar


def _belongs_to_text(cursor: Cursor, run: _Run) -> bool:
    """Whether the run opens with a name, a noun or the length of what is to be done."""
    opening, word = run.clauses[0], _typed(cursor, run.start)
    after_article = word == "the" and _typed(cursor, run.start + 1) in _DOUBLE_LIVES - {
        "first",
        "second",
        "last",
    }
    if word == "in" and run.start + 2 < run.end and _typed(cursor, run.start + 2) in ("sun",):
        return True
    named = run.start > 0 and cursor.tokens[run.start - 1].text in _DESCRIBING - {
        "for",
        "about",
        "of",
    }
    is_name = isinstance(opening, Dates) and opening.filled() == {"months"} and word != "in"
    return _is_brief(opening) or is_name or after_article or (named and word in _DOUBLE_LIVES)


def _times_inside(cursor: Cursor, first: int, end: int) -> list[_Run]:
    """Words in the text that say a time and do not merely describe something."""
    inner = Cursor(cursor.text, cursor.tokens[:end], prose=True)
    runs = []
    inner.index = first
    while not inner.done:
        start = inner.index
        found = read_clause(inner)
        if not found:
            inner.index = start + 1
        elif _is_loose_time(inner, _Run(found, start, inner.index)):
            runs.append(_Run(found, start, inner.index))
    return runs


def _is_loose_time(cursor: Cursor, run: _Run) -> bool:
    word, before = _typed(cursor, run.start), _typed(cursor, run.start - 1) if run.start else ""
    last, following = _typed(cursor, run.end - 1), cursor.peek()
    if (
        not run.says_when
        or _belongs_to_text(cursor, run)
        or "'" in last.replace("’", "'").replace("o'c", "")
    ):
        return False
    if word in ("about", "of") or (before in _DESCRIBING and not _opens_clearly(cursor, run.start)):
        return False
    if word in ("at", "on", "in", "every", "each", "this", "next") or cursor.tokens[
        run.start
    ].text in (*NEAR_DAYS, "tonight"):
        return (
            run.clauses != [Every()]
            or following.kind in ("number", "end")
            or following.text in ("few", "so", "now")
        )
    if word in _DOUBLE_LIVES:
        return False
    # Before a noun, it is an adjective: "weekly report", "morning pills", "the 2nd dose".
    return following.kind != "word" or following.text in (
        *_QUALIFIERS,
        "with",
        "in",
        "on",
        "around",
        "so",
    )


def _could_join(head: _Run, run: _Run) -> bool:
    return not (head.has(At) and run.has(At))


def _check_border(cursor: Cursor, first: int, tail: _Run, reading: Reading, now: datetime) -> None:
    """Refuse a tail that the words just before it may belong to."""
    cursor.index = tail.start
    while cursor.index > first + 1 and cursor.peek(-1).text in _MARKS:
        cursor.index -= 1
    edge = cursor.index
    before, earlier, word = cursor.peek(-1), cursor.peek(-2), _typed(cursor, tail.start)
    if (before.text in UNITS and earlier.kind != "word") or before.text in ("hour", "minute"):
        if _is_task_length(cursor, first, edge, reading, now):
            return
        raise _doubt(cursor, max(first, edge - 2), edge)
    dangling = (
        before.text in ("to", "for", "of", "by", "after")
        and _opens_clearly(cursor, tail.start)
        and before.text != "after"
    )
    if (
        (before.text in _QUALIFIERS and not dangling and edge > first + 0)
        or before.kind in ("clock", "date", "instant")
        or (
            before.kind != "word"
            and earlier.text in ("at", "every", "in")
            and before.kind != "other"
        )
        or (before.kind != "word" and before.end == cursor.tokens[tail.start].start)
        or (_typed(cursor, edge - 1) == "about" and not _opens_clearly(cursor, tail.start))
    ):
        raise _doubt(cursor, edge - 1, min(tail.start + 1, tail.end))
    if word in _DOUBLE_LIVES or isinstance(tail.clauses[0], Count):
        raise _doubt(cursor, tail.start, tail.start + 1)


def _is_task_length(cursor: Cursor, first: int, edge: int, reading: Reading, now: datetime) -> bool:
    """Whether the text ends like "walk for 20 minutes", and that cannot be the series' length."""
    for start in range(max(first, edge - 7), edge):
        inner = Cursor(cursor.text, cursor.tokens[start:edge], prose=True)
        found = read_clause(inner)
        if found and inner.done and isinstance(found[0], Lasting) and _is_brief(found[0]):
            times = list(islice(reading.schedule.occurrences(now), 2))
            return len(times) < 2 or (times[1] - times[0]).total_seconds() > found[0].length.seconds
    return False


def _text_between(cursor: Cursor, first: int, tail: _Run) -> str:
    start = cursor.tokens[first - 1].end if first else 0
    if tail.clauses:
        text = cursor.text[start : cursor.tokens[tail.start].start].rstrip().rstrip(",;:-–—([ ")
    else:
        text = cursor.text[start:]
    # The full stop of "5 p.m." is no token, and so is left at the start of the text.
    text = text.removeprefix(".").strip()
    if not text:
        raise ScheduleError('What should I remind you about? Try "tomorrow at 5pm to call Mum".')
    return text
