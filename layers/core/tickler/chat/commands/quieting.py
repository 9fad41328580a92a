"""Commands that silence jobs and answer deliveries."""

import re
from collections.abc import Callable, Iterator

from tickler.actions import deliveries, listing, quiet, topics
from tickler.actions.desk import Desk, NotUnderstood, Receipt
from tickler.actions.phrases import read_moment
from tickler.chat.commands.grammar import Grammar
from tickler.chat.commands.scheduling import EVERYTHING, JOBS, named

grammar = Grammar()

_SPAN = r"(?:(?:until|till?|for|from|between|over) .+|today|tonight|this week(?:end)?)"
_HUSH = r"(?:be quiet|quiet|shush|hush|shh+|silence|do not disturb|dnd)"
_VEHICLE = r"(?:tram|bus|train|metro|subway|tube|ferry|plane|flight|shuttle|coach)"
_THIS = r"(?:it|this|that|these|them|(?:this|that) one)"


@grammar.command(
    rf"(?:show|list)(?: me)?(?: my| the)? muted(?: {JOBS})?|muted|what(?:'s| is) muted"
)
def list_muted(desk: Desk) -> Receipt:
    return listing.list_jobs(desk, muted_only=True)


@grammar.command(r"(?:no |(?:turn|switch) off |clear |remove )quiet hours|quiet hours off")
def end_quiet_hours(desk: Desk) -> Receipt:
    return quiet.set_quiet_hours(desk, None)


@grammar.command(
    r"(?:set )?(?:my )?quiet hours:?(?: are| to(?= .+ to ))? (?P<hours>.+)",
    rf"(?:nothing|no (?:messages|{JOBS})) (?P<hours>(?:between|from) \d[^/]*\d ?(?:[ap]m)?)",
    rf"(?:nothing|no (?:messages|{JOBS})) (?P<hours>between .+)",
)
def set_quiet_hours(desk: Desk, hours: str) -> Receipt:
    return quiet.set_quiet_hours(desk, hours)


@grammar.command(
    rf"i(?:'?m| am)(?: already| now)? on (?:the|my|a) (?P<topic>{_VEHICLE})(?: now| already)?"
    rf"(?:[,.]? (?:so )?(?:{_HUSH}|stop))?",
)
def on_board(desk: Desk, topic: str) -> Receipt:
    return quiet.mute(desk, topics.find(desk, topic), quiet.FOR_TODAY, topic.lower())


@grammar.command(
    rf"(?:{_HUSH}|(?:mute|silence|stop|pause) {EVERYTHING}(?= )|mute {EVERYTHING})"
    rf"(?: (?P<until>{_SPAN}))?",
    rf"(?:nothing|no (?:messages|{JOBS})) (?P<until>{_SPAN})",
)
def mute_everything(desk: Desk, until: str | None) -> Receipt:
    return quiet.mute_everything(desk, until or quiet.FOR_TODAY)


@grammar.command(
    rf"mute(?: {_THIS})?(?: (?P<until>{_SPAN}))?",
    rf"(?:stop|enough|no more)(?: {_THIS})? (?P<until>{_SPAN})",
)
def mute_last(desk: Desk, until: str | None) -> Receipt:
    jobs = deliveries.last_delivered_jobs(desk, "mute")
    return quiet.mute(desk, jobs, until or quiet.FOR_TODAY, topics.shared_word(jobs))


@grammar.command(
    r"stop (?:alerting|reminding|telling|texting|messaging|bugging) me (?:about|of) (?P<rest>.+)",
    r"(?:mute|silence) (?P<rest>.+)",
    rf"(?:no more|no|stop) (?P<rest>.+ {_SPAN})",
)
def mute(desk: Desk, rest: str) -> Receipt:
    topic, until = _split(desk, rest, lambda words: quiet.read_span(desk, words))
    return quiet.mute(
        desk, topics.find(desk, topic or rest), until or quiet.FOR_TODAY, topic or rest
    )


@grammar.command(r"unmute(?: (?P<topic>.+))?")
def unmute(desk: Desk, topic: str | None) -> Receipt:
    return quiet.unmute(desk, named(desk, topic) if topic else desk.jobs())


@grammar.command(rf"skip(?: {_THIS}| (?:the )?next(?: one| time)?)?")
def skip_next(desk: Desk) -> Receipt:
    return quiet.skip_next(desk, deliveries.last_delivered_jobs(desk, "skip"))


@grammar.command(r"skip (?P<rest>.+)")
def skip(desk: Desk, rest: str) -> Receipt:
    topic, days = _split(desk, rest, lambda words: quiet.read_days(desk, words))
    if topic is None:
        jobs = deliveries.last_delivered_jobs(desk, "skip")
    else:
        jobs = named(desk, re.sub(r"^(?:the )?next ", "", topic, flags=re.I))
    return quiet.skip_days(desk, jobs, days) if days else quiet.skip_next(desk, jobs)


@grammar.command(
    rf"snooze(?: {_THIS})?(?: (?P<rest>.+))?",
    r"(?:remind me )?again (?P<rest>(?!.* (?:to|that|about) )(?:at|in|tomorrow|tonight|on)\b.*)",
)
def snooze(desk: Desk, rest: str | None) -> Receipt:
    if rest and rest.isdecimal():
        rest = f"{rest} minutes"
    topic, until = (
        _split(desk, rest, lambda words: read_moment(desk, words)) if rest else (None, None)
    )
    return deliveries.snooze(desk, topic, until)


@grammar.command(r"(?:it'?s |all |i'?m )?done(?: it)?|did it|taken|finished|✅|✔")
def done(desk: Desk) -> Receipt:
    return deliveries.done(desk, None)


@grammar.command(r"👍+")
def thumbs_up(desk: Desk) -> Receipt:
    """After a receipt it is only a nod, and needs no answer."""
    try:
        return deliveries.done(desk, None)
    except deliveries.NothingDelivered:
        return Receipt("")


@grammar.command(
    r"done:?(?: with)? (?P<topic>.+)",
    r"(?:i(?: have|'ve)? )?(?:already |just )?(?:took|taken|did) (?P<topic>(?:my|the) .+?)"
    r"(?: already| early)?",
)
def done_by_name(desk: Desk, topic: str) -> Receipt:
    return deliveries.done(desk, topic)


def _split(
    desk: Desk, text: str, read_time: Callable[[str], object]
) -> tuple[str | None, str | None]:
    """Cut "tram until 5pm" into a topic and a time, either of which may be missing."""
    everything = desk.jobs(finished=True)
    failure: NotUnderstood | None = None
    for topic, time in _cuts(text):
        if topic and not (
            re.fullmatch(EVERYTHING, topic, re.I) or topics.matching(everything, topic)
        ):
            continue
        try:
            if time:
                read_time(time)
        except NotUnderstood as error:
            failure = error if topic or re.match(rf"{_SPAN}|\d|at |in ", time, re.I) else failure
        else:
            return topic or None, time or None
    if failure:
        raise failure
    # Nothing matches, and the action will say so, of the words before any time.
    return re.sub(rf" {_SPAN}$", "", text, flags=re.I), None


def _cuts(text: str) -> Iterator[tuple[str, str]]:
    words = text.split()
    for at in range(len(words) + 1):
        yield " ".join(words[:at]), " ".join(words[at:])
