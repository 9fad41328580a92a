"""Failed sends, named by what the sender should do next. Provider codes stay in the channels."""

from datetime import timedelta


class SendError(Exception):
    """`reason` is in plain words, fit for the person and the log: no text, number or secret."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class TryLater(SendError):
    """Nothing was sent, and another try may work."""

    def __init__(self, reason: str, retry_after: timedelta | None = None) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class Throttled(TryLater):
    """The provider asked for a pause, which is no fault of the message."""


class OutcomeUnknown(SendError):
    """The provider may or may not have taken the message."""


class Undelivered(SendError):
    """The phone did not get it. It may be off, or gone for good."""


class Rejected(SendError):
    """This message will never be accepted; others may be."""


class Misconfigured(SendError):
    """Only the operator can fix it."""


class TemplateRefused(Misconfigured):
    """A WhatsApp template is missing, or Meta held it back. Another route may work."""


class Unreachable(SendError):
    """Nothing will reach this target until someone writes from it."""


class OptedOut(Unreachable):
    """The person told the carrier to stop."""


class WindowClosed(SendError):
    """The person last wrote too long ago for free text."""


class Moved(SendError):
    """Nothing was sent, because the chat has a new id."""

    def __init__(self, chat: str) -> None:
        super().__init__("the group has moved")
        self.chat = chat


def blames_channel(error: SendError) -> bool:
    """Whether other messages on the channel are likely to fail in the same way."""
    is_trouble = isinstance(error, TryLater | OutcomeUnknown | Misconfigured)
    return is_trouble and not isinstance(error, Throttled)
