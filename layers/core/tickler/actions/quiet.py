"""Mutes, skips and quiet hours."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from itertools import islice, takewhile

from tickler.actions import topics, wording
from tickler.actions.desk import Desk, Receipt, Refusal
from tickler.actions.phrases import read_moment, understanding
from tickler.domain.job import Job
from tickler.domain.policy import ignores_quiet_hours
from tickler.domain.user import QuietHours
from tickler.domain.value import Span, spans_before
from tickler.schedule import parse_days, parse_hours, say_time, to_instant

MORNING = time(7)
FOR_TODAY = "for today"
MAX_SPANS = 30
_MOST_COUNTED = 100
_INSTANT = timedelta(microseconds=1)
_REST_OF_DAY = re.compile(r"(for )?(the rest of )?(today|the day|tonight|now)")
_REST_OF_WEEK = re.compile(r"(for )?(the rest of )?(the|this) week|(un)?till? next week")
_RANGE = re.compile(r"(from|between|on|over|during) .+|.*\bweekend|the .+ (to|through|thru) .+")


def read_span(desk: Desk, phrase: str) -> tuple[Span, Sequence[str]]:
    """The stretch that a mute's phrase means, and any notes on how it was read."""
    words = " ".join(phrase.lower().split()).rstrip(".!")
    today = desk.request.said_at.astimezone(desk.user.zone).date()
    notes: Sequence[str] = ()
    if _REST_OF_DAY.fullmatch(words):
        end = _at(desk, today + timedelta(days=1), MORNING)
    elif _REST_OF_WEEK.fullmatch(words) or words == "next week":
        end = _at(desk, today + timedelta(days=7 - today.weekday()), MORNING)
    elif _RANGE.fullmatch(words) and not words.startswith(("until ", "till ")):
        return read_days(desk, phrase), ()
    else:
        reading = read_moment(desk, phrase, MORNING)
        end, notes = reading.moment, reading.notes
    if end <= desk.now:
        raise Refusal("That time has passed, so nothing was muted.")
    return Span(start=desk.request.said_at, end=end), notes


def read_days(desk: Desk, phrase: str) -> Span:
    with understanding():
        first, last = parse_days(phrase, desk.user.zone, desk.request.said_at)
    start = max(_at(desk, first, time()), desk.request.said_at)
    return Span(start=start, end=_at(desk, last + timedelta(days=1), time()))


def mute(desk: Desk, jobs: Sequence[Job], until: str, pattern: str | None = None) -> Receipt:
    span, notes = read_span(desk, until)
    for job in jobs:
        if not job.live:
            raise Refusal(f"{wording.name(job)} has already finished.")
        kept = job.mutes
        if _begun(desk, span):
            # A new end for the present mute replaces the old one, even if it is sooner.
            kept = (*spans_before(kept, desk.now), *(s for s in kept if not _begun(desk, s)))
        desk.edit(job).mutes = _with(kept, span, desk.now)
    topic = topics.label(pattern) if pattern else None
    what = wording.counted(len(jobs), wording.sentences(topic, wording.noun_for(jobs)))
    start = "" if _begun(desk, span) else f" from {wording.when(desk, span.start)}"
    text = wording.sentences(
        f"Muted {what}{start} until {wording.when_and_zone(desk, span.end)}.",
        None if topic else f"That is {wording.names(jobs)}.",
        _losses(desk, jobs, span),
        *notes,
    )
    return Receipt(text, jobs)


def mute_everything(desk: Desk, until: str) -> Receipt:
    """In a shared room, everything means that room's jobs. Elsewhere, those that insist go on."""
    everything = desk.jobs()
    in_room = desk.request.chat.shared
    spared = [job for job in everything if job.insistent and not (in_room and job.target.shared)]
    still_coming = _still_coming([job for job in spared if job.next_run_at])
    jobs = [job for job in everything if job not in spared]
    if not jobs:
        read_span(desk, until)
        raise Refusal(wording.sentences("There is nothing to mute.", still_coming))
    return Receipt(wording.sentences(mute(desk, jobs, until).text, still_coming), jobs)


def unmute(desk: Desk, jobs: Sequence[Job]) -> Receipt:
    """Also brings back times that were to be skipped."""
    silenced = [job for job in jobs if any(s.end > desk.now for s in job.mutes + job.skips)]
    if not silenced:
        return Receipt("Nothing there is muted.", jobs)
    for job in silenced:
        desk.edit(job)
        job.mutes, job.skips = spans_before(job.mutes, desk.now), spans_before(job.skips, desk.now)
    lines = (f"Unmuted: {wording.summary(desk, job)}" for job in silenced)
    return Receipt("\n".join(lines), silenced)


