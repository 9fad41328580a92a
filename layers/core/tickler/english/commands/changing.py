"""Commands that give a job a new time or new words."""

import re
from dataclasses import replace

from tickler.domain import intents
from tickler.domain.intents import Ask, Choice, EditJob, Intent, JobRef, Named, Scope
from tickler.domain.view import View
from tickler.english.amending import as_time, clauses_of
from tickler.english.commands.forms import Commands
from tickler.english.cron import is_cron
from tickler.english.grammar.clauses import At, Dates, PartOfDay
from tickler.english.job_names import (
    JOB_NOUN,
    THIS,
    is_filler,
    matching,
    mentions,
    part_named,
    reference,
)
from tickler.english.meaning.groups import recurs
from tickler.english.partial_schedules import comes_once_a_period, is_only_limits
from tickler.english.periods import is_length
from tickler.english.request.asides import SECOND_THOUGHT
from tickler.english.request.guess import guess
from tickler.english.rrule.text import is_rrule
from tickler.english.times import parse_duration
from tickler.english.word_patterns import Patterns, Sentence
from tickler.recurrence.formatting import quote

commands = Commands()

_VERB = r"(?:move|reschedule|change)"
_TEXT = r"(?:text|wording|name|message|title|label)"
_ITS_TIME = re.compile(
    r"^(?:the )?(?:\w+ )?(?:time|date|day) (?:of|for|on) |(?<=\w) (?:time|date)(?= (?:to|from) )",
    re.I,
)
_INSTEAD = re.compile(r",? (?:instead(?: of (?P<old>.+))?|(?:rather than|not) (?P<was>.+))$", re.I)
_THIS_ONCE = re.compile(
    r",? (?:(?:just|only) (?:for )?"
    r"(?:(?:this|the|that) (?:once|time|(?:one )?day|one)"
    r"|(?P<day>today|tonight|tomorrow|this week))"
    r"|(?:for )?(?P<alone>today|tonight|tomorrow|this week) only"
    r"|(?:for )?this (?:once|time)(?: only)?)$",
    re.I,
)
_LATER_TODAY = re.compile(
    r"^(?!.*\b(?:every|each|daily|from|start\w*|until|once)\b)"
    r".*\b(?:today|tonight|this (?:even|aftern))",
    re.I,
)
_NEXT_ONE = re.compile(r"(?:just |only )?(?:the |my )?next (?!week|month|\w+day)", re.I)
_FOR_GOOD = re.compile(r"\b(?:from now on|going forward|for good|permanently)$", re.I)
_JUST_THIS_WEEK = re.compile(r"(?:not every week,? )?(?:just|only) this week|this week only", re.I)
_WAY = re.compile(r"^(?:back|forward|up) | (?:back|forward|ahead)(?= (?:to|until) )", re.I)
_TO_FROM = re.compile(r"(?P<name>.+) to (?!.*(?:every|each|ly\b))(?P<new>.+) from (?P<old>.+)")
_SMOOTHING = re.compile(
    r"\b(?:(?:at )?the )?same time(?: on)?"
    r"|^(?:go off|be|come|due|ring|occur|repeat|remind me)\b"
    r"|\b(?:from now on|going forward|for good|permanently)$|\bfor (?=today|tomorrow)",
    re.I,
)
_LINKS = Patterns("to|2|until|till|for\nso it|that_it occurs|comes|is|goes_off|repeats")
_SHIFT = re.compile(
    r"(?P<name>.*?) ?(?P<way>\b(?:back|forward|up|ahead|later|earlier) )?(?P<by>by |to (?:be )?)?"
    r"(?P<length>(?:\d|an? |half |one |two |three |five |ten |fifteen |twenty |thirty )[\w .]*?)"
    r"(?P<after> (?:later|earlier|back|forward|sooner))?",
    re.I,
)
_SOONER = ("forward", "up", "ahead", "earlier", "sooner")
_CORRECTING = Patterns("it|its|that|thats should_be|was|is?\nremind me\nlets|can_we|do")


