"""Splitting what follows "remind me" into the reminder's text and its schedule.

The schedule may come before the text, after it, or on both sides. Where the text itself holds
words that could change the schedule, the request is refused.
"""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import (
    AfterDone,
    At,
    Clause,
    Dates,
    Joint,
    Offset,
    PartOfDay,
    Phases,
    Step,
    Zone,
)
from tickler.english.grammar.phrase import read_clause, read_clauses
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.schedules import interpret
from tickler.english.request.head import read_head, read_link
from tickler.english.request.prose import (
    LONGEST_SCHEDULE,
    MARKS,
    TimePhrase,
    ambiguous,
    belongs_to_text,
    check_boundary,
    is_described,
    may_open,
    note_time_or_text,
    times_inside,
    typed_at,
)
from tickler.english.request.runs import typed
from tickler.english.request.text_clues import (
    check_not_described,
    check_nothing_unread,
    no_schedule,
    possible_day,
    unused_repeat,
    with_clues,
)
from tickler.english.request.text_start import TIME_NOUNS
from tickler.english.tokens import tokenize
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.reading import Reading

# After one of these, a time is likely to be that of something else: "ask if it opens on Sunday".
_REPORTING = ("that", "if", "whether", "is", "are", "was", "has", "starts")
# After a time in mid-sentence, these begin words that leave it as it is.
_ASIDES = (
    *("with", "about", "re", "regarding", "because", "so"),
    *("ok", "okay", "lol", "x", "xx", "xxx"),
)
_CONDITIONS = {
    *("unless", "if", "when", "until", "except", "before", "after", "every", "each", "or", "not"),
    *("but", "only", "again", "twice", "for", "starting", "days", "weeks", "time"),
}


@dataclass(frozen=True)
class Parts:
    """A request's text, which may be empty, and the words of its time."""

    text: str
    when: str = ""
    reading: Reading | None = None
    """Only if the split is certain."""
    is_verbatim: bool = False
    """The text came after a colon, so none of it is to be interpreted."""


def split_request(
    text: str, zone: ZoneInfo, now: datetime, *, region: str | None = None
) -> tuple[str, Reading]:
    """The reminder's text, exactly as typed, and the reading of its schedule."""
    parts = split(text, PhraseContext(zone, now, region))
    if not (parts.text and parts.reading):
        raise ScheduleError('What should I remind you about? Try "tomorrow at 5pm to call Mum".')
    return parts.text, parts.reading


def split(text: str, context: PhraseContext) -> Parts:
    cursor = Cursor(text, tokenize(text), prose=True)
    head = read_head(cursor, context)
    link = read_link(cursor, head, context)
    first, end = cursor.index, len(cursor.tokens)
    quoted = head.is_complete and link in ("that", "about", ":")
    tail = TimePhrase([], end, end) if quoted else _read_tail(cursor, first, head)
    if not (tail.clauses or quoted):
        tail = _read_middle(cursor, first, head)
    if tail.clauses or not head.is_complete:
        for phrase in times_inside(cursor, first, tail.start):
            # A second time of day cannot change the head's, so it is the text's own.
            if tail.clauses or not (head.has(At) and phrase.has(At)):
                raise ambiguous(cursor, phrase.start, phrase.end)
    if not (head.clauses or tail.clauses):
        raise no_schedule(cursor)
    if head.clauses and tail.clauses:
        tail = _assign_tail(cursor, head, tail, context, is_errand=link in ("to", "for"))
    elif tail.start == first + 1 and _opens_with_period(tail):
        # In "plan next week on Friday", the week may be what is to be planned.
        note_time_or_text(cursor, tail, context, of_time=True)
    words, whole = range(first, tail.start), TimePhrase(head.clauses + tail.clauses, 0, end)
    check_nothing_unread(cursor, words, whole)
    check_nothing_unread(cursor, range(tail.end, end), whole)
    if day := possible_day(cursor, words, whole):
        note_time_or_text(cursor, day, context, of_time=False)
    reminder = _text_around(cursor, first, tail)
    if not head.clauses or not head.has(At, PartOfDay, Offset, Step):
        check_not_described(reminder, whole)
    schedule = interpret(whole.clauses, with_clues(context, reminder, whole.clauses))
    if tail.clauses:
        times = list(islice(schedule.occurrences(context.now), 2))
        check_boundary(cursor, first, tail, times[1] - times[0] if len(times) > 1 else None)
    if not schedule.repeats and (note := unused_repeat(reminder)):
        context.note(note)
    when = " ".join(typed(cursor, each) for each in (head, tail) if each.clauses)
    return Parts(reminder, when, Reading(schedule, tuple(context.notes)), link == ":")


