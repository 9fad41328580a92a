"""Dates as the model writes them, and as it is shown them."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from tickler.agent.tool import ToolError
from tickler.integrations.events import DayWindow

MAX_DAYS = 92
_YEARS = range(1970, 2200)


def read_moment(text: str) -> date | datetime:
    text = text.strip()
    try:
        moment = datetime.fromisoformat(text) if len(text) > 10 else date.fromisoformat(text)
    except ValueError:
        moment = date.min
    if moment.year not in _YEARS:
        raise ToolError(
            f"{text[:40]!r} is not a usable ISO date, such as 2027-01-04 or 2027-01-04T15:00. "
            "Get one from resolve_date."
        )
    return moment


def read_day(text: str, zone: ZoneInfo) -> date:
    moment = read_moment(text)
    if not isinstance(moment, datetime):
        return moment
    return (moment.astimezone(zone) if moment.tzinfo else moment).date()


def read_days(start: str | None, end: str | None, today: date, zone: ZoneInfo) -> tuple[date, date]:
    first = read_day(start, zone) if start else today
    last = read_day(end, zone) if end else first
    if last < first:
        raise ToolError("end_date is before start_date.")
    return first, last


def read_window(start: str | None, end: str | None, today: date, zone: ZoneInfo) -> DayWindow:
    first, last = read_days(start, end, today, zone)
    if last - first >= timedelta(days=MAX_DAYS):
        raise ToolError(f"Ask for at most {MAX_DAYS} days at a time.")
    return DayWindow(first, last, zone)


def format_window(days: DayWindow) -> str:
    span = " to ".join(dict.fromkeys(map(format_day, (days.first, days.last))))
    return f"{span} ({days.zone.key})"


def format_day(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b %Y}"


def format_moment(moment: datetime, zone: ZoneInfo) -> str:
    local = moment.astimezone(zone)
    return f"{format_day(local)} {local:%H:%M}"
