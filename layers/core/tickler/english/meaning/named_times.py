"""The times of day that a group names, with its parts of the day as clues."""

from tickler.english.grammar.clauses import At, ClockTime, Joint, PartOfDay, Window
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.groups import ClauseGroup, conflicting
from tickler.english.meaning.time_of_day import PART_TIMES, resolve_clocks
from tickler.recurrence.errors import ScheduleError


def named_times(group: ClauseGroup, context: PhraseContext, after: int | None = None) -> list[int]:
    """Seconds after midnight, in order. Empty if the group names no time."""
    if group.has(Window):
        raise ScheduleError(
            'That is a stretch of time. Give one time ("at 2pm"), or say how often '
            '("every hour from 2pm to 4pm").'
        )
    pairs = _parts_with_clocks(group)
    parts = [part for part, _ in pairs if part]
    clocks = [clock for _, said in pairs for clock in said]
    if len(parts) > 1 and sum(bool(said) for _, said in pairs) == 1 and len(pairs) == len(parts):
        pairs = _pair_up(parts, clocks) or pairs
    times: list[int] = []
    for part, said in pairs:
        times += resolve_clocks(said, context, part, after) if said else [PART_TIMES[part or ""]]
    if group.has_flag("same_time"):
        if times:
            raise conflicting("times")
        return [context.wall.hour * 3600 + context.wall.minute * 60]
    return sorted(set(times))


def _parts_with_clocks(group: ClauseGroup) -> list[tuple[str | None, tuple[ClockTime, ...]]]:
    """Each part of the day with the times that are said beside it."""
    pairs: list[tuple[str | None, tuple[ClockTime, ...]]] = []
    joint: Joint | None = None
    for clause in group.clauses:
        if isinstance(clause, Joint):
            joint = clause if joint is None or joint.weak else joint
        if not isinstance(clause, At | PartOfDay):
            continue
        part, clocks = pairs[-1] if pairs else (None, ())
        taken = bool(clocks) if isinstance(clause, At) else part not in (None, clause.name)
        # "Morning, noon and night" are three times.
        apart = isinstance(clause, At) and clause.clocks[0].typed.lower() == "noon"
        if not pairs or (joint and (taken or apart or not joint.weak)):
            part, clocks = None, ()
            pairs.append((part, clocks))
        elif taken:
            raise conflicting("times")
        pairs[-1] = (part, clause.clocks) if isinstance(clause, At) else (clause.name, clocks)
        joint = None
    return pairs


def _pair_up(
    parts: list[str], clocks: list[ClockTime]
) -> list[tuple[str | None, tuple[ClockTime, ...]]]:
    """Pair each part with a time, in "morning and evening at 8" or "at 8 and 6"."""
    if len(clocks) == 1 and clocks[0].clue is None:
        clocks = clocks * len(parts)
    if len(clocks) != len(parts):
        return []
    return [(part, (clock,)) for part, clock in zip(parts, clocks, strict=True)]
