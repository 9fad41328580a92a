"""Private links: what is stored of one, and what its token holds."""

import base64
import hashlib
import re
import secrets
from typing import ClassVar, Literal

from tickler.domain.address import Address
from tickler.domain.record import Record
from tickler.domain.value import Instant, Value

LinkPurpose = Literal["week", "page"]

_SECRET_BYTES = 16
# Base 32 has no punctuation for a chat app to take as markup or to leave off the end of a link.
_TOKEN = re.compile(r"[a-z2-7]{32,600}")


class GeneratedPage(Value):
    title: str
    html: str
    scripted: bool
    """Whether its scripts may run."""


class FormResult(Value):
    """The result of a submitted form, shown on the next page."""

    id: str = ""
    text: str
    place: str = ""
    """The job or section to show it in."""
    refused: bool = False
    change: str | None = None
    """The id of the request that made the change, for `undo`."""
    at: Instant | None = None
    last_change: str | None = None
    """The person's last change once this was done. After another, it is out of date."""


class Link(Record):
    KIND: ClassVar = "link"

    person: Address
    expires_at: Instant
    page: GeneratedPage | None = None
    state: str = ""
    """What a generated page has asked to keep. Only that page reads it."""
    revision: int = 0
    """How often `state` has been written, so that an old tab cannot write over a newer one."""
    notice: FormResult | None = None
    sign_in: str | None = None
    """The fingerprint of the `state` of a Google sign-in that is under way."""

    @staticmethod
    def id_of(purpose: LinkPurpose, token: str) -> str:
        return f"{purpose}#{fingerprint(token)}"


class LinkKey(Record):
    """The key that hides the owner's id in a token, from which the server can recover it.

    A token is a random secret, then the owner's id masked by a stream drawn from this key and
    that secret. The key grants nothing: a token works only while its Link is stored.
    """

    KIND: ClassVar = "link_key"

    key: str

    @property
    def lasting(self) -> bool:
        return True

    def new_token(self, user_id: str) -> str:
        secret = secrets.token_bytes(_SECRET_BYTES)
        token = base64.b32encode(secret + self._mask(secret, user_id.encode()))
        return token.decode().rstrip("=").lower()

    def owner_of(self, token: str) -> str | None:
        if not _TOKEN.fullmatch(token):
            return None
        try:
            raw = base64.b32decode(token.upper() + "=" * (-len(token) % 8))
            return self._mask(raw[:_SECRET_BYTES], raw[_SECRET_BYTES:]).decode()
        except ValueError:
            return None

    def _mask(self, secret: bytes, data: bytes) -> bytes:
        stream = hashlib.shake_256(self.key.encode() + secret).digest(len(data))
        return bytes(byte ^ mask for byte, mask in zip(data, stream, strict=True))


class LocalSite(Record):
    """Where `tickler serve` is listening, for links made by any process that shares its store."""

    KIND: ClassVar = "local_site"

    url: str

    @property
    def lasting(self) -> bool:
        return True


def fingerprint(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()[:32]
