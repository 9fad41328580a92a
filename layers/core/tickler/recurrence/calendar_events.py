"""The part of a person's calendar that a schedule counts its warnings back from."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime

from tickler.recurrence.days import SchedulePart
from tickler.recurrence.gaps import Gap


class Event(SchedulePart):
    start: AwareDatetime
    title: str
    """Anyone who can send an invitation can write this."""
    uid: str = ""
    """A digest of the calendar's id for it, or for its series."""
    late_warning: AwareDatetime | None = None
    """When it is warned of in place of a warning whose time had gone before it was known."""

    def is_same(self, other: "Event") -> bool:
        """Either is enough: an event can be renamed, and some feeds give new ids at each read."""
        is_named_alike = self.title == other.title or (self.uid != "" and self.uid == other.uid)
        return self.start == other.start and is_named_alike

    def warning_times(self, gaps: Iterable[Gap], zone: ZoneInfo) -> set[datetime]:
        own = {due for gap in gaps if (due := gap.before(self.start, zone)) <= self.start}
        return own | {self.late_warning} if self.late_warning else own


class CalendarEvents(SchedulePart):
    words: str = ""
    """What a title must have in it. With none, every event counts."""
    events: tuple[Event, ...] | None = None
    """Those that match, in order, as last read. None until then. No phrase says these."""

    def matches(self, title: str) -> bool:
        """By whole words, whatever their case, accents, hyphens or plural."""
        words, title = re.findall(r"[^\W_]+", _folded(self.words)), _folded(title)
        return _has(title, "".join(words)) or all(_has(title, word) for word in words)

    def current(self, events: Iterable[Event]) -> list[Event]:
        """Those of them that have been neither moved nor cancelled, under their present titles."""
        events = list(events)
        return [each for each in self.events or () if any(map(each.is_same, events))]


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", re.sub(r"['’]s\b", "", text.casefold()))
    return "".join(each for each in letters if not unicodedata.combining(each))


def _has(title: str, word: str) -> bool:
    letters = r"[\W_]?".join(map(re.escape, word))
    return re.search(rf"(?<![a-z0-9]){letters}(?:e?s)?(?![a-z0-9])", title) is not None
