"""Turns a JSON Schema from pydantic or an MCP server into one that the Messages API accepts.

Tools are not declared `strict`, which allows a request only 24 optional parameters in all.
Each tool validates its own arguments instead.
"""

from collections.abc import Mapping
from typing import Any

from tickler.agent.response import ApiObject

# The API refuses most keywords that are not standard. `title` only repeats a name.
_PLAIN_KEYWORDS = {
    *("type", "description", "enum", "const", "default", "format", "pattern", "required", "$ref"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "minItems", "maxItems", "uniqueItems"),
}
_COMBINERS = {"anyOf", "oneOf", "allOf"}
_HOLD_SCHEMAS = {"items", "prefixItems", "additionalProperties", "not", *_COMBINERS}
_HOLD_NAMED_SCHEMAS = {"properties", "$defs", "definitions"}


def input_schema(schema: Mapping[str, Any]) -> ApiObject:
    """The API wants an object at the top, with no alternatives beside it."""
    top = {key: value for key, value in _tidy(schema).items() if key not in _COMBINERS}
    return {"properties": {}, **top, "type": "object"}


def _tidy(schema: Any, *, optional: bool = False) -> Any:
    if isinstance(schema, list):
        return [_tidy(each) for each in schema]
    if not isinstance(schema, Mapping):
        return schema
    if optional:
        schema = _without_null(schema)
    tidied = {}
    for keyword, value in schema.items():
        if keyword in _HOLD_NAMED_SCHEMAS and isinstance(value, Mapping):
            required = schema.get("required") or ()
            tidied[keyword] = {
                name: _tidy(each, optional=keyword == "properties" and name not in required)
                for name, each in value.items()
            }
        elif keyword in _HOLD_SCHEMAS:
            tidied[keyword] = _tidy(value)
        elif keyword in _PLAIN_KEYWORDS:
            tidied[keyword] = value
    return tidied


def _without_null(schema: Mapping[str, Any]) -> Mapping[str, Any]:
    """A parameter that defaults to null needs no way to say null: it can be left out."""
    if schema.get("default") is not None:
        return schema
    rest = {key: value for key, value in schema.items() if key != "default"}
    choices = [each for each in rest.get("anyOf", ()) if each != {"type": "null"}]
    if len(choices) == 1 and isinstance(choices[0], Mapping):
        del rest["anyOf"]
        return {**choices[0], **rest}
    return {**rest, "anyOf": choices} if choices else rest
