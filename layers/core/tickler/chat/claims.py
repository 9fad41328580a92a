"""Keeping a model from saying that something is set, or has changed, when it is not so.

The patterns are English. In any language, receipts come from code alone, and a refused change is
followed by a line that says so.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from tickler.actions import topics
from tickler.actions.desk import Desk
from tickler.domain.job import Job, Status

_CHANGED = (
    r"(?:set|scheduled|created|added|booked|deleted|removed|cancell?ed|paused|resumed|muted|unmuted"
    r"|silenced|updated|changed|moved|rescheduled|snoozed|skipped|saved|stopped|cleared|marked"
    r"|switched|turned (?:on|off)|made a)"
)
_ADVERBS = r"(?:(?:just|now|also|already|all|successfully|gone ahead and) )*"
_CHANGE = re.compile(
    rf"\bi(?:'ve| have)? {_ADVERBS}{_CHANGED}\b"
    rf"|\b(?:has|have|'s) {_ADVERBS}been {_ADVERBS}{_CHANGED}\b"
    rf"|\b(?:is|are|'s) now {_CHANGED}\b|\b(?:you're|you are) all set\b"
    rf"|^\W*(?:(?:ok|okay|sure|got it)\W+)?(?:(?:reminder|task|job|alarm|watch) |all )?{_CHANGED}"
    r"(?:\W*$|[,.!]| (?:it|that|your|the|them|for|to|until|\d)\b)"
    r"|^\W*(?:all done|done|will do|consider it done)(?:\W*$|[,.!:])"
)
_PROMISE = re.compile(
    r"\bi(?:'ll| will|'m going to| am going to| shall) (?:\w+ ){0,3}?"
    r"(?:remind|ping|text|message|notify|nudge|alert|wake|send you|let you know|tell you|check in"
    r"|keep an eye|watch|remember|(?:set|schedule|pause|mute|delete|skip)\b)"
    r"|\byou(?:'ll| will) (?:get|receive|hear|be (?:reminded|notified|alerted))\b"
)
_STATE = re.compile(
    r"\b(?:is|are|'s|'re) (?:\w+ )?(?:set|scheduled)\b|\byou have an? (?:\w+ )?reminder"
)
_SILENCE = re.compile(
    r"\b(?:is|are|'s|'re) (?:\w+ )?(?:paused|muted|silenced)\b"
    r"|\b(?:i|you) (?:won't|will not) (?:remind|bother|bug|alert|ping|get any|hear)\b"
)
_NOT_ASSERTED = re.compile(
    r"\?\W*$|^\W*(?:if|once|(?:just )?(?:tell|give|send) me|let me know|say|nothing|none|no \w+)\b"
    r"|\b(?:if you|once you)\b|\b(?:not|n't|never) (?:\w+ )?(?:set|scheduled|paused|muted)\b"
)
_ABOUT_JOBS = re.compile(r"\b(?:remind\w*|jobs?|tasks?|alerts?|alarms?|it|that|one|they|those)\b")
_CLOCK = re.compile(
    r"\b(?:(?:at|for) (?=\d{1,2}\b(?! ?(?:min|hour|day|week|month)))"
    r"|(?=\d{1,2}(?::\d\d| ?[ap]m\b)))"
    r"(\d{1,2})(?::(\d\d))? ?([ap]m)?"
)
_DAY = re.compile(r"\b(?:today|tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b")
_OBJECT = re.compile(r"\b(?:remind|ping|text|nudge) you\b.*?\b(?:to|about) (.+)")
_SENTENCE = re.compile(r"(.+?(?:[.!?]+(?=\s|$)|$))(\s*)", re.MULTILINE)
_TIMES_COMPARED = 30


def without_claims(text: str) -> str:
    """For a reply that has receipts, which say all that is true of what changed."""
    return "".join(whole for plain, whole in _sentences(text) if not _is_claim(plain)).strip()


def without_false_claims(text: str, desk: Desk, *, consulted: bool) -> str:
    """For a reply that changed nothing. What it says of jobs stays if the jobs bear it out."""
    kept = (
        whole
        for plain, whole in _sentences(text)
        if not _is_claim(plain) or _borne_out(plain, desk, consulted)
    )
    return "".join(kept).strip()


def _sentences(text: str) -> Iterator[tuple[str, str]]:
    for match in _SENTENCE.finditer(text):
        yield re.sub(r"[*_`]", "", match[1]).lower().replace("’", "'"), match[0]


def _is_claim(sentence: str) -> bool:
    if _CHANGE.search(sentence):
        return not re.match(r"\W*(?:nothing|none|no \w+)\b", sentence)
    # A claim can come with a question tagged on: "I'll remind you at 5, okay?"
    asserted = re.sub(r", [^,]{0,30}\?\W*$", "", sentence)
    if _NOT_ASSERTED.search(asserted):
        return False
    of_state = _STATE.search(asserted) or _SILENCE.search(asserted)
    return bool(_PROMISE.search(asserted) or (of_state and _ABOUT_JOBS.search(asserted)))


def _borne_out(sentence: str, desk: Desk, consulted: bool) -> bool:
    promised = bool(_PROMISE.search(sentence))
    if _CHANGE.search(sentence):
        return False
    said = topics.keywords(sentence)
    mentioned = [job for job in desk.jobs() if said & topics.keywords(job.prompt)]
    if not mentioned and (_OBJECT.search(sentence) or (promised and not consulted)):
        return False
    jobs = mentioned or desk.jobs()
    if _SILENCE.search(sentence) and not promised:
        return any(job.status is Status.PAUSED or job.mute_in_force(desk.now) for job in jobs)
    times = [due.astimezone(desk.user.zone) for job in jobs for due in _upcoming(job, promised)]
    clocks, days = _CLOCK.findall(sentence), set(_DAY.findall(sentence))
    if promised and not (clocks or (mentioned and consulted)):
        return False
    times = [due for due in times if not days or days & _day_names(due, desk)]
    return bool(times) and all(any(_shows(due, *clock) for due in times) for clock in clocks)


def _upcoming(job: Job, must_arrive: bool) -> list[datetime]:
    first = job.next_delivery() if must_arrive else job.next_run_at
    return [first, *islice(job.due_times(first), _TIMES_COMPARED)] if first else []


def _day_names(due: datetime, desk: Desk) -> set[str]:
    ahead = (due.date() - desk.now.astimezone(desk.user.zone).date()).days
    return {f"{due:%A}".lower(), {0: "today", 1: "tomorrow"}.get(ahead, "")}


def _shows(due: datetime, hour: str, minute: str, half: str) -> bool:
    right_half = not half or half == ("pm" if due.hour >= 12 else "am")
    right_hour = due.hour == int(hour) if int(hour) > 12 else due.hour % 12 == int(hour) % 12
    return right_half and right_hour and due.minute == int(minute or 0)
