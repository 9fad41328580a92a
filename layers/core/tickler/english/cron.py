"""Five-field cron lines, with the meaning that Debian's cron gives them."""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise

from tickler.english.lexicon import MONTHS, WEEKDAYS
from tickler.english.meaning.bounds import finalise
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.patterns import in_order
from tickler.recurrence.days import ALL_WEEK, WORKDAYS, Days
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.formatting import quote
from tickler.recurrence.rules import LAST_MINUTE, Rule, Steps, Times, time_at
from tickler.recurrence.schedule import Schedule
from tickler.recurrence.zones import find_zone

_MACROS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_LINE = re.compile(
    r"(?:(?:CRON_)?TZ=(?P<zone>\S+) )?(?P<named>cron\b:? ?)?(?P<line>.*)", re.IGNORECASE
)
_MAYBE_CRON = re.compile(r"[*@]|cron|tz=|[\d?,/-]\s+[\d?,/-]", re.IGNORECASE)
_NUMERIC_FIELD = re.compile(r"[\d*/,?-]+")
_RANGE = re.compile(
    r"(?:(?P<all>[*?])|(?P<first>\w{1,3})(?:-(?P<last>\w{1,3}))?)(?:/(?P<step>[0-9]{1,3}))?"
)
_NTH_WEEKDAY = re.compile(r"(?P<day>\w{1,3})#(?P<nth>[1-5])|(?P<last>\w{1,3})l|l(?P<first>[0-7])")
_FORM = 'A cron line has five fields (minute, hour, day, month, weekday), as in "30 8 * * 1-5".'
_FROM_LAST = re.compile(r"l(?:-(?P<before>[12]?[0-9]))?")
_FULL_NAME = re.compile("|".join((*MONTHS, *WEEKDAYS)))
_MAX_NAMED_TIMES = 12
# Every month has the Monday after a Sunday of this date.
_LATEST_NEAREST = 27


@dataclass(frozen=True)
class _Field:
    name: str
    low: int
    high: int
    words: tuple[str, ...] = ()

    def expand(self, terms: list[str]) -> list[int]:
        return sorted({value for term in terms for value in self._expand_term(term)})

    def _expand_term(self, term: str) -> list[int]:
        match = _RANGE.fullmatch(term)
        if match is None or int(match["step"] or 1) == 0:
            raise self.refusal(term)
        first = self.low if match["all"] else self.value(match["first"])
        if match["last"]:
            last = self.value(match["last"])
        else:
            last = self.high if match["all"] or match["step"] else first
        if self.name == "weekday" and last == 0 < first:
            last = 7
        values = list(range(first, last + 1))
        if last < first:
            # The range wraps round. Sunday is both 7 and 0, and must be counted once.
            top = 6 if self.name == "weekday" else self.high
            values = [*range(first, top + 1), *range(self.low, last + 1)]
        return values[:: int(match["step"] or 1)]

    def value(self, text: str) -> int:
        if text in self.words:
            return self.words.index(text) + self.low
        if not (text.isdecimal() and self.low <= int(text) <= self.high):
            raise self.refusal(text)
        return int(text)

    def refusal(self, text: str) -> ScheduleError:
        return ScheduleError(
            f"{quote(text)} is not a valid cron {self.name} ({self.low} to {self.high}). {_FORM}"
        )


_MINUTE = _Field("minute", 0, 59)
_HOUR = _Field("hour", 0, 23)
_DAY = _Field("day", 1, 31)
_MONTH = _Field("month", 1, 12, tuple(name[:3] for name in MONTHS))
_WEEKDAY = _Field("weekday", 0, 7, tuple(name[:3] for name in ("sunday", *WEEKDAYS)[:7]))


def is_cron(phrase: str) -> bool:
    if not _MAYBE_CRON.search(phrase):
        return False
    named, line = _split(phrase)[1:]
    fields = line.split()
    if named or (re.fullmatch("@[a-z]+", line) and line not in ("@noon", "@midday")):
        return True
    numeric = [bool(_NUMERIC_FIELD.fullmatch(field)) for field in fields]
    starred = any(field.startswith("*") for field in fields)
    # "15 / 3 / 2027" is a date.
    if "/" in fields or "-" in fields:
        return False
    return len(fields) > 2 and all(numeric[:2]) and (starred or (len(fields) >= 5 and numeric[2]))


def _split(phrase: str) -> tuple[str | None, bool, str]:
    match = _LINE.fullmatch(" ".join(phrase.split()).strip("`\"'“”‘’ "))
    assert match
    return (
        match["zone"],
        bool(match["zone"] or match["named"]),
        match["line"].strip("`\"'“”() ").lower(),
    )


