"""Synchronous sessions with MCP servers, over the asynchronous SDK."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tickler.integrations.errors import BadQuery, IntegrationError
from tickler.integrations.mcp.config import Server, read_config
from tickler.integrations.text import hide, one_line
from tickler.integrations.timeouts import TimeLeft, timeout_seconds, too_slow, wait_limit
from tickler.logs import fault, log

if TYPE_CHECKING:
    from anyio import Event
    from anyio.from_thread import BlockingPortal
    from mcp import Client

SECONDS_TO_CLOSE = 5
_ADVICE = "The operator can check it with `tickler doctor`."
_INVALID_PARAMS = -32602
_BAD_ARGUMENTS = re.compile(r"validation error|invalid (?:arguments|input|param)", re.I)


class _NotStarted(IntegrationError):
    """A server did not start. `cause` lacks the advice to run `doctor`, for `doctor` itself."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} {_ADVICE}")
        self.cause = cause


@dataclass(frozen=True)
class RemoteTool:
    name: str
    description: str
    schema: Mapping[str, Any]
    read_only: bool
    """Its server says that it changes nothing."""


@dataclass(frozen=True)
class Session:
    server: Server
    tools: list[RemoteTool]
    _client: "Client"
    _portal: "BlockingPortal"

    def call(self, name: str, arguments: Mapping[str, Any], time_left: TimeLeft) -> str:
        seconds = timeout_seconds(time_left)
        task = self._portal.start_task_soon(self._client.call_tool, name, dict(arguments))
        if not wait([task], seconds).done:
            task.cancel()
            raise too_slow(seconds)
        try:
            result = task.result()
        except Exception as error:
            log.warning("mcp_call_failed", extra={"server": self.server.name, **fault(error)})
            if getattr(error, "code", None) == _INVALID_PARAMS:
                raise BadQuery(one_line(hide(str(error), self.server.secrets), 500)) from None
            raise IntegrationError(f"its server failed or has stopped. {_ADVICE}") from None
        text = hide(_text_of(result), self.server.secrets)
        if result.is_error and _BAD_ARGUMENTS.search(text):
            raise BadQuery(one_line(text, 500))
        if result.is_error:
            raise IntegrationError(f'it answered "{one_line(text)}".')
        return text


def _text_of(result: Any) -> str:
    def words(block: Any) -> str:
        content = getattr(block, "resource", block)
        link = getattr(content, "uri", None)
        return str(getattr(content, "text", link or f"({block.type} left out)"))

    if not result.content and result.structured_content is not None:
        return json.dumps(result.structured_content, ensure_ascii=False)
    return "\n".join(map(words, result.content))


@contextmanager
def open_sessions(
    servers: Sequence[Server], time_left: TimeLeft
) -> Iterator[dict[str, Session | IntegrationError]]:
    """Start the servers side by side. Each name gets a session, or the reason it has none."""
    if not servers or not find_spec("mcp"):
        refusal = IntegrationError("the operator must install Tickler with its [mcp] extra.")
        yield {server.name: refusal for server in servers}
        return

    import anyio
    import mcp  # noqa: F401  Slow to import, which should not count against the servers.
    from anyio.from_thread import start_blocking_portal

    with start_blocking_portal() as portal:
        done = portal.call(anyio.Event)
        starts: dict[str, Future[Session]] = {server.name: Future() for server in servers}
        tasks = {
            server.name: portal.start_task_soon(
                _run_session, server, portal, starts[server.name], done
            )
            for server in servers
        }
        try:
            seconds = wait_limit(time_left).total_seconds()
            wait(starts.values(), seconds)
            yield {name: _outcome(starts[name], tasks[name], seconds) for name in starts}
        finally:
            portal.call(done.set)
            for task in wait(tasks.values(), SECONDS_TO_CLOSE).not_done:
                task.cancel()


def _outcome(
    start: Future[Session], task: Future[None], seconds: float
) -> Session | IntegrationError:
    if not start.done():
        task.cancel()
        return _NotStarted(f"its server took over {seconds:.2g} seconds to start.")
    if isinstance(start.exception(), FileNotFoundError):
        return _NotStarted("its server's command or folder was not found.")
    if start.exception():
        return _NotStarted("its server did not start, or refused the connection.")
    return start.result()


async def _run_session(
    server: Server, portal: "BlockingPortal", start: Future[Session], done: "Event"
) -> None:
    """The SDK's client must be entered and left by one task, so this one lasts the session."""
    from mcp import Client

    try:
        async with AsyncExitStack() as stack:
            client = await stack.enter_async_context(Client(await _transport(server, stack)))
            start.set_result(Session(server, await _list_tools(client), client, portal))
            await done.wait()
    except Exception as error:
        log.warning("mcp_server_failed", extra={"server": server.name, **fault(error)})
        if not start.done():
            start.set_exception(error)


async def _transport(server: Server, stack: AsyncExitStack) -> Any:
    import httpx2
    from mcp.client.sse import sse_client
    from mcp.client.stdio import StdioServerParameters, stdio_client
    from mcp.client.streamable_http import streamable_http_client

    if server.url and server.type == "sse":
        return sse_client(server.url, headers=server.headers)
    if server.url:
        http = httpx2.AsyncClient(headers=server.headers, timeout=None)
        return streamable_http_client(server.url, http_client=await stack.enter_async_context(http))
    command = StdioServerParameters(
        command=str(server.command), args=list(server.args), env=server.env, cwd=server.cwd
    )
    # A server's own log may quote what people asked it.
    return stdio_client(command, errlog=stack.enter_context(Path(os.devnull).open("w")))


async def _list_tools(client: "Client") -> list[RemoteTool]:
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    return [
        RemoteTool(
            tool.name,
            tool.description or "",
            tool.input_schema,
            read_only=bool(tool.annotations and tool.annotations.read_only_hint),
        )
        for tool in tools
    ]


def check(config: str | None) -> list[str]:
    """Start every server, and say what is wrong with each."""
    try:
        servers = read_config(config)
    except IntegrationError as error:
        return [str(error)]
    with open_sessions(servers, partial(timedelta, minutes=1)) as sessions:
        return [
            f"MCP server {name!r}: {problem}"
            for name, session in sessions.items()
            for problem in _problems(session)
        ]


def _problems(session: Session | IntegrationError) -> list[str]:
    if isinstance(session, _NotStarted):
        return [f"{session.cause} Check its entry in TICKLER_MCP."]
    if isinstance(session, IntegrationError):
        return [str(session)]
    offered = [tool.name for tool in session.tools]
    listed = dict.fromkeys(session.server.scheduled_tools + (session.server.chat_tools or ()))
    missing = (name for name in listed if name not in offered)
    return [f"it has no tool {name!r}. It has: {', '.join(offered)}." for name in missing]
