"""The time zones that one calendar names."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from tickler.integrations.ical.entries import Calendar, zone_name
from tickler.recurrence import tzdb
from tickler.recurrence.zones import zone_options

# As Outlook shows a zone: "(UTC+01:00) Amsterdam, Berlin, Bern".
_DISPLAY_NAME = re.compile(r"\((?:UTC|GMT)(?:([+-]\d\d?)[:.]?(\d\d))?\) *(.+)")
_MIDWINTER_AND_MIDSUMMER = [datetime.fromisoformat(f"2026-{month}-01") for month in ("01", "07")]


class Zones:
    """icalendar would look a name up among all that the process has seen, but Outlook calls
    everyone's own zone "Customized Time Zone". It would also drop a name that it does not know."""

    def __init__(self, calendar: Calendar) -> None:
        self._definitions = calendar.zones
        self._found: dict[str, tzinfo | None] = {}
        name = zone_name(calendar.header.text("X-WR-TIMEZONE"))
        self.default = self._find(name) if name else None

    def named(self, name: str) -> tzinfo:
        if name not in self._found:
            self._found[name] = self._find(name)
        if (zone := self._found[name]) is None:
            raise ValueError("The zone is unknown.")
        return zone

    def _find(self, name: str) -> tzinfo | None:
        from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

        key = WINDOWS_TO_OLSON.get(name) or ("/" in name and tzdb.zone_keys().get(name.lower()))
        return ZoneInfo(key) if key else self._defined(name) or _guessed(name)

    def _defined(self, name: str) -> tzinfo | None:
        import icalendar

        with suppress(KeyError, ValueError, AttributeError):
            definition = icalendar.Timezone.from_ical(self._definitions[name])
            if isinstance(definition, icalendar.Timezone) and definition.subcomponents:
                zone: tzinfo = definition.to_tz(lookup_tzid=False)
                return zone
        return None


def _guessed(name: str) -> ZoneInfo | None:
    if shown := _DISPLAY_NAME.fullmatch(name):
        hours, minutes = shown[1] or "+0", shown[2] or "0"
        offset = timedelta(hours=int(hours), minutes=int(hours[0] + minutes))
        places = (_only_zone(place) for place in shown[3].split(","))
        return next((zone for zone in places if zone and _standard_offset(zone) == offset), None)
    # Such as /mozilla.org/20050126_1/Europe/Berlin.
    steps = name.lower().split("/")
    keys = (tzdb.zone_keys().get("/".join(steps[-count:])) for count in (3, 2) if len(steps) > 1)
    key = next(filter(None, keys), None)
    return ZoneInfo(key) if key else _only_zone(name)


def _only_zone(name: str) -> ZoneInfo | None:
    keys = list(zone_options(name).values())
    return ZoneInfo(keys[0]) if len(keys) == 1 else None


def _standard_offset(zone: ZoneInfo) -> timedelta:
    return min(zone.utcoffset(day) or timedelta() for day in _MIDWINTER_AND_MIDSUMMER)
