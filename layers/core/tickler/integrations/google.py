"""A person's primary Google calendar, through OAuth."""

import datetime as dt
from functools import cached_property
from typing import Any
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from pydantic import Field

from tickler.domain.value import Value
from tickler.integrations.errors import IntegrationError
from tickler.integrations.events import DAY, CalendarEvent, DayWindow, event_of
from tickler.integrations.http import HttpResponse, call_api
from tickler.integrations.sources import Sources
from tickler.integrations.timeouts import TimeLeft

API_URL = "https://www.googleapis.com"
TOKEN_URL = "https://oauth2.googleapis.com/token"
AUTH_URL = "https://accounts.google.com/o/oauth2/v2/auth"
SCOPE = "https://www.googleapis.com/auth/calendar.events"
MAX_PAGES = 10
_RECONNECT = 'Text "connect" to sign in to Google again.'


class _Tokens(Value):
    access_token: str
    refresh_token: str | None = None


class _Moment(Value):
    time: dt.datetime | None = Field(default=None, alias="dateTime")
    date: dt.date | None = None


class _Attendee(Value):
    is_self: bool = Field(default=False, alias="self")
    response: str = Field(default="", alias="responseStatus")


class _EventResource(Value):
    id: str = ""
    status: str = "confirmed"
    kind: str = Field(default="default", alias="eventType")
    summary: str = ""
    location: str = ""
    start: _Moment = Field(default_factory=_Moment)
    end: _Moment = Field(default_factory=_Moment)
    attendees: tuple[_Attendee, ...] = ()

    def event(self, zone: ZoneInfo) -> CalendarEvent | None:
        """None unless the person is expected there."""
        declined = any(each.is_self and each.response == "declined" for each in self.attendees)
        if declined or self.status == "cancelled" or self.kind == "workingLocation":
            return None
        start, end = self.start.time or self.start.date, self.end.time or self.end.date
        if start is None:
            return None
        return event_of(self.summary, start, end or start, self.location, zone, self.id)


class _EventList(Value):
    summary: str = "Google Calendar"
    items: tuple[_EventResource, ...] = ()
    next_token: str | None = Field(default=None, alias="nextPageToken")


def sign_in_url(sources: Sources, redirect_uri: str, state: str) -> str:
    query = {
        "client_id": _client(sources)["client_id"],
        "redirect_uri": redirect_uri,
        "response_type": "code",
        "scope": SCOPE,
        "state": state,
        # Without both of these, Google gives no refresh token on a second sign-in.
        "access_type": "offline",
        "prompt": "consent",
    }
    return f"{sources.google_auth_url or AUTH_URL}?{urlencode(query)}"


def exchange_code(sources: Sources, code: str, redirect_uri: str, time_left: TimeLeft) -> str:
    """Swap a sign-in's code for a refresh token."""
    grant = {"grant_type": "authorization_code", "code": code, "redirect_uri": redirect_uri}
    if token := _tokens(sources, grant, time_left).refresh_token:
        return token
    raise IntegrationError(f"Google gave no lasting access. {_RECONNECT}")


def _client(sources: Sources) -> dict[str, str]:
    if not sources.google_client_id or not sources.google_client_secret:
        raise IntegrationError(
            "Google sign-in is not set up. Use the calendar's secret iCal address, or ask the "
            "operator to set GOOGLE_CLIENT_ID and GOOGLE_CLIENT_SECRET."
        )
    return {"client_id": sources.google_client_id, "client_secret": sources.google_client_secret}


def _tokens(sources: Sources, grant: dict[str, str], time_left: TimeLeft) -> _Tokens:
    url = sources.google_token_url or TOKEN_URL
    response = call_api("POST", url, time_left, data=grant | _client(sources))
    if response.status == 400 and b"invalid_grant" in response.body:
        raise IntegrationError(f"the Google sign-in has expired or was withdrawn. {_RECONNECT}")
    if response.status == 401:
        raise IntegrationError(
            "Google refused this app. Ask the operator to check GOOGLE_CLIENT_ID and "
            "GOOGLE_CLIENT_SECRET."
        )
    return response.parse(_Tokens)


class GoogleCalendar:
    def __init__(self, sources: Sources, refresh_token: str, time_left: TimeLeft) -> None:
        self._sources = sources
        self._refresh_token = refresh_token
        self._time_left = time_left

    def name(self, now: dt.datetime) -> str:
        """A primary calendar is named after its owner's email address."""
        query = {"timeMin": now.isoformat(), "maxResults": 1}
        return self._call("GET", params=query).parse(_EventList).summary

    def events(self, days: DayWindow) -> list[CalendarEvent]:
        query: dict[str, str | None] = {
            "singleEvents": "true",
            "orderBy": "startTime",
            "timeMin": (days.start - DAY).isoformat(),
            "timeMax": (days.end + DAY).isoformat(),
            "timeZone": days.zone.key,
        }
        events: list[CalendarEvent | None] = []
        for _ in range(MAX_PAGES):
            page = self._call("GET", params=query).parse(_EventList)
            events += (item.event(days.zone) for item in page.items)
            if not page.next_token:
                # Google bounds all-day events in the calendar's zone, not the person's.
                return [event for event in events if event and event in days]
            query["pageToken"] = page.next_token
        raise IntegrationError("those days hold too many events. Ask for fewer days.")

    def find(self, event_id: str, zone: ZoneInfo) -> CalendarEvent | None:
        response = self._call("GET", f"/{event_id}")
        if response.status == 404:
            return None
        if response.status != 410 and (event := response.parse(_EventResource).event(zone)):
            return event
        raise IntegrationError("this message's event was added before, and has been deleted since.")

    def add(self, event_id: str, event: CalendarEvent, zone: ZoneInfo) -> bool:
        """False if the id is taken."""

        def moment(at: dt.datetime) -> dict[str, str]:
            local = at.astimezone(zone)
            if event.all_day:
                return {"date": local.date().isoformat()}
            return {"dateTime": local.isoformat(), "timeZone": zone.key}

        times = {"start": moment(event.start), "end": moment(event.end)}
        body = {"id": event_id, "summary": event.title, "location": event.location, **times}
        response = self._call("POST", json=body)
        if not response.ok and response.status != 409:
            raise response.failure()
        return response.ok

    @cached_property
    def _access_token(self) -> str:
        grant = {"grant_type": "refresh_token", "refresh_token": self._refresh_token}
        return _tokens(self._sources, grant, self._time_left).access_token

    def _call(self, method: str, path: str = "", **parts: Any) -> HttpResponse:
        base = (self._sources.google_api_url or API_URL).rstrip("/")
        url = f"{base}/calendar/v3/calendars/primary/events{path}"
        headers = {"Authorization": f"Bearer {self._access_token}"}
        response = call_api(method, url, self._time_left, headers=headers, **parts)
        if response.status == 403 and b"accessNotConfigured" in response.body:
            raise IntegrationError("the operator must enable the Calendar API in Google Cloud.")
        if response.status == 403 and (
            b"LimitExceeded" in response.body or b"quota" in response.body
        ):
            raise response.throttled("Google is limiting requests. Try again later.")
        if response.status in (401, 403):
            raise IntegrationError(f"Google refused access (HTTP {response.status}). {_RECONNECT}")
        return response
