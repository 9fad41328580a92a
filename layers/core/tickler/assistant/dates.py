"""The tool that keeps clock arithmetic away from the model."""

from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

from tickler.agent.tool import Tool, ToolError
from tickler.english.times import resolve
from tickler.recurrence.errors import ScheduleError

_LONG_AGO = datetime.fromisoformat("1970-01-02T00:00Z")


def date_tool(zone: ZoneInfo, now: datetime, region: str | None) -> Tool:
    def resolve_date(phrase: str) -> str:
        """Give the exact date and time that a phrase means for this person, such as "tomorrow",
        "last Friday" or "in 3 weeks at noon". For a repeating phrase, the next three."""
        try:
            reading = resolve(phrase, zone, now, region=region)
        except ScheduleError as error:
            raise ToolError(str(error)) from None
        schedule = reading.schedule
        times = islice(schedule.occurrences(now if schedule.repeats else _LONG_AGO), 3)
        local = (each.astimezone(zone) for each in times)
        lines = [f"{each.isoformat(timespec='seconds')} ({each:%A})" for each in local]
        return "\n".join([*lines, *reading.notes])

    return Tool.of(resolve_date)
