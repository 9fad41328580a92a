"""The times of one series. Its dates are first made of one kind, as the standard asks."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import TYPE_CHECKING

from tickler.integrations.events import DAY, CalendarEvent, DayWindow, event_of
from tickler.integrations.ical.entries import Entry, Property, sequence_of
from tickler.integrations.ical.zones import Zones

if TYPE_CHECKING:
    from icalendar import Event

Moment = date | datetime

# Two zones' clocks can be 26 hours apart.
_ZONE_MARGIN = 2 * DAY
_FURTHEST_EAST = timedelta(hours=14)
_LONG_DURATION = re.compile(r"[WD]|\d\dH|\d{4}", re.I)
_PLAIN_YEARLY = {"FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST", "BYMONTH", "BYMONTHDAY"}
_DATE = re.compile(r"\d{8}|\d{4}-\d\d-\d\d")


def may_touch(entry: Entry, days: DayWindow) -> bool:
    """False only if the entry's dates, read without their zones, are surely elsewhere."""
    earliest, latest = days.first - _ZONE_MARGIN, days.last + _ZONE_MARGIN
    is_irregular = "RDATE" in entry or any(map(_moves_later_ones, entry.get("RECURRENCE-ID", [])))
    if is_irregular or _LONG_DURATION.search(entry.text("DURATION")):
        return True
    try:
        start = _day(entry["DTSTART"][0].value)
        length = max(_day(entry.get("DTEND", entry["DTSTART"])[0].value) - start, timedelta())
        if "RRULE" not in entry:
            return earliest - length <= start <= latest
        rules = (_rule_parts(each) for each in entry["RRULE"])
        return any(_may_recur(rule, start, earliest - length, latest) for rule in rules)
    except (KeyError, ValueError, OverflowError):
        return True


def _may_recur(rule: dict[str, str], start: date, earliest: date, latest: date) -> bool:
    if start > latest or ("UNTIL" in rule and max(start, _day(rule["UNTIL"])) < earliest):
        return False
    if rule["FREQ"] != "YEARLY" or start >= earliest or (latest - earliest).days > 365:
        return True
    on_its_own_date = rule.keys() <= _PLAIN_YEARLY and (
        rule.get("BYMONTH", str(start.month)).lstrip("0") == str(start.month)
        and rule.get("BYMONTHDAY", str(start.day)).lstrip("0") == str(start.day)
        and ("BYMONTH" in rule or "BYMONTHDAY" not in rule)
    )
    first, last, own = ((each.month, each.day) for each in (earliest, latest, start))
    is_near = first <= own <= last if earliest.year == latest.year else not last < own < first
    return is_near or not on_its_own_date


def occurrences(series: list[Entry], zones: Zones, days: DayWindow) -> list[CalendarEvent]:
    """Raises, with any kind of error, if an entry cannot be understood."""
    import icalendar
    import recurring_ical_events

    calendar, reader = icalendar.Calendar(), _SeriesReader(series[0], zones, days)
    for entry in series:
        calendar.add_component(reader.event(entry))
    found = recurring_ical_events.of(calendar).between(days.start - DAY, days.end + DAY)
    uid = series[0].text("UID")
    events = (
        event_of(
            each["SUMMARY"], each["DTSTART"].dt, each["DTEND"].dt, each["LOCATION"], days.zone, uid
        )
        for each in found
        if each["STATUS"] != "CANCELLED"
    )
    return [event for event in events if event in days]


