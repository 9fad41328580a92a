"""The pieces of any message: quotations, lists, counts and times."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby

from tickler.domain.view import View
from tickler.recurrence.formatting import say_moment, say_time

_MAX_NAMED = 5
_MAX_LINES = 10


def quoted(text: str, limit: int = 80) -> str:
    line = " ".join(text.split())
    return f'"{line if len(line) <= limit else line[: limit - 3].rstrip() + "..."}"'


def some(items: Sequence[str]) -> str:
    """The first few, in a sentence."""
    shown = list(items[:_MAX_NAMED])
    if len(items) > len(shown):
        shown.append(f"{len(items) - len(shown)} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def lines(items: Sequence[str]) -> str:
    """The first few, one to a line."""
    more = len(items) - _MAX_LINES
    return "\n".join([*items[:_MAX_LINES], f"And {more} more."] if more > 0 else items)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def sentences(*parts: str | None) -> str:
    return " ".join(part for part in parts if part)


def hint(view: View, in_chat: str, on_page: str | None = None) -> str | None:
    """Advice on what to say next. The page has nowhere to say it."""
    return on_page if view.on_page else in_chat


def when(view: View, moment: datetime) -> str:
    return say_moment(moment, view.user.zone, view.now)


def when_and_zone(view: View, moment: datetime) -> str:
    """The zone is named only while it is new, a guess, or not the person's own."""
    user = view.user
    is_notable = user.zone_is_guess or user.trip or user.last_change is None
    return f"{when(view, moment)} ({user.timezone})" if is_notable else when(view, moment)


def times(view: View, moments: Sequence[datetime]) -> str:
    """A few, with each day named once ("today at 8:15am and 8:30am"), or else how many."""
    if len(moments) > _MAX_NAMED:
        return f"{len(moments)} times, from {when(view, moments[0])} to {when(view, moments[-1])}"
    local = (moment.astimezone(view.user.zone) for moment in moments)
    days = [
        some([when(view, first), *(say_time(later.time()) for later in rest)])
        for _, (first, *rest) in groupby(local, key=datetime.date)
    ]
    return some(days) if len(days) == len(moments) else ", and ".join(days)
