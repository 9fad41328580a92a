"""Anthropic's Messages API, answering from a script and refusing what the real one refuses."""

import hashlib
import itertools
import json
import re
import threading
from collections import deque
from dataclasses import dataclass, field, replace
from functools import cache

from jsonschema import Draft202012Validator, SchemaError

from tests.fakes.server import DropConnection, FakeServer, json_response

MODELS = {
    *("claude-sonnet-5-6", "claude-sonnet-5-5", "claude-haiku-5-5", "claude-haiku-4-5"),
    *("claude-opus-5-6", "claude-fable-5-2"),
}
PARAMETERS = {
    *("model", "max_tokens", "messages", "system", "tools", "tool_choice", "thinking"),
    *("output_config", "cache_control", "metadata", "stop_sequences"),
}
ERROR_TYPES = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}
SCHEMA_KEYWORDS = {
    *Draft202012Validator.VALIDATORS,
    *("title", "description", "default", "examples", "$defs", "definitions", "$schema"),
}


@dataclass(frozen=True)
class Reply:
    blocks: tuple = ()
    stop_reason: str | None = None
    usage: dict = field(default_factory=dict)

    def using(self, **usage):
        """Report these counts. Otherwise a token is four characters of JSON, and none is cached."""
        return replace(self, usage=usage)


@dataclass(frozen=True)
class Failure:
    status: int
    message: str
    error_code: str | None = None
    retry_after: object = None

    def response(self):
        kind = ERROR_TYPES.get(self.status, "invalid_request_error")
        error = {"type": kind, "message": self.message}
        if self.error_code:
            error["details"] = {"error_code": self.error_code}
        headers = {} if self.retry_after is None else {"retry-after": str(self.retry_after)}
        return json_response({"type": "error", "error": error}, self.status, headers)


def says(text):
    return Reply(({"type": "text", "text": text},) if text else ())


def calls(tool_name, /, **input):
    return Reply(({"type": "tool_use", "name": tool_name, "input": input},))


def searches(*urls, error_code=None):
    """A web search that ran at Anthropic, and found these pages or failed."""
    found = [
        {
            "type": "web_search_result",
            "url": url,
            "title": "A page",
            "encrypted_content": "c2VhbGVk",
        }
        for url in urls
    ]
    failed = {"type": "web_search_tool_result_error", "error_code": error_code}
    use = {"type": "server_tool_use", "name": "web_search", "input": {"query": "news"}}
    return Reply(
        (use, {"type": "web_search_tool_result", "content": failed if error_code else found})
    )


def stops(stop_reason, text=""):
    return replace(says(text), stop_reason=stop_reason)


def together(*replies):
    blocks = tuple(block for reply in replies for block in reply.blocks)
    return Reply(blocks, next((r.stop_reason for r in replies if r.stop_reason), None))


def fails(status, message="Something went wrong", *, error_code=None, retry_after=None):
    return Failure(status, message, error_code, retry_after)


def hangs_up():
    def reply(_request):
        raise DropConnection

    return reply


def tool_results(request):
    """The text of every tool result in a request, oldest first."""
    blocks = (block for message in request["messages"] for block in _blocks(message["content"]))
    return [_text(block) for block in blocks if block["type"] == "tool_result"]


def all_text(request):
    """All that the model was told: the system prompt, the messages and the tool results."""
    contents = [request.get("system", []), *(m["content"] for m in request["messages"])]
    return "\n".join(_text(block) for content in contents for block in _blocks(content))


def is_a_check(request):
    return any("<draft>" in _text(block) for block in _blocks(request.get("system", [])))


