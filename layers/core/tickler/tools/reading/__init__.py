"""The tools that read the outside world: calendars, weather, GitHub, Slack, pages and MCP."""

from tickler.tools.reading.needs import missing_for, needs_private
from tickler.tools.reading.reader import Reader
from tickler.tools.reading.toolset import ReadingTools, reading_tools

__all__ = ["Reader", "ReadingTools", "missing_for", "needs_private", "reading_tools"]
