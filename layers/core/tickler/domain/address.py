"""Who someone is, and where a message goes."""

import re
from typing import Self

from tickler.domain.value import Value

PHONE_CHANNELS = ("sms", "whatsapp")
_PHONE = re.compile(r"\+[1-9][0-9]{6,14}")
_PHONE_PUNCTUATION = re.compile(r"\(0\)|[\s().\-\u2010-\u2015\u202a-\u202e]")
_ID_PATTERNS = {
    "sms": _PHONE,
    # Someone with a WhatsApp username may have an id in place of a number.
    "whatsapp": re.compile(rf"{_PHONE.pattern}|[A-Z]{{2}}\.[A-Za-z0-9.]{{1,140}}"),
    "slack": re.compile(r"[A-Z0-9]{1,32}/[A-Z0-9]{1,32}"),
    "telegram": re.compile(r"[0-9]{1,20}"),
    "console": re.compile(r"[^\s#|]{1,64}"),
}
# WhatsApp may give a mobile number with a digit more or less than SMS has for it: the prefix, that
# digit, and the rest. In Brazil, eight digits that start below 6 are somebody else's landline.
_TWO_FORMS = (
    (r"\+52", "1", r"[2-9][0-9]{9}"),
    (r"\+54", "9", r"[1-3][0-9]{9}"),
    (r"\+55[1-9]{2}", "9", r"[6-9][0-9]{7}"),
)


class AddressError(ValueError):
    pass


class Target(Value):
    """A conversation: a person's private chat on one channel, or a room that several share."""

    channel: str
    chat: str
    """An address's id if private. If shared, Slack's `TEAM/CHANNEL` or Telegram's group id."""
    shared: bool = False
    thread: str | None = None

    @property
    def transcript(self) -> str:
        """The key of its chat history. SMS and WhatsApp share one, as WhatsApp may fall back."""
        return f"sms:{self.chat}" if self.channel in PHONE_CHANNELS else str(self)

    @property
    def forms(self) -> list[Self]:
        """Itself and, if its phone number has another form, the same chat under that."""
        return [self.model_copy(update={"chat": chat}) for chat in _forms(self.channel, self.chat)]

    def __str__(self) -> str:
        """The conversation's id, without the thread."""
        return f"{self.channel}:{self.chat}"


class Address(Value):
    """A person on one channel, such as `sms:+14155550100`."""

    channel: str
    id: str

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read an address as people type it. A bare phone number means SMS."""
        channel, colon, identity = text.strip().partition(":")
        if not colon:
            channel, identity = "sms", channel
        channel, identity = channel.strip().lower(), identity.strip()
        if channel in PHONE_CHANNELS and not identity[:1].isalpha():
            identity = _PHONE_PUNCTUATION.sub("", identity)
        if channel not in _ID_PATTERNS or not _ID_PATTERNS[channel].fullmatch(identity):
            raise AddressError(
                f"{text.strip()[:80]!r} is not an address. Write sms:+14155550100, "
                "whatsapp:+14155550100, slack:TEAM/USER, telegram:USER_ID or console:NAME."
            )
        return cls(channel=channel, id=identity)

    @property
    def phone(self) -> str | None:
        return self.id if self.channel in PHONE_CHANNELS and self.id.startswith("+") else None

    @property
    def user_id(self) -> str:
        """The id of a newcomer's record. A phone number has the same one on SMS and WhatsApp."""
        return f"sms:{self.phone}" if self.phone else str(self)

    @property
    def user_ids(self) -> list[str]:
        """`user_id`, then that of the number's other form, under which they may be stored."""
        return [self.user_id, *(f"sms:{other}" for other in _forms(self.channel, self.id)[1:])]

    @property
    def private_chat(self) -> Target:
        return Target(channel=self.channel, chat=self.id)

    def __str__(self) -> str:
        return f"{self.channel}:{self.id}"


def _forms(channel: str, number: str) -> list[str]:
    for prefix, digit, rest in _TWO_FORMS if channel in PHONE_CHANNELS else ():
        if parts := re.fullmatch(f"({prefix})({digit}?)({rest})", number):
            return [number, parts[1] + ("" if parts[2] else digit) + parts[3]]
    return [number]
