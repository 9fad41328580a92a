"""Reading a whole message, with no model and at no cost."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from tickler.domain import intents
from tickler.domain.intents import Ask, CreateJob, Intent
from tickler.domain.view import View
from tickler.english.medicines import AMOUNT
from tickler.english.parts import names_no_job, opens_request, read_requests
from tickler.english.remarks import safe_commands, without_nods
from tickler.english.reports import Report, asks_for_something, read_report
from tickler.english.request.guess import guess
from tickler.refusal import NotUnderstood, Refusal

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bdr\.)(?<![ap]\.m\.)\s+|\s*\n\s*", re.I)
_MOST_SENTENCES = 6
_NODS = (intents.Acknowledge, intents.Confirm, intents.ThumbsUp)


def read_message(view: View, message: str) -> list[Intent]:
    """What the message asks for, or the question that it raises. Otherwise NotUnderstood."""
    if found := _read_by_sentence(view, message):
        return found
    try:
        return _read_whole(view, message)
    except NotUnderstood:
        if (kept := without_nods(view, message)) != message:
            return _read_whole(view, kept)
        if safe := safe_commands(view, message):
            return safe
        raise


def _read_by_sentence(view: View, message: str) -> list[Intent] | None:
    """As in "Done. What did I miss?". A request that cannot be read is named, and not dropped."""
    sentences = _SENTENCE_END.split(message.strip())
    if view.has_model or not 1 < len(sentences) <= _MOST_SENTENCES:
        return None
    asking = [each for each in sentences if _may_ask(each) and not read_report(view, each)]
    told = " ".join(each for each in sentences if each not in asking)
    if not (asking and told):
        return None
    found = _read_whole(view, told) if read_report(view, told) else safe_commands(view, told)
    return (
        [*found, *(each for text in asking for each in _read_or_name(view, text))]
        if found
        else None
    )


def _may_ask(sentence: str) -> bool:
    """A medicine with its amount and time asks for a reminder, though not in so many words."""
    return asks_for_something(sentence) or bool(AMOUNT.search(sentence) and guess(sentence).when)


def _read_or_name(view: View, sentence: str) -> list[Intent]:
    with suppress(Refusal):
        found = read_requests(view, sentence)
        if not any(names_no_job(view, each) or isinstance(each, _NODS) for each in found):
            return found
    return [intents.Decline(unread=sentence)]


def _read_whole(view: View, message: str) -> list[Intent]:
    """Any other reading is looked at only where a report leaves room for one."""
    report = read_report(view, message)
    if report is None:
        return read_requests(view, message)
    if report.is_only_reading:
        return report.intents
    other: list[Intent] = []
    with suppress(NotUnderstood):
        other = read_requests(view, message)
    match report, other:
        case Report([intents.Snooze()], is_sure=True), [intents.Snooze()]:
            return other
        case Report([intents.Snooze() as snooze], is_sure=True), [otherwise]:
            return [replace(snooze, otherwise=otherwise)]
        case Report(asked, is_sure=True), _:
            return asked
    if other and (opens_request(message) or _is_better(view, other, report)):
        return other
    return [intents.CheckReport(tuple(report.intents))]


def _is_better(view: View, other: Sequence[Intent], report: Report) -> bool:
    """Whether it is no guess, and neither drops a "done" nor makes a reminder of one."""
    is_guess = any(
        (isinstance(each, Ask) and (each.is_doubt or each.partial)) or names_no_job(view, each)
        for each in other
    )
    tells, keeps = (
        any(isinstance(each, intents.MarkDone) for each in found)
        for found in (report.intents, other)
    )
    is_reminder = [type(each) for each in other] == [CreateJob]
    return not is_guess and (keeps or not tells or (is_reminder and len(report.intents) == 1))
