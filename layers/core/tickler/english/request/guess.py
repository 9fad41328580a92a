"""The likeliest time and text of a request that cannot be split for certain.

Nothing is set from a guess until the person has agreed to it.
"""

import re
from collections.abc import Iterable
from contextlib import suppress

from tickler.english.amending import as_time, clauses_of
from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import (
    At,
    Clause,
    Dates,
    End,
    Every,
    EveryNth,
    Lasting,
    Offset,
    PartOfDay,
    Phases,
    Step,
    Window,
)
from tickler.english.lexicon import NEAR_DAYS, REPEAT_WORDS
from tickler.english.meaning.time_of_day import window_ends
from tickler.english.request.prose import TimePhrase, typed_at
from tickler.english.request.runs import Run, cursor_over, end_of, time_runs, typed
from tickler.english.request.split import Parts
from tickler.english.request.text_start import VERBS
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.formatting import say_time
from tickler.recurrence.rules import time_at

# Taking out the time after one of these leaves it hanging.
_HANGING = ("for", "by", "is", "are", "was", "of", "at", "around", "from", "and", "or", ",", "-")
_OPENING_LINK = re.compile(r"^[\s,:;.–—-]*(?:(?:to|that|about|abt|of|for|re)\b[\s:]*)?", re.I)
# With nothing that repeats, "starting at 5" is just when.
_BEGINNING = re.compile(r"^(?:starting|beginning|from) (?!.* (?:to|-) )", re.I)
_CLOCK = re.compile(r"\d\d?[.:][0-5]\d")
# Before a plural or a unit, a number is an amount: "2 pills", "5 mg".
_BARE_CLOCK = re.compile(
    rf" (?:{_CLOCK.pattern}|[1-9]|1[0-2]) (?!\w+[^s\W]s\b|(?:mc?g|ml|g|kg|x|of|more)\b)(?=[^\W\d])",
    re.I,
)
_TIME_OPENERS = ("in", "at", "on", *REPEAT_WORDS)
_OPENS_CLAUSE = {"that", "i", "its", "it", "we", "you", "he", "she", "they", "my", *VERBS}
_LONGEST_HEAD = 7
_LONGEST_BARE_TAIL = 5
_KINDS: tuple[tuple[type, ...], ...] = (
    (At, Step),
    (PartOfDay,),
    (Dates, Offset),
    (Every, EveryNth, Step),
    (End, Lasting),
)

_Span = tuple[int, int]


def guess(request: str) -> Parts:
    request = _with_clock_marked(request)
    cursor = cursor_over(request)
    runs = list(time_runs(cursor))
    if head := _whole_head(cursor, runs):
        return Parts(without_link(request[end_of(cursor, head) :]), typed(cursor, head))
    words: list[str] = []
    said: list[Clause] = []
    spans: list[_Span] = []
    if tail := _bare_tail(cursor, runs):
        words, said = [tail[1]], clauses_of(tail[1])
        spans = [(cursor.tokens[tail[0]].start, cursor.tokens[-1].end)]
        runs = [run for run in runs if run.whole.end <= tail[0]]
    for run in sorted(runs, key=lambda run: not run.stands_alone):
        is_adjective = said and not (run.stands_alone or run.whole.has(Dates, At, Phases))
        is_deadline = said and typed_at(cursor, run.whole.start) == "by"
        if is_adjective or is_deadline or _is_anothers(cursor, run.whole):
            continue
        pieces = [piece for piece in run.pieces if not _clashes(piece.clauses, said)]
        if not any(piece.says_when for piece in pieces) and run.whole.says_when:
            continue
        words += [_start_of_event(piece, run) or typed(cursor, piece) for piece in pieces]
        said += [clause for piece in pieces for clause in piece.clauses]
        if pieces == run.pieces and (span := _span_to_drop(cursor, run)):
            spans.append(span)
    if not any(isinstance(clause, Every | EveryNth | Step | End | Lasting) for clause in said):
        words = [_BEGINNING.sub("", each) for each in words]
    return Parts(without_link(_without(request, spans)), " ".join(words))


def without_link(text: str) -> str:
    return _OPENING_LINK.sub("", text).strip()


