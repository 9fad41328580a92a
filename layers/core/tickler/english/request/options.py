"""The clauses of a request that say how to deliver it: "until I say done", "urgent", "by DM"."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from tickler.domain.intents import NO_OPTIONS, Options
from tickler.english.times import parse_duration
from tickler.recurrence.errors import ScheduleError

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
_WITH_HERE = re.compile(rf"{_JOIN}with\s+@here{_END}", re.I)
_URGENT = re.compile(rf"(?:,\s*(?:it['’]?s\s+)?urgent|\s+\(urgent\)){_END}", re.I)
FAILS_TO = (
    r"(?:(?:do|does|did|has|have|is|are|am)(?:n['’]?t| not)"
    r"|forgets?|miss(?:es)?|skips?)\b(?: to\b)?"
)
_ALERT = re.compile(
    rf"{_JOIN}(?:please\s+)?(?:tell|text|alert|notify|message|warn|let)\s+"
    r"(?P<who>(?:my )?\w+(?: \w+)??)(?: know)?,? if (?P<subject>(?:my )?\w+(?: \w+)??) "
    rf"{FAILS_TO}(?P<job>[^.!?]*?){_END}",
    re.I,
)
_PRONOUNS = ("i", "she", "he", "they")
_DELAY = re.compile(r"\b(?:within|in|after) (?P<length>.+)$", re.I)
# A time that is left over would be a deadline that nothing keeps.
_DEADLINE = re.compile(r"\b(?:by|until|before|within|after)\b", re.I)
_DOING_IT = re.compile(
    r"^(?:take|taken|do|done|confirm(?:ed)?|answer(?:ed)?|repl(?:y|ied)|respond(?:ed)?|say done)\b"
    r"|\b(?:it|them|her|his|their|my)\b",
    re.I,
)
_TAIL_SEARCHED = 120


class AlertRequest(NamedTuple):
    rest: str
    who: str
    subject: str
    job: str
    after: timedelta | None


def take_options(request: str, *, in_room: bool) -> tuple[str, Options]:
    """The request less those clauses, and what they ask for."""
    options = NO_OPTIONS
    by_dm = _BY_DM_IN_ROOM if in_room else _BY_DM
    if opening := _OPENS_PRIVATELY.match(request):
        request, options = request[opening.end() :], replace(options, delivery_mode="dm")
    while True:
        if not options.alert and (asked := take_alert(request)):
            request, options = (
                asked.rest,
                replace(options, alert=asked.who, alert_after=asked.after),
            )
            continue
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


def take_alert(request: str, *, with_job: bool = False) -> AlertRequest | None:
    """A closing "and tell me if she doesn't". `with_job` lets it name whose job, and which."""
    found = _tail(_ALERT, request)
    if found is None or not (
        with_job or found["subject"].lower() in _PRONOUNS or found["who"].lower() == "me"
    ):
        return None
    job, after = found["job"].strip(" ,"), None
    if delay := _DELAY.search(job):
        with suppress(ScheduleError):
            after, job = parse_duration(delay["length"]), job[: delay.start()].strip()
    if _DEADLINE.search(job):
        return None
    job = _DOING_IT.sub("", job).strip()
    return AlertRequest(request[: found.start()], found["who"], found["subject"], job, after)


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
