"""The coming seven days on the person's own clock: what is due, and what will become of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import groupby, islice, takewhile
from typing import Literal, NamedTuple

from tickler.actions.context import ActionContext
from tickler.domain.agenda import Arrival, agenda
from tickler.domain.job import Job
from tickler.domain.run import Outcome
from tickler.domain.user import QuietHours
from tickler.recurrence.formatting import say_time
from tickler.recurrence.instants import to_instant
from tickler.wording.jobs import names
from tickler.wording.text import sentences

DAYS = 7
# Due times worked out for one page: enough for five jobs that run every minute.
MAX_TIMES = 60_000
_ORDINARY_TIMES = 100
_LONGEST_HOLD = timedelta(days=1)
# A job's times on one day are listed singly up to this many, and then as one line.
_MAX_LISTED = 4
_QUARTER_HOUR = 100 / 96
_SKIP_WORDS = {
    Outcome.SKIPPED_MUTED: "muted",
    Outcome.SKIPPED_OVERLAP: "dropped in quiet hours",
    Outcome.FAILED: "cannot be delivered",
}

Fate = Literal["comes", "held", "dropped"]


class Band(NamedTuple):
    """Part of a day's clock face, in per cent from midnight."""

    start: float
    end: float


class Forecast(NamedTuple):
    at: datetime
    """On the clock that the person will be on by then."""
    fate: Fate
    note: str = ""


@dataclass(frozen=True)
class Entry:
    """A line of a day's agenda: one due time, or a long run of them with the same fate."""

    job: Job
    first: Forecast
    count: int
    time: str
    last_time: str
    band: Band


@dataclass
class Day:
    date: date
    start: datetime
    end: datetime
    clock_change: str | None
    entries: list[Entry] = field(default_factory=list)
    muted: list[Band] = field(default_factory=list)
    mute_notes: list[str] = field(default_factory=list)

    @property
    def coming(self) -> int:
        return sum(entry.count for entry in self.entries if entry.first.fate != "dropped")

    @property
    def dots(self) -> list[tuple[Fate, float]]:
        """One for each quarter of an hour and fate. Those that come are drawn last, on top."""
        singles = (entry for entry in self.entries if entry.count == 1)
        dots = {
            (entry.first.fate, round(entry.band.start / _QUARTER_HOUR) * _QUARTER_HOUR)
            for entry in singles
        }
        return sorted(dots, reverse=True)

    @property
    def bands(self) -> list[tuple[Fate, Band]]:
        runs = (entry for entry in self.entries if entry.count > 1)
        return sorted({(entry.first.fate, entry.band) for entry in runs}, reverse=True)


