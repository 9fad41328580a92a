"""Times that have gone: "at 8", "yesterday", "an hour ago", "this month"."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, time
from zoneinfo import ZoneInfo

from tickler.domain.view import View
from tickler.english.amending import clauses_of
from tickler.english.grammar.clauses import At, Dates, Lasting, Length, Offset, PartOfDay
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.dates import DateRange, find_span
from tickler.english.meaning.time_of_day import check_clock
from tickler.english.time_filter import HOURS_OF, NIGHT_ENDS, clock_times
from tickler.recurrence.errors import NoSchedule, ScheduleError
from tickler.recurrence.formatting import quote
from tickler.recurrence.instants import as_utc, to_instant, to_wall
from tickler.recurrence.rules import ONE_DAY

_SMOOTHING = re.compile(r"\b(?:earlier|already|so far|yet|just now|back)\b|^about (?=a)", re.I)
_LATELY = re.compile(
    r"(?:(?:in|over|for|during) )?(?:the|this) (?:last|past) (?=\w)(?:(?=week|month)|(\w+ ))", re.I
)
# People who keep late hours call this much of the morning the night before.
_LATE_NIGHT_ENDS = 7
_LONGEST_TIME = 7


@dataclass(frozen=True)
class Past:
    days: DateRange | None
    moments: tuple[datetime, ...] = ()
    """Each instant that a clock time may mean, latest first."""
    hours: tuple[int, ...] = ()
    """Those of a part of the day."""
    clocks: tuple[time, ...] = ()

    def near(self, due: datetime, now: datetime, zone: ZoneInfo) -> "Past":
        """With a clock that had no day put on the day of this due time, or on the next."""
        day = to_wall(due, zone).date()
        walls = (
            datetime.combine(day + n * ONE_DAY, clock) for n in (0, 1) for clock in self.clocks
        )
        gone = [at for wall in walls if (at := to_instant(wall, zone)) <= now]
        moments = tuple(sorted(gone, reverse=True))
        return replace(self, days=(day, day + ONE_DAY), moments=moments) if gone else self

    def covers(self, wall: datetime, night_ends: int = NIGHT_ENDS) -> bool:
        is_night = 0 in self.hours and wall.hour < night_ends
        day = wall.date() - ONE_DAY * is_night
        first, last = self.days or (day, day)
        return first <= day <= last and (not self.hours or is_night or wall.hour in self.hours)


def read_past(view: View, words: str) -> Past:
    zone = view.user.zone
    if words == "now":
        return Past(None, (view.said_at,))
    context = PhraseContext(zone, view.said_at, view.user.holiday_region, allows_past=True)
    plain = _LATELY.sub(lambda m: f"for {m[1] or 'a '}", _SMOOTHING.sub("", words)).strip(" ,")
    clauses = clauses_of(plain) if plain else [Dates(period=("day", 0))]
    days: DateRange | None = None
    clocks: list[time] = []
    hours: tuple[int, ...] = ()
    for clause in clauses or [None]:
        match clause:
            case Dates() if days is None:
                days = _days(clause, context)
            case Offset(length) if length.seconds < 0:
                return Past(None, (as_utc(context.add(context.now, length), zone),))
            case Offset(length):
                days = (context.shift(context.today, length),) * 2
            case Lasting(length) if length.on_calendar:
                days = context.shift(context.today, -length) + ONE_DAY, context.today
            case At([clock]):
                check_clock(clock)
                clocks, hours = clock_times(clock), HOURS_OF.get(clock.part or "", hours)
            case PartOfDay(part):
                hours = HOURS_OF[part]
            case _:
                raise NoSchedule(
                    f'I couldn\'t read {quote(words)} as a past time. Try "at 8am" or "yesterday".'
                )
    past = Past(days, hours=hours)
    last = min(days[1] + ONE_DAY, context.today) if days else context.today
    walls = (datetime.combine(last - n * ONE_DAY, clock) for n in (0, 1) for clock in clocks)
    fitting = [to_instant(wall, zone) for wall in walls if past.covers(wall, _LATE_NIGHT_ENDS)]
    gone = (each for each in fitting if each <= context.now)
    moments = sorted((each for each in gone if days or context.now - each < ONE_DAY), reverse=True)
    if (clocks and not moments) or (days and days[0] > to_wall(context.now, zone).date()):
        raise ScheduleError(f"{quote(words)} is still to come, so nothing changed.")
    return replace(past, moments=tuple(moments), clocks=tuple(clocks))


def take_past(view: View, text: str) -> tuple[str, str | None]:
    """The text less a closing time, and that time: "my pills" and "at 8"."""
    words = text.split()
    for at in range(max(0, len(words) - _LONGEST_TIME), len(words)):
        try:
            read_past(view, " ".join(words[at:]))
        except NoSchedule:
            continue
        except ScheduleError:
            pass
        when = " ".join(words[at:])
        return " ".join(words[:at]).rstrip(","), when if _SMOOTHING.sub("", when).strip() else None
    return text, None


def _days(dates: Dates, context: PhraseContext) -> DateRange:
    """The latest days that the words can mean."""
    today = context.today
    if len(dates.weekdays) == 1 and dates.filled() <= {"weekdays", "order", "which"}:
        back = (today.weekday() - dates.weekdays[0]) % 7 or 7 * bool(dates.order)
        return (today - back * ONE_DAY,) * 2
    if dates.weekdays and dates.filled() <= {"weekdays", "which"}:
        first = today - (today.weekday() - dates.weekdays[0]) % 7 * ONE_DAY
        if dates.which == "last" and today.weekday() in dates.weekdays:
            first -= 7 * ONE_DAY
        return first, first + (dates.weekdays[-1] - dates.weekdays[0]) % 7 * ONE_DAY
    if dates.period or dates.year or dates.shift:
        return find_span(dates, context, lambda day: True)
    # A date or a month is the next to come, so it is read as if it had been said a while ago.
    ago = Length(months=-12 if dates.months or dates.numeric else -1)
    said_on = context.shift(today, ago) + ONE_DAY
    if not (dates.month_days or dates.numeric):
        said_on = context.shift(today.replace(day=1), Length(months=-11))
    then = to_instant(datetime.combine(said_on, time()), context.zone)
    return find_span(dates, replace(context, now=then))
