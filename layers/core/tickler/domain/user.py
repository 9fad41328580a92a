"""A person, and what is known of them."""

from datetime import date, datetime, time, timedelta
from typing import ClassVar, Literal
from zoneinfo import ZoneInfo

from pydantic import Field, field_validator

from tickler.domain.address import Address, Target
from tickler.domain.connection import Connection
from tickler.domain.contact import Contact, Invitation
from tickler.domain.lane import Lane
from tickler.domain.pace import Pace
from tickler.domain.record import Record, Undoable, Wait
from tickler.domain.value import Instant, Value
from tickler.recurrence.tzdb import country_of

DEFAULT_PREFIX = "⏰ [Background Job]"
CONFIRMATION_LIFE = timedelta(minutes=10)
_BOUNCES_TOLERATED = 3
# A little short, so that a daily job counts as a day apart whatever its retry or the clocks did.
_A_DAY = timedelta(hours=22)
Units = Literal["metric", "imperial"]


class QuietHours(Value):
    start: time
    end: time

    def covers(self, wall: time) -> bool:
        if self.start < self.end:
            return self.start <= wall < self.end
        return wall >= self.start or wall < self.end


class Trip(Value):
    home: str
    until: Instant


class PlannedTrip(Value):
    zone: str
    start: Instant
    until: Instant | None


class EndedTrip(Value):
    trip: Trip
    zone: str


class Confirmation(Value):
    """Something that only the person's very next message can confirm."""

    about: Literal["erase", "share"]
    chat: str
    expires_at: Instant
    job_id: str | None = None


class LastChange(Value):
    """What `undo` would reverse."""

    id: str
    jobs: tuple[tuple[str, str], ...]
    """Owner and id: in a shared room, one person may mute another's job."""


class Bounces(Value):
    """A streak of messages that a provider took and could not get to a phone."""

    count: int
    first_at: Instant
    last_at: Instant
    reason: str

    def spares(self, now: datetime) -> bool:
        """Whether to save the fee. A night with the phone off is no sign that it has gone."""
        is_lasting = self.count >= _BOUNCES_TOLERATED and self.last_at - self.first_at >= _A_DAY
        return is_lasting and now - self.last_at < _A_DAY


class JobIndex(Value):
    """The ids of the few jobs that a request usually needs, for someone who has many stored."""

    current: tuple[str, ...]
    """All that are live or may become so without being named. Some may have ended since."""
    ended: tuple[str, ...]
    """The latest to have finished or been deleted."""
    unanswered: tuple[str, ...] = ()
    """The latest to have finished without a "done", oldest first."""


class Erasure(Value):
    swept: bool = False
    next_sweep_at: Instant


