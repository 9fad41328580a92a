"""The stored fields of a schedule, which are all that describing one needs."""

from datetime import date, datetime
from typing import Self
from zoneinfo import ZoneInfo

from pydantic import Field, field_validator, model_validator

from tickler.recurrence.calendar_events import CalendarEvents
from tickler.recurrence.course import Course
from tickler.recurrence.days import Days, SchedulePart
from tickler.recurrence.gaps import Gap
from tickler.recurrence.regions import REGION_CODE
from tickler.recurrence.rules import Rule, Times


class ScheduleFields(SchedulePart):
    """When something happens: at each of `moments`, by `rules`, or at a `calendar`'s events.

    A naive datetime in it is a wall time in `timezone`; an aware one is a fixed instant.
    `start` and `end` are included.
    """

    timezone: str
    pinned: bool = False
    moments: tuple[datetime, ...] = ()
    rules: tuple[Rule, ...] = ()
    calendar: CalendarEvents | None = None
    start: datetime | None = None
    end: datetime | None = None
    skip_days: tuple[Days, ...] = ()
    skip_dates: tuple[tuple[date, date], ...] = ()
    skip_holidays: str | None = Field(default=None, pattern=REGION_CODE)
    course: Course | None = None
    warnings: tuple[Gap, ...] = ()
    """With these, those three give events, and it fires only this long before each."""
    all_day: bool = False
    """The events were given no time of day."""
    after_done: Gap | None = None
    """With this, the one moment is asked about until done, and the next is this long after."""
    moves: tuple[tuple[datetime, datetime], ...] = ()
    """Single times of a series, each with the time that takes its place. No phrase says these."""
    # What the rules were read from. An RRULE is kept only if the grammar cannot say the same.
    cron: str | None = None
    rrule: str | None = None

    @field_validator("timezone")
    @classmethod
    def _zone_exists(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, OSError, ValueError):
            raise ValueError(f"unknown time zone {name!r}") from None
        return name

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if sum(map(bool, (self.moments, self.rules, self.calendar))) != 1:
            raise ValueError("a schedule has either moments or rules, or else a calendar")
        return self

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def repeats(self) -> bool:
        """Whether it has more than one event. One event may have several warnings."""
        return len(self.moments) != 1 or self.after_done is not None

    @property
    def has_steps(self) -> bool:
        return self.course is not None and not self.course.repeats

    @property
    def is_interval(self) -> bool:
        """Whether it steps in minutes or hours instead of naming its clock times."""
        return any(not isinstance(rule.at, Times) or rule.at.through_changes for rule in self.rules)
