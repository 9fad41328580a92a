"""Splitting what follows "remind me" into the reminder's text and its schedule.

The schedule may come before the text, after it, or on both sides. Where the text itself holds
words that could change the schedule, the request is refused.
"""

from dataclasses import replace
from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

from tickler.schedule.errors import NoSchedule, ScheduleError
from tickler.schedule.grammar.clauses import (
    At,
    Clause,
    Dates,
    Every,
    Joint,
    PartOfDay,
    Zone,
)
from tickler.schedule.grammar.cursor import Cursor
from tickler.schedule.grammar.lexicon import MONTHS, NEAR_DAYS, PARTS_OF_DAY, UNITS, WEEKDAYS
from tickler.schedule.grammar.phrase import read_clause, read_clauses, unread
from tickler.schedule.grammar.tokens import tokenize
from tickler.schedule.meaning.context import Context
from tickler.schedule.meaning.schedules import interpret
from tickler.schedule.prose import (
    MARKS,
    QUALIFIERS,
    Run,
    belongs_to_text,
    check_border,
    doubt,
    is_described,
    times_inside,
    typed_at,
)
from tickler.schedule.reading import Reading
from tickler.schedule.wording import quote

_LONGEST_SCHEDULE = 60
_LINKS = ("to", "that", "about", "of", "re")
_TIME_WORDS = {*WEEKDAYS, *MONTHS, *UNITS, *PARTS_OF_DAY, "in", "on", "at", "during", "around"}
# After one of these, a time is likely to be that of something else: "ask if it opens on Sunday".
_REPORTING = ("that", "if", "whether", "is", "are", "was")
# Zones that are also a scan and physiotherapy.
_MEDICAL = ("ct", "pt")
_TAKE_NO_PREPOSITION = (*NEAR_DAYS, "every", "this", "next", "at", "tonight")
_VERBS_BEFORE_TO = ("go", "talk", "reply", "write", "head", "speak")


def split_request(
    text: str, zone: ZoneInfo, now: datetime, *, region: str | None = None
) -> tuple[str, Reading]:
    """The reminder's text, exactly as typed, and the reading of its schedule."""
    cursor = Cursor(text, tokenize(text), prose=True)
    head = _read_head(cursor)
    link = _read_link(cursor, head)
    first, end = cursor.index, len(cursor.tokens)
    quoted = head.is_complete and link in ("that", "about", ":")
    tail = Run([], end, end) if quoted else _read_tail(cursor, first, head)
    if tail.clauses or not head.is_complete:
        for run in times_inside(cursor, first, tail.start):
            # A second time of day cannot change the head's, so it is the text's own.
            if tail.clauses or not (head.has(At) and run.has(At)):
                raise doubt(cursor, run.start, run.end)
    if not (head.clauses or tail.clauses):
        raise NoSchedule('When should I remind you? Try "tomorrow at 5pm" or "in 20 minutes".')
    context = Context(zone, now, region)
    if head.clauses and tail.clauses:
        tail = _settle_tail(cursor, head, tail, context)
    schedule = interpret(head.clauses + tail.clauses, context)
    if tail.clauses:
        times = list(islice(schedule.occurrences(now), 2))
        check_border(cursor, first, tail, times[1] - times[0] if len(times) > 1 else None)
    return _text_between(cursor, first, tail), Reading(schedule, tuple(context.notes))


def _settle_tail(cursor: Cursor, head: Run, tail: Run, context: Context) -> Run:
    """With a time on each side of the text, say or ask which side the second belongs to."""
    cursor.index = tail.end
    said = quote(cursor.typed_since(tail.start))
    between = {typed_at(cursor, index) for index in range(head.end, tail.start)}
    reported = not between.isdisjoint(_REPORTING)
    added = cursor.tokens[tail.start - 1].text in ("and", "or", "then", "again", "also", ",")
    one_time = all(isinstance(clause, At | Dates | PartOfDay) for clause in tail.clauses)
    if head.is_complete and one_time and not added and (reported or _clash(head, tail, context)):
        context.note(f"I took {said} as part of the reminder, not of its time.")
        return Run([], tail.end, tail.end)
    if reported:
        raise doubt(cursor, tail.start, tail.end)
    context.note(f"I took {said} as part of the time, not of the reminder.")
    return tail


