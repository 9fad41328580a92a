"""How an action is declared and taken."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, get_type_hints

from tickler.actions.context import ActionContext
from tickler.domain import intents
from tickler.domain.intents import Intent
from tickler.domain.job import Job
from tickler.domain.question import NeedsAnswer
from tickler.refusal import Refusal
from tickler.wording.contacts import CONTACT_ONLY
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
# All that someone may ask who is let in only as a contact.
_OPEN_TO_CONTACTS = (
    *(intents.MarkDone, intents.MarkNotDone, intents.CountAsNext, intents.Snooze, intents.Undo),
    *(
        intents.CheckReport,
        intents.Skip,
        intents.Unskip,
        intents.Mute,
        intents.Unmute,
        intents.StopJobs,
    ),
    *(intents.PauseJobs, intents.ResumeJobs, intents.DeleteJobs, intents.RestoreJobs),
    *(intents.EditJob, intents.EditWords, intents.ListJobs, intents.FindJobs, intents.ShowToday),
    *(intents.ShowOverdue, intents.ShowRecord, intents.ShowHistory, intents.ExplainAbsence),
    *(intents.ListDeletedJobs, intents.SetZone, intents.EndTrip, intents.ShowZone, intents.SetName),
    *(intents.SetQuietHours, intents.ShowQuietHours, intents.SetPrefix, intents.AskToErase),
    *(intents.Join, intents.EndContact, intents.ListContacts, intents.AnswerAlert, intents.Help),
    *(intents.Confirm, intents.Decline, intents.Acknowledge, intents.ThumbsUp, intents.Reaction),
)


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
    if ctx.request.contact_only and not _is_open_to_contacts(intent):
        raise Refusal(CONTACT_ONLY)
    try:
        return ACTIONS[type(intent)](ctx, intent)
    except WhichJob as which:
        ask = which_job(ctx, intent, which.jobs, is_guess=which.is_guess, all_of=which.all_of)
        raise NeedsAnswer(ask) from None


def _is_open_to_contacts(intent: Intent) -> bool:
    if isinstance(intent, intents.Ask):
        return intent.partial is None or _is_open_to_contacts(intent.partial)
    return isinstance(intent, _OPEN_TO_CONTACTS)


def action(function: A) -> A:
    """Make this function the one action for the type of its `intent` argument."""
    intent_type = get_type_hints(function)["intent"]
    if intent_type in ACTIONS:
        raise TypeError(f"{intent_type.__name__} already has an action")
    ACTIONS[intent_type] = function
    return function
