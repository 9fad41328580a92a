"""A send that may or may not have gone through: ask the provider, or else warn the person."""

from datetime import timedelta
from typing import NamedTuple

from tickler.channels.channel import Channel
from tickler.domain.content import Parcel, Part
from tickler.domain.outgoing import Outgoing
from tickler.storage.store import UnitOfWork
from tickler.wording.deliveries import REPEAT_WARNING

_MESSAGES_COMPARED = 100
# The provider may have taken another message this long after its attempt was committed.
_SLOWEST_SEND = timedelta(minutes=2)


class Found(NamedTuple):
    attempt: int
    provider_id: str | None
    """None if the provider lists no such message."""


def look_up(unit: UnitOfWork, message: Outgoing, channel: Channel) -> Found | None:
    """Ask the provider about the latest attempt in doubt. None if that settles nothing.

    Another message with the same text must not be mistaken for it.
    """
    doubts, parcel = message.doubts(), message.parcel
    if not doubts or not parcel or doubts[-1].part >= len(parcel.parts):
        return None
    doubt = doubts[-1]
    number = next(n for n, attempt in enumerate(message.attempts) if attempt is doubt)
    part = parcel.parts[doubt.part]
    found = channel.find_sent(parcel.target, part, doubt.at)
    if not found:
        # A later attempt may have been worded differently, and then it is its text that was sought.
        return Found(number, None) if found is not None and doubt is message.attempts[-1] else None
    chat = Outgoing.chat_prefix(message.target)
    recent = unit.find(Outgoing, message.owner, chat, newest_first=True, limit=_MESSAGES_COMPARED)
    alike = (
        other
        for other in recent
        if other is not message
        and (other.content == message.content or (other.parcel and part in other.parcel.parts))
    )
    since = doubt.at - _SLOWEST_SEND
    if any(each.in_doubt and each.at >= since for other in alike for each in other.attempts):
        return None
    known = {attempt.provider_id for each in recent for attempt in each.attempts}
    return next((Found(number, each) for each in found if each not in known), None)


def mark_repeat(message: Outgoing, parcel: Parcel) -> None:
    """Put a warning before a part that is in doubt. One in the middle has no room of its own."""
    doubts = message.doubts()
    if not doubts:
        return
    at = doubts[0].part
    if any(part.warns_of_repeat for part in parcel.parts[max(0, at - 1) : at + 1]):
        return
    # Where only a template may be sent, free text would be refused and end the whole message.
    warning = Part(text=REPEAT_WARNING, template=parcel.parts[at].template, warns_of_repeat=True)
    parts = (*parcel.parts[:at], warning, *parcel.parts[at:])
    message.parcel = parcel.model_copy(update={"parts": parts})
    for attempt in message.attempts:
        attempt.part += attempt.part >= at
