"""What a watch keeps of its last run with the model, so that code can make its next checks."""

from pydantic import JsonValue

from tickler.domain.value import Instant, Value


class Version(Value):
    """What a server says identifies one state of a page or feed."""

    link: str
    """A digest of the address that answered, after any redirects. The address may be a secret."""
    etag: str | None = None
    modified: str | None = None


class Part(Value):
    """The text of a result from some words to some later ones. Empty words stand for its ends."""

    start: str = ""
    end: str = ""


class KeptRead(Value):
    """One call of a reading tool."""

    tool: str
    arguments: dict[str, JsonValue]
    digest: str
    """Of what it showed the model, or of its `parts` alone."""
    parts: tuple[Part, ...] = ()
    version: Version | None = None
    failed: bool = False


class Baseline(Value):
    """The reads in which the model found no news."""

    reads: tuple[KeptRead, ...]
    setup: str
    """A digest of the job and of what the model was told about the person."""
    taken_at: Instant
    wake_at: Instant | None = None
    """When the model asked to be woken, whatever the reads show."""
    obstacle: str | None = None
    """Why the model could not tell, from reads that code saw nothing wrong with."""
