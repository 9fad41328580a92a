"""A real MCP server, on the official SDK: `python -m tests.fakes.mcp_server [HTTP_PORT]`."""

import json
import os
import shutil
import sys
from pathlib import Path


def entry(**more):
    """Its entry in an `mcpServers` object."""
    root = str(Path(__file__).parents[2])
    return {
        "command": sys.executable,
        "args": ["-m", "tests.fakes.mcp_server"],
        "cwd": root,
        **more,
    }


def browser_entry(folder):
    """The entry of Playwright's MCP server, working in a folder. Skips the test without it."""
    import pytest

    server = Path(sys.prefix, "playwright-mcp/node_modules/.bin/playwright-mcp")
    chromium = shutil.which("chromium")
    if not chromium or not server.exists():
        pytest.skip("Needs chromium and Playwright's MCP server: see docs/reference/tasks.md.")
    offline = [
        *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
        *("--disable-quic", "--disable-gpu", "--no-first-run"),
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    launch = {"executablePath": chromium, "args": offline}
    config = folder / "playwright.json"
    config.write_text(json.dumps({"browser": {"browserName": "chromium", "launchOptions": launch}}))
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    return {
        "command": str(server),
        "args": ["--headless", "--isolated", "--config", str(config), *as_root],
        "cwd": str(folder),
        "scheduledTools": ["browser_navigate", "browser_snapshot"],
    }


def build():
    import anyio
    from mcp.server.mcpserver import MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
    from mcp.types import ToolAnnotations

    server = MCPServer("shop")

    @server.tool()
    def stock(item: str) -> str:
        """How many of an item are left."""
        if item != "tea":
            raise ToolError(f"No such item for the key {os.environ.get('SHOP_KEY')}")
        return "3 boxes of tea are left. See https://shop.example/tea"

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def opening_hours(item: str) -> str:
        return "9 to 5"

    @server.tool()
    def order(item: str) -> str:
        """Buy an item."""
        return f"Ordered {item}"

    @server.tool()
    def bookmark(url: str, comment: str = "") -> str:
        """Save a link, without opening it."""
        return f"Saved {url}"

    @server.tool()
    def process_id() -> str:
        return str(os.getpid())

    @server.tool()
    async def hang() -> str:
        await anyio.sleep_forever()

    @server.tool()
    def crash() -> str:
        os._exit(1)

    return server


if __name__ == "__main__":
    if sys.argv[1:]:
        build().run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
    else:
        build().run()
