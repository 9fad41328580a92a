"""Commands that put off a delivery, or only nod at it."""

import re

from tickler.domain import intents
from tickler.domain.intents import Intent, Named, Scope
from tickler.domain.view import View
from tickler.english.amending import as_time
from tickler.english.commands.done import ALL
from tickler.english.commands.forms import Commands
from tickler.english.commands.record import is_known
from tickler.english.commands.topics import if_named, split_topic
from tickler.english.job_names import JOB_NOUN, THIS, is_filler
from tickler.english.phrases import read_snooze
from tickler.english.request.reminders import ask_when
from tickler.refusal import NotUnderstood

commands = Commands()

commands.means(intents.ThumbsUp(), r"👍+", statement=True)
commands.means(
    intents.Reaction(), r"(?:liked|loved|disliked|laughed at|emphasi[sz]ed|questioned) [“\"].*[”\"]"
)


@commands.reads(rf"snooze {ALL}(?: (?P<until>.+))?")
def snooze_all(view: View, until: str | None) -> Intent:
    return intents.Snooze(Scope.ALL, until)


@commands.reads(
    rf"snooze(?: {THIS})?(?: (?P<rest>.+))?",
    r"(?:remind me )?again (?P<rest>(?!.* (?:to|that|about) )(?:at|in|tomorrow|tonight|on)\b.*)",
    r"remind me again(?: later)?|again later",
)
def snooze(view: View, rest: str | None = None) -> Intent:
    if not rest:
        return intents.Snooze(None)
    topic, until = split_topic(view, rest, lambda words: read_snooze(view, words))
    return intents.Snooze(None if is_filler(topic) else if_named(topic), until or None)


@commands.reads(r"(?:(?:set|put) )?(?P<topic>.+?) (?:to|on) (?:snooze|sleep)(?P<until> .+)?")
def put_on_snooze(view: View, topic: str, until: str | None) -> Intent | None:
    is_job = re.fullmatch(rf"{THIS}|(?:\w+ ){{0,3}}{JOB_NOUN}", topic, re.I)
    return snooze(view, f"{topic}{until or ''}") if is_job else None


@commands.reads(
    r"(?P<asking>remind me )?(?:later|in a (?:bit|while|few))",
    r"not (?:right )?now|not yet|in a (?:min|minute|sec)|(?:i'?m )?busy",
    r"(?:i )?can'?t (?:right )?now",
)
def put_off(view: View, asking: str | None = None) -> Intent:
    what = ask_when(view, intents.CreateJob("", "")) if asking else None
    return intents.Snooze(None, only_after_delivery=True, otherwise=what)


@commands.reads(
    r"(?:(?:not (?:now|yet)|busy|can'?t now),? )?"
    r"(?:give me|gimme|i need|need|(?:try|ask)(?: me)?(?: again)?|(?:i'?ll|will) do it|do it"
    r"|make it|another) (?P<until>.+)",
    r"(?:not (?:now|yet)|busy|can'?t now|later),? (?P<until>.+)",
)
def put_off_until(view: View, until: str) -> Intent | None:
    when = f"in {until} minutes" if until.isdigit() else as_time(until)
    moved = intents.EditJob(Scope.JUST_TIMED, when=until)
    return intents.Snooze(None, when, only_after_delivery=True, otherwise=moved) if when else None


@commands.reads(r"(?P<topic>.+?),? (?P<until>(?:\d+|\w+) more (?:min|minute|hour|hr)s?)")
def put_off_named(view: View, topic: str, until: str) -> Intent | None:
    return (
        intents.Snooze(Named(topic), until)
        if is_known(view, topic) and not is_filler(topic)
        else None
    )


@commands.reads(r"both(?: of them)?")
def both(view: View) -> Intent:
    raise NotUnderstood('Nothing changed. Say what to do with them: "done both" or "snooze both".')
