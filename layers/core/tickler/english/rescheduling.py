"""A job's new schedule, which keeps its zone, warnings and steps unless told otherwise."""

import re
from dataclasses import replace
from datetime import datetime, time, timedelta
from itertools import islice

from tickler.domain.job import Job
from tickler.domain.occurrences import last_done
from tickler.domain.spans import INSTANT
from tickler.domain.view import View
from tickler.english.amending import clauses_of, read_amended
from tickler.english.grammar import clauses
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.relative import with_warnings
from tickler.english.partial_schedules import (
    CLOCK,
    LATE,
    NEUTRAL,
    SHIFT,
    at_times,
    clause_types,
    is_only_limits,
    read_against,
    time_of_day,
    times_of_day,
    usual_half_day,
)
from tickler.english.time_filter import TimeFilter
from tickler.english.times import parse_duration, read_in_context
from tickler.english.tokens import words_of
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.gaps import NO_GAP, Gap
from tickler.recurrence.instants import as_wall, to_wall
from tickler.recurrence.reading import Reading
from tickler.recurrence.schedule import Schedule
from tickler.recurrence.zones import say_zone

_EVERY_DAY = re.compile(r"^(?:every ?day|daily) | (?:every ?day|daily)$", re.I)
_FOLLOWS_CALENDAR = (
    "That reminder follows your calendar, so nothing changed. Move the event there, or give a new "
    'warning, such as "15 minutes before".'
)


def read_new_schedule(view: View, job: Job, phrase: str) -> Reading:
    former, words = job.schedule, f" {' '.join(words_of(phrase))} "
    on_own_clock = " my time " in words or " local time " in words
    keeps_zone = not (job.follows_owner or on_own_clock)
    zone = former.zone if keeps_zone else view.user.zone
    context = PhraseContext(zone, view.said_at, view.user.holiday_region)
    reading = _read_keeping(former.without_moves(), phrase, context)
    said = clause_types(phrase) - NEUTRAL
    if clauses.AfterDone in said and said <= {clauses.AfterDone, *CLOCK}:
        reading = _counted_from_last_done(view, job, reading)
    if reading.schedule.pinned or not keeps_zone:
        return reading
    schedule, notes = reading.schedule.model_copy(update={"pinned": former.pinned}), reading.notes
    if zone.key != view.user.timezone and not schedule.repeats:
        notes += (f"I took that as {say_zone(zone)}, which the job was on.",)
    return Reading(schedule, notes)


def read_new_part(view: View, job: Job, part: TimeFilter, phrase: str | None) -> Reading | None:
    """The schedule with one of its times of day moved or, with no phrase, dropped.

    None unless the part is some of the times of day, and the phrase gives only others.
    """
    former = job.schedule.without_moves()
    clock = phrase and time_of_day(_EVERY_DAY.sub("", phrase))
    old = times_of_day(former)
    named = {due.astimezone(former.zone).time() for due in islice(part.times(job), len(old))}
    if part.days or part.weekdays or not (named and old) or (phrase and not clock):
        return None
    kept, notes = set(old) - named, tuple[str, ...]()
    if clock:
        half = "pm" if min(named) >= LATE else "am" if max(named) < time(12) else None
        context = PhraseContext(former.zone, view.said_at, half_day=half)
        daily = read_in_context(f"every day {clock}", context)
        kept, notes = kept | set(times_of_day(daily.schedule)), daily.notes
    return Reading(at_times(former, tuple(sorted(kept))), notes)


def read_one_time(view: View, job: Job, due: datetime, phrase: str) -> Reading:
    """The series with only this time moved."""
    former, zone = job.schedule, job.schedule.zone
    if former.calendar:
        raise ScheduleError(_FOLLOWS_CALENDAR)
    alone = Schedule(timezone=former.timezone, moments=(to_wall(due, zone),))
    context = PhraseContext(zone, view.said_at, view.user.holiday_region)
    if (clock := time_of_day(phrase)) and alone.moments[0].date() == context.today:
        phrase = f"today {clock}"
    reading = read_against(alone, phrase, replace(context, half_day=usual_half_day(alone)))
    new = reading.moment
    if new != due and next(former.events(new - INSTANT), None) == new:
        raise ScheduleError('It already comes then, so nothing changed. To drop one, say "skip".')
    if former.course and to_wall(new, zone).date() != alone.moments[0].date():
        raise ScheduleError("Each time of a course belongs to its day, so nothing changed.")
    return Reading(former.with_move(due, new, view.now), reading.notes)


