class IntegrationError(Exception):
    """Names the cause and what the person can do. It never holds a secret or a secret link."""


class BadQuery(IntegrationError):
    """The service works, but not with what it was asked for."""


class NoAnswer(IntegrationError):
    """The request may or may not have been carried out."""
