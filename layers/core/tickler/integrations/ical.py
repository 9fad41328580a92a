"""Calendars published as a secret iCal link."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from tickler.integrations.errors import IntegrationError
from tickler.integrations.events import DAY, CalendarEvent, DayWindow, event_of
from tickler.integrations.http import MEGABYTE, open_link
from tickler.integrations.sources import Sources
from tickler.integrations.text import UTF16_MARKS, decode, one_line
from tickler.integrations.timeouts import TimeLeft, timeout_seconds, with_timeout

MAX_FEED_BYTES = 25 * MEGABYTE
_RECONNECT = "Connect it again with the calendar's secret iCal address."

# Two zones' clocks can be 26 hours apart.
_ZONE_MARGIN = 2 * DAY
_FOLD = re.compile(rb"\n[ \t]")
_BEGIN = re.compile(r"\nBEGIN:VEVENT *(?=\n)", re.I)
_END = re.compile(r"\nEND:VEVENT *", re.I)
_ZONE = re.compile(r"\nBEGIN:VTIMEZONE *\n.*?\n(?:END:VTIMEZONE|\Z)", re.I | re.S)
_UID = re.compile(r"\nUID[;:](.*)", re.I)
_BOUND = re.compile(r"\nDT(?:START|END)[;:](?:.*:)?(\d{8})", re.I)
_RULE = re.compile(r"\nRRULE[;:](?:.*UNTIL=(\d{8}))?", re.I)
_IRREGULAR = re.compile(
    r"\nRDATE[;:]|RANGE=THISANDFUTURE|\nDURATION[;:].*(?:[WD]|\d\dH|\d{4})", re.I
)
_TOO_FREQUENT = re.compile(
    r"\nRRULE[;:].*(?:(?:SECOND|MINUTE)LY|BYSECOND=\d+,|INTERVAL=0+\b)", re.I
)


@dataclass
class Agenda:
    events: list[CalendarEvent] = field(default_factory=list)
    damaged: int = 0
    """Entries that may fall on these days, but could not be understood."""


class Feed:
    def __init__(self, sources: Sources, url: str, time_left: TimeLeft) -> None:
        self._time_left = time_left
        self._outline, *pieces = _BEGIN.split(_download(sources, url, time_left))
        self._series: dict[str, list[str]] = defaultdict(list)
        for piece in pieces:
            entry, *between = _END.split(piece)
            self._outline += "".join(between)
            uid = _UID.search(entry)
            self._series[uid[1] if uid else entry].append(entry)

    @property
    def name(self) -> str | None:
        found = re.search(r"\nX-WR-CALNAME(?:;[^:\n]*)?:(.+)", self._outline, re.I)
        return one_line(re.sub(r"\\([,;\\])", r"\1", found[1]), 60) if found else None

    def agenda(self, days: DayWindow) -> Agenda:
        return with_timeout(timeout_seconds(self._time_left), partial(self._expand, days))

    def _expand(self, days: DayWindow) -> Agenda:
        agenda = Agenda()
        zones = _Zones(self._outline)
        for entries in self._series.values():
            # Parsing is the slow part, and nearly all of a large feed lies in the past.
            if any(_may_touch(entry, days) for entry in entries):
                try:
                    agenda.events += _occurrences(entries, zones, days)
                except Exception:  # The parsers raise many kinds, and the other entries are good.
                    agenda.damaged += 1
        return agenda


def _download(sources: Sources, url: str, time_left: TimeLeft) -> str:
    response = open_link(url, sources.fetch_allow, time_left, MAX_FEED_BYTES)
    if response.status in (401, 403, 404, 410):
        raise IntegrationError(f"the link was refused (HTTP {response.status}). {_RECONNECT}")
    if not response.ok:
        raise response.failure()
    body = (
        decode(response.body).encode() if response.body.startswith(UTF16_MARKS) else response.body
    )
    # A line may be folded in the middle of a character, so it is joined before it is decoded.
    text = decode(_FOLD.sub(b"", body.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))).strip()
    if not text[:15].upper().startswith("BEGIN:VCALENDAR"):
        found = "a web page, perhaps a login page," if text.startswith("<") else "something else"
        raise IntegrationError(f"the link gives {found} in place of a calendar. {_RECONNECT}")
    if "END:VCALENDAR" not in text[-1000:].upper():
        raise IntegrationError("the calendar arrived cut short. Try again later.")
    return text


def _may_touch(entry: str, days: DayWindow) -> bool:
    """False only if the entry's dates, read without parsing it, are surely elsewhere."""
    try:
        bounds = [date.fromisoformat(digits) for digits in _BOUND.findall(entry)]
        if not bounds or _IRREGULAR.search(entry):
            return True
        first, last = min(bounds), max(bounds)
        length = last - first
        for until in _RULE.findall(entry):
            last = max(last, date.fromisoformat(until) + length if until else date.max)
    except (ValueError, OverflowError):
        return True
    return first <= days.last + _ZONE_MARGIN and last >= days.first - _ZONE_MARGIN