class Timeline:
    def __init__(self, ctx: ActionContext) -> None:
        self._ctx = ctx
        self._zone = ctx.user.zone
        today = ctx.now.astimezone(self._zone).date()
        self.days = [self._day(today + timedelta(days=ahead)) for ahead in range(DAYS)]
        self.now = self._position(ctx.now)
        self.quiet = _quiet_bands(ctx.user.quiet_hours)
        self.cut_short: list[Job] = []
        """Jobs with too many times to work out to the end of the week."""
        jobs = ctx.jobs()
        for job, arrivals in self._arrivals(jobs):
            self._enter(job, (self._fate(job, each) for each in arrivals if _is_drawn(each)))
        for day in self.days:
            day.entries.sort(key=lambda entry: entry.first.at.timestamp())
            self._shade_mutes(day, jobs)

    @property
    def fates(self) -> set[Fate]:
        return {entry.first.fate for day in self.days for entry in day.entries}

    def _day(self, day: date) -> Day:
        midnight = datetime.combine(day, time())
        start, end = (to_instant(midnight + timedelta(days=n), self._zone) for n in (0, 1))
        change = None
        if end - start != timedelta(days=1):
            change = f"Clocks go {'back' if end - start > timedelta(days=1) else 'forward'}"
        return Day(day, start, end, change)

    def _arrivals(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, list[Arrival]]]:
        """Jobs with many times share what the ordinary ones leave of MAX_TIMES."""
        frequent, left = [], MAX_TIMES
        for job in jobs:
            coming = agenda(self._ctx, job, silenced=True)
            week = takewhile(lambda each: each.at < self.days[-1].end + _LONGEST_HOLD, coming)
            first = list(islice(week, _ORDINARY_TIMES))
            left -= len(first)
            if len(first) < _ORDINARY_TIMES:
                yield job, first
            else:
                frequent.append((job, first, week))
        frequent.sort(key=lambda each: each[1][-1].at, reverse=True)
        for done, (job, first, week) in enumerate(frequent):
            more = list(islice(week, left // (len(frequent) - done)))
            left -= len(more)
            if (cut := next(week, None)) and cut.due < self.days[-1].end:
                self.cut_short.append(job)
            yield job, first + more

    def _fate(self, job: Job, arrival: Arrival) -> Forecast:
        at, due = arrival.at.astimezone(arrival.zone), arrival.due.astimezone(arrival.zone)
        abroad = f"({arrival.zone.key})" if arrival.zone != self._zone else None
        if arrival.dropped:
            is_done = job.is_done_already(arrival.due) or any(
                skip.done_at and arrival.due in skip for skip in job.skips
            )
            why = _SKIP_WORDS.get(arrival.dropped, "done early" if is_done else "skipped")
            return Forecast(due, "dropped", sentences(why, abroad))
        if arrival.is_held:
            return Forecast(at, "held", sentences(f"held from {_clock(due)}", abroad))
        snoozed = "snoozed" if arrival.cause == "snooze" else None
        return Forecast(at, "comes", sentences(snoozed, abroad))

    def _enter(self, job: Job, dues: Iterable[Forecast]) -> None:
        by_date = defaultdict(list)
        for due in dues:
            by_date[due.at.date()].append(due)
        for day in self.days:
            for _, group in groupby(by_date[day.date], key=lambda due: (due.fate, due.note)):
                alike = list(group)
                lines = [alike] if len(alike) > _MAX_LISTED else [[due] for due in alike]
                day.entries += (self._entry(day, job, line) for line in lines)

    def _entry(self, day: Day, job: Job, dues: Sequence[Forecast]) -> Entry:
        first, last = dues[0].at, dues[-1].at
        ends = sorted([_per_cent(first.time()), _per_cent(last.time())])
        times = _clock(first, day), _clock(last, day)
        return Entry(job, dues[0], len(dues), *times, Band(*ends))

    def _shade_mutes(self, day: Day, jobs: Sequence[Job]) -> None:
        since = max(day.start, self._ctx.now)
        muted = defaultdict(list)
        for job in jobs:
            for mute in job.mutes:
                if (start := max(mute.start, since)) < (end := min(mute.end, day.end)):
                    muted[start, end].append(job)
        for (start, end), those in sorted(muted.items()):
            last = self._position(end) if end < day.end else 100
            band = Band(*sorted([self._position(start), last]))
            if day.muted and band.start <= day.muted[-1].end:
                earlier = day.muted.pop()
                band = Band(earlier.start, max(earlier.end, band.end))
            day.muted.append(band)
            limits = sentences(
                f"from {_clock(start.astimezone(self._zone), day)}" if start > since else None,
                f"until {_clock(end.astimezone(self._zone), day)}" if end < day.end else None,
            )
            day.mute_notes.append(f"Muted {limits or 'all day'}: {names(those)}")

    def _position(self, moment: datetime) -> float:
        return _per_cent(moment.astimezone(self._zone).time())


def _is_drawn(arrival: Arrival) -> bool:
    """Repeats are shown with today's occurrence, and a snooze that is called off is no news."""
    return arrival.cause == "schedule" or (arrival.cause != "repeat" and not arrival.dropped)


def _clock(local: datetime, day: Day | None = None) -> str:
    """On the day that clocks change, a time alone could mean two."""
    return sentences(say_time(local.time()), local.tzname() if day and day.clock_change else None)


def _per_cent(wall: time) -> float:
    return (wall.hour * 60 + wall.minute) / 14.4


def _quiet_bands(hours: QuietHours | None) -> list[Band]:
    if hours is None:
        return []
    start, end = _per_cent(hours.start), _per_cent(hours.end)
    return [Band(start, end)] if start < end else [Band(0, end), Band(start, 100)]
