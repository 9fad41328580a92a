"""Defaults for a channel's optional methods: no cost, no warning and nothing to look up."""

from collections.abc import Sequence
from datetime import datetime

from tickler.channels.errors import TemplateRefused
from tickler.domain.address import Address, Target
from tickler.domain.content import Content, Parcel, Part


class ChannelDefaults:
    def reroute(self, content: Content, target: Target) -> Parcel:
        raise TemplateRefused("the WhatsApp template was refused, and no SMS sender is set up")

    def probe(self) -> None:
        pass

    def warm_up(self) -> None:
        pass

    def find_sent(self, target: Target, part: Part, since: datetime) -> Sequence[str] | None:
        return None

    def cost(self, part: Part) -> int:
        return 0

    def warning(self) -> str | None:
        return None

    def join_link(self, code: str) -> str | None:
        return None

    def zone_of(self, address: Address) -> str | None:
        return None

    def name_of(self, address: Address) -> str | None:
        return None
