"""Reading a message as the answer to the question that is open."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from tickler.domain.intents import (
    Ask,
    Choice,
    CreateJob,
    Decline,
    DeleteJobs,
    EditJob,
    Intent,
    SetName,
)
from tickler.domain.question import Question
from tickler.domain.view import View
from tickler.english.amending import as_time
from tickler.english.commands.forms import command_form, without_courtesy
from tickler.english.job_names import matching, stems
from tickler.english.parts import stands_alone
from tickler.english.request.asides import SECOND_THOUGHT
from tickler.english.request.guess import guess
from tickler.english.request.mentions import read_name
from tickler.english.request.plain_form import PlainForm
from tickler.english.request.reading import read_one
from tickler.english.request.reminders import settle
from tickler.english.word_patterns import Patterns, Sentence

_YES = Patterns("""
    yes|correct|right|exactly|confirm|confirmed|please|thanks|thank_you|definitely|absolutely
    thats|that_is it|right|correct|the_one
    do|set it|that
    go ahead|for_it|on
    that one
    please|i do
""")
_NOD = Patterns(
    "ok|sure|fine|good|great|perfect|alright|sounds_good|thats_fine|why_not|anyway|dear|of_course"
)
_NO = Patterns("""
    no|nevermind|nvm|neither|none|wrong|nothing_else
    never mind
    forget|leave|drop|cancel|scrap|scratch|skip it|that
    dont bother|worry|do_it?
    no thanks|thank_you|need
    none|neither of them|those
    not now|really|that_one
    it? doesnt matter
    sorry|oops|whoops|ignore_that|ignore_it|ignore_me|by_mistake|by_accident
    wrong chat|number|person|photo|picture
""")
_QUALIFYING = Patterns("but|only|except|unless|instead|just|not|dont|never|make|change|also|and")
_ONLY_THANKS = Patterns("thanks|thank_you")
_ALL = Patterns("both|all|everything of_them|of_those?")
_BEFORE_A_TIME = Patterns("""
    how|what about
    lets? say|do|go_with|try
    maybe|probably|perhaps|um|uh|erm|like|just|yes|but|to|its|it_is|thats|i_think
    remind me
    i|it? started|start|starting|began|was
    since
    set it for|to?
""")
_AFTER_A_TIME = Patterns("""
    please|thanks|then|maybe|instead|i_think|i_guess|ok
    would|will|should be good|great|fine|ok|best|better
    is good|great|fine|ok|best|better
    works|will_do
""")
_AROUND_A_NUMBER = {"the", "number", "no", "option", "and", "&", "please", "just"}
_LONGEST_NAME = 3
_CALL_IT = re.compile(
    r"(?:(?:no|yes|ok|but|just|please|that(?:'?s| is) right),? )*"
    r"(?:(?:call|name) it|it'?s called|it should say)(?: just)?"
    r" (?!off$)(?P<text>.+)",
    re.I,
)
_BUTTON = re.compile(r"answer (?P<question>\w+) (?P<choice>\d{1,2})")


class Answer(NamedTuple):
    intents: Sequence[Intent]
    said_at: datetime | None = None
    """When the request was made, if its times count from then and not from now."""
    is_yes: bool = False
    time: str | None = None
    """The time, if that is all that was said."""


def button_command(question: Question, index: int | None) -> str:
    """What pressing a choice's button sends. With no choice, it declines."""
    return f"answer {question.id} {0 if index is None else index + 1}"


def is_button(message: str) -> bool:
    return _BUTTON.fullmatch(message) is not None


def read_answer(view: View, question: Question, message: str) -> Answer | None:
    ask, text = question.ask, command_form(message)
    if button := _BUTTON.fullmatch(message):
        options = [Choice("No", ask.if_declined), *ask.choices][int(button["choice"]) :]
        return _chosen(question, options[:1]) if button["question"] == question.id else None
    sentence = Sentence(text)
    if _NO.is_all_of(sentence) or text.startswith("👎") or text.lower() == "n":
        return Answer(ask.if_declined or [Decline()])
    if ask.blank == "name" and ask.partial:
        return _with_name(view, ask.partial, text)
    if renamed := _with_other_text(ask, text):
        return Answer(renamed, question.said_at)
    if _agrees(ask, sentence, text):
        if not ask.choices or (len(ask.choices) > 1 and not _is_offer(ask)):
            return Answer([ask], question.said_at)
        answer = _chosen(question, ask.choices[:1])
        return answer and answer._replace(is_yes=True)
    if picked := _picked(view, ask, sentence):
        return _chosen(question, picked)
    if ask.blank == "who":
        return _with_recipient(view, question, message)
    if ask.blank == "what":
        return _with_text(view, question, message)
    timed = _with_time(view, ask, sentence) if ask.blank else None
    return timed or _with_remark(view, question, text)


def _with_remark(view: View, question: Question, text: str) -> Answer | None:
    """As in "No, they are quite different". A remark that could qualify a yes leaves it unsaid."""
    found = re.fullmatch(r"(?P<answer>(?:yes|no)\b[^,.!]*)[,.!] (?P<remark>.+)", text, re.I)
    if found is None or not question.ask.choices or stands_alone(view, found["remark"]):
        return None
    is_qualified = text[0] in "yY" and _QUALIFYING.occurs_in(Sentence(found["remark"]))
    if is_qualified or guess(found["remark"]).when:
        return None
    return read_answer(view, question, found["answer"])


