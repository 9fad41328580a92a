"""Clauses sorted by what they are about. Two that say the same kind of thing are refused."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TypeVar

from tickler.english.grammar.clauses import (
    At,
    Clause,
    Dates,
    End,
    Every,
    EveryNth,
    Except,
    Flag,
    Joint,
    Lasting,
    Lead,
    MinutesPast,
    Offset,
    PartOfDay,
    RepeatCount,
    Start,
    Step,
    TimesPer,
    Timestamp,
    Window,
    Zone,
)
from tickler.english.meaning.dates import share_month
from tickler.recurrence.errors import ScheduleError

T = TypeVar("T")

_ABOUT_DAYS = (Dates, Every, EveryNth, Offset)
_ABOUT_TIMES = (At, PartOfDay, Window, Step)
_LIMITS = (Start, End, Lasting, RepeatCount, Except)
_NAMES: dict[type, str] = {
    At: "times",
    Start: "starts",
    End: "ends",
    Lasting: "lengths",
    RepeatCount: "counts",
    Window: "sets of hours",
    Zone: "time zones",
}


@dataclass
class ClauseGroup:
    """Some days and their times. "Weekdays at 7am and weekends at 9am" has two groups."""

    clauses: list[Clause]
    dates: list[Dates] = field(default_factory=list)

    def all(self, kind: type[T]) -> list[T]:
        return [clause for clause in self.clauses if isinstance(clause, kind)]

    def one(self, kind: type[T]) -> T | None:
        found = self.all(kind)
        if any(other != found[0] for other in found):
            raise conflicting(_NAMES.get(kind, "ways to repeat"))
        return found[0] if found else None

    def has(self, *kinds: type) -> bool:
        return not set(kinds).isdisjoint(map(type, self.clauses))

    def has_flag(self, flag: str) -> bool:
        return any(clause.name == flag for clause in self.all(Flag))


@dataclass
class GroupedPhrase:
    """`whole` holds every clause, for the limits and the zone, which all groups share."""

    whole: ClauseGroup
    groups: list[ClauseGroup]

    @property
    def repeats(self) -> bool:
        whole = self.whole
        if whole.has(Every, EveryNth, Step, Start, End, Lasting, Except, TimesPer, MinutesPast):
            return True
        for clause in whole.clauses:
            match clause:
                case Flag("forever") | PartOfDay(plural=True):
                    return True
                case RepeatCount(times) if times != 1:
                    return True
        dates = [dates for group in self.groups for dates in group.dates]
        is_list = _lists_weekdays(dates) and not any(joint.again for joint in whole.all(Joint))
        return any(map(recurs, dates)) or is_list


def _lists_weekdays(dates: list[Dates]) -> bool:
    return len({d.weekdays for d in dates}) > 1 and all(d.filled() == {"weekdays"} for d in dates)


def recurs(dates: Dates) -> bool:
    if dates.period or dates.which or dates.year:
        return dates.plural and (dates.ranged or not dates.month_days)
    several = len(dates.month_days) > 1 or len(dates.order) > 1
    return dates.plural or dates.scope == "month" or (several and not dates.months)


def conflicting(things: str) -> ScheduleError:
    return ScheduleError(
        f"That gives two {things}, and I can't tell how they go together. "
        'Try a form such as "weekdays at 7am and weekends at 9am".'
    )


def group_clauses(clauses: list[Clause]) -> GroupedPhrase:
    whole = ClauseGroup(clauses)
    if whole.has(Timestamp) and not all(isinstance(c, Timestamp | Zone | Joint) for c in clauses):
        raise conflicting("times")
    pairs = pairwise(clauses) if whole.has(RepeatCount) else ()
    if any(first == RepeatCount(1) and isinstance(second, Offset) for first, second in pairs):
        raise ScheduleError('Is that one time or a repeat? Try "in 3 days" or "every 3 days".')
    if whole.has(Lead) and not whole.has(At):
        raise ScheduleError('Counted from what time? Try "2 hours before Friday at 3pm".')
    if whole.has_flag("vague") and not whole.has(At):
        raise ScheduleError('At what time? Try "tomorrow at 7am".')
    groups = [ClauseGroup(each) for each in _split(clauses)]
    for group in groups[:-1]:
        said = [c for c in group.clauses if isinstance(c, (*_ABOUT_DAYS, *_ABOUT_TIMES, *_LIMITS))]
        if any(isinstance(clause, _LIMITS) for clause in said[1:]):
            raise ScheduleError(
                "A start, an end or an exception covers the whole schedule. "
                "Put it last, or set up each part by itself."
            )
    if len(groups) > 1:
        _share_times_and_frequency(groups, whole)
    for group in groups:
        _check_exceptions(group)
        if group.has(Every):
            _check_daily_not_overridden(group)
        group.dates = _merge_dates(group.clauses)
    return GroupedPhrase(whole, groups)


def _split(clauses: list[Clause]) -> list[list[Clause]]:
    if len(clauses) < 3:
        return [list(clauses)]
    parts: list[list[Clause]] = [[]]
    for index, clause in enumerate(clauses):
        joint = clauses[index - 1] if index else None
        if not isinstance(clause, Joint) and _begins_group(
            ClauseGroup(parts[-1]), joint, clauses[index:]
        ):
            parts.append([])
        parts[-1].append(clause)
    return parts


def _begins_group(current: ClauseGroup, joint: Clause | None, rest: list[Clause]) -> bool:
    if not current.has(*_ABOUT_DAYS, Step):
        return False
    strong = isinstance(joint, Joint) and not joint.weak
    if strong and isinstance(rest[0], Every | EveryNth) and current.has(*_ABOUT_DAYS):
        return True
    following = ClauseGroup(rest)
    if not all(s.has(*_ABOUT_TIMES) and s.has(*_ABOUT_DAYS, Step) for s in (current, following)):
        return False
    if strong:
        return True
    # With no "and", only a second day and a second time show that a new group has begun.
    first = next(c for c in current.clauses if isinstance(c, (*_ABOUT_DAYS, *_ABOUT_TIMES)))
    opens_alike = isinstance(
        rest[0], _ABOUT_DAYS if isinstance(first, _ABOUT_DAYS) else _ABOUT_TIMES
    )
    mine, theirs = current.all(Dates), following.all(Dates)
    clash = bool(mine and theirs) and mine[-1].merge(theirs[0]) is None
    return opens_alike and clash and current.has(At) and following.has(At)


def _share_times_and_frequency(groups: list[ClauseGroup], whole: ClauseGroup) -> None:
    """Copy to a group the time or the frequency that is said once for it and its neighbour."""
    for earlier, later in pairwise(groups):
        if not later.has(Every, EveryNth, Step) and not any(map(recurs, later.all(Dates))):
            later.clauses[:0] = earlier.all(Every)
    for group in groups:
        group.clauses += [flag for flag in whole.all(Flag) if flag.name != "same_time"]
    timed = [group for group in groups if group.has(*_ABOUT_TIMES)]
    for index, group in enumerate(groups):
        if timed and not group.has(*_ABOUT_TIMES, Offset):
            source = next((s for s in groups[index:] if s in timed), timed[-1])
            group.clauses += [
                c for c in source.clauses if isinstance(c, (*_ABOUT_TIMES, MinutesPast))
            ]


def _check_exceptions(group: ClauseGroup) -> None:
    for index, clause in enumerate(group.clauses[1:], start=1):
        narrows = isinstance(clause, At | PartOfDay) and isinstance(
            group.clauses[index - 1], Except
        )
        if narrows and ClauseGroup(group.clauses[:index]).has(*_ABOUT_TIMES):
            raise ScheduleError(
                "I can skip whole days, but not one time on one day. For other times on some "
                'days, try "Monday to Saturday at 8am and Sundays at 10am".'
            )


def _check_daily_not_overridden(group: ClauseGroup) -> None:
    """Refuse "every day at 9pm, 10pm on weekends", where the weekend must not replace every day."""
    clauses = group.clauses
    index = next((i for i, c in enumerate(clauses) if isinstance(c, Dates) and c.weekdays), 0)
    before, after = ClauseGroup(clauses[:index]), ClauseGroup(clauses[index:])
    if not (Every("day") in before.clauses or (before.has(Every) and before.has(PartOfDay))):
        return
    times = sum(len(at.clocks) for at in before.all(At)) or len(before.all(PartOfDay))
    parted = isinstance(clauses[index - 1], Joint)
    own_time = (times > 1 and not parted) or (
        before.has(At, PartOfDay) and after.has(At) and parted
    )
    if (
        own_time
        or Joint(weak=False) in before.clauses[-2:]
        or isinstance(clauses[index - 1], RepeatCount)
    ):
        raise ScheduleError(
            "I can't tell which times go with which days. Name the days for each, as in "
            '"weekdays at 9pm and weekends at 10pm".'
        )


def _merge_dates(clauses: list[Clause]) -> list[Dates]:
    """Words about days are alternatives after "and", and otherwise narrow one another."""
    found: list[Dates] = []
    for index, clause in enumerate(clauses):
        if not isinstance(clause, Dates):
            continue
        if not found:
            found.append(clause)
            continue
        joint = next(c for c in reversed(clauses[:index]) if c != Every())
        parted = isinstance(joint, Joint)
        merged = found[-1].merge(clause) if joint != Joint(weak=False) else None
        if merged:
            found[-1] = merged
        elif clause not in found:
            if not parted:
                raise conflicting("days")
            found.append(clause)
    if len(found) < 2:
        return found
    return [_with_year(share_month(dates, found[-1]), found[-1]) for dates in found]


def _with_year(dates: Dates, last: Dates) -> Dates:
    in_order = dates.months and last.months and dates.months <= last.months
    return replace(dates, year=last.year) if in_order and not dates.year else dates
