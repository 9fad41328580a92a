"""From a phrase's clauses to its schedule."""

from tickler.schedule.grammar.clauses import Clause, Zone
from tickler.schedule.meaning.context import Context
from tickler.schedule.meaning.draft import sort_clauses, two_of
from tickler.schedule.meaning.once import find_moments
from tickler.schedule.meaning.series import find_series
from tickler.schedule.model import Schedule
from tickler.schedule.zones import find_zone


def interpret(clauses: list[Clause], context: Context) -> Schedule:
    zones = {find_zone(clause.name) for clause in clauses if isinstance(clause, Zone)}
    if len(zones) > 1:
        raise two_of("time zones")
    context.named_zone = zones.pop() if zones else None
    draft = sort_clauses(clauses)
    if draft.repeats:
        return find_series(draft, context)
    moments = find_moments(draft, context)
    return Schedule(
        timezone=context.zone.key, pinned=context.named_zone is not None, moments=moments
    )
