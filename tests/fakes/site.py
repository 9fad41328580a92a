"""A web site: pages, calendar feeds, redirects and slow answers."""

import ssl
import time

from werkzeug import Response

from tests.fakes.server import FakeServer


def vevent(*lines):
    return "\r\n".join(["BEGIN:VEVENT", *lines, "END:VEVENT"])


def ical(*components, name="Personal"):
    head = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Tickler//Tests//EN"]
    named = [f"X-WR-CALNAME:{name}"] if name else []
    return "\r\n".join([*head, *named, *components, "END:VCALENDAR", ""])


class FakeSite(FakeServer):
    """Each method serves something at a path, in place of what was there, and returns its URL."""

    def __init__(self):
        self.requests = []
        self._routes = {}

    @property
    def host(self):
        """As TICKLER_FETCH_ALLOW takes it."""
        return self.url.removeprefix("http://")

    def use_tls(self, certificate, key):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        self._server.socket = context.wrap_socket(self._server.socket, server_side=True)

    def route(self, path, answer):
        self._routes[path] = answer
        return self.url + path

    def page(self, path, body, status=200, content_type="text/html; charset=utf-8", headers=None):
        return self.route(
            path, lambda _: Response(body, status, headers, content_type=content_type)
        )

    def calendar(self, path, *events, name="Personal"):
        return self.page(path, ical(*events, name=name), content_type="text/calendar")

    def redirect(self, path, location):
        return self.page(path, "", 302, headers={"Location": location})

    def trickle(self, path):
        """Sends a byte often enough that no socket time-out fires, for ten seconds."""

        def drops():
            for _ in range(500):
                time.sleep(0.02)
                yield b" "

        return self.route(path, lambda _: Response(drops()))

    def handle(self, request):
        self.requests.append(request)
        answer = self._routes.get(request.path)
        return answer(request) if answer else Response("Not found", 404)
