"""Commands that answer a delivery."""

from tickler.actions import answered, deliveries
from tickler.actions.desk import Desk, NotUnderstood, Receipt
from tickler.actions.phrases import read_moment
from tickler.chat.commands.grammar import Grammar
from tickler.chat.commands.naming import THIS, split

grammar = Grammar()


@grammar.command(
    rf"snooze(?: {THIS})?(?: (?P<rest>.+))?",
    r"(?:remind me )?again (?P<rest>(?!.* (?:to|that|about) )(?:at|in|tomorrow|tonight|on)\b.*)",
    r"remind me (?:again )?later",
)
def snooze(desk: Desk, rest: str | None = None) -> Receipt:
    def in_minutes(words: str) -> str:
        return f"{words} minutes" if words.removeprefix("for ").isdecimal() else words

    topic, until = "", ""
    if rest:
        topic, until = split(desk, rest, lambda words: read_moment(desk, in_minutes(words)))
    return deliveries.snooze(desk, topic or None, in_minutes(until) or None)


@grammar.statement(
    r"(?:(?:yes|yep|yeah|👍|✅),? )?(?:it'?s |all |i'?m )?done(?: it| now)?",
    r"(?:i )?(?:did it|took it|took them)|taken|finished|[✅✔☑]+",
)
def done(desk: Desk) -> Receipt:
    return deliveries.done(desk, None)


@grammar.statement(r"👍+")
def thumbs_up(desk: Desk) -> Receipt:
    """To a delivery it means done. To a receipt it is only a nod, and to a question a yes."""
    message = answered.message(desk)
    if message and message.purpose == "run":
        return deliveries.done(desk, None)
    asked = message and any(block.text.endswith("?") for block in message.content.blocks)
    if asked and desk.deployment.has_model:
        raise NotUnderstood("")
    return Receipt("")


@grammar.statement(
    r"done:?(?: with)? (?P<topic>.+)",
    r"(?:i(?: have|'ve)? )?(?:already |just )?(?:took|taken) (?P<topic>.+?)(?: already| early)?",
    r"(?:i )?(?:already |just )?did (?P<topic>(?:my|the) .+?)(?: already| early)?",
)
def done_by_name(desk: Desk, topic: str) -> Receipt:
    return deliveries.done(desk, topic)
