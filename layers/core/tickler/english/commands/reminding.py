"""The commands that set a reminder."""

import re
from dataclasses import replace
from datetime import timedelta

from tickler.domain import intents
from tickler.domain.intents import NO_OPTIONS, Intent, Options
from tickler.domain.job_text import MAX_PROMPT_LENGTH, checked_prompt
from tickler.domain.view import View
from tickler.english.commands.forms import TIME_FIRST, Commands, opens_with_time
from tickler.english.job_names import matching
from tickler.english.phrases import read_schedule
from tickler.english.request.split import split_request
from tickler.english.times import parse_duration
from tickler.recurrence.errors import NoSchedule
from tickler.recurrence.formatting import quote, say_duration
from tickler.recurrence.reading import Reading
from tickler.refusal import NO_MODEL, NotUnderstood

commands = Commands()

_JOIN = r"[,.;]?\s+(?:and\s+)?"
_SAYING = r"(?:I\s+(?:say|reply|text)\s+|(?:I|(?P<it>it))['’]?(?:m|s|\s+am|\s+is)\s+)"
_NAG = r"(?:keep\s+(?:at|on\s+at|(?:on\s+)?(?:reminding|nagging|bugging))\s+me|nag\s+me)"
_ANSWERING = (
    r"I(?:['’]ve|\s+have)?\s+"
    r"(?:reply|answer|respond|confirm|(?:take|taken|do|done)\s+(?:it|them|this|that))"
)
_END = r"(?:\W+(?:please|thanks))?\W*$"
_UNTIL_DONE = re.compile(
    rf"{_JOIN}(?:until|till?)\s+(?:{_SAYING}?\W?done|{_ANSWERING}){_END}", re.I
)
_NAGGING = re.compile(rf"(?P<join>{_JOIN})(?:(?P<nag>{_NAG})|repeat(?:\s+it)?){_END}", re.I)
_EVERY = r"every\s+(?P<gap>(?:\d+|(?:[\w-]+\s+){0,2})(?:m|min|minute|h|hr|hour)s?)"
_GAP = re.compile(rf"{_JOIN}(?:then\s+)?{_EVERY}\W*$", re.I)
_OPENING_GAP = re.compile(rf"{_EVERY}\s+(?=to\b)", re.I)
_LIMIT = re.compile(
    rf"{_JOIN}(?:up\s+to|at\s+most|max)\s+(?P<times>\d{{1,3}})\s+(?:more\s+)?times{_END}", re.I
)
_BY_DM = re.compile(rf"{_JOIN}(?:dm\s+me|by\s+dm|in\s+a\s+dm){_END}", re.I)
# Outside a room, "talk to Jo privately" can only be the text.
_PRIVATE = r"(?:privately|in\s+private|(?:by|via|in|in\s+a)\s+dm)"
_BY_DM_IN_ROOM = re.compile(rf"{_JOIN}(?:dm\s+me|{_PRIVATE}){_END}", re.I)
_OPENS_PRIVATELY = re.compile(rf"{_PRIVATE}[\s,]+", re.I)
_BARE_MINUTES = re.compile(r"in\s+\d\d?(?=\s+to\s+[^\W\d])", re.I)
_WITH_HERE = re.compile(rf"{_JOIN}with\s+@here{_END}", re.I)
_URGENT = re.compile(rf"(?:,\s*(?:it['’]?s\s+)?urgent|\s+\(urgent\)){_END}", re.I)
_TAIL_SEARCHED = 120
_LONGEST_SCHEDULE = 500

_ASKS_FOR_FACTS = re.compile(
    r"(?:what|who|when|where|why|how|which|whether|if)(?:['’]?s)?\b.*"
    r"|(?:my|the|today['’]s)\s+(?:schedule|agenda|calendar|meetings|weather|forecast|news)\W*"
    r"|.*\bonly\s+(?:if|when)\b.*",
    re.I | re.S,
)
_SECOND_REQUEST = re.compile(
    r"(?:\b(?:and|then|also)|[.;,\n]) (?:also )?"
    r"(?:remind me\b|again (?:at|in)\b|(?:at|in) \d[^,.;]{0,20} to\b|tomorrow\b[^,.;]{0,20} to\b"
    r"|(?:delete|remove|cancel|mute|unmute|pause|resume|skip|snooze) (?P<topic>[^,.;]{1,60}))",
    re.I,
)
_MAX_CHECKED = 5
_AS_WRITTEN = 'To be sent those very words, put them after a colon: "remind me at 9am: ...".'


@commands.reads(
    r"remind\s+(?:me|us)\b[\s,:]*(?P<request>.*)",
    r"set\s+a\s+reminder\b[\s,:]*(?:for\s+)?(?P<request>.*)",
    r"remind\s+(?P<request>(?:to|in|at|on|every|tomorrow|daily|\d\S*)\s.*)",
    r"reminder:\s*(?P<request>.+)",
)
def remind(view: View, request: str) -> Intent:
    if len(request) > MAX_PROMPT_LENGTH + _LONGEST_SCHEDULE:
        checked_prompt(request)
    request, options = _take_options(view, request.strip())
    text, reading = _read(view, request, options.repeat_every)
    if not request.rpartition(text)[0].rstrip().endswith((":", "that")):
        _require_plain_reminder(view, text)
    return intents.CreateJob(text, reading, options=options)


