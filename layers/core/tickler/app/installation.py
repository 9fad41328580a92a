"""What this installation can do, as actions need to know it."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING

from tickler.channels.channel import Channel
from tickler.channels.errors import WindowClosed
from tickler.clock import Clock
from tickler.domain.address import Address, AddressError, Target
from tickler.domain.content import Block, Content
from tickler.domain.members import Member
from tickler.domain.user import User
from tickler.settings import Settings, SettingsError

if TYPE_CHECKING:
    from tickler.domain.job import Job
    from tickler.integrations.sources import Sources

_WARNING_TIME = timedelta(seconds=5)


class ConfiguredInstallation:
    def __init__(
        self,
        settings: Settings,
        channels: Callable[[], Mapping[str, Channel]],
        sources: Callable[[], "Sources"],
        clock: Clock,
    ) -> None:
        self.has_model = settings.anthropic_api_key is not None
        self.min_task_gap = timedelta(minutes=settings.tickler_min_task_minutes)
        self.daily_segments = settings.tickler_daily_segments
        self.public_url = settings.tickler_public_url
        self.admits_contacts = settings.tickler_admit_contacts
        self._model = settings.tickler_model
        self._default_zone = settings.tickler_timezone
        self._settings = settings
        self._channels = channels
        self._sources = sources
        self._clock = clock

    def newcomer(self, address: Address) -> User:
        channel = self._channels().get(address.channel)
        known = channel.zone_of(address) if channel else None
        zone = known or self._default_zone or _guess_zone(address)
        return User(owner=address.user_id, address=address, timezone=zone, zone_is_guess=not known)

    def member(self, address: Address) -> Member:
        channel = self._channels().get(address.channel)
        return Member.named(address, (channel.name_of(address) if channel else None) or "")

    def allows(self, address: Address) -> bool:
        names = (*address.user_ids, address.user_id.partition("/")[0])
        return not allowed_senders(self._settings).isdisjoint(names)

    def warnings(self, user: User, job: "Job") -> Sequence[str]:
        channel = self._channels().get(job.target.channel)
        warnings = [warning] if channel and (warning := channel.warning()) else []
        if job.kind == "task":
            from tickler.assistant.assistant import scope_for
            from tickler.assistant.sources import missing_for

            scope = scope_for(
                user,
                job.requester,
                job.target,
                self._clock.now(),
                may_share=job.may_share,
                time_left=lambda: _WARNING_TIME,
            )
            warnings += missing_for(job.prompt, self._sources(), scope)
        return warnings

    def typical_run_cost(self) -> int:
        from tickler.agent import prices
        from tickler.assistant.task import TYPICAL_USAGE

        return prices.cost(self._model, TYPICAL_USAGE, self._clock.now())

    def paid_segments(self, content: Content, target: Target) -> int:
        channels = self._channels()
        if target.channel not in channels:
            return 0
        # After a long silence WhatsApp may fall back to SMS, which is the dearer way.
        try:
            parcel = channels[target.channel].prepare(content, target, None)
        except WindowClosed:
            parcel = channels[target.channel].prepare(content, target, timedelta(0))
        cost = channels[parcel.target.channel].cost
        # The shortest text is one segment, at whatever price this kind of part has.
        return sum(
            cost(part) // cost(part.model_copy(update={"text": "."}))
            for part in parcel.parts
            if cost(part)
        )

    def always_reaches(self, target: Target) -> bool:
        if channel := self._channels().get(target.channel):
            try:
                channel.prepare(Content(blocks=(Block(text="."),)), target, None)
            except WindowClosed:
                return False
        return True

    def join_links(self, code: str) -> Sequence[str]:
        return [link for each in self._channels().values() if (link := each.join_link(code))]

    def reads_private_data(self, prompt: str) -> bool:
        from tickler.assistant.sources import needs_private

        return needs_private(prompt)


def allowed_senders(settings: Settings) -> frozenset[str]:
    """User ids, and `slack:TEAM` for a whole workspace."""

    def read(entry: str) -> str:
        if workspace := re.fullmatch(r"(?i:slack):\s*([A-Z0-9]+)", entry):
            return f"slack:{workspace[1]}"
        return Address.parse(entry).user_id

    try:
        return frozenset(map(read, settings.tickler_allow))
    except AddressError as error:
        raise SettingsError(f"TICKLER_ALLOW: {error}") from None


def machine_zone() -> str:
    import tzlocal

    try:
        return tzlocal.get_localzone().key or "UTC"
    except (LookupError, ValueError):
        return "UTC"


def _guess_zone(address: Address) -> str:
    from tickler.recurrence.zones import zone_of_phone

    zone = zone_of_phone(address.phone) if address.phone else None
    return zone.key if zone else machine_zone()
