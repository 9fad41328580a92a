"""The parts of a Messages API response that Tickler reads."""

from itertools import groupby
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

WEB_SEARCH = "web_search"

ApiObject = dict[str, Any]
UsageCount = Annotated[int, BeforeValidator(lambda value: value or 0)]


class ServerToolUse(BaseModel):
    web_search_requests: UsageCount = 0


class Usage(BaseModel):
    """The three input counts do not overlap, and the output count includes thinking."""

    input_tokens: UsageCount = 0
    cache_creation_input_tokens: UsageCount = 0
    cache_read_input_tokens: UsageCount = 0
    output_tokens: UsageCount = 0
    server_tool_use: ServerToolUse | None = None

    @property
    def new_tokens(self) -> int:
        return self.input_tokens + self.cache_creation_input_tokens + self.output_tokens

    @property
    def searches(self) -> int:
        return self.server_tool_use.web_search_requests if self.server_tool_use else 0


class ModelResponse(BaseModel):
    blocks: list[ApiObject] = Field(alias="content")
    """As they came: thinking blocks are only accepted back if nothing around them has changed."""
    stop_reason: str | None
    usage: Usage

    def blocks_of(self, kind: str) -> list[ApiObject]:
        return [block for block in self.blocks if block.get("type") == kind]


def text_of(blocks: list[ApiObject]) -> str:
    """Citations cut a sentence into neighbouring blocks; any other block ends a paragraph."""
    passages = (
        "".join(block["text"] for block in run).strip()
        for kind, run in groupby(blocks, key=lambda block: block.get("type"))
        if kind == "text"
    )
    return "\n\n".join(filter(None, passages))


def encodable(text: str) -> str:
    """Replace lone surrogates with '?': JSON can hold them, but UTF-8 cannot."""
    return text.encode(errors="replace").decode()
