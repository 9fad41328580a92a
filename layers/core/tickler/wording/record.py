"""Answers from the record: today, what is overdue, and what was done.

Tickler knows only what it was told, so what is not confirmed is never called missed.
"""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import islice

from tickler.domain.agenda import agenda_until
from tickler.domain.job import Job
from tickler.domain.occurrences import Occurrence, State, done_early, last_done, occurrences
from tickler.domain.run import Done
from tickler.domain.view import View
from tickler.recurrence.formatting import say_time
from tickler.wording.calendar import titles
from tickler.wording.courses import name_at
from tickler.wording.jobs import name, names, next_time
from tickler.wording.replies import done_when
from tickler.wording.rooms import by_whom
from tickler.wording.text import counted, lines, sentences, times, when

MAY_HAVE_BEEN_DONE = "It may have been done without telling me."
_MOST_LISTED = 4
_MOST_COUNTED = 1500
_MOST_LINES = 30


def today(view: View, past: Sequence[Occurrence], end: datetime, overdue: int) -> str:
    """`overdue` is how many are still open from before today."""
    entries: list[tuple[datetime, str]] = []
    for job in {each.job.id: each.job for each in past}.values():
        entries += _past_lines(view, job, [each for each in past if each.job is job])
    for job in view.jobs():
        entries += _coming_lines(view, job, end)
        ahead = (due for _, due in done_early(view, job) if view.now < due < end)
        entries += ((due, f"{_clock(view, due)} {name_at(job, due)}: done early") for due in ahead)
    listed = [f"- {line}" for _, line in sorted(entries)]
    more = f"And {len(listed) - _MOST_LINES} more." if len(listed) > _MOST_LINES else None
    unconfirmed = [each for each in past if each.is_unconfirmed and not each.job.schedule.warnings]
    closing = sentences(
        more,
        "What is not confirmed may have been done without telling me." if unconfirmed else None,
        f'{overdue} more from before today: say "overdue".' if overdue else None,
        None if listed else next_time(view, view.jobs()),
    )
    opening = "Today:" if listed else "Nothing is due today."
    return "\n".join(filter(None, [opening, *listed[:_MOST_LINES], closing]))


def overdue(view: View, found: Sequence[Occurrence]) -> str:
    if not found:
        return "Nothing is overdue."
    listed = [f"- {_name(each)}, due {when(view, each.due)} [{each.job.id}]" for each in found]
    return (
        f"Not confirmed, though it may have been done without telling me:\n{lines(listed)}\n"
        'Say "done", "move" or "delete" and a name.'
    )


def whether_done(view: View, job: Job, found: Sequence[Occurrence], extras: Sequence[Done]) -> str:
    """The answer to "did I?", of a few times. `found` is oldest first."""
    said = [f"Due {when(view, each.due)}: {state_words(view, each)}." for each in found]
    said += [f"Done {done_when(view, each)}." for each in extras]
    is_unsure = not said or any(not each.done for each in found)
    return sentences(
        f"{name(job)}.",
        *(said or ["None was due then." if job.last_run_at else "It has not been due yet."]),
        MAY_HAVE_BEEN_DONE if found and is_unsure else None,
        _last_confirmed(view, job) if is_unsure else None,
        next_time(view, [job]),
    )


def when_last(view: View, job: Job) -> str:
    latest, since = next(iter(occurrences(view, job)), None), None
    if latest and latest.is_unconfirmed:
        since = f"The one due {when(view, latest.due)} is not confirmed. {MAY_HAVE_BEEN_DONE}"
    return sentences(f"{name(job)}.", _last_confirmed(view, job), since, next_time(view, [job]))


def tally(
    view: View, records: Sequence[tuple[Job, list[Occurrence], list[Done]]], since: date | None
) -> str:
    """The answer to "how did I do?". One-offs are named together."""
    series = [each for each in records if each[0].schedule.repeats and (each[1] or each[2])]
    said = [f"- {name(job)}: {_counts(view, found, extras)}" for job, found, extras in series]
    once = [each for job, found, _ in records if not job.schedule.repeats for each in found]
    if once:
        latest = {each.job.id: each for each in once}.values()
        done, rest = (
            [e.job for e in latest if e.done],
            [e.job for e in latest if e.is_unconfirmed],
        )
        said += [f"- Done: {names(done)}"] * bool(done) + [
            f"- Not confirmed: {names(rest)}"
        ] * bool(rest)
    if not said:
        return "Nothing was due then."
    is_unsure = any(e.is_unconfirmed and not e.denial for _, found, _ in records for e in found)
    closing = "What is not confirmed may have been done without telling me." if is_unsure else ""
    opening = f"From {since.day} {since:%B}:" if since else ""
    return f"{opening}\n{lines(said)}\n{closing}".strip()


