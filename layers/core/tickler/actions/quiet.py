"""Mutes, skips and quiet hours."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice, takewhile

from tickler.actions import topics, waiting, wording
from tickler.actions.context import ActionContext, Receipt
from tickler.actions.phrases import understanding
from tickler.actions.stretches import Stretch, read_days, read_span
from tickler.domain.job import ON_TIME, Job, Status
from tickler.domain.policy import ignores_quiet_hours, lands_on, quiet_spells
from tickler.domain.run import Run
from tickler.domain.user import QuietHours
from tickler.domain.value import Span, spans_before
from tickler.english.times import parse_hours
from tickler.recurrence.formatting import say_time
from tickler.refusal import Refusal

FOR_TODAY = "for today"
MAX_SPANS = 30
_MOST_COUNTED = 100
_INSTANT = timedelta(microseconds=1)


def mute(
    ctx: ActionContext, jobs: Sequence[Job], until: str, pattern: str | None = None
) -> Receipt:
    topic = topics.label(pattern, jobs[0]) if pattern else topics.shared_word(jobs)
    if len(jobs) == 1:
        topic = None  # Its own text reads better than "1 call bo reminder".
    which = None if topic else f"That is {wording.names(jobs)}."
    return Receipt(_mute(ctx, jobs, read_span(ctx, until), topic, which), jobs)


def mute_everything(ctx: ActionContext, until: str) -> Receipt:
    """In a shared room, everything means that room's jobs. Elsewhere, those that insist go on."""
    stretch, in_room = read_span(ctx, until), ctx.request.chat.shared
    active = [job for job in ctx.jobs() if job.status is Status.ACTIVE]
    spared = [job for job in active if job.insistent and not (in_room and job.target.shared)]
    jobs = [job for job in ctx.jobs() if job not in spared]
    # "Quiet for an hour" must not cut short the week's mute of one topic.
    longer = [job for job in jobs if _outlasts(ctx, job, stretch.span)]
    if len(longer) == len(jobs):
        longer = []
    jobs = [job for job in jobs if job not in longer]
    coming = _still_coming([job for job in spared if _will_come(ctx, job, stretch.span)])
    if not jobs:
        raise Refusal(wording.sentences("There is nothing to mute.", coming))
    kept = f"Already muted for longer: {wording.names(longer)}." if longer else None
    return Receipt(wording.sentences(_mute(ctx, jobs, stretch), kept, coming), jobs)


def unmute(ctx: ActionContext, jobs: Sequence[Job]) -> Receipt:
    """Skips are left alone: one of them may stand for a dose that has been taken."""
    muted = [job for job in jobs if job.mute_in_force(ctx.now)]
    if not muted:
        paused = [job for job in jobs if job.status is Status.PAUSED]
        hint = f'Paused until you say "resume": {wording.names(paused)}.' if paused else None
        return Receipt(wording.sentences("Nothing there is muted.", hint), jobs)
    for job in muted:
        ctx.edit(job).mutes = spans_before(job.mutes, ctx.request.said_at)
    return Receipt(wording.lines([f"Unmuted: {waiting.outlook(ctx, j)}" for j in muted]), muted)


def skip_next(ctx: ActionContext, jobs: Sequence[Job], *, done: bool = False) -> Receipt:
    """The soonest time of any of them. `done` says that the person has done it early."""
    due, job = _skip_soonest(ctx, jobs, done=done)
    skipping = f"Skipping {wording.name(job)} {wording.when(ctx, due)}."
    return Receipt(wording.sentences(skipping, _after(ctx, jobs)), [job])


def skip_several(ctx: ActionContext, jobs: Sequence[Job], count: int) -> Receipt:
    skipped = [_skip_soonest(ctx, jobs)]
    while len(skipped) < count and any(job.next_delivery() for job in jobs):
        skipped.append(_skip_soonest(ctx, jobs))
    hit = list({job.id: job for _, job in skipped}.values())
    skipping = f"Skipping {wording.names(hit)} {wording.times(ctx, [due for due, _ in skipped])}."
    return Receipt(wording.sentences(skipping, _after(ctx, jobs)), hit)


