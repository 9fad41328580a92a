"""The model's tool calls, as intents: tried in a draft context, and committed with the reply."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from tickler.actions.context import ActionContext
from tickler.actions.registry import ACTIONS, Result
from tickler.actions.runner import perform
from tickler.agent.tool import ToolError
from tickler.assistant.sources import ReadingTools
from tickler.domain.intents import CreateJob, Intent, PublishPage, SendWeekLink, Undo
from tickler.refusal import NotUnderstood, Refusal

# All that may be done once a stranger's text could be steering the model.
_ONLY_ADDS = (CreateJob, SendWeekLink, PublishPage)
_RESTATE = (
    " If it is only the wording of a time, restate it in plain English, as cron or as an RRULE."
    " Otherwise ask the person."
)
_READ_OUTSIDE = (
    "After reading outside text I can add jobs, but not change or delete anything. "
    "Ask for that in a message of its own."
)
_NOTHING_TO_TAKE_BACK = (
    "No step of yours is left to take back, and a calendar event cannot be. An earlier message's "
    "change can be undone only before you try one of your own; use the other tools to reverse it."
)


class _Call(NamedTuple):
    intents: Sequence[Intent]
    receipt: str
    """Of the whole turn up to and including this call."""


class _Refused(NamedTuple):
    tool: str
    about: frozenset[str]
    why: str

    def is_retried_by(self, tool: str, about: Collection[str]) -> bool:
        return tool == self.tool and not (self.about and self.about.isdisjoint(about))


class Staging:
    """The changes that the model has asked for in one turn. None is stored until it ends."""

    def __init__(self, new_context: Callable[[], ActionContext], reading: ReadingTools) -> None:
        self._new_context = new_context
        self._reading = reading
        self._refused: list[_Refused] = []
        self._calls: list[_Call] = []
        self._has_own_steps = False
        self._ctx: ActionContext | None = None

    @property
    def ctx(self) -> ActionContext:
        """How things stand with the staged changes made."""
        if self._ctx is None:
            self._ctx = self._new_context()
            with suppress(Refusal):
                perform(self._ctx, *self.intents)
        return self._ctx

    @property
    def intents(self) -> list[Intent]:
        return [intent for call in self._calls for intent in call.intents]

    @property
    def refusals(self) -> list[str]:
        """Why each change was refused that no later call put right."""
        return list(dict.fromkeys(each.why for each in self._refused))

    @property
    def account(self) -> list[str]:
        """All that the turn has done so far, and failed to do, in code's words."""
        return [
            *(call.receipt for call in self._calls[-1:]),
            *self._reading.receipts,
            *(f"Not done: {refusal}" for refusal in self.refusals),
        ]

    def look(self, question: Intent) -> Result:
        """Answer an intent that changes nothing."""
        try:
            return ACTIONS[type(question)](self.ctx, question)
        except Refusal as refusal:
            raise ToolError(str(refusal)) from None

    def stage(self, tool: str, *intents: Intent, about: Collection[str] = ()) -> str:
        """Try one call's intents, and tell the model how it went.

        A refusal is reported to the person, unless a later call of the tool succeeds that shares
        something with it in `about`, such as the job's id.
        """
        self._has_own_steps |= intents != (Undo(),)
        try:
            if self._reading.read_outside_text and not all(
                isinstance(intent, _ONLY_ADDS) for intent in intents
            ):
                raise Refusal(_READ_OUTSIDE)
            result = perform(self.ctx, *intents)
        except Refusal as refusal:
            self._ctx = None  # It may have got half-way.
            self._refused.append(_Refused(tool, frozenset(about), str(refusal)))
            advice = _RESTATE if isinstance(refusal, NotUnderstood) else ""
            raise ToolError(f"{refusal}{advice}") from None
        receipt = "(a private link)" if result.confidential else result.text
        self._calls.append(_Call(intents, receipt))
        self._refused = [each for each in self._refused if not each.is_retried_by(tool, about)]
        ids = "".join(f" [job id {job.id}]" for job in result.jobs)
        return f"Done{ids}. {self._what_they_will_hear()}"

    def undo(self) -> str:
        """Take back this turn's last step or, if it has tried none, the person's last change."""
        if not (self._has_own_steps or self._reading.receipts):
            return self.stage("undo", Undo())
        if not self._calls:
            raise ToolError(_NOTHING_TO_TAKE_BACK)
        self._calls.pop()
        self._ctx = None
        return f"Your last step in this turn is taken back. {self._what_they_will_hear()}"

    def vet_instruction(self, text: str) -> bool:
        """Keep a page from using a new task to carry private data out.

        Refuses a composed address, and says whether the task's own runs must compose none.
        """
        links = self._reading.links
        if exposed := self._reading.read_outside_text and links.private:
            links.check_instruction(text)
        return exposed

    def _what_they_will_hear(self) -> str:
        if not self._calls:
            return "As it stands, this turn changes no job or setting."
        return f"As it stands, the person will be sent this: {self._calls[-1].receipt}"
