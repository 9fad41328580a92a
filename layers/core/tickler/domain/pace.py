"""How fast someone is writing, to stop floods and loops with auto-responders."""

import hashlib
from datetime import datetime, timedelta

from tickler.domain.value import Instant, Value

MAX_PER_MINUTE = 20
# A gap this long ends a burst. An auto-responder never leaves one while it is being answered.
BREATHER = timedelta(minutes=2)
MAX_BURST = 40
MAX_ECHOES = 5


class Pace(Value):
    recent: tuple[Instant, ...] = ()
    burst: int = 0
    """Messages since the last breather or the last change that they made."""
    echoes: int = 0
    """How many times running the message has been the same."""
    digest: str = ""
    warned: bool = False

    def after(self, text: str, at: datetime) -> "Pace":
        digest = hashlib.sha256(text.encode()).hexdigest()[:8]
        if not self.recent or at - self.recent[-1] >= BREATHER:
            return Pace(recent=(at,), burst=1, echoes=1, digest=digest)
        within_a_minute = [each for each in self.recent if at - each < timedelta(minutes=1)]
        return Pace(
            recent=(*within_a_minute[-MAX_PER_MINUTE:], at),
            burst=self.burst + 1,
            echoes=self.echoes + 1 if digest == self.digest else 1,
            digest=digest,
            warned=self.warned and (self.flooding or self.looping),
        )

    def after_a_change(self) -> "Pace":
        return self.model_copy(update={"burst": 0, "echoes": 0})

    def after_warning(self) -> "Pace":
        return self.model_copy(update={"warned": True})

    @property
    def flooding(self) -> bool:
        return len(self.recent) > MAX_PER_MINUTE

    @property
    def echoing(self) -> bool:
        return self.echoes > MAX_ECHOES

    @property
    def looping(self) -> bool:
        return self.burst > MAX_BURST or self.echoing
