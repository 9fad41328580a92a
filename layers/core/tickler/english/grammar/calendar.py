"""Readers of the events in a person's calendar: "10 minutes before each standup"."""

import re

from tickler.english.cursor import Cursor
from tickler.english.grammar.clauses import Clause, FromCalendar, Length, Notice, Warnings
from tickler.english.grammar.dates import read_dates
from tickler.english.grammar.lengths import read_unit
from tickler.english.grammar.relative import read_notices
from tickler.english.lexicon import PARTS_OF_DAY

EVENT_OPENERS = ("every", "any", "all", "my", "anything", "everything", "calendar")
# These stand for any event. Another noun is looked for in the titles.
_ANY_EVENT = {"meeting", "mtg", "event", "appointment", "appt", "entry", "item", "thing", "invite"}
# Unlike "meal" and "dose", these are nearly always kept in a calendar.
_USUAL_EVENTS = {
    *("standup", "call", "interview", "class", "lesson", "lecture", "sync", "review", "demo"),
    *("retro", "session", "webinar", "11", "oneonone", "1on1", "huddle", "scrum"),
}
_OF_THE_CALENDAR = ("calendar", "cal", "google", "outlook", "upcoming", "scheduled", "single")
_CALENDARS = ("calendar", "calendars", "calender", "cal", "diary", "schedule", "agenda", "gcal")
_ENDS_NAME = {
    *("", ",", ";", ":", "to", "that", "so", "about", "and", "or", "with", "in", "on", "at", "of"),
    *("for", "from", "until", "except", "but", "not", "i", "please", "thanks", "remind", "text"),
    *("start", "starts", "starting", "begins", "begin", "called", "named", "titled", "containing"),
    *("today", "tomorrow", "this", "next", "too", "which", "if", "unless", "because", "warning"),
    *("ping", "give", "send", "tell", "can", "could", "mentioning", "is", "are", "by"),
}
_HAVING = (
    *("with", "containing", "mentioning", "called", "named", "titled", "matching"),
    *(f"{w} {v}" for w in ("that", "which") for v in ("has", "have", "says", "say")),
    *(f"{w} {v}{s}" for w in ("that", "which") for v in ("contain", "mention") for s in ("s", "")),
)
_IN_TITLE = (
    *("in it", "in them"),
    *(f"in {a} {n}" for a in ("the", "its", "their") for n in ("title", "name", "subject")),
)
_AT_THE_START = ("at the start of", "at the beginning of")
_MOST_WORDS = 6


def read_calendar_warnings(cursor: Cursor) -> list[Clause] | None:
    """Warnings, then the events that they are of."""
    if cursor.prose or not cursor.mentions(*EVENT_OPENERS, "meetings", "events", "appointments"):
        return None
    notices = cursor.attempt(read_notices)
    is_when = not notices and cursor.take("when", "as", "whenever")
    if is_when or (not notices and cursor.take_phrase(*_AT_THE_START)):
        notices = (Notice(Length()),)
    elif not (notices or cursor.take_phrase("before", "ahead of", "prior to")):
        return None
    cursor.take_phrase("the start of")
    events = _read_events(cursor)
    starts = cursor.take("start", "starts", "starting", "begins", "begin")
    if events is None or (is_when and not starts):
        return None
    return [events, Warnings(notices)] if notices else [events]


def read_calendar_events(cursor: Cursor) -> list[Clause] | None:
    """With no "before" to show that they are events, the words themselves must."""
    events = None if cursor.prose else _read_events(cursor)
    return [events] if events and events.is_sure else None


def _read_events(cursor: Cursor) -> FromCalendar | None:
    is_anything = cursor.take("anything", "everything") is not None
    each = None if is_anything else cursor.take("every", "any", "all")
    cursor.skip(*("and", "every") if each else ())
    cursor.take_phrase("one of", "of")
    is_mine = cursor.take("my", "our", *("the",) * bool(each))
    is_placed = cursor.skip(*_OF_THE_CALENDAR) and cursor.peek(-1).text in ("calendar", "cal")
    name = [] if is_anything else _read_name(cursor)
    if not (name or is_anything):
        return None
    if name:
        noun = name[-1] if each == "every" and not is_mine else _singular(name[-1])
        if noun == name[-1] and not each:
            return None  # "My meeting" is one event.
        name[-1] = noun
    is_any = is_anything or name[-1].lower() in _ANY_EVENT
    ends = {re.sub(r"\W", "", "".join(name[at:])).lower() for at in range(len(name))}
    is_placed = bool(cursor.attempt(_read_place)) or is_placed
    having = cursor.attempt(_read_title_words)
    is_placed = bool(cursor.attempt(_read_place)) or is_placed
    if is_anything and not (is_placed or having):
        return None
    words = " ".join(filter(None, [*(name[:-1] if is_any else name), having]))
    is_sure = is_placed or is_any or not _USUAL_EVENTS.isdisjoint(ends)
    return FromCalendar(words, name[-1] if name else "event", is_sure)


def _read_name(cursor: Cursor) -> list[str]:
    """The words as typed, up to a noun for any event. None of them is a day or a unit of time."""
    start = cursor.index
    while cursor.index - start < _MOST_WORDS:
        word = cursor.peek().text
        is_joined = cursor.index > start and cursor.adjacent and word not in (",", ";", ":")
        is_time = word in PARTS_OF_DAY or cursor.sees(read_unit) or cursor.sees(read_dates)
        is_time = is_time and not (word in ("1", "one") and cursor.peek(1).text in (":", "-", "on"))
        is_joined = is_joined or (cursor.peek(-1).text in ("1", "one") and word in (":", "on"))
        if not is_joined and (word in _ENDS_NAME or word == "-" or is_time):
            break
        if _singular(cursor.advance().text) in _ANY_EVENT:
            break
    typed = cursor.typed_since(start) if cursor.index > start else ""
    is_clock = re.fullmatch(r"(?i)\d+(?::\d\d)? ?(?:[ap]m|st|nd|rd|th)?|other|noon|midnight", typed)
    return [] if is_clock else _unquoted(typed).split()


def _read_place(cursor: Cursor) -> bool | None:
    cursor.take_phrase("i have", "that i have", "ive got", "that is", "thats")
    if not cursor.take("in", "on", "from"):
        return cursor.peek(-1).text in ("have", "got") or None
    cursor.take("my", "the")
    cursor.take("google", "outlook")
    return cursor.take(*_CALENDARS) is not None or None


def _read_title_words(cursor: Cursor) -> str | None:
    """As in "with dentist in it", "called standup" and "with Priya"."""
    if not cursor.take_phrase(*_HAVING):
        return None
    cursor.take_phrase("the word", "the words")
    start = cursor.index
    for end in range(start + 1, min(start + 3 * _MOST_WORDS, len(cursor.tokens))):
        cursor.index = end
        typed = cursor.typed_since(start)
        if cursor.take_phrase(*_IN_TITLE):
            return _unquoted(typed)
    cursor.index = start
    while cursor.peek().text not in _ENDS_NAME and cursor.index - start < _MOST_WORDS:
        cursor.advance()
    return _unquoted(cursor.typed_since(start)) if cursor.index > start else None


def _unquoted(typed: str) -> str:
    return " ".join(re.sub('["“”]', " ", typed).split())


def _singular(noun: str) -> str:
    plain = re.sub(r"(?i)(?<=ss)es$|(?<=[cs]h)es$|(?<![sui])s$", "", noun)
    return "entry" if noun.lower() == "entries" else plain