class FakeAnthropic(FakeServer):
    KEY = "sk-ant-test"

    def __init__(self):
        self.requests = []
        self.checks = []
        """The requests to check a reply. They are not among `requests`, and pass unless a test
        says otherwise with `script_checks`."""
        self.refused = []
        """(why, request) for each request that broke a rule."""
        self.workspace = None
        """Set for a key that can act on several workspaces, and so must name one."""
        self.web_search_allowed = True
        self._script = deque()
        self._verdicts = deque()
        self._fallback = fails(500, "No reply was scripted")
        self._ids = itertools.count(1)
        self._issued = {}
        self._paused = set()
        self._lock = threading.Lock()

    def script(self, *replies):
        self._script.extend(replies)

    def script_checks(self, *replies):
        self._verdicts.extend(replies)

    def always(self, reply):
        self._fallback = reply

    def handle(self, request):
        body = request.get_json(silent=True) or {}
        with self._lock:
            (self.checks if is_a_check(body) else self.requests).append(body)
            try:
                self._check(request, body)
            except Refusal as refusal:
                status, why = refusal.args
                self.refused.append((why, body))
                return fails(status, why).response()
            if is_a_check(body):
                reply = self._verdicts.popleft() if self._verdicts else says("PASS")
            else:
                reply = self._script.popleft() if self._script else self._fallback
        while callable(reply):
            reply = reply(body)
        if isinstance(reply, Failure):
            return reply.response()
        with self._lock:
            return json_response(self._message(reply, body))

    def _message(self, reply, body):
        signature = _binding(body, body["messages"])
        content = [{"type": "thinking", "thinking": "", "signature": signature}]
        for block in map(dict, reply.blocks):
            if block["type"] in ("tool_use", "server_tool_use"):
                block["id"] = f"toolu_{next(self._ids):06}"
                self._issued[block["id"]] = content
            elif block["type"] == "web_search_tool_result":
                block["tool_use_id"] = content[-1]["id"]
            content.append(block)
        if reply.stop_reason == "pause_turn":
            self._paused.add(_digest(content))
        has_calls = any(block["type"] == "tool_use" for block in content)
        found = sum(isinstance(block.get("content"), list) for block in content)
        usage = {
            "input_tokens": len(json.dumps(body)) // 4,
            "output_tokens": len(json.dumps(content)) // 4,
            "cache_creation_input_tokens": None,
            "cache_read_input_tokens": None,
            "server_tool_use": {"web_search_requests": found} if found else None,
        }
        return {
            "id": f"msg_{next(self._ids):06}",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": content,
            "stop_reason": reply.stop_reason or ("tool_use" if has_calls else "end_turn"),
            "usage": usage | reply.usage,
        }

    def _check(self, request, body):
        _require((request.method, request.path) == ("POST", "/v1/messages"), "Not found", 404)
        keys = request.headers.get("x-api-key"), request.headers.get("Authorization")
        _require(keys[0] == self.KEY or keys[1] == f"Bearer {self.KEY}", "invalid API key", 401)
        _require(request.headers.get("anthropic-version") == "2026-10-21", "anthropic-version")
        named = request.headers.get("anthropic-workspace-id")
        _require(self.workspace in (None, named), "anthropic-workspace-id: a workspace is required")
        _require(body.get("model") in MODELS, "model: not found", 404)
        _check_parameters(body)
        _check_tools(body.get("tools", []))
        offers_search = any(tool["name"] == "web_search" for tool in body.get("tools", []))
        _require(self.web_search_allowed or not offers_search, "Web search is not enabled")
        _check_blocks(body)
        self._check_turns(body)

    def _check_turns(self, body):
        messages = body["messages"]
        expected, awaited = "user", []
        for index, message in enumerate(messages):
            _require(message["role"] == expected, f"messages.{index}: expected role {expected}")
            blocks = _blocks(message["content"])
            answered = [b["tool_use_id"] for b in blocks if b["type"] == "tool_result"]
            in_front = all(b["type"] == "tool_result" for b in blocks[: len(answered)])
            _require(
                sorted(answered) == sorted(awaited) and in_front,
                f"messages.{index}: each tool_use needs one tool_result, first in the next message",
            )
            awaited = [block["id"] for block in blocks if block["type"] == "tool_use"]
            for block in blocks:
                is_unchanged = self._issued.get(block.get("id"), blocks) == blocks
                is_bound = block["type"] != "thinking" or (
                    block["signature"] == _binding(body, messages[:index])
                )
                _require(
                    is_unchanged and is_bound,
                    f"messages.{index}: thinking block is bound to a different conversation",
                )
            goes_on = expected == "user" or _digest(blocks) in self._paused
            expected = "assistant" if goes_on else "user"
        _require(expected == "assistant", "This model does not support assistant message prefill")


