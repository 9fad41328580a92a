"""What can go wrong with a model call, named by what the caller should do about it."""

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING

from tickler.agent.response import WEB_SEARCH, Usage

if TYPE_CHECKING:
    from anthropic import APIStatusError

_LONGEST_RETRY_AFTER = timedelta(days=1)


class ModelError(Exception):
    """A model call, or a loop of them, gave no usable answer."""

    def __init__(
        self,
        reason: str,
        *,
        transient: bool = False,
        retry_after: timedelta | None = None,
        for_operator: bool = False,
        remedy: str = "",
        likely_usage: Usage | None = None,
    ) -> None:
        super().__init__(reason)
        self.reason = reason
        """A lower-case clause, fit for the person and for the log."""
        self.transient = transient
        self.retry_after = retry_after
        self.for_operator = for_operator
        self.remedy = remedy
        """Advice for the operator. It may quote Anthropic, so it stays out of logs."""
        self.likely_usage = likely_usage
        """An estimate for a call that was given up on, and may be billed all the same."""


class ToolRefused(ModelError):
    """The API will take no request that offers this tool."""

    def __init__(self, tool: str, said: str) -> None:
        super().__init__(
            f"the model does not accept the tool {tool}",
            for_operator=True,
            remedy=f"Anthropic answered: {said}",
        )
        self.tool = tool


def needs_operator(reason: str, remedy: str) -> ModelError:
    return ModelError(reason, for_operator=True, remedy=remedy)


def bad_key() -> ModelError:
    return needs_operator(
        "the model's API key is not valid",
        "Set ANTHROPIC_API_KEY to a key from the Anthropic Console.",
    )


def from_stop_reason(stop_reason: str | None) -> ModelError | None:
    """The error for a response that must not be used, tool calls included. Otherwise None."""
    match stop_reason:
        case "end_turn" | "stop_sequence" | "tool_use" | "pause_turn":
            return None
        case "refusal":
            return ModelError("the model declined to answer")
        case "max_tokens" | "model_context_window_exceeded":
            return ModelError("the model's answer was cut short")
        case "schema_enforcement_failed":
            return ModelError("the model's answer was malformed", transient=True)
        case _:
            return needs_operator("the model stopped for an unknown reason", "Upgrade Tickler.")


def from_status(error: "APIStatusError", tools: Sequence[str]) -> ModelError:
    """`tools` are the names in the request, in order."""
    status = error.status_code
    # Only the wording tells one 400 from another. One that is reworded is a plain rejection.
    wording = str(error.api_message).lower() if status == 400 else ""

    # Two spend limits arrive as a 429, yet last until the next month.
    if (error.error_code or "").endswith("spend_limit_reached") or "usage limits" in wording:
        return needs_operator(
            "the model account has reached its spending limit",
            "Raise the limit in the Anthropic Console, or wait for the next month.",
        )
    if status == 402 or "credit balance" in wording:
        return needs_operator(
            "the model account is out of credit", "See Billing in the Anthropic Console."
        )
    if status == 413 or "prompt is too long" in wording:
        return ModelError("there was too much for the model to read")
    if tool := _tool_at_fault(wording, tools):
        return ToolRefused(tool, str(error.api_message))
    if "workspace" in wording:
        return needs_operator(
            "the model account's workspace is missing or wrong",
            "Set ANTHROPIC_WORKSPACE_ID to the id of a workspace that the key can use.",
        )
    if status == 401:
        return bad_key()
    if status == 403:
        return needs_operator(
            "the model account lacks permission",
            "Check the key's workspace and its access in the Anthropic Console.",
        )
    if status == 404:
        return needs_operator(
            "the configured model was not found",
            "Check TICKLER_MODEL, TICKLER_FAST_MODEL and, if it is set, ANTHROPIC_BASE_URL.",
        )
    if status in (408, 409, 429) or status >= 500:
        reasons = {429: "the model is getting too many requests", 529: "the model is overloaded"}
        return ModelError(
            reasons.get(status, "the model is not available"),
            transient=True,
            retry_after=_retry_after(error.response.headers.get("retry-after", "")),
            remedy="Try again in a few minutes.",
        )
    return needs_operator(
        "the model rejected the request", f"Anthropic answered {status}: {error.api_message}"
    )


def _tool_at_fault(wording: str, tools: Sequence[str]) -> str | None:
    """A fault in a declaration opens with its place, as in `tools.17.custom.input_schema`."""
    if (place := re.match(r"tools\.(\d+)", wording)) and int(place[1]) < len(tools):
        return tools[int(place[1])]
    return WEB_SEARCH if WEB_SEARCH in tools and re.search("web[ _]search", wording) else None


def _retry_after(seconds: str) -> timedelta | None:
    try:
        return min(max(timedelta(seconds=float(seconds)), timedelta(0)), _LONGEST_RETRY_AFTER)
    except (ValueError, OverflowError):
        return None