def read_cron(phrase: str, context: PhraseContext) -> Schedule:
    zone, _, line = _split(phrase)
    context.named_zone = find_zone(zone) if zone else None
    fields = _FULL_NAME.sub(lambda name: name[0][:3], _MACROS.get(line, line)).split()
    if len(fields) != 5:
        raise ScheduleError(f"I couldn't read {quote(line)} as cron. {_FORM}")
    minute, hour, day, month, weekday = fields
    wild = "*" in minute + hour or "/" in minute + hour
    timings = _timings(_MINUTE.expand(minute.split(",")), _HOUR.expand(hour.split(",")), wild)
    patterns = _patterns(day, month, weekday, context)
    schedule = Schedule(
        timezone=context.zone.key,
        pinned=zone is not None,
        rules=tuple(Rule(days=days, at=at) for at in timings for days in patterns),
        cron=" ".join(fields).replace("?", "*").upper(),
    )
    return finalise(schedule, context)


def _timings(minutes: list[int], hours: list[int], wild: bool) -> list[Times | Steps]:
    seconds = [hour * 3600 + minute * 60 for hour in hours for minute in minutes]
    if not wild and len(seconds) <= _MAX_NAMED_TIMES:
        return [Times(times=tuple(map(time_at, seconds)))]
    return as_steps(minutes, hours, through_changes=wild)


def as_steps(minutes: list[int], hours: list[int], *, through_changes: bool) -> list[Times | Steps]:
    """Some minutes of some hours, in as few even steps as will say them."""
    seconds = [hour * 3600 + minute * 60 for hour in hours for minute in minutes]
    gaps = {later - earlier for earlier, later in pairwise(seconds)}
    hour_gaps = {later - earlier for earlier, later in pairwise(hours)}
    if len(seconds) == 1 or (len(minutes) == 1 and len(gaps) > 1):
        return [Times(times=tuple(map(time_at, seconds)), through_changes=through_changes)]
    if len(hour_gaps) > 1:
        runs = groupby(enumerate(hours), key=lambda pair: pair[1] - pair[0])
        return [
            at
            for _, run in runs
            for at in as_steps(minutes, [hour for _, hour in run], through_changes=through_changes)
        ]
    even = len(gaps) == 1 and (len(minutes) > 1 or minutes == [0])
    step = gaps.pop() if even else max(hour_gaps, default=1) * 3600
    first = seconds[0] if even else hours[0] * 3600
    all_day = first == 0 and (seconds[-1] if even else hours[-1] * 3600) + step >= 86_400
    last = LAST_MINUTE if all_day else time_at(seconds[-1])
    past = () if even else tuple(minutes)
    return [
        Steps(
            minutes=step // 60,
            first=time_at(first),
            last=last,
            past=past,
            through_changes=through_changes,
        )
    ]


def _patterns(day: str, month: str, weekday: str, context: PhraseContext) -> list[Days]:
    months = tuple(_MONTH.expand(month.split(",")))
    months = () if len(months) == 12 else months
    if day.endswith("w") and weekday in ("*", "?"):
        return _nearest_workday(day.removesuffix("w"), months)
    terms = {term: _FROM_LAST.fullmatch(term) for term in day.split(",")}
    numbers = _DAY.expand([term for term, last in terms.items() if last is None])
    from_end = [-1 - int(last["before"] or 0) for last in terms.values() if last]
    month_days = () if len(numbers) == 31 else in_order(numbers + from_end)
    by_weekday = _weekday_patterns(weekday, months)
    # Debian's cron counts a field that begins with a star as unrestricted, so both must match.
    if day[0] in "*?" or weekday[0] in "*?":
        if month_days and any(days.positions for days in by_weekday):
            raise ScheduleError(f'I can\'t combine a step of days with "#" or "L". {_FORM}')
        return [days.model_copy(update={"month_days": month_days}) for days in by_weekday]
    context.note(
        "In cron, that is on the day of the month or the weekday, not only when both match."
    )
    either = [Days(months=months, month_days=month_days), *by_weekday]
    return [Days(months=months)] if Days(months=months) in either else either


def _nearest_workday(day: str, months: tuple[int, ...]) -> list[Days]:
    """The days of "15W" or "LW", which never leave their month."""
    if day in ("1", "l"):
        return [Days(months=months, weekdays=WORKDAYS, positions=(1 if day == "1" else -1,))]
    number = _DAY.value(day)
    if number > _LATEST_NEAREST:
        raise ScheduleError(f'I can follow "W" up to day {_LATEST_NEAREST}. Try "LW".')
    moves = {number: WORKDAYS, number - 1: (4,), number + 1: (0,)}
    return [Days(months=months, month_days=(n,), weekdays=days) for n, days in moves.items()]


def _weekday_patterns(field: str, months: tuple[int, ...]) -> list[Days]:
    plain: list[str] = []
    positions: dict[int, list[int]] = {}
    for term in field.split(","):
        if match := _NTH_WEEKDAY.fullmatch(term):
            number = _WEEKDAY.value(match["day"] or match["last"] or match["first"])
            positions.setdefault((number - 1) % 7, []).append(int(match["nth"] or -1))
        else:
            plain.append(term)
    weekdays = tuple(sorted({(number - 1) % 7 for number in _WEEKDAY.expand(plain)}))
    patterns = (
        [Days(months=months, weekdays=() if weekdays == ALL_WEEK else weekdays)] if plain else []
    )
    return patterns + [
        Days(months=months, weekdays=(weekday,), positions=in_order(nth))
        for weekday, nth in positions.items()
    ]
