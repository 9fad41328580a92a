"""Commands: the messages about jobs and settings that code can read whole."""

from tickler.domain.intents import Intent
from tickler.domain.view import View
from tickler.english.commands import (
    changing,
    done,
    pages,
    personal,
    quieting,
    record,
    replying,
    scheduling,
)
from tickler.english.commands.forms import command_form
from tickler.english.commands.synonyms import reworded
from tickler.refusal import NotUnderstood

# The first form that matches wins: "delete my data" must come before "delete" and a topic.
_FORMS = [
    form
    for module in (pages, personal, quieting, replying, record, done, scheduling, changing)
    for form in module.commands.forms
]


def read_command(view: View, message: str) -> Intent | None:
    """What the message asks for, if all of it is a command."""
    typed = command_form(message)
    for text in (typed, *reworded(typed)):
        for pattern, reader, is_statement in _FORMS:
            match = pattern.fullmatch(text)
            intent: Intent | None = reader(view, **match.groupdict()) if match else None
            if intent:
                if is_statement and "?" in message:
                    raise NotUnderstood("That reads as a question, so nothing changed.")
                return intent
    return None