def _counts(view: View, found: Sequence[Occurrence], extras: Sequence[Done]) -> str:
    done = sum(each.state is State.DONE for each in found)
    unconfirmed = [each.due for each in found if each.is_unconfirmed and not each.denial]
    denied = [each.due for each in found if each.is_unconfirmed and each.denial]
    not_sent = sum(each.own_run.missed or 1 for each in found if each.state is State.NOT_SENT)
    parts = [
        f"{done} of {done + len(unconfirmed) + len(denied)} confirmed",
        f"said to be not done: {times(view, denied)}" if denied else "",
        f"unconfirmed: {times(view, unconfirmed)}"
        if done and 0 < len(unconfirmed) <= _MOST_LISTED
        else "",
        f"{not_sent} skipped or not sent" if not_sent else "",
        counted(len(extras), "extra time") if extras else "",
    ]
    return "; ".join(filter(None, parts))


def _last_confirmed(view: View, job: Job) -> str:
    last = last_done(view, job)
    return f"Last confirmed {done_when(view, last[0])}." if last else "None is confirmed on record."


def state_words(view: View, occurrence: Occurrence) -> str:
    if done := occurrence.done:
        said, word = done_when(view, done), f"done{by_whom(occurrence.job, done)}"
        is_same_day = said.partition(" at ")[0] == when(view, occurrence.due).partition(" at ")[0]
        if is_same_day:
            return f"{word} at {_clock(view, done.at)}" if done.is_timed else word
        return f"{word} {said}"
    if denial := occurrence.denial:
        return f"not confirmed (said to be not done {when(view, denial.said_at)})"
    return "not confirmed" if occurrence.is_unconfirmed else "not sent, and not confirmed"


def _past_lines(view: View, job: Job, past: Sequence[Occurrence]) -> Iterator[tuple[datetime, str]]:
    if len(past) > _MOST_LISTED and not job.schedule.calendar:
        first, done = min(each.due for each in past), sum(bool(each.done) for each in past)
        so_far = f"{len(past)} times so far, {done} confirmed"
        yield first, f"{_clock(view, first)} {name_at(job, first)}: {so_far}"
        return
    for each in past:
        state = "skipped" if each.state is State.NOT_SENT else state_words(view, each)
        state = "warning sent" if job.schedule.warnings and each.is_unconfirmed else state
        if events := each.own_run.events:
            state = f"for {titles(events)}, {'skipped' if each.state is State.NOT_SENT else 'sent'}"
        yield each.due, f"{_clock(view, each.due)} {_name(each)}: {state}"


def _coming_lines(view: View, job: Job, end: datetime) -> Iterator[tuple[datetime, str]]:
    arrivals = islice(agenda_until(view, job, end), _MOST_COUNTED)
    coming = [each for each in arrivals if each.cause != "repeat"]
    is_summed_up = len(coming) > _MOST_LISTED and not job.schedule.calendar
    for each in coming[:1] if is_summed_up else coming:
        event = job.schedule.event_of(each.due)
        named = titles(job.schedule.calendar_events_of(each.due))
        notes = [
            "snoozed" if each.cause == "snooze" else "held" if each.is_held else "",
            sentences("for", named, when(view, event)) if event else "",
            f"then {len(coming) - 1} more" if is_summed_up else "",
        ]
        note = f" ({', '.join(filter(None, notes))})" if any(notes) else ""
        yield each.at, f"{_clock(view, each.at)} {name_at(job, each.due)}{note}"


def _name(occurrence: Occurrence) -> str:
    return name_at(occurrence.job, occurrence.due, occurrence.own_run.course_day)


def _clock(view: View, moment: datetime) -> str:
    return say_time(moment.astimezone(view.user.zone).time())
