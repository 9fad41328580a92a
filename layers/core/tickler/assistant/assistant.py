"""One piece of work by the model, in chat or in a run: read, answer, clean up, and pay for it."""

import random
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from tickler.agent.errors import ModelError
from tickler.agent.loop import Answer, Limits, Message, ToolLoop
from tickler.agent.model import Model
from tickler.agent.polish import polish
from tickler.agent.tool import SourceError, Tool
from tickler.agent.toolbox import WebSearch
from tickler.assistant.dates import date_tool
from tickler.assistant.sources import ReadingTools, ReadScope
from tickler.clock import Clock
from tickler.domain.address import Address, Target
from tickler.domain.content import Block
from tickler.domain.user import User
from tickler.integrations.sources import Sources
from tickler.logs import log
from tickler.storage.ledger import CapReserved, Ledger, OverCap, Reservation

_LONGEST_WAIT_FOR_ROOM = timedelta(seconds=30)
_LONGEST_REMARK = 100
_REMARK = re.compile(
    r"^\W*(?:ok|okay|(?:all )?done|saved|sent|noted)\W*$|\blearnings\b|\b(?:see|is) above\b"
    r"|\b(?:my |^)notes\b|\bthe watch (?:has|is|will)\b",
    re.IGNORECASE,
)


@dataclass
class SpendMeter:
    """Meters one piece of work against its person's caps. Call `release` when the work ends.

    A reservation is kept from one call to the next, so that work which has begun is finished
    before more begins.
    """

    ledger: Ledger
    clock: Clock
    user: User
    still_wanted: Callable[[], None]
    for_task: bool = False
    spent: int = 0
    calls: int = 0
    _held: Reservation | None = None

    def before_call(self) -> None:
        self.still_wanted()
        self.ledger.check(self.user, for_task=self.for_task)

    def reserve(self, microdollars: int, within: timedelta) -> None:
        self.release()
        give_up_at = self.clock.now() + min(within, _LONGEST_WAIT_FOR_ROOM)
        while self._held is None:
            try:
                self._held = self.ledger.reserve(self.user, microdollars, for_task=self.for_task)
            except CapReserved:
                if self.clock.now() >= give_up_at:
                    raise
                self.clock.sleep(random.uniform(0.5, 1.5))
                self.still_wanted()

    def charge(self, microdollars: int) -> None:
        assert self._held, "a call was made without a reservation"
        self.spent += microdollars
        self.calls += 1
        self.ledger.charge(self._held, microdollars)

    def release(self) -> None:
        held, self._held = self._held, None
        if held:
            self.ledger.release(held)


@dataclass(frozen=True, kw_only=True)
class AgentRequest:
    system: str
    messages: Sequence[Message]
    tools: Sequence[Tool]
    """Those that act. Every request has resolve_date and the reading tools as well."""
    limits: Limits
    scope: ReadScope
    reading: ReadingTools
    fallback: Callable[[], str] = str
    """What to send, cleaned up like an answer, if the model writes nothing more."""
    known_down: Collection[SourceError] = ()
    """Servers that did not start, of which the person has been told already."""


@dataclass(frozen=True)
class AgentResult:
    text: str
    unread: Sequence[SourceError] = ()
    credits: Sequence[str] = ()
    searched: bool = False
    """A web search was tried, whatever it found."""
    unseen: Sequence[str] = ()
    """The tools that it called in its last step, and so never saw the results of."""

    @property
    def footer(self) -> list[Block]:
        """Written by code: what could not be read, and the credit that sources ask for."""
        lines = [*map(str, self.unread), *self.credits]
        return [Block(text="\n".join(lines))] if lines else []


@dataclass(frozen=True)
class Assistant:
    model: Model
    fast_model: Model
    sources: Sources
    web_search: bool
    ledger: Ledger
    clock: Clock

    def work(self, request: AgentRequest, meter: SpendMeter) -> AgentResult:
        """Raises what `Work.answer` does."""
        return Work(self, request, meter).answer()


class Work:
    """The model's loop on one request, and the clean-up of what it writes."""

    def __init__(self, assistant: Assistant, request: AgentRequest, meter: SpendMeter) -> None:
        scope, reading = request.scope, request.reading
        self._assistant, self._request, self._meter = assistant, request, meter
        self._tools = [
            *request.tools,
            date_tool(scope.zone, scope.now, meter.user.region),
            *reading.tools,
        ]
        search = WebSearch(scope.zone.key, reading.allow_url)
        self.loop = ToolLoop(
            assistant.model,
            system=request.system,
            messages=[*request.messages, *_already_unread(request)],
            tools=self._tools,
            limits=request.limits,
            meter=meter,
            clock=assistant.clock,
            web_search=search if assistant.web_search else None,
        )

    def answer(self) -> AgentResult:
        """Raises ModelError, OverCap, or whatever the meter's `still_wanted` does."""
        try:
            answer = self.loop.run()
        except ModelError as error:
            event = "credential_error" if error.for_operator else "model_failed"
            log.error(event, extra={"provider": "anthropic", "reason": error.reason})
            raise
        reading = self._request.reading
        text = "" if answer.ended_by else self._polished(_message(answer))
        unread = {error.source: error for error in (*reading.unread, *answer.unread)}
        return AgentResult(
            text or self._polished(self._request.fallback()),
            [each for each in unread.values() if each not in self._request.known_down],
            reading.credits,
            self.loop.toolbox.searched,
            answer.unseen,
        )

    def _polished(self, text: str) -> str:
        """An answer that is paid for is sent even if the cap leaves nothing for a rewrite."""
        names = [tool.name for tool in self._tools]
        clean = partial(polish, tool_names=names, meter=self._meter, clock=self._assistant.clock)
        try:
            return clean(text, rewriter=self._assistant.fast_model)
        except OverCap:
            return clean(text, rewriter=None)


def _already_unread(request: AgentRequest) -> list[Message]:
    """A server that did not start has no tool, so no result would say that code reports it."""
    down = " ".join(
        f"Could not read {each.source}. "
        + (
            "The person was told earlier. Say so only if their message needs it."
            if each in request.known_down
            else "Code tells the person, so do not."
        )
        for each in request.reading.unread
    )
    return [Message("user", f"(From code: {down})")] if down else []


def _message(answer: Answer) -> str:
    """A model may write its message beside a call, and then only remark on having made the call."""
    if answer.draft and _is_remark(answer.text) and not _is_remark(answer.draft):
        return answer.draft
    return answer.text


def _is_remark(text: str) -> bool:
    return not text or (len(text) <= _LONGEST_REMARK and bool(_REMARK.search(text)))


def scope_for(
    user: User,
    asker: Address,
    chat: Target,
    now: datetime,
    *,
    may_share: bool = False,
    time_left: Callable[[], timedelta],
) -> ReadScope:
    """What may be read for this chat. A shared room gets nothing private without consent."""
    private = may_share or not chat.shared
    return ReadScope(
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
