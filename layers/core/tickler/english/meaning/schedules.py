"""From a phrase's clauses to its schedule."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from tickler.english.grammar.clauses import (
    AfterDone,
    At,
    Clause,
    FromCalendar,
    Joint,
    Offset,
    PartOfDay,
    Phases,
    Timestamp,
    Warnings,
    Zone,
)
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.courses import find_course
from tickler.english.meaning.groups import ClauseGroup, conflicting, group_clauses
from tickler.english.meaning.implied_start import with_implied_start
from tickler.english.meaning.once import find_moments
from tickler.english.meaning.relative import find_after_done, find_calendar, with_warnings
from tickler.english.meaning.series import find_series
from tickler.recurrence.errors import ScheduleError
from tickler.recurrence.schedule import Schedule
from tickler.recurrence.zones import find_zone, say_zone, zone_options


def interpret(clauses: list[Clause], context: PhraseContext) -> Schedule:
    zones = {_named_zone(clause.name, context) for clause in clauses if isinstance(clause, Zone)}
    if len(zones) > 1:
        raise conflicting("time zones")
    context.named_zone = zones.pop() if zones else None
    whole = ClauseGroup(clauses)
    if events := whole.one(FromCalendar):
        return find_calendar(events, clauses, context)
    phases, after_done, warnings = whole.one(Phases), whole.one(AfterDone), whole.one(Warnings)
    if phases and after_done:
        raise conflicting("ways to repeat")
    rest: list[Clause] = [
        each for each in clauses if not isinstance(each, Phases | AfterDone | Warnings)
    ]
    if phases:
        schedule = find_course(phases, rest, context)
    elif after_done:
        schedule = find_after_done(after_done, rest, context)
    elif warnings and all(isinstance(each, Joint) for each in rest):
        raise ScheduleError("When is it?")
    else:
        schedule = _plain(rest, context)
    if warnings is None:
        return schedule
    is_timed = whole.has(At, PartOfDay, Timestamp) or any(
        o.length.seconds for o in whole.all(Offset)
    )
    return with_warnings(schedule, warnings, context, is_timed=is_timed)


def _plain(clauses: list[Clause], context: PhraseContext) -> Schedule:
    phrase = group_clauses(with_implied_start(clauses, context))
    if phrase.repeats:
        return find_series(phrase, context)
    moments = find_moments(phrase, context)
    return Schedule(
        timezone=context.zone.key, pinned=context.named_zone is not None, moments=moments
    )


def _named_zone(name: str, context: PhraseContext) -> ZoneInfo:
    """An abbreviation that the person's own zone shares is theirs, or else is noted."""
    home, now = context.home, context.now
    if home.key in zone_options(name).values():
        return home
    zone = find_zone(name)
    seasons = (now, now + timedelta(days=182))
    shared = any(moment.astimezone(home).tzname() == name.upper() for moment in seasons)
    if shared and any(
        m.astimezone(home).utcoffset() != m.astimezone(zone).utcoffset() for m in seasons
    ):
        context.note(f'I took "{name}" as {say_zone(zone)}, not {say_zone(home)}.')
    return zone
