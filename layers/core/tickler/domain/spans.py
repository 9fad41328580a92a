"""The periods for which a job is muted or skipped, and how they follow it when it moves."""

from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta
from itertools import takewhile
from typing import Self
from zoneinfo import ZoneInfo

from tickler.domain.value import Instant, Value
from tickler.recurrence.instants import to_instant
from tickler.recurrence.schedule import Schedule
from tickler.refusal import Refusal

MAX_SPANS = 30
INSTANT = timedelta.resolution
_DAY = timedelta(days=1)
_CLOSE = timedelta(hours=4)


class Span(Value):
    """A period that includes its start and not its end."""

    start: Instant
    end: Instant
    done_at: Instant | None = None
    """Set on a skip that stands for something done early: when that was."""
    said_at: Instant | None = None
    """When the person said so, if that was later."""

    @classmethod
    def at(cls, due: datetime) -> Self:
        """The span of one due time."""
        return cls(start=due, end=due + INSTANT)

    def for_done(self, at: datetime, said_at: datetime) -> Self:
        return self.model_copy(
            update={"done_at": at, "said_at": said_at if said_at != at else None}
        )

    @property
    def is_one_time(self) -> bool:
        return self.end - self.start == INSTANT

    def __contains__(self, moment: datetime) -> bool:
        return self.start <= moment < self.end


def spans_before(spans: Iterable[Span], moment: datetime) -> tuple[Span, ...]:
    """The parts of the spans that lie before the moment."""
    begun = (span for span in spans if span.start < moment)
    return tuple(span.model_copy(update={"end": min(span.end, moment)}) for span in begun)


def spans_after(spans: Iterable[Span], moment: datetime) -> tuple[Span, ...]:
    unended = (span for span in spans if span.end > moment)
    return tuple(span.model_copy(update={"start": max(span.start, moment)}) for span in unended)


def with_span(spans: Sequence[Span], added: Span, now: datetime) -> tuple[Span, ...]:
    """The spans and one more. Ended ones stay: what was due in one is silent however late it is."""
    spans = list(dict.fromkeys((*spans, added)))
    coming = [span for span in spans if span.end > now]
    if len(coming) > MAX_SPANS:
        raise Refusal(f"A job can have at most {MAX_SPANS} mutes or skips ahead of it.")
    ended = [span for span in spans if span.end <= now][-MAX_SPANS:]
    return tuple(sorted(ended + coming, key=lambda span: span.start))


def skips_in_zone(
    skips: Sequence[Span], former: ZoneInfo, zone: ZoneInfo, now: datetime
) -> tuple[Span, ...]:
    """The skips to come, at the same wall times on another clock."""

    def moved(skip: Span) -> Span:
        start = to_instant(skip.start.astimezone(former).replace(tzinfo=None), zone)
        return skip.model_copy(update={"start": start, "end": start + (skip.end - skip.start)})

    return spans_before(skips, now) + tuple(map(moved, spans_after(skips, now)))


def skips_on_schedule(
    skips: Sequence[Span], former: Schedule, schedule: Schedule, now: datetime
) -> tuple[Span, ...]:
    """The skips once the schedule has changed. Each skipped time follows its occurrence.

    Otherwise moving a dose by half an hour would ask again for one that was taken early.
    """
    periods = [skip for skip in skips if not skip.is_one_time]
    if former.timezone != schedule.timezone:
        periods = list(skips_in_zone(periods, former.zone, schedule.zone, now))
    times = [skip for skip in skips if skip.is_one_time]
    moved = (
        skip.model_copy(update={"start": due, "end": due + INSTANT})
        for skip in times
        if now - skip.start < _DAY and (due := counterpart(skip.start, former, schedule))
    )
    ended = (skip for skip in times if skip.end <= now)
    return tuple(sorted({*periods, *ended, *moved}, key=lambda span: span.start))


def counterpart(due: datetime, former: Schedule, schedule: Schedule) -> datetime | None:
    """The time of the new series that stands for this time of the former one.

    It is in the same place on the same day or, where a move crosses midnight, close by.
    """
    day = due.astimezone(former.zone).date()
    were, are = _times_on(former, day), _times_on(schedule, day)
    if due not in were or not (schedule.repeats or due in are):
        return None
    if len(were) == 1 and (near := schedule.next_after(due - _CLOSE)) and near < due + _CLOSE:
        are = are if near in are else [near]
    if len(were) == len(are):
        return are[were.index(due)]
    nearest = min(are, key=lambda each: abs(each - due), default=None)
    return nearest if nearest and min(were, key=lambda each: abs(each - nearest)) == due else None


def _times_on(schedule: Schedule, day: date) -> list[datetime]:
    midnight = datetime.combine(day, time())
    start, end = (to_instant(midnight + timedelta(days=n), schedule.zone) for n in (0, 1))
    times = takewhile(lambda due: due < end, schedule.occurrences(start - INSTANT))
    return [due.astimezone(UTC) for due in times]
