"""A first time that opens a series: "1 March, then every 2 weeks"."""

from tickler.english.grammar.clauses import (
    At,
    Clause,
    Dates,
    Every,
    Flag,
    Joint,
    Offset,
    PartOfDay,
    Point,
    Start,
    Step,
    Zone,
)
from tickler.english.meaning.context import PhraseContext
from tickler.english.meaning.groups import ClauseGroup, recurs

_OF_ONE_TIME = (Dates, Offset, At, PartOfDay)


def with_implied_start(clauses: list[Clause], context: PhraseContext) -> list[Clause]:
    """The same clauses, with a single time beside a bare frequency as the series' start."""
    whole = ClauseGroup(clauses)
    if not whole.has(Every, Step):
        return clauses
    repeats = [clause for clause in clauses if isinstance(clause, Every | Step)]
    if len(repeats) != 1 or whole.has(Start) or not _is_frequency(repeats[0]):
        return clauses
    repeat = repeats[0]
    split = clauses.index(repeat)
    head, rest = ClauseGroup(clauses[:split]), ClauseGroup(clauses[split:])
    if Joint(weak=False) in head.clauses[-2:] or whole.has_flag("forever"):
        point = _first_time(head, rest)
        if point and (point.dates or isinstance(repeat, Step) or point.offset):
            return [Start(point), *head.all(Zone), *rest.clauses]
    dates = whole.all(Dates)
    if isinstance(repeat, Step) or repeat.unit not in ("day", "week", "month") or len(dates) != 1:
        return clauses
    if _is_one_date(dates[0]) and (head.has(Dates) or repeat.count == 1):
        context.note("I took that date as the first of the series.")
        return [Start(Point(dates[0])), *(clause for clause in clauses if clause != dates[0])]
    return clauses


def _is_frequency(repeat: Every | Step) -> bool:
    return isinstance(repeat, Step) or repeat.unit is not None


def _is_one_date(dates: Dates) -> bool:
    return bool(dates.numeric) or len(dates.months) == len(dates.month_days) == 1


def _first_time(head: ClauseGroup, rest: ClauseGroup) -> Point | None:
    """The one time that `head` names, or None if days or times in `rest` would override it."""
    if not all(isinstance(c, (*_OF_ONE_TIME, Joint, Flag, Zone)) for c in head.clauses):
        return None
    dates, offsets, parts = head.all(Dates), head.all(Offset), head.all(PartOfDay)
    clocks = [clock for at in head.all(At) for clock in at.clocks]
    timed = bool(clocks or parts)
    if max(len(dates) + len(offsets), len(clocks), len(parts)) > 1 or rest.has(Dates):
        return None
    if head.has_flag("same_time") or any(map(recurs, dates)) or any(part.plural for part in parts):
        return None
    if offsets:
        elapses = offsets[0].length.seconds > 0
        return Point(offset=offsets[0].length) if not timed and elapses == rest.has(Step) else None
    if (timed and rest.has(At, PartOfDay)) or (rest.has(Step) and not clocks):
        return None
    day = dates[0] if dates else None
    return Point(day, clocks[0] if clocks else None, parts[0].name if parts else None)
