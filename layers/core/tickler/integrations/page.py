"""A web page, feed or document as compact text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from html import unescape

from tickler.domain.watch import Version
from tickler.integrations.errors import IntegrationError
from tickler.integrations.http import MEGABYTE, HttpResponse, open_link
from tickler.integrations.sources import Sources
from tickler.integrations.text import decode
from tickler.integrations.timeouts import TimeLeft, timeout_seconds, with_timeout
from tickler.logs import log

MAX_PAGE_BYTES = 5 * MEGABYTE
MAX_TAGS = 250_000
_LITTLE_TEXT = 200

# Servers often give the wrong type, so the content decides where it can.
_BINARY_TYPE = re.compile(r"(?:image|audio|video|font)/|application/(?:pdf|zip)")
_BINARY = re.compile(r"\A%PDF-|[\x00-\x08\x0e-\x1a]")
_PROLOGUE = r"\s*(?:(?:<\?[^>]*>|<!--[^>]*>)\s*){0,9}"
_HTML = re.compile(rf"{_PROLOGUE}<(?:!doctype html|html)\b", re.I)
_DATA = re.compile(
    rf"{_PROLOGUE}<(?:rss|feed|rdf:RDF|urlset)[\s>]|\s*(?:\[\s*)?\{{\s*\"|\s*BEGIN:VCALENDAR"
)
_TAG = re.compile(r"<[a-zA-Z!]")
_FIRST_ENTRY = re.compile(r"<(?:entry|item)[\s>]")
_BUILD_TIME = re.compile(r"<(lastBuildDate|updated|pubDate)>[^<]*</\1>")
_CALENDAR_STAMP = re.compile(r"^DTSTAMP[;:].*\n", re.M)
# Cloudflare and AWS WAF mark their challenges with these.
_CHALLENGE_HEADERS = ("cf-mitigated", "x-amzn-waf-action")


@dataclass(frozen=True)
class Page:
    text: str
    may_need_browser: bool = False
    wall: str | None = None
    """Why the text seems to be a stand-in for the page, such as a login form."""
    version: Version | None = None


def fetch_page(
    sources: Sources, url: str, time_left: TimeLeft, known: Sequence[Version] = ()
) -> Page:
    """Raises NotModified if the page is still a `known` version."""
    from tickler.integrations import walls  # It loads the HTML parser.

    response = open_link(url, sources, time_left, MAX_PAGE_BYTES, known)
    if any(name in response.headers for name in _CHALLENGE_HEADERS):
        page = Page("", wall=walls.BOT_CHECK)
    else:
        _require_success(response)
        page = with_timeout(timeout_seconds(time_left), partial(_read, response, url))
    if page.wall in (walls.SHELL, walls.BOT_CHECK):
        advice = "A browser among the servers of TICKLER_MCP may read it: docs/reference/tasks.md"
        log.warning("page_needs_browser", extra={"advice": advice})
    if page.wall == walls.BOT_CHECK:
        raise IntegrationError(page.wall)
    wall = page.wall or (None if page.text else walls.EMPTY)
    return replace(page, wall=wall, version=response.version)


def _require_success(response: HttpResponse) -> None:
    if response.status in (401, 403):
        raise IntegrationError(f"it needs a login or turns programs away (HTTP {response.status}).")
    if response.status in (404, 410):
        raise IntegrationError(f"there is no such page (HTTP {response.status}). Check the link.")
    if not response.ok:
        raise response.failure()


def _read(response: HttpResponse, asked: str) -> Page:
    header = response.headers.get("Content-Type", "text/html")
    kind = header.partition(";")[0].strip().lower()
    text = decode(response.body, header)
    if _BINARY_TYPE.match(kind) or ("html" not in kind and _BINARY.search(text[:1024])):
        raise IntegrationError(f"it is not a page of text ({kind[:60]}). Link to a web page.")
    if _DATA.match(text) or not ("html" in kind or _HTML.match(text)):
        return Page(_without_build_time(text).strip())
    if not _TAG.search(text):
        return Page(unescape(text).strip())
    return _render(text, asked, response.url)


def _without_build_time(text: str) -> str:
    """A feed or calendar that is made afresh for each request says when that was."""
    entry = _FIRST_ENTRY.search(text)
    start = entry.start() if entry else len(text)
    return _CALENDAR_STAMP.sub("", _BUILD_TIME.sub("", text[:start]) + text[start:])


def _render(html: str, asked: str, url: str) -> Page:
    from tickler.integrations import html_streaming, html_text, walls

    if html.count("<") > MAX_TAGS:
        raise IntegrationError(f"it is over the limit of {MAX_TAGS:,} HTML tags.")
    document = html_streaming.parse(html)
    heading = document.select_one("title:not(svg *)")
    title = "" if heading is None else " ".join(heading.text.split())
    scripted = document.select_one("script") is not None
    html_text.keep_visible(document, url)
    text = html_text.text_of(document)
    wall = walls.wall_in(document, title, asked, url, scripted=scripted)
    return Page(f"{title}\n{text}".strip(), scripted and len(text) < _LITTLE_TEXT, wall)
