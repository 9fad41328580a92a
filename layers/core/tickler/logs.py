"""Structured logs: a fixed event name with ids, never a person's words, number or secrets."""

import logging
import sys
import traceback
from functools import cached_property
from pathlib import Path

log = logging.getLogger("tickler")
log.addHandler(logging.NullHandler())

# These log whole URLs, which hold phone numbers, bot tokens and secret calendar links.
_SILENCED_LIBRARIES = (
    "twilio",
    "urllib3",
    "httpx",
    "httpx2",
    "slack_sdk",
    "botocore",
    "mcp",
    "requests_hardened",
)


class _JsonLines(logging.Formatter):
    """Powertools' JSON formatter, imported at the first log line because it loads botocore."""

    @cached_property
    def _powertools(self) -> logging.Formatter:
        from aws_lambda_powertools.logging.formatter import LambdaPowertoolsFormatter
        from pydantic_core import to_json

        return LambdaPowertoolsFormatter(
            service="tickler",
            utc=True,
            json_serializer=lambda line: to_json(line, fallback=str).decode(),
            json_deserializer=str,  # An event's name is never JSON, so none is looked for.
        )

    def format(self, record: logging.LogRecord) -> str:
        return self._powertools.format(record)


def start_logging(level: str) -> None:
    """Write Powertools JSON lines to standard error."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonLines())
    handler.setLevel(level)
    log.handlers = [handler]
    log.setLevel(level)
    log.propagate = False
    for name in _SILENCED_LIBRARIES:
        logging.getLogger(name).setLevel(logging.CRITICAL)


def pseudonym(user_id: str) -> str:
    """A user id that is safe to log: the channel, and the id's last four characters."""
    channel, _, identity = user_id.partition(":")
    return f"{channel}:…{identity[-4:]}"


def fault(error: BaseException) -> dict[str, str]:
    """An exception's type and its last frames. Its message is left out: it may quote a person."""
    frames = traceback.extract_tb(error.__traceback__)[-6:]
    places = (f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return {"error": type(error).__name__, "raised_at": " > ".join(places)}
