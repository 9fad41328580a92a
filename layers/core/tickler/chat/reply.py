"""The answer to a message."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from tickler.domain.content import Block


@dataclass(frozen=True)
class Reply:
    """The answer to one message. With no blocks, nothing is sent."""

    blocks: Sequence[Block] = ()
    confidential: bool = False

    @classmethod
    def of(cls, text: str, *, confidential: bool = False) -> Self:
        return cls([Block(text=text)] if text else [], confidential)
