"""Runs of days that follow one another: the steps of a taper, or the weeks on and off."""

from collections.abc import Iterator
from datetime import date, timedelta

from pydantic import Field

from tickler.recurrence.days import SchedulePart


class Phase(SchedulePart):
    days: int | None = Field(ge=1)
    """None for a last phase that has no end."""
    text: str = ""
    """What a reminder adds on these days, such as an amount."""
    is_off: bool = False


class Course(SchedulePart):
    """Phases from a first day. They belong to dates, so nothing that is missed shifts them."""

    first: date
    phases: tuple[Phase, ...] = Field(min_length=2)
    repeats: bool = False

    @property
    def length(self) -> int | None:
        return self.phases[-1].days and sum(phase.days or 0 for phase in self.phases)

    @property
    def last(self) -> date | None:
        if self.repeats or self.length is None:
            return None
        return self.first + timedelta(days=self.length - 1)

    def includes(self, day: date) -> bool:
        found = self.phase_on(day)
        return found is not None and not found[0].is_off

    def phase_on(self, day: date) -> tuple[Phase, date] | None:
        """The phase that a day is in, and the day on which that began."""
        for phase, first, last in self.since(day):
            return (phase, first) if first <= day <= (last or day) else None
        return None

    def since(self, day: date) -> Iterator[tuple[Phase, date, date | None]]:
        """Each phase that has not ended by this day, with its first and last days."""
        first = self.first
        if self.repeats and self.length and day > first:
            first = day - timedelta(days=(day - first).days % self.length)
        while True:
            for phase in self.phases:
                last = first + timedelta(days=phase.days - 1) if phase.days else None
                if last is None or last >= day:
                    yield phase, first, last
                first = (last or first) + timedelta(days=1)
            if not self.repeats:
                return
