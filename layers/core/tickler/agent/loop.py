"""The one tool loop, for conversations and scheduled tasks alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from typing import Literal, Protocol

from tickler.agent import prices
from tickler.agent.errors import ModelError, ToolRefused, from_stop_reason
from tickler.agent.model import Model, most_usage
from tickler.agent.response import ApiObject, ModelResponse, Usage, encodable, text_of
from tickler.agent.tool import SourceError, Tool
from tickler.agent.toolbox import Toolbox, WebSearch
from tickler.clock import Clock
from tickler.logs import log

_CACHED = {"type": "ephemeral"}
# Then it is offered again, in case the operator has mended it.
_REFUSED_TOOL_LEFT_OUT = timedelta(hours=1)


@dataclass(frozen=True)
class Message:
    role: Literal["user", "assistant"]
    text: str


@dataclass(frozen=True)
class Limits:
    steps: int
    """Model calls."""
    tokens: int
    """Input and output over all calls, not counting what is read again from the cache."""
    time: timedelta


class Meter(Protocol):
    def before_call(self) -> None:
        """Called before each model call and each tool call. Raise to stop the loop."""

    def reserve(self, microdollars: int, within: timedelta) -> None:
        """Called with the most that the next model call can cost. It may wait, or raise."""

    def charge(self, microdollars: int) -> None:
        """Called after each response from the model, usable or not, and after a time-out."""


@dataclass(frozen=True)
class Answer:
    text: str
    """What the model wrote after its last tool results. May be empty."""
    unread: tuple[SourceError, ...]
    ended_by: str | None
    """The name of the tool that ended the loop, if one did."""
    draft: str = ""
    """Text written beside calls of `write_only` tools, if no other tool was called later."""
    unseen: tuple[str, ...] = ()
    """The tools of the step that ended the loop, whose results the model never saw."""


class ToolLoop:
    """One conversation with a model, which can be taken up again within the same limits."""

    def __init__(
        self,
        model: Model,
        *,
        system: str,
        messages: Sequence[Message],
        tools: Sequence[Tool] = (),
        limits: Limits,
        meter: Meter,
        clock: Clock,
        web_search: WebSearch | None = None,
    ) -> None:
        self.toolbox = Toolbox(tools, web_search)
        self._model, self._system, self._clock = model, system, clock
        self._budget = _Budget(limits, meter, clock)
        self._steps_left = limits.steps
        # Thinking blocks are bound to all that came before them, so once the model has answered,
        # the system prompt and tools are fixed and the turns only grow.
        self._prefix: ApiObject | None = None
        self._turns = _opening_turns(messages)

    def run(self) -> Answer:
        """Ask the model, and run the tools that it calls, until it answers. Raises ModelError."""
        toolbox = self.toolbox
        written: list[ApiObject] = []
        draft = ""
        while self._steps_left:
            response = self._step()
            toolbox.note_searches(response)
            written += response.blocks

            if calls := response.blocks_of("tool_use"):
                if not self._steps_left:
                    break
                results = []
                for call in calls:
                    self._budget.before_call()
                    results.append(toolbox.run(call))
                if not toolbox.ended_by:
                    self._turns.append({"role": "user", "content": results})
                    draft = (text_of(written) or draft) if toolbox.are_write_only(calls) else ""
                    written = []
                    continue
            elif response.stop_reason == "pause_turn":
                continue
            unread, unseen = tuple(toolbox.unread.values()), tuple(call["name"] for call in calls)
            return Answer(text_of(written), unread, toolbox.ended_by, draft, unseen)
        raise ModelError("the work took too many steps")

    def tell(self, text: str) -> None:
        """Reply to the model's answer, for the next `run`."""
        self._turns.append({"role": "user", "content": encodable(text)})

    def _step(self) -> ModelResponse:
        self._steps_left -= 1
        response = self._ask(self._prefix) if self._prefix is not None else self._first_response()
        self._turns.append({"role": "assistant", "content": response.blocks})
        return response

    def _first_response(self) -> ModelResponse:
        """One refused tool fails the whole request, so go on without it."""
        left_out, now = self._model.tools_left_out, self._clock.now()
        while True:
            declared = self.toolbox.declarations()
            offered = [tool for tool in declared if left_out.get(tool["name"], now) <= now]
            self._prefix = _request_prefix(self._system, offered)
            try:
                return self._ask(self._prefix)
            except ToolRefused as refusal:
                log.error("tool_refused", extra={"provider": "anthropic", "tool": refusal.tool})
                left_out[refusal.tool] = now + _REFUSED_TOOL_LEFT_OUT

    def _ask(self, prefix: ApiObject) -> ModelResponse:
        request = prefix | {"messages": self._turns}
        if not self._steps_left and "tools" in prefix:
            request["tool_choice"] = {"type": "none"}
        return self._budget.ask(self._model, request)


class _Budget:
    """What is left of one loop's limits."""

    def __init__(self, limits: Limits, meter: Meter, clock: Clock) -> None:
        self._tokens_left = limits.tokens
        self._deadline = clock.now() + limits.time
        self._meter = meter
        self._clock = clock

    def before_call(self) -> timedelta:
        self._meter.before_call()
        return self._time_left()

    def _time_left(self) -> timedelta:
        time_left = self._deadline - self._clock.now()
        if time_left <= timedelta(0):
            raise ModelError("the work took too long")
        return time_left

    def ask(self, model: Model, request: ApiObject) -> ModelResponse:
        time_left = self.before_call()
        if self._tokens_left <= 0:
            raise ModelError("the work took too much reading and writing")
        most = prices.cost(model.name, most_usage(request), self._clock.now())
        self._meter.reserve(most, within=time_left / 2)
        try:
            response = model.ask(request, within=self._time_left())
        except ModelError as failure:
            if failure.likely_usage:
                self._charge(model, failure.likely_usage)
            raise
        self._tokens_left -= response.usage.new_tokens
        self._charge(model, response.usage)
        if error := from_stop_reason(response.stop_reason):
            log.warning("model_stopped", extra={"model": model.name, "why": response.stop_reason})
            raise error
        return response

    def _charge(self, model: Model, usage: Usage) -> None:
        self._meter.charge(prices.cost(model.name, usage, self._clock.now()))


def _request_prefix(system: str, tools: list[ApiObject]) -> ApiObject:
    prefix: ApiObject = {}
    if system.strip():
        # The cache's order is tools, system, messages, so this mark covers the tools too.
        prefix["system"] = [{"type": "text", "text": system, "cache_control": _CACHED}]
    if tools:
        # This mark follows the last block, so that each step rereads the one before cheaply.
        prefix |= {"tools": tools, "cache_control": _CACHED}
    return prefix


def _opening_turns(messages: Sequence[Message]) -> list[ApiObject]:
    """The API wants turns that alternate, are not blank, and start and end with the user's."""
    spoken = [message for message in messages if message.text.strip()]
    if not spoken or spoken[0].role != "user":
        spoken.insert(0, Message("user", "(The conversation starts here.)"))
    if spoken[-1].role != "user":
        spoken.append(Message("user", "(No new message.)"))
    return [
        {"role": role, "content": encodable("\n\n".join(message.text for message in run))}
        for role, run in groupby(spoken, key=lambda message: message.role)
    ]
