"""Building blocks of the stored records."""

from collections.abc import Iterable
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
    done_at: Instant | None = None
    """Of a skip: when the person said that they had done it early."""

    def __contains__(self, moment: datetime) -> bool:
        return self.start <= moment < self.end


def spans_before(spans: Iterable[Span], moment: datetime) -> tuple[Span, ...]:
    """The parts of them that lie before the moment."""
    begun = (span for span in spans if span.start < moment)
    return tuple(span.model_copy(update={"end": min(span.end, moment)}) for span in begun)


def spans_after(spans: Iterable[Span], moment: datetime) -> tuple[Span, ...]:
    unended = (span for span in spans if span.end > moment)
    return tuple(span.model_copy(update={"start": max(span.start, moment)}) for span in unended)


def well_formed(text: str) -> str:
    """JSON and command lines can carry half of a surrogate pair, which cannot be stored."""
    return text.encode(errors="replace").decode().strip()
