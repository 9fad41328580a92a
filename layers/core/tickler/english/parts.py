"""Reading the requests and commands in a message, which is cut where it holds several."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from tickler.domain import intents
from tickler.domain.intents import Ask, Choice, CreateJob, Intent, Named, Scope
from tickler.domain.view import View
from tickler.english.alerts import read_alerting
from tickler.english.amending import as_time
from tickler.english.commands import read_command
from tickler.english.commands.forms import command_form, without_courtesy
from tickler.english.contacts import read_about_contact, read_managing
from tickler.english.job_names import (
    JOB_NOUN,
    keywords,
    matching,
    names_any,
    nearly_matching,
)
from tickler.english.medicines import is_medicine
from tickler.english.queries import read_query
from tickler.english.remarks import (
    JOINT,
    JOINTS_TRIED,
    among_remarks,
    is_only_remark,
    safe_commands,
    time_after_excuse,
)
from tickler.english.reports import read_report
from tickler.english.request.asides import without_closing
from tickler.english.request.calendar import read_calendar_request
from tickler.english.request.errands import read_errand
from tickler.english.request.guess import guess, without_link
from tickler.english.request.mentions import find_addressee
from tickler.english.request.openings import Opening, find_opening, points_back
from tickler.english.request.options import take_options
from tickler.english.request.plain_form import plain_form, runs_on
from tickler.english.request.reading import read_request
from tickler.english.request.reminders import describe
from tickler.english.request.warnings import take_warnings
from tickler.recurrence.formatting import quote
from tickler.refusal import NotUnderstood

_MOST_PARTS = 6
_ADDED_TO_LIST = re.compile(
    r"(?:add|put) (?P<text>.+?) (?:to|on|in|for) (?:my|the) (?:list of )?(?P<label>\w+ )??"
    r"(?:reminders|reminder list|to-? ?do list)(?: list)?(?P<rest>.*)",
    re.I,
)
_ABOUT_A_REMINDER = re.compile(
    r"remind me (?:(?:again|later|in a (?:bit|while|few\W*$))(?!\w|.* (?:to|that|about) )"
    r"|what|which|when did|did i|if i (?:took|had|did)|whether|.* instead\b)",
    re.I,
)
_OF_A_JOB = re.compile(
    rf"{JOB_NOUN}|^(?:un-?)?(?:mute|skip|snooze|done|pause|resume)\b"
    r"|\b(?:to|until|till?) (?:\d|\w*day|tom)",
    re.I,
)
_CHANGES = re.compile(r"(?:make (?:my|it)|change|move|skip(?:ping)?|extend|reschedule)\b", re.I)
_NEAR_DAY = re.compile(r"\b(?:today|tonight|tomorrow)\b", re.I)
_SETTERS_CHANGES = (intents.EditJob, intents.DeleteJobs, intents.PauseJobs, intents.ResumeJobs)
_NODS = (intents.Acknowledge, intents.Confirm, intents.ThumbsUp, intents.Help, intents.Reaction)


def read_requests(view: View, message: str) -> list[Intent]:
    """What it asks for, or the question that it raises. Otherwise NotUnderstood."""
    text = command_form(message)
    excused = time_after_excuse(text)
    if found := read_about_contact(view, message) or _read_parts(view, message, _MOST_PARTS):
        has_text = isinstance(found[0], Ask) and found[0].blank != "what"
        if excused and (has_text or isinstance(found[0], CreateJob)):
            return [intents.Snooze(None, excused, only_after_delivery=True, otherwise=found[0])]
        is_doubled = _may_double_a_dose(view, message, found[0])
        if is_doubled and (moved := _one_clause(view, message)):
            return moved
        if is_doubled and isinstance(found[0], CreateJob) and len(found) == 1:
            return [_confirm(f"Shall I add a new reminder, {describe(view, found[0])}?", *found)]
        if len(found) == 1 and (names_no_job(view, found[0]) or _runs_on(found[0])):
            return _one_clause(view, message) or _of_a_contact(view, text, found[0]) or found
        return found
    if time := as_time(text):
        return [_bare_time(view, text, time)]
    if excused:
        return [_bare_time(view, excused, excused)]
    if found := safe_commands(view, message) or _one_clause(view, message):
        return found
    if _CHANGES.match(text) and any(keywords(text) & keywords(job.name) for job in view.jobs()):
        raise NotUnderstood(
            "I could not read that change, so nothing changed. "
            'Try "move pills to 9am" or "skip pills Friday".'
        )
    if errand := read_errand(view, without_courtesy(message)):
        return errand
    for first, last in _cuts(message):
        if _is_set_off(message, first) and (errand := read_errand(view, without_courtesy(last))):
            return errand
    raise NotUnderstood


def _may_double_a_dose(view: View, message: str, asked: Intent) -> bool:
    """Whether a new reminder is more likely a medicine's, at another time "instead"."""
    is_new = isinstance(asked.partial if isinstance(asked, Ask) else asked, CreateJob)
    if not (is_new and re.search(r"\binstead\b", message, re.I)):
        return False
    return any(is_medicine(job) and keywords(job.name) & keywords(message) for job in view.jobs())


