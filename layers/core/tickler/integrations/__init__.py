"""What tasks can read: calendars, weather, GitHub, Slack, web pages and MCP servers."""
