"""The cron line of a schedule, where cron can say the same."""

from collections.abc import Sequence
from itertools import groupby

from tickler.recurrence.days import Days
from tickler.recurrence.fields import ScheduleFields
from tickler.recurrence.rules import DAY_SECONDS, Elapsed


def write_cron(schedule: ScheduleFields) -> str | None:
    limited = schedule.start or schedule.end or schedule.skip_holidays
    if schedule.course or schedule.warnings:
        return None
    if len(schedule.rules) != 1 or limited or schedule.skip_days or schedule.skip_dates:
        return None
    days, at = schedule.rules[0].days, schedule.rules[0].at
    dates = _date_fields(days)
    if dates is None or isinstance(at, Elapsed):
        return None
    seconds = at.seconds()
    if any(second % 60 for second in seconds) or (seconds[-1] >= DAY_SECONDS and dates != "* * *"):
        return None
    hours = sorted({second // 3600 % 24 for second in seconds})
    minutes = sorted({second // 60 % 60 for second in seconds})
    if len(hours) * len(minutes) != len(seconds):
        return None
    if at.kind == "times":
        return f"{_listed(minutes)} {_listed(hours)} {dates}"
    return f"{_stepped(minutes, 60)} {_stepped(hours, 24)} {dates}"


def _date_fields(days: Days) -> str | None:
    if days.cycle or days.weeks or days.within == "year" or (days.month_days and days.weekdays):
        return None
    weekdays = _listed(sorted((weekday + 1) % 7 for weekday in days.weekdays))
    if days.positions:
        if len(days.weekdays) != 1 or len(days.positions) != 1 or not -1 <= days.positions[0] <= 5:
            return None
        weekdays += "L" if days.positions == (-1,) else f"#{days.positions[0]}"
    # A clamped 31st is always the last day. Cron has nothing for a clamped 29th or 30th.
    numbers = {-1 if n == 31 and days.clamp else n for n in days.month_days}
    if any(n < -1 or (days.clamp and n > 28) for n in numbers):
        return None
    counted = sorted(numbers - {-1})
    month_days = _listed(counted)
    if -1 in numbers:
        month_days = f"{month_days},L" if counted else "L"
    return f"{month_days} {_listed(days.months)} {weekdays}"


def _stepped(values: list[int], size: int) -> str:
    step = values[1] - values[0] if len(values) > 1 else 0
    if step and values == list(range(0, size, step)):
        return "*" if step == 1 else f"*/{step}"
    return _listed(values)


def _listed(values: Sequence[int]) -> str:
    parts = []
    for _, pairs in groupby(enumerate(values), key=lambda pair: pair[1] - pair[0]):
        run = [str(value) for _, value in pairs]
        parts += [f"{run[0]}-{run[-1]}"] if len(run) > 2 else run
    return ",".join(parts) or "*"
