"""Why a run or a message ended as it did. `wording.reasons` has the English."""

from typing import Literal

from tickler.domain.value import Instant, Value

ReasonCode = Literal[
    # The person's own doing
    "deleted",
    "paused",
    "muted",
    "skipped",
    "done_early",
    "done",
    "opted_out",
    "snooze_called_off",
    "repeats_turned_off",
    # The operator's
    "suspended",
    # Another run took its place
    "own_time_came",
    "repeat_replaced",
    "moved",
    "held_and_replaced",
    "previous_still_running",
    "overtaken_before_start",
    # A watch did not need the model
    "unchanged",
    # Something went wrong
    "not_running",
    "no_model",
    "interrupted",
    "storage_unreachable",
    "crashed",
    "never_confirmed",
    "overtaken_before_send",
    "channel_not_set_up",
    "nothing_to_show",
]


class Reason(Value):
    code: ReasonCode
    at: Instant | None = None
    """With `done_early`: when the person did it."""
    said_at: Instant | None = None
    """With `done_early`: when they said so, if that was later."""
    channel: str | None = None
    """With `channel_not_set_up`: which one."""


StoredReason = Reason | str
"""Text is shown as it is. It is a provider's or the model's account, or comes from format 1."""
