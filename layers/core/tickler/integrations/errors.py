"""The error that every integration raises."""


class IntegrationError(Exception):
    """A source failed. The message gives the cause and a remedy, and never holds a secret."""


class BadQuery(IntegrationError):
    """The service works, but not with what it was asked for."""


class NoAnswer(IntegrationError):
    """The request may or may not have been carried out."""
