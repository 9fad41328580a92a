"""Reading a message that asks for one reminder or several."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice

from tickler.domain.intents import Ask, CreateJob, Decline, Intent, Snooze
from tickler.domain.job_text import MAX_PROMPT_LENGTH, checked_prompt
from tickler.domain.view import View
from tickler.english.amending import clauses_of
from tickler.english.grammar.clauses import At, Dates, Every, Offset, Phases, Step, TimesPer
from tickler.english.meaning.context import PhraseContext
from tickler.english.medicines import may_be_a_dose
from tickler.english.request import asides, leftovers
from tickler.english.request.guess import guess, without_link
from tickler.english.request.openings import Kind, Opening, find_opening, points_back
from tickler.english.request.options import take_alert, take_options
from tickler.english.request.plain_form import PlainForm, plain_form
from tickler.english.request.reminders import ask_when, confirm, context_of, has_time_of_day, settle
from tickler.english.request.runs import cursor_over, time_runs
from tickler.english.request.split import Parts, split
from tickler.english.request.text_start import VERBS
from tickler.english.request.warnings import Warned, take_warnings
from tickler.english.times import LONGEST_PHRASE
from tickler.recurrence.errors import NoSchedule, ScheduleError
from tickler.recurrence.formatting import quote, say_duration
from tickler.recurrence.reading import Reading
from tickler.refusal import NeedsModel, NotUnderstood

_PLAIN_TEXTS: dict[Kind, str] = {"alarm": "Alarm", "wake": "Wake up", "timer": "Your timer is up"}
_BARE_MINUTES = re.compile(r"in\s+\d\d?(?=\s+to\s+[^\W\d]|\W*$)", re.I)
_JOINT = re.compile(
    r"(?:\s*[,;.\n]\s+|\n|\s+(?=and\s|&\s|then\s))(?:(?:and|&|then|also)\s+)*", re.I
)
_JOINTS_TRIED = 8
_MOST_REQUESTS = 5


def read_request(view: View, opening: Opening, *, is_doubt: bool = False) -> list[Intent]:
    if len(opening.before + opening.after) > MAX_PROMPT_LENGTH + LONGEST_PHRASE:
        checked_prompt(opening.before + opening.after)
    form = plain_form(_asked_twice(opening) or opening)
    form = replace(form, is_doubt=form.is_doubt or is_doubt, recipient=opening.recipient)
    if asides.is_called_off(form.request):
        return [Decline()]
    # An alert's delay is not the time of another reminder.
    asked = alert.rest if (alert := take_alert(form.request)) else form.request
    requests, is_plain = _several(view, asked)
    if len(requests) == 1:
        return [read_one(view, form, opening.kind)]
    requests = [*requests[:-1], requests[-1] + form.request.removeprefix(asked)]
    if any(leftovers.is_only_amount(guess(each).text) for each in requests):
        _refuse_unread_steps(Parts(form.request))
    times = [guess(each).when for each in requests]
    intents = []
    for index, request in enumerate(requests):
        shared, is_sure = _shared_days(requests, times, index)
        is_plain = is_plain and is_sure and not form.is_doubt
        one = PlainForm(request, form.label, recipient=form.recipient)
        intents.append(read_one(view, one, opening.kind, shared))
    if alert and isinstance(last := intents[-1], CreateJob):
        intents = [_with_alert_of(last, each) for each in intents]
    jobs = [each for each in intents if isinstance(each, CreateJob)]
    if is_plain or not jobs:
        return intents
    return [confirm(view, jobs), *(each for each in intents if not isinstance(each, CreateJob))]


def _with_alert_of(last: CreateJob, intent: Intent) -> Intent:
    """A closing "and tell me if she doesn't" is for every reminder of the message."""
    if not isinstance(intent, CreateJob):
        return intent
    alert, after = last.options.alert, last.options.alert_after
    return replace(intent, options=replace(intent.options, alert=alert, alert_after=after))


def _asked_twice(opening: Opening) -> Opening | None:
    """As in "set a reminder to buy milk. Remind me at 6", where the second only gives the time."""
    second = find_opening(opening.after)
    if second is None or second.is_bare or second.kind == "nag" or not without_link(second.before):
        return None
    if not plain_form(replace(second, before="")).is_only_time:
        return None
    first = plain_form(replace(opening, after=second.before))
    return replace(second, kind=opening.kind, before=without_link(first.request), label=first.label)


def read_one(
    view: View,
    form: PlainForm,
    kind: Kind = "reminder",
    earlier: Sequence[str] = (),
    *,
    said_at: datetime | None = None,
    partial: CreateJob | None = None,
) -> Intent:
    """`earlier` is what had been said of its time, and `partial` what else was known of it."""
    request, options = take_options(form.request.strip(), in_room=view.in_room)
    is_nag_until_done = kind == "nag" and options.until_done and not options.repeat_every
    options = replace(options, until_done=True) if kind == "nag" else options
    request, corrected = asides.take_second_thought(request)
    half_day = "am" if kind in ("alarm", "wake") else None
    parts = _parts(request, context_of(view, said_at, half_day), options.repeat_every)
    corrected = corrected and _in_same_unit(corrected, parts.when)
    warnings = ""
    if not parts.is_verbatim:
        _refuse_unread_steps(parts)
        warned = take_warnings(request)
        is_text = parts.reading and has_time_of_day(parts.when) and _opens(request, parts)
        if warned.phrase and (
            warned.is_added or not is_text or "," in parts.text or take_warnings(parts.text).opens
        ):
            parts, warnings = (
                _event(warned, request, context_of(view, said_at, None)),
                warned.phrase,
            )
    text = parts.text if parts.is_verbatim else _tidy(parts.text)
    is_pointer = points_back(text)
    text = _named("" if is_pointer else text, form.label, kind, parts.when)
    if not parts.is_verbatim and (
        leftovers.asks_for_facts(text) or (kind == "message" and not _is_errand(request, parts))
    ):
        raise NeedsModel('To be sent those very words, use a colon: "remind me at 9am: ...".')
    is_series = parts.reading and parts.reading.schedule.repeats
    if is_nag_until_done and is_series and not may_be_a_dose(text):
        options = replace(options, until_done=None, ends_when_done=True)
    times = (*earlier, parts.when, corrected or "", warnings)
    is_own = parts.reading and not (earlier or corrected or form.label or warnings)
    job = CreateJob(text, parts.reading if parts.reading and is_own else "", options=options)
    job = replace(job, recipient=form.recipient)
    job = replace(partial, prompt=text, when=job.when) if partial else job
    if parts.is_verbatim and parts.reading and is_own:
        return job
    is_doubt = form.is_doubt or is_pointer or bool(parts.when and not parts.reading and text)
    if warnings and not form.is_doubt:
        is_doubt = is_pointer or len(list(time_runs(cursor_over(warned.event)))) > 1
    if not any(map(has_time_of_day, times)):
        if kind in _PLAIN_TEXTS and not any(times):
            return _ask_alarm_time(job, kind)
        if text and leftovers.event_words(text):
            days = [each for each in times if clauses_of(each)]
            return ask_when(view, replace(job, when=""), days, is_doubt=True)
    if text and not any(times):
        is_doubt = is_doubt or bool(leftovers.unused_words(text, repeats=False))
    intent = settle(view, job, times, said_at=said_at, is_doubt=is_doubt, half_day=half_day)
    if not (text or earlier or partial or form.recipient) and _may_snooze(parts):
        return Snooze(None, parts.when, only_after_delivery=True, otherwise=intent)
    return intent


def _parts(request: str, context: PhraseContext, gap: timedelta | None) -> Parts:
    try:
        return split(request, replace(context, notes=[]))
    except NoSchedule:
        if bare := _BARE_MINUTES.search(request):
            context.note(f'I took "{bare[0]}" as minutes.')
            return _split_or_guess(
                f"{request[: bare.end()]} minutes{request[bare.end() :]}", context
            )
        if gap:
            # "Stretch every 10 minutes until I say done" is one errand, not a series without end.
            return _split_or_guess(f"in {say_duration(gap)} {request}", context)
    except ScheduleError:
        pass
    return guess(request)


def _split_or_guess(request: str, context: PhraseContext) -> Parts:
    try:
        return split(request, context)
    except ScheduleError:
        return guess(request)


def _in_same_unit(corrected: str, when: str) -> str:
    """After "in 10 minutes", "actually 15" is no time of day."""
    number, length = (
        re.fullmatch(r"(?:at )?(\d+)", corrected),
        re.fullmatch(r"in (?:\d+ ?|\w+ )(\D+)", when),
    )
    return f"in {number[1]} {length[1]}" if number and length else corrected


def _opens(request: str, parts: Parts) -> bool:
    """Whether the time came first, so that a later "10 minutes early" is the text's own."""
    return request.startswith(parts.when)