def _clash(head: Run, tail: Run, context: Context) -> bool:
    try:
        interpret(head.clauses + tail.clauses, replace(context, notes=[]))
    except ScheduleError:
        return True
    return False


def _read_head(cursor: Cursor) -> Run:
    """The schedule at the start, up to its last clause that says something."""
    clauses: list[Clause] = []
    end = 0
    pending: list[Clause] = []
    while not cursor.done and cursor.index < _LONGEST_SCHEDULE:
        opener = typed_at(cursor, cursor.index)
        is_link = opener in ("about", "of") and not _reads_to_link(cursor)
        found = None if is_link else read_clause(cursor)
        if found is None:
            break
        pending += found
        if found and not isinstance(found[0], Joint):
            clauses, pending, end = clauses + pending, [], cursor.index
    head = Run(clauses, 0, end)
    cursor.index = end if head.says_when else 0
    return head if head.says_when else Run([], 0, 0)


def _reads_to_link(cursor: Cursor) -> bool:
    """Whether "about" is that of "about 5pm to call", not of "about 5 invoices"."""
    start = cursor.index
    found = read_clause(cursor)
    linked = cursor.peek().text in ("to", "that") or (found and isinstance(found[0], Every))
    cursor.index = start
    return bool(found and linked)


def _read_link(cursor: Cursor, head: Run) -> str | None:
    """Pass the words between the head and the text."""
    start = cursor.index
    cursor.skip(*MARKS, "please")
    passed = [token.text for token in cursor.tokens[start : cursor.index]]
    link = typed_at(cursor, cursor.index) if not cursor.done else None
    if link in _LINKS and ":" not in passed:
        cursor.advance()
        cursor.take(":")
        return link
    if ":" in passed:
        return ":"
    if head.clauses and not cursor.done:
        if not _begins_text(cursor):
            raise unread(cursor)
        if cursor.peek(-1).text in _MEDICAL:
            raise doubt(cursor, cursor.index - 1, cursor.index)
    return None


def _begins_text(cursor: Cursor) -> bool:
    """Whether the text plainly starts here, though no "to" or "that" says so."""
    word = cursor.peek()
    # "At 5pm 2 pills" is plain, but "at 5 30 pills" is not.
    if word.kind == "number" and cursor.peek(-1).text in ("am", "pm"):
        word = cursor.peek(1)
    if word.kind != "word" or word.text in QUALIFIERS or word.text in _TIME_WORDS:
        return False
    # A link just ahead suggests that the words before it were meant as part of the time.
    linked = any(cursor.peek(ahead).text in ("to", "that") for ahead in (1, 2, 3))
    return not linked or word.text in _VERBS_BEFORE_TO


def _read_tail(cursor: Cursor, first: int, head: Run) -> Run:
    """The longest schedule that ends the request."""
    end = len(cursor.tokens)
    for start in range(max(first + 1, end - _LONGEST_SCHEDULE), end):
        cursor.index = start
        tail = Run(read_clauses(cursor) if _may_open(cursor) else [], start, end)
        if not (cursor.done and tail.clauses) or isinstance(tail.clauses[0], Joint | Zone):
            continue
        if belongs_to_text(cursor, tail):
            continue
        if head.clauses and is_described(cursor, start):
            break
        if tail.says_when or head.clauses:
            return tail
    return Run([], end, end)


def _may_open(cursor: Cursor) -> bool:
    """Whether a schedule can begin here. The "on" of "put the oven on tomorrow" is text."""
    word, following = cursor.peek().text, cursor.peek(1)
    # One typed word, such as "Christmas", may be several tokens.
    if cursor.peek(-1).start == cursor.peek().start:
        return False
    if word in ("on", "in", "of", "around") and following.text in _TAKE_NO_PREPOSITION:
        return False
    return word not in ("please", "only", "-", "but", "repeat", "of")


def _text_between(cursor: Cursor, first: int, tail: Run) -> str:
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
