"""The public names for reading and using schedules. Nothing inside Tickler imports this."""

from tickler.english.request.split import split_request
from tickler.english.times import (
    DayRange,
    parse,
    parse_duration,
    parse_hours,
    parse_moment,
    read,
    read_days,
    resolve,
)
from tickler.recurrence.errors import NoSchedule, ScheduleError, ZoneError
from tickler.recurrence.formatting import say_duration, say_moment, say_time
from tickler.recurrence.instants import to_instant
from tickler.recurrence.reading import Reading
from tickler.recurrence.regions import find_region
from tickler.recurrence.schedule import Schedule
from tickler.recurrence.tzdb import country_of
from tickler.recurrence.zones import find_zone, zone_of_phone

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
