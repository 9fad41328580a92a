"""Commands that say what was done, and that ask about it."""

import re

from tickler.domain import intents
from tickler.domain.intents import Intent, JobRef, MarkDone, Named, Scope, WithIds
from tickler.domain.occurrences import overdue
from tickler.domain.view import View
from tickler.english.commands.forms import Commands
from tickler.english.job_names import JOB_NOUN, JOBS, is_filler, keywords, matching
from tickler.english.past import take_past
from tickler.english.request.text_start import as_errand

commands = Commands()

ALL = rf"(?:all|both)(?: of them|(?: of)?(?: my| the)? {JOB_NOUN}s?)?"
_YES = r"(?:(?:yes|yep|yeah|yup|ok|okay|👍|✅|oh|sorry|oops|btw|all done|done)[,.]? )*"
_I_HAVE = r"(?:i(?: have|'?ve)? )?(?:already |just |finally )?"
_IT = r"(?:it|that|this|one|that one|mine)"
_THEM = r"(?:them|'?em|those|these|them all|them both|both|all|all of them|both of them|everything)"
# Before "done" or "taken", these make it a request or a denial.
_NOT_A_REPORT = r"(?!.*(?:\b(?:remind|not|no|never|almost|nearly|half|be|get)\b|n'?t\b))"
_MANNER = re.compile(
    r"(?: (?:with|after|before|at) (?:my |a |some |the )?(?:breakfast|lunch|dinner|supper|food|tea"
    r"|coffee|water|bed)| already| early| now| late| too)+$",
    re.I,
)
_DOING = re.compile(
    r"^(?:take|taken|took|have|had|do|done|did|get done|got done|get"
    r"|finish(?:ed)?|confirm(?:ed)?|remember(?:ed)? to(?: take)?)\b ?",
    re.I,
)
_TELL_ME = r"(?:(?:do you know|tell me|remind me|i can'?t remember|i forgot),? )?"

commands.means(
    intents.ShowToday(),
    r"today|my day|(?:show|list)(?: me)? today|today'?s? (?:list|agenda|schedule)",
    r"what(?:'?s| is) (?:left|still to come)(?: for)?(?: today)?",
)
commands.means(
    intents.ShowOverdue(),
    rf"(?:(?:what(?:'?s| is| are)?|is anything|anything|any|show|show me|list)(?: my)? )?"
    rf"(?:still )?(?:overdue|outstanding|unanswered)(?: {JOBS})?",
    r"what(?:'?s| is) (?:still )?not done",
    r"(?:what|anything|what else) (?:did|have) i (?:miss(?:ed)?|forg[eo]t(?:ten)?|not done)",
    r"(?:did|have) i (?:miss(?:ed)?|forg[eo]t(?:ten)?) (?:anything|something)",
    r"what (?:do|haven'?t) i (?:still (?:need|have) to do|done)",
)


@commands.reads(rf"(?:clear|delete|dismiss|forget)(?: all)?(?: the| my)? overdue(?: {JOBS}| ones)?")
def clear_overdue(view: View) -> Intent:
    ids = tuple(each.job.id for each in overdue(view) if not each.job.live)
    return intents.DeleteJobs(WithIds(ids)) if ids else intents.ShowOverdue()


@commands.reads(
    rf"{_TELL_ME}(?:when|what time|what day) (?:did|have) i (?:last )?(?P<rest>.+?)(?: last)?",
    rf"{_TELL_ME}(?:when|what time) was the last time(?: that)? i (?P<rest>.+)",
    rf"{_TELL_ME}(?:when|what time) (?:was|were) (?P<rest>.+) last (?:done|taken|\w+ed)",
    r"when was my last (?P<rest>.*(?:dose|pill|tablet|injection|shot).*)",
    r"how long (?:ago did|since|has it been since) i (?:last )?(?P<rest>.+)",
)
def when_last(view: View, rest: str) -> Intent | None:
    topic, days = take_past(view, rest)
    jobs = _asked_about(view, topic)
    return intents.ShowRecord(jobs, days, last_only=not days) if jobs else None


@commands.reads(
    r"how (?:well )?(?:did|have|am) i (?:do|done|doing|been doing)(?: (?:with|on))?(?P<rest>| .+)",
    r"how (?:many|often)(?: times| doses)? (?:did|have) i (?:miss(?:ed)? )?(?P<rest>.+)",
    r"(?:show (?:me )?)?(?:my )?(?:record|log|adherence|stats)(?: (?:of|for))?(?P<rest>| .+)",
)
def how_did_i_do(view: View, rest: str) -> Intent | None:
    topic, days = take_past(view, rest)
    topic = re.sub(r"^miss(?:ed)?\b|\b(?:with|on|for)$", "", topic).strip()
    jobs = _asked_about(view, topic) if topic else None
    return None if topic and not jobs else intents.ShowRecord(jobs, days or "the last 30 days")


