"""What is said of reminders that follow a calendar."""

from collections.abc import Sequence
from datetime import datetime

from tickler.domain.job import ON_TIME
from tickler.domain.user import User
from tickler.domain.view import View
from tickler.recurrence.calendar_events import CalendarEvents, Event
from tickler.recurrence.formatting import say_moment
from tickler.wording.text import counted, hint, lines, quoted, some

_CONNECT = 'Text "connect" for a private link'
DISCONNECTED = f"No calendar is connected now, so its reminders cannot come. {_CONNECT}."
PRIVATE = "Your calendar is private, so nothing was set. Ask for a new one in a direct message."
NOT_FOR_CONTACTS = "A calendar is private, so its reminders cannot involve anyone else."
ONLY_REMINDERS = "Only a reminder can follow your calendar, not a task."
_LONGEST_TITLE = 100


def not_connected(view: View) -> str:
    how = hint(view, _CONNECT, "Connect it in Settings")
    return f"Your calendar is not connected, so nothing was set. {how}, then ask again."


def too_many(limit: int) -> str:
    return f"{limit} reminders follow your calendar, which is the limit. Delete one first."


def nothing_coming(calendar: CalendarEvents) -> str:
    if calendar.events is None:
        return "I will read your calendar now, and then every 5 minutes."
    return "I see none in the next 2 weeks, and will keep looking."


def when_they_are(events: Sequence[Event], user: User, now: datetime) -> str:
    """A line for each."""
    return lines(
        [
            f"{quoted(each.title, _LONGEST_TITLE)} {'is' if each.start >= now - ON_TIME else 'was'}"
            f" {say_moment(each.start, user.zone, now)}."
            for each in events
        ]
    )


def titles(events: Sequence[Event]) -> str:
    return some([quoted(each.title) for each in events])


def unreadable(label: str, reason: str) -> str:
    return (
        f"I can't read your calendar {quoted(label)}: {reason} Until I can, its reminders go by "
        "what I last read, and miss any changes. I will keep trying, and not say this again."
    )


def partly_unreadable(label: str, damaged: int) -> str:
    return (
        f"I can't understand {counted(damaged, 'event')} in your calendar {quoted(label)}, "
        "and can remind you only of the rest."
    )


def too_full(limit: int) -> str:
    return (
        f"Your calendar has over {limit} events in the days that I read, so warnings of the "
        "furthest may come late."
    )
