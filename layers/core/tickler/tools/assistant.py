"""One piece of work by the model, in chat or in a run: read, answer, clean up, and pay for it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from tickler.agent.loop import Limits, Message, WebSearch, run_loop
from tickler.agent.model import Model, ModelError
from tickler.agent.polish import polish
from tickler.agent.tool import SourceError, Tool
from tickler.clock import Clock
from tickler.domain.address import Address, Target
from tickler.domain.content import Block
from tickler.domain.user import User
from tickler.integrations.sources import Sources
from tickler.logs import log
from tickler.storage.ledger import Ledger, OverCap
from tickler.tools.dates import date_tool
from tickler.tools.reading import Reader, reading_tools

# What these return was not written by strangers.
_TRUSTED_SOURCES = ("get_weather", "get_calendar_events", "create_calendar_event")


@dataclass
class Tab:
    """Meters one piece of work against its person's caps."""

    ledger: Ledger
    user: User
    still_wanted: Callable[[], None] = lambda: None
    spent: int = 0

    def before_call(self) -> None:
        self.still_wanted()
        self.ledger.check(self.user)

    def charge(self, microdollars: int) -> None:
        self.spent += microdollars
        self.ledger.charge(self.user.owner, microdollars)


@dataclass(frozen=True, kw_only=True)
class Brief:
    system: str
    messages: Sequence[Message]
    tools: Sequence[Tool]
    limits: Limits
    reader: Reader
    on_outside_text: Callable[[], None] = lambda: None
    """Called when the model is about to read what a stranger may have written."""


@dataclass(frozen=True)
class Work:
    text: str
    unread: Sequence[SourceError] = ()
    footnotes: Sequence[str] = ()
    """Written by code: what could not be read, and the credit that sources ask for."""
    receipts: Sequence[str] = ()

    @property
    def footer(self) -> list[Block]:
        return [Block(text="\n".join(self.footnotes))] if self.footnotes else []


@dataclass(frozen=True)
class Assistant:
    model: Model
    rewriter: Model
    sources: Sources
    web_search: bool
    ledger: Ledger
    clock: Clock

    def work(self, brief: Brief, tab: Tab) -> Work:
        """Raises ModelError, OverCap, or whatever the tab's `still_wanted` does."""
        tab.before_call()
        reader = brief.reader
        with reading_tools(self.sources, reader) as reading:

            def found(url: str) -> None:
                reading.allow_url(url)
                brief.on_outside_text()

            readers = [_announced(tool, brief.on_outside_text) for tool in reading.tools]
            tools = [*brief.tools, date_tool(reader.zone, reader.now), *readers]
            try:
                answer = run_loop(
                    self.model,
                    system=brief.system,
                    messages=brief.messages,
                    tools=tools,
                    limits=brief.limits,
                    meter=tab,
                    clock=self.clock,
                    web_search=WebSearch(reader.zone.key, found) if self.web_search else None,
                )
            except ModelError as error:
                event = "credential_error" if error.for_operator else "model_failed"
                log.error(event, extra={"provider": "anthropic", "reason": error.reason})
                raise
        unread = list({error.source: error for error in (*reading.unread, *answer.unread)}.values())
        text = "" if answer.ended_by else self._polished(answer.text, tools, tab)
        return Work(text, unread, [*map(str, unread), *reading.credits], reading.receipts)

    def _polished(self, text: str, tools: Sequence[Tool], tab: Tab) -> str:
        names = [tool.name for tool in tools]
        try:
            return polish(
                text, tool_names=names, rewriter=self.rewriter, meter=tab, clock=self.clock
            )
        except OverCap:
            return polish(text, tool_names=names, rewriter=None, meter=tab, clock=self.clock)


def reader_for(
    user: User,
    asker: Address,
    chat: Target,
    now: datetime,
    *,
    may_share: bool = False,
    time_left: Callable[[], timedelta],
) -> Reader:
    """What may be read for this chat. A shared room gets nothing private without consent."""
    private = may_share or not chat.shared
    return Reader(
        zone=user.zone,
        now=now,
        time_left=time_left,
        place=user.place if private else None,
        units=user.units,
        connections=user.connections if private else (),
        slack_user=asker.id if asker.channel == "slack" else None,
        slack_room=chat.chat if chat.shared and chat.channel == "slack" else None,
        may_share=may_share,
        holds_private=private and bool(user.notes),
    )


def _announced(tool: Tool, announce: Callable[[], None]) -> Tool:
    if tool.name in _TRUSTED_SOURCES:
        return tool

    def call(arguments: Mapping[str, Any]) -> str:
        announce()
        return tool.call(arguments)

    return replace(tool, call=call)
