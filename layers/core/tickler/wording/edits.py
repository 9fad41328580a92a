"""The receipts of a new job and of an edited one."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice

from tickler.domain.job import Job, Status
from tickler.domain.net_change import JobChange
from tickler.domain.policy import first_in_quiet_hours, ignores_quiet_hours, quiet_until
from tickler.domain.spans import counterpart
from tickler.domain.view import View, pending_run
from tickler.recurrence.formatting import say_duration
from tickler.recurrence.instants import as_utc
from tickler.recurrence.rules import Times
from tickler.recurrence.schedule import Schedule
from tickler.recurrence.zones import say_zone
from tickler.wording.courses import course_dates
from tickler.wording.jobs import (
    changed_gap,
    dropped_today,
    mute_note,
    name,
    next_time,
    outlook,
    pending_noun,
    schedule_words,
    summary,
    zone_guess,
)
from tickler.wording.text import counted, hint, lines, quoted, sentences, times, when

SHARE_QUESTION = (
    'It reads your private data. To post that in the channel for all to see, reply "yes".'
)
# These have receipts of their own. A change to any other field is an edit.
_NOT_EDITS = {
    "status",
    "memory",
    "mutes",
    "skips",
    "snoozed_run",
    "done_occurrence",
    "last_marks",
    "extras",
    "alerts",
    "recently_done",
    "moved_time",
    "denials",
}


def created(view: View, change: JobChange) -> str:
    job = change.after
    opening = f"{'Watch' if job.watch else job.kind.capitalize()} set:"
    notes = change.notes.get("edit", ())
    return sentences(
        opening, *_how_it_stands(view, job), _instruction(job), *notes, zone_guess(view)
    )


def is_edited(change: JobChange) -> bool:
    return change.before.status is not Status.DELETED and change.differs(*Job.EDITABLE - _NOT_EDITS)


def updated(view: View, change: JobChange) -> str:
    before, after = change.before.schedule, change.after.schedule
    if before.without_moves() == after.without_moves() and (moved := _moved_once(view, change)):
        return sentences(moved, next_time(view, [change.after]), *change.notes.get("edit", ()))
    standing = _how_it_stands(view, change.after)
    return sentences("Updated:", *standing, *consequences(view, change), zone_guess(view))


def consequences(view: View, change: JobChange) -> list[str]:
    """What an edit has ended or lifted, and how its words were read."""
    before, after = change.before, change.after
    said = [
        _instruction(after) if change.differs("prompt") else None,
        *(_rescheduled(view, before, after) if change.differs("schedule") else ()),
        "It is no longer urgent." if before.urgent and not after.urgent else None,
        "It no longer repeats until done." if before.until_done and not after.until_done else None,
        _hold_lifted(view, before, after),
        _pending_fate(view, change),
        *change.notes.get("edit", ()),
    ]
    return [sentence for sentence in said if sentence]


def unchanged(view: View, job: Job) -> str:
    return f"Nothing was changed: {summary(view, job)}"


def several_times_then(view: View, job: Job, coming: Sequence[datetime]) -> str:
    day, _, clock = when(view, coming[0]).rpartition(" at ")
    return (
        f"{name(job)} comes more than once then, so nothing changed. "
        f'Name one, as in "move {day}\'s {clock} {job.id} to 10am".'
    )


def already_set(view: View, twin: Job) -> str:
    return sentences(
        f"You already have the same one [{twin.id}], so it will come twice.",
        hint(view, 'Say "undo" to remove the new one.'),
    )


def lapsed_while_paused(jobs: Sequence[Job]) -> str:
    advice = "so it stays paused. Set it again with a new time, or delete it."
    return lines([f"The time for {name(job)} passed while it was paused, {advice}" for job in jobs])


def not_paused(view: View, jobs: Sequence[Job]) -> str:
    return lines([f"Not paused: {outlook(view, job)}" for job in jobs])


def not_deleted(view: View, jobs: Sequence[Job]) -> str:
    return lines([f"Already set, so not restored: {outlook(view, job)}" for job in jobs])


def running_now(job: Job, *, preview: bool) -> str:
    if preview:
        return f"Previewing {name(job)} now, for you alone."
    return f"Running {name(job)} now. Its schedule is unchanged."


def _moved_once(view: View, change: JobChange) -> str | None:
    schedule = change.after.schedule
    for own, new in set(schedule.moves) - set(change.before.schedule.moves):
        was, due = (when(view, as_utc(each, schedule.zone)) for each in (own, new))
        return f"Moved {name(change.after)} from {was} to {due}, this once."
    return None


def _instruction(job: Job) -> str | None:
    """What a title stands for, which the person would otherwise never see."""
    return f"Its instruction is {quoted(job.prompt.rstrip('.'), 400)}." if job.title else None


def _how_it_stands(view: View, job: Job) -> Iterator[str | None]:
    yield summary(view, job)
    yield course_dates(view, job)
    yield mute_note(view, job)
    yield _later_holds(view, job)
    if until_done := job.until_done:
        gap, most = say_duration(until_done.gap), counted(until_done.repeats, "more time")
        first, second = [*islice(job.due_times(view.now), 2), None, None][:2]
        overlaps = first and second and second - first <= until_done.gap * until_done.repeats
        ending = " or its next time comes" if overlaps else ""
        done = hint(view, 'you say "done"', "it is marked done")
        yield f"It repeats every {gap}, up to {most}, until {done}{ending}."
        if job.schedule.repeats and not (job.ends_when_done or overlaps):
            yield "It then comes again at its next time."
    if job.ends_when_done:
        yield hint(view, 'Saying "done" ends it for good.', "Marking it done ends it for good.")
    if job.schedule.after_done:
        answer = hint(view, 'Say "done"', "Mark it done")
        yield f"{answer} each time, or I will ask again the next day."
    if job.urgent:
        yield "It is urgent, so it comes even in quiet hours."
    if job.late_limit:
        yield f"It is dropped if over {say_duration(job.late_limit)} late."
    if job.target.shared:
        here = ", with @here" if job.notify_here else ""
        yield f"It posts in the channel{here}{', private data included' if job.may_share else ''}."
    elif job.asked_in.shared:
        yield "It comes to you by DM."


def _rescheduled(view: View, before: Job, after: Job) -> Iterator[str | None]:
    old, new, was = before.schedule, after.schedule, schedule_words(view, before)
    limits = {
        "start date": old.start and not new.start and not before.last_run_at,
        "end date": old.end and not new.end,
        "days off": any(
            getattr(old, field) and not getattr(new, field)
            for field in ("skip_days", "skip_dates", "skip_holidays")
        ),
    }
    if old.repeats and (not new.repeats or (old.rules and new.moments and not new.after_done)):
        often = "then" if new.repeats else "once"
        yield f'It comes only {often} now: the series ({was}) has ended. "Undo" brings it back.'
    elif lifted := [limit for limit, is_lifted in limits.items() if is_lifted]:
        yield f"It no longer has its {' or '.join(lifted)}: it was {was}."
    elif old.repeats and _pattern(old) != _pattern(new):
        yield f"It was {was}."
    if old.pinned and (not new.pinned or new.timezone != old.timezone):
        yield f"It is no longer on {say_zone(old.zone)}."
    coming = (as_utc(to, old.zone) for own, to in old.moves if (own, to) not in new.moves)
    if dropped_moves := [due for due in coming if due > view.now]:
        yield f"Your move of one to {times(view, dropped_moves)} no longer applies."
    if old.warnings and not new.warnings:
        yield "It no longer has warnings."
    yield dropped_today(view, before, after)
    if after.next_run_at and after.is_done_already(after.next_run_at):
        yield f"The last one is done, so it does not come again {when(view, after.next_run_at)}."
    elif after.last_run_at and not (new.warnings or new.after_done):
        yield changed_gap(view, after, before.next_delivery())
    if kept := [skip.start for skip in after.skips_ahead(view.now) if skip.is_one_time]:
        yield f"Still skipping {times(view, kept)}."
    skipped = (skip.start for skip in before.skips_ahead(view.now) if skip.is_one_time)
    if dropped := [due for due in skipped if not counterpart(due, old, new)]:
        yield f"Your skip of {times(view, dropped)} no longer applies."


def _pattern(schedule: Schedule) -> list[object]:
    """Its days, and how many times it comes on each."""
    return [
        (rule.days, len(rule.at.times) if isinstance(rule.at, Times) else rule.at)
        for rule in schedule.rules
    ]


def _hold_lifted(view: View, before: Job, after: Job) -> str | None:
    user = view.user
    was, due = (first_in_quiet_hours(user, job, view.now) for job in (before, after))
    was_held = was and not ignores_quiet_hours(user, before, was)
    if was_held and due and ignores_quiet_hours(user, after, due) and not after.urgent:
        return "Your quiet hours no longer hold it."
    return None


def _pending_fate(view: View, change: JobChange) -> str | None:
    """What has become of the snooze, repeat or held message that was waiting."""
    pending = pending_run(view, change.before)
    if pending and not pending_run(view, change.after):
        return f"That drops its {pending_noun(pending)}."
    if pending and pending.due_at > view.now and change.differs("schedule"):
        return f"The last one still comes again {when(view, pending.due_at)}."
    return None


def _later_holds(view: View, job: Job) -> str | None:
    """A warning for a series that reaches quiet hours only later, as "every 8 hours" does."""
    upcoming = job.next_delivery()
    if upcoming is None or quiet_until(view.user, upcoming):
        return None
    due = first_in_quiet_hours(view.user, job, upcoming)
    if due is None or ignores_quiet_hours(view.user, job, due):
        return None
    return sentences(
        f"Its times in your quiet hours, such as {when(view, due)}, are held until those end.",
        hint(view, f'To let them through, say "urgent {job.id}".'),
    )
