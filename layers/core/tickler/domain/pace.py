"""How fast someone is writing, to stop floods and loops with auto-responders."""

import hashlib
from datetime import datetime, timedelta

from tickler.domain.value import Instant, Value

MAX_PER_MINUTE = 20
MAX_ECHOES = 5
MAX_RUN = 40
# An auto-responder never leaves a gap this long after an answer, so one ends a run.
LULL = timedelta(minutes=10)


class Pace(Value):
    recent: tuple[Instant, ...] = ()
    """The last minute's messages."""
    digest: str = ""
    echoes: int = 0
    """How many messages running have been the same as the one before, or as our own."""
    idle_answers: int = 0
    """How many answers running have changed nothing."""
    answered_at: Instant | None = None
    warned: bool = False

    def after(self, text: str, at: datetime, *, parrots: bool) -> "Pace":
        """`parrots` says that the text holds the last message that we sent."""
        digest = hashlib.sha256(text.encode()).hexdigest()[:8]
        within_a_minute = [each for each in self.recent if at - each < timedelta(minutes=1)]
        goes_on = self.answered_at is not None and at - self.answered_at < LULL
        is_echo = goes_on and (parrots or digest == self.digest)
        pace = Pace(
            recent=(*within_a_minute[-MAX_PER_MINUTE:], at),
            digest=digest,
            echoes=self.echoes + 1 if is_echo else 1,
            idle_answers=self.idle_answers if goes_on else 0,
            answered_at=self.answered_at,
        )
        return pace.with_warning() if self.warned and pace.excessive else pace

    def after_answer(self, at: datetime, *, changed: bool) -> "Pace":
        idle_answers = 0 if changed else self.idle_answers + 1
        return self.model_copy(update={"answered_at": at, "idle_answers": idle_answers})

    def with_warning(self) -> "Pace":
        return self.model_copy(update={"warned": True})

    @property
    def flooding(self) -> bool:
        return len(self.recent) > MAX_PER_MINUTE

    @property
    def echoing(self) -> bool:
        return self.echoes > MAX_ECHOES

    @property
    def rambling(self) -> bool:
        return self.idle_answers >= MAX_RUN

    @property
    def stuck(self) -> bool:
        """Even a command that changes something each time, such as "snooze", can be a loop."""
        return self.echoes > MAX_RUN

    @property
    def excessive(self) -> bool:
        return self.flooding or self.echoing or self.rambling
