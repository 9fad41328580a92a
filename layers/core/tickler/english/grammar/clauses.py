"""What the parts of a phrase say, before any of it is checked or given a date."""

from dataclasses import dataclass
from typing import Literal

from tickler.recurrence.course import Phase
from tickler.recurrence.days import CalendarUnit


@dataclass(frozen=True)
class Length:
    """A length of time. Months and days are counted on the calendar; seconds elapse."""

    months: int = 0
    days: int = 0
    workdays: int = 0
    seconds: int = 0

    def __add__(self, other: "Length") -> "Length":
        return Length(
            *(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True))
        )

    def __neg__(self) -> "Length":
        return Length(*(-amount for amount in vars(self).values()))

    @property
    def on_calendar(self) -> bool:
        return bool(self.months or self.days or self.workdays)


@dataclass(frozen=True)
class ClockTime:
    """A time as said. `clue` is "am", "pm", "24h" or "midnight"; `early` is "ten to"."""

    typed: str
    hour: int
    minute: int = 0
    second: int = 0
    clue: str | None = None
    part: str | None = None
    early: int = 0
    second_occurrence: bool = False


@dataclass(frozen=True)
class Dates:
    """Words about days, which may mean one date or a pattern of them.

    `order` is "the second" of "the second Friday"; with `any_of`, it counts through all the
    weekdays together. `period` is ("week", 1) for "next week". `scope` is from "of the month".
    `shift` moves the date, which then goes on the same way until it is on the weekday in `onto`.
    `in_week` picks weekdays from the date's week. `ranged` days were said as "12-15". `note` tells
    the person of a guess.
    """

    weekdays: tuple[int, ...] = ()
    which: str | None = None
    order: tuple[int, ...] = ()
    any_of: bool = False
    month_days: tuple[int, ...] = ()
    months: tuple[int, ...] = ()
    weeks: tuple[int, ...] = ()
    year: int | None = None
    numeric: tuple[int, int] | None = None
    period: tuple[str, int] | None = None
    scope: Literal["month", "year"] | None = None
    shift: Length | None = None
    onto: tuple[int, ...] = ()
    in_week: tuple[int, ...] = ()
    holiday: str | None = None
    plural: bool = False
    weekend: bool = False
    ranged: bool = False
    note: str | None = None

    def filled(self) -> set[str]:
        """The names of the parts that were said."""
        said = {name for name, value in vars(self).items() if value and value is not True}
        said.discard("note")
        return said

    def merge(self, other: "Dates") -> "Dates | None":
        """Both together, unless they both speak of the same part."""
        if _implied_parts(self.filled()) & _implied_parts(other.filled()):
            return None
        return Dates(**vars(self) | {name: value for name, value in vars(other).items() if value})


def _implied_parts(parts: set[str]) -> set[str]:
    if "numeric" in parts or "holiday" in parts:
        return parts | {"month_days", "months"}
    return parts | {"month_days"} if "order" in parts else parts


@dataclass(frozen=True)
class Every:
    """How often, in days or longer. With no unit, the days that follow supply it."""

    unit: CalendarUnit | None = None
    count: int = 1
    note: str | None = None
    quarters: bool = False


@dataclass(frozen=True)
class EveryNth:
    """The "every third" of "every third Friday", which has two meanings."""

    position: int


@dataclass(frozen=True)
class Step:
    """How often, in less than days. `on_clock` steps fit evenly into an hour or a day."""

    seconds: int
    on_clock: bool


@dataclass(frozen=True)
class TimesPer:
    count: int
    unit: str


@dataclass(frozen=True)
class At:
    clocks: tuple[ClockTime, ...]


@dataclass(frozen=True)
class PartOfDay:
    name: str
    plural: bool = False


@dataclass(frozen=True)
class Window:
    first: ClockTime
    last: ClockTime
    assumed: bool = False


@dataclass(frozen=True)
class MinutesPast:
    minutes: tuple[int, ...]


@dataclass(frozen=True)
class Offset:
    length: Length


@dataclass(frozen=True)
class Lead:
    """The "2 hours before" of "2 hours before Friday at 3pm", which is negative."""

    length: Length


@dataclass(frozen=True)
class Notice:
    """One warning: "an hour before", "the day before at 6pm", "the night before"."""

    length: Length
    clock: ClockTime | None = None
    part: str | None = None


@dataclass(frozen=True)
class Warnings:
    notices: tuple[Notice, ...]


@dataclass(frozen=True)
class FromCalendar:
    """Events in the person's calendar: "each meeting", "any event with dentist in it"."""

    words: str
    """What their titles must have in them."""
    noun: str
    is_sure: bool
    """False of "each meal", which may be in no calendar."""


@dataclass(frozen=True)
class AfterDone:
    length: Length


@dataclass(frozen=True)
class Phases:
    """The steps of a taper or, with `repeats`, days on and off."""

    phases: tuple[Phase, ...]
    repeats: bool = False
    is_unfinished: bool = False
    """The last step was given neither a length nor "onwards"."""


@dataclass(frozen=True)
class Timestamp:
    iso: str


@dataclass(frozen=True)
class Point:
    """Where a series starts or ends."""

    dates: Dates | None = None
    clock: ClockTime | None = None
    part: str | None = None
    offset: Length | None = None

    def time_clauses(self) -> list["Clause"]:
        part: list[Clause] = [PartOfDay(self.part)] if self.part else []
        return [*part, At((self.clock,))] if self.clock else part


@dataclass(frozen=True)
class Start:
    point: Point


@dataclass(frozen=True)
class End:
    """With `whole`, a week or month is included, as in "through March"."""

    point: Point
    whole: bool = True


@dataclass(frozen=True)
class Lasting:
    length: Length


@dataclass(frozen=True)
class RepeatCount:
    times: int


@dataclass(frozen=True)
class Except:
    dates: tuple[Dates, ...] = ()
    spans: tuple[tuple[Dates, Dates], ...] = ()
    clocks: tuple[ClockTime, ...] = ()
    window: Window | None = None
    holidays: bool = False


@dataclass(frozen=True)
class Zone:
    name: str


@dataclass(frozen=True)
class Flag:
    name: Literal["forever", "through_changes", "skip_short_months", "same_time", "vague"]


@dataclass(frozen=True)
class Joint:
    """An "and", or with `weak` a comma. After "and again", a weekday is one more day."""

    weak: bool
    again: bool = False


Clause = (
    Dates
    | Every
    | EveryNth
    | Step
    | TimesPer
    | At
    | PartOfDay
    | Window
    | MinutesPast
    | Offset
    | Lead
    | Warnings
    | FromCalendar
    | AfterDone
    | Phases
    | Timestamp
    | Start
    | End
    | Lasting
    | RepeatCount
    | Except
    | Zone
    | Flag
    | Joint
)