def _assign_tail(
    cursor: Cursor, head: TimePhrase, tail: TimePhrase, context: PhraseContext, *, is_errand: bool
) -> TimePhrase:
    """With a time on each side of the text, say or ask which side the second belongs to."""
    between = {typed_at(cursor, index) for index in range(head.end, tail.start)}
    reported = not between.isdisjoint(_REPORTING)
    added = cursor.tokens[tail.start - 1].text in ("and", "or", "then", "again", "also", ",")
    one_time = all(isinstance(clause, At | Dates | PartOfDay) for clause in tail.clauses)
    if head.is_complete and one_time and not added and (reported or _conflict(head, tail, context)):
        note_time_or_text(cursor, tail, context, of_time=False)
        return TimePhrase([], len(cursor.tokens), len(cursor.tokens))
    if reported:
        raise ambiguous(cursor, tail.start, tail.end)
    if (head.is_complete or not is_errand) and not tail.has(Phases, AfterDone):
        note_time_or_text(cursor, tail, context, of_time=True)
    return tail


def _opens_with_period(phrase: TimePhrase) -> bool:
    first = phrase.clauses[0] if phrase.clauses else None
    return isinstance(first, Dates) and first.period is not None and first.period[0] != "day"


def _conflict(head: TimePhrase, tail: TimePhrase, context: PhraseContext) -> bool:
    try:
        interpret(head.clauses + tail.clauses, replace(context, notes=[]))
    except ScheduleError:
        return True
    return False


def _read_tail(cursor: Cursor, first: int, head: TimePhrase) -> TimePhrase:
    """The longest schedule that ends the request."""
    end = len(cursor.tokens)
    for start in range(max(first + 1, end - LONGEST_SCHEDULE), end):
        cursor.index = start
        tail = TimePhrase(read_clauses(cursor) if may_open(cursor) else [], start, end)
        if not (cursor.done and tail.clauses) or isinstance(tail.clauses[0], Joint | Zone):
            continue
        if belongs_to_text(cursor, tail):
            continue
        if head.clauses and (is_described(cursor, start) or typed_at(cursor, start) == "by"):
            break
        if tail.says_when or head.clauses:
            return tail
    return TimePhrase([], end, end)


def _read_middle(cursor: Cursor, first: int, head: TimePhrase) -> TimePhrase:
    """The one time inside a text that goes on with an aside: "take pills at 8am with food"."""
    end = len(cursor.tokens)
    nothing = TimePhrase([], end, end)
    phrases = [] if head.is_complete else times_inside(cursor, first, end)
    if not phrases or phrases[0].start == first or (head.has(At) and phrases[0].has(At)):
        return nothing
    cursor.index = phrases[0].start
    middle = _read_phrase(cursor)
    # As in "tomorrow about 5", which may be a time.
    if middle.end == end or phrases[-1].end > middle.end or cursor.sees(read_clause):
        return nothing
    rest = [typed_at(cursor, index) for index in range(middle.end, end)]
    gap = cursor.text[cursor.tokens[middle.end - 1].end : cursor.tokens[middle.end].start]
    ends_sentence = re.search(r"[.!?]\s", gap) and not typed_at(cursor, middle.end - 1).endswith(
        ".m"
    )
    before = {typed_at(cursor, index) for index in range(first, middle.start)}
    opener = next((word for word in rest if word not in MARKS), "")
    # These could bound a series, or name the time of a day: "daily from payday", "today at dusk".
    placed = opener in ("at", "from", "to") and middle.has(At) and not middle.repeats
    following = cursor.tokens[middle.end :]
    timeless = not any(
        each.kind not in ("word", "other") or each.text in TIME_NOUNS for each in following
    )
    goes_on = opener in ("for", "and") or (opener in ("in", "on", "to") and not middle.repeats)
    aside = ends_sentence or placed or opener in _ASIDES or (goes_on and timeless)
    conditions = _CONDITIONS - {"for"} if timeless else _CONDITIONS
    plain = before.isdisjoint(_REPORTING) and conditions.isdisjoint(rest)
    return middle if aside and plain else nothing


def _read_phrase(cursor: Cursor) -> TimePhrase:
    """The clauses at the cursor, up to any "about" and less any joints at their end."""
    start = end = cursor.index
    clauses: list[Clause] = []
    while not cursor.done and typed_at(cursor, cursor.index) != "about":
        found = read_clause(cursor)
        if found is None:
            break
        clauses += found
        end = cursor.index if found and not isinstance(found[0], Joint) else end
    while clauses and isinstance(clauses[-1], Joint):
        clauses.pop()
    return TimePhrase(clauses, start, end)


def _text_around(cursor: Cursor, first: int, tail: TimePhrase) -> str:
    start = cursor.tokens[first - 1].end if first else 0
    if tail.clauses:
        text = cursor.text[start : cursor.tokens[tail.start].start].rstrip().rstrip(",;:-–—([ ")
        if tail.end < len(cursor.tokens):
            text += cursor.text[cursor.tokens[tail.end - 1].end :]
    else:
        text = cursor.text[start:]
    # The full stop of "5 p.m." is no token, and so is left at the start of the text.
    text = text.removeprefix(".").strip()
    # Emoji are no tokens either, and may be all the text there is.
    return text or (
        cursor.text[: cursor.tokens[0].start].strip(" \"'“([*_") if cursor.tokens else ""
    )
