"""The mapping between what a wall clock shows and instants."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo


def to_instant(wall: datetime, zone: ZoneInfo) -> datetime:
    """The instant, in UTC, at which the zone's clocks first reach a naive wall time.

    A repeated time is its first occurrence. A skipped one is the first instant after the gap.
    """
    late = wall.replace(tzinfo=zone, fold=0).astimezone(UTC)
    early = wall.replace(tzinfo=zone, fold=1).astimezone(UTC)
    # Only inside a gap does the second fold come first, and the change lies between the two.
    while (seconds := int((late - early).total_seconds())) > 1:
        middle = early + timedelta(seconds=seconds // 2)
        if to_wall(middle, zone) < wall:
            early = middle
        else:
            late = middle
    return late


def day_start(day: date, zone: ZoneInfo) -> datetime:
    return to_instant(datetime.combine(day, time()), zone)


def to_wall(instant: datetime, zone: ZoneInfo) -> datetime:
    return instant.astimezone(UTC).astimezone(zone).replace(tzinfo=None)


def every_instant(wall: datetime, zone: ZoneInfo) -> set[datetime]:
    """All instants that show a wall time: none in a gap, two in a repeated hour."""
    folds = (wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    return {instant for instant in folds if to_wall(instant, zone) == wall}


def as_utc(moment: datetime, zone: ZoneInfo) -> datetime:
    """A stored moment in UTC: a naive one is a wall time in the zone, an aware one is fixed."""
    return moment.astimezone(UTC) if moment.tzinfo else to_instant(moment, zone)


def as_wall(moment: datetime, zone: ZoneInfo) -> datetime:
    """A stored moment as a wall time, which a naive one already is."""
    return to_wall(moment, zone) if moment.tzinfo else moment
