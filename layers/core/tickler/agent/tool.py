"""A tool is a typed function. Its docstring and its errors are written for the model."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from pydantic import ConfigDict, ValidationError, create_model


class ToolError(Exception):
    """The call did not work. The message goes to the model, which may try again."""


class SourceError(ToolError):
    """Something could not be read, which the person must hear of whatever the model writes."""

    def __init__(self, source: str, reason: str) -> None:
        super().__init__(f"Could not read {source}: {reason}")
        self.source = source
        self.reason = reason


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: Mapping[str, Any]
    call: Callable[[Mapping[str, Any]], str]
    ends_loop: bool = False
    """Once a call succeeds, the model is not asked again."""
    write_only: bool = False
    """Its result tells the model nothing, so text beside a call of it may be the answer."""

    @classmethod
    def of(
        cls, function: Callable[..., str], *, ends_loop: bool = False, write_only: bool = False
    ) -> Self:
        """Make a tool of a function or bound method, whose annotations validate each call."""
        fields: dict[str, Any] = {
            name: (each.annotation, ... if each.default is each.empty else each.default)
            for name, each in inspect.signature(function, eval_str=True).parameters.items()
        }
        arguments = create_model(function.__name__, __config__=ConfigDict(extra="forbid"), **fields)

        def call(given: Mapping[str, Any]) -> str:
            try:
                valid = arguments.model_validate(given)
            except ValidationError as error:
                faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
                raise ToolError(f"Bad arguments. {'; '.join(faults)}") from None
            return function(**dict(valid))

        description = inspect.getdoc(function) or ""
        schema = arguments.model_json_schema()
        return cls(function.__name__, description, schema, call, ends_loop, write_only)
