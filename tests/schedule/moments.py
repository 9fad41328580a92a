from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

NEW_YORK = ZoneInfo("America/New_York")
LONDON = ZoneInfo("Europe/London")
TOKYO = ZoneInfo("Asia/Tokyo")
# A Wednesday.
NOW = datetime.fromisoformat("2027-02-10T14:20-05:00")


def walls(schedule, count=3, after=NOW, zone=NEW_YORK):
    """The next occurrences on a zone's clock, with the year only if it is not 2027."""
    found = islice(schedule.occurrences(after), count)
    return ", ".join(f"{at.astimezone(zone):%Y-%m-%d %H:%M}".removeprefix("2027-") for at in found)


def table(text):
    return [tuple(cell.strip() for cell in row.split("|")) for row in text.strip().splitlines()]
