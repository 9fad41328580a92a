"""Putting names to the people whom a message mentions only by id."""

import re

from tickler.actions.context import Installation
from tickler.domain.incoming import Incoming

# Each is a request to the provider, which the sender waits for.
_MOST_LOOKED_UP = 5


def with_names(incoming: Incoming, installation: Installation) -> Incoming:
    """The message as its sender saw it: "@Sam_Jones" where the provider wrote "@U024BE7LH"."""
    text, named = incoming.text, []
    for member in incoming.references.mentions[:_MOST_LOOKED_UP]:
        found = member if member.name else installation.member(member.address)
        text = re.sub(rf"@{re.escape(member.handle)}\b", f"@{found.handle}", text)
        named.append(found)
    references = incoming.references.model_copy(update={"mentions": tuple(named)})
    return incoming.model_copy(update={"text": text, "references": references})
