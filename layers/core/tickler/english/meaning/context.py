"""Who is speaking and when, and the guesses made on their behalf."""

from calendar import monthrange
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from tickler.english.grammar.clauses import Length
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.instants import as_utc, as_wall
from tickler.recurrence.tzdb import country_of

DEFAULT_TIME = time(9)
LONGEST_YEARS = 100


@dataclass
class PhraseContext:
    """`zone` is the clock that the phrase follows, which starts as the person's own.

    `half_day` is "am" or "pm" where a reminder's text suggests one, as "breakfast" does.
    """

    home: ZoneInfo
    now: datetime
    region: str | None = None
    default_time: time = DEFAULT_TIME
    allows_past: bool = False
    allows_periods: bool = False
    half_day: str | None = None
    named_zone: ZoneInfo | None = None
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.now.tzinfo is None:
            raise ValueError("`now` needs a time zone")
        self.now = self.now.astimezone(UTC)

    @property
    def zone(self) -> ZoneInfo:
        return self.named_zone or self.home

    @property
    def wall(self) -> datetime:
        return self.now.astimezone(self.zone).replace(tzinfo=None, microsecond=0, fold=0)

    @property
    def today(self) -> date:
        return self.now.astimezone(self.zone).date()

    @property
    def country(self) -> str | None:
        return self.region.partition("-")[0] if self.region else country_of(self.home.key)

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def is_ahead(self, moment: datetime) -> bool:
        return as_utc(moment, self.zone) > self.now

    def add(self, moment: datetime, length: Length) -> datetime:
        """A moment some time on: a wall time, or a fixed instant if any of the length elapses."""
        check_length(length)
        if length.on_calendar:
            wall = as_wall(moment, self.zone)
            moment = datetime.combine(self.shift(wall.date(), length), time(wall.hour, wall.minute))
            if not length.seconds:
                return moment
        return as_utc(moment, self.zone).replace(microsecond=0) + timedelta(seconds=length.seconds)

    def shift(self, day: date, length: Length) -> date:
        check_length(length)
        year, month = divmod(day.year * 12 + day.month - 1 + length.months, 12)
        last = monthrange(year, month + 1)[1]
        if day.day > last:
            self.note("That month is shorter, so I took its last day.")
        day = date(year, month + 1, min(day.day, last)) + timedelta(days=length.days)
        step = timedelta(days=1 if length.workdays > 0 else -1)
        for _ in range(abs(length.workdays)):
            day += step
            while day.weekday() > 4:
                day += step
        return day


def check_length(length: Length) -> None:
    days = length.months * 30 + length.days + length.workdays * 1.4 + length.seconds / 86_400
    if abs(days) > LONGEST_YEARS * 366:
        raise ScheduleError(f"That is too far away. I can count up to {LONGEST_YEARS} years.")
