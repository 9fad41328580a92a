"""The tools that this installation offers the model, declared so that they can be checked."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import NoReturn, get_args
from zoneinfo import ZoneInfo

from tickler.agent.response import ApiObject
from tickler.agent.toolbox import Toolbox, WebSearch
from tickler.assistant.chat_tools import chat_tools
from tickler.assistant.dates import date_tool
from tickler.assistant.run_tools import RunTools
from tickler.assistant.sources import ReadScope, reading_tools
from tickler.assistant.staging import Staging
from tickler.domain.connection import Connection, ConnectionKind
from tickler.integrations.sources import Sources


def declared_tools(sources: Sources, now: datetime, *, web_search: bool) -> list[ApiObject]:
    """Chat's, for someone with everything connected, and a watch's.

    This starts the MCP servers, and calls no tool.
    """
    scope = ReadScope(
        zone=ZoneInfo("UTC"),
        now=now,
        time_left=lambda: timedelta(minutes=1),
        connections=[Connection(kind=k, label="", secret="") for k in get_args(ConnectionKind)],
        slack_user="TEAM/USER",
        message_id="none",
    )
    with (
        reading_tools(sources, scope) as in_chat,
        reading_tools(sources, replace(scope, scheduled=True)) as in_a_run,
    ):
        tools = [
            *chat_tools(Staging(_nobody, in_chat, _nobody)),
            date_tool(scope.zone, now, None),
            *in_chat.tools,
            *in_a_run.tools,
            *RunTools(in_a_run, scope.zone, watch=True).all(),
        ]
        search = WebSearch(scope.zone.key, in_chat.allow_url) if web_search else None
        return Toolbox(tools, search).declarations()


def _nobody() -> NoReturn:
    raise AssertionError("a tool that was only to be declared has been called")
