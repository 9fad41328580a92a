"""Commands that mute and skip jobs, and set quiet hours."""

import re

from tickler.domain import intents
from tickler.domain.intents import Intent, Named, Scope
from tickler.domain.view import View
from tickler.english.commands.forms import Commands
from tickler.english.commands.topics import if_named, split_topic
from tickler.english.job_names import EVERYTHING, JOBS, THIS, is_filler, reference
from tickler.english.periods import is_length, read_days, read_period
from tickler.english.request.guess import guess
from tickler.english.times import parse_hours
from tickler.recurrence.errors import ScheduleError
from tickler.refusal import NotUnderstood

commands = Commands()

_LIMITS = r"(?:until|till?|through|from|between) .+"
_DAYS_AHEAD = r"(?:tomorrow|this weekend|next week(?:end)?|(?:on|over) .+)"
_SPAN = rf"(?:{_LIMITS}|for .+|today|tonight|this week|{_DAYS_AHEAD})"
_HUSH = r"(?:be quiet|quiet|shush|hush|shh+|silence|do not disturb|dnd)"
_NOTHING = rf"(?:nothing|no (?:more )?(?:messages|{JOBS}))"
_NIGHTLY = r"(?: (?:every (?:night|day)|at night))?"
_VEHICLE = r"(?:tram|bus|train|metro|subway|tube|ferry|plane|flight|shuttle|coach)"
_ALERTING = r"(?:alerting|reminding|telling|texting|messaging|bugging)"

commands.means(
    intents.ListJobs(muted_only=True),
    rf"(?:show|list)(?: me)?(?: my| the)? muted(?: {JOBS})?|muted|what(?:'s| is) muted",
)
commands.means(intents.ShowQuietHours(), r"(?:show |what are )?(?:my )?quiet hours")
commands.means(
    intents.SetQuietHours(None),
    r"(?:no(?: more)?|(?:turn|switch) off|clear|remove|delete|disable|end) (?:my )?quiet hours",
    r"(?:(?:turn|switch) )?(?:my )?quiet hours:? off",
)
commands.means(intents.Skip(None), r"skip")
commands.means(intents.Skip(None, only_current=True), rf"skip {THIS}")
commands.means(intents.Skip(None, count=1), r"skip (?:the )?next(?: one| time| reminder)?")


@commands.reads(rf"(?:set )?(?:my )?quiet hours:?(?: are| to)? (?P<hours>.+?){_NIGHTLY}")
def set_quiet_hours(view: View, hours: str) -> Intent:
    return intents.SetQuietHours(hours)


@commands.reads(
    r"(?:(?:i )?(?:don'?t|do not) (?:(?:want|wish) to be )?(?:disturb|text|message|bother|wake)\w*"
    rf"(?: me)?) (?P<limits>{_LIMITS}?){_NIGHTLY}"
)
@commands.reads(rf"{_NOTHING} (?P<limits>{_LIMITS}?){_NIGHTLY}", statement=True)
def nothing_within(view: View, limits: str) -> Intent:
    """Standing quiet hours if it gives two clock times, and otherwise one mute."""
    try:
        parse_hours(limits)
    except ScheduleError:
        return mute_everything(view, limits)
    return intents.SetQuietHours(limits)


@commands.reads(
    rf"(?:i(?:'?m| am)(?: already| now)? )?on (?:the|my|a) (?P<topic>{_VEHICLE})(?: now| already)?"
    rf"(?:[,.]? (?:so )?(?:{_HUSH}|stop))?",
    statement=True,
)
def on_board(view: View, topic: str) -> Intent:
    return intents.Mute(Named(topic), series_only=True)


@commands.reads(
    rf"(?:{_HUSH}|(?:mute|silence) {EVERYTHING})(?: (?P<until>{_SPAN}))?",
    rf"(?:(?:stop|pause) {EVERYTHING}|no (?:more )?{JOBS}) (?P<until>{_SPAN})",
)
def mute_everything(view: View, until: str | None) -> Intent:
    return intents.Mute(Scope.ALL, _period(until))


