"""Commands that mute and skip jobs, and set quiet hours."""

import re

from tickler.actions import deliveries, listing, parts, quiet, stretches, topics
from tickler.actions.desk import Desk, NotUnderstood, Receipt
from tickler.chat.commands.grammar import Grammar
from tickler.chat.commands.naming import (
    EVERYTHING,
    JOBS,
    THIS,
    is_everything,
    named,
    named_or_in_part,
    split,
)
from tickler.domain.job import Job
from tickler.schedule import ScheduleError, parse_hours

grammar = Grammar()

_LIMITS = r"(?:until|till?|through|from|between) .+"
_DAYS_AHEAD = r"(?:tomorrow|this weekend|next week(?:end)?|(?:on|over) .+)"
_SPAN = rf"(?:{_LIMITS}|for .+|today|tonight|this week|{_DAYS_AHEAD})"
_HUSH = r"(?:be quiet|quiet|shush|hush|shh+|silence|do not disturb|dnd)"
_NOTHING = rf"(?:nothing|no (?:more )?(?:messages|{JOBS}))"
_NIGHTLY = r"(?: (?:every (?:night|day)|at night))?"
_VEHICLE = r"(?:tram|bus|train|metro|subway|tube|ferry|plane|flight|shuttle|coach)"
_ALERTING = r"(?:alerting|reminding|telling|texting|messaging|bugging)"


@grammar.command(
    rf"(?:show|list)(?: me)?(?: my| the)? muted(?: {JOBS})?|muted|what(?:'s| is) muted"
)
def list_muted(desk: Desk) -> Receipt:
    return listing.list_jobs(desk, muted_only=True)


grammar.command(r"(?:show |what are )?(?:my )?quiet hours")(quiet.quiet_hours)


@grammar.command(
    r"(?:no(?: more)?|(?:turn|switch) off|clear|remove|delete|disable|end) (?:my )?quiet hours",
    r"(?:(?:turn|switch) )?(?:my )?quiet hours:? off",
)
def end_quiet_hours(desk: Desk) -> Receipt:
    return quiet.set_quiet_hours(desk, None)


@grammar.command(rf"(?:set )?(?:my )?quiet hours:?(?: are| to)? (?P<hours>.+?){_NIGHTLY}")
def set_quiet_hours(desk: Desk, hours: str) -> Receipt:
    return quiet.set_quiet_hours(desk, hours)


@grammar.statement(rf"{_NOTHING} (?P<limits>{_LIMITS}?){_NIGHTLY}")
def nothing_within(desk: Desk, limits: str) -> Receipt:
    """Two clock times are standing quiet hours. Anything else is one mute."""
    try:
        parse_hours(limits)
    except ScheduleError:
        return mute_everything(desk, limits)
    return quiet.set_quiet_hours(desk, limits)


@grammar.statement(
    rf"(?:i(?:'?m| am)(?: already| now)? )?on (?:the|my|a) (?P<topic>{_VEHICLE})(?: now| already)?"
    rf"(?:[,.]? (?:so )?(?:{_HUSH}|stop))?",
)
def on_board(desk: Desk, topic: str) -> Receipt:
    return quiet.mute(desk, topics.find(desk, topic), quiet.FOR_TODAY, topic)


@grammar.command(
    rf"(?:{_HUSH}|(?:mute|silence) {EVERYTHING})(?: (?P<until>{_SPAN}))?",
    rf"(?:(?:stop|pause) {EVERYTHING}|no (?:more )?{JOBS}) (?P<until>{_SPAN})",
)
def mute_everything(desk: Desk, until: str | None) -> Receipt:
    return quiet.mute_everything(desk, _stretch(until))


@grammar.command(
    rf"mute(?: {THIS})?(?: (?P<until>{_SPAN}))?",
    rf"(?:stop|pause|enough)(?: {THIS}| {_ALERTING} me)? (?P<until>{_SPAN})",
)
def mute_last(desk: Desk, until: str | None) -> Receipt:
    stretches.read_span(desk, _stretch(until))
    jobs = deliveries.last_delivered_jobs(desk, "mute")
    return quiet.mute(desk, jobs, _stretch(until))


