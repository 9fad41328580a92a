"""The receipts of mutes and skips, and of lifting them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import islice

from tickler.domain.intents import Named, Scope
from tickler.domain.job import Job, Status
from tickler.domain.net_change import Aspect, JobChange
from tickler.domain.spans import Span
from tickler.domain.view import View, pending_run
from tickler.english import job_names
from tickler.wording.jobs import name, names, next_time, noun_for, outlook, pending_noun
from tickler.wording.text import counted, hint, lines, sentences, some, times, when, when_and_zone

NOTHING_SKIPPED = "Nothing there is being skipped."
MAYBE_THE_EARLIER = 'If you meant the earlier one, say "undo".'
_MAX_COUNTED = 100

# A job's change, and a mute or skip that it has gained.
_Gain = tuple[JobChange, Span]


def mutes(view: View, changes: Sequence[JobChange]) -> list[str]:
    """A paragraph for each new mute, however many jobs it covers, and one for those lifted."""
    gained: defaultdict[Span, list[JobChange]] = defaultdict(list)
    lifted = []
    for change in changes:
        new = _gained(view, change.before.mutes, change.after.mutes)
        for span in new:
            gained[span].append(change)
        if change.differs("mutes") and not new:
            lifted.append(f"Unmuted: {outlook(view, change.after)}")
    return [*(_muted(view, those, span) for span, those in gained.items()), lines(lifted)]


def skips(view: View, changes: Sequence[JobChange]) -> list[str]:
    """A paragraph for the skips that were lifted, and one for the new ones."""
    gains: list[_Gain] = []
    lifted = []
    for change in changes:
        before, after = change.before, change.after
        gains += [(change, span) for span in _gained(view, before.skips, after.skips)]
        if not set(before.skips_ahead(view.now)) <= set(after.skips):
            lifted.append(f"No longer skipping: {outlook(view, after)}")
    return [lines(lifted), _skipping(view, gains) if gains else ""]


def nothing_muted(view: View, jobs: Sequence[Job]) -> str:
    return sentences("Nothing there is muted.", _still_paused(view, jobs))


def no_longer_next(view: View, job: Job, due: datetime) -> str:
    return f"The next time is no longer {when(view, due)}, so nothing changed: {outlook(view, job)}"


def muted_for_longer(jobs: Sequence[Job]) -> str | None:
    return f"Already muted for longer: {names(jobs)}." if jobs else None


def still_coming(jobs: Sequence[Job]) -> str | None:
    return f"Still coming: {names(jobs)}." if jobs else None


def _still_paused(view: View, jobs: Sequence[Job]) -> str | None:
    paused = [job for job in jobs if job.status is Status.PAUSED]
    opening = hint(view, 'Paused until you say "resume"', "Still paused")
    return f"{opening}: {names(paused)}." if paused else None


def _gained(view: View, before: Sequence[Span], after: Sequence[Span]) -> list[Span]:
    """The new spans. What is left of one that was cut short is not new."""
    starts = {span.start for span in before}
    new = (span for span in after if span not in before)
    return [span for span in new if span.end > view.now or span.start not in starts]


def _muted(view: View, changes: Sequence[JobChange], span: Span) -> str:
    jobs, named_as = [change.after for change in changes], changes[0].named_as
    topic = None
    # One job's own text reads better than "1 call bo reminder".
    if len(jobs) > 1 and isinstance(named_as, Named):
        topic = job_names.label(named_as.words, jobs[0])
    elif named_as is not Scope.ALL:
        topic = job_names.shared_word(jobs)
    start = f" from {when(view, span.start)}" if span.start > view.now else ""
    gains = [(change, span) for change in changes]
    what = counted(len(jobs), sentences(topic, noun_for(jobs)))
    return sentences(
        f"Muted {what}{start} until {when_and_zone(view, span.end)}.",
        None if topic or named_as is Scope.ALL else f"That is {names(jobs)}.",
        _losses(view, gains, naming=False) or "Nothing is due in that time.",
        _still_paused(view, jobs),
        *_notes(changes, "mute"),
    )


def _skipping(view: View, gains: Sequence[_Gain]) -> str:
    changes = [change for change, _ in gains]
    upcoming = next_time(view, (job for c in changes for job in (c.after, *c.chosen_with)))
    hits_a_time = any(any(change.after.due_within(span)) for change, span in gains)
    return sentences(
        *(_done_early(view, c.after, span.done_at, span) for c, span in gains if span.done_at),
        _losses(view, [gain for gain in gains if not gain[1].done_at], naming=True),
        upcoming or (None if hits_a_time else "No more will come."),
        *_notes(changes, "skip"),
    )


def _done_early(view: View, job: Job, at: datetime, span: Span) -> str:
    then = "" if at == view.said_at else f" {when(view, at)}"
    dues = list(job.due_within(span))
    return f"Done early{then}: {name(job)}, so I will not send it {times(view, dues)}."


def _losses(view: View, gains: Sequence[_Gain], *, naming: bool) -> str:
    """What the new spans keep from arriving."""
    within = [(c.after, list(islice(c.after.due_within(s), _MAX_COUNTED))) for c, s in gains]
    dues = sorted({due for _, found in within for due in found})
    hit = list({job.id: job for job, found in within if found}.values())
    skipping = f"Skipping {names(hit)}" if naming else "Skipping"
    said = []
    if len(dues) >= _MAX_COUNTED:
        said.append(f"{skipping} every time from {when(view, dues[0])}.")
    elif dues:
        said.append(f"{skipping} {times(view, dues)}.")
    dropped = [
        f"the {pending_noun(run)} of {name(change.after)}"
        for change in {change.after.id: change for change, _ in gains}.values()
        if (run := pending_run(view, change.before)) and not pending_run(view, change.after)
    ]
    if dropped:
        said.append(f"{'Skipping' if naming and not dues else 'That drops'} {some(dropped)}.")
    if lost := [job for job in hit if not job.next_delivery()]:
        said.append(f"{names(lost)} will now never arrive.")
    return " ".join(said)


def _notes(changes: Iterable[JobChange], aspect: Aspect) -> Iterable[str | None]:
    return dict.fromkeys(note for change in changes for note in change.notes.get(aspect, ()))
