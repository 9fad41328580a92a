"""What a task keeps of its reads: enough for code to check a watch, and when to ask again."""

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
    """Of what it showed, or of its `parts` alone, and of any failure."""
    parts: tuple[Part, ...] = ()
    versions: tuple[Version, ...] = ()


class Baseline(Value):
    """The reads in which the model found no news."""

    reads: tuple[KeptRead, ...]
    setup: str
    """A digest of the job and of what the model was told about the person."""
    taken_at: Instant
    wake_at: Instant | None = None
    """When the model asked to be woken, whatever the reads show."""
    failure: str | None = None
    """Why the run failed, if these reads could not tell whether there was news."""


class SourceWait(Value):
    """A source's `Retry-After`."""

    source: str
    until: Instant
    reason: str
    """The failure that came with it."""
