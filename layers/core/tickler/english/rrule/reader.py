"""The schedule of an iCalendar recurrence rule."""

from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from tickler.english.cron import as_steps
from tickler.english.meaning.bounds import (
    NEVER,
    SECOND,
    check_days_occur,
    day_start,
    end_after,
    finalise,
)
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.patterns import in_order
from tickler.english.meaning.steps import TOO_OFTEN, step_minutes
from tickler.english.rrule.days import FREQ_UNITS, find_days
from tickler.english.rrule.text import RuleText, read_stamp, split_rrule, unsupported
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.instants import as_utc, as_wall, to_wall
from tickler.recurrence.rules import (
    DAY_SECONDS,
    END_OF_DAY,
    MIDNIGHT,
    Elapsed,
    Rule,
    Steps,
    Times,
    Timing,
    seconds_of,
    time_at,
)
from tickler.recurrence.schedule import Schedule
from tickler.recurrence.zones import find_zone

_STEP_SECONDS = {"SECONDLY": 1, "MINUTELY": 60, "HOURLY": 3600}
_MAX_NAMED_TIMES = 24
_MAX_ENGLISH_ITEMS = 24


def read_rrule(phrase: str, context: PhraseContext) -> Schedule:
    text = split_rrule(phrase)
    start = _start(text, context)
    if len(text.numbers("BYSECOND")) > 1:
        raise ScheduleError(TOO_OFTEN)
    timings = (
        _timings(text, start) if text.parts["FREQ"] in FREQ_UNITS else _steps(text, start, context)
    )
    rules = _rules(text, timings, start.date())
    if not rules:
        raise ScheduleError(NEVER)
    schedule = Schedule(
        timezone=context.zone.key,
        pinned=context.named_zone is not None,
        rules=rules,
        start=start,
        end=_until(text),
    )
    before = as_utc(start, context.zone) - SECOND
    check_days_occur(schedule, before)
    for count in text.numbers("COUNT"):
        schedule = end_after(schedule, count, before)
    # A description counts a cycle from its start, so the start has to be an occurrence.
    first = as_wall(schedule.next_after(before) or before, context.zone)
    # Otherwise a start that changes nothing is dropped.
    unbounded = schedule.model_copy(update={"start": None})
    matters = unbounded.next_after(context.now) != schedule.next_after(context.now)
    schedule = schedule.model_copy(
        update={
            "start": first if matters or rules[0].days.cycle else None,
            "skip_dates": _skipped(text, schedule, context),
            "rrule": None if _has_english(rules) else _standalone(text, start),
        }
    )
    return finalise(schedule, context)


def _rules(text: RuleText, timings: list[Timing], start: date) -> tuple[Rule, ...]:
    positions = text.numbers("BYSETPOS")
    if not positions:
        return tuple(Rule(days=days, at=at) for at in timings for days in find_days(text, start))
    if len(timings) > 1 or not isinstance(timings[0], Times):
        raise unsupported("BYSETPOS and that many times a day")
    # BYSETPOS counts through every time of every day, so a position names both a day and a time.
    times = timings[0].times
    by_time: dict[time, list[int]] = {}
    for position in positions:
        day, index = divmod(position - (position > 0), len(times))
        by_time.setdefault(times[index], []).append(day + (position > 0))
    return tuple(
        Rule(days=days, at=Times(times=(clock,)))
        for clock, picked in by_time.items()
        for days in find_days(text, start, in_order(picked))
    )


def _start(text: RuleText, context: PhraseContext) -> datetime:
    stamp = text.start
    if stamp and stamp.moment.tzinfo:
        context.named_zone = ZoneInfo("UTC")
    elif text.zone:
        context.named_zone = find_zone(text.zone)
    if stamp and stamp.has_time:
        return stamp.moment.replace(tzinfo=None)
    day = stamp.moment.date() if stamp else context.today
    return datetime.combine(day, MIDNIGHT if "BYHOUR" in text.parts else context.default_time)


def _until(text: RuleText) -> datetime | None:
    if "UNTIL" not in text.parts:
        return None
    stamp = read_stamp(text.parts["UNTIL"])
    return stamp.moment if stamp.has_time else datetime.combine(stamp.moment.date(), END_OF_DAY)


def _timings(text: RuleText, start: datetime) -> list[Timing]:
    hours = text.numbers("BYHOUR") or [start.hour]
    return _at(text.numbers("BYMINUTE") or [start.minute], hours, text, start)