def _runs_on(command: Intent) -> bool:
    """Whether a new time has swallowed a remark, as in "move it to 9, I'm out"."""
    when = command.when if isinstance(command, intents.EditJob) else None
    return when is not None and JOINT.search(when) is not None and as_time(when) is None


def _sure_report(view: View, message: str) -> list[Intent] | None:
    report = read_report(view, message)
    return report.intents if report and report.is_only_reading else None


def _one_clause(view: View, message: str) -> list[Intent] | None:
    """The command that some of its clauses are. It is asked about, but for a plain "done"."""
    for words, rest in among_remarks(message):
        if _sure_report(view, words):
            continue  # The whole was not one, so the rest unsettles it.
        command = _command_for_a_job(view, words)
        if not (command or view.has_model):
            command = _plain_clause(view, words, message)
        is_report = isinstance(command, intents.MarkDone) and "?" not in message
        if command and is_report and not view.has_model and is_only_remark(view, rest):
            return [command]
        said = command_form(words)
        if isinstance(command, intents.EditJob) and (day := _NEAR_DAY.search(rest)):
            # "I'm out tonight, move it to 9" is not for every night.
            once = f"{said} just for {day[0]}"
            if not command.only and (moved := read_command(view, once)):
                said, command = once, moved
        if command:
            return [_confirm(f"Do you mean {quote(said)}?", command)]
    return None


def _plain_clause(view: View, words: str, message: str) -> Intent | None:
    """An undo, or a change to the "it" that another clause names or to who is told."""
    with suppress(NotUnderstood):
        command = read_command(view, words)
        if isinstance(command, intents.EditJob) and command.job is Scope.THIS:
            named = [job for job in view.jobs() if keywords(job.name) & keywords(message)]
            return intents.about(command, intents.with_id(named[0].id)) if len(named) == 1 else None
        if command in (intents.Undo(), intents.DeleteJobs(Scope.JUST_MADE)):
            return command
        return read_alerting(view, command_form(words))
    return None


def _of_a_contact(view: View, text: str, command: Intent) -> list[Intent] | None:
    """A change that names no job of their own may be to one that they set for someone."""
    for contact in view.user.contacts if not view.in_room else ():
        if isinstance(command, _SETTERS_CHANGES) and not names_no_job(
            view.for_contact(contact), command
        ):
            theirs = intents.for_contact(contact.id, command)
            return [_confirm(f"Do you mean {quote(text)} for {contact.name}?", theirs)]
    return None


def stands_alone(view: View, message: str) -> bool:
    """Whether it is surely a request of its own, and so not the text of a reminder."""
    opening = find_opening(message, at_start=True)
    if opening and opening.is_certain and opening.kind != "message":
        return True
    if _opens_addressed(view, message):
        return True
    if _sure_report(view, message):
        return _command_for_a_job(view, message) is not None
    with suppress(NotUnderstood):
        command = read_command(view, message) or read_query(view, command_form(message))
        return command is not None and not names_no_job(view, command)
    return False


def _read_parts(view: View, message: str, most: int) -> list[Intent] | None:
    """Several requests, if the message can be cut into them, or else one."""
    if most < _MOST_PARTS and (report := _sure_report(view, message)):
        return report
    for left, right in _cuts(message) if most > 1 else ():
        command = _command_for_a_job(view, right)
        if not (command or opens_request(right) or _opens_addressed(view, right)):
            continue
        with suppress(NotUnderstood):
            first = _read_one(view, left)
            if not first or isinstance(first[0], (*_NODS, intents.FindJobs)):
                continue
            rest = _read_parts(view, right, most - 1) or []
            last = first[-1]
            if command and _restates(command, last):
                return [*first[:-1], intents.about(command, intents.subject(last) or Scope.THIS)]
            if command and isinstance(last, CreateJob) and not _is_set_off(message, left):
                # "Call Jo and cancel the gym" may all be what they are to do.
                question = f"Set {describe(view, last)}, and also {quote(command_form(right))}?"
                return [*first[:-1], _confirm(question, last, *rest)]
            return [*first, *rest]
    return _read_one(view, message)


def _restates(command: Intent, earlier: Intent) -> bool:
    """As in "I don't need to go, so cancel my reminder", which is one request."""
    named = intents.subject(command)
    is_ending = isinstance(earlier, intents.DeleteJobs | intents.StopJobs)
    return is_ending and isinstance(named, Named) and names_any(named.words)


