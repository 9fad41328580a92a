"""What a series leaves out."""

import re

from tickler.english.grammar.clauses import Dates, Except
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.dates import DateRange, find_range, find_span, normalise_dates
from tickler.english.meaning.groups import ClauseGroup
from tickler.english.meaning.once import single_dates
from tickler.english.meaning.patterns import to_days
from tickler.english.meaning.time_of_day import resolve_clocks, resolve_window
from tickler.recurrence.days import ALL_WEEK, Days
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.formatting import MONTH_NAMES, quote, say_date
from tickler.recurrence.regions import REGION_CODE, public_holidays, say_region
from tickler.recurrence.rules import DAY_SECONDS, Rule, Steps, time_at
from tickler.recurrence.schedule import Schedule

# More would not fit in a description that can be read back.
_MAX_SKIPPED = 12


def with_exceptions(schedule: Schedule, whole: ClauseGroup, context: PhraseContext) -> Schedule:
    patterns: list[Days] = []
    spans: list[DateRange] = []
    rules = schedule.rules
    exceptions = whole.all(Except)
    for exception in exceptions:
        spans += [find_range(first, last, context) for first, last in exception.spans]
        for said in exception.dates:
            dates = normalise_dates(said, context)
            if _is_pattern(dates):
                patterns += to_days(dates, "month", 1, whole, context)
            else:
                spans += _spans(dates, context)
        if exception.window:
            first, last = resolve_window(exception.window, context)
            rules = tuple(_without_hours(rule, first, last) for rule in rules)
            context.note("I left out the times at both ends of those hours too.")
        for clock in exception.clocks:
            rules = _without_time(rules, resolve_clocks([clock], context)[0], clock.typed)
    weekdays = {
        day
        for days in patterns
        if days == Days(weekdays=days.weekdays)
        for day in days.weekdays or ALL_WEEK
    }
    patterns = sorted(
        (days for days in patterns if days != Days(weekdays=days.weekdays)),
        key=lambda days: not days.positions,
    )
    if weekdays and all(_can_narrow(rule, weekdays) for rule in rules):
        rules = tuple(_narrowed(rule, weekdays) for rule in rules)
    elif weekdays:
        patterns.insert(0, Days(weekdays=tuple(sorted(weekdays))))
    holidays = any(exception.holidays for exception in exceptions)
    return schedule.model_copy(
        update={
            "rules": rules,
            "skip_days": tuple(patterns),
            "skip_dates": tuple(sorted(set(spans))),
            "skip_holidays": _holiday_region(context) if holidays else None,
        }
    )


def _is_pattern(dates: Dates) -> bool:
    if dates.filled() & {"period", "which", "year", "shift", "in_week", "holiday"}:
        return False
    return dates.plural or not (dates.month_days and (dates.months or dates.weekdays))


def _spans(dates: Dates, context: PhraseContext) -> list[DateRange]:
    spans = [find_span(single, context) for single in single_dates(dates)]
    if dates.months and dates.month_days and not (dates.year or dates.weekdays or dates.in_week):
        day = spans[0][0]
        yearly = f"every {day.day} {MONTH_NAMES[day.month - 1]}"
        context.note(f'I will skip {say_date(day)} only. For each year, use "except {yearly}".')
    return spans


def _can_narrow(rule: Rule, weekdays: set[int]) -> bool:
    days = rule.days
    remains = set(days.weekdays or ALL_WEEK) - weekdays
    return bool(remains) and not (days.positions or days.month_days or days.cycle)


def _narrowed(rule: Rule, weekdays: set[int]) -> Rule:
    kept = tuple(day for day in rule.days.weekdays or ALL_WEEK if day not in weekdays)
    return Rule(days=rule.days.model_copy(update={"weekdays": kept}), at=rule.at)


def _without_time(rules: tuple[Rule, ...], seconds: int, typed: str) -> tuple[Rule, ...]:
    clock = time_at(seconds % DAY_SECONDS)
    steps = [rule.at for rule in rules if isinstance(rule.at, Steps)]
    if len(steps) < len(rules) or all(clock not in map(time_at, at.seconds()) for at in steps):
        raise ScheduleError(
            f"I can't leave {quote(typed)} out of that. Try "
            '"every hour from 9am to 5pm except at 1pm", or list the times that you want.'
        )
    return tuple(
        Rule(days=rule.days, at=at.model_copy(update={"skip": tuple(sorted({*at.skip, clock}))}))
        for rule, at in zip(rules, steps, strict=True)
    )


def _without_hours(rule: Rule, first: int, last: int) -> Rule:
    """Steps that begin later or end sooner, or else that skip a few times in the middle."""
    at = rule.at
    if isinstance(at, Steps) and not (at.past or at.skip):
        span = (last - first) % DAY_SECONDS
        kept = [second for second in at.seconds() if (second - first) % DAY_SECONDS > span]
        if kept and kept[0] < DAY_SECONDS:
            gap = sorted(map(time_at, set(range(kept[0], kept[-1], at.minutes * 60)) - set(kept)))
            ends = {"first": time_at(kept[0]), "last": time_at(kept[-1]), "skip": tuple(gap)}
            if len(kept) > 1 and len(gap) <= _MAX_SKIPPED:
                return Rule(days=rule.days, at=at.model_copy(update=ends))
    raise ScheduleError(
        "I can't leave those hours out of that. Name the hours that you want, as in "
        '"every 15 minutes from 9am to noon and from 2pm to 5pm".'
    )


def _holiday_region(context: PhraseContext) -> str:
    region = context.region.upper() if context.region else context.country
    # The United Kingdom as a whole lacks Easter Monday and the summer bank holiday.
    region = "GB-ENG" if region == "GB" else region
    known = region is not None and re.fullmatch(REGION_CODE, region)
    if region is None or not (known and public_holidays(region, context.today.year)):
        raise ScheduleError(
            "I don't know which public holidays are yours. Tell me your country or region, "
            'or name the dates: "except 25 December".'
        )
    if region != (context.region or "").upper():
        context.note(
            f"I took the public holidays of this region: {say_region(region)}. "
            "Tell me your region if yours differ."
        )
    return region