class User(Undoable):
    KIND: ClassVar = "user"
    EDITABLE: ClassVar = {
        *("name", "timezone", "zone_is_guess", "place", "region", "units"),
        *("prefix", "quiet_hours", "notes", "trip", "planned_trip"),
    }

    id: str = ""
    address: Address
    invited: bool = False
    joined_by_code: bool = False
    """They may write, as a contact only, though the operator has not allowed them."""
    name: str | None = None
    timezone: str
    zone_is_guess: bool = False
    trip: Trip | None = None
    planned_trip: PlannedTrip | None = None
    ended_trip: EndedTrip | None = None
    """One that ran out as the clock leapt forward, kept in case the clock was wrong."""
    place: str | None = None
    region: str | None = None
    """Whose public holidays apply, such as `GB-SCT`."""
    units: Units | None = None
    prefix: str = DEFAULT_PREFIX
    quiet_hours: QuietHours | None = None
    notes: tuple[str, ...] = ()
    connections: tuple[Connection, ...] = ()
    contacts: tuple[Contact, ...] = ()
    invitations: tuple[Invitation, ...] = ()
    daily_cap: int | None = None
    """In millionths of a dollar, where the operator has given this person a cap of their own."""
    told_of_cap_on: date | None = None

    suspended: bool = False
    """The operator has stopped them. It outlasts an erasure that they ask for themselves."""
    opted_out: bool = False
    told_of_opt_out: bool = False
    last_heard: dict[str, Instant] = {}
    """By channel."""
    unreachable: dict[str, str] = {}
    """Why each dead chat cannot be reached."""
    revivals: dict[str, Instant] = {}
    """By room, the latest `Revival` that `unreachable` takes account of."""
    bounces: dict[str, Bounces] = {}
    """By chat."""
    parked: list[str] = []
    """Outgoing messages that wait until the person next writes."""
    rooms: list[str] = []
    seen_in: list[str] = []
    """The rooms that have a `SeenMember` of them."""
    assignees: list[str] = []
    """The user ids of those who have an `Assigner` of them."""
    pace: Pace = Pace()
    confirmation: Confirmation | None = Field(default=None, alias="question")
    questions: dict[str, str] = {}
    """By chat, the id of the `Question` that they were last asked there."""
    last_change: LastChange | None = None
    job_index: JobIndex | None = None
    """It can always be dropped: the person's next request builds it again, if they need one."""
    erasure: Erasure | None = None

    @field_validator("timezone")
    @classmethod
    def _zone_exists(cls, name: str) -> str:
        try:
            return ZoneInfo(name).key
        except (LookupError, OSError) as error:
            raise ValueError("unknown time zone") from error

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def holiday_region(self) -> str | None:
        """Whose holidays and order of day and month apply. A trip changes neither."""
        return self.region or (country_of(self.trip.home) if self.trip else None)

    @property
    def wait(self) -> Wait | None:
        if self.erasure:
            return Wait(Lane.WORK, self.erasure.next_sweep_at)
        changes = self.zone_changes
        return Wait(Lane.WORK, changes[0][0]) if changes else None

    @property
    def zone_changes(self) -> list[tuple[datetime, str]]:
        """When their zone will change by itself, and to what, in order."""
        trip, planned = self.trip, self.planned_trip
        is_replaced = trip and planned and planned.start < trip.until
        changes = [(trip.until, trip.home)] if trip and not is_replaced else []
        if planned:
            changes.append((planned.start, planned.zone))
        if planned and planned.until:
            changes.append((planned.until, trip.home if trip else self.timezone))
        return changes

    @property
    def lasting(self) -> bool:
        return True

    @property
    def leaving(self) -> bool:
        """Whether their data is being erased, or they have just been asked to confirm that."""
        return bool(self.erasure or (self.confirmation and self.confirmation.about == "erase"))

    def contact(self, contact_id: str | None) -> Contact | None:
        return next((each for each in self.contacts if each.id == contact_id), None)

    def opt_out(self) -> None:
        """Stop all messages. Nothing is kept for later, so coming back brings no backlog."""
        self.opted_out, self.parked = True, []

    def opt_in(self, address: Address, now: datetime) -> None:
        self.opted_out = self.told_of_opt_out = False
        self.heard_from(address.private_chat, now)

    def heard_from(self, chat: Target, moment: datetime) -> None:
        self.last_heard[chat.channel] = max(moment, self.last_heard.get(chat.channel, moment))
        for form in chat.forms:
            self.unreachable.pop(str(form), None)
            self.bounces.pop(str(form), None)

    def bounced(self, chat: Target, reason: str, now: datetime) -> None:
        earlier = self.bounces.get(str(chat))
        count, first_at = 1, now
        if earlier and now - earlier.last_at < 3 * _A_DAY:
            count, first_at = earlier.count + 1, earlier.first_at
        self.bounces[str(chat)] = Bounces(
            count=count, first_at=first_at, last_at=now, reason=reason
        )

    def join(self, room: Target) -> "Membership | None":
        """Add them to a room. Returns the record to store, if they are new to it."""
        if str(room) in self.rooms:
            return None
        self.rooms.append(str(room))
        return Membership(owner=Membership.partition(str(room)), id=self.owner)

    def become(self, other: "User") -> None:
        for name, value in other:
            setattr(self, name, value)

    def erase(self, now: datetime) -> None:
        """Forget all but what the sweeps and the farewell need."""
        blank = User(
            owner=self.owner,
            address=self.address,
            # A suspended person's record stays, and is used again if they are resumed.
            timezone=self.timezone if self.suspended else "UTC",
            suspended=self.suspended,
            rooms=self.rooms,
            seen_in=self.seen_in,
            assignees=self.assignees,
            last_heard=self.last_heard,
            erasure=Erasure(next_sweep_at=now),
        )
        self.become(blank)


class Membership(Record):
    """Filed under a shared room: the person whose user id is `id` has made a job there."""

    KIND: ClassVar = "member"

    @staticmethod
    def partition(room: str) -> str:
        return f"room:{room}"

    @property
    def lasting(self) -> bool:
        return True


class Revival(Record):
    """Filed under a shared room: someone wrote there after members had found it unreachable."""

    KIND: ClassVar = "revival"

    id: str = ""
    at: Instant

    @property
    def lasting(self) -> bool:
        return True
