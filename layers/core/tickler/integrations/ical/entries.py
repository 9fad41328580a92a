"""A calendar's text as entries, and those as series.

icalendar's parser takes milliseconds an event, and one bad line can lose the whole file. So the few
properties that are needed are picked out here, and only those near the days asked for are parsed.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tickler.integrations.text import decode

_FOLD_IN_A_CHARACTER = re.compile(rb"\r?\n[ \t](?=[\x80-\xbf])")
_INDENTED = re.compile(r"\n[ \t]+(?:BEGIN:VEVENT|DTSTART[;:])")
_TEXTS = "BEGIN|END|UID|SUMMARY|LOCATION|STATUS|SEQUENCE|DURATION|RRULE|EXRULE|TZID|ATTENDEE"
_EXTENSIONS = "X-WR-CALNAME|X-WR-TIMEZONE|X-MICROSOFT-CDO-ALLDAYEVENT"
# Outlook leaves the colon in TZID=(UTC-05:00) unquoted, so a time is looked for after the last ")".
_LINE = re.compile(
    rf"^(?:({_TEXTS}|{_EXTENSIONS})((?:;(?:[^:\"\n]|\"[^\"\n]*\")*+)?)"
    r"|(DTSTART|DTEND|RDATE|EXDATE|RECURRENCE-ID)"
    r"((?:;(?:\([^()\n]{0,20}\)|\"[^\"\n]*\"|(?<=[+-]\d\d):(?=\d\d:)|[^:\n])*+)?)):(.*)",
    re.I | re.M,
)
_TZID = re.compile(r';TZID=(?:"([^"]*)"|([^;]*))', re.I)
_ESCAPE = re.compile(r"\\([nN,;:\\])")


class Property(NamedTuple):
    parameters: str
    value: str

    @property
    def zone(self) -> str | None:
        found = _TZID.search(self.parameters)
        return zone_name(found[1] or found[2] or "") if found else None


class Entry(dict[str, list[Property]]):
    """The properties of one component, by name. Those with no value are left out."""

    def text(self, name: str) -> str:
        value = self[name][0].value if name in self else ""
        return _ESCAPE.sub(lambda escape: "\n" if escape[1] in "nN" else escape[1], value)


@dataclass
class Calendar:
    header: Entry = field(default_factory=Entry)
    events: list[Entry] = field(default_factory=list)
    zones: dict[str, str] = field(default_factory=dict)
    """The text of each VTIMEZONE, by its name."""


def unfold(body: bytes, content_type: str | None) -> str:
    text = decode(_FOLD_IN_A_CHARACTER.sub(b"", body), content_type)
    text = re.sub(r"[\r\n]+", "\n", text).strip()
    # A site's template may indent every line, which would otherwise make one line of them all.
    if _INDENTED.search(text):
        return re.sub(r"\n[ \t]+", "\n", text)
    return re.sub(r"\n[ \t]", "", text)


def zone_name(text: str) -> str:
    return text.replace("\\", "").strip('" ')


def split(text: str) -> Calendar:
    """A missing BEGIN or END loses no event: another BEGIN or a second start parts two."""
    calendar = Calendar()
    event: Entry | None = None
    inside, inside_from, zone = "", 0, ""
    for line in _LINE.finditer(text):
        name, value = (line[1] or line[3]).upper(), line[5].strip()
        component = value.upper() if name in ("BEGIN", "END") else None
        if component == "VEVENT":
            event, inside = Entry() if name == "BEGIN" else None, ""
            calendar.events += [] if event is None else [event]
        elif component and name == "BEGIN":
            if not inside and component != "VCALENDAR":
                inside, inside_from = component, line.start()
        elif component:
            if component == inside == "VTIMEZONE":
                calendar.zones[zone] = text[inside_from : line.end()]
            inside = "" if component == inside else inside
        elif inside:
            zone = zone_name(value) if name == "TZID" else zone
        elif name.startswith("X-WR-"):
            calendar.header.setdefault(name, [Property("", value)])
        elif name == "ATTENDEE":
            if event is not None and _is_own_refusal(calendar, line[2], value):
                event["DECLINED"] = [Property("", value)]
        elif value:
            found = Property(line[2] or line[4] or "", value)
            begun = event is not None and found not in event.get(name, [found])
            if name == "DTSTART" and (event is None or begun):
                calendar.events.append(event := Entry())
            if event is not None:
                event.setdefault(name, []).append(found)
    return calendar


def _is_own_refusal(calendar: Calendar, parameters: str, attendee: str) -> bool:
    """A feed does not say whose it is, but Google names a person's own after their address."""
    owner = f"mailto:{calendar.header.text('X-WR-CALNAME')}"
    return "PARTSTAT=DECLINED" in parameters.upper() and attendee.lower() == owner.lower()


def series_in(calendar: Calendar) -> Iterator[list[Entry]]:
    """Each event, followed by the entries that move or cancel single times of it.

    Many sites give every event the same UID, or none, so a UID alone does not join two events.
    """
    events: defaultdict[str, list[Entry]] = defaultdict(list)
    changes: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in calendar.events:
        (changes if "RECURRENCE-ID" in entry else events)[entry.text("UID")].append(entry)
    for uid, sharing in events.items():
        current = _latest_revisions(sharing) if uid else sharing
        if uid in changes:
            changed = next((each for each in current if "RRULE" in each), current[0])
            yield [changed, *changes.pop(uid)]
            current = [each for each in current if each is not changed]
        yield from ([each] for each in current)
    yield from ([each] for orphans in changes.values() for each in orphans)


def _latest_revisions(sharing: list[Entry]) -> list[Entry]:
    """An entry replaces one with the same UID and title, and a lower SEQUENCE."""
    if len(sharing) == 1:
        return sharing
    latest: defaultdict[str, int] = defaultdict(int)
    for each in sharing:
        latest[each.text("SUMMARY")] = max(latest[each.text("SUMMARY")], sequence_of(each))
    return [each for each in sharing if sequence_of(each) == latest[each.text("SUMMARY")]]


def sequence_of(entry: Entry) -> int:
    digits = entry.text("SEQUENCE")[:15]
    return int(digits) if digits.isdecimal() else 0
