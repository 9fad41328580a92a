"""The tools of the operator's MCP servers."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from urllib.parse import urljoin

from tickler.agent.tool import Tool
from tickler.assistant.sources.read_log import ReadLog
from tickler.assistant.sources.scope import ReadScope
from tickler.assistant.sources.web import page_name
from tickler.integrations.errors import IntegrationError
from tickler.integrations.guard import check_address
from tickler.integrations.mcp import RemoteTool, Session, open_sessions, read_config
from tickler.integrations.sources import Sources
from tickler.integrations.timeouts import timeout_seconds, with_timeout

_LINK_ARGUMENT = re.compile(r"(?:url|link|href)s?$", re.I)
_WHOLE_LINK = re.compile(r"\s*(?:https?|file)://\S*\s*", re.I)
_TOOL_NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")


@contextmanager
def mcp_tools(sources: Sources, scope: ReadScope, read_log: ReadLog) -> Iterator[list[Tool]]:
    try:
        servers = read_config(sources.mcp_config)
    except IntegrationError as error:
        read_log.could_not_start("the MCP servers", f"{error} Tell the operator.")
        servers = []
    wanted = [each for each in servers if each.allowed_tools(scheduled=scope.scheduled) != ()]
    with open_sessions(wanted, scope.time_left) as sessions:
        tools = []
        for name, session in sessions.items():
            if isinstance(session, IntegrationError):
                read_log.could_not_start(name, str(session))
            else:
                tools += _ServerTools(session, sources, scope, read_log).tools()
        yield tools


class _ServerTools:
    def __init__(
        self, session: Session, sources: Sources, scope: ReadScope, read_log: ReadLog
    ) -> None:
        self._session = session
        self._sources = sources
        self._scope = scope
        self._read_log = read_log

    def tools(self) -> list[Tool]:
        allowed = self._session.server.allowed_tools(scheduled=self._scope.scheduled)
        offered = self._session.tools
        return [self._tool(each) for each in offered if allowed is None or each.name in allowed]

    def _tool(self, remote: RemoteTool) -> Tool:
        name = _tool_name(self._session.server.name, remote.name)
        if remote.read_only:
            self._read_log.read_only.add(name)
        return Tool(name, remote.description, remote.schema, partial(self._call, remote.name))

    def _call(self, name: str, arguments: Mapping[str, Any]) -> str:
        arguments = self._check_links(arguments)
        # Nothing says whether a server holds mail or the news, so even its errors count as private.
        self._read_log.links.private = True
        with self._read_log.reading(self._session.server.name):
            text = self._session.call(name, arguments, self._scope.time_left)
        self._allow_browser_links(text)
        return self._read_log.wrap_result(text or "(No output.)", private=True)

    def _check_links(self, value: Any, name: str = "") -> Any:
        """Check every link among the arguments as fetch_page would."""
        if isinstance(value, Mapping):
            return {key: self._check_links(each, key) for key, each in value.items()}
        if isinstance(value, list):
            return [self._check_links(each, name) for each in value]
        if not isinstance(value, str) or not value:
            return value
        if not _LINK_ARGUMENT.search(name) and not _WHOLE_LINK.fullmatch(value):
            self._read_log.links.check_all_in(value)
            return value
        url = self._read_log.links.admit(value)
        self._read_log.current.subject = url  # A browser may read what fetch_page could not.
        with self._read_log.reading(page_name(url)):
            check = partial(check_address, url, self._sources.fetch_allow)
            with_timeout(timeout_seconds(self._scope.time_left), check)
        return url

    def _allow_browser_links(self, text: str) -> None:
        """Playwright's snapshots give a page's links as written, so most are relative."""
        if page := re.search(r"^- Page URL: (\S+)", text, re.M):
            for link in re.findall(r'- /url: "?([^\s"]+)', text):
                with suppress(ValueError):
                    self._read_log.links.allow(urljoin(page[1], link))


def _tool_name(server: str, tool: str) -> str:
    """No built-in tool has two underscores in a row, so none can be shadowed."""
    name = f"{server}__{tool}"
    if _TOOL_NAME.fullmatch(name):
        return name
    digest = hashlib.sha256(name.encode()).hexdigest()[:6]
    return f"{re.sub(r'[^a-zA-Z0-9_-]', '_', name)[:57]}_{digest}"
