"""A message that asks to be reminded of the events in a calendar."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tickler.domain.calendar_copy import calendars_of
from tickler.domain.intents import CreateJob, Intent
from tickler.domain.view import View
from tickler.english.cursor import Cursor
from tickler.english.grammar.calendar import read_calendar_events, read_calendar_warnings
from tickler.english.grammar.clauses import Clause, FromCalendar, Warnings
from tickler.english.grammar.relative import read_notices
from tickler.english.meaning.relative import NO_LIMITS, find_calendar
from tickler.english.request.asides import without_closing
from tickler.english.request.guess import guess, without_link
from tickler.english.request.openings import find_opening, points_back
from tickler.english.request.options import take_options
from tickler.english.request.reminders import confirm, context_of
from tickler.english.tokens import Token, tokenize, words_of
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.reading import Reading

_LONGEST_MESSAGE = 600
_LINKS = ("about", "around", "of", "for")
_NARROWING = ("except", "but", "unless", "if", "only", "not", "or", "excluding", "apart", "other")
# Beside "each meeting" it adds nothing.
_EVERY_DAY = re.compile(r"\b(?:every ?day|each day|daily|from now on)\W*$", re.I)
_MARKS = " ,.;:!?-\"'“”"


def read_calendar_request(view: View, message: str) -> Intent | None:
    """The reminder that it asks for. It is offered first if "each meal" may not mean events."""
    found = _take_events(message) if len(message) <= _LONGEST_MESSAGE else None
    if found is None:
        return None
    clauses, before, after = found
    events = next(each for each in clauses if isinstance(each, FromCalendar))
    before, after = _EVERY_DAY.sub("", before), _EVERY_DAY.sub("", after)
    rest = f"{before} {after}".strip(_MARKS)
    opening = find_opening(rest or "remind me", at_start=True)
    if opening is None or opening.before or not opening.is_certain:
        return None
    if guess(before).when or ": " in before or not (events.is_sure or calendars_of(view.user)):
        return None
    request, options = take_options(f" {opening.after}", in_room=view.in_room)
    request = without_closing(request).strip(_MARKS)
    is_text = after.lstrip().startswith(":") or words_of(after)[:1] in (["to"], ["that"])
    if not is_text and (guess(after).when or set(words_of(after)[:1]) & set(_NARROWING)):
        raise ScheduleError(NO_LIMITS)
    context = context_of(view, None, None)
    reading = Reading(find_calendar(events, clauses, context), tuple(context.notes))
    text = "" if points_back(request) else without_link(request).strip(_MARKS)
    job = CreateJob(text or _name(events), reading, options=options)
    if opening.kind == "nag":
        job = replace(job, options=replace(options, until_done=True))
    return job if events.is_sure and rest else confirm(view, [job])


def _take_events(message: str) -> tuple[list[Clause], str, str] | None:
    """The clauses, and the message before and after them."""
    cursor = Cursor(message, list(_tokens(message)))
    for start, token in enumerate(cursor.tokens):
        cursor.index = start
        clauses = cursor.attempt(read_calendar_warnings) or cursor.attempt(_read_events_first)
        if clauses:
            return clauses, message[: token.start], message[cursor.peek(-1).end :]
    return None


def _tokens(message: str) -> Iterator[Token]:
    """In "each stand up to unmute", "up to" is not the "until" that it usually is."""
    for token in tokenize(message):
        if message[token.start : token.end].lower() == "up to":
            yield token._replace(text="up", end=token.start + len("up"))
            yield token._replace(text="to", start=token.end - len("to"))
        else:
            yield token


def _read_events_first(cursor: Cursor) -> list[Clause] | None:
    """As in "about every meeting 5 minutes beforehand"."""
    is_linked = cursor.take(*_LINKS) and cursor.peek(-2).text in ("me", "reminder", "reminders")
    events = read_calendar_events(cursor) if is_linked else None
    if events is None:
        return None
    cursor.take(",")
    notices = cursor.attempt(read_notices)
    cursor.take_phrase("it starts", "they start", "it starting", "they starting")
    if notices:
        return [*events, Warnings(notices)]
    return events if cursor.done else None


def _name(events: FromCalendar) -> str:
    """The text of one that was given none, which is also what it is known by."""
    is_named = events.words.lower().endswith(events.noun.lower())
    name = events.words if is_named else f"{events.words} {events.noun}".strip()
    return name[:1].upper() + name[1:]