@commands.reads(
    r"what (?:did|have) i (?:do|done|take|taken|get done|got done|finish(?:ed)?)(?P<rest>| .+)"
)
def what_did_i_do(view: View, rest: str) -> Intent | None:
    topic, days = take_past(view, rest)
    if topic:
        return None
    return intents.ShowToday() if days in (None, "today") else intents.ShowRecord(None, days)


@commands.reads(
    rf"{_TELL_ME}(?:did|have|if|whether) i (?:already |ever )?(?P<rest>.+)",
    r"(?:is|are|was|were) (?P<rest>.+) (?:done|taken)(?: yet)?",
)
def did_i(view: View, rest: str) -> Intent | None:
    topic, days = take_past(view, rest)
    jobs = _asked_about(view, topic)
    return intents.ShowRecord(jobs, days) if jobs else None


@commands.reads(
    r"(?:(?:no|oops|wait|sorry|actually|oh),? )*(?:i )?(?:actually )?"
    r"(?:didn'?t|did not|haven'?t|have not|never|forgot to) (?:actually |really )?(?P<rest>.+?)"
    r"(?: after all| actually| yet)?",
    r"(?:(?:no|oops|wait|sorry|actually),? )*(?:(?:mark )?(?P<rest>.+?) (?:is |are |as |was )?)?"
    r"not (?:actually )?(?:done|taken)(?: yet| after all)?",
    statement=True,
)
def not_done(view: View, rest: str | None) -> Intent | None:
    if re.match(r"(?:get|got|receive|set|ask|say|mean|want)\b", rest or "", re.I):
        return None
    jobs = _asked_about(view, rest or "it")
    if jobs is None or (isinstance(jobs, Named) and not _known(view, jobs.words)):
        return None
    return intents.MarkNotDone(None if jobs is Scope.THIS else jobs)


commands.means(
    MarkDone(Scope.ALL),
    rf"done,? (?:with )?{ALL}|{_YES}(?:both|all) (?:done|taken)",
    statement=True,
)
commands.means(
    MarkDone(None),
    rf"{_YES}(?:it'?s |that'?s |i'?m )?done(?: it| now)?",
    rf"{_YES}(?:taken|finished|sorted|completed?)|[✅✔☑]+",
    statement=True,
)


@commands.reads(
    r"done:?(?: with)? (?P<rest>.+)",
    rf"{_YES}{_I_HAVE}(?:took|taken) (?P<rest>.+)",
    rf"{_YES}{_I_HAVE}(?:did|done|had|finished|gave) (?P<rest>(?:my|the|{_IT}|{_THEM})\b.*)",
    statement=True,
)
def done(view: View, rest: str) -> Intent:
    topic, when = take_past(view, _MANNER.sub("", rest))
    topic = _MANNER.sub("", topic)
    if re.fullmatch(_THEM, topic, re.I):
        return MarkDone(Scope.ALL, when)
    return MarkDone(Named(topic) if topic and not re.fullmatch(_IT, topic, re.I) else None, when)


@commands.reads(
    rf"{_YES}{_NOT_A_REPORT}(?P<topic>\S+(?: \S+){{0,2}}?)(?: is| are)?"
    r" (?:done|taken)(?P<rest>| .+)",
    statement=True,
)
def named_first(view: View, topic: str, rest: str) -> Intent | None:
    more, when = take_past(view, _MANNER.sub("", rest))
    return None if more else MarkDone(Named(topic), when)


@commands.reads(rf"{_YES}{_I_HAVE}(?P<rest>[a-z]+ .+)", statement=True)
def reported(view: View, rest: str) -> Intent | None:
    """As in "watered the plants" and "I paid the rent", if that is what a job says to do."""
    topic, when = take_past(view, _MANNER.sub("", rest)) if as_errand(rest) else ("", None)
    errand = as_errand(topic)
    return MarkDone(Named(errand), when) if errand and _known(view, errand) else None


def _asked_about(view: View, words: str) -> JobRef | None:
    """The job that "take my pills" or "done it" speaks of. None if it may be no job at all."""
    words = as_errand(words) or words
    topic = _DOING.sub("", words).strip()
    if re.fullmatch(rf"{_IT}|{_THEM}|", topic, re.I):
        return Scope.THIS
    for name in (words, topic):
        if not is_filler(name) and _known(view, name):
            return Named(name)
    return Named(topic) if keywords(topic) and not view.has_model else None


def _known(view: View, name: str) -> bool:
    return bool(
        matching(view, view.jobs(finished=True), name) or matching(view, view.unanswered(), name)
    )