def _refuse_unread_steps(parts: Parts) -> None:
    is_taper = any(isinstance(each, Phases) and not each.repeats for each in clauses_of(parts.when))
    unclear = leftovers.loose_amount(parts.text) if is_taper else None
    if steps := unclear or leftovers.later_steps(f"{'' if is_taper else parts.when} {parts.text}"):
        raise NotUnderstood(
            f"I can't tell which days {quote(steps)} is for, so nothing was set. Give one amount "
            'for each step, in order: "40mg for 3 days then 30mg for 3 days".'
        )


def _event(warned: Warned, request: str, context: PhraseContext) -> Parts:
    """The text and time of what is to be warned of."""
    parts = _split_or_guess(warned.event.strip(" ,"), context)
    return replace(parts, text=without_link(request)) if warned.is_inside else parts


def _tidy(text: str) -> str:
    text = asides.without_obligation(asides.without_closing(text))
    is_one_sentence = not re.search(r"[.!?]\s|\.\.|\b[ap]\.m\.$", text)
    return (text.rstrip(".?") if is_one_sentence else text).strip(" ,")


def _named(text: str, label: str, kind: Kind, when: str) -> str:
    """The text that will be sent, which for an alarm or a timer need not have been said."""
    text = f"{label}: {text}" if label and text else label or text
    if kind != "timer":
        return text or _PLAIN_TEXTS.get(kind, "")
    match clauses_of(when):
        case [Offset(length)] if not length.on_calendar:
            plain = f"Your timer for {say_duration(timedelta(seconds=length.seconds))} is up"
        case _:
            plain = _PLAIN_TEXTS[kind]
    return f"{plain}: {text}" if text else plain


