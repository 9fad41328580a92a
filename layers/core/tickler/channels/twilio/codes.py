"""What Twilio's error codes mean for a sender. Responses and status callbacks share them."""

from datetime import timedelta

from tickler.channels.errors import (
    Misconfigured,
    OptedOut,
    OutcomeUnknown,
    Rejected,
    SendError,
    TemplateRefused,
    Throttled,
    TryLater,
    Undelivered,
    Unreachable,
    WindowClosed,
)

_TRIAL = "a trial account sends only Twilio's own templates; upgrade it"
_MEANINGS: dict[str, tuple[type[SendError], str]] = {
    "20003": (Misconfigured, "the account's credentials were refused"),
    "20404": (Misconfigured, "the account, sender or template was not found"),
    "21211": (Unreachable, "the number is not valid"),
    "21212": (Misconfigured, "the sender is not valid"),
    "21408": (Misconfigured, "the account may not text that country"),
    "21602": (Rejected, "the message was empty"),
    "21606": (Misconfigured, "the sender is not one of the account's numbers"),
    "21608": (Misconfigured, "a trial account reaches only verified numbers"),
    "21609": (Misconfigured, "the public URL is not valid for status callbacks"),
    "21610": (OptedOut, "the number has opted out"),
    "21612": (Unreachable, "there is no route to the number"),
    "21614": (Unreachable, "the number is not a mobile"),
    "21617": (Rejected, "the message was too long"),
    "21655": (TemplateRefused, "the template was not found"),
    "21656": (Rejected, "the text did not suit the template"),
    "21704": (Misconfigured, "the Messaging Service has no sender; add a number to it"),
    "30001": (TryLater, "the sending queue was full"),
    "30002": (Misconfigured, "the account is suspended"),
    "30003": (Undelivered, "the phone was off or out of reach"),
    "30004": (Undelivered, "the number blocks these messages"),
    "30005": (Undelivered, "the phone was off, or the number is not in use"),
    "30006": (Undelivered, "the number is a landline, or its carrier was out of reach"),
    "30007": (Rejected, "the carrier filtered the message as spam"),
    "30008": (Undelivered, "the carrier did not deliver it"),
    "30022": (TryLater, "the carrier's rate limit was reached"),
    "30032": (Misconfigured, "the toll-free sender is not verified"),
    "30034": (Misconfigured, "the sender has no A2P 10DLC registration"),
    "30036": (Rejected, "the message waited too long to be sent"),
    "63003": (Unreachable, "the number is not on WhatsApp"),
    "63007": (Misconfigured, "the sender is not set up for WhatsApp"),
    "63013": (Rejected, "the message broke WhatsApp's policy"),
    "63015": (Unreachable, "the number has not joined the WhatsApp sandbox"),
    "63016": (WindowClosed, "WhatsApp allows free text for only 24 hours after a message"),
    "63018": (TryLater, "WhatsApp's rate limit was reached"),
    "63020": (Misconfigured, "the WhatsApp account has not accepted Twilio in Meta's manager"),
    "63021": (Rejected, "WhatsApp refused the content"),
    "63024": (Unreachable, "the number cannot receive WhatsApp messages"),
    "63049": (TemplateRefused, "Meta held back the WhatsApp template as marketing"),
    "572005": (Misconfigured, _TRIAL),
    "572006": (Misconfigured, _TRIAL),
}


def error_for_code(code: str) -> SendError:
    kind, reason = _MEANINGS.get(code, (Rejected, "the message was not delivered"))
    return kind(f"{reason} (Twilio error {code[:8]})" if code.isdecimal() else reason)


def error_for_response(status: int, code: str, retry_after: timedelta | None) -> SendError:
    if status == 429:
        return Throttled("Twilio asked for a pause", retry_after)
    if status == 503:
        return TryLater("Twilio is unavailable", retry_after)
    if code in _MEANINGS:
        return error_for_code(code)
    if status >= 500 or status < 300:
        return OutcomeUnknown(f"Twilio gave no clear answer (HTTP {status})")
    if status in (401, 403, 404) or status < 400:
        return Misconfigured(f"Twilio refused the account's request (HTTP {status})")
    return error_for_code(code)
