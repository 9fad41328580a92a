"""Reads Telegram's updates, which are the same by webhook and by polling."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated

from pydantic import ConfigDict, Field, JsonValue

from tickler.channels.events import Event, Received, RoomMoved
from tickler.channels.telegram import rich
from tickler.domain.address import Address, Target
from tickler.domain.members import Member, Quoted, References
from tickler.domain.value import Value, well_formed

KINDS = ("message", "callback_query")

# The fields of service messages, which bear a person's name though the person wrote nothing.
_SERVICE = re.compile(
    r"(new|left|delete)_chat_.+|(group|supergroup|channel)_chat_created|(users?|chat)_shared"
    r"|(chat_owner|checklist_tasks|community_chat|(general_)?forum_topic|poll_option|video_chat)_.+"
    r"|suggested_post_(?!info).+|(unique_)?gift.*|giveaway_(created|completed)|.+_(changed|payment)"
    r"|boost_added|chat_background_set|connected_website|managed_bot_created|migrate_to_chat_id"
    r"|passport_data|pinned_message|proximity_alert_triggered|web_app_data|write_access_allowed"
)
_COMMAND = re.compile(r"/(\w+)(?:@(\w+))?(?=\s|$)")


class _TelegramUser(Value):
    id: int
    is_bot: bool = False
    first_name: str = ""
    last_name: str = ""
    username: str | None = None

    @property
    def member(self) -> Member:
        return Member.named(_person(self), f"{self.first_name} {self.last_name}", self.username)


class _Entity(Value):
    """A marked stretch of text, in UTF-16 units. A `text_mention` has a user."""

    offset: int
    length: int
    user: _TelegramUser | None = None


class _Excerpt(Value):
    text: str = ""


class _Chat(Value):
    id: int
    type: str


class _Quoted(Value):
    message_id: int
    author: _TelegramUser | None = Field(None, alias="from")
    text: str = ""
    caption: str = ""
    rich_message: JsonValue = None

    @property
    def words(self) -> str:
        return self.text or rich.text_of(self.rich_message) or self.caption


class _IncomingMessage(_Quoted):
    model_config = ConfigDict(extra="allow")

    chat: _Chat
    date: Annotated[int, Field(ge=0, lt=10**10)]
    entities: tuple[_Entity, ...] = ()
    quote: _Excerpt | None = None
    is_topic_message: bool = False
    message_thread_id: int | None = None
    reply_to_message: _Quoted | None = None
    migrate_from_chat_id: int | None = None

    @property
    def is_service(self) -> bool:
        return not self.text and any(map(_SERVICE.fullmatch, self.model_extra or ()))

    @property
    def has_media(self) -> bool:
        """Whether it holds anything but text, of a known kind or not."""
        is_text = self.text or rich.text_of(self.rich_message)
        return not is_text or rich.has_media(self.rich_message)

    @property
    def topic(self) -> int | None:
        return self.message_thread_id if self.is_topic_message else None

    @property
    def replied_to(self) -> _Quoted | None:
        quoted = self.reply_to_message
        # Each message in a topic is given as a reply to the topic's start, which is no quote.
        return None if quoted is None or quoted.message_id == self.topic else quoted

    def quoted_id(self, bot_id: str) -> str | None:
        """Of the bot's message that this replies to, if it does."""
        if (quoted := self.replied_to) is None:
            return None
        return str(quoted.message_id) if quoted.author and str(quoted.author.id) == bot_id else None

    @property
    def target(self) -> Target:
        return Target(
            channel="telegram",
            chat=str(self.chat.id),
            shared=self.chat.type != "private",
            thread=str(self.topic) if self.topic else None,
        )


class _CallbackQuery(Value):
    id: str
    author: _TelegramUser = Field(alias="from")
    message: _IncomingMessage | None = None
    data: str = ""


class Update(Value):
    update_id: int
    message: _IncomingMessage | None = None
    callback_query: _CallbackQuery | None = None


