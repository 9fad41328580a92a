"""Calendars published as a secret iCal link."""

from tickler.integrations.ical.feed import Agenda, Feed

__all__ = ["Agenda", "Feed"]
