"""Actions that the model asks for are tried on a scratch desk, and committed with the reply."""

from collections.abc import Callable

from tickler.actions.desk import Action, Desk, NotUnderstood, Refusal
from tickler.agent.tool import ToolError

_RESTATE = (
    " If it is only the wording of a time, restate it in plain English, as cron or as an RRULE."
    " Otherwise ask the person."
)
_READ_OUTSIDE = (
    "After reading outside text I can add jobs, but not change or delete anything. "
    "Ask for that in a message of its own."
)


class Staging:
    def __init__(self, new_desk: Callable[[], Desk]) -> None:
        self._new_desk = new_desk
        self.desk = new_desk()
        self.actions: list[Action] = []
        self.refusals: list[tuple[str, str]] = []
        """What was refused and not put right by a later call: the kind of change, and why."""
        self.consulted = False
        """The model has looked at the jobs, so it may speak of them."""
        self._read_outside = False

    def note_outside_text(self) -> None:
        self._read_outside = True

    def look(self, action: Action) -> str:
        """Take an action that changes nothing."""
        self.consulted = True
        try:
            return action(self.desk).text
        except Refusal as refusal:
            raise ToolError(str(refusal)) from None

    def stage(self, kind: str, action: Action) -> str:
        try:
            if self._read_outside and kind != "create":
                raise Refusal(_READ_OUTSIDE)
            receipt = action(self.desk)
        except Refusal as refusal:
            self._start_again()
            self.refusals.append((kind, str(refusal)))
            advice = _RESTATE if isinstance(refusal, NotUnderstood) else ""
            raise ToolError(f"{refusal}{advice}") from None
        self.actions.append(action)
        if retried := [each for each in self.refusals if each[0] == kind]:
            self.refusals.remove(retried[-1])
        ids = "".join(f" [job id {job.id}]" for job in receipt.jobs)
        shown = "a private link" if receipt.confidential else f"this receipt: {receipt.text}"
        return f"Done{ids}. The person will be sent {shown}"

    def _start_again(self) -> None:
        """A refused action may have got half-way, so the desk is laid afresh without it."""
        self.desk = self._new_desk()
        for action in self.actions:
            try:
                action(self.desk)
            except Refusal:
                continue