def skip_next(desk: Desk, jobs: Sequence[Job]) -> Receipt:
    upcoming = [(due, job) for job in jobs if (due := job.next_delivery())]
    if not upcoming:
        raise Refusal("There is nothing coming up to skip.")
    due, job = min(upcoming, key=lambda pair: pair[0])
    desk.edit(job).skips = _with(job.skips, Span(start=due, end=due + _INSTANT), desk.now)
    return Receipt(
        f"Skipping {wording.name(job)} {wording.when(desk, due)}. {_after(desk, [job])}", [job]
    )


def skip_days(desk: Desk, jobs: Sequence[Job], days: str) -> Receipt:
    span = read_days(desk, days)
    affected = [job for job in jobs if any(_due_within(job, span))]
    if not affected:
        raise Refusal(f"Nothing of {wording.names(jobs)} is due then, so nothing changed.")
    for job in affected:
        desk.edit(job).skips = _with(job.skips, span, desk.now)
    text = f"{wording.names(affected)}: {_losses(desk, affected, span)} {_after(desk, affected)}"
    return Receipt(text, affected)


def set_quiet_hours(desk: Desk, hours: str | None) -> Receipt:
    if hours is None:
        desk.edit_user().quiet_hours = None
        return Receipt("Quiet hours are off.")
    with understanding():
        start, end = parse_hours(hours)
    if start == end:
        raise Refusal("Quiet hours must start and end at different times.")
    user = desk.edit_user()
    quiet = user.quiet_hours = QuietHours(start=start, end=end)

    held: list[Job] = []
    coming: list[Job] = []
    for job in desk.jobs():
        week = Span(start=desk.now, end=(job.next_run_at or desk.now) + timedelta(days=7))
        inside = (t for t in _due_within(job, week) if quiet.covers(t.astimezone(user.zone).time()))
        if due := next(inside, None):
            passes = ignores_quiet_hours(user, job, due)
            (coming if passes else held).append(job)
    text = wording.sentences(
        f"Quiet hours are {say_time(start)} to {say_time(end)} ({user.timezone}).",
        f"Held until they end: {wording.names(held)}." if held else None,
        'To let one through, say "urgent" and its name.' if held else None,
        _still_coming(coming),
        "Anything that you now set for a time inside them will still come.",
    )
    return Receipt(text)


def _at(desk: Desk, day: date, wall: time) -> datetime:
    return to_instant(datetime.combine(day, wall), desk.user.zone)


def _begun(desk: Desk, span: Span) -> bool:
    return span.start <= desk.now


def _with(spans: Sequence[Span], added: Span, now: datetime) -> tuple[Span, ...]:
    """Ended spans stay while there is room: what was due in one is silent however late it runs."""
    coming = [span for span in (*spans, added) if span.end > now]
    if len(coming) > MAX_SPANS:
        raise Refusal(f"A job can have at most {MAX_SPANS} mutes or skips ahead of it.")
    ended = [span for span in spans if span.end <= now][-MAX_SPANS:]
    return tuple(sorted(ended + coming, key=lambda span: span.start))


def _due_within(job: Job, span: Span) -> Iterator[datetime]:
    if job.next_run_at is None:
        return iter(())
    times = job.due_times(max(span.start, job.next_run_at) - _INSTANT)
    return takewhile(lambda due: due < span.end, times)


def _losses(desk: Desk, jobs: Sequence[Job], span: Span) -> str:
    times = sorted({t for job in jobs for t in islice(_due_within(job, span), _MOST_COUNTED)})
    if not times:
        return "Nothing is due in that time."
    if len(times) < _MOST_COUNTED:
        skipped = wording.some([wording.when(desk, due) for due in times])
    else:
        skipped = f"every time from {wording.when(desk, times[0])}"
    lost = [job for job in jobs if any(_due_within(job, span)) and not job.next_delivery()]
    never = f"{wording.names(lost)} will now never arrive." if lost else None
    return wording.sentences(f"Skipping {skipped}.", never)


def _after(desk: Desk, jobs: Sequence[Job]) -> str:
    upcoming = min((due for job in jobs if (due := job.next_delivery())), default=None)
    return f"Next: {wording.when_and_zone(desk, upcoming)}." if upcoming else "No more will come."


def _still_coming(jobs: Sequence[Job]) -> str | None:
    return f"Still coming: {wording.names(jobs)}." if jobs else None
