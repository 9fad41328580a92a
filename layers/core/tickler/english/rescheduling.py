"""A job's new schedule, from a phrase that may give only its day or only its time of day.

What the phrase leaves out stays as it was: the days, the time of day and the zone.
"""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time

from tickler.domain.view import View
from tickler.english.cron import is_cron
from tickler.english.grammar.clauses import At, Joint, PartOfDay, Zone
from tickler.english.grammar.phrase import read_clauses
from tickler.english.meaning.context import PhraseContext
from tickler.english.rrule.text import is_rrule
from tickler.english.times import cursor_for, read_in_context
from tickler.english.tokens import words_of
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.reading import Reading
from tickler.recurrence.rules import Times
from tickler.recurrence.schedule import Schedule
from tickler.recurrence.zones import say_zone


def read_new_schedule(view: View, former: Schedule, phrase: str) -> Reading:
    words = f" {' '.join(words_of(phrase))} "
    on_own_clock = " my time " in words or " local time " in words
    keeps_zone = (former.pinned or former.repeats) and not on_own_clock
    zone = former.zone if keeps_zone else view.user.zone
    context = PhraseContext(zone, view.said_at, view.user.holiday_region)
    if clock := time_of_day(phrase):
        reading = _with_new_time(former, clock, context)
    else:
        reading = _with_new_days(former, phrase, context)
    if reading.schedule.pinned or not keeps_zone:
        return reading
    schedule, notes = reading.schedule.model_copy(update={"pinned": former.pinned}), reading.notes
    if zone.key != view.user.timezone and not schedule.repeats:
        notes += (f"I took that as {say_zone(zone)}, which the job was on.",)
    return Reading(schedule, notes)


def time_of_day(phrase: str) -> str | None:
    """The phrase as the grammar reads it, if it gives times of day and no day: "10", "noon"."""
    for worded in () if is_cron(phrase) or is_rrule(phrase) else (phrase, f"at {phrase}"):
        with suppress(ScheduleError):
            cursor = cursor_for(worded)
            kinds = {type(clause) for clause in read_clauses(cursor)}
            if cursor.done and kinds & {At, PartOfDay} and kinds <= {At, PartOfDay, Zone, Joint}:
                return worded
    return None


def _with_new_time(former: Schedule, clock: str, context: PhraseContext) -> Reading:
    if not former.repeats:
        day = Reading(former).moment.astimezone(context.zone).date()
        return read_in_context(f"{day} {clock}" if day > context.today else clock, context)
    daily = read_in_context(f"every day {clock}", context)
    old, new = _clock_times(former), _clock_times(daily.schedule)
    if not (old and new) or len(old) > 1 == len(new):
        raise ScheduleError(
            f"That job has more than one time of day ({former.describe()}), so nothing changed. "
            'Give its whole new schedule, such as "every day at 9am and 6pm".'
        )
    days = sorted({moment.date() for moment in former.moments})
    changes = {
        "rules": tuple(rule.model_copy(update={"at": Times(times=new)}) for rule in former.rules),
        "moments": tuple(datetime.combine(day, each) for day in days for each in new),
        "timezone": daily.schedule.timezone,
        "pinned": daily.schedule.pinned,
        "cron": None,
    }
    return Reading(former.model_copy(update=changes), daily.notes)


def _with_new_days(former: Schedule, phrase: str, context: PhraseContext) -> Reading:
    if len(old := _clock_times(former)) == 1 and not is_rrule(phrase):
        # The job's time of day may be over on the day that is named.
        with suppress(ScheduleError):
            return read_in_context(phrase, replace(context, default_time=old[0], notes=[]))
    return read_in_context(phrase, context)


def _clock_times(schedule: Schedule) -> tuple[time, ...]:
    """The times of day that all its days share. None if they differ, or are not named singly."""
    if not schedule.repeats:
        wall = Reading(schedule).moment.astimezone(schedule.zone)
        return (time(wall.hour, wall.minute),)
    if schedule.rrule or schedule.is_interval or any(each.tzinfo for each in schedule.moments):
        return ()
    each_day = {rule.at.times for rule in schedule.rules if isinstance(rule.at, Times)} | {
        tuple(each.time() for each in schedule.moments if each.date() == moment.date())
        for moment in schedule.moments
    }
    return each_day.pop() if len(each_day) == 1 else ()
