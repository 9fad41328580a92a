"""Commands that give out private links, and take them back."""

from tickler.domain import intents
from tickler.english.commands.forms import Commands

commands = Commands()

_SHOW = r"(?:show|send|give|open|view|see|get)(?: me)?"
_SERVICE = r"(?:(?:google |ical )?calendar|google|ical|github)"

commands.means(
    intents.SendWeekLink(),
    rf"(?:{_SHOW} )?(?:(?:a|the) link (?:to|for) )?(?:my |the )?(?:week(?: ahead)?|dashboard)",
    rf"{_SHOW} this week|(?:{_SHOW} )?(?:my page|(?:my|a new) link)",
    r"what(?:'?s| is| does) my week(?: look(?:ing)?)?(?: like)?",
    r"how(?:'?s| is| does) my week(?: look(?:ing)?)?",
)
commands.means(
    intents.SendWeekLink(connections=True),
    rf"(?:re|dis)?connect(?: (?:to )?(?:my |a )?{_SERVICE}(?: account)?)?",
    rf"link (?:my |a )?{_SERVICE}|(?:{_SHOW} )?(?:my )?connections",
)
commands.means(
    intents.RevokeLinks(),
    r"revoke(?: all)?(?: of)?(?: my| the| that)?(?: links?)?",
    r"(?:delete|cancel|disable) (?:all )?(?:of )?my links",
)
