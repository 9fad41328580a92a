"""Finding the one request in a message whose other words are only remarks."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from tickler.domain import intents
from tickler.domain.intents import Intent
from tickler.domain.view import View
from tickler.english.amending import as_time
from tickler.english.commands import read_command
from tickler.english.job_names import keywords
from tickler.english.request.guess import guess
from tickler.english.word_patterns import Patterns, Sentence
from tickler.refusal import NotUnderstood

JOINT = re.compile(
    r"(?:\s*(?:[,;!?]|(?<!\bdr)(?<!\bmr)(?<!\bmrs)(?<!\bms)(?<!\bst)\.)\s+|\s*\n\s*"
    r"|\s+(?=(?:and|&|then|also|so|please|can you|could you)\s))(?:(?:and|&|then|also|so),?\s+)*",
    re.I,
)
_JOINT_OR_VERB = re.compile(rf"{JOINT.pattern}|(?<!\bto)\s+(?=(?:move|change|snooze|skip)\s)", re.I)
JOINTS_TRIED = 8

_EXCUSES = Patterns("""
    no|lol|ugh|sorry|wait|later|busy|driving|eating|working|rn|oops|ok|maybe|um|just
    im|i_am? still busy|driving|eating|working|asleep
    im|i_am busy|driving|eating|working|out|not_home|at_work
    not right|just? now|yet
    i? cant|cannot right? now?
    im? in a meeting|class
    at work|school
    im|i_am? not home|back|there|up yet?
    im|i_am? still? out|at_work|in_bed|in_the_car|in_the_shower|on_the_bus|on_the_train|on_the_phone
    remind me again?
""")
_QUALIFYING = Patterns("""
    but|only|except|unless|instead|if|not|no|never|half|almost|nearly|maybe|think|thought|wish
    dont|didnt|havent|wont|cant|wrong|mistake|kidding|joking|he|she|remind
""")
# Each is safe whatever the words around it were, as it loses no reminder and confirms no dose.
_SAFE = (
    *(intents.SetName, intents.SetPlace, intents.SetZone),
    *(intents.ShowRecord, intents.ShowToday, intents.ShowOverdue, intents.ExplainAbsence),
)


def time_after_excuse(text: str) -> str | None:
    """The time in "driving. 20 min" and "can't now, tomorrow"."""
    sentence = Sentence(text)
    end = _EXCUSES.skip(sentence)
    return as_time(sentence.after(end).strip(" ,.;:!-")) if 0 < end < len(sentence) else None


def among_remarks(message: str) -> Iterator[tuple[str, str]]:
    """Each run of its clauses, longest first, with the rest of the message."""
    joints = list(islice(_JOINT_OR_VERB.finditer(message), JOINTS_TRIED))
    starts, ends = [0, *(j.end() for j in joints)], [*(j.start() for j in joints), len(message)]
    spans = [(a, b) for a in starts for b in ends if a < b and (a, b) != (0, len(message))]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        words = message[start:end] + "?" * message[end:].startswith("?")
        yield words, f"{message[:start]} {message[end:]}"


def is_only_remark(view: View, text: str) -> bool:
    """Whether it could not change the sense of a command beside it."""
    return not (
        _QUALIFYING.occurs_in(Sentence(text))
        or any(keywords(text) & keywords(job.name) for job in view.jobs())
        or guess(text).when
    )


def safe_commands(view: View, message: str) -> list[Intent]:
    """As in "Hello, I'm new. I live in Leeds" and "I didn't take it. That was a mistake"."""
    return [] if view.has_model else list(dict.fromkeys(_commands(view, message)))


def without_nods(view: View, message: str) -> str:
    """The message less any closing "Good night" or "Thank you so much"."""
    for joint in reversed(list(islice(JOINT.finditer(message), JOINTS_TRIED))):
        with suppress(NotUnderstood):
            if isinstance(read_command(view, message[joint.end() :]), intents.Acknowledge):
                message = message[: joint.start()] + "?" * ("?" in joint[0])
                continue
        break
    return message


def _commands(view: View, message: str) -> Iterator[Intent]:
    parts = JOINT.split(message)[:JOINTS_TRIED]
    timed = [part for part in parts if guess(part).when]
    for part in parts:
        with suppress(NotUnderstood):
            command = read_command(view, part)
            is_only_time = isinstance(command, intents.Snooze) and timed == [part]
            if command and (is_only_time or isinstance(command, _SAFE)):
                yield command
