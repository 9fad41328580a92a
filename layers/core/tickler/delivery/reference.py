"""Our own name for one attempt, which a provider hands back with each status callback."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import NamedTuple, Self


class Reference(NamedTuple):
    owner: str
    message_id: str
    attempt: int

    def __str__(self) -> str:
        return urlsafe_b64encode(json.dumps(self).encode()).decode().rstrip("=")

    @classmethod
    def read(cls, text: str) -> Self | None:
        try:
            fields = json.loads(urlsafe_b64decode(text + "=="))
        except (RecursionError, ValueError):
            return None
        match fields:
            case [str(owner), str(message_id), int(attempt)] if attempt >= 0:
                return cls(owner, message_id, attempt)
        return None