def skip_waiting(ctx: ActionContext, job: Job, run: Run) -> Receipt:
    """Drop what is left of the present occurrence."""
    end = max(run.due_at, ctx.now) + (job.until_done.gap if job.until_done else timedelta())
    start, end = min(run.due_at, ctx.now), end + ON_TIME
    _skip(ctx, job, Span(start=start, end=min(end, job.next_run_at or end)))
    skipping = f"Skipping the {waiting.noun(run)} of {wording.name(job)}."
    return Receipt(wording.sentences(skipping, _after(ctx, [job])), [job])


def skip_days(ctx: ActionContext, jobs: Sequence[Job], days: str) -> Receipt:
    stretches = read_days(ctx, days)
    spans = [stretch.span for stretch in stretches]
    notes = [note for stretch in stretches for note in stretch.notes]
    affected = [job for job in jobs if any(_will_come(ctx, job, span) for span in spans)]
    if not affected:
        nothing = f"Nothing is to come then for {wording.names(jobs)}, so nothing changed."
        raise Refusal(wording.sentences(nothing, *notes))
    owed = _owed(ctx, affected)
    for job in affected:
        for span in spans:
            _skip(ctx, job, span)
    losses = _losses(ctx, affected, spans, owed, naming=True)
    return Receipt(wording.sentences(losses, wording.next_time(ctx, affected), *notes), affected)


def unskip(ctx: ActionContext, jobs: Sequence[Job]) -> Receipt:
    skipped = [job for job in jobs if any(span.end > ctx.now for span in job.skips)]
    if not skipped:
        return Receipt("Nothing there is being skipped.", jobs)
    for job in skipped:
        ctx.edit(job).skips = spans_before(job.skips, ctx.request.said_at)
    lines = [f"No longer skipping: {waiting.outlook(ctx, job)}" for job in skipped]
    return Receipt(wording.lines(lines), skipped)


def set_quiet_hours(ctx: ActionContext, hours: str | None) -> Receipt:
    """None turns them off."""
    ctx.edit_user().quiet_hours = None if hours is None else _read_hours(hours)
    return Receipt(wording.sentences(quiet_hours(ctx).text, waiting.release(ctx, ctx.jobs())))


def quiet_hours(ctx: ActionContext) -> Receipt:
    """What they are, what they hold, and what will still come."""
    user, hours = ctx.user, ctx.user.quiet_hours
    if hours is None:
        return Receipt("Quiet hours are off.")
    held: list[Job] = []
    coming: list[Job] = []
    for job in ctx.jobs():
        week = quiet_spells(user, job.next_run_at or ctx.now, days=8)
        if due := next((due for spell in week for due in _due_within(job, spell)), None):
            (coming if ignores_quiet_hours(user, job, due) else held).append(job)
    text = wording.sentences(
        f"Quiet hours are {say_time(hours.start)} to {say_time(hours.end)} ({user.timezone}).",
        f"Held until they end: {wording.names(held)}." if held else None,
        'To let one through, say "urgent" and its name.' if held else None,
        _still_coming(coming),
        "A clock time that you now choose inside them will still come.",
    )
    return Receipt(text)


def _read_hours(phrase: str) -> QuietHours:
    with understanding():
        start, end = parse_hours(phrase)
    return QuietHours(start=start, end=end)


def _mute(
    ctx: ActionContext,
    jobs: Sequence[Job],
    stretch: Stretch,
    topic: str | None = None,
    which: str | None = None,
) -> str:
    span, owed = stretch.span, _owed(ctx, jobs)
    begun = span.start <= ctx.now
    for job in jobs:
        if not job.live:
            raise Refusal(f"{wording.name(job)} has already finished.")
        kept = job.mutes
        if begun:
            # A new end for the present mute replaces the old one, even if it is sooner.
            kept = (*spans_before(kept, ctx.now), *(s for s in kept if s.start > ctx.now))
        ctx.edit(job).mutes = _with(kept, span, ctx.now)
    what = wording.counted(len(jobs), wording.sentences(topic, wording.noun_for(jobs)))
    start = "" if begun else f" from {wording.when(ctx, span.start)}"
    return wording.sentences(
        f"Muted {what}{start} until {wording.when_and_zone(ctx, span.end)}.",
        which,
        _losses(ctx, jobs, [span], owed),
        *stretch.notes,
    )


