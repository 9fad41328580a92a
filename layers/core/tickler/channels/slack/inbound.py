"""Reads Slack's payloads, which are the same by webhook and by Socket Mode."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import Field

from tickler.channels.events import Received
from tickler.channels.payload import read
from tickler.channels.slack.mrkdwn import as_typed
from tickler.domain.address import Address, Target
from tickler.domain.members import Member, Quoted, References
from tickler.domain.value import Value

_Id = Annotated[str, Field(pattern=r"^[A-Z0-9]{1,32}$")]
_MessageTs = Annotated[str, Field(pattern=r"^[0-9]{1,10}\.[0-9]{1,9}$")]

_PEOPLES_SUBTYPES = (None, "file_share", "thread_broadcast")
_SLACKBOT = "USLACKBOT"
_THUMBS_UP = ("+1", "thumbsup")
_MENTION = re.compile(r"<@([A-Z0-9]{1,32})(?:\|([^<>]*))?>")
_CODE_POINT = re.compile(r"[0-9a-f]{2,5}")


class Envelope(Value):
    type: str
    challenge: str = ""


class _Authorization(Value):
    user_id: str
    is_bot: bool = True


class _Callback(Value):
    team_id: _Id
    event_id: str
    event: dict[str, Any]
    authorizations: tuple[_Authorization, ...] = ()


class _RichTextNode(Value):
    """A block or a part of one. Only here does Slack give the character for an emoji's name."""

    name: str = ""
    unicode: str = ""
    elements: tuple["_RichTextNode", ...] = ()


class _MessageEvent(Value):
    type: str
    user: _Id
    channel: _Id
    ts: _MessageTs
    thread_ts: _MessageTs | None = None
    parent_user_id: str | None = None
    text: str = ""
    user_team: _Id | None = None
    team: _Id | None = None
    files: tuple[object, ...] = ()
    blocks: tuple[_RichTextNode, ...] = ()


class _ReactedMessage(Value):
    channel: str = ""
    ts: str = ""


class _Reaction(Value):
    user: _Id
    reaction: str
    item: _ReactedMessage
    item_user: str | None = None


class _Entity(Value):
    id: _Id
    team_id: _Id | None = None


class _PressedMessage(Value):
    ts: _MessageTs
    thread_ts: _MessageTs | None = None


class _PressedButton(Value):
    action_ts: str
    value: str = ""


class _BlockActions(Value):
    team: _Entity
    user: _Entity
    channel: _Entity | None = None
    message: _PressedMessage | None = None
    actions: tuple[_PressedButton, ...]


def events_in(payload: object) -> list[Received]:
    """Empty for what is not a person addressing the bot. Raises `Malformed`."""
    match read(Envelope, payload).type:
        case "event_callback":
            return list(_from_callback(read(_Callback, payload)))
        case "block_actions":
            return list(_from_press(read(_BlockActions, payload)))
    return []


def _from_callback(callback: _Callback) -> Iterator[Received]:
    event = callback.event
    bot = next((grant.user_id for grant in callback.authorizations if grant.is_bot), None)
    is_from_bot = event.get("bot_id") or event.get("user") in (bot, _SLACKBOT)
    if is_from_bot or event.get("subtype") not in _PEOPLES_SUBTYPES:
        return
    is_private = str(event.get("channel")).startswith("D") or event.get("channel_type") == "im"
    # Editing a mention sends it again, under a new event id.
    if event.get("type") == ("message" if is_private else "app_mention") and "edited" not in event:
        yield _from_message(read(_MessageEvent, event), callback, bot, is_private)
    elif event.get("type") == "reaction_added":
        yield from _from_reaction(read(_Reaction, event), callback)


def _from_message(
    message: _MessageEvent, callback: _Callback, bot: str | None, is_private: bool
) -> Received:
    # In a channel shared with another company, the sender's team is not the app's.
    sender = _person(message.user_team or message.team or callback.team_id, message.user)
    if is_private:
        target = Target(channel="slack", chat=sender.id, thread=message.thread_ts)
    else:
        target = _room(callback.team_id, message.channel, message.thread_ts or message.ts)
    text = message.text
    if bot or not is_private:
        mentioned = re.escape(bot) if bot else r"\w+"
        text = re.sub(rf"<@{mentioned}(?:\|[^<>]*)?>[:,]?[ \xa0]?", "", text, count=0 if bot else 1)
    under_ours = message.thread_ts != message.ts and message.parent_user_id in (None, bot)
    return Received(
        id=callback.event_id,
        sender=sender,
        target=target,
        text=as_typed(text, dict(_emoji(message.blocks))).strip(),
        quoted_id=message.thread_ts if under_ours else None,
        has_media=bool(message.files),
        sent_at=datetime.fromtimestamp(float(message.ts), UTC),
        references=References(
            mentions=() if is_private else _mentions(text, callback.team_id),
            quoted=_thread_start(message, bot),
        ),
    )


def _mentions(markup: str, team: str) -> tuple[Member, ...]:
    found = dict(_MENTION.findall(markup))
    return tuple(
        Member(address=_person(team, user), handle=label or user) for user, label in found.items()
    )


def _thread_start(message: _MessageEvent, bot: str | None) -> Quoted | None:
    """Only a link, which Slack opens for none but those who may read the message."""
    if message.thread_ts in (None, message.ts) or (bot and message.parent_user_id == bot):
        return None
    stamp = str(message.thread_ts).replace(".", "")
    return Quoted(link=f"https://slack.com/archives/{message.channel}/p{stamp}")


def _from_reaction(reaction: _Reaction, callback: _Callback) -> Iterator[Received]:
    # A DM holds only this person's messages and the bot's.
    is_to_bot = reaction.item.channel.startswith("D") and reaction.item_user != reaction.user
    if is_to_bot and reaction.reaction.partition("::")[0] in _THUMBS_UP:
        sender = _person(callback.team_id, reaction.user)
        yield Received(callback.event_id, sender, sender.private_chat, "👍", reaction.item.ts)


def _from_press(press: _BlockActions) -> Iterator[Received]:
    if not press.channel or not press.message:
        return
    sender = _person(press.user.team_id or press.team.id, press.user.id)
    pressed = press.message
    if press.channel.id.startswith("D"):
        target = Target(channel="slack", chat=sender.id, thread=pressed.thread_ts)
    else:
        target = _room(press.team.id, press.channel.id, pressed.thread_ts or pressed.ts)
    for action in press.actions:
        if action.value:
            press_id = f"press-{action.action_ts}"
            yield Received(press_id, sender, target, action.value, pressed.ts, pressed=True)


def _person(team: str, user: str) -> Address:
    return Address(channel="slack", id=f"{team}/{user}")


def _room(team: str, channel: str, thread: str) -> Target:
    return Target(channel="slack", chat=f"{team}/{channel}", shared=True, thread=thread)


def _emoji(elements: Iterable[_RichTextNode]) -> Iterator[tuple[str, str]]:
    for element in elements:
        if points := _CODE_POINT.findall(element.unicode):
            yield element.name, "".join(chr(int(point, 16)) for point in points)
        yield from _emoji(element.elements)
