"""Commands that say that something was done, or that it was not."""

import re
from dataclasses import replace

from tickler.domain import intents
from tickler.domain.intents import Intent, MarkDone, Named, Scope
from tickler.domain.view import View
from tickler.english.commands.forms import Commands
from tickler.english.commands.record import IT, THEM, any_dose, asked_about, is_known
from tickler.english.job_names import JOB_NOUN
from tickler.english.lexicon import NUMBERS
from tickler.english.past import take_past
from tickler.english.request.text_start import as_errand
from tickler.english.time_filter import take_times
from tickler.recurrence.instants import to_wall

commands = Commands()

ALL = rf"(?:all|both)(?: of them|(?: of)?(?: my| the)? {JOB_NOUN}s?)?"
_YES = (
    r"(?:(?:yes|yep|yeah|yup|ya|ok|okay|👍|✅|oh|sorry|oops|btw|all done|done|now"
    r"|(?:i )?(?:forgot to (?:tell you|say)|told you))[,.]? )*"
)
_I_HAVE = r"(?:(?:i|we)(?: have|'?ve)? )?(?:already |just |finally |now )?"
_SECOND_THOUGHT = r"(?:(?:no|oops|wait|sorry|actually|oh),? )*"
# Before "done" or "taken", these make it a request or a denial.
_NOT_A_REPORT = r"(?!.*(?:\b(?:remind|not|no|never|almost|nearly|half|be|get)\b|n'?t\b))"
_REASON = re.compile(
    r",? (?:because|since|cos|cuz|as i)\b.*|,? a (?:day|bit|little) (?:early|late)"
    r"|,? (?:but |and |just |i )*forgot to (?:tell|say|text|reply|answer)\b.*",
    re.I,
)
_MANNER = re.compile(
    r"(?: with (?:my|a|an|some|the|food|water|breakfast|lunch|dinner|supper|tea|coffee)\b[^\d]*?"
    r"| (?:after|before|at) (?:my )?(?:breakfast|lunch|dinner|supper|(?:i went to )?bed)"
    r"| already| early| just now| now| late| too)+$",
    re.I,
)
_AMOUNT = re.compile(r"\b\d[\d.]* ?(?:mc?g|ml|units?)\b(?: of)? ?", re.I)


@commands.reads(
    rf"{_SECOND_THOUGHT}(?:i )?(?:actually )?(?:didn'?t|did not|haven'?t|have not|never"
    r"|forgot(?: to)?|missed) (?:actually |really )?(?P<rest>.+?)(?: after all| actually| yet)?",
    rf"{_SECOND_THOUGHT}(?:(?:mark )?(?P<rest>.+?) (?:is |are |as |was )?)?"
    r"not (?:actually )?(?:done|taken)(?: yet| after all)?",
    statement=True,
)
def not_done(view: View, rest: str | None) -> Intent | None:
    if re.match(r"(?:get|got|receive|set|ask|say|mean|want)\b", rest or "", re.I):
        return None
    topic, when = take_past(view, rest or "it")
    jobs = asked_about(view, topic) if topic else None
    if jobs is None or (isinstance(jobs, Named) and not is_known(view, jobs.words)):
        return None
    if when and isinstance(jobs, Named):
        return intents.MarkNotDone(Named(f"{jobs.words} {when}"))
    return None if when else intents.MarkNotDone(None if jobs is Scope.THIS else jobs)


commands.means(
    MarkDone(Scope.ALL), rf"done,? (?:with )?all(?: of)?(?: my| the)? {JOB_NOUN}s", statement=True
)
commands.means(MarkDone(Scope.ALL), rf"{_YES}all (?:done|taken)(?: now)?", statement=True)
commands.means(MarkDone(Scope.ALL, count=2), rf"{_YES}both (?:are )?(?:done|taken)", statement=True)
commands.means(
    MarkDone(None),
    rf"{_YES}(?:it'?s |that'?s |i'?m )?done+(?: it| now)?",
    rf"{_YES}(?:i )?got {IT} done",
    rf"{_YES}(?:taken|finished|sorted|completed?)|[✅✔☑]+",
    statement=True,
)


