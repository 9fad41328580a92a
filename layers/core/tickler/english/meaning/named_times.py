"""The times of day that a strand names, with its parts of the day as clues."""

from tickler.english.grammar.clauses import At, ClockTime, Joint, PartOfDay, Window
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.draft import Strand, two_of
from tickler.english.meaning.time_of_day import PART_TIMES, resolve_clocks
from tickler.recurrence.errors import ScheduleError


def named_times(strand: Strand, context: PhraseContext, after: int | None = None) -> list[int]:
    """Seconds after midnight, in order. Empty if the strand names no time."""
    if strand.has(Window):
        raise ScheduleError(
            'That is a stretch of time. Give one time ("at 2pm"), or say how often '
            '("every hour from 2pm to 4pm").'
        )
    groups = _groups(strand)
    parts = [part for part, _ in groups if part]
    clocks = [clock for _, group in groups for clock in group]
    if (
        len(parts) > 1
        and sum(bool(group) for _, group in groups) == 1
        and len(groups) == len(parts)
    ):
        groups = _shared(parts, clocks) or groups
    times: list[int] = []
    for part, group in groups:
        times += resolve_clocks(group, context, part, after) if group else [PART_TIMES[part or ""]]
    if strand.says("same_time"):
        if times:
            raise two_of("times")
        return [context.wall.hour * 3600 + context.wall.minute * 60]
    return sorted(set(times))


def _groups(strand: Strand) -> list[tuple[str | None, tuple[ClockTime, ...]]]:
    """Each part of the day with the times that are said beside it."""
    groups: list[tuple[str | None, tuple[ClockTime, ...]]] = []
    joint: Joint | None = None
    for clause in strand.clauses:
        if isinstance(clause, Joint):
            joint = clause if joint is None or joint.weak else joint
        if not isinstance(clause, At | PartOfDay):
            continue
        part, clocks = groups[-1] if groups else (None, ())
        taken = bool(clocks) if isinstance(clause, At) else part not in (None, clause.name)
        # "Morning, noon and night" are three times.
        apart = isinstance(clause, At) and clause.clocks[0].typed.lower() == "noon"
        if not groups or (joint and (taken or apart or not joint.weak)):
            part, clocks = None, ()
            groups.append((part, clocks))
        elif taken:
            raise two_of("times")
        groups[-1] = (part, clause.clocks) if isinstance(clause, At) else (clause.name, clocks)
        joint = None
    return groups


def _shared(
    parts: list[str], clocks: list[ClockTime]
) -> list[tuple[str | None, tuple[ClockTime, ...]]]:
    """Deal out the times of "morning and evening at 8" and "morning and evening at 8 and 6"."""
    if len(clocks) == 1 and clocks[0].clue is None:
        clocks = clocks * len(parts)
    if len(clocks) != len(parts):
        return []
    return [(part, (clock,)) for part, clock in zip(parts, clocks, strict=True)]
