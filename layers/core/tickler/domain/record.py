"""What every stored record has in common."""

import itertools
import random
from datetime import UTC, datetime
from typing import ClassVar, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, JsonValue

from tickler.domain.lane import Lane

_stamps = itertools.count()


class Wait(NamedTuple):
    lane: Lane
    until: datetime


class Record(BaseModel):
    model_config = ConfigDict(defer_build=True, serialize_by_alias=True)

    KIND: ClassVar[str]

    owner: str
    """The partition: a person's user id, for all records but a room's."""
    id: str

    @property
    def wait(self) -> Wait | None:
        """When a worker should next look at it. This is the product's only timer."""
        return None

    @property
    def lasting(self) -> bool:
        """Whether it is kept even when it waits for nothing. Other records expire."""
        return False


class Undoable(Record):
    """A record that keeps the values which the last change replaced."""

    EDITABLE: ClassVar[set[str]]

    before: dict[str, JsonValue] = {}
    """The replaced values, by their stored names."""
    changed_by: str | None = None
    """The id of the request that replaced them."""

    def keep_for_undo(self, change_id: str, earlier: Self) -> bool:
        """Keep those of the earlier values that differ now, and say whether there were any."""
        was, current = (r.model_dump(mode="json", include=self.EDITABLE) for r in (earlier, self))
        replaced = {name: value for name, value in was.items() if value != current[name]}
        if replaced:
            self.before, self.changed_by = replaced, change_id
        return bool(replaced)

    def revert(self) -> None:
        earlier = self.model_validate(self.model_dump(mode="json") | self.before)
        for name, field in type(self).model_fields.items():
            if (field.alias or name) in self.before:
                setattr(self, name, getattr(earlier, name))
        self.before, self.changed_by = {}, None


def stamp(now: datetime) -> str:
    """A unique id that sorts by time and, within one process, by order of making."""
    moment = f"{now.astimezone(UTC):%Y%m%dT%H%M%S%f}"
    return f"{moment}-{next(_stamps):08x}-{random.getrandbits(24):06x}"