@grammar.command(
    rf"stop {_ALERTING} me (?:about|of|to) (?P<rest>.+)", r"(?:mute|silence) (?P<rest>.+)"
)
@grammar.statement(
    rf"(?:no more|stop) (?P<rest>.+ {_SPAN})",
    # "No pills today" may as well be a complaint, and "no thanks for now" is no command at all.
    rf"no (?P<rest>.+ (?:{_LIMITS}|{_DAYS_AHEAD}|{JOBS} {_SPAN}))",
)
def mute(desk: Desk, rest: str) -> Receipt:
    topic, until = split_stretch(desk, rest)
    if not topic:
        return mute_last(desk, until)
    if is_everything(topic):
        return mute_everything(desk, until)
    return quiet.mute(desk, named(desk, topic), _stretch(until), topic)


@grammar.command(rf"stop(?: {THIS}| {EVERYTHING}| {_ALERTING} me)?")
def stop(desk: Desk) -> Receipt:
    raise NotUnderstood(
        'Nothing changed. For how long? Say "mute" for the last topic today, "quiet" for '
        'everything today, or "pause all" until further notice.'
    )


@grammar.command(r"un-?mute(?: (?P<topic>.+))?")
def unmute(desk: Desk, topic: str | None) -> Receipt:
    return quiet.unmute(desk, named(desk, topic) if topic else desk.jobs())


@grammar.command(r"un-?skip(?: (?P<topic>.+))?")
def unskip(desk: Desk, topic: str | None) -> Receipt:
    return quiet.unskip(desk, named(desk, topic) if topic else desk.jobs())


@grammar.command(rf"skip(?P<this> {THIS})?")
def skip_this(desk: Desk, this: str | None) -> Receipt:
    return deliveries.skip(desk, deliveries.last_delivered_jobs(desk, "skip"), only_this=bool(this))


@grammar.command(r"skip (?:the )?next(?: one| time| reminder)?")
def skip_next(desk: Desk) -> Receipt:
    return quiet.skip_next(desk, deliveries.last_delivered_jobs(desk, "skip"))


@grammar.command(r"skip (?:the )?next (?P<count>[1-9]\d?)(?: times| reminders)?")
def skip_several(desk: Desk, count: str) -> Receipt:
    return quiet.skip_several(desk, deliveries.last_delivered_jobs(desk, "skip"), int(count))


@grammar.command(r"skip (?:it )?(?P<rest>.+)")
def skip(desk: Desk, rest: str) -> Receipt:
    topic, days = split(desk, rest, lambda words: stretches.read_days(desk, words))
    topic, is_next = re.subn(r"^(?:the |my )?next ", "", topic, flags=re.I)
    if topic and not days and (job := _next_time_named(desk, topic)):
        return quiet.skip_next(desk, [job])
    jobs = named(desk, topic) if topic else deliveries.last_delivered_jobs(desk, "skip")
    if days:
        return quiet.skip_days(desk, jobs, days)
    return quiet.skip_next(desk, jobs) if is_next else deliveries.skip(desk, jobs)


def _next_time_named(desk: Desk, topic: str) -> Job | None:
    """The job that "the 8pm" is one time of, if that is the time to come next."""
    jobs = named_or_in_part(desk, topic)
    if len(jobs) > 1 or not parts.is_partial(jobs[0], topic):
        return None
    due = jobs[0].next_delivery()
    return jobs[0] if due and parts.includes(jobs[0], topic, due) else None


def split_stretch(desk: Desk, text: str) -> tuple[str, str]:
    """A topic, and how long it is to be silent."""
    return split(desk, text, lambda words: stretches.read_span(desk, _stretch(words)))


def _stretch(words: str | None) -> str:
    """Typed with no preposition, "tomorrow" is that day and "2h" is a length. Neither is an end."""
    if not words:
        return quiet.FOR_TODAY
    if re.fullmatch(rf"{_LIMITS}|(?:for|on|over|during) .+|today|tonight|this week", words, re.I):
        return words
    return f"for {words}" if stretches.is_length(words) else f"on {words}"
