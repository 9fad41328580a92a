"""The schedule at the start of a request, and the words that link it to the text."""

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import At, Clause, Dates, Every, Joint, PartOfDay
from tickler.english.grammar.phrase import read_clause, unread
from tickler.english.lexicon import MONTHS, PARTS_OF_DAY, REPEAT_ADVERBS
from tickler.english.meaning.context import PhraseContext
from tickler.english.request.prose import (
    LONGEST_SCHEDULE,
    MARKS,
    TimePhrase,
    ambiguous,
    note_time_or_text,
    typed_at,
)
from tickler.english.request.text_start import TIME_NOUNS, VERBS, Certainty, text_starts_here

_LINKS = ("to", "that", "about", "abt", "of", "re", "regarding", "towards", "saying")
# Zones that are also a scan and physiotherapy.
_MEDICAL = ("ct", "pt")


def read_head(cursor: Cursor, context: PhraseContext) -> TimePhrase:
    """The schedule at the start, up to its last clause that says something."""
    clauses: list[Clause] = []
    end = 0
    pending: list[Clause] = []
    while not cursor.done and cursor.index < LONGEST_SCHEDULE:
        opener = typed_at(cursor, cursor.index)
        is_link = opener in ("about", "abt", "of") and not _reads_to_link(cursor)
        start = cursor.index
        found = None if is_link else read_clause(cursor)
        if found is None:
            break
        if _opens_text(
            cursor, TimePhrase(clauses, 0, end), TimePhrase(found, start, cursor.index), context
        ):
            break
        pending += found
        if found and not isinstance(found[0], Joint):
            clauses, pending, end = clauses + pending, [], cursor.index
    head = TimePhrase(clauses, 0, end)
    cursor.index = end if head.says_when else 0
    return head if head.says_when else TimePhrase([], 0, 0)


def _opens_text(cursor: Cursor, head: TimePhrase, last: TimePhrase, context: PhraseContext) -> bool:
    """Whether the clause just read is that of "morning pills". "Weekly report" stays in doubt."""
    if not last.clauses or cursor.peek().kind != "word" or cursor.sees(read_clause):
        return False
    clause, following = last.clauses[0], cursor.peek().text
    is_as_soon_as = [each.text for each in cursor.tokens[last.start : last.end]] == [
        "the",
        "second",
    ]
    if is_as_soon_as and following not in _LINKS:
        return True
    counted = isinstance(clause, Dates) and (clause.order or clause.month_days)
    if following == "of" and counted and cursor.peek(-1).text not in (*MONTHS, "month"):
        raise ambiguous(cursor, last.start, min(last.end + 2, len(cursor.tokens)))
    adjective = last.end == last.start + 1 and cursor.peek(-1).text in (
        *REPEAT_ADVERBS,
        *PARTS_OF_DAY,
    )
    if not (adjective and head.has(At)) or typed_at(cursor, cursor.index) in _LINKS:
        return False
    if isinstance(clause, PartOfDay) and cursor.peek(-2).text in ("am", "pm"):
        return True
    note_time_or_text(cursor, last, context, of_time=True)
    return False


def _reads_to_link(cursor: Cursor) -> bool:
    """Whether "about" is that of "about 5pm to call", not of "about 5 invoices"."""
    start = cursor.index
    found = read_clause(cursor)
    linked = cursor.peek().text in ("to", "that") or (found and isinstance(found[0], Every))
    cursor.index = start
    return bool(found and linked)


def _stands_for_link(cursor: Cursor, head: TimePhrase) -> bool:
    """As in "2 call Mum" and "for the dentist". "For the holidays" may bound a series."""
    word, following = cursor.peek().text, cursor.peek(1).text
    if word == "2":
        return following in VERBS
    return word == "for" and not (head.repeats and cursor.has_ahead(TIME_NOUNS, 4))


def read_link(cursor: Cursor, head: TimePhrase, context: PhraseContext) -> str | None:
    """Pass the words between the head and the text."""
    start = cursor.index
    cursor.skip(*MARKS, "please")
    if head.clauses:
        cursor.take_phrase("telling me", "reminding me", "to tell me")
    passed = [token.text for token in cursor.tokens[start : cursor.index]]
    link = typed_at(cursor, cursor.index) if not cursor.done else None
    if (link in _LINKS or _stands_for_link(cursor, head)) and ":" not in passed:
        cursor.advance()
        cursor.take(":")
        return {"2": "to", "abt": "about"}.get(link or "", link)
    if ":" in passed:
        return ":"
    if head.clauses and not cursor.done:
        certainty = text_starts_here(cursor, head)
        if certainty is Certainty.UNCLEAR:
            raise unread(cursor)
        if certainty is Certainty.LIKELY:
            opening = TimePhrase([], cursor.index, min(cursor.index + 2, len(cursor.tokens)))
            note_time_or_text(cursor, opening, context, of_time=False)
        if cursor.peek(-1).text in _MEDICAL:
            raise ambiguous(cursor, cursor.index - 1, cursor.index)
    return None