@commands.reads(
    rf"{_VERB} (?:the )?{_TEXT} (?:of|for|on) (?P<name>.+?) to:? (?P<text>.+)",
    rf"{_VERB} (?P<name>.+?)(?: {_TEXT} to| to (?:say|read)| so (?:that )?it says):? (?P<text>.+)",
    r"rename (?P<name>.+?) (?:to|as):? (?P<text>.+)",
    r"(?:make|have) (?P<name>.+?) say:? (?P<text>.+)",
    rf"(?:no,? )?(?P<name>{THIS}) should say:? (?P<text>.+)",
    r"(?:no,? )?(?:just )?call (?P<name>it) (?!off$|a day$|quits$)(?P<text>.+)",
)
def reword(view: View, name: str, text: str) -> Intent:
    job = Scope.THIS if name.lower() == "the" else reference(name)
    return EditJob(job, prompt=text.strip("\"“”'"))


@commands.reads(
    r"add (?P<words>.+?) (?:on ?)?to (?P<name>.+)",
    rf"{_VERB} (?P<name>.+?) to (?:also )?(?:add|include) (?P<words>.+)",
)
def add_words(view: View, words: str, name: str) -> Intent | None:
    if is_length(words):
        return _shift("delay", f"{name} by {words}")
    if re.fullmatch(THIS, name, re.I):
        return intents.EditWords(Scope.THIS, add=words)
    is_job = re.search(rf"\b(?:{JOB_NOUN}|list)\b(?! list)", name, re.I)
    jobs = matching(view, view.jobs(), name) if is_job and not re.search(JOB_NOUN, words) else []
    return intents.EditWords(reference(name), add=words) if jobs else None


@commands.reads(
    r"(?:extend|continue) (?P<name>.+?) (?:by |for )?(?:another )?(?P<length>\w+ (?:more )?\w+)",
    r"(?P<name>.+?),? (?:for )?(?P<length>\w+ more (?:day|week)s?)",
)
def extend(view: View, name: str, length: str) -> Intent | None:
    is_job = re.fullmatch(THIS, name, re.I) or matching(view, view.jobs(), name)
    return (
        EditJob(reference(name), when=f"{length} longer") if is_job and is_length(length) else None
    )


@commands.reads(
    rf"(?:(?:{_VERB}|extend|continue|keep) )?(?P<name>.+?)"
    r" (?:(?:to (?:go|run|last) )?(?:until|till?|through)|to end(?: on)?) (?P<end>.+)"
)
def end_on(view: View, name: str, end: str) -> Intent | None:
    """Of a series, "until" gives its end and not its time."""
    jobs = matching(view, view.jobs(), name) if is_only_limits(f"until {end}") else []
    is_series = jobs and all(job.schedule.rules for job in jobs) and not is_filler(name)
    return EditJob(reference(name), when=f"until {end}") if is_series else None


@commands.reads(
    r"(?P<name>.+?) (?:(?:has |have )?(?:been|was|got|is) )?"
    r"(?:moved|changed|rescheduled|pushed|postponed) (?P<rest>to .+)"
)
def has_moved(view: View, name: str, rest: str) -> Intent | None:
    is_job = matching(view, view.jobs(), name) and not is_filler(name)
    return move(view, "move", f"{name} {rest}") if is_job else None


@commands.reads(
    r"keep (?:on )?(?:reminding|bugging|nagging|at) me(?: (?:about|of|to))?(?: (?P<name>.+?))??"
    r"(?: every (?P<gap>.+?))? (?:until|till?) i\b.*",
    r"if i (?:don'?t|do not) (?:answer|reply(?: to)?|confirm)(?: (?P<name>.+?))??,?"
    r" (?:remind|nag|text) me(?: again)?(?: every (?P<gap>.+))?",
)
def keep_at(view: View, name: str | None, gap: str | None) -> Intent | None:
    if (name and not matching(view, view.jobs(), name)) or (gap and not is_length(gap)):
        return None
    options = intents.Options(until_done=True, repeat_every=parse_duration(gap) if gap else None)
    return EditJob(reference(name or "it"), options=options)


@commands.reads(
    rf"(?P<verb>{_VERB}|delay|bring) (?P<rest>.+)", rf"(?P<verb>make) (?P<rest>{THIS} .+)"
)
def move(view: View, verb: str, rest: str) -> Intent | None:
    if (once := _THIS_ONCE.search(rest)) or (once := _NEXT_ONE.match(rest)):
        moved = _move(view, verb, f"{rest[: once.start()]} {rest[once.end() :]}".strip())
        only = next(filter(None, once.groupdict().values()), "once") if once.start() else "next"
        return replace(moved, only=only) if isinstance(moved, EditJob) and moved.when else None
    moved = _move(view, verb, rest)
    return (
        _once_or_always(view, moved, rest) if isinstance(moved, EditJob) and moved.when else moved
    )


