"""Verifies and reads Twilio's two webhooks, each of which serves SMS and WhatsApp."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from tickler.channels.events import (
    BadSignature,
    ConsentChanged,
    Event,
    Malformed,
    Received,
    StatusReport,
    WebhookRequest,
    WebhookResult,
)
from tickler.channels.twilio.codes import error_for_code
from tickler.domain.address import PHONE_CHANNELS, Address, AddressError
from tickler.logs import log

INBOUND_PATH = "/twilio/inbound"
STATUS_PATH = "/twilio/status"
REFERENCE = "ref"

_STOP_WORDS = {"STOP", "STOPALL", "UNSUBSCRIBE", "REVOKE", "OPTOUT"}
# These may mean only one reminder, so they count just where the carrier acts on them and says so.
_CARRIER_STOP_WORDS = {"CANCEL", "END", "QUIT"}
_START_WORDS = {"START", "UNSTOP"}
_TAKEN = {"accepted", "scheduled", "queued", "sending", "sent", "partially_delivered"}
_DELIVERED = {"delivered", "read"}
FAILED_STATUSES = {"undelivered", "failed", "canceled"}


@dataclass(frozen=True)
class TwilioWebhooks:
    auth_token: str = field(repr=False)
    signing_key: str | None = field(repr=False)
    channels: set[str] = field(default_factory=set)
    """The channels that have a sender. A text on any other could never be answered."""

    def inbound(self, request: WebhookRequest) -> WebhookResult:
        form = self._verified_form(request)
        if not form.get("MessageSid") or not form.get("From"):
            raise Malformed("MessageSid and From are required")
        sender = _sender(form["From"])
        events = [_event(form, sender)] if sender else []
        if sender and sender.channel not in self.channels and isinstance(events[0], Received):
            log.warning("channel_not_set_up", extra={"channel": sender.channel})
            events = []
        return WebhookResult(events, "<Response/>", "text/xml")

    def status(self, request: WebhookRequest) -> WebhookResult:
        form = self._verified_form(request)
        sid, status = form.get("MessageSid"), form.get("MessageStatus")
        if not sid or not status:
            raise Malformed("MessageSid and MessageStatus are required")
        reference = dict(parse_qsl(urlsplit(request.url).query)).get(REFERENCE)
        if not reference or status not in _TAKEN | _DELIVERED | FAILED_STATUSES:
            return WebhookResult()
        error = error_for_code(form.get("ErrorCode", "")) if status in FAILED_STATUSES else None
        return WebhookResult([StatusReport(reference, sid, status in _DELIVERED, error)])

    def _verified_form(self, request: WebhookRequest) -> dict[str, str]:
        from twilio.request_validator import RequestValidator, get_signature_algorithm

        settings = request.headers.get("x-twilio-webhooks-signature-settings")
        secret = self.signing_key if settings else self.auth_token
        signature = request.headers.get("x-twilio-signature")
        if not secret or not signature:
            raise BadSignature
        # Twilio signs empty fields too, and a photo arrives with an empty Body.
        form = dict(parse_qsl(request.body.decode(errors="replace"), keep_blank_values=True))
        algorithm = get_signature_algorithm(settings)
        try:
            is_signed = RequestValidator(secret).validate(request.url, form, signature, algorithm)
        except ValueError:  # The URL's host or port cannot be read.
            is_signed = False
        if not is_signed:
            raise BadSignature
        return form


def _sender(text: str) -> Address | None:
    """None for what cannot be answered, such as a short code or a company's name."""
    try:
        sender = Address.parse(text)
    except AddressError:
        return None
    return sender if sender.channel in PHONE_CHANNELS else None


def _event(form: Mapping[str, str], sender: Address) -> Event:
    sid, text = form["MessageSid"], form.get("Body", "")
    word = text.strip().rstrip(".!").upper()
    opt_out_type = form.get("OptOutType", "").upper()
    carrier_stops = sender.channel == "sms" and text.strip().upper() in _CARRIER_STOP_WORDS
    if word in _STOP_WORDS or carrier_stops or opt_out_type == "STOP":
        return ConsentChanged(sid, sender, opted_out=True)
    # Twilio counts YES as START, but far more often it answers a question.
    if word in _START_WORDS or (opt_out_type == "START" and word != "YES"):
        return ConsentChanged(sid, sender, opted_out=False)
    return Received(
        id=sid,
        sender=sender,
        target=sender.private_chat,
        text=text,
        quoted_id=form.get("OriginalRepliedMessageSid") or None,
        has_media=form.get("NumMedia", "0") not in ("", "0") or "Latitude" in form,
    )
