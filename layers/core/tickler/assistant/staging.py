"""Actions that the model asks for are tried on a scratch desk, and committed with the reply."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple

from tickler.actions.context import Action, ActionContext
from tickler.agent.tool import ToolError
from tickler.assistant.sources import ReadingTools
from tickler.refusal import NotUnderstood, Refusal

_RESTATE = (
    " If it is only the wording of a time, restate it in plain English, as cron or as an RRULE."
    " Otherwise ask the person."
)
_READ_OUTSIDE = (
    "After reading outside text I can add jobs, but not change or delete anything. "
    "Ask for that in a message of its own."
)


class _Refused(NamedTuple):
    kind: str
    about: frozenset[str]
    why: str

    def is_retried_by(self, kind: str, about: Collection[str]) -> bool:
        return kind == self.kind and not (self.about and self.about.isdisjoint(about))


class Staging:
    def __init__(self, new_context: Callable[[], ActionContext], reading: ReadingTools) -> None:
        self._new_context = new_context
        self._reading = reading
        self._refused: list[_Refused] = []
        self.ctx = new_context()
        self.actions: list[Action] = []
        self.consulted = False
        """The model has looked at the jobs, so it may speak of them."""

    @property
    def refusals(self) -> list[str]:
        """Why each change was refused that no later call put right."""
        return list(dict.fromkeys(each.why for each in self._refused))

    def look(self, action: Action) -> str:
        """Take an action that changes nothing."""
        self.consulted = True
        try:
            return action(self.ctx).text
        except Refusal as refusal:
            raise ToolError(str(refusal)) from None

    def stage(self, kind: str, action: Action, about: Collection[str] = ()) -> str:
        """`about` tells a second try, which shares some of it, from another change of its kind."""
        try:
            if self._reading.read_outside_text and kind != "create":
                raise Refusal(_READ_OUTSIDE)
            receipt = action(self.ctx)
        except Refusal as refusal:
            self._start_again()
            self._refused.append(_Refused(kind, frozenset(about), str(refusal)))
            advice = _RESTATE if isinstance(refusal, NotUnderstood) else ""
            raise ToolError(f"{refusal}{advice}") from None
        self.actions.append(action)
        self._refused = [each for each in self._refused if not each.is_retried_by(kind, about)]
        ids = "".join(f" [job id {job.id}]" for job in receipt.jobs)
        shown = "a private link" if receipt.confidential else f"this receipt: {receipt.text}"
        return f"Done{ids}. The person will be sent {shown}"

    def vet_instruction(self, text: str) -> bool:
        """Keep a page from using a new task to carry private data out.

        Refuses a composed address, and says whether the task's own runs must compose none.
        """
        links = self._reading.links
        if exposed := self._reading.read_outside_text and links.private:
            links.check_instruction(text)
        return exposed

    def _start_again(self) -> None:
        """A refused action may have got half-way, so the desk is laid afresh without it."""
        self.ctx = self._new_context()
        for action in self.actions:
            with suppress(Refusal):
                action(self.ctx)
