"""What a message says, before any channel has put it in its own markup."""

from typing import Literal

from tickler.domain.address import Address, Target
from tickler.domain.value import Value


class Block(Value):
    """A paragraph or more. Blocks are shown with a blank line between them."""

    text: str
    style: Literal["verbatim", "own", "markdown"] = "own"
    """`verbatim` is a person's text and arrives letter for letter. `own` is plain text written by
    code, whose punctuation a channel may simplify. `markdown` is written by a model."""


class Button(Value):
    label: str
    command: str
    """Pressing the button is the same as sending this. At most 64 bytes, for Telegram."""


class Content(Value):
    blocks: tuple[Block, ...]
    mention: Address | None = None
    """Whom to notify in a shared room."""
    notify_here: bool = False
    buttons: tuple[Button, ...] = ()

    @property
    def text(self) -> str:
        return "\n\n".join(block.text for block in self.blocks)


class Part(Value):
    """What one request to a provider carries: finished markup, within the channel's limit."""

    text: str
    buttons: tuple[Button, ...] = ()
    template: bool = False
    """The text is the variable of the channel's approved template."""
    warns_of_repeat: bool = False
    """It only says that the part after it may have arrived already."""


class Parcel(Value):
    """Content made ready for sending."""

    target: Target
    """Where the parts go, which is another channel when the first one falls back."""
    parts: tuple[Part, ...]
    abridged: bool = False
    """The parts do not hold the whole text, which should follow when the person next writes."""
