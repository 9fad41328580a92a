"""Downloading a calendar, and listing its events on some days."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from tickler.domain.watch import Version
from tickler.integrations.errors import IntegrationError
from tickler.integrations.events import CalendarEvent, DayWindow
from tickler.integrations.http import MEGABYTE, HttpResponse, open_link
from tickler.integrations.ical import entries
from tickler.integrations.ical.expansion import may_touch, occurrences
from tickler.integrations.ical.zones import Zones
from tickler.integrations.sources import Sources
from tickler.integrations.text import one_line
from tickler.integrations.timeouts import TimeLeft, timeout_seconds, with_timeout

MAX_FEED_BYTES = 25 * MEGABYTE
_RECONNECT = "Connect it again with the calendar's secret iCal address."
_OUTLOOK_REFUSAL = (
    "Outlook turns away programs that do not call themselves a browser. The operator can set "
    "TICKLER_USER_AGENT to a browser's whole User-Agent."
)


@dataclass
class Agenda:
    events: list[CalendarEvent] = field(default_factory=list)
    damaged: int = 0
    """Entries that may fall on these days, but could not be understood."""


class Feed:
    def __init__(
        self, sources: Sources, url: str, time_left: TimeLeft, known: Sequence[Version] = ()
    ) -> None:
        """Raises NotModified if the calendar is still a `known` version."""
        response = open_link(url, sources, time_left, MAX_FEED_BYTES, known)
        self.version = response.version
        self._time_left = time_left
        self._calendar = entries.split(_text_of(response))

    @property
    def name(self) -> str | None:
        return one_line(self._calendar.header.text("X-WR-CALNAME"), 60) or None

    def agenda(self, days: DayWindow) -> Agenda:
        return with_timeout(timeout_seconds(self._time_left), partial(self._expand, days))

    def _expand(self, days: DayWindow) -> Agenda:
        agenda, zones = Agenda(), Zones(self._calendar)
        for series in entries.series_in(self._calendar):
            # Expanding is the slow part, and nearly all of a large feed lies elsewhere.
            if any(may_touch(entry, days) for entry in series):
                try:
                    agenda.events += occurrences(series, zones, days)
                except Exception:  # The libraries raise many kinds, and the other entries are good.
                    agenda.damaged += 1
        return agenda


def _text_of(response: HttpResponse) -> str:
    if "OwaBasicUnsupportedException" in response.headers.get("X-OWA-Error", ""):
        raise IntegrationError(_OUTLOOK_REFUSAL)
    if response.status in (401, 403, 404, 410):
        raise IntegrationError(f"the link was refused (HTTP {response.status}). {_RECONNECT}")
    if not response.ok:
        raise response.failure()
    text = entries.unfold(response.body, response.headers.get("Content-Type"))
    if "\nBEGIN:VCALENDAR" not in f"\n{text[:1000]}".upper():
        found = "a web page, perhaps a login page," if text.startswith("<") else "something else"
        raise IntegrationError(f"the link gives {found} in place of a calendar. {_RECONNECT}")
    if "END:VCALENDAR" not in text[-1000:].upper():
        raise IntegrationError("the calendar arrived cut short. Try again later.")
    return text
