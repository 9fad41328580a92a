"""How an action is declared and taken."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, get_type_hints

from tickler.actions.context import ActionContext
from tickler.domain.intents import Intent
from tickler.domain.job import Job
from tickler.domain.question import NeedsAnswer
from tickler.wording.questions import which_job


@dataclass(frozen=True)
class Result:
    """What an action has to say. Changes to jobs and settings are described from the records."""

    jobs: Sequence[Job] = ()
    """The jobs that it was about."""
    text: str = ""
    """An answer, or an effect that no job or setting shows."""
    if_unchanged: str = ""
    """What to say if the whole request turns out to have changed nothing."""
    confidential: bool = False
    """The text holds a private link."""


Action = Callable[[ActionContext, Any], Result]
A = TypeVar("A", bound=Action)

ACTIONS: dict[type[Intent], Action] = {}


class WhichJob(Exception):
    """Raised by a search that needs the person to choose. `take` makes a question of it."""

    def __init__(
        self, jobs: Sequence[Job], *, is_guess: bool = False, all_of: bool = False
    ) -> None:
        self.jobs = jobs
        self.is_guess = is_guess
        """None fitted, and these come nearest."""
        self.all_of = all_of
        """The request was for several, so they are offered together."""


def take(ctx: ActionContext, intent: Intent) -> Result:
    """Take one intent's action."""
    try:
        return ACTIONS[type(intent)](ctx, intent)
    except WhichJob as which:
        ask = which_job(ctx, intent, which.jobs, is_guess=which.is_guess, all_of=which.all_of)
        raise NeedsAnswer(ask) from None


def action(function: A) -> A:
    """Make this function the one action for the type of its `intent` argument."""
    intent_type = get_type_hints(function)["intent"]
    if intent_type in ACTIONS:
        raise TypeError(f"{intent_type.__name__} already has an action")
    ACTIONS[intent_type] = function
    return function
