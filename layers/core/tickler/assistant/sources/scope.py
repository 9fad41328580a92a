"""The person, accounts and audience that the reading tools work for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from zoneinfo import ZoneInfo

from tickler.assistant.sources.retry_after import SourceWaits
from tickler.domain.connection import Connection, ConnectionKind
from tickler.domain.user import Units
from tickler.domain.view import View
from tickler.integrations.timeouts import TimeLeft


@dataclass(frozen=True, kw_only=True)
class ReadScope:
    """One chat message or scheduled run. Nothing here is the model's to choose."""

    zone: ZoneInfo
    now: datetime
    time_left: TimeLeft
    place: str | None = None
    units: Units | None = None
    """None goes by the country of the forecast."""
    connections: Sequence[Connection] = ()
    slack_user: str | None = None
    """`TEAM/USER`."""
    slack_room: str | None = None
    """`TEAM/CHANNEL`, when the answer goes to a shared room."""
    may_share: bool = False
    """The person agreed that the room may hear of their other private channels."""
    given_text: str = field(default="", repr=False)
    """The person's own words, whose links may always be opened."""
    holds_private: bool = False
    """Private data, such as their notes or transcript, is within the model's reach already."""
    scheduled: bool = False
    job_id: str | None = None
    """In a run, the task that is running."""
    view: Callable[[], View] | None = None
    """In a run that only its owner hears from, reads their jobs."""
    waits: SourceWaits | None = None
    """In a run, the sources that have asked this task to wait."""
    message_id: str | None = None
    """In chat, the same each time that one message is handled."""
    handled_before: bool = False
    """An earlier handling of the message was cut short, perhaps after it had added an event."""

    @property
    def today(self) -> date:
        return self.now.astimezone(self.zone).date()

    def connected(self, *kinds: ConnectionKind) -> list[Connection]:
        return [each for each in self.connections if each.kind in kinds]
