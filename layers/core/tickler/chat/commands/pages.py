"""The commands that give out private links, and take them back."""

from tickler.actions import links
from tickler.actions.context import ActionContext, Receipt
from tickler.chat.commands.grammar import Grammar

grammar = Grammar()

_SHOW = r"(?:show|send|give|open|view|see|get)(?: me)?"
_SERVICE = r"(?:(?:google |ical )?calendar|google|ical|github)"


@grammar.command(
    rf"(?:{_SHOW} )?(?:(?:a|the) link (?:to|for) )?(?:my |the )?(?:week(?: ahead)?|dashboard)",
    rf"{_SHOW} this week|(?:{_SHOW} )?(?:my page|(?:my|a new) link)",
    r"what(?:'?s| is| does) my week(?: look(?:ing)?)?(?: like)?",
    r"how(?:'?s| is| does) my week(?: look(?:ing)?)?",
)
def show_week(ctx: ActionContext) -> Receipt:
    return links.week(ctx)


@grammar.command(
    rf"(?:re|dis)?connect(?: (?:to )?(?:my |a )?{_SERVICE}(?: account)?)?",
    rf"link (?:my |a )?{_SERVICE}|(?:{_SHOW} )?(?:my )?connections",
)
def connect(ctx: ActionContext) -> Receipt:
    return links.connections(ctx)


@grammar.command(
    r"revoke(?: all)?(?: of)?(?: my| the| that)?(?: links?)?",
    r"(?:delete|cancel|disable) (?:all )?(?:of )?my links",
)
def revoke(ctx: ActionContext) -> Receipt:
    return links.revoke(ctx)
