"""The text of an iCalendar recurrence rule (RFC 5545), checked and split into its parts."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from tickler.english.lexicon import WEEKDAYS
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.formatting import quote
from tickler.recurrence.instants import as_utc
from tickler.recurrence.schedule import YEARS
from tickler.recurrence.zones import find_zone

BYDAY_CODES = tuple(name[:2].upper() for name in WEEKDAYS)
FREQUENCIES = ("SECONDLY", "MINUTELY", "HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY")
_RANGES = {
    "INTERVAL": (1, 999_999),
    "COUNT": (0, 999_999_999),
    "BYSECOND": (0, 59),
    "BYMINUTE": (0, 59),
    "BYHOUR": (0, 23),
    "BYMONTHDAY": (-31, 31),
    "BYYEARDAY": (-366, 366),
    "BYWEEKNO": (-53, 53),
    "BYMONTH": (1, 12),
    "BYSETPOS": (-366, 366),
}
_MARK = re.compile(r"\b(RRULE|DTSTART|FREQ ?=)", re.IGNORECASE)
_DATED = re.compile(
    r"(?P<name>DTSTART|EXDATE)(?:;VALUE=DATE(?:-TIME)?)?(?:;TZID=(?P<zone>[^:;]+))?[:=](?P<stamps>[\dTZ,]+)"
)
_STAMP = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d)?(Z)?)?")
_PUNCTUATED_STAMP = re.compile(r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d)?)?")
_BYDAY = re.compile(rf"([+-]?[0-9]{{1,2}})?({'|'.join(BYDAY_CODES)})")
_FORM = 'An RRULE looks like "FREQ=WEEKLY;BYDAY=MO,TH;BYHOUR=8;BYMINUTE=30".'


@dataclass(frozen=True)
class Stamp:
    """Naive unless it was given in UTC."""

    moment: datetime
    has_time: bool


@dataclass
class RuleText:
    parts: dict[str, str]
    zone: str | None = None
    start: Stamp | None = None
    skipped: tuple[Stamp, ...] = ()

    def numbers(self, name: str) -> list[int]:
        if name not in self.parts:
            return []
        low, high = _RANGES[name]
        items = self.parts[name].split(",")
        numbers = [int(item) for item in items if re.fullmatch(r"[+-]?[0-9]{1,9}", item)]
        in_range = all(low <= number <= high and (number or low == 0) for number in numbers)
        if len(numbers) < len(items) or not in_range or (len(items) > 1 and name[:2] != "BY"):
            raise invalid(f"{name}={self.parts[name]}")
        return sorted(set(numbers))

    def weekdays(self) -> list[tuple[int, int]]:
        """Each BYDAY as its position, which is 0 if it has none, and its weekday."""
        items = self.parts["BYDAY"].split(",") if "BYDAY" in self.parts else []
        matches = [match for item in items if (match := _BYDAY.fullmatch(item))]
        if len(matches) < len(items) or any(m[1] and not 0 < abs(int(m[1])) <= 53 for m in matches):
            raise invalid(f"BYDAY={self.parts['BYDAY']}")
        return [(int(match[1] or 0), BYDAY_CODES.index(match[2])) for match in matches]


def is_rrule(phrase: str) -> bool:
    return _MARK.search(phrase) is not None


def invalid(text: str) -> ScheduleError:
    return ScheduleError(f"I couldn't read {quote(text)} in that RRULE. {_FORM}")


def unsupported(what: str) -> ScheduleError:
    return ScheduleError(f"I can't follow an RRULE that has {what}. Try saying it in words.")


def split_rrule(phrase: str) -> RuleText:
    rule = RuleText({})
    text = re.sub(r"\s*([;,=:])\s*(?!RRULE|DTSTART)", r"\1", phrase.replace("\\n", "\n").upper())
    text = _PUNCTUATED_STAMP.sub(lambda stamp: re.sub("[-:]", "", stamp[0]), text)
    text = re.sub('TZID="([^"]*)"', r"TZID=\1", text)
    for line in text.strip("`\"'“”‘’. \n").split():
        if dated := _DATED.fullmatch(line.rstrip(";")):
            stamps = tuple(map(read_stamp, dated["stamps"].split(",")))
            if dated["name"] == "EXDATE":
                rule.skipped += tuple(_in_zone(stamp, dated["zone"]) for stamp in stamps)
            elif rule.start or len(stamps) > 1:
                raise invalid(line)
            else:
                rule.start, rule.zone = stamps[0], dated["zone"]
        else:
            _add_parts(rule, line.removeprefix("RRULE:"))
    if "DTSTART" in rule.parts:
        rule.start = read_stamp(rule.parts.pop("DTSTART"))
    rule.zone = rule.parts.pop("TZID", rule.zone)
    if rule.parts.get("FREQ") not in FREQUENCIES:
        raise invalid(f"FREQ={rule.parts.get('FREQ', '')}")
    if rule.parts.get("WKST", "MO") not in BYDAY_CODES:
        raise invalid(f"WKST={rule.parts['WKST']}")
    return rule


def _in_zone(stamp: Stamp, zone: str | None) -> Stamp:
    if zone is None or not stamp.has_time:
        return stamp
    return Stamp(as_utc(stamp.moment, find_zone(zone)), has_time=True)


def _add_parts(rule: RuleText, line: str) -> None:
    for part in filter(None, line.split(";")):
        name, _, value = part.partition("=")
        known = name in (*_RANGES, "FREQ", "UNTIL", "BYDAY", "WKST", "DTSTART", "TZID")
        if not (known and value) or name in rule.parts:
            raise invalid(part)
        rule.parts[name] = value


def read_stamp(text: str) -> Stamp:
    match = _STAMP.fullmatch(text)
    if match is None or int(match[1]) not in YEARS:
        raise invalid(text)
    year, month, day, hour, minute, second = (int(number or 0) for number in match.groups()[:6])
    try:
        moment = datetime(year, month, day, hour, minute, second, tzinfo=UTC if match[7] else None)
    except ValueError:
        raise invalid(text) from None
    return Stamp(moment, has_time=match[4] is not None)
