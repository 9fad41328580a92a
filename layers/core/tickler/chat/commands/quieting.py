"""Commands that mute and skip jobs, and set quiet hours."""

import re

from tickler.actions import deliveries, listing, parts, quiet, stretches, topics
from tickler.actions.context import ActionContext, Receipt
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
from tickler.english.times import parse_hours
from tickler.recurrence.errors import ScheduleError
from tickler.refusal import NotUnderstood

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
def list_muted(ctx: ActionContext) -> Receipt:
    return listing.list_jobs(ctx, muted_only=True)


grammar.command(r"(?:show |what are )?(?:my )?quiet hours")(quiet.quiet_hours)


@grammar.command(
    r"(?:no(?: more)?|(?:turn|switch) off|clear|remove|delete|disable|end) (?:my )?quiet hours",
    r"(?:(?:turn|switch) )?(?:my )?quiet hours:? off",
)
def end_quiet_hours(ctx: ActionContext) -> Receipt:
    return quiet.set_quiet_hours(ctx, None)


@grammar.command(rf"(?:set )?(?:my )?quiet hours:?(?: are| to)? (?P<hours>.+?){_NIGHTLY}")
def set_quiet_hours(ctx: ActionContext, hours: str) -> Receipt:
    return quiet.set_quiet_hours(ctx, hours)


@grammar.statement(rf"{_NOTHING} (?P<limits>{_LIMITS}?){_NIGHTLY}")
def nothing_within(ctx: ActionContext, limits: str) -> Receipt:
    """Two clock times are standing quiet hours. Anything else is one mute."""
    try:
        parse_hours(limits)
    except ScheduleError:
        return mute_everything(ctx, limits)
    return quiet.set_quiet_hours(ctx, limits)


@grammar.statement(
    rf"(?:i(?:'?m| am)(?: already| now)? )?on (?:the|my|a) (?P<topic>{_VEHICLE})(?: now| already)?"
    rf"(?:[,.]? (?:so )?(?:{_HUSH}|stop))?",
)
def on_board(ctx: ActionContext, topic: str) -> Receipt:
    return quiet.mute(ctx, topics.find(ctx, topic), quiet.FOR_TODAY, topic)


@grammar.command(
    rf"(?:{_HUSH}|(?:mute|silence) {EVERYTHING})(?: (?P<until>{_SPAN}))?",
    rf"(?:(?:stop|pause) {EVERYTHING}|no (?:more )?{JOBS}) (?P<until>{_SPAN})",
)
def mute_everything(ctx: ActionContext, until: str | None) -> Receipt:
    return quiet.mute_everything(ctx, _stretch(until))


@grammar.command(
    rf"mute(?: {THIS})?(?: (?P<until>{_SPAN}))?",
    rf"(?:stop|pause|enough)(?: {THIS}| {_ALERTING} me)? (?P<until>{_SPAN})",
)
def mute_last(ctx: ActionContext, until: str | None) -> Receipt:
    stretches.read_span(ctx, _stretch(until))
    jobs = deliveries.last_delivered_jobs(ctx, "mute")
    return quiet.mute(ctx, jobs, _stretch(until))


@grammar.command(
    rf"stop {_ALERTING} me (?:about|of|to) (?P<rest>.+)", r"(?:mute|silence) (?P<rest>.+)"
)
@grammar.statement(
    rf"(?:no more|stop) (?P<rest>.+ {_SPAN})",
    # "No pills today" may as well be a complaint, and "no thanks for now" is no command at all.
    rf"no (?P<rest>.+ (?:{_LIMITS}|{_DAYS_AHEAD}|{JOBS} {_SPAN}))",
)
def mute(ctx: ActionContext, rest: str) -> Receipt:
    topic, until = split_stretch(ctx, rest)
    if not topic:
        return mute_last(ctx, until)
    if is_everything(topic):
        return mute_everything(ctx, until)
    return quiet.mute(ctx, named(ctx, topic), _stretch(until), topic)


@grammar.command(rf"stop(?: {THIS}| {EVERYTHING}| {_ALERTING} me)?")
def stop(ctx: ActionContext) -> Receipt:
    raise NotUnderstood(
        'Nothing changed. For how long? Say "mute" for the last topic today, "quiet" for '
        'everything today, or "pause all" until further notice.'
    )


@grammar.command(r"un-?mute(?: (?P<topic>.+))?")
def unmute(ctx: ActionContext, topic: str | None) -> Receipt:
    return quiet.unmute(ctx, named(ctx, topic) if topic else ctx.jobs())


@grammar.command(r"un-?skip(?: (?P<topic>.+))?")
def unskip(ctx: ActionContext, topic: str | None) -> Receipt:
    return quiet.unskip(ctx, named(ctx, topic) if topic else ctx.jobs())


@grammar.command(rf"skip(?P<this> {THIS})?")
def skip_this(ctx: ActionContext, this: str | None) -> Receipt:
    return deliveries.skip(ctx, deliveries.last_delivered_jobs(ctx, "skip"), only_this=bool(this))


@grammar.command(r"skip (?:the )?next(?: one| time| reminder)?")
def skip_next(ctx: ActionContext) -> Receipt:
    return quiet.skip_next(ctx, deliveries.last_delivered_jobs(ctx, "skip"))


@grammar.command(r"skip (?:the )?next (?P<count>[1-9]\d?)(?: times| reminders)?")
def skip_several(ctx: ActionContext, count: str) -> Receipt:
    return quiet.skip_several(ctx, deliveries.last_delivered_jobs(ctx, "skip"), int(count))


@grammar.command(r"skip (?:it )?(?P<rest>.+)")
def skip(ctx: ActionContext, rest: str) -> Receipt:
    topic, days = split(ctx, rest, lambda words: stretches.read_days(ctx, words))
    topic, is_next = re.subn(r"^(?:the |my )?next ", "", topic, flags=re.I)
    if topic and not days and (job := _next_time_named(ctx, topic)):
        return quiet.skip_next(ctx, [job])
    jobs = named(ctx, topic) if topic else deliveries.last_delivered_jobs(ctx, "skip")
    if days:
        return quiet.skip_days(ctx, jobs, days)
    return quiet.skip_next(ctx, jobs) if is_next else deliveries.skip(ctx, jobs)


def _next_time_named(ctx: ActionContext, topic: str) -> Job | None:
    """The job that "the 8pm" is one time of, if that is the time to come next."""
    jobs = named_or_in_part(ctx, topic)
    if len(jobs) > 1 or not parts.is_partial(jobs[0], topic):
        return None
    due = jobs[0].next_delivery()
    return jobs[0] if due and parts.includes(jobs[0], topic, due) else None


def split_stretch(ctx: ActionContext, text: str) -> tuple[str, str]:
    """A topic, and how long it is to be silent."""
    return split(ctx, text, lambda words: stretches.read_span(ctx, _stretch(words)))


def _stretch(words: str | None) -> str:
    """Typed with no preposition, "tomorrow" is that day and "2h" is a length. Neither is an end."""
    if not words:
        return quiet.FOR_TODAY
    if re.fullmatch(rf"{_LIMITS}|(?:for|on|over|during) .+|today|tonight|this week", words, re.I):
        return words
    return f"for {words}" if stretches.is_length(words) else f"on {words}"
