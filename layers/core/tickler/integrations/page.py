"""A web page as compact text."""

import re
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from functools import partial
from html import unescape
from urllib.parse import urljoin

from tickler.integrations.errors import IntegrationError
from tickler.integrations.http import MEGABYTE, HttpResponse, open_link
from tickler.integrations.sources import Sources
from tickler.integrations.text import decode
from tickler.integrations.timeouts import TimeLeft, timeout_seconds, with_timeout

MAX_PAGE_BYTES = 5 * MEGABYTE
MAX_TAGS = 30_000
_INVISIBLE = "script, style, template, svg, iframe, title, [hidden]"
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.I)
_LITTLE_TEXT = 200
_CODE = re.compile(r"<(script|style|template)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)", re.I | re.S)
_BLOCK_TAG = re.compile(r"</?(?:p|div|br|li|t[rdh]|h[1-6]|title)\b[^<>]*>", re.I)
_TAG = re.compile(r"<[a-zA-Z/!][^<>]*>")


@dataclass(frozen=True)
class Page:
    text: str
    may_need_browser: bool = False


def fetch_page(sources: Sources, url: str, time_left: TimeLeft) -> Page:
    response = open_link(url, sources.fetch_allow, time_left, MAX_PAGE_BYTES)
    if response.status in (401, 403):
        raise IntegrationError(f"it needs a login or turns programs away (HTTP {response.status}).")
    if response.status in (404, 410):
        raise IntegrationError(f"there is no such page (HTTP {response.status}). Check the link.")
    if not response.ok:
        raise response.failure()
    header = Message()
    header["Content-Type"] = response.headers.get("Content-Type", "text/html")
    kind = header.get_content_type()
    if not kind.startswith("text/") and not kind.endswith(("json", "xml")):
        raise IntegrationError(f"it is not a page of text ({kind[:60]}). Link to a web page.")
    text = _decode(response, header.get_content_charset())
    if "html" not in kind:
        return Page(text.strip())
    return with_timeout(timeout_seconds(time_left), partial(_render, text, response.url))


def _decode(response: HttpResponse, charset: str | None) -> str:
    from bs4.dammit import EncodingDetector

    body, marked = EncodingDetector.strip_byte_order_mark(response.body)
    declared = marked or charset or EncodingDetector.find_declared_encoding(body, is_html=True)
    with suppress(LookupError, ValueError):
        return body.decode(declared or "", "replace")
    return decode(body)


def _render(html: str, url: str) -> Page:
    from bs4 import BeautifulSoup, ParserRejectedMarkup
    from markdownify import MarkdownConverter

    if html.count("<") > MAX_TAGS:
        return Page(_strip_tags(html))
    try:
        soup = BeautifulSoup(html, "html.parser")
    except ParserRejectedMarkup:
        raise IntegrationError("its HTML is too damaged to read.") from None
    title = soup.title.get_text(" ", strip=True) if soup.title else ""
    has_scripts = soup.find("script") is not None
    for element in [*soup.select(_INVISIBLE), *soup.find_all(style=_NOT_DISPLAYED)]:
        element.extract()
    for image in soup.find_all("img"):
        image.replace_with(f" {image.get('alt', '')} ")
    for button in soup.select("button, input[type=submit]"):
        state = "disabled button" if button.has_attr("disabled") else "button"
        button.replace_with(f" ({state}: {button.get_text(' ', True) or button.get('value', '')}) ")
    for link in soup.select("a[href]"):
        link.attrs = {"href": _absolute(url, str(link["href"]))}
    converter = MarkdownConverter(
        heading_style="ATX", escape_underscores=False, escape_asterisks=False
    )
    try:
        text = converter.convert_soup(soup)
    except RecursionError:  # Tags that are never closed nest without end.
        text = soup.get_text("\n")
    text = _tidy(text)
    return Page(f"{title}\n{text}".strip(), has_scripts and len(text) < _LITTLE_TEXT)


def _strip_tags(html: str) -> str:
    """Text without links or layout, for a page that would take too long to parse."""
    return _tidy(unescape(_TAG.sub("", _BLOCK_TAG.sub("\n", _CODE.sub("", html)))))


def _tidy(text: str) -> str:
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def _absolute(base: str, href: str) -> str:
    """A link as an absolute URL, or empty if it is not to another web page."""
    try:
        url = urljoin(base, href.strip())
    except ValueError:
        return ""
    if href.startswith("#") or not url.startswith(("http://", "https://")):
        return ""
    return url.replace(" ", "%20")
