"""Refusals. Their messages are written for the person who typed the phrase."""

from tickler.refusal import NotUnderstood

EXAMPLES = (
    'Try "tomorrow at 5pm", "in 20 minutes", "every weekday at 8:30am" or '
    '"the last Friday of every month".'
)


class ScheduleError(NotUnderstood, ValueError):
    """A phrase was not understood, or names no time to come."""


class NoSchedule(ScheduleError):
    """A request holds no time at all."""


class ZoneError(ScheduleError):
    """A time zone is unknown, or could be one of several."""