def _move(view: View, verb: str, rest: str) -> Intent | None:
    verb, old = verb.lower(), ""
    if instead := _INSTEAD.search(rest):
        rest, old = rest[: instead.start()], instead["old"] or instead["was"] or ""
    rest = _ITS_TIME.sub("", rest)
    if shifted := _shift(verb, rest):
        return shifted
    rest = _WAY.sub("", rest)
    if (turned := _TO_FROM.fullmatch(rest)) and as_time(turned["new"]) and as_time(turned["old"]):
        rest = turned.expand(r"\g<name> from \g<old> to \g<new>")
    if verb == "bring":
        return None
    sentence = Sentence(rest)
    links = list(_LINKS.find(sentence))
    # "For Friday to Monday" names the job by the first day, so "to" is looked for first.
    links.sort(key=lambda link: sentence.word(link[0]) == "for")
    for start, end in (*links, *((at, at) for at in range(1, len(sentence)))):
        if start == end and links and sentence.word(start - 1) == "from":
            break
        is_pronoun = start == end and sentence.words[start:] == ["one"]
        if not is_pronoun and (when := _new_time(sentence.after(end))):
            name = sentence.before(start).strip(" ,")
            if start < end or "to" not in sentence.words[:start] or re.search(JOB_NOUN, name):
                return EditJob(_named(name, old), when=when)
    return _without_time(view, verb, sentence)


@commands.reads(
    r"(?:do|send(?: me)?) (?P<name>.+?) at "
    r"(?P<rest>.+ (?:instead|just|only|from now on|going forward)\b.*)"
)
def do_at(view: View, name: str, rest: str) -> Intent | None:
    """As in "can you do my pills at 10 instead, just for today"."""
    return move(view, "move", f"{name} to {rest}") if matching(view, view.jobs(), name) else None


@commands.reads(r"make (?P<rest>.+)")
def make_it(view: View, rest: str) -> Intent | None:
    """As in "make the evening pills 6:30", of a job that is set. "Make the beds at 9" is not."""
    is_errand = re.search(r" (?:at|on|by|every) ", rest, re.I) and not _FOR_GOOD.search(rest)
    moved = None if is_errand else move(view, "make", rest)
    named = moved.job if isinstance(moved, EditJob) and moved.when else None
    jobs = matching(view, view.jobs(), named.words) if isinstance(named, Named) else []
    return moved if jobs and not any(mentions(job.name, "make") for job in jobs) else None


@commands.reads(r"remind me (?:about|of|to) (?P<rest>.+ instead\b.*)")
def move_instead(view: View, rest: str) -> Intent | None:
    instead = _INSTEAD.search(_THIS_ONCE.sub("", rest))
    is_of_time = instead and (not instead["old"] or as_time(instead["old"]))
    moved = move(view, "move", rest) if is_of_time else None
    return moved if isinstance(moved, EditJob) and moved.when else None


@commands.reads(r"(?P<words>.+)", statement=True)
def correct_time(view: View, words: str) -> Intent | None:
    """As in "no, Thursday" and "sorry, I meant 6"."""
    sentence = Sentence(words)
    start = SECOND_THOUGHT.skip(sentence)
    if instead := _INSTEAD.search(words):
        sentence = Sentence(words[: instead.start()])
    is_marked = start or instead or "*" in words
    when = _new_time(sentence.after(_CORRECTING.skip(sentence, start))) if is_marked else None
    moved = EditJob(Scope.JUST_TIMED, when=when)
    if when and instead and not start:
        return intents.Snooze(None, when, only_after_delivery=True, otherwise=moved)
    return moved if when else None


