"""The client of Anthropic's Messages API. It never retries: callers schedule their own retries."""

import json
import threading
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pydantic import ValidationError

from tickler.agent.errors import ModelError, ToolRefused, bad_key, from_status, needs_operator
from tickler.agent.response import ApiObject, ModelResponse, ServerToolUse, Usage
from tickler.integrations.errors import NoAnswer
from tickler.integrations.timeouts import with_timeout
from tickler.logs import log

if TYPE_CHECKING:
    from anthropic import Anthropic

__all__ = ["Model", "ModelError", "most_usage"]

_STALLED_AFTER = timedelta(seconds=120)
_CONNECT_SECONDS = 5
_MAX_TOKENS = 8192  # Thinking counts against this, so even a short text needs thousands.
_CHARACTERS_A_TOKEN = 3
_FEWEST_CHARACTERS_A_TOKEN = 2
# An allowance: the API sets no limit on what a search adds to the input.
_TOKENS_A_SEARCH = 10_000
_TOKENS_A_SECOND = 50
_OLDER_THAN_EFFORT = ("claude-haiku-4", "claude-sonnet-4-5")
_CHECK_ADDRESS = "Check the network and, if it is set, ANTHROPIC_BASE_URL."


class Model:
    """One model on one account. Cheap to make, and safe to share between threads."""

    def __init__(
        self, name: str, api_key: str, base_url: str | None = None, workspace: str | None = None
    ) -> None:
        self.name = name
        self.tools_left_out: dict[str, datetime] = {}
        """The tools that the API has refused, each with when to offer it again."""
        self._headers = {"anthropic-workspace-id": workspace} if workspace else {}
        self._api_key = api_key.strip()
        self._base_url = base_url or None
        self._client: Anthropic | None = None
        self._lock = threading.Lock()

    def check(self, tools: Sequence[ApiObject] = ()) -> list[ModelError]:
        """Each tool that is refused, and whatever else is wrong.

        Only a real call shows an account without credit. A refused one is free.
        """
        request = {"messages": [{"role": "user", "content": "Say OK."}], "max_tokens": 16}
        try:
            self.ask(request | ({"tools": tools} if tools else {}), within=timedelta(seconds=30))
        except ToolRefused as refusal:
            return [refusal, *self.check([tool for tool in tools if tool["name"] != refusal.tool])]
        except ModelError as error:
            return [error]
        return []

    def ask(self, request: ApiObject, *, within: timedelta) -> ModelResponse:
        """Make one call. The reply may have any stop reason, and has to be paid for regardless."""
        defaults: ApiObject = {"model": self.name, "max_tokens": _MAX_TOKENS}
        if not self.name.startswith(_OLDER_THAN_EFFORT):
            defaults["output_config"] = {"effort": "low"}
        seconds = min(within, _STALLED_AFTER).total_seconds()
        try:
            return with_timeout(seconds, lambda: self._post(defaults | request, seconds))
        except NoAnswer:
            # A stalled call is worth another try; work that has used all of its time is not.
            raise ModelError(
                "the model took too long",
                transient=within > _STALLED_AFTER,
                remedy=_CHECK_ADDRESS,
                likely_usage=_likely_usage(request, seconds),
            ) from None

    def _connect(self) -> "Anthropic":
        if not (self._api_key and self._api_key.isascii() and self._api_key.isprintable()):
            raise bad_key()
        if self._base_url and not _is_web_address(self._base_url):
            raise needs_operator(
                "the model's address is not valid",
                "Set ANTHROPIC_BASE_URL to a whole http:// or https:// address, or unset it.",
            )
        with self._lock:
            if self._client is None:
                from anthropic import Anthropic  # Takes seconds, which a webhook cannot spare.

                self._client = Anthropic(
                    api_key=self._api_key,
                    base_url=self._base_url,
                    default_headers=self._headers,
                    max_retries=0,
                )
            return self._client

    def _post(self, request: ApiObject, seconds: float) -> ModelResponse:
        client = self._connect()
        from anthropic import APIConnectionError, APIStatusError, Timeout

        # The extra second lets the caller's own deadline be the one that reports a slow answer.
        timeout = Timeout(seconds + 1, connect=_CONNECT_SECONDS)
        try:
            response = client.messages.with_raw_response.create(**request, timeout=timeout)
            return ModelResponse.model_validate_json(response.http_response.read())
        except APIStatusError as error:
            log.warning(
                "model_call_failed",
                extra={
                    "model": self.name,
                    "status": error.status_code,
                    "error_code": error.error_code or error.type,
                    "request_id": error.request_id,
                },
            )
            raise from_status(error, [tool["name"] for tool in request.get("tools", ())]) from None
        except APIConnectionError:
            reason = "the model could not be reached"
        except ValidationError:
            reason = "the model's answer could not be read"
        raise ModelError(reason, transient=True, remedy=_CHECK_ADDRESS)


def most_usage(request: ApiObject) -> Usage:
    """A call at its dearest: all input written to the cache, every search, the longest answer."""
    searches = sum(tool.get("max_uses", 0) for tool in request.get("tools", ()))
    written = len(json.dumps(request)) // _FEWEST_CHARACTERS_A_TOKEN + searches * _TOKENS_A_SEARCH
    return Usage(
        cache_creation_input_tokens=written,
        output_tokens=_MAX_TOKENS,
        server_tool_use=ServerToolUse(web_search_requests=searches),
    )


def _likely_usage(request: ApiObject, seconds: float) -> Usage:
    """Estimate a timed-out call: all input uncached, and output until the time-out."""
    return Usage(
        input_tokens=len(json.dumps(request)) // _CHARACTERS_A_TOKEN,
        output_tokens=round(seconds * _TOKENS_A_SECOND),
    )


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return has_host and parts.scheme in ("http", "https") and url.isprintable()