def _read_one(view: View, message: str) -> list[Intent] | None:
    text = without_courtesy(message)
    if report := _sure_report(view, message):
        return report
    if view.in_room and (addressed := find_addressee(text)):
        return read_request(view, addressed)
    if listed := _ADDED_TO_LIST.fullmatch(text):
        request = f"to {listed['text']}{listed['rest']}"
        return read_request(view, Opening("reminder", "", listed["label"] or "", request))
    if from_calendar := read_calendar_request(view, text):
        return [from_calendar]
    opening = find_opening(text, at_start=True)
    if opening and (warned := _added_warning(view, opening)):
        return [warned]
    is_request = opening and opening.is_certain and opening.kind != "message"
    if opening and is_request and not _ABOUT_A_REMINDER.match(text):
        return read_request(view, opening)
    command = read_command(view, message)
    if command and not names_no_job(view, command):
        return [command]
    if not command and (query := read_query(view, command_form(message))):
        return [query]
    opening = find_opening(text)
    if opening and not (command and opening.is_bare):
        return _read_opened(view, opening)
    # With no such job, "cancel the gym on Friday" is something that they have to do.
    is_errand = command and not (_OF_A_JOB.search(text) or _nearly_names_a_job(view, command))
    errand = read_errand(view, text) if is_errand else None
    return errand or ([command] if command else None)


def _added_warning(view: View, opening: Opening) -> Intent | None:
    """As in "remind me an hour before the dentist too", of a job that is set."""
    warned = take_warnings(opening.after)
    name = without_link(without_closing(warned.event)).strip(" .!?")
    if not warned.phrase or opening.before or guess(name).when:
        return None
    if not name or points_back(name):
        return intents.EditJob(Scope.JUST_TIMED, when=warned.phrase)
    return (
        intents.EditJob(Named(name), when=warned.phrase)
        if matching(view, view.jobs(), name)
        else None
    )


def _read_opened(view: View, opening: Opening) -> list[Intent] | None:
    """A noun with no verb, as in "gym reminder", is a request only if it has a time."""
    if opening.label and not opening.is_certain:
        named = f"{opening.label} {'alarm' if opening.kind == 'wake' else opening.kind}"
        if not opening.is_bare and matching(view, view.jobs(), named):
            change = read_command(view, f"change {named}{opening.after}")
            return [change] if change else read_request(view, opening, is_doubt=True)
        if opening.is_bare and runs_on(opening):
            return None
    found = read_request(view, opening)
    first = found[0]
    lacks_time = isinstance(first, Ask) and first.blank != "what" and not first.times
    return None if lacks_time and opening.is_bare and not opening.is_certain else found


def names_no_job(view: View, command: Intent) -> bool:
    named = intents.subject(command)
    if not isinstance(named, Named) or isinstance(command, intents.RestoreJobs):
        return False
    if isinstance(command, intents.ShowRecord):
        return False
    is_recent = matching(view, view.jobs(finished=True), named.words)
    return not (is_recent or matching(view, view.unanswered(), named.words))


def _nearly_names_a_job(view: View, command: Intent) -> bool:
    named = intents.subject(command)
    near = nearly_matching(view, view.jobs(), named.words) if isinstance(named, Named) else []
    return any(job.schedule.repeats for job in near)


def _command_for_a_job(view: View, text: str) -> Intent | None:
    """The command that the text is, if it names a job or a contact that exists."""
    if isinstance(ending := read_managing(view, command_form(text)), intents.EndContact):
        return ending
    with suppress(NotUnderstood):
        command = next(iter(_sure_report(view, text) or ()), None) or read_command(view, text)
        named = command and intents.subject(command)
        if (
            command
            and isinstance(named, Named | intents.WithIds)
            and not names_no_job(view, command)
        ):
            return command
    return None


def opens_request(text: str) -> bool:
    """Whether it asks for a reminder of its own, and does not only time what came before."""
    opening = find_opening(text, at_start=True)
    if opening is None or not opening.is_certain or opening.kind == "message":
        return False
    is_only_time = opening.kind == "reminder" and plain_form(opening).is_only_time
    is_option = not take_options(f", {text}", in_room=False)[0]
    return not (opening.is_bare or is_only_time or is_option)


def _opens_addressed(view: View, text: str) -> bool:
    opening = find_addressee(text) if view.in_room else None
    return opening is not None and not opening.before


def _cuts(message: str) -> Iterator[tuple[str, str]]:
    for joint in islice(JOINT.finditer(message), JOINTS_TRIED):
        left, right = message[: joint.start()], message[joint.end() :]
        if left.strip() and right.strip() and ": " not in left:
            yield left, right


def _is_set_off(message: str, left: str) -> bool:
    return re.match(r"\s*[.!?;\n]|,? (?:and )?also\b", message[len(left) :], re.I) is not None


def _bare_time(view: View, text: str, time: str) -> Intent:
    """After a delivery it is a snooze, and after a receipt a correction."""
    until = f"in {text} minutes" if text.isdigit() and len(text) <= 2 else time
    moved = None if view.has_model else intents.EditJob(Scope.JUST_TIMED, when=text)
    return intents.Snooze(None, until, only_after_delivery=True, otherwise=moved)


def _confirm(question: str, *asked: Intent) -> Ask:
    return Ask(f'{question} Say "yes" or "no".', (Choice("Yes", asked),), is_doubt=True)
