"""From a phrase's clauses to its schedule."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from tickler.schedule.grammar.clauses import Clause, Zone
from tickler.schedule.meaning.context import Context
from tickler.schedule.meaning.draft import sort_clauses, two_of
from tickler.schedule.meaning.once import find_moments
from tickler.schedule.meaning.openings import with_opening
from tickler.schedule.meaning.series import find_series
from tickler.schedule.model import Schedule
from tickler.schedule.zones import find_zone, say_zone, zone_options


def interpret(clauses: list[Clause], context: Context) -> Schedule:
    zones = {_named_zone(clause.name, context) for clause in clauses if isinstance(clause, Zone)}
    if len(zones) > 1:
        raise two_of("time zones")
    context.named_zone = zones.pop() if zones else None
    draft = sort_clauses(with_opening(clauses, context))
    if draft.repeats:
        return find_series(draft, context)
    moments = find_moments(draft, context)
    return Schedule(
        timezone=context.zone.key, pinned=context.named_zone is not None, moments=moments
    )


def _named_zone(name: str, context: Context) -> ZoneInfo:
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