class Refusal(Exception):
    """A request broke a rule. Its arguments are the status and the reason."""


def _require(condition, why, status=400):
    if not condition:
        raise Refusal(status, why)


def _check_parameters(body):
    _require(body.keys() <= PARAMETERS, f"{sorted(body.keys() - PARAMETERS)}: not permitted")
    _require(body.get("max_tokens", 0) > 0, "max_tokens: required")
    _require(body.get("messages"), "messages: at least one is required")
    _require("tool_choice" not in body or body.get("tools"), "tool_choice: needs tools")
    if body["model"] == "claude-sonnet-5-6":
        choice = body.get("tool_choice", {}).get("type")
        _require(choice not in ("any", "tool"), "tool_choice: a tool cannot be forced")
        thinking = body.get("thinking", {}).get("type", "adaptive")
        _require(thinking == "adaptive", "thinking: only adaptive is supported")
    if body["model"] == "claude-haiku-4-5":
        _require("effort" not in body.get("output_config", {}), "effort: not supported")


def _check_tools(tools):
    names = [tool["name"] for tool in tools]
    _require(len(set(names)) == len(names), "tools: names must be unique")
    _require(sum(bool(tool.get("strict")) for tool in tools) <= 20, "tools: too many are strict")
    for index, tool in enumerate(tools):
        _require(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", tool["name"]), f"tools.{index}.custom.name")
        if tool.get("type", "custom") == "custom":
            fault = _schema_fault(json.dumps(tool.get("input_schema", {})))
            _require(not fault, f"tools.{index}.custom.input_schema: {fault}")


@cache
def _schema_fault(text):
    schema = json.loads(text)
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError:
        return "not valid under draft 2020-12"
    if schema.get("type") != "object" or schema.keys() & {"anyOf", "oneOf", "allOf"}:
        return "the top must be an object"
    if not all(re.fullmatch(r"[\w.-]{1,64}", key, re.A) for key in schema.get("properties", ())):
        return "a property's name is not allowed"
    if unknown := set(_keywords(schema)) - SCHEMA_KEYWORDS:
        return f"unsupported keywords {sorted(unknown)}"
    return None


def _keywords(schema):
    if isinstance(schema, list):
        for each in schema:
            yield from _keywords(each)
    elif isinstance(schema, dict):
        for keyword, value in schema.items():
            yield keyword
            if keyword in ("properties", "$defs", "definitions"):
                yield from _keywords(list(value.values()))
            elif keyword not in ("default", "const", "enum", "examples"):
                yield from _keywords(value)


def _check_blocks(body):
    contents = [message["content"] for message in body["messages"]]
    _require(all(contents), "messages: content must be non-empty")
    blocks = [block for each in (body.get("system", []), *contents) for block in _blocks(each)]
    for block in blocks:
        if block["type"] == "text" or block.get("is_error"):
            _require(_text(block).strip(), "text content blocks must contain non-whitespace text")
    marks = [
        e["cache_control"] for e in (body, *body.get("tools", []), *blocks) if "cache_control" in e
    ]
    _require(len(marks) <= 4, "A maximum of 4 blocks with cache_control may be provided")
    _require(all(mark.get("type") == "ephemeral" for mark in marks), "cache_control: invalid type")


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _text(block):
    if block["type"] == "tool_result":
        return "\n".join(map(_text, _blocks(block.get("content", ""))))
    return block.get("text", "")


def _binding(body, earlier_messages):
    return _digest([body.get("system"), body.get("tools"), earlier_messages])


def _digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
