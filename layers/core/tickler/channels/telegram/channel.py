"""The Telegram channel."""

import hmac
import json
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

from tickler.channels.channel import Finding, failed
from tickler.channels.defaults import ChannelDefaults
from tickler.channels.errors import OutcomeUnknown, Rejected, SendError
from tickler.channels.events import BadSignature, Event, WebhookRequest, WebhookResult
from tickler.channels.markup import compose
from tickler.channels.payload import read
from tickler.channels.telegram import markup
from tickler.channels.telegram.api import BotApi
from tickler.channels.telegram.polling import Poller
from tickler.channels.telegram.updates import KINDS, Bot, Update, events_in
from tickler.clock import Clock
from tickler.domain.address import Target
from tickler.domain.content import Content, Parcel, Part

_PATH = "/telegram/inbound"
_SECRET = re.compile(r"[A-Za-z0-9_-]{1,256}")
_TOKEN_REMEDY = "Set TELEGRAM_BOT_TOKEN to the token from @BotFather."
_RECENT = timedelta(hours=1)


class TelegramChannel(ChannelDefaults):
    name = "telegram"

    def __init__(
        self,
        *,
        bot_token: str,
        clock: Clock,
        webhook_secret: str | None = None,
        base_url: str | None = None,
        public_url: str | None = None,
    ) -> None:
        self._api = BotApi(base_url or "https://api.telegram.org", bot_token.strip())
        self._secret = (webhook_secret or "").strip()
        self._public_url = (public_url or "").strip().rstrip("/")
        self._clock = clock

    def prepare(self, content: Content, target: Target, silence: timedelta | None) -> Parcel:
        pings = [markup.mention(content.mention)] if target.shared and content.mention else []
        parts = compose(content, markup.DIALECT, pings=pings, buttons=content.buttons)
        return Parcel(target=target, parts=parts)

    def send(self, target: Target, part: Part, *, reference: str, valid_for: timedelta) -> str:
        message: dict[str, object] = {
            "chat_id": int(target.chat),
            "text": part.text,
            "parse_mode": "HTML",
            # Otherwise Telegram would fetch any URL that a model wrote.
            "link_preview_options": {"is_disabled": True},
        }
        if target.thread:
            message["message_thread_id"] = int(target.thread)
        if part.buttons:
            row = [{"text": each.label, "callback_data": each.command} for each in part.buttons]
            message["reply_markup"] = {"inline_keyboard": [row]}
        try:
            return str(self._api.call("sendMessage", message)["message_id"])
        except (LookupError, TypeError):
            raise OutcomeUnknown("Telegram's answer named no message") from None

    def probe(self) -> None:
        self._api.call("getMe")

    def webhooks(self) -> Mapping[str, Callable[[WebhookRequest], WebhookResult]]:
        return {_PATH: self._inbound}

    def listen(self, accept: Callable[[Event], None], stopped: Callable[[], bool]) -> None:
        """Removes the bot's webhook. Returns at once if there is a public URL to have one at."""
        if not self._public_url:
            Poller(self._api, accept, stopped).run(self._clock)

    def join_link(self, code: str) -> str | None:
        try:
            return f"https://t.me/{self._api.username()}?start={code}"
        except SendError:
            return None

    def register_webhook(self) -> Finding:
        """Have Telegram post updates to the public URL. Never raises."""
        if not self._public_url:
            return Finding(False, "Telegram's webhook needs an address. Set TICKLER_PUBLIC_URL.")
        if not _SECRET.fullmatch(self._secret):
            return Finding(False, "Set TELEGRAM_WEBHOOK_SECRET to 1-256 of A-Z, a-z, 0-9, _ and -.")
        try:
            # With the bot's name in its URL, the webhook can tell a mention without a request.
            url = f"{self._public_url}{_PATH}?bot={self._api.username()}"
            webhook = {"url": url, "secret_token": self._secret, "allowed_updates": KINDS}
            self._api.call("setWebhook", webhook)
        except Rejected:
            remedy = "TICKLER_PUBLIC_URL must be public, and https on port 443, 80, 88 or 8443."
            return Finding(False, f"Telegram refused the webhook. {remedy}")
        except SendError as error:
            return failed(error, _TOKEN_REMEDY)
        return Finding(True, f"Telegram's webhook is registered at {self._public_url}{_PATH}")

    def check(self) -> Sequence[Finding]:
        try:
            bot = Finding(True, f"Telegram knows the bot as @{self._api.username()}.")
            return [bot, self._check_receiving()]
        except SendError as error:
            return [failed(error, _TOKEN_REMEDY)]

    def _check_receiving(self) -> Finding:
        webhook = self._api.call("getWebhookInfo")
        url = webhook.get("url", "").partition("?")[0]
        if not self._public_url:
            takeover = f", which removes the webhook at {urlsplit(url).hostname}" if url else ""
            return Finding(True, f"`tickler serve` polls Telegram{takeover}.")
        if url != self._public_url + _PATH or not self._secret:
            remedy = "Set TELEGRAM_WEBHOOK_SECRET and run `tickler doctor`, which registers it."
            return Finding(False, f"Telegram's webhook does not lead here. {remedy}")
        failed_at = webhook.get("last_error_date", 0)
        is_recent = failed_at > (self._clock.now() - _RECENT).timestamp()
        if is_recent and webhook.get("pending_update_count"):
            problem = webhook.get("last_error_message")
            return Finding(False, f"Telegram cannot deliver ({problem}). Check that {url} is up.")
        return Finding(True, "Telegram's messages come by webhook.")

    def _inbound(self, request: WebhookRequest) -> WebhookResult:
        given = request.headers.get("x-telegram-bot-api-secret-token", "")
        if not self._secret or not hmac.compare_digest(
            given.encode(errors="replace"), self._secret.encode()
        ):
            raise BadSignature
        update = read(Update, request.body)
        username = dict(parse_qsl(urlsplit(request.url).query)).get("bot")
        events = events_in(update, Bot(self._api.bot_id, username))
        if not update.callback_query:
            return WebhookResult(events)
        # Telegram takes a call in the response. Without this one the button keeps spinning.
        answer = {"method": "answerCallbackQuery", "callback_query_id": update.callback_query.id}
        return WebhookResult(events, json.dumps(answer), "application/json")
