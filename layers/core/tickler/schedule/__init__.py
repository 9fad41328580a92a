"""Phrases to schedules, schedules to instants and back to words. Nothing here reads a clock."""

from importlib import import_module
from typing import TYPE_CHECKING

from tickler.schedule.errors import NoSchedule, ScheduleError, ZoneError
from tickler.schedule.instants import to_instant
from tickler.schedule.model import Schedule
from tickler.schedule.regions import find_region
from tickler.schedule.tzdb import country_of
from tickler.schedule.wording import say_duration, say_moment, say_time
from tickler.schedule.zones import find_zone, zone_of_phone

if TYPE_CHECKING:
    from tickler.schedule.reading import (
        DayRange,
        Reading,
        parse,
        parse_duration,
        parse_hours,
        parse_moment,
        read,
        read_days,
        resolve,
    )
    from tickler.schedule.request import split_request
else:

    def __getattr__(name: str) -> object:
        """Load the grammar on first use: firing a stored schedule does not need it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = "request" if name == "split_request" else "reading"
        globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
        return globals()[name]


__all__ = [
    "DayRange",
    "NoSchedule",
    "Reading",
    "Schedule",
    "ScheduleError",
    "ZoneError",
    "country_of",
    "find_region",
    "find_zone",
    "parse",
    "parse_duration",
    "parse_hours",
    "parse_moment",
    "read",
    "read_days",
    "resolve",
    "say_duration",
    "say_moment",
    "say_time",
    "split_request",
    "to_instant",
    "zone_of_phone",
]
