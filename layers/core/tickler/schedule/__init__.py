"""Phrases to schedules, schedules to instants and back to words. Nothing here reads a clock."""

from tickler.schedule.errors import NoSchedule, ScheduleError, ZoneError
from tickler.schedule.instants import to_instant
from tickler.schedule.model import Schedule
from tickler.schedule.reading import (
    Reading,
    parse,
    parse_days,
    parse_duration,
    parse_hours,
    parse_moment,
    read,
    resolve,
)
from tickler.schedule.regions import find_region
from tickler.schedule.request import split_request
from tickler.schedule.wording import say_duration, say_moment, say_time
from tickler.schedule.zones import find_zone, zone_of_phone

__all__ = [
    "NoSchedule",
    "Reading",
    "Schedule",
    "ScheduleError",
    "ZoneError",
    "find_region",
    "find_zone",
    "parse",
    "parse_days",
    "parse_duration",
    "parse_hours",
    "parse_moment",
    "read",
    "resolve",
    "say_duration",
    "say_moment",
    "say_time",
    "split_request",
    "to_instant",
    "zone_of_phone",
]