def _once_or_always(view: View, moved: EditJob, said: str) -> Intent:
    """Of a weekly job, "move the bins to Friday" may be for this week or for every week."""
    days = [each for each in clauses_of(moved.when or "") if not isinstance(each, At | PartOfDay)]
    day = days[0] if len(days) == 1 and isinstance(days[0], Dates) and not recurs(days[0]) else None
    is_bare_day = day is not None and day.filled() in ({"weekdays"}, {"month_days"})
    words = moved.job.words if isinstance(moved.job, Named) else ""
    jobs = matching(view, view.jobs(), words) if words else []
    if len(jobs) != 1 or _FOR_GOOD.search(said) or part_named(view, jobs[0], words):
        return moved
    if jobs[0].schedule.rules and _LATER_TODAY.search(moved.when or ""):
        # Nobody ends a series with "move it to 9 tonight".
        return replace(
            moved, only="today" if matching(view, jobs, f"{jobs[0].id} today") else "once"
        )
    once = Choice("This once", (replace(moved, only="once"),), "just only one time week month")
    if jobs[0].schedule.rules and day is not None and not is_bare_day:
        ending = Choice("End the series", (moved,), "stop for good")
        return Ask("Just this once, or end the series?", (once, ending))
    if not (is_bare_day and comes_once_a_period(jobs[0].schedule)):
        return moved
    always = Choice("For good", (moved,), "always every each forever permanently from now on")
    return Ask("Just this once, or for good?", (once, always))


def _new_time(words: str) -> str | None:
    words = re.sub(r"^start (?=at\b|\d)", "", words.strip(), flags=re.I)
    words = " ".join(_SMOOTHING.sub("", words.strip(" ,:*")).split())
    if _JUST_THIS_WEEK.fullmatch(words):
        return "until Sunday"
    if not words or is_cron(words) or is_rrule(words) or _is_limit(words):
        return words or None
    return words if as_time(words) else None


def _is_limit(words: str) -> bool:
    return is_only_limits(words) and not words.lower().startswith("from")


def _named(name: str, old_time: str) -> JobRef:
    described, link, former = f" {name}".rpartition(" from ")
    if link and (time := as_time(former)):
        name = f"{described} {time}".strip() if described else ""
    is_dated = old_time and not old_time.isdigit() and as_time(old_time)
    if not name.strip() or re.match(rf"{THIS}(?: at |$)", name, re.I):
        return Scope.THIS
    return reference(f"{name} {old_time}" if is_dated else name)


def _shift(verb: str, rest: str) -> Intent | None:
    """As in "move it an hour later", "push the dentist back a week" and "delay pills by 10 min"."""
    rest = re.sub(r"^(back|forward) (.+?) (?=by |\d|an? |half )", r"\2 \1 ", rest, flags=re.I)
    found = _SHIFT.fullmatch(rest)
    if found is None or not is_length(found["length"]):
        return None
    way = (found["way"] or found["after"] or "").strip().lower()
    is_target = (found["by"] or "").startswith("to") or found["name"].endswith((" in", " every"))
    if not way and (is_target or not (found["by"] or verb == "delay")):
        return None
    job = _named(found["name"].removesuffix(" for"), "")
    moved = EditJob(job, when=f"{found['length']} {'earlier' if way in _SOONER else 'later'}")
    if job is Scope.THIS and way not in _SOONER:
        return intents.Snooze(None, found["length"], only_after_delivery=True, otherwise=moved)
    return moved


def _without_time(view: View, verb: str, sentence: Sentence) -> Intent | None:
    """A change to something that is not read as a time: new words, a slip, or nothing yet."""
    whole = re.sub(r" (?:time|date)$", "", sentence.text, flags=re.I)
    if re.fullmatch(THIS, whole, re.I) or matching(view, view.jobs(), whole):
        return Ask("To when?", blank="when", partial=EditJob(reference(whole)), is_doubt=True)
    links = [at for at, word in enumerate(sentence.words) if word == "to" and at]
    known = [at for at in links if matching(view, view.jobs(), sentence.before(at))]
    if not links or verb == "make":
        return None if verb == "make" else EditJob(reference(whole))
    at = (known[-1:] or links)[0]
    job, words = reference(sentence.before(at).strip()), sentence.after(at + 1).strip()
    if verb != "change" or not known or guess(words).when or words[:1].isdigit():
        return EditJob(job, when=words)
    yes = Choice("Yes", (EditJob(job, prompt=words),))
    question = f'Change its text to {quote(words)}? Say "yes", or give a new time.'
    return Ask(question, (yes,), "when", EditJob(job), is_doubt=True)