def _counted_from_last_done(view: View, job: Job, reading: Reading) -> Reading:
    """As read, if the job was never done or the new gap is already over."""
    last = last_done(view, job)
    counted = last and reading.schedule.done_at(last[0].at)
    if counted and counted.model_copy(update={"after_done": None}).next_after(view.now):
        return Reading(counted, reading.notes)
    return reading


def _read_keeping(former: Schedule, phrase: str, context: PhraseContext) -> Reading:
    """The new schedule, with the former's warnings, steps or counting unless it has its own."""
    said = clause_types(phrase) - NEUTRAL
    if former.calendar or clauses.FromCalendar in said:
        return _read_for_calendar(former, phrase, context)
    if (longer := phrase.removesuffix(" longer")) != phrase:
        if former.repeats:
            return _extended(former, parse_duration(longer))
        phrase = f"{longer} later"
    if is_only_limits(phrase) and former.repeats:
        return read_amended([former.describe(), phrase], context)
    if said == {clauses.Warnings}:
        return _with_more_warnings(former, phrase, context)
    if said & {clauses.Phases, clauses.AfterDone} and (former.course or former.after_done):
        # New steps have a day 1 of their own.
        return read_amended(
            [former.model_copy(update={"course": None}).describe(), phrase], context
        )
    kept = {"warnings": (), "all_day": False, "course": None, "after_done": None}
    plain = former.model_copy(update=kept)
    if former.after_done and not plain.next_after(context.now):
        overdue = to_wall(former.next_after(context.now) or context.now, former.zone)
        plain = plain.model_copy(update={"moments": (overdue,)})
    if former.course and clauses.Dates in said and clauses.Every not in said:
        raise ScheduleError(
            'Its steps belong to dates, so nothing changed. To move day 1, give it "starting '
            'tomorrow". To end it, delete it.'
        )
    reading = read_against(plain, phrase, replace(context, half_day=usual_half_day(plain)))
    new = reading.schedule
    if new.warnings or new.course or new.after_done:
        return reading
    changes: dict[str, object] = {}
    if former.course and new.rules:
        changes = {"course": former.course}
    elif former.warnings and not new.is_interval:
        changes = {"warnings": former.warnings, "all_day": former.all_day and not said & CLOCK}
    elif (gap := former.after_done) and not new.repeats:
        at = as_wall(new.moments[0], new.zone).time() if gap.at and said <= CLOCK else gap.at
        changes = {"after_done": gap.model_copy(update={"at": at})}
    schedule = new.model_copy(update=changes)
    if schedule.warnings and schedule.next_after(context.now) is None:
        note = "Its warnings would be past, so it comes at the time itself."
        return Reading(new, (*reading.notes, note))
    return Reading(schedule, reading.notes)


def _read_for_calendar(former: Schedule, phrase: str, context: PhraseContext) -> Reading:
    """Other events, or other warnings of the same ones. After "warning", they are added."""
    said, kept = clause_types(phrase) - NEUTRAL, tuple[Gap, ...]()
    if clauses.FromCalendar in said:
        phrases = [former.describe(), phrase] if former.calendar else [phrase]
    elif said == {clauses.Warnings}:
        phrases, kept = [former.describe(), phrase], former.warnings
    else:
        forms = (f"warning {phrase}", f"warning {phrase} before")
        readable = [each for each in forms if clause_types(each) - NEUTRAL == {clauses.Warnings}]
        if not readable or SHIFT.fullmatch(phrase):
            raise ScheduleError(_FOLLOWS_CALENDAR)
        phrases = [former.describe(), readable[0]]
    reading = read_amended(phrases, context)
    new, old = reading.schedule.calendar, former.calendar
    changes = {
        "warnings": tuple(dict.fromkeys((*reading.schedule.warnings, *kept))),
        # With its events, its skips can follow it.
        "calendar": old if old and new and old.words == new.words else new,
    }
    return Reading(reading.schedule.model_copy(update=changes), reading.notes)


def _extended(former: Schedule, by: timedelta) -> Reading:
    if former.end is None or former.course:
        raise ScheduleError(
            "It has no end that I can move, so nothing changed. "
            'Give it one, such as "until Friday", or give all of its steps.'
        )
    return Reading(former.model_copy(update={"end": former.end + by}))


def _with_more_warnings(former: Schedule, phrase: str, context: PhraseContext) -> Reading:
    """A job with none keeps its own time."""
    said = next(each for each in clauses_of(phrase) if isinstance(each, clauses.Warnings))
    events = former.without_warnings()
    added = with_warnings(events, said, context, is_timed=not former.all_day)
    gaps = dict.fromkeys((*added.warnings, *(former.warnings or [NO_GAP])))
    return Reading(added.model_copy(update={"warnings": tuple(gaps)}), tuple(context.notes))
