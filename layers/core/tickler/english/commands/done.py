"""Commands that say that something was done, in words that no report is read for."""

import re
from dataclasses import replace

from tickler.domain.intents import Intent, MarkDone, MarkNotDone, Named, Scope
from tickler.domain.view import View
from tickler.english.commands.forms import Commands
from tickler.english.commands.record import IT, THEM, asked_about, is_known
from tickler.english.job_names import JOB_NOUN
from tickler.english.past import take_past
from tickler.english.reports import read_report
from tickler.english.request.text_start import as_errand

commands = Commands()

ALL = rf"(?:all|both)(?: of them|(?: of)?(?: my| the)? {JOB_NOUN}s?)?"
_YES = r"(?:(?:yes|yep|yeah|yup|ya|ok|okay|👍|✅|oh|sorry|oops|btw|all done|done|now)[,.]? )*"
_I_HAVE = r"(?:(?:i|we)(?: have|'?ve)? )?(?:already |just |finally |now )?"
# Before "done" or "taken", these make it a request or a denial.
_NOT_A_REPORT = r"(?!.*(?:\b(?:remind|not|no|never|almost|nearly|half|be|get)\b|n'?t\b))"

commands.means(
    MarkDone(Scope.ALL), rf"done,? (?:with )?all(?: of)?(?: my| the)? {JOB_NOUN}s", statement=True
)


@commands.reads(
    rf"{_YES}(?:no,? )?(?:i )?(?:didn'?t|did not|haven'?t|have not|never|forgot to) "
    r"(?!get|got|receive|set|ask|say|mean|want)(?P<rest>.+?)(?: after all| yet)?",
    r"(?:(?:mark )?(?P<rest>.+?) (?:is |are |as |was )?)?not done",
    statement=True,
)
def not_done(view: View, rest: str | None) -> Intent | None:
    """As in "I haven't watered the plants"."""
    topic, when = take_past(view, rest or "it")
    jobs = asked_about(view, topic) if topic else None
    if jobs is Scope.THIS:
        return MarkNotDone(None, when=when)
    is_job = isinstance(jobs, Named) and is_known(view, jobs.words)
    return MarkNotDone(jobs, when=when) if is_job else None


@commands.reads(
    r"done[:,]?(?: with| w/?)? (?P<rest>.+)",
    rf"{_YES}{_I_HAVE}(?:took|taken|did take) (?P<rest>.+)",
    rf"{_YES}{_I_HAVE}(?:did|done|had|finished|gave) (?P<rest>(?:my|the)\b.*)",
    rf"{_YES}{_NOT_A_REPORT}(?P<rest>\S+(?: \S+){{0,3}}?)(?: is| are| was| were)? (?:done|taken)",
    statement=True,
)
def done(view: View, rest: str) -> Intent | None:
    """Of a job by any name, such as the words that asked for it, or of one that does not exist."""
    topic, when = take_past(view, rest)
    is_name = topic and not re.search(rf"^(?:{IT}|{THEM})\b|[,.;]", topic, re.I)
    return MarkDone(Named(topic), when) if is_name or (topic and is_known(view, topic)) else None


@commands.reads(rf"{_YES}(?P<who>\w+) (?:has )?(?:took|taken|had) (?P<rest>.+)", statement=True)
def done_by_another(view: View, who: str, rest: str) -> Intent | None:
    """As a parent says of a child's medicine. A contact's own doses are theirs to confirm."""
    report = read_report(view, "took " + re.sub(r"(?i)\b(?:his|her|their)\b", "the", rest))
    marked = report.intents[0] if report and len(report.intents) == 1 and report.is_sure else None
    if not isinstance(marked, MarkDone):
        return None
    if who.lower() in ("she", "he", "they"):
        return None if view.user.contacts else marked
    name = f"{who} {marked.jobs.words if isinstance(marked.jobs, Named) else ''}"
    return (
        replace(marked, jobs=Named(name), count=None, several=None)
        if is_known(view, name)
        else None
    )


@commands.reads(rf"{_YES}{_I_HAVE}(?P<rest>[a-z]+(?: .+)?)", statement=True)
def reported(view: View, rest: str) -> Intent | None:
    """As in "watered the plants", "sent" and "I paid it", if that is what a job says to do."""
    rest = re.sub(r"(?i)(?: already| early| just now| now| late| too)+$", "", rest)
    topic, when = take_past(view, rest) if as_errand(rest) else ("", None)
    errand = as_errand(re.sub(rf" (?:{IT}|{THEM})$", "", topic, flags=re.I))
    if not (errand and is_known(view, errand)):
        return None
    return MarkDone(Named(errand), when, only_delivered=" " not in errand)