def _is_errand(request: str, parts: Parts) -> bool:
    """Whether "text me" or "tell me" is followed by something to do, or by nothing."""
    before = request.rpartition(parts.text[:20] or request)[0].split()
    return bool(parts.when) and (not parts.text or before[-1:] in (["to"], ["2"], ["re"]))


def _ask_alarm_time(job: CreateJob, kind: Kind) -> Ask:
    if kind == "timer":
        return Ask("For how long?", blank="how_long", partial=job)
    return Ask("For what time?", blank="when", partial=job)


def _may_snooze(parts: Parts) -> bool:
    reading: Reading | None = parts.reading
    return reading is not None and not reading.schedule.repeats


def _several(view: View, request: str) -> tuple[list[str], bool]:
    """The request cut wherever each side has a time and a text, and whether every cut is plain."""
    requests, is_plain = [request], True
    if len(list(islice(time_runs(cursor_over(request)), 2))) < 2:
        return requests, is_plain
    while len(requests) < _MOST_REQUESTS and (cut := next(_cuts(view, requests[-1]), None)):
        requests[-1:], is_plain = cut[:2], is_plain and cut[2]
    return requests, is_plain


def _cuts(view: View, request: str) -> Iterator[tuple[str, str, bool]]:
    for joint in islice(_JOINT.finditer(request), _JOINTS_TRIED):
        left, right = request[: joint.start()], request[joint.end() :]
        first = _certain(view, left)
        if first is None or first.is_verbatim or not first.text:
            continue
        is_taper = any(isinstance(each, Phases) for each in clauses_of(first.when))
        if is_taper and right[:1].isdigit():
            continue  # It is the next step.
        following = (
            request[joint.end() : m.start()] for m in _JOINT.finditer(request, joint.end())
        )
        candidates = (_certain(view, each) for each in (right, *islice(following, _JOINTS_TRIED)))
        second = next((each for each in candidates if each and _tidy(each.text)), None)
        if second and not asides.take_second_thought(f"x {right}")[1]:
            is_marked = right.lower().startswith(("to ", "about ", second.when.lower()))
            is_plain = is_marked or not _opens(left, first)
            if is_plain or right.split()[0].lower() in VERBS:
                yield left, right, is_plain


def _certain(view: View, request: str) -> Parts | None:
    try:
        request = take_options(request, in_room=view.in_room)[0]
        return split(request, context_of(view, None, None))
    except ScheduleError:
        return None


def _shared_days(
    requests: Sequence[str], times: Sequence[str], index: int
) -> tuple[list[str], bool]:
    """Another request's time, if this one gives only a clock time and so may mean the same days.

    With it comes whether that is sure, which it is not if the days were said afterwards.
    """

    def has(at: int, *kinds: type) -> bool:
        return any(isinstance(clause, kinds) for clause in clauses_of(times[at]))

    if has(index, Dates, Every, Step, Offset, TimesPer):
        return [], True
    for other in (*reversed(range(index)), *range(index + 1, len(requests))):
        opens = requests[other].startswith(times[other].split(" ")[0])
        if has(other, TimesPer):  # How often another is taken says only that this is daily too.
            return ([] if has(other, Dates) else ["every day"]), False
        if has(other, Dates, Every) and (has(other, At) or (opens and other < index)):
            return [times[other]], other < index
    return [], True