@commands.reads(
    rf"mute(?: {THIS})?(?: (?P<until>{_SPAN}))?",
    rf"(?:stop|pause|enough)(?: {THIS}| {_ALERTING} me)? (?P<until>{_SPAN})",
)
def mute_last(view: View, until: str | None) -> Intent:
    return intents.Mute(None, _period(until))


@commands.reads(r"(?:mute|silence) (?P<rest>.+)")
@commands.reads(
    rf"no more (?P<rest>.+ {_SPAN})",
    # "No pills today" may as well be a complaint, and "no thanks for now" is no command at all.
    rf"no (?P<rest>.+ (?:{_LIMITS}|{_DAYS_AHEAD}|{JOBS} {_SPAN}))",
    statement=True,
)
def mute(view: View, rest: str) -> intents.Mute:
    topic, until = split_topic(
        view, rest, lambda words: read_period(view, _with_preposition(words))
    )
    return intents.Mute(if_named(topic), _period(until))


@commands.reads(rf"stop(?: {THIS}| {EVERYTHING}| {_ALERTING} me)?")
def stop(view: View) -> Intent:
    raise NotUnderstood(
        'Nothing changed. For how long? Say "mute" for the last topic today, "quiet" for '
        'everything today, or "pause all" until further notice.'
    )


@commands.reads(
    rf"stop (?!{_ALERTING} me )(?P<rest>.+?)"
    r"(?P<for_good> (?:any ?more|for good|forever|permanently))?"
)
def stop_named(view: View, rest: str, for_good: str | None) -> Intent | None:
    """With a period it is a mute, though "turn off Friday's alarm" names a job by its day."""
    if re.fullmatch(r"for .+|by .+|at .+", rest, re.I):
        return None  # "Stop for milk".
    if for_good:
        return intents.DeleteJobs(reference(rest))
    muting = mute(view, rest)
    named = muting.jobs.words if isinstance(muting.jobs, Named) else ""
    is_limit = muting.period and re.fullmatch(_LIMITS, muting.period, re.I)
    if muting.period and (is_limit or not (named and is_filler(named))):
        return muting
    return intents.StopJobs(reference(rest))


@commands.reads(
    r"(?P<reason>.+?),? so (?:please |can you )?(?:mute|pause|skip|silence|stop|no) (?P<topic>.+)"
)
def mute_while(view: View, reason: str, topic: str) -> Intent | None:
    """As in "I'm off work next week so mute the tram", where the period is in the reason."""
    muting, when = mute(view, topic), guess(reason).when
    if muting.period or not when:
        return muting if muting.period else None
    return intents.Mute(muting.jobs, _period(when))


@commands.reads(r"un-?mute(?: (?P<topic>.+))?")
def unmute(view: View, topic: str | None) -> Intent:
    return intents.Unmute(if_named(topic))


@commands.reads(r"un-?skip(?: (?P<topic>.+))?")
def unskip(view: View, topic: str | None) -> Intent:
    return intents.Unskip(if_named(topic))


@commands.reads(r"skip (?:the )?next (?P<count>[1-9]\d?)(?: times| reminders)?")
def skip_several(view: View, count: str) -> Intent:
    return intents.Skip(None, count=int(count))


@commands.reads(r"skip (?:it )?(?P<rest>.+)")
def skip(view: View, rest: str) -> Intent:
    topic, days = split_topic(view, rest, lambda words: read_days(view, words))
    topic, is_next = re.subn(r"^(?:the |my )?next ", "", topic, flags=re.I)
    return intents.Skip(if_named(topic), days or None, count=1 if is_next and not days else None)


def _period(words: str | None) -> str | None:
    return _with_preposition(words) if words else None


def _with_preposition(words: str) -> str:
    """The period with its preposition. Typed bare, "tomorrow" is that day and "2h" a length."""
    if re.fullmatch(rf"{_LIMITS}|(?:for|on|over|during) .+|today|tonight|this week", words, re.I):
        return words
    return f"for {words}" if is_length(words) else f"on {words}"
