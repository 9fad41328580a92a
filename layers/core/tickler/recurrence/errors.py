"""Refusals. Their messages are written for the person who typed the phrase."""

from datetime import datetime

from tickler.refusal import NotUnderstood

EXAMPLE = 'Try "tomorrow at 5pm".'
REPEAT_EXAMPLE = 'Try "every weekday at 8:30am".'


class ScheduleError(NotUnderstood, ValueError):
    """A phrase was not understood, or names no time to come."""


class NoSchedule(ScheduleError):
    """A request holds no time at all."""


class PastTime(ScheduleError):
    """The one time that a phrase names has gone."""

    def __init__(self, moment: datetime, sentence: str, offer: str) -> None:
        super().__init__(f"{sentence} {offer}")
        self.moment, self.sentence = moment, sentence


class CourseError(ScheduleError):
    """Steps are unclear in a way that no time could put right."""


class ZoneError(ScheduleError):
    """A time zone is unknown, or could be one of several."""
