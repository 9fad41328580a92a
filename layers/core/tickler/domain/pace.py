"""How fast someone is writing, to stop floods and loops with auto-responders."""

import hashlib
from datetime import datetime, timedelta

from tickler.domain.value import Instant, Value

MAX_PER_MINUTE = 20
MAX_ECHOES = 5
MAX_IN_A_ROW = 40
# An auto-responder never leaves a gap this long after an answer, so it resets the counts.
RESET_AFTER = timedelta(minutes=10)


class Pace(Value):
    recent: tuple[Instant, ...] = ()
    """When each message of the last minute was sent."""
    digest: str = ""
    """A hash of the last message."""
    echoes: int = 0
    """How many messages in a row have repeated the one before, or our own."""
    idle_answers: int = 0
    """How many answers in a row have changed nothing."""
    answered_at: Instant | None = None
    warned: bool = False

    def after(self, text: str, at: datetime, *, quotes_us: bool) -> "Pace":
        """The pace after one more message. `quotes_us` says that it repeats our last one."""
        digest = hashlib.sha256(text.encode()).hexdigest()[:8]
        within_a_minute = [each for each in self.recent if at - each < timedelta(minutes=1)]
        continues = self.answered_at is not None and at - self.answered_at < RESET_AFTER
        is_echo = continues and (quotes_us or digest == self.digest)
        pace = Pace(
            recent=(*within_a_minute[-MAX_PER_MINUTE:], at),
            digest=digest,
            echoes=self.echoes + 1 if is_echo else 1,
            idle_answers=self.idle_answers if continues else 0,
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
    def too_many_answers(self) -> bool:
        return self.idle_answers >= MAX_IN_A_ROW

    @property
    def looping(self) -> bool:
        """Even a command that changes something each time, such as "snooze", can be a loop."""
        return self.echoes > MAX_IN_A_ROW

    @property
    def excessive(self) -> bool:
        return self.flooding or self.echoing or self.too_many_answers
