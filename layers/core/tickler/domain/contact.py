"""Two people who have agreed to be linked, and the code by which they do."""

import re
import secrets
from datetime import timedelta
from typing import ClassVar

from tickler.domain.address import Address
from tickler.domain.job_text import ID_ALPHABET
from tickler.domain.link import fingerprint
from tickler.domain.record import Record
from tickler.domain.value import Instant, Value

CODE_LIFE = timedelta(days=7)
# With no vowels, no word is a code.
_CODE_LENGTH = 10
_JOIN = re.compile(
    rf"\bjoin\W{{1,3}}(?P<code>(?:[ -]?[{ID_ALPHABET}]){{{_CODE_LENGTH}}})\b",
    re.I,
)


class Contact(Value):
    """One side of a pair. Jobs name only its `id`, so removing it leaves no trace of the person."""

    id: str
    """The same on both sides."""
    name: str
    """What this side calls the other."""
    owner: str
    address: Address
    """Where the other is written to."""
    is_invited: bool
    """This side asked, and may set reminders for the other. The other may not do the same."""


class Invitation(Value):
    code: str
    """Its fingerprint."""
    name: str
    address: Address
    """Where the asker wrote from."""
    expires_at: Instant
    was_refused: bool = False
    """The asker has been told that someone who is not allowed tried it."""


class Code(Record):
    """Filed by a code's fingerprint: whose invitation it is."""

    KIND: ClassVar = "code"
    PARTITION: ClassVar = "codes"

    asker: str


def new_code() -> str:
    return "".join(secrets.choice(ID_ALPHABET) for _ in range(_CODE_LENGTH)).upper()


def code_in(message: str) -> str | None:
    """The fingerprint of the code, if the message has "join" and a code."""
    found = _JOIN.search(message[:300])
    return fingerprint(re.sub("[ -]", "", found["code"]).upper()) if found else None
