"""Slack: the Web API to send; the Events API or Socket Mode to receive."""

from tickler.channels.slack.channel import SlackChannel

__all__ = ["SlackChannel"]
