"""Building blocks of the stored records."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict

# Python compares datetimes of one zone by wall time, which is wrong in the repeated autumn hour.
Instant = Annotated[AwareDatetime, AfterValidator(lambda moment: moment.astimezone(UTC))]


class Value(BaseModel):
    """An immutable part of a record."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Span(Value):
    """A stretch of time that includes its start and not its end."""

    start: Instant
    end: Instant

    def __contains__(self, moment: datetime) -> bool:
        return self.start <= moment < self.end