class _Zones:
    """A feed's own zone definitions.

    icalendar remembers each by name for the whole process, and Outlook calls everyone's own
    "Customized Time Zone". So a zone with no standard name is renamed after its definition.
    """

    def __init__(self, outline: str) -> None:
        from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

        self._own: dict[str, tuple[str, str]] = {}
        for definition in _ZONE.findall(outline):
            line = re.search(r"\nTZID[^:\n]*:(.+)", definition, re.I)
            name = line[1].replace("\\", "").strip('" ') if line else ""
            if line and name not in WINDOWS_TO_OLSON and not _is_iana(name):
                unique = f"zone-{hashlib.sha256(definition.encode()).hexdigest()[:16]}"
                self._own[name] = unique, definition.replace(line[0], f"\nTZID:{unique}")
        default = re.search(r"\nX-WR-TIMEZONE:(.+)", outline, re.I)
        self._default = default[0].rstrip() if default and _is_iana(default[1].strip()) else ""

    def calendar_of(self, entries: list[str]) -> str:
        used: set[str] = set()

        def rename(parameter: re.Match[str]) -> str:
            if own := self._own.get(parameter[1].strip('" ')):
                used.add(own[1])
                return f";TZID={own[0]}"
            return parameter[0]

        events = "".join(f"\nBEGIN:VEVENT{entry}\nEND:VEVENT" for entry in entries)
        events = re.sub(r';TZID=("[^"\n]*"|[^:;\n]*)', rename, events, flags=re.I)
        return f"BEGIN:VCALENDAR{self._default}{''.join(used)}{events}\nEND:VCALENDAR\n"


def _is_iana(name: str) -> bool:
    try:
        return bool(ZoneInfo(name))
    except (KeyError, ValueError, OSError):
        return False


def _occurrences(entries: list[str], zones: _Zones, days: DayWindow) -> list[CalendarEvent]:
    import icalendar
    import recurring_ical_events

    if any(_TOO_FREQUENT.search(entry) for entry in entries):
        raise ValueError("Expanding this rule would take minutes.")
    calendar = icalendar.Calendar.from_ical(zones.calendar_of(entries))
    for entry in calendar.walk("VEVENT"):
        _refuse_unknown_zone(entry["DTSTART"])
    found = recurring_ical_events.of(calendar).between(days.start - DAY, days.end + DAY)
    events = (
        event_of(
            str(each.get("SUMMARY", "")),
            each["DTSTART"].dt,
            each["DTEND"].dt,
            str(each.get("LOCATION", "")),
            days.zone,
        )
        for each in found
        if str(each.get("STATUS", "")).upper() != "CANCELLED"
    )
    return [event for event in events if event in days]


def _refuse_unknown_zone(start: Any) -> None:
    """icalendar drops a zone that it does not know, which would show the wrong hour."""
    if "TZID" in start.params and isinstance(start.dt, datetime) and start.dt.tzinfo is None:
        raise ValueError("The zone is unknown.")