@dataclass(frozen=True)
class Bot:
    id: str
    username: str | None
    """If it is not known, any bot's name is taken for ours. By default Telegram passes on only
    the commands that are meant for us."""

    @property
    def name_pattern(self) -> str:
        return f"(?i:{re.escape(self.username)})" if self.username else r"(?i:\w{1,32}bot)"


def events_in(update: Update, bot: Bot) -> list[Event]:
    """Empty for what is neither a person addressing the bot nor a group's move."""
    event_id = str(update.update_id)
    if (press := update.callback_query) and press.message and press.data:
        sender, target = _person(press.author), press.message.target
        message_id = str(press.message.message_id)
        return [Received(event_id, sender, target, press.data, message_id, pressed=True)]
    message = update.message
    if message and message.migrate_from_chat_id:
        former = message.target.model_copy(update={"chat": str(message.migrate_from_chat_id)})
        return [RoomMoved(former, message.target)]
    if not message or not message.author or message.author.is_bot or message.is_service:
        return []
    text = _words_for(bot, message)
    if text is None:
        return []
    event = Received(
        id=event_id,
        sender=_person(message.author),
        target=message.target,
        text=text,
        quoted_id=message.quoted_id(bot.id),
        has_media=message.has_media,
        sent_at=datetime.fromtimestamp(message.date, UTC),
        references=_references(message, bot),
    )
    return [event]


def _references(message: _IncomingMessage, bot: Bot) -> References:
    replied_to = None if message.quoted_id(bot.id) else message.replied_to
    quoted = _quoted(message, replied_to) if replied_to else None
    if not message.target.shared:
        return References(quoted=quoted)
    people = [*(each.user for each in message.entities), replied_to.author if replied_to else None]
    return References(
        author=message.author.member if message.author else None,
        mentions=tuple(each.member for each in people if each and not each.is_bot),
        quoted=quoted,
    )


def _quoted(message: _IncomingMessage, replied_to: _Quoted) -> Quoted | None:
    """The part that the sender picked out, or else all of it. Only a supergroup has links."""
    text = well_formed(message.quote.text if message.quote else replied_to.words)
    group = str(message.chat.id).removeprefix("-100")
    link = (
        f"https://t.me/c/{group}/{replied_to.message_id}"
        if message.chat.type == "supergroup"
        else ""
    )
    return Quoted(text=text, link=link) if text or link else None


def _with_handles(message: _IncomingMessage) -> str:
    """Its words, with an @ and a handle for each person who was picked from the list by name."""
    units = message.words.encode("utf-16-le", "surrogatepass")
    for entity in sorted(message.entities, key=lambda each: -each.offset):
        if entity.user and message.target.shared:
            handle = f"@{entity.user.member.handle}".encode("utf-16-le", "replace")
            units = (
                units[: 2 * entity.offset] + handle + units[2 * (entity.offset + entity.length) :]
            )
    return units.decode("utf-16-le", "surrogatepass")


def _words_for(bot: Bot, message: _IncomingMessage) -> str | None:
    """The text without the bot's name or a command's slash. None if it is meant for others."""
    text = _with_handles(message).strip()
    if command := _COMMAND.match(text):
        word, addressee = command.groups()
        if addressee and not re.fullmatch(bot.name_pattern, addressee):
            return None
        rest = text[command.end() :]
        if word.lower() != "start":
            return word + rest
        # A link of the form t.me/BOT?start=CODE arrives as "/start CODE".
        return f"join {rest.strip()}" if rest and not message.target.shared else "help"
    text, mentions = re.subn(rf"(?<![\w/])@{bot.name_pattern}\b[:,]? ?", "", text)
    is_for_bot = mentions or message.quoted_id(bot.id) or not message.target.shared
    return text.strip() if is_for_bot else None


def _person(user: _TelegramUser) -> Address:
    return Address(channel="telegram", id=str(user.id))
