"""Reading a web page."""

from typing import Annotated

from pydantic import Field

from tickler.agent.tool import ToolError
from tickler.assistant.sources.read_log import ReadLog
from tickler.assistant.sources.scope import ReadScope
from tickler.integrations.errors import IntegrationError
from tickler.integrations.guard import host_and_port
from tickler.integrations.page import Page, fetch_page
from tickler.integrations.sources import Sources

PART_CHARACTERS = 16_000


def page_name(url: str) -> str:
    """What the person is told could not be read. The rest of a link may be a secret."""
    try:
        return f"the page at {host_and_port(url)[0][:80]}"
    except IntegrationError:
        raise ToolError("Give a web address that starts with https:// or http://.") from None


class WebTools:
    def __init__(self, sources: Sources, scope: ReadScope, read_log: ReadLog) -> None:
        self._sources = sources
        self._scope = scope
        self._read_log = read_log
        self._pages: dict[str, Page] = {}

    def fetch_page(self, url: str, part: Annotated[int, Field(ge=1)] = 1) -> str:
        """Read a web page, feed or JSON document as text. It runs no JavaScript.

        Use an address exactly as the person, a search or another page gave it. A long page comes
        in parts.
        """
        url = self._read_log.links.admit(url)
        read = self._read_log.current
        read.subject = url
        if url not in self._pages:
            with self._read_log.reading(page_name(url)):
                self._pages[url] = fetch_page(self._sources, url, self._scope.time_left, read.known)
            self._read_log.links.allow(url)
        page = self._pages[url]
        read.text, read.versions = page.text, (page.version,) if page.version else ()
        parts = _split(page.text)
        if part > len(parts):
            raise ToolError(f"The page's last part is {len(parts)}.")
        notes = []
        if len(parts) > 1:
            notes.append(f"This is part {part} of {len(parts)}.")
        if page.wall:
            self._read_log.could_not_read(page_name(url), page.wall)
        if page.may_need_browser:
            notes.append("The page has scripts and little text, so a browser may show more.")
        return self._read_log.wrap_result(parts[part - 1], private=False, note=" ".join(notes))


def _split(text: str) -> list[str]:
    """At line ends where it can, so that no sentence or link is cut in two."""
    parts, start = [], 0
    while len(text) - start > PART_CHARACTERS:
        limit = start + PART_CHARACTERS
        middle = limit - PART_CHARACTERS // 2
        end = text.rfind("\n", middle, limit) + 1 or text.rfind(" ", middle, limit) + 1 or limit
        parts.append(text[start:end])
        start = end
    return [*parts, text[start:] or "(The page is empty.)"]