class _SeriesReader:
    def __init__(self, first: Entry, zones: Zones, days: DayWindow) -> None:
        self._zones = zones
        self._days = days
        self._first = first
        self._local = zones.default or days.zone
        self._start, _ = self._bounds(first)

    def event(self, entry: Entry) -> "Event":
        from icalendar import Event, vRecur

        event = Event()
        event.add("UID", "series")
        event.add("SEQUENCE", sequence_of(entry))
        status = entry.text("STATUS").upper().replace("CANCELED", "CANCELLED")
        event.add("STATUS", "CANCELLED" if "DECLINED" in entry else status)
        for name in ("SUMMARY", "LOCATION"):
            event.add(name, entry.text(name) or self._first.text(name))
        start, end = self._bounds(entry)
        event.add("DTSTART", start)
        if end is not None:
            event.add("DTEND", end)
        elif "DURATION" in entry:
            event.add("DURATION", _duration(entry.text("DURATION")))
        for each in entry.get("RECURRENCE-ID", [])[:1]:
            onward = {"RANGE": "THISANDFUTURE"} if _moves_later_ones(each) else {}
            event.add("RECURRENCE-ID", self._occurrence(each, each.value), onward)
        for each in entry.get("RRULE", []):
            event.add("RRULE", vRecur.from_ical(self._rule(each)))
        for each in entry.get("EXRULE", []):
            for excluded in self._times_of(self._rule(each), (end or start) - start):
                event.add("EXDATE", [excluded])
        for name in ("RDATE", "EXDATE"):
            for each in entry.get(name, []):
                for value in filter(None, each.value.split(",")):
                    event.add(name, [self._occurrence_or_period(each, value)])
        return event

    def _bounds(self, entry: Entry) -> tuple[Moment, Moment | None]:
        # A cancellation may give only the time that it cancels.
        begins = (entry.get("DTSTART") or entry["RECURRENCE-ID"])[0]
        start, end = self._moment(begins, begins.value), None
        if ends := entry.get("DTEND"):
            zone = start.tzinfo if isinstance(start, datetime) else None
            end = self._moment(ends[0], ends[0].value, zone)
        is_marked = entry.text("X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE"
        if is_marked or not isinstance(start, datetime):
            start, end = _as_day(start), end and _day_after(end)
        elif end is not None and not isinstance(end, datetime):
            end = datetime.combine(end, time(), start.tzinfo)
        # Some sites write 22:00 to 02:00 with one date.
        if isinstance(end, datetime) and end < start <= end + DAY:
            end += DAY
        return start, end if end is None or end >= start else None

    def _moment(self, source: Property, value: str, zone: tzinfo | None = None) -> Moment:
        """A date has no zone, whatever it says. A time in UTC repeats in the calendar's zone."""
        value = value.strip().upper()
        if _DATE.fullmatch(value):
            return date.fromisoformat(value)
        moment = datetime.fromisoformat(value)
        if source.parameters.upper().endswith("VALUE=DATE") and moment.time() == time():
            return moment.date()
        if moment.tzinfo:
            return moment.astimezone(self._zones.default or UTC)
        named = self._zones.named(source.zone) if source.zone else zone
        return moment.replace(tzinfo=named or self._local)

    def _occurrence(self, source: Property, value: str) -> Moment:
        """One of the series' times, of the same kind as its start."""
        if not isinstance(self._start, datetime):
            return _as_day(self._moment(source, value))
        moment = self._moment(source, value, self._start.tzinfo)
        if isinstance(moment, datetime):
            return moment
        return datetime.combine(moment, self._start.timetz())

    def _occurrence_or_period(self, source: Property, value: str) -> Moment | tuple[Moment, object]:
        first, _, last = value.partition("/")
        start = self._occurrence(source, first)
        if not last:
            return start
        return start, _duration(last) if "P" in last else self._moment(source, last)

    def _rule(self, source: Property) -> str:
        parts = _rule_parts(source)
        too_often = parts["FREQ"] in ("SECONDLY", "MINUTELY") or "," in parts.get("BYSECOND", "")
        if too_often or int(parts.get("INTERVAL", 1)) < 1:
            raise ValueError("Expanding this rule would take minutes.")
        if until := parts.pop("UNTIL", None):
            # A zone cannot be applied to a date so late that it stands for "never".
            with suppress(OverflowError):
                parts["UNTIL"] = self._until(until)
        return ";".join(f"{name}={value}" for name, value in parts.items())

    def _until(self, value: str) -> str:
        start = self._start
        zone = start.tzinfo if isinstance(start, datetime) else None
        last = self._moment(Property("", value), value, zone)
        if zone is None:
            if isinstance(last, datetime) and value.endswith("Z"):
                last = last.astimezone(UTC)
            return f"{_day_after(last) - DAY if _ends_a_day(last) else _as_day(last):%Y%m%d}"
        if not isinstance(last, datetime):
            last = datetime.combine(last, time.max, zone)
        return f"{last.astimezone(UTC):%Y%m%dT%H%M%SZ}"

    def _times_of(self, rule: str, length: timedelta) -> list[Moment]:
        """Those near the days asked for."""
        from dateutil.rrule import rrulestr

        start, days = self._start, self._days
        after, before = days.start - _ZONE_MARGIN - length, days.end + _ZONE_MARGIN
        if isinstance(start, datetime):
            return list(rrulestr(rule, dtstart=start).between(after, before))
        times = rrulestr(rule, dtstart=datetime.combine(start, time()))
        near = times.between(after.replace(tzinfo=None), before.replace(tzinfo=None))
        return [each.date() for each in near]


def _rule_parts(source: Property) -> dict[str, str]:
    pairs = (part.partition("=") for part in source.value.upper().replace(" ", "").split(";"))
    return {name: value for name, _, value in pairs if value and not name.startswith("X-")}


def _duration(text: str) -> timedelta:
    from icalendar import vDuration

    length: timedelta = vDuration.from_ical(text.upper())  # type: ignore[no-untyped-call]
    return length


def _moves_later_ones(replaced: Property) -> bool:
    return "THISANDFUTURE" in replaced.parameters.upper()


def _day(value: str) -> date:
    return date.fromisoformat(value.replace("-", "")[:8])


def _as_day(moment: Moment) -> date:
    """The day of an all-day event that was written as a time, which is often midnight in UTC of
    an unnamed zone."""
    if not isinstance(moment, datetime):
        return moment
    return (moment + _FURTHEST_EAST).date() if moment.tzinfo is UTC else moment.date()


def _ends_a_day(moment: Moment) -> bool:
    return isinstance(moment, datetime) and moment.minute % 15 == 14


def _day_after(end: Moment) -> date:
    """The exclusive end of an all-day event, which may be written as its last minute."""
    return _as_day(end + timedelta(minutes=1) if _ends_a_day(end) else end)
