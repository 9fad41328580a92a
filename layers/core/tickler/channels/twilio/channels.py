"""The SMS and WhatsApp channels."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from tickler.channels.channel import Finding
from tickler.channels.defaults import ChannelDefaults
from tickler.channels.errors import Misconfigured, SendError, WindowClosed
from tickler.channels.events import WebhookRequest, WebhookResult
from tickler.channels.markup import CHAT_TAGS, Dialect, compose
from tickler.channels.twilio import gsm
from tickler.channels.twilio.account import TwilioAccount
from tickler.domain.address import Address, AddressError, Target
from tickler.domain.content import Block, Content, Parcel, Part

# WhatsApp allows 24 hours. The rest is for retries and for Twilio's queue.
FREE_TEXT_WINDOW = timedelta(hours=23, minutes=45)

# In millionths of a dollar: estimates for the United States, with carrier and Meta fees.
_SEGMENT_PRICE = 12_000
_FREE_TEXT_PRICE = 5_000
_TEMPLATE_PRICE = 9_000

# One emoji would turn the whole text into UCS-2, and double its segments.
_SMS = Dialect(
    limit=1600, tags={"strike": ("~", "~")}, simplify=gsm.simplify, receipt_mark="[Saved] "
)
_WHATSAPP = Dialect(limit=1600, tags=CHAT_TAGS)
# A template and its value share 1,024 characters. This leaves 300 for the template's own words.
_TEMPLATE_VALUE = replace(_WHATSAPP, limit=720)
_SPACES_ALLOWED_IN_TEMPLATES = re.compile(r" {1,4}")
_MESSAGING_SERVICE = re.compile(r"MG[0-9a-fA-F]+")


class _TwilioChannel(ChannelDefaults):
    name: str
    _setting: str
    _prefix = ""

    def __init__(self, *, account: TwilioAccount, sender: str | None) -> None:
        self.sender = _normalise_sender(sender or "") or None
        self._account = account
        if self.sender:
            account.receive_on(self.name)

    def send(self, target: Target, part: Part, *, reference: str, valid_for: timedelta) -> str:
        sender = self._required_sender()
        fields = {"to": self._prefix + target.chat, **self._text_fields(part)}
        if _MESSAGING_SERVICE.fullmatch(sender):
            fields["messaging_service_sid"] = sender
        else:
            fields["from_"] = self._prefix + sender
        return self._account.send(fields, reference, valid_for)

    def probe(self) -> None:
        self._required_sender()
        self._account.probe()

    def warm_up(self) -> None:
        if self.sender:
            self._account.client()

    def find_sent(self, target: Target, part: Part, since: datetime) -> Sequence[str] | None:
        text = part.text.strip()
        try:
            return [
                sid
                for sid, body in self._account.sent_since(self._prefix + target.chat, since)
                if (text in body if part.template else text == body.strip())
            ]
        except (SendError, LookupError, TypeError, ValueError):
            return None

    def webhooks(self) -> Mapping[str, Callable[[WebhookRequest], WebhookResult]]:
        return self._account.webhooks()

    def check(self) -> Sequence[Finding]:
        """With no sender the channel is not in use: an account may serve only the other one."""
        if self.sender is None:
            return []
        login, address = self._account.check_credentials(), self._account.check_public_url()
        return [login, address, self._check_sender(self.sender)] if login.ok else [login, address]

    def join_link(self, code: str) -> str | None:
        number = (self.sender or "").removeprefix("whatsapp:")
        if not number.startswith("+"):
            return None  # A messaging service has many numbers.
        if self.name == "whatsapp":
            return f"https://wa.me/{number[1:]}?text=join%20{code}"
        # iOS wants "&" before the body and Android "?". Both take the two together.
        return f"sms:{number}?&body=join%20{code}"

    def _required_sender(self) -> str:
        if self.sender is None:
            raise Misconfigured(f"{self._setting} is not set")
        return self.sender

    def _text_fields(self, part: Part) -> dict[str, object]:
        raise NotImplementedError

    def _check_sender(self, sender: str) -> Finding:
        raise NotImplementedError


class SmsChannel(_TwilioChannel):
    name = "sms"
    _setting = "TWILIO_SMS_FROM"

    def prepare(self, content: Content, target: Target, silence: timedelta | None) -> Parcel:
        return Parcel(target=target, parts=compose(content, _SMS))

    def cost(self, part: Part) -> int:
        return gsm.segments(part.text) * _SEGMENT_PRICE

    def warning(self) -> str | None:
        return None if self.sender else "No SMS sender is set up here, so this cannot reach you."

    def _text_fields(self, part: Part) -> dict[str, object]:
        # A Messaging Service may have smart encoding on, which would alter verbatim text.
        return {"body": part.text, "smart_encoded": False}

    def _check_sender(self, sender: str) -> Finding:
        if sender.startswith("+"):
            return self._account.check_number(sender)
        if _MESSAGING_SERVICE.fullmatch(sender) or re.fullmatch(r"[0-9]{5,6}", sender):
            return Finding(True, f"SMS is sent through {sender}, which was not looked up.")
        return Finding(False, "Write TWILIO_SMS_FROM as +14155550100, or as a sid starting MG.")


class WhatsAppChannel(_TwilioChannel):
    name = "whatsapp"
    _setting = "TWILIO_WHATSAPP_FROM"
    _prefix = "whatsapp:"

    def __init__(
        self,
        *,
        account: TwilioAccount,
        sender: str | None,
        template_sid: str | None = None,
        sms: SmsChannel | None = None,
    ) -> None:
        super().__init__(account=account, sender=sender)
        self._template_sid = (template_sid or "").strip()
        self._sms = sms if sms and sms.sender else None

    def prepare(self, content: Content, target: Target, silence: timedelta | None) -> Parcel:
        if silence is not None and silence < FREE_TEXT_WINDOW:
            return Parcel(target=target, parts=compose(content, _WHATSAPP))
        if self._template_sid:
            return _as_template(content, target)
        if by_sms := self._by_sms(content, target):
            return by_sms
        raise WindowClosed("WhatsApp allows free text for only 24 hours after a message")

    def reroute(self, content: Content, target: Target) -> Parcel:
        return self._by_sms(content, target) or super().reroute(content, target)

    def _by_sms(self, content: Content, target: Target) -> Parcel | None:
        if not (self._sms and target.chat.startswith("+")):
            return None
        return self._sms.prepare(content, Target(channel=self._sms.name, chat=target.chat), None)

    def cost(self, part: Part) -> int:
        return _TEMPLATE_PRICE if part.template else _FREE_TEXT_PRICE

    def warning(self) -> str | None:
        if self.sender is None:
            return "No WhatsApp sender is set up here, so this cannot reach you."
        if self._template_sid or self._sms:
            return None
        return "WhatsApp lets me send this only if you have written to me in the 24 hours before."

    def _text_fields(self, part: Part) -> dict[str, object]:
        if not part.template:
            return {"body": part.text}
        if not self._template_sid:
            raise Misconfigured("TWILIO_WHATSAPP_TEMPLATE is not set")
        variables = json.dumps({"1": part.text})
        return {"content_sid": self._template_sid, "content_variables": variables}

    def _check_sender(self, sender: str) -> Finding:
        if not sender.startswith("+") and not _MESSAGING_SERVICE.fullmatch(sender):
            return Finding(False, "Write TWILIO_WHATSAPP_FROM as +14155550100, or as an MG sid.")
        silent = "After 24 hours of someone's silence, WhatsApp messages"
        if self._template_sid.startswith("HX"):
            return Finding(True, f"{silent} use {self._template_sid}, which Meta must approve.")
        if self._template_sid:
            return Finding(False, "Set TWILIO_WHATSAPP_TEMPLATE to a content sid, starting HX.")
        if self._sms:
            return Finding(True, f"{silent} go by SMS.")
        return Finding(False, f"{silent} fail. Set TWILIO_WHATSAPP_TEMPLATE or TWILIO_SMS_FROM.")


def _as_template(content: Content, target: Target) -> Parcel:
    text = " ".join(part.text for part in compose(content, _WHATSAPP))
    line = re.sub(r"\s+", _template_space, text.strip())
    parts = compose(Content(blocks=(Block(text=line, style="verbatim"),)), _TEMPLATE_VALUE)
    is_cut = len(parts) > 1
    # Only a person's own line breaks are worth a second message.
    own_texts = (block.text for block in content.blocks if block.style == "verbatim")
    return Parcel(
        target=target,
        parts=tuple(Part(text=first.text + "…" * is_cut, template=True) for first in parts[:1]),
        abridged=is_cut or any(len(own.strip().splitlines()) > 1 for own in own_texts),
    )


def _template_space(gap: re.Match[str]) -> str:
    return gap[0] if _SPACES_ALLOWED_IN_TEMPLATES.fullmatch(gap[0]) else " "


def _normalise_sender(sender: str) -> str:
    """A number as people paste it, with or without its channel. Anything else is left as it is."""
    try:
        return Address.parse(sender).id
    except AddressError:
        return sender.strip().removeprefix("whatsapp:")
