"""Which channels the settings turn on."""

from collections.abc import Callable, Iterator

from tickler.channels.channel import Channel
from tickler.channels.console import ConsoleChannel
from tickler.clock import Clock
from tickler.settings import Settings


def configured_channels(
    settings: Settings, clock: Clock, console: Callable[[str], None]
) -> Iterator[Channel]:
    yield ConsoleChannel(write=console)
    yield from _twilio(settings)
    yield from _slack(settings)
    yield from _telegram(settings, clock)


def half_set_up(settings: Settings) -> Iterator[tuple[str, str]]:
    """Each provider that has some of its settings and is still off, with those that it needs."""
    account = settings.twilio_account_sid, settings.twilio_auth_token
    senders = settings.twilio_sms_from, settings.twilio_whatsapp_from
    if any(account + senders) and not (all(account) and any(senders)):
        sender = "TWILIO_SMS_FROM or TWILIO_WHATSAPP_FROM"
        yield "twilio", f"TWILIO_ACCOUNT_SID, TWILIO_AUTH_TOKEN, and {sender}"
    elif settings.twilio_whatsapp_template and not settings.twilio_whatsapp_from:
        yield "whatsapp", "TWILIO_WHATSAPP_FROM"
    if (settings.slack_signing_secret or settings.slack_app_token) and not settings.slack_bot_token:
        yield "slack", "SLACK_BOT_TOKEN"
    if settings.telegram_webhook_secret and not settings.telegram_bot_token:
        yield "telegram", "TELEGRAM_BOT_TOKEN"


def _twilio(settings: Settings) -> Iterator[Channel]:
    if settings.twilio_account_sid and settings.twilio_auth_token:
        from tickler.channels.twilio import SmsChannel, TwilioAccount, WhatsAppChannel

        account = TwilioAccount(
            sid=settings.twilio_account_sid,
            auth_token=settings.twilio_auth_token,
            base_url=settings.twilio_base_url,
            public_url=settings.tickler_public_url,
            signing_key=settings.twilio_signing_key,
        )
        yield (sms := SmsChannel(account=account, sender=settings.twilio_sms_from))
        yield WhatsAppChannel(
            account=account,
            sender=settings.twilio_whatsapp_from,
            template_sid=settings.twilio_whatsapp_template,
            sms=sms,
        )


def _slack(settings: Settings) -> Iterator[Channel]:
    if settings.slack_bot_token:
        from tickler.channels.slack import SlackChannel

        yield SlackChannel(
            bot_token=settings.slack_bot_token,
            signing_secret=settings.slack_signing_secret,
            app_token=settings.slack_app_token,
            base_url=settings.slack_base_url,
        )


def _telegram(settings: Settings, clock: Clock) -> Iterator[Channel]:
    if settings.telegram_bot_token:
        from tickler.channels.telegram import TelegramChannel

        yield TelegramChannel(
            bot_token=settings.telegram_bot_token,
            webhook_secret=settings.telegram_webhook_secret,
            base_url=settings.telegram_base_url,
            public_url=settings.tickler_public_url,
            clock=clock,
        )
