"""The tools that read the outside world: calendars, weather, GitHub, Slack, pages and MCP."""

from tickler.assistant.sources.needs import missing_for, needs_private
from tickler.assistant.sources.scope import ReadScope
from tickler.assistant.sources.toolset import ReadingTools, reading_tools

__all__ = ["ReadScope", "ReadingTools", "missing_for", "needs_private", "reading_tools"]
