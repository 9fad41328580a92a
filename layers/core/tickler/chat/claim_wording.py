"""Telling which English sentences speak of a person's jobs, and what they claim of them.

The same verbs are used of the world ("your flight has been cancelled"), so most forms count only
when their subject or object is something that Tickler keeps.
"""

import re
from collections.abc import Callable
from enum import Enum, auto


class Claim(Enum):
    CHANGE = auto()
    """I've moved it to 5."""
    PROMISE = auto()
    """I'll remind you at 5."""
    STATE = auto()
    """It is set for 5."""


def _any(words: str) -> str:
    return f"(?:{words.replace(', ', '|')})"


# Words

SETTING = _any("time ?zone, quiet hours, prefix, your (?:name|place|units)")
KEPT = _any(
    "reminders?, tasks?, jobs?, alarms?, alerts?, watch, timers?, nudges?, notifications?, "
    f"briefings?, digests?, learnings, settings, {SETTING}, your (?:data|account|notes?|schedule)"
)
PRONOUN = _any("it, that, this, they, them, those, these, both, one, everything")
SILENCED = _any("paused, muted, silenced, on hold, turned off, switched off, disabled")
REMOVED = _any("deleted, removed, cancell?ed, erased, wiped, cleared, forgotten, gone")
# In Tickler's mouth these can only be about jobs.
_JOB_VERB = _any(
    "scheduled, rescheduled, paused, unpaused, resumed, muted, unmuted, silenced, snoozed, "
    "deleted, erased, cancell?ed, booked, postponed, set(?! out| aside| the (?:search|filter)), "
    "noted(?! (?:an?|one|two|three|some|several|\\d))"
)
_EVERYDAY_VERB = _any(
    "created, added, made(?! (?:it|that|this) (?:a bit |more |less )?[a-z]+er\\b), put, changed, "
    "updated, moved, pushed, shifted, removed, saved, stored, stopped, cleared, marked, skipped, "
    "turned, switched, enabled, disabled, restored, triggered, queued, wiped, forgotten, lined"
)
_VERB = f"(?:{_JOB_VERB}|{_EVERYDAY_VERB})"
_BASE_VERB = _any(
    "set, schedule, reschedule, pause, resume, mute, unmute, snooze, delete, cancel, skip, move, "
    "add, create, change, update, remove, stop, turn, save"
)
_GERUND = _any(
    "setting, scheduling, rescheduling, pausing, resuming, muting, unmuting, snoozing, deleting, "
    "cancell?ing, skipping, moving, adding, creating, changing, updating, removing, stopping"
)
_CONTACT = _any(
    "(?:remind|ping|text|message|notify|nudge|alert|wake|bug|nag|buzz|warn|update|dm) you, "
    "(?:send|give|shoot|drop) you (?:\\w+ ){0,2}(?:reminder|nudge|ping|text|message|shout|heads), "
    "send (?:you|it|that|them|the|a|an|your)\\b, let you know, keep you posted, "
    "tell you (?:when|if|as soon|at|every|tomorrow), check (?:in|back|\\w+ (?:every|daily)), "
    "check (?:every|daily), keep (?:an eye|watch|checking), watch, monitor, "
    "remember, keep (?:that|it|this) in mind, make a note, make sure you, follow up, "
    "be in touch, get back to you, drop you a line, take care of (?:it|that)"
)
_ADVERBS = "(?:(?:just|now|also|already|all|both|still|successfully|currently|then) ){0,3}"
_INTERJECTION = _any(
    "ok, okay, sure, sure thing, got it, right, alright, all right, great, yes, yep, "
    "no problem, no worries, of course"
)
_OPENING = rf"^\W*(?:{_INTERJECTION}\W+)?"
_I_WILL = r"\bi(?:'ll| will|'m going to| am going to|'m gonna| shall)"
_IS = r"(?:'s|'re| is| are)"
_IN_PLACE = (
    r"(?:(?:set|scheduled)(?! (?:in|on fire)\b)"
    r"(?! to (?!go off|fire|repeat|run|arrive|remind|come|ping|send|\d|noon))"
    rf"|{SILENCED}|active|in place|back on|good to go|(?:in|down|ready|on the list) for \d\w*)"
)

# Forms that are claims whatever else the sentence holds

