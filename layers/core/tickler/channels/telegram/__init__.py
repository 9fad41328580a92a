"""Telegram's Bot API, with a webhook or long polling."""

from tickler.channels.telegram.channel import TelegramChannel

__all__ = ["TelegramChannel"]
