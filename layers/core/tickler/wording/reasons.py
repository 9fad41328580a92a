"""Why a run or a message ended as it did, in words that follow "because" or a colon."""

from datetime import tzinfo

from tickler.domain.reason import ReasonCode, StoredReason
from tickler.domain.run import Run
from tickler.recurrence.formatting import say_time

_SENTENCES: dict[ReasonCode, str] = {
    "deleted": "the job was deleted",
    "opted_out": "you had opted out of messages",
    "suspended": "the operator had suspended your account",
    "own_time_came": "the job's own time came then anyway",
    "paused": "the job was paused",
    "muted": "it was muted",
    "skipped": "you asked to skip it",
    "done": "it was marked done",
    "snooze_called_off": "the snooze was replaced or called off",
    "repeats_turned_off": "the job no longer repeats until done",
    "repeat_replaced": "a snooze or the next occurrence replaced it",
    "moved": "it was moved to a new time",
    "held_and_replaced": "it fell in quiet hours, and a later one replaced it",
    "previous_still_running": "the previous run was still going",
    "unchanged": "nothing had changed",
    "no_model": "no model is set up (ANTHROPIC_API_KEY)",
    "interrupted": "it was interrupted",
    "overtaken_before_start": "its next time came before it could start",
    "storage_unreachable": "storage could not be reached",
    "crashed": "something went wrong",
    "never_confirmed": "the provider never confirmed it",
    "overtaken_before_send": "it could not be sent in time",
    "nothing_to_show": "it had no text that this channel can show",
    "done_early": "it was done early, on {at}",
    "not_running": "Tickler was not running, and missed {times}",
    "channel_not_set_up": "{channel} is not set up",
}


def say_reason(reason: StoredReason, zone: tzinfo, missed: int = 1) -> str:
    if isinstance(reason, str):
        return reason
    at = reason.at and reason.at.astimezone(zone)
    return _SENTENCES[reason.code].format(
        at=at and f"{at.day} {at:%b} at {say_time(at.time())}",
        times="it" if missed == 1 else f"{missed} times",
        channel=reason.channel,
    )


def run_reason(run: Run, zone: tzinfo) -> str | None:
    return None if run.reason is None else say_reason(run.reason, zone, run.missed)
