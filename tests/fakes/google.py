"""Google's sign-in, token endpoint and Calendar API, on one port."""

import re
from datetime import UTC, datetime
from urllib.parse import urlencode

from werkzeug.utils import redirect

from tests.fakes.server import DropConnection, FakeServer, json_response

_EVENTS = "/calendar/v3/calendars/primary/events"


class FakeGoogle(FakeServer):
    """One account, who agrees to every sign-in. Change `refresh_token` to withdraw the old one."""

    client_id = "client-id-for-tests"
    client_secret = "client-secret-for-tests"
    email = "person@example.com"

    def __init__(self):
        self.refresh_token = "1//refresh-token-for-tests"
        self.access_token = "ya29.access-token-for-tests"
        self.events = []
        self.page_size = 250
        self.refusal = None
        """A status and a reason, for the Calendar API to answer with."""
        self.lose_next_answer = False
        """The next event is stored, and then the connection drops."""
        self._sign_ins = {}

    @property
    def token_url(self):
        return f"{self.url}/token"

    @property
    def auth_url(self):
        return f"{self.url}/auth"

    def event(self, summary, start, end, **more):
        """Times are ISO with an offset, or bare dates for an all-day event."""
        kind = "dateTime" if "T" in start else "date"
        times = {"start": {kind: start}, "end": {kind: end}}
        self.events.append({"id": f"event{len(self.events)}", "summary": summary, **times, **more})

    def handle(self, request):
        if request.path == "/auth":
            return self._sign_in(request.args)
        if (request.method, request.path) == ("POST", "/token"):
            return self._token(request.form)
        if request.headers.get("Authorization") != f"Bearer {self.access_token}":
            return _error(401, "authError")
        if self.refusal:
            return _error(*self.refusal)
        if request.path == _EVENTS:
            return self._add(request.json) if request.method == "POST" else self._list(request.args)
        found = [each for each in self.events if request.path == f"{_EVENTS}/{each['id']}"]
        return json_response(found[0]) if found else _error(404, "notFound")

    def _sign_in(self, query):
        if query.get("client_id") != self.client_id or query.get("response_type") != "code":
            return _error(400, "invalid_request")
        if "auth/calendar" not in query.get("scope", ""):
            return _error(400, "invalid_scope")
        code = f"4/code-{len(self._sign_ins)}"
        self._sign_ins[code] = query
        answer = urlencode({"code": code, "state": query.get("state", "")})
        return redirect(f"{query['redirect_uri']}?{answer}")

    def _token(self, form):
        if (form.get("client_id"), form.get("client_secret")) != (
            self.client_id,
            self.client_secret,
        ):
            return json_response({"error": "invalid_client"}, 401)
        tokens = {"access_token": self.access_token, "expires_in": 3599, "token_type": "Bearer"}
        grant = form.get("grant_type")
        if grant == "refresh_token" and form.get("refresh_token") == self.refresh_token:
            return json_response(tokens)
        sign_in = self._sign_ins.pop(form.get("code"), None)
        if grant != "authorization_code" or not sign_in:
            return json_response({"error": "invalid_grant"}, 400)
        if form.get("redirect_uri") != sign_in["redirect_uri"]:
            return json_response({"error": "redirect_uri_mismatch"}, 400)
        if (sign_in.get("access_type"), sign_in.get("prompt")) == ("offline", "consent"):
            tokens["refresh_token"] = self.refresh_token
        return json_response(tokens)

    def _list(self, query):
        after = datetime.fromisoformat(query.get("timeMin", "1970-01-01T00:00Z"))
        before = datetime.fromisoformat(query.get("timeMax", "9999-01-01T00:00Z"))
        ordered_series = query.get("orderBy") == "startTime" and query.get("singleEvents") != "true"
        if not after.tzinfo or not before.tzinfo or ordered_series:
            return _error(400, "badRequest")
        found = [e for e in self.events if _at(e["end"]) > after and _at(e["start"]) < before]
        first = int(query.get("pageToken", 0))
        last = first + min(self.page_size, int(query.get("maxResults", 250)))
        more = {"nextPageToken": str(last)} if last < len(found) else {}
        return json_response({"summary": self.email, "items": found[first:last], **more})

    def _add(self, event):
        if not re.fullmatch(r"[a-v0-9]{5,1024}", event["id"]):
            return _error(400, "invalid")
        if event["start"].keys() != event["end"].keys() or _at(event["end"]) < _at(event["start"]):
            return _error(400, "timeRangeEmpty")
        if any(each["id"] == event["id"] for each in self.events):
            return _error(409, "duplicate")
        self.events.append(event)
        if self.lose_next_answer:
            self.lose_next_answer = False
            raise DropConnection
        return json_response(event)


def _at(moment):
    if "date" in moment:
        return datetime.fromisoformat(moment["date"]).replace(tzinfo=UTC)
    return datetime.fromisoformat(moment["dateTime"])


def _error(status, reason):
    return json_response({"error": {"code": status, "errors": [{"reason": reason}]}}, status)
