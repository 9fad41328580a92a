"""The one tool loop, for conversations and scheduled tasks alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from typing import Literal, Protocol

from tickler.agent import prices
from tickler.agent.errors import ModelError, from_stop_reason
from tickler.agent.model import Model, most_usage
from tickler.agent.response import ApiObject, ModelResponse, Usage, text_of
from tickler.agent.schema import input_schema
from tickler.agent.tool import SourceError, Tool, ToolError
from tickler.clock import Clock
from tickler.logs import log

# More than a reading tool returns, as its last line marks it as data and must not be cut off.
MAX_RESULT_CHARACTERS = 32_000
_SEARCHES_PER_CALL = 3
_CACHED = {"type": "ephemeral"}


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
class WebSearch:
    """Turns on the search that runs at Anthropic."""

    timezone: str
    on_result: Callable[[str], None]
    """Given the URL of each page found."""


@dataclass(frozen=True)
class Answer:
    text: str
    """What the model wrote after its last tool results. May be empty."""
    unread: tuple[SourceError, ...]
    ended_by: str | None
    """The name of the tool that ended the loop, if one did."""
    draft: str = ""
    """Text written beside calls of `write_only` tools, if no other tool was called later."""


def run_loop(
    model: Model,
    *,
    system: str,
    messages: Sequence[Message],
    tools: Sequence[Tool],
    limits: Limits,
    meter: Meter,
    clock: Clock,
    web_search: WebSearch | None = None,
) -> Answer:
    """Ask the model, and run the tools that it calls, until it answers. Raises ModelError."""
    budget = _Budget(limits, meter, clock)
    toolbox = _Toolbox(tools, web_search)
    # Thinking blocks are bound to all that came before them: the prefix is fixed, turns only grow.
    prefix = _request_prefix(system, toolbox.declarations())
    turns = _opening_turns(messages)
    written: list[ApiObject] = []
    draft = ""

    for step in range(1, limits.steps + 1):
        is_last = step == limits.steps
        request = prefix | {"messages": turns}
        if is_last and "tools" in prefix:
            request["tool_choice"] = {"type": "none"}
        response = budget.ask(model, request)
        toolbox.note_searches(response)
        turns.append({"role": "assistant", "content": response.blocks})
        written += response.blocks

        if calls := response.blocks_of("tool_use"):
            if is_last:
                break
            results = []
            for call in calls:
                budget.before_call()
                results.append(toolbox.run(call))
            if not toolbox.ended_by:
                turns.append({"role": "user", "content": results})
                draft = (text_of(written) or draft) if toolbox.are_write_only(calls) else ""
                written = []
                continue
        elif response.stop_reason == "pause_turn":
            continue
        return Answer(text_of(written), tuple(toolbox.unread.values()), toolbox.ended_by, draft)
    raise ModelError("the work took too many steps")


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


class _Toolbox:
    """One loop's tools, with the sources that failed and the tool that ended the loop."""

    def __init__(self, tools: Sequence[Tool], web_search: WebSearch | None) -> None:
        self._tools = {tool.name: tool for tool in tools}
        self._web_search = web_search
        self.unread: dict[str, SourceError] = {}
        self.ended_by: str | None = None

    def declarations(self) -> list[ApiObject]:
        declared: list[ApiObject] = [
            {"name": name, "description": t.description, "input_schema": input_schema(t.schema)}
            for name, t in self._tools.items()
        ]
        if self._web_search:
            place = {"type": "approximate", "timezone": str(self._web_search.timezone)}
            declared.append(
                {
                    "type": "web_search_20260318",
                    "name": "web_search",
                    "max_uses": _SEARCHES_PER_CALL,
                    "allowed_callers": ["direct"],  # Otherwise it runs inside code execution.
                    "user_location": place,
                }
            )
        return declared

    def run(self, call: ApiObject) -> ApiObject:
        result = {"type": "tool_result", "tool_use_id": call["id"]}
        try:
            tool = self._tools.get(call["name"])
            if tool is None:
                raise ToolError(f"No such tool. The tools are: {', '.join(self._tools)}.")
            output = tool.call(call["input"])
        except ToolError as error:
            if isinstance(error, SourceError):
                self._note_unread(error)
            return result | {"content": _truncated(str(error)), "is_error": True}
        if tool.ends_loop:
            self.ended_by = self.ended_by or tool.name
        return result | {"content": _truncated(output)}

    def are_write_only(self, calls: Sequence[ApiObject]) -> bool:
        return all((tool := self._tools.get(call["name"])) and tool.write_only for call in calls)

    def note_searches(self, response: ModelResponse) -> None:
        if self._web_search is None:
            return
        for block in response.blocks_of("web_search_tool_result"):
            found = block["content"]
            if isinstance(found, list):
                for page in found:
                    self._web_search.on_result(page["url"])
            # Asking for one search more than we allow is not a failure: the earlier ones were read.
            elif found.get("error_code") != "max_uses_exceeded":
                self._note_unread(SourceError("the web", "the search failed"))

    def _note_unread(self, error: SourceError) -> None:
        self.unread.setdefault(error.source, error)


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
        {"role": role, "content": _encodable("\n\n".join(message.text for message in run))}
        for role, run in groupby(spoken, key=lambda message: message.role)
    ]


def _truncated(result: str) -> str:
    if (excess := len(result) - MAX_RESULT_CHARACTERS) > 0:
        result = f"{result[:MAX_RESULT_CHARACTERS]}\n[Cut here: {excess} more characters.]"
    return _encodable(result) if result.strip() else "(empty)"


def _encodable(text: str) -> str:
    """Replace lone surrogates with '?': JSON can hold them, but UTF-8 cannot."""
    return text.encode(errors="replace").decode()
