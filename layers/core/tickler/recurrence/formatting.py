"""Times, dates and lengths of time in English, whatever the process's locale."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from tickler.recurrence.instants import to_wall

WEEKDAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
_UNIT_SECONDS = {"day": 86_400, "hour": 3600, "minute": 60, "second": 1}
_LONGEST_QUOTE = 60


def say_time(clock: time) -> str:
    """A time to the minute, such as "7:00am"."""
    return say_exact_time(time(clock.hour, clock.minute))


def say_exact_time(clock: time) -> str:
    """A time with its seconds if it has any, such as "7:00:30am"."""
    seconds = f":{clock.second:02}" if clock.second else ""
    return f"{clock.hour % 12 or 12}:{clock.minute:02}{seconds}{'am' if clock.hour < 12 else 'pm'}"


def say_moment(moment: datetime, zone: ZoneInfo, now: datetime) -> str:
    """A moment as seen from now: "tomorrow at 7:00am", "Tue 12 Jan at 9:00am"."""
    wall, today = to_wall(moment, zone), to_wall(now, zone).date()
    ahead = (wall.date() - today).days
    if ahead in _NEAR_DAYS:
        day = _NEAR_DAYS[ahead]
    elif 0 < ahead <= 6:
        day = WEEKDAY_NAMES[wall.weekday()]
    else:
        day = say_short_date(wall.date(), today)
    return f"{day} at {say_time(wall.time())}"


def say_duration(duration: timedelta) -> str:
    """A length of time to the nearest second, such as "1 hour 30 minutes"."""
    left, parts = round(abs(duration.total_seconds())), []
    for unit, size in _UNIT_SECONDS.items():
        count, left = divmod(left, size)
        if count:
            parts.append(f"{count} {unit}{'s' * (count != 1)}")
    return " ".join(parts) or "0 minutes"


def say_short_date(day: date, today: date) -> str:
    year = f" {day.year}" if day.year != today.year else ""
    return f"{WEEKDAY_NAMES[day.weekday()][:3]} {day.day} {MONTH_NAMES[day.month - 1][:3]}{year}"


def say_date(day: date) -> str:
    return f"{day.day} {MONTH_NAMES[day.month - 1]} {day.year}"


def say_ordinal(number: int) -> str:
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{'th' if number % 100 in (11, 12, 13) else suffix}"


def say_list(items: Iterable[str], joint: str = "and") -> str:
    *most, last = items
    return f"{', '.join(most)} {joint} {last}" if most else last


def quote(text: str) -> str:
    """A person's words, on one line and short enough to sit in a message."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text[:500]).split())
    return f'"{line[:_LONGEST_QUOTE]}…"' if len(line) > _LONGEST_QUOTE else f'"{line}"'
