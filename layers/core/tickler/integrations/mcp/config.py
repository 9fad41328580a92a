"""The usual `{"mcpServers": ...}` JSON, with lists of the tools that may be used."""

import json
import re
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field, ValidationError

from tickler.domain.value import Value
from tickler.integrations.errors import IntegrationError
from tickler.integrations.text import decode

_SECRET_NAME = re.compile(r"token|key|secret|pass|auth|cookie", re.I)


class Server(Value):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    name: str
    type: str | None = None
    command: str | None = None
    args: tuple[str, ...] = Field(default=(), repr=False)
    env: dict[str, str] = Field(default_factory=dict, repr=False)
    cwd: str | None = None
    url: str | None = Field(default=None, repr=False)
    headers: dict[str, str] = Field(default_factory=dict, repr=False)
    disabled: bool = False
    scheduled_tools: tuple[str, ...] = Field(default=(), alias="scheduledTools")
    chat_tools: tuple[str, ...] | None = Field(default=None, alias="chatTools")

    def allowed_tools(self, *, scheduled: bool) -> tuple[str, ...] | None:
        """None means all of them."""
        return self.scheduled_tools if scheduled else self.chat_tools

    @property
    def secrets(self) -> list[str]:
        named = (self.env | self.headers).items()
        values = [
            value.removeprefix("Bearer ") for name, value in named if _SECRET_NAME.search(name)
        ]
        return [*values, self.url] if self.url else values


def read_config(config: str | None) -> list[Server]:
    """The enabled servers of a JSON text, or of the file at a path. Starts nothing."""
    config = (config or "").lstrip("\ufeff").strip().strip("\"'")
    if not config:
        return []
    try:
        document = json.loads(config if config.startswith(("{", "[")) else _read_file(config))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise IntegrationError(f"TICKLER_MCP is not valid JSON: {error.msg} ({place}).") from None
    entries = document.get("mcpServers") if isinstance(document, dict) else None
    if not isinstance(entries, dict):
        raise IntegrationError('TICKLER_MCP must have the form {"mcpServers": {"NAME": {...}}}.')
    servers = (_server(name, entry) for name, entry in entries.items())
    return [server for server in servers if not server.disabled]


def _read_file(path: str) -> str:
    try:
        return decode(Path(path).expanduser().read_bytes())
    except (OSError, ValueError, RuntimeError):
        # Not quoted: it may be mistyped JSON with a token in it.
        raise IntegrationError("TICKLER_MCP is neither JSON nor a file that can be read.") from None


def _server(name: str, entry: Any) -> Server:
    where = f"TICKLER_MCP, server {name!r}"
    if not isinstance(entry, dict):
        raise IntegrationError(f'{where}: write an object with a "command" or a "url".')
    try:
        server = Server.model_validate(entry | {"name": name})
    except ValidationError as error:
        fault = error.errors()[0]
        problem = fault["msg"].replace("valid tuple", "list")
        raise IntegrationError(f'{where}, "{fault["loc"][0]}": {problem}.') from None
    if bool(server.command) == bool(server.url):
        raise IntegrationError(f'{where}: give either a "command" or a "url".')
    if server.url and not server.url.startswith(("http://", "https://")):
        raise IntegrationError(f'{where}: the "url" must start with https:// or http://.')
    return server
