"""The command grammar: messages that code answers by itself, with no model and at no cost."""

import re

from tickler.actions.context import ActionContext, Receipt
from tickler.chat.commands import pages, personal, quieting, reminding, replying, scheduling
from tickler.chat.commands.grammar import Handler, command_form
from tickler.refusal import NotUnderstood

# The first form that matches wins: "delete my data" must come before "delete" and a topic.
_COMMANDS: list[tuple[re.Pattern[str], Handler]] = [
    command
    for module in (pages, personal, quieting, replying, reminding, scheduling)
    for command in module.grammar.commands
]


class NotACommand(NotUnderstood):
    pass


def obey(ctx: ActionContext) -> Receipt:
    """Carry out the request's text. Raises NotUnderstood unless it is a command, whole."""
    text = command_form(ctx.request.text)
    for pattern, handler in _COMMANDS:
        if match := pattern.fullmatch(text):
            return handler(ctx, **match.groupdict())
    raise NotACommand("I did not understand that.")
