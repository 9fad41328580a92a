"""The moments of a phrase that does not repeat."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import product

from tickler.english.grammar.clauses import At, Dates, Lead, Length, Offset, PartOfDay, Timestamp
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.dates import find_span, names_a_day
from tickler.english.meaning.groups import ClauseGroup, GroupedPhrase, conflicting
from tickler.english.meaning.named_times import named_times
from tickler.recurrence.description import say_dates_at_times
from tickler.recurrence.errors import EXAMPLE, PastTime, ScheduleError
from tickler.recurrence.formatting import WEEKDAY_NAMES, quote, say_moment, say_short_date, say_time
from tickler.recurrence.instants import as_utc, every_instant, to_wall
from tickler.recurrence.rules import DAY_SECONDS, MIDNIGHT, ONE_DAY, seconds_of
from tickler.recurrence.schedule import YEARS

# More would not fit in a description that can be read back.
MAX_MOMENTS = 10
MAX_LISTED_DATES = 62
_TODAY = Dates(period=("day", 0))


def find_moments(phrase: GroupedPhrase, context: PhraseContext) -> tuple[datetime, ...]:
    found = [moment for group in phrase.groups for moment in _moments(group, context)]
    if lead := phrase.whole.one(Lead):
        found = [context.add(moment, lead.length) for moment in found]
    moments = {as_utc(moment, context.zone): moment for moment in found}
    most = MAX_LISTED_DATES if say_dates_at_times(list(moments.values())) else MAX_MOMENTS
    if len(moments) > most:
        raise ScheduleError(
            f"That is more than {most} separate times. "
            'Try a series, such as "every day at 9am from 3 March to 20 March".'
        )
    if not context.allows_past and min(moments) <= context.now:
        raise _past(min(moments), context)
    return tuple(moments[instant] for instant in sorted(moments))


def _past(instant: datetime, context: PhraseContext) -> ScheduleError:
    said, wall = say_moment(instant, context.zone, context.now), to_wall(instant, context.zone)
    if wall.date() == context.today:
        offer = f'Do you mean "tomorrow at {say_time(wall.time())}", or a later time today?'
    else:
        offer = 'Give a time that is still to come, such as "tomorrow at 9am".'
    return PastTime(instant, f"{said[0].upper()}{said[1:]} is in the past.", offer)


def _moments(group: ClauseGroup, context: PhraseContext) -> list[datetime]:
    if instants := group.all(Timestamp):
        return [read_instant(instant.iso) for instant in instants]
    dates, offsets = group.dates, [offset.length for offset in group.all(Offset)]
    if offsets and not (dates or group.has(At, PartOfDay)):
        return [context.add(context.now, length) for length in offsets]
    if offsets:
        dates = [_offset_dates(offsets, dates, context)]
    if group.has_flag("same_time"):
        dates = [_same_day_of(period) for period in dates]
    about_today = not dates or dates == [_TODAY]
    times = named_times(group, context, seconds_of(context.wall.time()) if about_today else None)
    if not (dates or times):
        raise ScheduleError(f"That does not say when. {EXAMPLE}")
    if not dates:
        moments = [next_wall(seconds, context) for seconds in times]
    else:
        times = times or [seconds_of(context.default_time)]
        singles = [single for said in dates for single in single_dates(said)]
        moments = [wall for single in singles for wall in _on_date(single, times, context)]
    if any(clock.second_occurrence for at in group.all(At) for clock in at.clocks):
        return [second_occurrence(wall, context) for wall in moments]
    return moments


def read_instant(iso: str) -> datetime:
    try:
        moment = datetime.fromisoformat(iso).replace(microsecond=0)
    except ValueError:
        raise ScheduleError(f"There is no such date and time as {quote(iso)}.") from None
    if moment.year not in YEARS:
        raise ScheduleError(f"The year {moment.year} is too far away.")
    return moment.astimezone(UTC) if moment.tzinfo else moment


def second_occurrence(wall: datetime, context: PhraseContext) -> datetime:
    instants = every_instant(wall, context.zone)
    if len(instants) != 2:
        raise ScheduleError("The clocks do not go back over that time.")
    return max(instants)


def _offset_dates(offsets: list[Length], dates: list[Dates], context: PhraseContext) -> Dates:
    """The day of "in 2 weeks at noon", "Friday in 2 weeks" or "in 2 months on the 5th"."""
    length = offsets[0]
    if len(offsets) > 1 or len(dates) > 1 or length.seconds:
        raise conflicting("times")
    if not dates:
        return replace(_TODAY, shift=length)
    said = dates[0].filled()
    if said == {"weekdays"} and length.days % 7 == 0 and length == Length(days=length.days):
        context.shift(context.today, length)
        return replace(dates[0], period=("week", length.days // 7))
    if (
        said <= {"month_days", "order", "weekdays"}
        and said != {"weekdays"}
        and length == Length(months=length.months)
    ):
        return replace(dates[0], period=("month", length.months))
    if dates[0].months and not said & {"year", "period"} and length == Length(months=length.months):
        years, months = divmod(length.months, 12)
        if not months:
            return replace(dates[0], year=context.today.year + years)
    raise conflicting("days")


def _same_day_of(dates: Dates) -> Dates:
    """The "next week" of "this time next week" is a week from today."""
    if dates.period is None or dates.filled() != {"period"} or dates.period[0] == "day":
        return dates
    unit, ahead = dates.period
    months = {"month": ahead, "year": 12 * ahead}.get(unit, 0)
    return replace(_TODAY, shift=Length(months=months, days=7 * ahead * (unit == "week")))


def single_dates(dates: Dates) -> list[Dates]:
    """The single dates of "1 and 15 March"."""
    if len(dates.months) < 2 and len(dates.month_days) < 2 and not dates.order:
        return [dates]

    def each(values: tuple[int, ...]) -> list[tuple[int, ...]]:
        return [(value,) for value in values] or [()]

    weekdays = each(dates.weekdays) if dates.order and not dates.any_of else [dates.weekdays]
    choices = product(each(dates.months), each(dates.month_days), each(dates.order), weekdays)
    return [replace(dates, months=m, month_days=d, order=o, weekdays=w) for m, d, o, w in choices]


def at_seconds(day: date, seconds: int) -> datetime:
    return datetime.combine(day, MIDNIGHT) + timedelta(seconds=seconds)


def next_wall(seconds: int, context: PhraseContext, after: datetime | None = None) -> datetime:
    """The next time that the clock shows a time of day."""
    since = as_utc(after, context.zone) if after else context.now
    wall = at_seconds(to_wall(since, context.zone).date(), seconds % DAY_SECONDS)
    return wall if as_utc(wall, context.zone) > since else wall + ONE_DAY


def _on_date(dates: Dates, times: list[int], context: PhraseContext) -> list[datetime]:
    if dates == _TODAY and times[0] >= DAY_SECONDS:
        return [next_wall(seconds, context) for seconds in times]

    def fits(day: date) -> bool:
        if context.allows_past:
            return day >= context.today
        return context.is_ahead(at_seconds(day, times[0]))

    first, last = find_span(dates, context, fits)
    if not names_a_day(dates):
        if not context.allows_periods:
            raise ScheduleError('Which day? Try "Monday next week" or "3 March at 9am".')
        if not fits(first) and fits(last):
            first = context.today if fits(context.today) else context.today + ONE_DAY
    elif last > first:
        context.note('I took "the weekend" as Saturday, not Sunday.')
    if times[-1] >= DAY_SECONDS:
        night, day = WEEKDAY_NAMES[first.weekday()], say_short_date(first + ONE_DAY, context.today)
        context.note(f"I took that as {night} night going into {day}, not the night before.")
    return [at_seconds(first, seconds) for seconds in times]
