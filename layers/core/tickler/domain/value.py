"""Building blocks of the stored records."""

from datetime import UTC
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict

# Python compares datetimes of one zone by wall time, which is wrong in the repeated autumn hour.
Instant = Annotated[AwareDatetime, AfterValidator(lambda moment: moment.astimezone(UTC))]


class Value(BaseModel):
    """An immutable part of a record."""

    model_config = ConfigDict(frozen=True, defer_build=True)


def well_formed(text: str) -> str:
    """The text less any half of a surrogate pair, which JSON can carry but cannot be stored."""
    return text.encode(errors="replace").decode().strip()
