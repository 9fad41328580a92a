"""The MCP servers that the operator configures."""

from tickler.integrations.mcp.config import Server, read_config
from tickler.integrations.mcp.sessions import RemoteTool, Session, check, open_sessions

__all__ = ["RemoteTool", "Server", "Session", "check", "open_sessions", "read_config"]