def _with_other_text(ask: Ask, text: str) -> list[Intent]:
    """As in "no, just call it lisinopril", said of a reminder that is offered."""
    match _CALL_IT.fullmatch(text), ask.offered:
        case re.Match() as called, [CreateJob() as job]:
            return [replace(job, prompt=called["text"].strip('"“”'))]
    return []


def _chosen(question: Question, choices: Sequence[Choice]) -> Answer | None:
    intents = [intent for choice in choices for intent in choice.intents]
    return Answer(intents or [Decline()], question.said_at) if choices else None


def _is_offer(ask: Ask) -> bool:
    """Whether all but its first choice leave things as they are."""
    return not any(choice.intents for choice in ask.choices[1:])


def _agrees(ask: Ask, sentence: Sentence, text: str) -> bool:
    """A nod is enough to set something, but deleting takes a "yes"."""
    if _ONLY_THANKS.is_all_of(sentence):
        return False
    end = _YES.skip(sentence)
    deletes = any(isinstance(each, DeleteJobs) for each in ask.offered)
    if end == 0 and (deletes or ask.needs_yes or not ask.choices):
        return False
    while (further := _YES.skip(sentence, _NOD.skip(sentence, end))) > end:
        end = further
    return 0 < end == len(sentence) or (not sentence.words and text.startswith(("👍", "✅", "👌")))


def _picked(view: View, ask: Ask, sentence: Sentence) -> list[Choice]:
    """The choices that are named by their number, their words or their job."""
    choices = ask.choices
    are_jobs = any(choice.job_id for choice in choices)
    is_counted = sentence.words[:1] == ["all"] and sentence.tokens[-1].value == len(choices)
    if are_jobs and (_ALL.is_all_of(sentence) or (is_counted and len(sentence) == 2)):
        return list(choices)
    if (
        len(choices) > 1
        and ask.blank in (None, "who")
        and (numbers := _numbers(sentence, len(choices)))
    ):
        return [choices[n - 1] for n in numbers] if are_jobs or len(numbers) == 1 else []
    said = set(stems(sentence.text)) - set(stems("the it its one just please i mean yes"))
    worded = [c for c in choices if said and said <= set(stems(f"{c.words} {c.label}"))]
    if are_jobs and sentence.words and len(sentence.text) < 200:
        jobs = [job for job in view.jobs(finished=True) if job.id in {c.job_id for c in choices}]
        named = {job.id for job in matching(view, jobs, sentence.text)}
        worded = [choice for choice in choices if choice.job_id in named] or worded
    return worded if len(worded) == 1 else []


def _numbers(sentence: Sentence, count: int) -> list[int]:
    """As in "2", "the second one", "the last" and "1 and 3"."""
    tokens = [token for token in sentence.tokens if token.text not in _AROUND_A_NUMBER]
    if len(tokens) > 1 and tokens[-1].text == "one":
        tokens.pop()
    numbers = [count if token.text == "last" else token.value for token in tokens]
    return list(dict.fromkeys(numbers)) if all(0 < each <= count for each in numbers) else []


def _with_recipient(view: View, question: Question, message: str) -> Answer | None:
    partial, name = question.ask.partial, read_name(without_courtesy(message))
    if not (name and isinstance(partial, CreateJob)) or stands_alone(view, name):
        return None
    return Answer([replace(partial, recipient=name)], question.said_at)


def _with_text(view: View, question: Question, message: str) -> Answer | None:
    ask = question.ask
    if not isinstance(ask.partial, CreateJob) or message.rstrip().endswith("?"):
        return None
    if stands_alone(view, message):
        return None
    form, said_at = PlainForm(without_courtesy(message)), question.said_at if ask.times else None
    intent = read_one(view, form, earlier=ask.times, said_at=said_at, partial=ask.partial)
    if isinstance(intent, Ask) and not ask.times:
        intent = replace(intent, is_doubt=True)  # Any words can be a text, so these may be chat.
    return Answer([intent], said_at)


def _with_name(view: View, request: Intent, text: str) -> Answer | None:
    name = re.sub(r"(?i)^(?:my name is|i'?m|i am|it'?s|call me|as) ", "", text)
    if not 0 < len(name.split()) <= _LONGEST_NAME or (name == text and stands_alone(view, text)):
        return None
    return Answer([SetName(name.title() if name.islower() else name), request])


def _with_time(view: View, ask: Ask, sentence: Sentence) -> Answer | None:
    start = 0
    while (further := _BEFORE_A_TIME.skip(sentence, SECOND_THOUGHT.skip(sentence, start))) > start:
        start = further
    words = sentence.typed(start, _AFTER_A_TIME.skip_back(sentence, len(sentence)))
    if (ask.blank == "how_long" and words.isdigit()) or re.fullmatch(r"in \d\d?", words):
        words += " minutes"
    if not words or (time := as_time(words)) is None:
        return None
    if isinstance(ask.partial, EditJob):
        return Answer([replace(ask.partial, when=time)], time=time)
    if not isinstance(ask.partial, CreateJob):
        return None
    return Answer([settle(view, ask.partial, (*ask.times, time))], time=time)
