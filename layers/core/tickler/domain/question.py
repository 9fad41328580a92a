"""A question that waits for its answer."""

from datetime import datetime, timedelta
from typing import ClassVar

from tickler.domain.intents import Ask, Intent
from tickler.domain.members import NO_REFERENCES, References
from tickler.domain.record import Record
from tickler.domain.value import Instant
from tickler.refusal import NotUnderstood

QUESTION_LIFE = timedelta(minutes=30)
_UNPROMPTED_LIFE = timedelta(days=3)


class NeedsAnswer(NotUnderstood):
    """Nothing was done, because the person must first answer a question.

    A front end that can hear the answer performs `intents` in place of what it had.
    """

    def __init__(self, ask: Ask, intents: tuple[Intent, ...] = ()) -> None:
        super().__init__(ask.question)
        self.ask = ask
        self.intents = intents or (ask,)


class Question(Record):
    """A person has one at most in each chat. Its buttons carry its id."""

    KIND: ClassVar = "question"

    ask: Ask
    later: tuple[Ask, ...] = ()
    """Further questions that the same message raised, each asked when the last is answered."""
    request_text: str
    references: References = NO_REFERENCES
    said_at: Instant
    """When the request was made, which is what its times count from."""
    asked_at: Instant
    is_unprompted: bool = False
    """Another person's request raised it, so it waits longer, and other requests leave it open."""

    def waits_unprompted(self, now: datetime) -> bool:
        return self.is_unprompted and now - self.asked_at <= self.life

    @property
    def life(self) -> timedelta:
        return _UNPROMPTED_LIFE if self.is_unprompted else QUESTION_LIFE
