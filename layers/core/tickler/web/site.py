"""The one WSGI app: webhooks, the private pages, the tick and the health check.

Only the pages use Werkzeug, which a webhook's cold start should not have to import.
"""

import hmac
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import application_uri

from tickler.channels.events import BadSignature, Event, Malformed, WebhookRequest, WebhookResult
from tickler.clock import Clock
from tickler.logs import fault, log
from tickler.storage.table import Conflict, StorageError

MAX_BODY_BYTES = 256 * 1024
_WEBHOOK_PREFIXES = ("/twilio/", "/slack/", "/telegram/")
_PAGE_SECTIONS = ("week", "page", "google")


@dataclass(frozen=True, kw_only=True)
class Site:
    webhooks: Mapping[str, Callable[[WebhookRequest], WebhookResult]]
    accept: Callable[[Event], object]
    pages: Callable[[WSGIEnvironment], WSGIApplication]
    """Imports what it needs when first called, so that no webhook waits for that."""
    tick: Callable[[], int]
    trouble: Callable[[], str | None]
    """What is wrong with the host, if anything."""
    cron_token: str | None
    public_url: str | None
    clock: Clock

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        try:
            response = self._route(environ)
        except (StorageError, Conflict) as error:
            log.error("request_failed", extra=fault(error))
            response = _text(503, "Storage is unavailable. Try again.")
        except Exception as error:
            log.error("request_failed", extra=fault(error))
            response = _text(500, "Something went wrong.")
        return response(environ, start_response)

    def _route(self, environ: WSGIEnvironment) -> WSGIApplication:
        path = "/" + environ.get("PATH_INFO", "").lstrip("/")
        if _body_length(environ) > MAX_BODY_BYTES:
            return _text(413, f"The request body is over {MAX_BODY_BYTES // 1024} KB.")
        if path == "/health":
            trouble = self.trouble()
            return _json(503 if trouble else 200, {"ok": not trouble, "trouble": trouble})
        if path.split("/")[1] in _PAGE_SECTIONS:
            return self.pages(environ)
        if path != "/cron/run" and not path.startswith(_WEBHOOK_PREFIXES):
            return _text(404, "Not found.")
        if environ["REQUEST_METHOD"] != "POST":
            return _text(405, "Use POST.", ("Allow", "POST"))
        return self._run_tick(environ) if path == "/cron/run" else self._webhook(path, environ)

    def _run_tick(self, environ: WSGIEnvironment) -> WSGIApplication:
        if not self.cron_token:
            return _text(403, "TICKLER_CRON_TOKEN is not set, so this route is closed.")
        scheme, _, token = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
        right = hmac.compare_digest(token.strip().encode(), self.cron_token.encode())
        if scheme.lower() != "bearer" or not right:
            return _text(401, "Give the bearer token.", ("WWW-Authenticate", "Bearer"))
        return _json(200, {"enqueued": self.tick()})

    def _webhook(self, path: str, environ: WSGIEnvironment) -> WSGIApplication:
        verify = self.webhooks.get(path)
        if verify is None:
            return _text(403, "That channel is not set up.")
        # Behind a proxy or tunnel, the address that was signed is the public one.
        root = self.public_url or application_uri(environ).rstrip("/")
        query = environ.get("QUERY_STRING")
        url = root + path + (f"?{query}" if query else "")
        body = environ["wsgi.input"].read(_body_length(environ))
        try:
            result = verify(WebhookRequest(url, _headers(environ), body, self.clock.now()))
        except BadSignature:
            log.warning("bad_signature", extra={"route": path})
            return _text(403, "The signature does not match.")
        except Malformed:
            return _text(400, "The request body is malformed.")
        for event in result.events:
            self.accept(event)
        return _response(200, result.body, result.content_type)


def _body_length(environ: WSGIEnvironment) -> int:
    """Both waitress and API Gateway read the whole body first, and give its length."""
    length = environ.get("CONTENT_LENGTH", "")
    return int(length) if length.isdecimal() else 0


def _headers(environ: WSGIEnvironment) -> dict[str, str]:
    names = (name for name in environ if name.startswith(("HTTP_", "CONTENT_")))
    return {name.removeprefix("HTTP_").replace("_", "-").lower(): environ[name] for name in names}


def _text(status: int, message: str, *headers: tuple[str, str]) -> WSGIApplication:
    return _response(status, f"{message}\n", "text/plain; charset=utf-8", *headers)


def _json(status: int, body: Mapping[str, object]) -> WSGIApplication:
    return _response(status, json.dumps(body), "application/json")


def _response(status: int, text: str, kind: str, *headers: tuple[str, str]) -> WSGIApplication:
    body = text.encode()

    def respond(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        described = ("Content-Type", kind), ("Content-Length", str(len(body)))
        start_response(f"{status} {HTTPStatus(status).phrase}", [*described, *headers])
        return [] if environ["REQUEST_METHOD"] == "HEAD" else [body]

    return respond
