"""Commands that make, list and change jobs."""

import re
from dataclasses import replace

from tickler.actions import jobs, listing, quiet, topics, undo
from tickler.actions.desk import Desk, NotUnderstood, Receipt, Refusal
from tickler.actions.phrases import read_schedule, understanding
from tickler.chat.commands.grammar import Grammar
from tickler.domain.job import DeliveryMode, Job
from tickler.schedule import parse_duration, split_request

grammar = Grammar()

JOBS = r"(?:jobs|reminders|tasks)"
EVERYTHING = rf"(?:everything|all|all (?:of )?(?:my |the )?{JOBS}|(?:my )?{JOBS})"

_GAP = r"(?:\s+every\s+(?P<gap>[\w ]{1,24}?))?"
_LIMIT = r"(?:,?\s+(?:up\s+to|at\s+most|max)\s+(?P<{}>\d{{1,3}})\s+(?:more\s+)?times)?"
_SAYING = r"(?:I\s+(?:say|reply|text)\s+|(?:I|it)['’]?(?:m|s|\s+am|\s+is)\s+)"
_DONE = rf"(?:until|till?)\s+{_SAYING}?\W?done\W?"
_NAG = r"(?:keep\s+(?:at|on\s+at|reminding|nagging|bugging)\s+me|nag\s+me|repeat(?:\s+it)?)"
_JOIN = r"[,.;]?\s+(?:and\s+)?"
_UNTIL_DONE = re.compile(
    rf"{_JOIN}(?:{_NAG}{_GAP}{_LIMIT.format('early')}\s+)?{_DONE}{_LIMIT.format('late')}\W*$", re.I
)
_BY_DM = re.compile(rf"{_JOIN}(?:dm\s+me|by\s+dm|in\s+a\s+dm)\W*$", re.I)
_WITH_HERE = re.compile(rf"{_JOIN}with\s+@here\W*$", re.I)
_URGENT = re.compile(r"(?:,\s*(?:it['’]?s\s+)?urgent|\s+\(urgent\))\W*$", re.I)
_TAIL_SEARCHED = 200


@grammar.command(
    r"remind\s+(?:me|us)\b[\s,:]*(?P<request>.*)",
    r"set\s+a\s+reminder\b[\s,:]*(?:for\s+)?(?P<request>.*)",
    r"remind\s+(?P<request>(?:to|in|at|on|every|tomorrow|daily)\s.*)",
)
def remind(desk: Desk, request: str) -> Receipt:
    request, options = _take_options(desk, request.strip())
    if len(request) > jobs.MAX_PROMPT_LENGTH + _TAIL_SEARCHED:
        jobs.checked_prompt(request)
    user = desk.user
    with understanding():
        text, reading = split_request(request, user.zone, desk.request.said_at, region=user.region)
    return jobs.create(desk, text, reading, "reminder", options=options)


@grammar.command(
    rf"(?:list|ls|(?:(?:list|show)(?: me)?(?: all)? )?(?:my |the )?{JOBS})",
    rf"what(?:'s| is) scheduled|what {JOBS} do i have|what are my {JOBS}|list all",
)
def list_jobs(desk: Desk) -> Receipt:
    return listing.list_jobs(desk)


@grammar.command(r"(?:pause|disable) (?P<topic>.+?) (?P<until>(?:until|till|for) .+)")
def pause_until(desk: Desk, topic: str, until: str) -> Receipt:
    """A pause with an end is a mute, unless those words are part of the job's name."""
    if whole := topics.matching(desk.jobs(), f"{topic} {until}"):
        return jobs.pause(desk, whole)
    return quiet.mute(desk, named(desk, topic), until)


@grammar.command(r"(?:pause|disable)(?: (?P<topic>.+))?")
def pause(desk: Desk, topic: str | None) -> Receipt:
    return jobs.pause(desk, named(desk, topic) if topic else _the_only(desk, desk.jobs(), "pause"))


@grammar.command(r"(?:resume|unpause|enable)(?: (?P<topic>.+))?")
def resume(desk: Desk, topic: str | None) -> Receipt:
    paused = [job for job in desk.jobs() if job.status == "paused"]
    return jobs.resume(desk, named(desk, topic) if topic else _the_only(desk, paused, "resume"))


@grammar.command(r"(?:delete|remove|cancel) (?P<topic>.+)")
def delete(desk: Desk, topic: str) -> Receipt:
    found = named(desk, topic)
    means_several = re.search(rf"^(?:all|both|everything)\b|\b{JOBS}$", topic, re.I)
    return jobs.delete(desk, found if means_several else [topics.only(desk, found, "delete")])


