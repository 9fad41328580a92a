"""A schedule in English that the grammar reads back."""

from calendar import monthrange
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from itertools import groupby
from zoneinfo import ZoneInfo

from tickler.recurrence.calendar_events import CalendarEvents
from tickler.recurrence.course import Course
from tickler.recurrence.days import EVERY_DAY, WEEKEND, WORKDAYS, Days
from tickler.recurrence.fields import ScheduleFields
from tickler.recurrence.formatting import (
    MONTH_NAMES,
    WEEKDAY_NAMES,
    say_date,
    say_duration,
    say_exact_time,
    say_list,
    say_ordinal,
)
from tickler.recurrence.gaps import Gap
from tickler.recurrence.instants import as_wall
from tickler.recurrence.rules import (
    END_OF_DAY,
    LAST_MINUTE,
    MIDNIGHT,
    Elapsed,
    Steps,
    Times,
    Timing,
)
from tickler.recurrence.zones import say_zone

# Past this length, a cron line or an RRULE is easier to check than its English.
LONGEST_ENGLISH = 300
_LEAP_YEAR = 2000
_POSITIONS = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth"}


def describe(schedule: ScheduleFields) -> str:
    if gap := schedule.after_done:
        clock = f" {say_zone(schedule.zone)}" if schedule.pinned else ""
        first = _say_bound(schedule.moments[0], schedule.zone, None)
        return f"{say_after_done(gap)}, starting {first}{clock}"
    if schedule.calendar:
        return _say_calendar(schedule.calendar, schedule.warnings)
    parts = [_say_events(schedule)]
    if course := schedule.course:
        parts.append(f"{say_phases(course)}, with day 1 on {say_date(course.first)}")
    if schedule.warnings:
        parts.append(f"warning {say_warnings(schedule.warnings)}")
    return ", ".join(parts)


def say_after_done(gap: Gap) -> str:
    return f"{_say_gap(gap)} after it was last done"


def say_warnings(gaps: Sequence[Gap]) -> str:
    def said(gap: Gap) -> str:
        length, clock = _say_gap(gap), f" at {say_exact_time(gap.at)}" if gap.at else ""
        return (
            f"{length} before{clock}"
            if length
            else f"on the day{clock}"
            if clock
            else "at the time"
        )

    return say_list(map(said, gaps))


def _say_calendar(calendar: CalendarEvents, gaps: Sequence[Gap]) -> str:
    events = "each calendar event" + (f' with "{calendar.words}" in it' if calendar.words else "")
    if all(_say_gap(gap) and not gap.at for gap in gaps):
        return f"{say_warnings(gaps)} {events}" if gaps else events
    return f"{events}, warning {say_warnings(gaps)}"


def say_phases(course: Course) -> str:
    if course.repeats:
        return " ".join(
            f"{_say_gap(Gap(days=each.days or 0))} {'off' if each.is_off else 'on'}"
            for each in course.phases
        )
    return " then ".join(
        f"{each.text} for {_say_gap(Gap(days=each.days))}" if each.days else f"{each.text} onwards"
        for each in course.phases
    )


