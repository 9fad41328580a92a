"""The errors whose messages are written for the person who asked."""

NO_MODEL = (
    "Tasks need a model, and ANTHROPIC_API_KEY is not set here. "
    "Reminders, which are sent as written, work without one."
)
TOO_MUCH_AT_ONCE = "That changes too much at once, so nothing was changed. Try fewer jobs."


class Refusal(Exception):
    """Nothing was done. The message says why."""


class NotUnderstood(Refusal):
    """A refusal that may only be a matter of wording, which a model could get past.

    It has no message if there is nothing more useful to say than that.
    """


class NeedsModel(NotUnderstood):
    """It reads as a task. The message says what can be done with no model."""
