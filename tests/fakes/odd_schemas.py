"""An MCP server with two tools that are valid there, and that Anthropic's API refuses."""

from tests.fakes import mcp_server


def entry(**more):
    return mcp_server.entry(args=["-m", __name__], **more)


def build():
    from typing import Annotated

    from mcp.server.mcpserver import MCPServer
    from pydantic import Field, WithJsonSchema

    server = MCPServer("odd")

    @server.tool()
    def bracketed(ids: Annotated[str, Field(alias="ids[]")]) -> str:
        return ids

    @server.tool()
    def sound() -> str:
        return "It works"

    @server.tool()
    def draft_four(
        count: Annotated[int, WithJsonSchema({"minimum": 0, "exclusiveMinimum": True})],
    ) -> str:
        return str(count)

    return server


if __name__ == "__main__":
    build().run()
