"""Headless Chromium, and a world's site on a loopback port for it to open."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright
from werkzeug import Response

from tests.fakes.server import FakeServer

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
AXE = Path(__file__).parents[2] / ".venv/axe/node_modules/axe-core/axe.min.js"
_QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        yield browser
        browser.close()


class ServedSite(FakeServer):
    """Makes itself the world's public address."""

    def __init__(self, world):
        self._world = world
        self.requests = []

    def __enter__(self):
        super().__enter__()
        self._world.twilio.public_url = self.url
        self._world.configure(TICKLER_PUBLIC_URL=self.url)
        return self

    def handle(self, request):
        self.requests.append(request)
        host = self._world.host
        return Response.from_app(host.app.site(tick=host.tick), request.environ)


def double_text_size(page):
    """As a browser's own setting does, which leaves the width as it is."""
    page.evaluate("document.documentElement.style.fontSize = '200%'")