_I_HAVE = rf"\bi(?:'ve| have)? {_ADVERBS}(?:(?:gone|went) ahead and )?"
_FINISHED = rf"(?:all )?(?:done|will do|sorted|locked in|taken care of|{_VERB})"
_PLAIN_CHANGE = re.compile(
    rf"{_I_HAVE}{_JOB_VERB}\b|\bi(?:'ve| have) got (?:it|that|you) (?:down|covered|set|scheduled)"
    rf"|{_I_HAVE}made a note|\b(?:you|we)(?:'re| are) {_ADVERBS}set\b(?! to)|\bconsider it \w+"
    rf"|{_OPENING}(?:that's |it's )?{_FINISHED}(?:\W*$|[,.!]| - )"
    rf"|{_OPENING}{_FINISHED} for (?:\d|noon|every|to(?:day|night|morrow))"
)
_PLAIN_PROMISE = re.compile(
    rf"(?:{_I_WILL}|{_OPENING}will) (?:(?!not\b|never\b|need\b|have\b)\w+ ){{0,3}}?{_CONTACT}\b"
    rf"|\b(?:i'm|i am) (?:now )?(?:watching|monitoring|keeping an eye)|{_OPENING}reminding you"
    r"|\b(?:you(?:'ll| will| should)|expect) (?:now )?(?:be (?:reminded|notified|pinged|alerted)"
    r"|hear from me|(?:get |receive )?(?:an?|the|your) (?:\w+ )?(?:reminder|nudge|ping|text|message"
    r"|alert|notification|briefing|digest|summary|heads-up)\b(?! from (?!me)))"
    r"|\bi (?:won't|will not) let you forget"
)
QUIET_PROMISE = re.compile(
    r"\bi (?:won't|will not|will no longer) (?:remind|bother|bug|alert|ping|text|nudge|disturb) you"
    r"|\byou (?:won't|will not|will no longer) (?:hear from me|be (?:reminded|disturbed)"
    rf"|(?:get|receive) (?:\w+ ){{0,3}}{KEPT})|{_OPENING}no more (?:\w+ )?{KEPT}"
    rf"|{_I_WILL} (?:stay|keep|be) quiet|{_I_WILL} stop (?:remind|alert|ping|text|send)ing"
)
_PLAIN_STATE = re.compile(
    rf"\byou(?: now| already)?(?: have|'ve got) an? (?:\w+ )?reminder|{_OPENING}{SILENCED} until"
    rf"|{SETTING}{_IS} (?:now|set)\b"
)

# Forms that are claims if their `thing` is one of ours

_SUBJECT = r"(?:^|[,;:] | and | but | so )(?P<thing>[^,;:]{1,80}?)"
_OBJECT = r"(?P<thing>.{1,80})"
_FORMS = [
    (claim, re.compile(pattern))
    for claim, pattern in (
        (Claim.CHANGE, rf"{_I_HAVE}{_EVERYDAY_VERB} {_OBJECT}"),
        (Claim.CHANGE, rf"(?:\bi'm |\bi am |{_OPENING}){_ADVERBS}{_GERUND} (?!.* is ){_OBJECT}"),
        (Claim.CHANGE, rf"(?:{_I_WILL}|\blet me) (?:go ahead and )?{_BASE_VERB} {_OBJECT}"),
        (Claim.CHANGE, rf"{_OPENING}{_VERB} (?!(?:until|for|on|at|by|in)\b){_OBJECT}"),
        (Claim.CHANGE, rf"{_SUBJECT}(?:'s|'ve| has| have) {_ADVERBS}been {_ADVERBS}{_VERB}\b"),
        (Claim.CHANGE, rf"{_SUBJECT} (?:was|were) {_ADVERBS}(?:created|added)\b"),
        (Claim.STATE, rf"{_SUBJECT}{_IS} {_ADVERBS}{_IN_PLACE}\b"),
        (Claim.CHANGE, rf"{_SUBJECT}{_IS} {_ADVERBS}(?!set|scheduled)(?:{_VERB}|{REMOVED})\b"),
        (Claim.CHANGE, rf"{_SUBJECT}{_IS} now (?:at|on|for|every|daily|off)\b"),
        (Claim.CHANGE, rf"{_OPENING}(?P<thing>(?:[\w']+ ){{0,3}}{KEPT}(?: to [\w ]+?)?) {_VERB}\b"),
        (Claim.PROMISE, rf"\byou(?:'ll| will) (?:now )?(?:get|receive) {_OBJECT}"),
        (Claim.PROMISE, rf"{_SUBJECT}(?:'ll| will) (?:now )?(?:go off|fire|remind you|ping you)"),
        (
            Claim.PROMISE,
            rf"(?P<thing>{KEPT})[^,;:]{{0,40}} will (?:now )?(?:come|arrive|run|be sent)",
        ),
    )
]

# What keeps a sentence from asserting anything

_TAG_QUESTION = re.compile(r"[,;] [^,;]{0,40}\?\W*$")
_UNASSERTED = re.compile(
    r"\?\W*$|^\W*(?:just )?(?:once|tell me|give me|send me|let me know|say|reply|text)\b.*"
    r"(?:\band|\bthen|,) (?:i'll|i will|you'll|it'll)"
    r"|^\W*(?:if|when|once|while) an? |^\W*an? (?:reminder|task|watch|job) is \w+ (?:with|by)\b"
    r"|\b(?:if|once|when|as soon as) you(?:'d| would)? "
    r"(?:like|want|wish|prefer|tell|give|send|say|confirm|pick|choose|connect|ask)\b"
)
_NO_THING = re.compile(r"^\W*(?:nothing|none|no|neither)\b")


def claim_in(sentence: str, is_ours: Callable[[str], bool]) -> Claim | None:
    """`sentence` is in lower case. `is_ours` judges a subject or an object."""
    asserted = _TAG_QUESTION.sub("", sentence)
    if _PLAIN_CHANGE.search(asserted) and not asserted.rstrip().endswith("?"):
        return Claim.CHANGE
    if _UNASSERTED.search(asserted):
        return None
    if QUIET_PROMISE.search(asserted) or _PLAIN_STATE.search(asserted):
        return Claim.STATE
    if _PLAIN_PROMISE.search(asserted):
        return Claim.PROMISE
    for claim, form in _FORMS:
        things = (match["thing"] for match in form.finditer(asserted))
        if any(is_ours(thing) and not _NO_THING.match(thing) for thing in things):
            return claim
    return None
