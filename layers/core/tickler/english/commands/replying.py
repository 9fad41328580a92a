"""Commands that answer a delivery."""

from tickler.domain import intents
from tickler.domain.intents import Intent, Named, Scope
from tickler.domain.view import View
from tickler.english.commands.forms import Commands
from tickler.english.commands.topics import if_named, split_topic
from tickler.english.job_names import THIS
from tickler.english.phrases import read_snooze
from tickler.refusal import NotUnderstood

commands = Commands()

_ALL = r"(?:all|both)(?: of them)?"
_A_WHILE = r"in (?:\d+ ?|(?:half an|[a-z]+) )(?:m|mins?|minutes?|h|hrs?|hours?)"
_YES = r"(?:(?:yes|yep|yeah|👍|✅),? )?"
_I_HAVE = r"(?:i(?: have|'ve)? )?(?:already |just )?"
# Before "done" or "taken", these make it a request or a denial.
_NOT_A_REPORT = r"(?!.*(?:\b(?:remind|not|no|never|almost|nearly|half|be|get)\b|n'?t\b))"

commands.means(intents.MarkDone(Scope.ALL), rf"done,? (?:with )?{_ALL}|both done", statement=True)
commands.means(
    intents.MarkDone(None),
    rf"{_YES}(?:it'?s |that'?s |all |i'?m )?done(?: it| now)?",
    rf"{_YES}(?:i )?(?:did it|took it|took them)|taken|finished|[✅✔☑]+",
    statement=True,
)
commands.means(intents.ThumbsUp(), r"👍+", statement=True)
commands.means(
    intents.Reaction(), r"(?:liked|loved|disliked|laughed at|emphasi[sz]ed|questioned) [“\"].*[”\"]"
)


@commands.reads(rf"snooze {_ALL}(?: (?P<until>.+))?")
def snooze_all(view: View, until: str | None) -> Intent:
    return intents.Snooze(Scope.ALL, until)


@commands.reads(
    rf"snooze(?: {THIS})?(?: (?P<rest>.+))?",
    r"(?:remind me )?again (?P<rest>(?!.* (?:to|that|about) )(?:at|in|tomorrow|tonight|on)\b.*)",
    r"remind me (?:again )?later",
)
def snooze(view: View, rest: str | None = None) -> Intent:
    if not rest:
        return intents.Snooze(None)
    topic, until = split_topic(view, rest, lambda words: read_snooze(view, words))
    return intents.Snooze(if_named(topic), until or None)


@commands.reads(
    r"later|not (?:right )?now|not yet",
    rf"(?:remind me )?(?P<until>{_A_WHILE})(?:,? (?:please|thanks))?[.!]*",
    r"remind me (?P<until>tomorrow|tonight|at \d\d?(?::\d\d)? ?(?:[ap]m)?)[.!]*",
)
def snooze_if_delivered(view: View, until: str | None = None) -> Intent:
    return intents.Snooze(None, until, only_after_delivery=True)


@commands.reads(r"both(?: of them)?")
def both(view: View) -> Intent:
    raise NotUnderstood('Nothing changed. Say what to do with them: "done both" or "snooze both".')


@commands.reads(
    r"done:?(?: with)? (?P<topic>.+)",
    rf"{_YES}{_I_HAVE}(?:took|taken) (?P<topic>.+?)(?: already| early)?",
    rf"{_YES}{_I_HAVE}(?:did|had) (?P<topic>(?:my|the) .+?)(?: already| early)?",
    rf"{_YES}{_NOT_A_REPORT}(?P<topic>\S+(?: \S+)??)(?: is| are)? (?:done|taken)",
    statement=True,
)
def done_by_name(view: View, topic: str) -> Intent:
    return intents.MarkDone(Named(topic))
