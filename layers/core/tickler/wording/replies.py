"""The receipts of a snooze and of "done"."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from tickler.domain import policy
from tickler.domain.job import ON_TIME, Job
from tickler.domain.net_change import JobChange
from tickler.domain.occurrences import Occurrence, is_snoozed, open_occurrence
from tickler.domain.run import Done, Run
from tickler.domain.view import View
from tickler.english.medicines import is_medicine
from tickler.wording.jobs import name, names, next_time
from tickler.wording.rooms import by_whom
from tickler.wording.text import hint, lines, sentences, when, when_and_zone

_WITH_A_MEDICINE = timedelta(hours=3)


def answered(view: View, changes: Sequence[JobChange]) -> str:
    """A line for each occurrence that has been marked, and each job that has been snoozed."""
    said: list[str] = []
    for change in changes:
        job, snoozed = change.after, view.run(change.after, change.after.snoozed_run)
        if change.differs("snoozed_run") and snoozed:
            said.append(sentences(_snoozed(view, job, snoozed), *change.notes.get("snooze", ())))
        elif marks := sentences(*_recorded(view, change)):
            has_ended = job.ends_when_done and not job.live
            unless = hint(view, 'say "undo"', "undo it")
            ending = f"That ends it for good, unless you {unless}." if has_ended else None
            asks_about_next = "done" in change.notes
            coming = None if asks_about_next else next_time(view, [job])
            said.append(sentences(marks, *change.notes.get("done", ()), ending or coming))
    return "\n".join(filter(None, [lines(said), _left_open(view, changes)]))


def marked(view: View, change: JobChange) -> Iterator[str]:
    """Each thing that the change does to the record or to what is waiting, in a sentence."""
    job, before = change.after, change.before
    yield from _recorded(view, change)
    for skip in (each for each in job.skips if each.is_one_time and each not in before.skips):
        state = f"Done {when(view, skip.done_at)}" if skip.done_at else "Skipped"
        yield f"{state}: {name(job)}, due {when(view, skip.start)}."
    if change.differs("snoozed_run") and (snoozed := view.run(job, job.snoozed_run)):
        yield _snoozed(view, job, snoozed)


def is_marked(change: JobChange) -> bool:
    return change.differs("last_marks", "extras")


def done_when(view: View, done: Done) -> str:
    said = when(view, done.at)
    return said if done.is_timed else said.rpartition(" at ")[0]


def already_done(view: View, occurrence: Occurrence) -> str:
    due = f"Already done: {name(occurrence.job)}, due {when(view, occurrence.due)}."
    return sentences(due, next_time(view, [occurrence.job]))


def not_snoozed(view: View, occurrence: Occurrence) -> str:
    if occurrence.done:
        return sentences("Nothing was snoozed.", already_done(view, occurrence))
    job, state = occurrence.job, "has not been sent" if occurrence.is_waiting else "is over"
    due = f"{name(job)}, due {when(view, occurrence.due)}, {state}."
    return sentences("Nothing was snoozed.", due, next_time(view, [job]))


def already_recorded(view: View, job: Job, done: Done) -> str:
    return f"Already recorded: {name(job)}, {done_when(view, done)}."


def before_that(view: View, done: Done) -> str:
    return f'It was last done {done_when(view, done)}: if you meant that, say "undo".'


def not_marked(jobs: Sequence[Job]) -> str:
    what = names(jobs) if jobs else "Nothing recent"
    return f"{what} is {'not ' * bool(jobs)}marked done, so nothing changed."


def none_due(view: View, jobs: Sequence[Job]) -> str:
    what = f" of {names(jobs)}" if jobs else ""
    return sentences(f"No such time{what} has come, so nothing changed.", next_time(view, jobs))


def still_to_come(view: View, job: Job, due: datetime) -> str:
    return f"OK. {name(job)} is not due until {when(view, due)}, so nothing changed."


def still_unconfirmed(view: View, occurrence: Occurrence) -> str:
    return f"OK. {name(occurrence.job)}, due {when(view, occurrence.due)}, stays not confirmed."


def _recorded(view: View, change: JobChange) -> list[str]:
    return [*_marks(view, change), *_denials(view, change), *_extras(view, change)]


def _marks(view: View, change: JobChange) -> Iterator[str]:
    job = change.after
    marks = job.last_marks if change.differs("last_marks") else ()
    for sequence, done in {mark.run: mark.now for mark in marks}.items():
        run = view.run(job, sequence)
        which = f"{name(job)}, due {when(view, run.occurrence_at)}" if run else name(job)
        if done is None:
            yield f"Not done: {which}."
        elif done.at == done.said_at or not done.is_timed:
            yield f"Done{by_whom(job, done)}: {which}."
        else:
            yield f"Done{by_whom(job, done)} {when(view, done.at)}: {which}."


def _denials(view: View, change: JobChange) -> Iterator[str]:
    job = change.after
    marks = job.last_marks if change.differs("last_marks") else ()
    marked = {run.occurrence_at for mark in marks if (run := view.run(job, mark.run))}
    for denial in job.denials:
        if denial not in change.before.denials and denial.due not in marked:
            yield f"Not done: {name(job)}, due {when(view, denial.due)}."


def _left_open(view: View, changes: Sequence[JobChange]) -> str | None:
    """The doses that came with those just marked, lest they be thought marked too."""
    marked = [change.after for change in changes if change.differs("last_marks")]
    dues = [
        run.occurrence_at
        for job in marked
        for mark in job.last_marks
        if mark.now and (run := view.run(job, mark.run))
    ]
    is_dose = any(map(is_medicine, marked))
    jobs = () if view.on_page or view.in_room else view.jobs()
    others = (job for job in jobs if is_dose or is_medicine(job))
    left = [
        job for job in others if job not in marked and _came_with(job, dues) and _is_left(view, job)
    ]
    return f"Not confirmed yet: {names(left)}." if left else None


def _came_with(job: Job, dues: Sequence[datetime]) -> bool:
    last, reach = job.last_run_at, _WITH_A_MEDICINE if is_medicine(job) else ON_TIME
    return last is not None and any(abs(last - due) <= reach for due in dues)


def _is_left(view: View, job: Job) -> bool:
    """Whether its last time is open, and they have said nothing of it."""
    is_moved = job.moved_time is not None and job.moved_time.due > view.now
    if is_moved or job.schedule.warnings or job.done_occurrence >= (job.latest_occurrence or 0):
        return False
    waiting = open_occurrence(view, job)
    return waiting is not None and not (waiting.denial or is_snoozed(view, job))


def _extras(view: View, change: JobChange) -> Iterator[str]:
    job, before = change.after, change.before.extras
    if added := [each for each in job.extras if each not in before]:
        is_extra = not (job.schedule.after_done or job.ends_when_done)
        opening = "Recorded an extra" if is_extra else "Done:"
        yield f"{opening} {name(job)}, {done_when(view, added[0])}."
    elif len(job.extras) < len(before) and not change.differs("skips"):
        gone = next(each for each in reversed(before) if each not in job.extras)
        yield f"Not done: {name(job)}, {done_when(view, gone)}."


def already_silenced(view: View, job: Job, due: datetime) -> str:
    silent = f"{name(job)} was already not going to come {when(view, due)}."
    return sentences(silent, next_time(view, [job]))


def _snoozed(view: View, job: Job, run: Run) -> str:
    snoozed = f"Snoozed {name(job)} until {when_and_zone(view, run.due_at)}."
    if own := policy.doubled_time(view.user, job, run):
        return f"{snoozed} It comes {when(view, own)} anyway, so you will get just that one."
    if (own := job.next_delivery()) and own < run.due_at:
        return f"{snoozed} Its own time comes first, {when(view, own)}."
    return snoozed
