"""What the tests of the reading tools share: a person, and a way to call their tools."""

from contextlib import contextmanager
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tickler.agent.tool import ToolError
from tickler.assistant.sources import ReadScope, reading_tools
from tickler.domain.connection import Connection
from tickler.integrations.sources import Sources

NOW = datetime.fromisoformat("2027-01-04T08:00-05:00")


def read_scope(zone="America/New_York", seconds=120, **fields):
    defaults = {"now": NOW, "time_left": lambda: timedelta(seconds=seconds)}
    return ReadScope(zone=ZoneInfo(zone), **defaults | fields)


def connection(kind, secret, label="Personal"):
    return Connection(kind=kind, label=label, secret=secret)


def google_sources(google, **fields):
    settings = {
        "google_api_url": google.url,
        "google_token_url": google.token_url,
        "google_auth_url": google.auth_url,
        "google_client_id": google.client_id,
        "google_client_secret": google.client_secret,
    }
    return Sources(**settings | fields)


class Request:
    def __init__(self, reading):
        self.reading = reading
        self.tools = {tool.name: tool for tool in reading.tools}

    def call(self, name, /, **arguments):
        """Raises the source's own failure, where there is one behind the model's error."""
        try:
            return self.tools[name].call(arguments)
        except ToolError as error:
            raise error.__cause__ or error from None


@contextmanager
def request(sources, **fields):
    with reading_tools(sources, read_scope(**fields)) as reading:
        yield Request(reading)


def data(result):
    """The lines that a result marks as data."""
    return result.partition("<outside_data>\n")[2].partition("\n</outside_data>")[0].splitlines()
