"""The tools of one loop: how they are declared to the model, and what became of their calls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tickler.agent.response import WEB_SEARCH, ApiObject, ModelResponse, encodable
from tickler.agent.schema import input_schema
from tickler.agent.tool import SourceError, Tool, ToolError

# More than a reading tool returns, as its last line marks it as data and must not be cut off.
MAX_RESULT_CHARACTERS = 32_000
_SEARCHES_PER_CALL = 3
_THE_WEB = "the web"


@dataclass(frozen=True)
class WebSearch:
    """Turns on the search that runs at Anthropic."""

    timezone: str
    on_result: Callable[[str], None]
    """Given the URL of each page found."""


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: ApiObject
    result: str
    failed: bool


class Toolbox:
    """One loop's tools, with their calls, the sources that failed and the tool that ended it."""

    def __init__(self, tools: Sequence[Tool], web_search: WebSearch | None) -> None:
        self._tools = {tool.name: tool for tool in tools}
        self._web_search = web_search
        self.calls: list[ToolCall] = []
        self.unread: dict[str, SourceError] = {}
        self.searched = False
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
                    "name": WEB_SEARCH,
                    "max_uses": _SEARCHES_PER_CALL,
                    "allowed_callers": ["direct"],  # Otherwise it runs inside code execution.
                    "user_location": place,
                }
            )
        return declared

    def run(self, call: ApiObject) -> ApiObject:
        result = {"type": "tool_result", "tool_use_id": call["id"]} | self._outcome(call)
        failed = "is_error" in result
        self.calls.append(ToolCall(call["name"], call["input"], result["content"], failed))
        return result

    def _outcome(self, call: ApiObject) -> ApiObject:
        try:
            tool = self._tools.get(call["name"])
            if tool is None:
                raise ToolError(f"No such tool. The tools are: {', '.join(self._tools)}.")
            output = tool.call(call["input"])
        except ToolError as error:
            return {"content": _truncated(str(error)), "is_error": True}
        if tool.ends_loop:
            self.ended_by = self.ended_by or tool.name
        return {"content": _truncated(output)}

    def are_write_only(self, calls: Sequence[ApiObject]) -> bool:
        return all((tool := self._tools.get(call["name"])) and tool.write_only for call in calls)

    def note_searches(self, response: ModelResponse) -> None:
        if self._web_search is None:
            return
        for block in response.blocks_of("web_search_tool_result"):
            self.searched, found = True, block["content"]
            if isinstance(found, list):
                self.unread.pop(_THE_WEB, None)
                for page in found:
                    self._web_search.on_result(page["url"])
            # Asking for one search more than we allow is not a failure: the earlier ones were read.
            elif found.get("error_code") != "max_uses_exceeded":
                self._note_unread(SourceError(_THE_WEB, "the search failed"))

    def _note_unread(self, error: SourceError) -> None:
        self.unread.setdefault(error.source, error)


def _truncated(result: str) -> str:
    if (excess := len(result) - MAX_RESULT_CHARACTERS) > 0:
        result = f"{result[:MAX_RESULT_CHARACTERS]}\n[Cut here: {excess} more characters.]"
    return encodable(result) if result.strip() else "(empty)"
