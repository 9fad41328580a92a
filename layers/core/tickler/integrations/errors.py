"""The errors that integrations raise."""

from datetime import timedelta


class IntegrationError(Exception):
    """A source failed. The message gives the cause and a remedy, and never holds a secret."""

    retry_after: timedelta | None = None
    """How long the service asked to be left alone."""


class NotModified(Exception):
    """What is at a link is still a version that was known."""


class BadQuery(IntegrationError):
    """The service works, but not with what it was asked for."""


class Transient(IntegrationError):
    """The same request may well work later."""


class NoAnswer(Transient):
    """The request may or may not have been carried out."""