def _say_gap(gap: Gap) -> str:
    weeks, days = (gap.days // 7, 0) if gap.days % 7 == 0 else (0, gap.days)
    hours, minutes = divmod(gap.minutes, 60)
    counts = {"month": gap.months, "week": weeks, "day": days, "hour": hours, "minute": minutes}
    return " ".join(f"{n} {unit}{'s' * (n != 1)}" for unit, n in counts.items() if n)


def say_dates_at_times(moments: Sequence[datetime]) -> str | None:
    """Wall times as a list of dates, if each date has the same times."""
    days, times = sorted({m.date() for m in moments}), sorted({m.time() for m in moments})
    if any(moment.tzinfo for moment in moments) or len(days) * len(times) != len(moments):
        return None
    months = (
        f"{say_list(str(day.day) for day in those)} {MONTH_NAMES[month - 1]} {year}"
        for (year, month), those in groupby(days, key=lambda day: (day.year, day.month))
    )
    return f"on {' and '.join(months)} at {say_list(map(say_exact_time, times))}"


def _say_events(schedule: ScheduleFields) -> str:
    zone = schedule.zone
    if schedule.rrule:
        return f"{schedule.rrule} TZID={zone.key}" if schedule.pinned else schedule.rrule
    clock = f" {say_zone(zone)}" if schedule.pinned else ""
    if len(schedule.moments) > 2 and (listed := say_dates_at_times(schedule.moments)):
        return listed + clock
    if schedule.moments:
        return " and ".join(_say_one_off(moment, zone) for moment in schedule.moments) + clock
    # Steps that start at a time and name no window would be read as elapsed time.
    timed = schedule.start is not None and schedule.start.time() != MIDNIGHT
    groups = groupby(schedule.rules, key=lambda rule: rule.at)
    text = " and ".join(
        _say_rules([rule.days for rule in rules], at, timed) for at, rules in groups
    )
    text += clock + _say_bounds(schedule) + _say_exceptions(schedule)
    if schedule.cron and len(text) > LONGEST_ENGLISH:
        return f"CRON_TZ={zone.key} {schedule.cron}" if schedule.pinned else f"cron {schedule.cron}"
    return text


def _say_one_off(moment: datetime, zone: ZoneInfo) -> str:
    wall = as_wall(moment, zone)
    return f"on {WEEKDAY_NAMES[wall.weekday()]} {_say_bound(moment, zone, None)}"


def _say_bound(moment: datetime, zone: ZoneInfo, implied: time | None) -> str:
    wall = as_wall(moment, zone)
    if wall.time() == implied and not wall.fold:
        return say_date(wall.date())
    repeated = " after the clocks go back" if moment.tzinfo and wall.fold else ""
    return f"{say_date(wall.date())} at {say_exact_time(wall.time())}{repeated}"


def _say_bounds(schedule: ScheduleFields) -> str:
    text, at = "", schedule.rules[0].at
    if isinstance(at, Elapsed):
        text += f" starting {_say_bound(at.first, schedule.zone, None)}"
    elif schedule.start:
        implied = at.first if isinstance(at, Steps) and at.overnight else MIDNIGHT
        text += f" starting {_say_bound(schedule.start, schedule.zone, implied)}"
    if schedule.end:
        text += f" until {_say_bound(schedule.end, schedule.zone, END_OF_DAY)}"
    return text


def _say_exceptions(schedule: ScheduleFields) -> str:
    timings = [rule.at for rule in schedule.rules]
    times = sorted({clock for at in timings if isinstance(at, Steps) for clock in at.skip})
    skipped = [
        *(
            ("every " if days.months and days.month_days else "") + _say_dates(days)
            for days in schedule.skip_days
        ),
        *(_say_span(*span) for span in schedule.skip_dates),
        *(["public holidays"] if schedule.skip_holidays else []),
        *(f"at {say_exact_time(clock)}" for clock in times),
    ]
    text = f" except {' and '.join(skipped)}" if skipped else ""
    if any(_skips_short_months(rule.days) for rule in schedule.rules):
        text += ", skipping shorter months"
    if any(not isinstance(at, Elapsed) and at.through_changes for at in timings):
        text += ", through clock changes"
    return text


def _skips_short_months(days: Days) -> bool:
    if days.clamp or not days.month_days:
        return False
    shortest = min((monthrange(_LEAP_YEAR, month)[1] for month in days.months), default=28)
    return max(days.month_days) > shortest


def _say_span(first: date, last: date) -> str:
    return say_date(first) if first == last else f"from {say_date(first)} to {say_date(last)}"


def _say_rules(patterns: list[Days], at: Timing, timed: bool) -> str:
    days = " and ".join(map(_say_days, patterns))
    if isinstance(at, Times):
        return f"{days} at {say_list(map(say_exact_time, sorted(at.times)))}"
    steps = _say_steps(at, timed)
    if patterns == [EVERY_DAY]:
        return steps
    if patterns == [Days(weekdays=patterns[0].weekdays)]:
        return f"{steps} on {_say_dates(patterns[0])}"
    return f"{days}, {steps}"


def _say_steps(at: Steps | Elapsed, timed: bool) -> str:
    hours, minutes = divmod(at.minutes, 60)
    if minutes:
        length = (
            say_duration(timedelta(minutes=at.minutes)) if hours >= 2 else f"{at.minutes} minutes"
        )
    else:
        length = f"{hours} hours"
    text = "every " + {1: "minute", 60: "hour"}.get(at.minutes, length)
    if isinstance(at, Elapsed):
        return text
    if at.past:
        text += f" at {say_list(map(str, at.past))} minutes past"
    on_the_clock = 60 % at.minutes == 0 or (not minutes and 24 % hours == 0)
    if (at.first, at.last) != (MIDNIGHT, LAST_MINUTE) or not on_the_clock or timed:
        text += f" from {say_exact_time(at.first)} to {say_exact_time(at.last)}"
    return text


def _say_days(days: Days) -> str:
    cycle, dates = days.cycle, _say_dates(days)
    by_weekday = days.weekdays and not days.positions
    if cycle is None:
        if by_weekday:
            return f"every {_say_dates(days, plural=False)}"
        if not (days.month_days or days.positions):
            return f"every day {dates}".strip()
        return f"every {'year' if days.months or days.within == 'year' else 'month'} on {dates}"
    if cycle.unit == "week":
        dates = _say_dates(days, plural=days.weekdays == WORKDAYS)
        if cycle.count == 2 and len(days.weekdays) == 1:
            return f"every other {dates}"
    every = (
        f"every other {cycle.unit}" if cycle.count == 2 else f"every {cycle.count} {cycle.unit}s"
    )
    on = "on " if days.weekdays or days.month_days or days.positions else ""
    return f"{every} {on}{dates}".strip()


def _say_dates(days: Days, *, plural: bool = True) -> str:
    """The filters of a pattern, without how often it comes round."""
    months = say_list(MONTH_NAMES[month - 1] for month in days.months) if days.months else ""
    if days.positions:
        what = _say_weekdays(days.weekdays, "", "or") if days.weekdays else "day"
        scope = months or ("the year" if days.within == "year" else "")
        picked = f"the {say_list(map(_say_position, days.positions))} {what}"
        return f"{picked} of {scope}" if scope else picked
    if (
        len(days.months) == len(days.month_days) == 1
        and days.month_days[0] > 0
        and not days.weekdays
    ):
        return f"{days.month_days[0]} {months}"
    parts = []
    if days.weekdays:
        parts.append(_say_weekdays(days.weekdays, "s" * plural, "and"))
    if days.month_days:
        numbers = (say_ordinal(n) if n > 0 else _say_position(n) for n in days.month_days)
        parts.append(f"the {say_list(numbers)}{' day' * (min(days.month_days) < 0)}")
    if days.weeks:
        parts.append(f"in week {say_list(map(str, days.weeks))}")
    if months:
        parts.append(f"{'of' if days.month_days else 'in'} {months}")
    return " ".join(parts)


def _say_weekdays(weekdays: tuple[int, ...], ending: str, joint: str) -> str:
    if weekdays == WORKDAYS:
        return f"weekday{ending}"
    if weekdays == WEEKEND and ending:
        return "weekends"
    if joint == "and" and 3 < len(weekdays) == weekdays[-1] - weekdays[0] + 1:
        return f"{WEEKDAY_NAMES[weekdays[0]]} to {WEEKDAY_NAMES[weekdays[-1]]}"
    return say_list((WEEKDAY_NAMES[weekday] + ending for weekday in weekdays), joint)


def _say_position(position: int) -> str:
    name = _POSITIONS.get(abs(position), say_ordinal(abs(position)))
    return name if position > 0 else "last" if position == -1 else f"{name} to last"
