"""Someone with a link and a plain browser: they read pages and press the buttons on them."""

import base64
import re
from urllib.parse import urldefrag, urlencode, urljoin

from bs4 import BeautifulSoup
from werkzeug import Response
from werkzeug.test import Client

from tests.fakes.aws import LambdaContext, http_event
from tests.world import ALICE
from tests.world.hosts import Aws
from tickler.domain.address import Address
from tickler.hosts.aws import AwsHost


def link_in(text):
    [link] = re.findall(r"https?://[^\s<>|]+", text)
    return link


def week_of(world, who=ALICE):
    return visit(world, link_in(world.text("show my week", who)))


def act(world, *intents, who=ALICE):
    """Set something up without the texts that it would take."""
    return world.host.app.runner.perform(Address.parse(who), *intents)


def set_up_google(world, google):
    world.configure(
        GOOGLE_CLIENT_ID=google.client_id,
        GOOGLE_CLIENT_SECRET=google.client_secret,
        GOOGLE_BASE_URL=google.url,
        GOOGLE_TOKEN_URL=google.token_url,
        GOOGLE_AUTH_URL=google.auth_url,
    )


def stored(world):
    return sorted((item.key, item.version, item.body) for item in world.host.app.store.table.scan())


def visit(world, url, method="GET", form=None, headers=None, follow=True):
    url, headers, body = urldefrag(url).url, dict(headers or {}), urlencode(form or {})
    if form:
        headers["Content-Type"] = "application/x-www-form-urlencoded"
    send = _through_lambda if isinstance(world.host, Aws) else _through_wsgi
    response = send(world, method, url, headers, body)
    if follow and response.status_code == 303:
        return visit(world, urljoin(url, response.location))
    return Page(world, url, response)


class Page:
    def __init__(self, world, url, response):
        self._world, self.url = world, url
        self.status, self.headers, self.html = (
            response.status_code,
            response.headers,
            response.get_data(as_text=True),
        )
        self.soup = BeautifulSoup(self.html, "html.parser")

    def texts(self, selector):
        return [_words(each) for each in self.soup.select(selector)]

    @property
    def notice(self):
        return _words(self.soup.select_one("#notice"))

    @property
    def agenda(self):
        """Each day's lines, by the day's name."""
        return {
            _words(day.select_one(".date")): [_words(line) for line in day.select("li, p")]
            for day in self.soup.select(".day")
        }

    def items(self, section):
        """The occurrences under one of today's headings."""
        return self.texts(f"#{section} .what")

    def reload(self):
        return visit(self._world, self.url)

    def click(self, label):
        link = next(each for each in self.soup.select("a") if _words(each) == label)
        return visit(self._world, urljoin(self.url, link["href"]))

    def press(self, label, headers=None, follow=True, within="body", **typed):
        [button] = (each for each in self.soup.select(f"{within} button") if _words(each) == label)
        form = button.find_parent("form")
        fields = [[e["name"], e.get("value", e.text)] for e in form.select("input, textarea")]
        for name, value in typed.items():
            [field for field in fields if field[0] == name][-1][1] = value
        fields.append([button["name"], button["value"]])
        fields = [(name, re.sub(r"\r?\n", "\r\n", value)) for name, value in fields]
        headers = headers or {"Sec-Fetch-Site": "same-origin", "Origin": "null"}
        url = urljoin(self.url, form["action"])
        return visit(self._world, url, "POST", fields, headers, follow)


def _words(element):
    return " ".join(element.get_text(" ").split())


def _through_wsgi(world, method, url, headers, body):
    client = Client(world.host.app.site(tick=world.host.tick), use_cookies=False)
    return client.open(url, method=method, headers=headers, data=body)


def _through_lambda(world, method, url, headers, body):
    host = AwsHost(world.host.env, world.clock)
    with world.host.aws.acting_as("inbound"):
        result = host.inbound(
            http_event(method, url, body, headers), LambdaContext(30, world.clock)
        )
    content = base64.b64decode(result["body"]) if result["isBase64Encoded"] else result["body"]
    cookies = [("Set-Cookie", cookie) for cookie in result.get("cookies", [])]
    return Response(content, result["statusCode"], [*result["headers"].items(), *cookies])