def _at(minutes: list[int], hours: list[int], text: RuleText, start: datetime) -> list[Timing]:
    (second,) = text.numbers("BYSECOND") or [start.second]
    if len(hours) * len(minutes) > _MAX_NAMED_TIMES:
        if second:
            raise unsupported("seconds and that many times a day")
        return [*as_steps(minutes, hours, through_changes=False)]
    seconds = (hour * 3600 + minute * 60 + second for hour in hours for minute in minutes)
    return [Times(times=tuple(map(time_at, seconds)))]


def _steps(text: RuleText, start: datetime, context: PhraseContext) -> list[Timing]:
    (interval,) = text.numbers("INTERVAL") or [1]
    step = step_minutes(interval * _STEP_SECONDS[text.parts["FREQ"]]) * 60
    hours, minutes = text.numbers("BYHOUR"), text.numbers("BYMINUTE")
    hourly = text.parts["FREQ"] == "HOURLY"
    narrowed = bool(hours or minutes or "BYSECOND" in text.parts)
    if narrowed and DAY_SECONDS % step:
        raise unsupported("BYHOUR or BYMINUTE and an interval that does not divide a day")
    if not narrowed:
        if DAY_SECONDS % step or start.second:
            return [Elapsed(minutes=step // 60, first=as_utc(start, context.zone))]
        return [Steps(minutes=step // 60, first=time_at(seconds_of(start.time()) % step))]
    clocks = [time_at(s) for s in range(seconds_of(start.time()) % step, DAY_SECONDS, step)]
    pairs = {
        (clock.hour, minute)
        for clock in clocks
        for minute in (minutes if hourly and minutes else [clock.minute])
        if clock.hour in (hours or [clock.hour]) and minute in (minutes or [minute])
    }
    if not pairs:
        raise ScheduleError("That would never happen: its interval never lands on those times.")
    hours, minutes = sorted({hour for hour, _ in pairs}), sorted({minute for _, minute in pairs})
    if len(hours) * len(minutes) != len(pairs):
        return [Times(times=tuple(time_at(h * 3600 + m * 60) for h, m in sorted(pairs)))]
    if start.second or any(text.numbers("BYSECOND")):
        return _at(minutes, hours, text, start)
    return [*as_steps(minutes, hours, through_changes=False)]


def _skipped(
    text: RuleText, schedule: Schedule, context: PhraseContext
) -> tuple[tuple[date, date], ...]:
    days = set()
    for stamp in text.skipped:
        day = as_wall(stamp.moment, context.zone).date()
        upcoming = schedule.occurrences(as_utc(day_start(day), context.zone) - SECOND)
        first, second = next(upcoming, None), next(upcoming, None)
        if stamp.has_time and second and to_wall(second, context.zone).date() == day:
            raise unsupported("an EXDATE for one of several times in a day")
        if not stamp.has_time or first == as_utc(stamp.moment, context.zone):
            days.add(day)
    return tuple((day, day) for day in sorted(days))


def _has_english(rules: tuple[Rule, ...]) -> bool:
    """Whether the grammar can say the same, in a description of sensible length."""
    patterns = list(dict.fromkeys(rule.days for rule in rules))
    timings = list(dict.fromkeys(rule.at for rule in rules))
    days, cycle = patterns[0], patterns[0].cycle
    if (
        days.year_days
        or min(days.weeks, default=0) < 0
        or len(rules) < len(patterns) * len(timings)
    ):
        return False
    if cycle and len(timings) > 1 and isinstance(timings[0], Times):
        return False
    if cycle and cycle.unit == "week" and (cycle.anchor.weekday() or days.month_days):
        return False
    if cycle and (
        len(patterns) > 1 or (cycle.unit == "year" and days.month_days and not days.months)
    ):
        return False
    if days.positions:
        plain = not days.months if days.within == "year" else bool(days.weekdays)
        if days.month_days or days.weeks or not plain:
            return False
    dates = sum(
        4 + len(d.positions + d.month_days + d.weeks + d.weekdays + d.months) for d in patterns
    )
    times = sum(len(at.times) for at in timings if isinstance(at, Times))
    marks = sum(len(at.past) for at in timings if isinstance(at, Steps))
    return dates * len(timings) + times + marks <= _MAX_ENGLISH_ITEMS


def _standalone(text: RuleText, start: datetime) -> str:
    rule = ";".join(f"{name}={value}" for name, value in text.parts.items())
    stamps = ",".join(
        f"{s.moment:%Y%m%dT%H%M%S}{'Z' * bool(s.moment.tzinfo)}"
        if s.has_time
        else f"{s.moment:%Y%m%d}"
        for s in text.skipped
    )
    return f"DTSTART:{start:%Y%m%dT%H%M%S} RRULE:{rule}" + (f" EXDATE:{stamps}" if stamps else "")
