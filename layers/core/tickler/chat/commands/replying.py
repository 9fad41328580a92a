"""Commands that answer a delivery."""

from tickler.actions import answered, deliveries
from tickler.actions.context import ActionContext, Receipt
from tickler.actions.phrases import read_moment
from tickler.chat.commands.grammar import Grammar
from tickler.chat.commands.naming import THIS, split
from tickler.refusal import NotUnderstood

grammar = Grammar()

_ALL = r"(?:all|both)(?: of them)?"
_A_WHILE = r"in (?:\d+ ?|(?:half an|[a-z]+) )(?:m|mins?|minutes?|h|hrs?|hours?)"
_MOST_BARE_MINUTES = 180
_YES = r"(?:(?:yes|yep|yeah|👍|✅),? )?"
_I_HAVE = r"(?:i(?: have|'ve)? )?(?:already |just )?"
# Before "done" or "taken", these make it a request or a denial.
_NOT_A_REPORT = r"(?!.*(?:\b(?:remind|not|no|never|almost|nearly|half|be|get)\b|n'?t\b))"


@grammar.command(rf"snooze {_ALL}(?: (?P<until>.+))?")
def snooze_all(ctx: ActionContext, until: str | None) -> Receipt:
    return deliveries.snooze_all(ctx, until and _in_minutes(until))


@grammar.command(
    rf"snooze(?: {THIS})?(?: (?P<rest>.+))?",
    r"(?:remind me )?again (?P<rest>(?!.* (?:to|that|about) )(?:at|in|tomorrow|tonight|on)\b.*)",
    r"remind me (?:again )?later",
)
def snooze(ctx: ActionContext, rest: str | None = None) -> Receipt:
    topic, until = "", ""
    if rest:
        topic, until = split(ctx, rest, lambda words: read_moment(ctx, _in_minutes(words)))
    return deliveries.snooze(ctx, topic or None, _in_minutes(until) or None)


@grammar.command(
    r"later|not (?:right )?now|not yet",
    rf"(?:remind me )?(?P<until>{_A_WHILE})(?:,? (?:please|thanks))?[.!]*",
    r"remind me (?P<until>tomorrow|tonight|at \d\d?(?::\d\d)? ?(?:[ap]m)?)[.!]*",
)
def put_off(ctx: ActionContext, until: str | None = None) -> Receipt:
    """These are a snooze only straight after a delivery."""
    if not answered.is_to_a_delivery(ctx):
        whole = f'What should I remind you about? Say it all: "remind me {until} to call Mum".'
        raise NotUnderstood(whole if until else "")
    return deliveries.snooze(ctx, None, until)


def _in_minutes(words: str) -> str:
    """A bare number is minutes, unless it is more like a clock with no colon."""
    number = words.removeprefix("for ")
    if not number.isdecimal():
        return words
    if int(number) == 0:
        raise NotUnderstood('A snooze lasts at least a minute. Try "snooze 10m".')
    if number == words and int(number) > _MOST_BARE_MINUTES:
        raise NotUnderstood(
            f'Nothing was snoozed. Say "snooze {number} minutes", or "snooze until 9:30".'
        )
    return f"{words} minutes"


@grammar.statement(rf"done,? (?:with )?{_ALL}|both done")
def done_all(ctx: ActionContext) -> Receipt:
    return deliveries.done_all(ctx)


@grammar.command(r"both(?: of them)?")
def both(ctx: ActionContext) -> Receipt:
    raise NotUnderstood('Nothing changed. Say what to do with them: "done both" or "snooze both".')


@grammar.statement(
    rf"{_YES}(?:it'?s |that'?s |all |i'?m )?done(?: it| now)?",
    rf"{_YES}(?:i )?(?:did it|took it|took them)|taken|finished|[✅✔☑]+",
)
def done(ctx: ActionContext) -> Receipt:
    return deliveries.done(ctx, None)


@grammar.command(r"(?:liked|loved|disliked|laughed at|emphasi[sz]ed|questioned) [“\"].*[”\"]")
def tapback(ctx: ActionContext) -> Receipt:
    """How an iPhone's reaction arrives by SMS. It asks for nothing."""
    return Receipt("")


@grammar.statement(r"👍+")
def thumbs_up(ctx: ActionContext) -> Receipt:
    """To a delivery it means done. To a receipt it is only a nod, and to a question a yes."""
    if answered.is_to_a_delivery(ctx):
        return deliveries.done(ctx, None)
    message = answered.message(ctx)
    asked = message and any(block.text.endswith("?") for block in message.content.blocks)
    if asked and ctx.installation.has_model:
        raise NotUnderstood("")
    return Receipt("")


@grammar.statement(
    r"done:?(?: with)? (?P<topic>.+)",
    rf"{_YES}{_I_HAVE}(?:took|taken) (?P<topic>.+?)(?: already| early)?",
    rf"{_YES}{_I_HAVE}(?:did|had) (?P<topic>(?:my|the) .+?)(?: already| early)?",
    rf"{_YES}{_NOT_A_REPORT}(?P<topic>\S+(?: \S+)??)(?: is| are)? (?:done|taken)",
)
def done_by_name(ctx: ActionContext, topic: str) -> Receipt:
    return deliveries.done(ctx, topic)
