"""The coming seven days on the person's own clock: what is due, and what will become of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import chain, groupby, islice, takewhile
from typing import Literal, NamedTuple

from tickler.actions.context import ActionContext
from tickler.domain import policy
from tickler.domain.job import Job
from tickler.domain.run import Outcome, Run
from tickler.domain.user import QuietHours
from tickler.recurrence.formatting import say_time
from tickler.recurrence.instants import to_instant
from tickler.wording.jobs import names
from tickler.wording.text import sentences

DAYS = 7
# Due times worked out for one page: enough for five jobs that run every minute.
MAX_TIMES = 60_000
_ORDINARY_TIMES = 100
_MAX_SNOOZES = 10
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
        for job, times in self._due_times(jobs):
            self._enter(job, self._foresee(job, times))
        self._enter_snoozes(jobs)
        for day in self.days:
            day.entries.sort(key=lambda entry: entry.first.at)
            self._shade_mutes(day, jobs)

    @property
    def fates(self) -> set[Fate]:
        return {entry.first.fate for day in self.days for entry in day.entries}

    @property
    def next_up(self) -> Entry | None:
        entries = (entry for day in self.days for entry in day.entries)
        return next((entry for entry in entries if entry.first.fate != "dropped"), None)

    def _day(self, day: date) -> Day:
        midnight = datetime.combine(day, time())
        start, end = (to_instant(midnight + timedelta(days=n), self._zone) for n in (0, 1))
        change = None
        if end - start != timedelta(days=1):
            change = f"Clocks go {'back' if end - start > timedelta(days=1) else 'forward'}"
        return Day(day, start, end, change)

    def _due_times(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, list[datetime]]]:
        """Jobs with many times share what the ordinary ones leave of MAX_TIMES."""
        frequent, left = [], MAX_TIMES
        for job in jobs:
            if job.next_run_at is None:
                continue
            later = job.due_times(max(job.next_run_at, self._ctx.now))
            week = takewhile(lambda due: due < self.days[-1].end, chain([job.next_run_at], later))
            times = list(islice(week, _ORDINARY_TIMES))
            left -= len(times)
            if len(times) < _ORDINARY_TIMES:
                yield job, times
            else:
                frequent.append((job, times, week))
        frequent.sort(key=lambda each: each[1][-1], reverse=True)
        for done, (job, times, week) in enumerate(frequent):
            more = list(islice(week, left // (len(frequent) - done)))
            left -= len(more)
            if next(week, None):
                self.cut_short.append(job)
            yield job, times + more

    def _foresee(self, job: Job, times: Sequence[datetime]) -> Iterator[Forecast]:
        """Take a copy of the job through its times, asking the policy that the engine will."""
        if not times:
            return
        ahead = job.model_copy()
        run = ahead.new_run("schedule", times[0], times[0])
        ahead.latest_occurrence = run.sequence
        afterwards = [*times[1:], job.schedule.next_after(times[-1])]
        for due, following in zip(times, afterwards, strict=True):
            run.due_at, run.following_at, run.held = due, following, False
            ahead.next_run_at = following
            yield self._fate(ahead, run)

    def _fate(self, job: Job, run: Run) -> Forecast:
        user, moment = self._ctx.user, run.due_at
        while isinstance(verdict := policy.decide(user, job, run, moment), policy.Hold):
            run.held, moment = True, verdict.until
        if isinstance(verdict, policy.Drop):
            return Forecast(run.due_at, "dropped", _SKIP_WORDS.get(verdict.outcome, "skipped"))
        if run.held:
            return Forecast(run.due_at, "held", f"held until {self._clock(moment)}")
        return Forecast(run.due_at, "comes", "snoozed" if run.cause == "snooze" else "")

    def _enter_snoozes(self, jobs: Sequence[Job]) -> None:
        """Each takes a read, so only the latest are looked at."""
        snoozed = sorted((job for job in jobs if job.snoozed_run), key=lambda job: job.updated_at)
        for job in snoozed[-_MAX_SNOOZES:]:
            run = self._ctx.run(job, job.snoozed_run)
            if run and run.outcome is Outcome.PENDING:
                self._enter(job, [self._fate(job, run)])

    def _enter(self, job: Job, dues: Iterable[Forecast]) -> None:
        by_date = defaultdict(list)
        for due in dues:
            by_date[due.at.astimezone(self._zone).date()].append(due)
        for day in self.days:
            for _, group in groupby(by_date[day.date], key=lambda due: (due.fate, due.note)):
                alike = list(group)
                lines = [alike] if len(alike) > _MAX_LISTED else [[due] for due in alike]
                day.entries += (self._entry(day, job, line) for line in lines)

    def _entry(self, day: Day, job: Job, dues: Sequence[Forecast]) -> Entry:
        first, last = dues[0].at, dues[-1].at
        ends = sorted([self._position(first), self._position(last)])
        times = self._clock(first, day), self._clock(last, day)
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
                f"from {self._clock(start, day)}" if start > since else None,
                f"until {self._clock(end, day)}" if end < day.end else None,
            )
            day.mute_notes.append(f"Muted {limits or 'all day'}: {names(those)}")

    def _clock(self, moment: datetime, day: Day | None = None) -> str:
        """On the day that clocks change, a time alone could mean two."""
        local = moment.astimezone(self._zone)
        zone = local.tzname() if day and day.clock_change else None
        return sentences(say_time(local.time()), zone)

    def _position(self, moment: datetime) -> float:
        return _per_cent(moment.astimezone(self._zone).time())


def _per_cent(wall: time) -> float:
    return (wall.hour * 60 + wall.minute) / 14.4


def _quiet_bands(hours: QuietHours | None) -> list[Band]:
    if hours is None:
        return []
    start, end = _per_cent(hours.start), _per_cent(hours.end)
    return [Band(start, end)] if start < end else [Band(0, end), Band(start, 100)]
