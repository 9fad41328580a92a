"""Commands that ask what was done."""

import re

from tickler.domain import intents
from tickler.domain.intents import Intent, JobRef, Named, Scope, WithIds
from tickler.domain.job import Job
from tickler.domain.occurrences import open_occurrence, overdue
from tickler.domain.view import View
from tickler.english.commands.forms import Commands
from tickler.english.job_names import JOB_NOUN, JOBS, is_filler, keywords, matching
from tickler.english.medicines import is_medicine
from tickler.english.past import take_past
from tickler.english.request.text_start import as_errand
from tickler.english.time_filter import TimeFilter, take_times

commands = Commands()

IT = r"(?:it|that|this|one|that one|(?:the )?last one|mine)"
THEM = (
    r"(?:(?:them|'?em|those|these)(?: all| both)?|everything"
    r"|(?:both|all(?: (?:\d|two|three|four|five|six))?)(?: of (?:them|'?em|those))?"
    r"|both(?: of)?(?: my| the)? (?:pills|tablets|meds|medicines))"
)
_DOING = re.compile(
    r"^(?:take|taken|took|have|had|do|done|did|get done|got done|get"
    r"|finish(?:ed)?|confirm(?:ed)?|remember(?:ed)? to(?: take)?)\b ?",
    re.I,
)
# "What time did I say for the bins?" asks what is set, and not what was done.
_ABOUT_THE_REQUEST = re.compile(r"(?:say|said|set|ask(?:ed)?|(?:tell|told|give|given) you)\b", re.I)
_ANY_DOSE = keywords("pills tablets meds medicine dose doses")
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
    if _ABOUT_THE_REQUEST.match(rest):
        return None
    topic, days = take_past(view, rest)
    jobs = asked_about(view, topic)
    return intents.ShowRecord(jobs, days, last_only=not days) if jobs else None


@commands.reads(
    r"(?:show|tell)(?: me)? what i (?:have )?missed(?P<rest>| .+)",
    r"(?:what|anything|what else) (?:did|have) i (?:miss(?:ed)?|forg[eo]t(?:ten)?)(?P<rest>| .+)",
    r"(?:did|have) i (?:miss(?:ed)?|forg[eo]t(?:ten)?) (?:any|some)(?:thing| \w+)??"
    r"(?P<rest>| (?:this|last|to|yest|on|in|over|at)\w*\b.*)",
)
def what_did_i_miss(view: View, rest: str) -> Intent | None:
    topic, days = take_past(view, rest)
    return None if topic else intents.ShowRecord(None, days or "the last 7 days")


@commands.reads(
    r"when (?:does|will|do i) (?P<name>.+?) (?:end|finish|stop|run out)",
    r"when is (?:my|the) last (?:dose|day) of (?P<name>.+)",
    r"how many (?:more )?(?:days|doses) (?:do i have (?:left )?)?o[fn] (?P<name>.+?)"
    r"(?: do i have| are| have i got)?(?: left)?",
)
def when_it_ends(view: View, name: str) -> Intent | None:
    courses = [job for job in view.jobs() if job.schedule.course]
    meant = courses if re.fullmatch(IT, name, re.I) else matching(view, view.jobs(), name)
    return intents.FindJobs(meant[0].id) if len(meant) == 1 else None


@commands.reads(
    r"how (?:well )?(?:did|have|am) i (?:do|done|doing|been doing)(?: (?:with|on))?(?P<rest>| .+)",
    r"how (?:many|often)(?: times| doses)? (?:(?:did|have) i |\w+ (?=took ))(?P<rest>.+)",
    r"(?:show (?:me )?)?(?:my )?(?:record|log|adherence|stats)(?: (?:of|for))?(?P<rest>| .+)",
)
def how_did_i_do(view: View, rest: str) -> Intent | None:
    topic, days = take_past(
        view, re.sub(r"(?i) since i (?:started|began)$", " the last 90 days", rest)
    )
    topic = re.sub(r"^miss(?:ed)?\b|\b(?:with|on|for)$", "", topic).strip()
    jobs = asked_about(view, topic) if topic else None
    is_job = isinstance(jobs, Named) and is_known(view, jobs.words)
    return None if topic and not is_job else intents.ShowRecord(jobs, days or "the last 30 days")


@commands.reads(
    r"(?:what|which)(?: all| \w+s)? (?:did|have) i "
    r"(?:do|done|take|taken|had|get done|got done|finish(?:ed)?)(?: so far)?(?P<rest>| .+)",
    r"(?:show|tell) me what i(?:'?ve| have)? (?:done|took|taken|had)(?: so far)?(?P<rest>| .+)",
)
def what_did_i_do(view: View, rest: str) -> Intent | None:
    topic, days = take_past(view, rest)
    if topic:
        return None
    return intents.ShowToday() if days in (None, "today") else intents.ShowRecord(None, days)


@commands.reads(
    rf"{_TELL_ME}(?:did|have) i (?:already |ever )?(?P<rest>.+)",
    r"(?:do you know|tell me|remind me|i can'?t remember) (?:if|whether) i (?P<rest>.+)",
    r"(?:is|are|was|were) (?P<rest>.+) (?:done|taken)(?: yet)?",
)
def did_i(view: View, rest: str) -> Intent | None:
    if re.search(rf"^(?:set|make|add|ask)\b.*\b(?:{JOB_NOUN}|remind)", rest, re.I):
        return None
    topic, days = take_past(view, rest)
    if re.fullmatch(r"everything|them all", _DOING.sub("", topic), re.I):
        return intents.ShowRecord(None, days or "today")
    jobs = asked_about(view, topic)
    return intents.ShowRecord(jobs, days) if jobs else None


def asked_about(view: View, words: str) -> JobRef | None:
    """The job that "take my pills" or "done it" speaks of. None if it may be no job at all."""
    words = as_errand(words) or words
    topic = _DOING.sub("", words).strip()
    if re.fullmatch(rf"{IT}|{THEM}|", topic, re.I):
        return Scope.THIS
    for name in (topic, words):
        if not is_filler(name) and is_known(view, name):
            return Named(name)
    if doses := _any_dose(view, topic):
        return doses
    return Named(topic) if keywords(topic) and not view.has_model else None


def _any_dose(view: View, name: str) -> WithIds | None:
    """For "my pills" or "the medicine", which no job is called, all that look like a dose."""
    topic, when = take_times(view, name)
    if not (
        keywords(topic) and keywords(topic) <= _ANY_DOSE and re.fullmatch(r"[a-zA-Z ']+", topic)
    ):
        return None
    doses = (job for job in (*view.jobs(), *view.unanswered()) if is_medicine(job))
    ids = tuple(job.id for job in doses if when is None or _is_then(view, job, when))
    return WithIds(ids) if ids else None


def _is_then(view: View, job: Job, when: TimeFilter) -> bool:
    """Whether the words fit all of its times, or the one that is waiting for an answer."""
    if when.covers(job):
        return True
    waiting = open_occurrence(view, job)
    return waiting is not None and when.describes(job, waiting.due)


def is_known(view: View, name: str) -> bool:
    return bool(
        matching(view, view.jobs(finished=True), name) or matching(view, view.unanswered(), name)
    )
