"""Commands: the messages that code can read whole, with no model and at no cost."""

from tickler.domain.intents import Intent
from tickler.domain.view import View
from tickler.english.commands import pages, personal, quieting, reminding, replying, scheduling
from tickler.english.commands.forms import command_form
from tickler.refusal import NotUnderstood

# The first form that matches wins: "delete my data" must come before "delete" and a topic.
_FORMS = [
    form
    for module in (pages, personal, quieting, replying, reminding, scheduling)
    for form in module.commands.forms
]


def read_command(view: View, message: str) -> Intent:
    """What the message asks for. Raises NotUnderstood unless all of it is a command."""
    text = command_form(message)
    for pattern, reader, is_statement in _FORMS:
        match = pattern.fullmatch(text)
        intent: Intent | None = reader(view, **match.groupdict()) if match else None
        if intent:
            if is_statement and "?" in message:
                raise NotUnderstood("That reads as a question, so nothing changed.")
            return intent
    raise NotUnderstood
