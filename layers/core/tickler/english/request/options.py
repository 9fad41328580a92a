"""The clauses of a request that say how to deliver it: "until I say done", "urgent", "by DM"."""

import re
from dataclasses import replace

from tickler.domain.intents import NO_OPTIONS, Options
from tickler.english.times import parse_duration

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
_TAIL_SEARCHED = 120


def take_options(request: str, *, in_room: bool) -> tuple[str, Options]:
    """The request less those clauses, and what they ask for."""
    options = NO_OPTIONS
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
