"""The one WSGI app: webhooks, the private pages, the tick and the health check."""

import hmac
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import application_uri

from werkzeug.exceptions import HTTPException
from werkzeug.routing import Map, Rule
from werkzeug.wrappers import Request, Response

from tickler.channels.events import BadSignature, Event, Malformed, WebhookRequest, WebhookResult
from tickler.clock import Clock
from tickler.logs import fault, log
from tickler.storage.table import Conflict, StorageError

MAX_BODY_BYTES = 256 * 1024
_ROUTES = Map(
    [
        Rule("/health", endpoint="health"),
        Rule("/cron/run", endpoint="tick", methods=["POST"]),
        Rule(
            "/<any(twilio, slack, telegram):channel>/<path:hook>",
            endpoint="webhook",
            methods=["POST"],
        ),
        Rule("/<any(week, page, google):section>/", endpoint="pages", strict_slashes=False),
        Rule("/<any(week, page, google):section>/<path:rest>", endpoint="pages"),
    ],
    merge_slashes=False,
)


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
            response = self._route(Request(environ))
        except HTTPException as error:
            response = error
        except (StorageError, Conflict) as error:
            log.error("request_failed", extra=fault(error))
            response = _text(503, "Storage is unavailable. Try again.")
        except Exception as error:
            log.error("request_failed", extra=fault(error))
            response = _text(500, "Something went wrong.")
        return response(environ, start_response)

    def _route(self, request: Request) -> WSGIApplication:
        if (request.content_length or 0) > MAX_BODY_BYTES:
            return _text(413, f"The request body is over {MAX_BODY_BYTES // 1024} KB.")
        endpoint, _ = _ROUTES.bind("").match(request.path, request.method)
        match endpoint:
            case "health":
                trouble = self.trouble()
                return _json(503 if trouble else 200, {"ok": not trouble, "trouble": trouble})
            case "tick":
                return self._run_tick(request)
            case "webhook":
                return self._webhook(request)
        return self.pages(request.environ)

    def _run_tick(self, request: Request) -> Response:
        if not self.cron_token:
            return _text(403, "TICKLER_CRON_TOKEN is not set, so this route is closed.")
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        right = hmac.compare_digest(token.strip().encode(), self.cron_token.encode())
        if scheme.lower() != "bearer" or not right:
            return _text(401, "Give the bearer token.", ("WWW-Authenticate", "Bearer"))
        return _json(200, {"enqueued": self.tick()})

    def _webhook(self, request: Request) -> Response:
        verify = self.webhooks.get(request.path)
        if verify is None:
            return _text(403, "That channel is not set up.")
        # Behind a proxy or tunnel, the address that was signed is the public one.
        root = self.public_url or application_uri(request.environ).rstrip("/")
        query = request.environ.get("QUERY_STRING")
        url = root + request.path + (f"?{query}" if query else "")
        headers = {name.lower(): value for name, value in request.headers}
        try:
            result = verify(WebhookRequest(url, headers, request.get_data(), self.clock.now()))
        except BadSignature:
            log.warning("bad_signature", extra={"route": request.path})
            return _text(403, "The signature does not match.")
        except Malformed:
            return _text(400, "The request body is malformed.")
        for event in result.events:
            self.accept(event)
        return Response(result.body, content_type=result.content_type)


def _text(status: int, message: str, *headers: tuple[str, str]) -> Response:
    return Response(f"{message}\n", status, headers)


def _json(status: int, body: Mapping[str, object]) -> Response:
    return Response(json.dumps(body), status, content_type="application/json")