@grammar.command(r"(?:move|reschedule) (?P<topic>.+?) to (?P<phrase>.+)")
def move(desk: Desk, topic: str, phrase: str) -> Receipt:
    job, reading = one(desk, topic, "move"), read_schedule(desk, phrase)
    if job.schedule.repeats and not reading.schedule.repeats:
        raise NotUnderstood(
            f"That job repeats ({job.schedule.describe()}). Give its whole new schedule, "
            f'such as "move {topic} to every day at 9am".'
        )
    return jobs.update(desk, job, reading=reading)


@grammar.command(r"(?:run|trigger) (?P<topic>.+?)(?: now)?")
def run_now(desk: Desk, topic: str) -> Receipt:
    return jobs.trigger(desk, one(desk, topic, "run"))


@grammar.command(r"preview (?P<topic>.+)")
def preview(desk: Desk, topic: str) -> Receipt:
    return jobs.trigger(desk, one(desk, topic, "preview"), preview=True)


@grammar.command(
    r"(?P<negation>not )?urgent (?P<topic>.+)",
    r"(?:mark|make) (?P<topic>.+?)(?: as)? (?P<negation>not )?urgent",
)
def mark_urgent(desk: Desk, topic: str, negation: str | None) -> Receipt:
    return jobs.update(desk, one(desk, topic, "urgent"), options=jobs.Options(urgent=not negation))


@grammar.command(r"(?:send|post) (?P<topic>.+?) (?:(?P<private>by dm|to me)|here|in the channel)")
def redirect(desk: Desk, topic: str, private: str | None) -> Receipt:
    job = one(desk, topic, "send")
    if not job.asked_in.shared:
        raise NotUnderstood("That job was made in a private chat, and is delivered there.")
    mode: DeliveryMode = "dm" if private else "channel"
    return jobs.update(desk, job, options=jobs.Options(delivery_mode=mode))


@grammar.command(r"(?:show )?history(?: (?:of |for )?(?P<topic>.+))?")
def history(desk: Desk, topic: str | None) -> Receipt:
    everything = desk.jobs(finished=True)
    found = topics.find(desk, topic, everything) if topic else everything
    return listing.history(desk, found[0]) if len(found) == 1 else listing.explain(desk, found)


@grammar.command(
    r"why(?: (?:didn'?t|did not|haven'?t) (?:i (?:get|got|receive)|you (?:send|remind me(?: to)?))"
    r"(?: (?:it|(?:my |the |a )?(?:reminders?|message)|(?P<topic>.+?)))?"
    r"(?: (?:today|yesterday|this morning|last night))?)?",
)
def why(desk: Desk, topic: str | None) -> Receipt:
    everything = desk.jobs(finished=True)
    return listing.explain(desk, topics.find(desk, topic, everything) if topic else everything)


@grammar.command(r"(?:show )?learnings (?:of |for )?(?P<topic>.+)")
def show_learnings(desk: Desk, topic: str) -> Receipt:
    return listing.learnings(desk, one(desk, topic, "learnings"))


@grammar.command(r"(?:clear|forget) (?:the )?learnings (?:of |for )?(?P<topic>.+)")
def clear_learnings(desk: Desk, topic: str) -> Receipt:
    return jobs.clear_learnings(desk, one(desk, topic, "clear learnings"))


grammar.command(r"undo(?: that| it)?")(undo.undo)


def named(desk: Desk, topic: str) -> list[Job]:
    if re.fullmatch(EVERYTHING, topic, re.I) and desk.jobs():
        return desk.jobs()
    if re.fullmatch(r"it|that|this|them|(?:that|this) one", topic, re.I):
        raise NotUnderstood('Which one? Give its name, or its id from "list".')
    return topics.find(desk, topic)


def one(desk: Desk, topic: str, verb: str) -> Job:
    return topics.only(desk, named(desk, topic), verb)


def _the_only(desk: Desk, candidates: list[Job], verb: str) -> list[Job]:
    if not candidates:
        raise Refusal(f"There is nothing to {verb}.")
    return [topics.only(desk, candidates, verb)]


def _take_options(desk: Desk, request: str) -> tuple[str, jobs.Options]:
    """Peel off the closing clauses that say how to deliver, and are no part of the text."""
    options = jobs.NO_OPTIONS
    while True:
        start = max(0, len(request) - _TAIL_SEARCHED)
        if tail := _UNTIL_DONE.search(request, start):
            with understanding():
                gap = parse_duration(tail["gap"]) if tail["gap"] else None
            limit = tail["early"] or tail["late"]
            repeats = int(limit) if limit else None
            options = replace(options, until_done=True, repeat_every=gap, repeat_limit=repeats)
        elif tail := _URGENT.search(request, start):
            options = replace(options, urgent=True)
        elif tail := _BY_DM.search(request, start):
            options = replace(options, delivery_mode="dm")
        elif desk.request.chat.shared and (tail := _WITH_HERE.search(request, start)):
            options = replace(options, notify_here=True)
        else:
            return request, options
        request = request[: tail.start()]