def _with_clock_marked(request: str) -> str:
    """With an "at" for the number that follows a day: "tomorrow 9.15 ring Jo", "Friday 3 vet"."""
    cursor = cursor_over(request)
    phrases = [run.whole for run in time_runs(cursor)]
    if len(phrases) == 1 and phrases[0].has(Dates, Every) and not phrases[0].has(At):
        end = end_of(cursor, phrases[0])
        if _BARE_CLOCK.match(request, end):
            return f"{request[:end]} at{request[end:]}"
    return request


def _start_of_event(piece: TimePhrase, run: Run) -> str | None:
    """With no step to take through it, "from 6 to 7pm" is how long something lasts."""
    match piece.clauses:
        case [Window() as window] if not run.whole.has(Step):
            with suppress(ScheduleError):
                return f"at {say_time(time_at(window_ends(window)[0]))}"
    return None


def _whole_head(cursor: Cursor, runs: list[Run]) -> TimePhrase | None:
    """All that comes before "to", if it is meant as the time but is not read as one."""
    words = [token.text for token in cursor.tokens[:_LONGEST_HEAD]]
    if not words or words[0] not in _TIME_OPENERS or "to" not in words:
        return None
    link = words.index("to")
    is_read = any(run.whole.start == 0 and run.whole.end >= link for run in runs)
    is_text = not _OPENS_CLAUSE.isdisjoint(words[1:link])
    return None if is_read or is_text else TimePhrase([], 0, link)


def _bare_tail(cursor: Cursor, runs: list[Run]) -> tuple[int, str] | None:
    """A closing time with no preposition: "laundry 45 min", "dentist thursday 3"."""
    end = len(cursor.tokens)
    starts = range(max(1, end - _LONGEST_BARE_TAIL), end)
    if runs and runs[-1].whole.end == end:
        # Only a clock time can make that run longer: "9.30 each night".
        start = runs[-1].whole.start - 1
        starts = range(start, start + bool(start > 0 and _CLOCK.fullmatch(typed_at(cursor, start))))
    for start in starts:
        words = cursor.text[cursor.tokens[start].start : cursor.tokens[-1].end]
        starts_word = cursor.text[cursor.tokens[start].start - 1].isspace()
        if not starts_word or typed_at(cursor, start) in ("for", "about", "of", "and", "the"):
            continue
        if typed_at(cursor, start - 1) in ("for", "of", "than", "before", "to") or not (
            phrase := as_time(words)
        ):
            continue
        clauses = clauses_of(phrase)
        dated = len(clauses) > 1 or not words.isalnum() or len(words) > 2
        if any(isinstance(each, Offset) for each in clauses) or (
            any(isinstance(each, At) for each in clauses) and dated and not words.isalpha()
        ):
            return start, phrase
    return None


def _is_anothers(cursor: Cursor, phrase: TimePhrase) -> bool:
    """Whether it is a deadline or the end of a move: "before noon", "changed to Monday"."""
    return phrase.start > 0 and typed_at(cursor, phrase.start - 1) in ("before", "to", "than")


def _clashes(clauses: Iterable[Clause], said: list[Clause]) -> bool:
    for clause in clauses:
        elapses = [c for c in (clause, *said) if isinstance(c, Offset) and c.length.seconds]
        if said and elapses:
            return True
        for kinds in _KINDS:
            if isinstance(clause, kinds) and any(isinstance(other, kinds) for other in said):
                return True
    return False


def _span_to_drop(cursor: Cursor, run: Run) -> _Span | None:
    """What the text can do without. "The 3pm train" keeps its time, and "today's game" does not."""
    whole = run.whole
    start = whole.start
    while start and cursor.tokens[start - 1].text in _HANGING:
        start -= 1
    if start and typed_at(cursor, start - 1) == "after":
        return None
    is_near = cursor.tokens[whole.start].text in (*NEAR_DAYS, "tonight")
    ends_text = whole.end == len(cursor.tokens)
    opens_text = whole.start == 0 and whole.has(At) and whole.has(Dates)
    if (
        run.stands_alone
        or is_near
        or opens_text
        or (start < whole.start and (ends_text or whole.has(At)))
    ):
        return cursor.tokens[start].start, end_of(cursor, whole)
    return None


def _without(text: str, spans: list[_Span]) -> str:
    for start, end in sorted(spans, reverse=True):
        text = text[:start].rstrip(" ") + text[end:]
    return text