@commands.reads(
    rf"{_YES}(?:i(?:'?ve| have)? )?just (?:took|taken|had) (?P<rest>.+)", statement=True
)
def done_just_now(view: View, rest: str) -> MarkDone | None:
    """An earlier day's dose counts as had on that day, unless they say this."""
    marked = done(view, rest)
    named = take_times(view, rest)[1] if isinstance(marked.jobs, Named) else None
    today = to_wall(view.said_at, view.user.zone).date()
    is_earlier = named and any(last < today for _, last in named.days)
    return replace(marked, when=marked.when or "1 second ago") if is_earlier else None


@commands.reads(
    rf"{_YES}(?P<day>yesterday|last night|this morning|earlier),? "
    rf"{_I_HAVE}(?:took|had) (?P<rest>.+)",
    statement=True,
)
def day_first(view: View, day: str, rest: str) -> MarkDone:
    return done(view, f"{rest} {day}")


@commands.reads(
    r"done[:,]?(?: with| w/?)? (?P<rest>.+)",
    rf"{_YES}{_I_HAVE}(?:too+k+|taken|did take) (?P<rest>.+)",
    rf"{_YES}(?:i'?m )?taking (?P<rest>.+) now",
    rf"{_YES}{_I_HAVE}(?:did|done|had|finished|gave) "
    rf"(?P<rest>(?:my|the|last|yesterday'?s|{IT}|{THEM})\b.*)",
    statement=True,
)
def done(view: View, rest: str) -> MarkDone:
    topic, when = take_past(view, _MANNER.sub("", _REASON.sub("", rest)))
    if not is_known(view, topic or rest):
        topic = _AMOUNT.sub("", _MANNER.sub("", topic))
    if re.fullmatch(THEM, topic, re.I):
        return MarkDone(Scope.ALL, when, count=_count(topic.lower()))
    if not topic or re.fullmatch(IT, topic, re.I):
        return MarkDone(None, when)
    doses = None if is_known(view, topic) else any_dose(view, topic)
    return MarkDone(doses or Named(topic), when)


@commands.reads(rf"{_YES}(?P<who>\w+) (?:has )?(?:took|taken|had) (?P<rest>.+)", statement=True)
def done_by_another(view: View, who: str, rest: str) -> Intent | None:
    """As a parent says of a child's medicine. A contact's own doses are theirs to confirm."""
    marked = done(view, rest)
    if who.lower() in ("she", "he", "they"):
        return None if view.user.contacts else marked
    name = f"{who} {marked.jobs.words if isinstance(marked.jobs, Named) else ''}"
    return MarkDone(Named(name), marked.when) if is_known(view, name) else None


@commands.reads(
    rf"{_YES}{_NOT_A_REPORT}(?P<topic>\S+(?: \S+){{0,3}}?)(?: is| are| was| were)?"
    r" (?:done|taken)(?P<rest>| .+)",
    statement=True,
)
def named_first(view: View, topic: str, rest: str) -> Intent | None:
    more, when = take_past(view, _MANNER.sub("", rest))
    if not more and re.fullmatch(IT, topic, re.I):
        return MarkDone(None, when)
    doses = None if is_known(view, topic) else any_dose(view, topic)
    return None if more else MarkDone(doses or Named(topic), when)


@commands.reads(rf"{_YES}{_I_HAVE}(?P<rest>[a-z]+(?: .+)?)", statement=True)
def reported(view: View, rest: str) -> Intent | None:
    """As in "watered the plants", "sent" and "I paid it", if that is what a job says to do."""
    topic, when = take_past(view, _MANNER.sub("", rest)) if as_errand(rest) else ("", None)
    errand = as_errand(re.sub(rf" (?:{IT}|{THEM})$", "", topic, flags=re.I))
    if not (errand and is_known(view, errand)):
        return None
    return MarkDone(Named(errand), when, only_delivered=" " not in errand)


def _count(words: str) -> int | None:
    number = next(
        (NUMBERS.get(w) or int(w) for w in words.split() if w in NUMBERS or w.isdigit()), None
    )
    return 2 if "both" in words else number