def _outlasts(ctx: ActionContext, job: Job, span: Span) -> bool:
    return any(ctx.now in mute and mute.end > span.end for mute in job.mutes)


def _skip_soonest(
    ctx: ActionContext, jobs: Sequence[Job], *, done: bool = False
) -> tuple[datetime, Job]:
    upcoming = [(due, job) for job in jobs if (due := job.next_delivery())]
    if not upcoming:
        raise Refusal("There is nothing coming up to skip.")
    due, job = min(upcoming, key=lambda pair: pair[0])
    span = Span(start=due, end=due + _INSTANT, done_at=ctx.request.said_at if done else None)
    ctx.edit(job).skips = _with(job.skips, span, ctx.now)
    # A snooze that had given way to this time must not come in its place.
    if (snoozed := ctx.run(job, job.snooze)) and lands_on(snoozed, due):
        job.snooze = None
    return due, job


def _skip(ctx: ActionContext, job: Job, span: Span) -> None:
    snoozed = ctx.run(job, job.snooze)
    ctx.edit(job).skips = _with(job.skips, span, ctx.now)
    # A snooze goes through any skip, so one that was asked for before it is called off here.
    if snoozed and snoozed.due_at in span:
        job.snooze = None


def _with(spans: Sequence[Span], added: Span, now: datetime) -> tuple[Span, ...]:
    """Ended spans stay while there is room: what was due in one is silent however late it runs."""
    spans = list(dict.fromkeys((*spans, added)))
    coming = [span for span in spans if span.end > now]
    if len(coming) > MAX_SPANS:
        raise Refusal(f"A job can have at most {MAX_SPANS} mutes or skips ahead of it.")
    ended = [span for span in spans if span.end <= now][-MAX_SPANS:]
    return tuple(sorted(ended + coming, key=lambda span: span.start))


def _due_within(job: Job, span: Span) -> Iterator[datetime]:
    if job.next_run_at is None:
        return iter(())
    times = job.due_times(max(span.start, job.next_run_at) - _INSTANT)
    return takewhile(lambda due: due < span.end, times)


def _will_come(ctx: ActionContext, job: Job, span: Span) -> bool:
    run = waiting.run_of(ctx, job)
    return any(_due_within(job, span)) or (run is not None and run.due_at in span)


def _owed(ctx: ActionContext, jobs: Sequence[Job]) -> list[tuple[Job, Run]]:
    return [(job, run) for job in jobs if (run := waiting.run_of(ctx, job))]


def _losses(
    ctx: ActionContext,
    jobs: Sequence[Job],
    spans: Sequence[Span],
    owed: Sequence[tuple[Job, Run]],
    *,
    naming: bool = False,
) -> str:
    """What the spans have just silenced. `owed` is what was waiting before they did."""
    within = [(j, list(islice(_due_within(j, s), _MOST_COUNTED))) for j in jobs for s in spans]
    times = sorted({due for _, dues in within for due in dues})
    hit = list({job.id: job for job, dues in within if dues}.values())
    skipping = f"Skipping {wording.names(hit)}" if naming else "Skipping"
    said = []
    if len(times) >= _MOST_COUNTED:
        said.append(f"{skipping} every time from {wording.when(ctx, times[0])}.")
    elif times:
        said.append(f"{skipping} {wording.times(ctx, times)}.")
    ended = [(job, run) for job, run in owed if not waiting.run_of(ctx, job)]
    if ended:
        what = wording.some([f"the {waiting.noun(r)} of {wording.name(j)}" for j, r in ended])
        said.append(f"That drops {what}.")
    if lost := [job for job in hit if not job.next_delivery()]:
        said.append(f"{wording.names(lost)} will now never arrive.")
    return " ".join(said) or "Nothing is due in that time."


def _after(ctx: ActionContext, jobs: Sequence[Job]) -> str:
    return wording.next_time(ctx, jobs) or "No more will come."


def _still_coming(jobs: Sequence[Job]) -> str | None:
    return f"Still coming: {wording.names(jobs)}." if jobs else None
