"""Try a person's link or token, and make a connection of it."""

import re
from datetime import datetime, timedelta

from tickler.domain.connection import Connection, ConnectionKind
from tickler.integrations import google
from tickler.integrations.errors import IntegrationError
from tickler.integrations.github import GitHub
from tickler.integrations.google import sign_in_url as google_sign_in_url
from tickler.integrations.guard import host_and_port
from tickler.integrations.ical import Feed
from tickler.integrations.sources import Sources
from tickler.integrations.text import one_line

__all__ = ["connect", "google_connection", "google_sign_in_url"]

_WRAPPING = " \"'`<>“”‘’"
_BREAKS = re.compile(r"\s*[\r\n\t]\s*|[\u200b-\u200f\u202a-\u202e\u2060\ufeff]")


def connect(sources: Sources, kind: ConnectionKind, secret: str, now: datetime) -> Connection:
    """Raises IntegrationError, in whole sentences, unless the secret works right now."""
    secret = _BREAKS.sub("", secret).strip().strip(_WRAPPING)
    try:
        if kind == "ical":
            secret = _feed_link(secret)
            label = Feed(sources, secret, _time_left).name or host_and_port(secret)[0]
        elif kind == "github":
            secret = _token(secret)
            label = GitHub(sources, secret, _time_left).login()
        else:
            secret = _token(secret)
            label = google.GoogleCalendar(sources, secret, _time_left).name(now)
    except IntegrationError as error:
        raise _not_connected(kind, error) from None
    # Some feeds are named after their own link.
    label = "Calendar" if "://" in label else one_line(label, 60)
    return Connection(kind=kind, label=label, secret=secret)


def google_connection(sources: Sources, code: str, redirect_uri: str, now: datetime) -> Connection:
    """Finish the sign-in that `google_sign_in_url` began."""
    try:
        token = google.exchange_code(sources, code, redirect_uri, _time_left)
    except IntegrationError as error:
        raise _not_connected("google", error) from None
    return connect(sources, "google", token, now)


def _time_left() -> timedelta:
    """The connections page has 30 seconds behind API Gateway."""
    return timedelta(seconds=30)


def _not_connected(kind: ConnectionKind, cause: IntegrationError) -> IntegrationError:
    name = {"ical": "the calendar", "github": "GitHub", "google": "Google Calendar"}[kind]
    return IntegrationError(f"Could not connect {name}: {cause}")


def _feed_link(text: str) -> str:
    link = re.sub(r"^webcals?://", "https://", text, flags=re.I)
    return link if "://" in link or "/" not in link else f"https://{link}"


def _token(text: str) -> str:
    token = re.sub(r"^(?:bearer|token) +", "", text, flags=re.I)
    if not re.fullmatch(r"[!-~]{1,2048}", token):
        raise IntegrationError("that is not a token. Paste the token alone, with no spaces in it.")
    return token
