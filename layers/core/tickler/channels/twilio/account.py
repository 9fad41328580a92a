"""Twilio's REST API, as SMS and WhatsApp both use it."""

import threading
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import quote, urlsplit

from tickler.channels.channel import Finding, failed
from tickler.channels.errors import Misconfigured, OutcomeUnknown, SendError
from tickler.channels.events import WebhookRequest, WebhookResult
from tickler.channels.transport import Transport
from tickler.channels.twilio.webhooks import (
    FAILED_STATUSES,
    INBOUND_PATH,
    REFERENCE,
    STATUS_PATH,
    TwilioWebhooks,
)

# Without this fragment Twilio does not repeat a webhook that got a 5xx, and the text is lost.
_RETRIES = "#rc=3&rp=ct,rt,5xx"
_LONGEST_VALIDITY_SECONDS = 36_000
_MESSAGES_SEARCHED = 50
_TRIAL_PREFIX = "Sent from your Twilio trial account - "


class TwilioAccount:
    def __init__(
        self,
        *,
        sid: str,
        auth_token: str,
        base_url: str | None = None,
        public_url: str | None = None,
        signing_key: str | None = None,
    ) -> None:
        sid, auth_token = sid.strip(), auth_token.strip()
        self.public_url = (public_url or "").strip().rstrip("/") or None
        self._webhooks = TwilioWebhooks(auth_token, (signing_key or "").strip())
        self._login = sid, auth_token
        self._transport = Transport("Twilio", base_url or "https://api.twilio.com")
        self._loading = threading.Lock()
        self._client: Any = None

    def receive_on(self, channel: str) -> None:
        self._webhooks.channels.add(channel)

    def webhooks(self) -> Mapping[str, Callable[[WebhookRequest], WebhookResult]]:
        return {INBOUND_PATH: self._webhooks.inbound, STATUS_PATH: self._webhooks.status}

    def client(self) -> Any:
        """The SDK's client. It takes half a second to import, which a webhook must not spend."""
        with self._loading:
            if self._client is None:
                from tickler.channels.twilio.sdk import open_client

                self._client = open_client(*self._login, self._transport)
            return self._client

    def send(self, fields: Mapping[str, object], reference: str, valid_for: timedelta) -> str:
        """`fields` are arguments of the SDK's `messages.create`."""
        validity = min(max(int(valid_for.total_seconds()), 1), _LONGEST_VALIDITY_SECONDS)
        arguments = {**fields, "validity_period": validity}
        if self.public_url:
            query = f"{REFERENCE}={quote(reference, safe='')}"
            arguments["status_callback"] = f"{self.public_url}{STATUS_PATH}?{query}{_RETRIES}"
        if not (sid := self.client().messages.create(**arguments).sid):
            raise OutcomeUnknown("Twilio's answer named no message")
        return str(sid)

    def sent_since(self, to: str, since: datetime) -> Iterator[tuple[str, str]]:
        """The id and text of recent messages that have not failed."""
        earliest = since.replace(microsecond=0)  # Twilio's dates are in whole seconds.
        # Twilio's own date filter would leave out what is still queued, which has no date sent.
        for message in self.client().messages.list(to=to, limit=_MESSAGES_SEARCHED):
            if message.date_created >= earliest and message.status not in FAILED_STATUSES:
                yield message.sid, (message.body or "").removeprefix(_TRIAL_PREFIX)

    def probe(self) -> None:
        if (status := self.client().api.account.fetch().status) != "active":
            raise Misconfigured(f"the Twilio account is {status}")

    def check_number(self, number: str) -> Finding:
        """Whether the account owns this SMS number, and its texts are sent here."""
        try:
            owned = self.client().incoming_phone_numbers.list(phone_number=number, limit=1)
        except SendError as error:
            return Finding(False, f"TWILIO_SMS_FROM could not be checked: {error.reason}.")
        if not owned:
            return Finding(False, f"Set TWILIO_SMS_FROM to one of your numbers: {number} is not.")
        webhook = (owned[0].sms_url or "").partition("#")[0]
        # A number in a Messaging Service may leave its webhook to the service.
        if self.public_url and webhook and webhook != self.public_url + INBOUND_PATH:
            return Finding(
                False, f"Texts to {number} go elsewhere. Set its webhook to {self._inbound_url}"
            )
        return Finding(True, f"SMS is sent from {number}.")

    def check_credentials(self) -> Finding:
        try:
            account = self.client().api.account.fetch()
        except SendError as error:
            return failed(error, "Check TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN.")
        if account.status != "active":
            return Finding(
                False, f"The Twilio account is {account.status}. See the Twilio console."
            )
        if account.type == "Trial":
            return Finding(
                False,
                "The Twilio account is a trial, which sends only Twilio's own templates. "
                "Upgrade it in the Twilio console.",
            )
        return Finding(True, "Twilio accepts the credentials.")

    def check_public_url(self) -> Finding:
        if not self.public_url:
            return Finding(False, "Twilio cannot bring messages here. Set TICKLER_PUBLIC_URL.")
        if "_" in urlsplit(self.public_url).netloc:
            return Finding(False, "Twilio refuses a host with _ in it. Change TICKLER_PUBLIC_URL.")
        return Finding(True, f"Twilio's webhook for incoming messages is {self._inbound_url}")

    @property
    def _inbound_url(self) -> str:
        return f"{self.public_url}{INBOUND_PATH}{_RETRIES}"
