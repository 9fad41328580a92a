"""Reads a provider's JSON into typed models, which name only the fields that we use."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from tickler.channels.events import Malformed

PayloadT = TypeVar("PayloadT", bound=BaseModel)


def read(model: type[PayloadT], payload: object) -> PayloadT:
    """`payload` is JSON, as text or already decoded."""
    try:
        if isinstance(payload, str | bytes):
            return model.model_validate_json(payload)
        return model.model_validate(payload)
    except ValidationError as error:
        # Pydantic's own message would quote the person's words.
        field = ".".join(map(str, error.errors()[0]["loc"])) or "the body"
        raise Malformed(f"{field} is missing or of the wrong form") from None
