"""Verifies Slack's two webhooks."""

import hmac
import json
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from tickler.channels.events import BadSignature, WebhookRequest, WebhookResult
from tickler.channels.payload import read
from tickler.channels.slack.inbound import Envelope, events_in

_OLDEST_SECONDS = 300


@dataclass(frozen=True)
class SlackWebhooks:
    signing_secret: str = field(repr=False)

    def events(self, request: WebhookRequest) -> WebhookResult:
        self._verify(request)
        envelope = read(Envelope, request.body)
        if envelope.type == "url_verification":
            answer = json.dumps({"challenge": envelope.challenge})
            return WebhookResult(body=answer, content_type="application/json")
        return WebhookResult(events_in(request.body))

    def interactions(self, request: WebhookRequest) -> WebhookResult:
        self._verify(request)
        form = dict(parse_qsl(request.body.decode(errors="replace")))
        if "ssl_check" in form:
            return WebhookResult()
        return WebhookResult(events_in(form.get("payload", "")))

    def _verify(self, request: WebhookRequest) -> None:
        """By hand, as importing the SDK would spend a part of Slack's 3 seconds on a cold start."""
        stamp = request.headers.get("x-slack-request-timestamp", "")
        if not self.signing_secret or not stamp.isdecimal() or len(stamp) > 12:
            raise BadSignature
        signed = f"v0:{stamp}:".encode() + request.body
        expected = "v0=" + hmac.digest(self.signing_secret.encode(), signed, "sha256").hex()
        given = request.headers.get("x-slack-signature", "")
        is_fresh = abs(request.received_at.timestamp() - int(stamp)) <= _OLDEST_SECONDS
        if not (is_fresh and given.isascii() and hmac.compare_digest(expected, given)):
            raise BadSignature