@commands.reads(rf"{TIME_FIRST}(?P<rest>.+)")
def remind_time_first(view: View, when: str, rest: str) -> Intent | None:
    if not opens_with_time(when):
        return None
    read_schedule(view, when)  # All of it must be a time, or some would end up in the text.
    return remind(view, when + rest)


@commands.reads(r"(?:(?:set|start) (?:a |the )?)?timer (?:for )?(?P<length>.+)")
def set_timer(view: View, length: str) -> Intent:
    length = say_duration(parse_duration(length))
    return intents.CreateJob(f"Your timer for {length} is up", f"in {length}")


def _read(view: View, request: str, gap: timedelta | None) -> tuple[str, Reading]:
    zone, said_at = view.user.zone, view.said_at
    try:
        return split_request(request, zone, said_at, region=view.user.holiday_region)
    except NoSchedule as error:
        if bare := _BARE_MINUTES.match(request):
            text, reading = _read(view, f"{bare[0]} minutes{request[bare.end() :]}", gap)
            return text, replace(reading, notes=(f'I took "{bare[0]}" as minutes.', *reading.notes))
        if gap is None:
            unread = f"I found no time that I can read in {quote(request)}."
            again = f" {unread} Send the whole request again." if request else ""
            raise NotUnderstood(f"{error}{again}") from None
        # "Stretch every 10 minutes until I say done" is one errand, not a series without end.
        return split_request(f"in {say_duration(gap)} {request}", zone, said_at)


def _require_plain_reminder(view: View, text: str) -> None:
    """Refuse text that is more likely a request of its own than words to be sent back."""
    if _ASKS_FOR_FACTS.fullmatch(text):
        reason = "That needs a model." if view.has_model else NO_MODEL
        raise NotUnderstood(f"That reads as a task, so nothing was set. {reason} {_AS_WRITTEN}")
    for second in list(_SECOND_REQUEST.finditer(" ".join(text.split())))[:_MAX_CHECKED]:
        topic = re.sub(r" (?:until|for|today|tomorrow)\b.*", "", second["topic"] or "")
        if not second["topic"] or (topic.strip() and matching(view.jobs(), topic)):
            raise NotUnderstood(
                f"That reads as two requests, so nothing was set. Send one at a time. {_AS_WRITTEN}"
            )


def _take_options(view: View, request: str) -> tuple[str, Options]:
    """Peel off the clauses that say how to deliver, and are no part of the text."""
    options, in_room = NO_OPTIONS, view.in_room
    by_dm = _BY_DM_IN_ROOM if in_room else _BY_DM
    if opening := _OPENS_PRIVATELY.match(request):
        request, options = request[opening.end() :], replace(options, delivery_mode="dm")
    while True:
        if not options.until_done and (persisting := _take_until_done(request, options)):
            request, options = persisting
            continue
        if not options.urgent and (tail := _tail(_URGENT, request)):
            options = replace(options, urgent=True)
        elif not options.delivery_mode and (tail := _tail(by_dm, request)):
            options = replace(options, delivery_mode="dm")
        elif in_room and (tail := _tail(_WITH_HERE, request)):
            options = replace(options, notify_here=True)
        else:
            return request, options
        request = request[: tail.start()]


def _take_until_done(request: str, options: Options) -> tuple[str, Options] | None:
    """Peel off "keep at me every 10 minutes, up to 3 times, until I say done", in any order."""
    clauses = (_UNTIL_DONE, _GAP, _LIMIT, _NAGGING)
    found: dict[re.Pattern[str], re.Match[str]] = {}
    while _NAGGING not in found:
        tails = (_tail(clause, request) for clause in clauses if clause not in found)
        if (tail := next(filter(None, tails), None)) is None:
            break
        found[tail.re], request = tail, request[: tail.start()]
    # Alone, it must be a clause of its own: not "ask Jo to nag me", nor "rinse and repeat".
    nagging = found.get(_NAGGING)
    if _UNTIL_DONE not in found and not (nagging and nagging["nag"] and nagging["join"].strip()):
        return None
    if _GAP not in found and (opening := _OPENING_GAP.match(request)):
        found[_GAP], request = opening, request[opening.end() :]
    if found.keys() == {_UNTIL_DONE} and found[_UNTIL_DONE]["it"]:
        return None  # "Bake it until it's done" speaks of the cake.
    gap = parse_duration(found[_GAP]["gap"]) if _GAP in found else None
    limit = int(found[_LIMIT]["times"]) if _LIMIT in found else None
    return request, replace(options, until_done=True, repeat_every=gap, repeat_limit=limit)


def _tail(clause: re.Pattern[str], request: str) -> re.Match[str] | None:
    return clause.search(request, max(0, len(request) - _TAIL_SEARCHED))
