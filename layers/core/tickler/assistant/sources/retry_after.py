"""The sources that have asked to be left alone, and for how long."""

from collections.abc import Iterable

from tickler.agent.tool import SourceError
from tickler.clock import Clock
from tickler.domain.watch import SourceWait
from tickler.integrations.errors import IntegrationError


class SourceWaits:
    def __init__(self, clock: Clock, earlier: Iterable[SourceWait] = ()) -> None:
        self._clock = clock
        self._waits = {wait.source: wait for wait in earlier}

    def in_force(self) -> tuple[SourceWait, ...]:
        return tuple(wait for wait in self._waits.values() if wait.until > self._clock.now())

    def require_over(self, source: str) -> None:
        """Raises the failure that began the source's wait, if that has not ended."""
        if (wait := self._waits.get(source)) and wait.until > self._clock.now():
            raise SourceError(source, wait.reason)

    def note(self, source: str, error: IntegrationError) -> None:
        if error.retry_after:
            until = self._clock.now() + error.retry_after
            self._waits[source] = SourceWait(source=source, until=until, reason=str(error))
