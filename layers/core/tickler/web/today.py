"""Today: what waits for an answer, what is overdue, what is next and what has been."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice, takewhile

from tickler.actions.snooze import can_put_off
from tickler.domain.agenda import Arrival, agenda, next_arrival, next_own_time
from tickler.domain.job import Job
from tickler.domain.occurrences import Occurrence, State, all_open, occurrences, overdue
from tickler.domain.view import View, jobs_with_unanswered, pending_run
from tickler.recurrence.instants import day_start, to_wall
from tickler.recurrence.rules import ONE_DAY
from tickler.web.marks import Mark, dose_mark, unprompted_marks
from tickler.wording.courses import say_event, text_at
from tickler.wording.jobs import arrives
from tickler.wording.text import sentences, times, when

_MOST_OF_ONE_JOB = 4
_MOST_NEXT = 8
# Enough for those times, each with all its repeats.
_MOST_SEARCHED = 70


@dataclass(frozen=True)
class Item:
    """One occurrence. Its buttons carry `due`, so that they can act on no other."""

    job: Job
    due: datetime
    time: str
    note: str = ""
    buttons: tuple[str, ...] = ()
    mark: Mark | None = None

    @property
    def text(self) -> str:
        return self.job.title or text_at(self.job, self.due)


class Today:
    def __init__(self, view: View) -> None:
        self._view, zone = view, view.user.zone
        self.date = to_wall(view.now, zone).date()
        self._start, self._end = day_start(self.date, zone), day_start(self.date + ONE_DAY, zone)
        late = {each.job.id for each in overdue(view) if each.due < self._start}
        self._open = {each.job.id: each for each in all_open(view) if self._asks(each)}
        self.waiting: list[Item] = []
        self.overdue: list[Item] = []
        for each in self._open.values():
            is_late = each.job.id in late and not pending_run(view, each.job)
            (self.overdue if is_late else self.waiting).append(self._unanswered(each))
        coming = [pair for job in view.jobs() for pair in self._coming(job)] or self._after_today()
        coming.sort(key=lambda pair: pair[0])
        self.next = [item for _, item in coming[:_MOST_NEXT]]
        self.has_more = len(coming) > _MOST_NEXT
        earlier = (item for job in jobs_with_unanswered(view) for item in self._earlier(job))
        self.earlier = sorted(earlier, key=lambda item: item.due)

    def _asks(self, dose: Occurrence) -> bool:
        """A warning asks for nothing, unless it is to come again."""
        return not dose.job.schedule.warnings or pending_run(self._view, dose.job) is not None

    def _unanswered(self, dose: Occurrence) -> Item:
        view, job = self._view, dose.job
        again = _again(self._arrivals(job, self._end + ONE_DAY)) if pending_run(view, job) else []
        note = ""
        if again and again[0].cause == "snooze":
            note = f"Snoozed until {arrives(view, again[0], names_zone=False)}."
        elif again:
            note = f"Comes again {times(view, [each.at for each in again])}."
        return Item(job, dose.due, f"due {when(view, dose.due)}", note, ("done", "snooze"))

    def _arrivals(self, job: Job, end: datetime) -> list[Arrival]:
        """Those that are due before then, though quiet hours may hold one until after."""
        due = takewhile(lambda each: each.due < end, agenda(self._view, job, silenced=True))
        return list(islice((each for each in due if not each.dropped), _MOST_SEARCHED))

    def _coming(self, job: Job) -> list[tuple[datetime, Item]]:
        arrivals = self._arrivals(job, self._end)
        if job.id in self._open:
            arrivals = arrivals[len(_again(arrivals)) :]
        firsts = [at for at, each in enumerate(arrivals) if each.cause != "repeat"]
        is_frequent = len(firsts) > _MOST_OF_ONE_JOB
        return [
            (
                arrivals[at].at,
                self._next(job, arrivals[at], _again(arrivals[at + 1 :]), is_frequent),
            )
            for at in (firsts[:1] if is_frequent else firsts)
        ]

    def _after_today(self) -> list[tuple[datetime, Item]]:
        """With nothing more today, the first thing after it."""
        found = [(each, job) for job in self._view.jobs() if (each := self._first(job))]
        soonest = min((each.at for each, _ in found), default=None)
        return [(each.at, self._next(job, each)) for each, job in found if each.at == soonest]

    def _first(self, job: Job) -> Arrival | None:
        """What is left of an open occurrence is shown with that."""
        return (next_own_time if job.id in self._open else next_arrival)(self._view, job)

    def _next(
        self, job: Job, arrival: Arrival, repeats: Sequence[Arrival] = (), is_frequent: bool = False
    ) -> Item:
        view, event = self._view, job.schedule.event_of(arrival.due)
        note = sentences(
            f"Held from {when(view, arrival.due)}." if arrival.is_held else None,
            "Snoozed." if arrival.cause == "snooze" else None,
            f"For {say_event(job.schedule, event, view.user, view.now)}." if event else None,
            f"If not done, again {times(view, [e.at for e in repeats])}." if repeats else None,
            "Then several more times today." if is_frequent else None,
        )
        time = arrives(view, arrival, names_zone=False)
        return Item(job, arrival.due, time, note, self._buttons_ahead(job, arrival))

    def _buttons_ahead(self, job: Job, arrival: Arrival) -> tuple[str, ...]:
        """Tomorrow's dose has none, lest a tap that was meant for today's should cancel it."""
        is_theirs = job.kind == "reminder" and job.is_answered_by(self._view.user.owner)
        if not is_theirs or arrival.cause != "schedule" or arrival.due >= self._end:
            return ()
        if arrival.due <= self._view.now:
            return ("done",)
        if arrival.due != job.next_delivery():
            return ()
        return ("early", "snooze") if can_put_off(job) and not arrival.is_held else ("early",)

    def _earlier(self, job: Job) -> Iterator[Item]:
        view = self._view
        if job.kind != "reminder":
            return
        is_recent = job.last_counted_at is not None and job.last_counted_at >= self._start
        for dose in (occurrences(view, job) if is_recent else [])[:_MOST_OF_ONE_JOB]:
            is_listed = dose.is_waiting or (dose.state is State.OPEN and job.id in self._open)
            if dose.due >= self._start and not is_listed:
                mark = dose_mark(view, dose)
                yield Item(job, dose.due, mark.words, "", past_buttons(dose), mark)
        for moment, mark in unprompted_marks(view, job, self._start):
            yield Item(job, moment, mark.words, mark=mark)


def past_buttons(dose: Occurrence) -> tuple[str, ...]:
    if dose.done:
        return ("not_done",)
    return ("late",) if dose.is_unconfirmed and not dose.job.schedule.warnings else ()


def _again(arrivals: Sequence[Arrival]) -> list[Arrival]:
    """The snooze and repeats that come before the job's next own time."""
    return list(takewhile(lambda each: each.cause != "schedule", arrivals))
