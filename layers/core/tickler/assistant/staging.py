"""The model's tool calls, as intents: tried in a draft context, and committed with the reply."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from tickler.actions.context import ActionContext
from tickler.actions.registry import ACTIONS, Result
from tickler.actions.runner import perform
from tickler.agent.tool import ToolError
from tickler.assistant.sources import ReadingTools
from tickler.domain.intents import (
    Ask,
    CreateJob,
    Intent,
    Named,
    PublishPage,
    SendWeekLink,
    Undo,
    WithIds,
    subject,
)
from tickler.domain.question import NeedsAnswer
from tickler.english import job_names
from tickler.refusal import NotUnderstood, Refusal

# All that may be done once a stranger's text could be steering the model.
_ONLY_ADDS = (CreateJob, SendWeekLink, PublishPage)
_RESTATE = (
    " If it is only the wording of a time, restate it in plain English, as cron or as an RRULE."
    " Otherwise ask the person."
)
_WILL_ASK = (
    "Nothing was done yet. Below your reply, code will ask them this and hear their answer:\n{}\n"
    "This is no fault. If their own words already settle it, call again with what was missing (a "
    "job's id, the text, or the time in plain English, as cron or as an RRULE), and it will not be "
    "asked. Otherwise do not guess: end your turn with no text or, if they do not write in "
    "English, with only that question in their language."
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
    tool: str
    response: int
    """Which of the model's responses made it. Calls made together do not correct one another."""
    about: Sequence[str] = ()
    """What tells it from the tool's other calls, such as a job's id. The surest comes first."""
    about_all: bool = False
    """It is put right only by a call that is about all of that."""

    def is_retried_by(self, later: "_Call") -> bool:
        if later.tool != self.tool or later.response == self.response:
            return False
        shared = [each in later.about for each in self.about]
        return all(shared) if self.about_all or not shared else any(shared)


class _Step(NamedTuple):
    call: _Call
    intents: Sequence[Intent]
    is_question: bool = False


class _Refused(NamedTuple):
    call: _Call
    why: str


@dataclass
class _Draft:
    ctx: ActionContext
    receipt: str = ""
    """Of the whole turn so far."""

    def perform(self, intents: Sequence[Intent]) -> Result:
        result = perform(self.ctx, *intents)
        self.receipt = "(a private link)" if result.confidential else result.text
        return result


class Staging:
    """The changes that the model has asked for in one turn. None is stored until it ends."""

    def __init__(
        self,
        new_context: Callable[[], ActionContext],
        reading: ReadingTools,
        responses: Callable[[], int],
    ) -> None:
        """`responses` counts the model's responses so far."""
        self._responses = responses
        self._new_context = new_context
        self._reading = reading
        self._refused: list[_Refused] = []
        self._steps: list[_Step] = []
        self._has_own_steps = False
        self._draft: _Draft | None = None

    @property
    def ctx(self) -> ActionContext:
        """How things stand with the staged changes made."""
        return self._current().ctx

    @property
    def intents(self) -> list[Intent]:
        return [intent for step in self._steps for intent in step.intents]

    @property
    def refusals(self) -> list[str]:
        """Why each change was refused that no later call put right."""
        return list(dict.fromkeys(each.why for each in self._refused))

    @property
    def account(self) -> list[str]:
        """All that the turn has done so far, and failed to do, in code's words."""
        return [
            *filter(None, [self._current().receipt]),
            *self._reading.receipts,
            *(f"Not done: {refusal}" for refusal in self.refusals),
        ]

    def look(self, question: Intent) -> Result:
        """Answer an intent that changes nothing."""
        try:
            return ACTIONS[type(question)](self.ctx, question)
        except Refusal as refusal:
            raise ToolError(str(refusal)) from None

    def stage(self, tool: str, *intents: Intent, about: Sequence[str] = ()) -> str:
        """Try one call's intents, and tell the model how it went.

        A refusal or a question goes to the person, unless a call of the tool in a later response
        succeeds on the same jobs, or shares something with it in `about`.
        """
        call = self._call(tool, intents, about)
        self._has_own_steps |= intents != (Undo(),)
        try:
            if self._reading.read_outside_text and not all(
                isinstance(intent, _ONLY_ADDS) for intent in intents
            ):
                raise Refusal(_READ_OUTSIDE)
            result = self._current().perform(intents)
        except NeedsAnswer as needed:
            self.ask(tool, needed.ask, about=call.about)
        except Refusal as refusal:
            self._draft = None  # It may have got half-way.
            self._refused.append(_Refused(call, str(refusal)))
            advice = _RESTATE if isinstance(refusal, NotUnderstood) else ""
            raise ToolError(f"{refusal}{advice}") from None
        call = call._replace(about=[*call.about, *(job.id for job in result.jobs)])
        self._drop_questions(lambda asked: asked.is_retried_by(call))
        self._steps.append(_Step(call, intents))
        self._refused = [each for each in self._refused if not each.call.is_retried_by(call)]
        ids = "".join(f" [job id {job.id}]" for job in result.jobs)
        return f"Done{ids}. {self._what_they_will_hear()}"

    def ask(self, tool: str, question: Ask, *, about: Sequence[str] = ()) -> NoReturn:
        """Fail the call, and put its question to the person in place of an earlier try's."""
        self._has_own_steps, self._draft = True, None
        self._drop_questions(lambda asked: (asked.tool, asked.about[:1]) == (tool, about[:1]))
        call = _Call(tool, self._responses(), about)
        self._steps.append(_Step(call, (question,), is_question=True))
        raise ToolError(_WILL_ASK.format(question.question))

    def undo(self) -> str:
        """Take back this turn's last step or, if it has tried none, the person's last change."""
        if not (self._has_own_steps or self._reading.receipts):
            return self.stage("undo", Undo())
        if not self._steps:
            raise ToolError(_NOTHING_TO_TAKE_BACK)
        self._steps.pop()
        self._draft = None
        return f"Your last step in this turn is taken back. {self._what_they_will_hear()}"

    def vet_instruction(self, text: str) -> bool:
        """Keep a page from using a new task to carry private data out.

        Refuses a composed address, and says whether the task's own runs must compose none.
        """
        links = self._reading.links
        if exposed := self._reading.read_outside_text and links.private:
            links.check_instruction(text)
        return exposed

    def _call(self, tool: str, intents: Sequence[Intent], about: Sequence[str]) -> _Call:
        """A name or id that fits no job is about nothing, so any later success corrects it."""
        ctx, call = self.ctx, _Call(tool, self._responses(), about)
        match subject(intents[0]):
            case WithIds(ids):
                known = [job.id for job in ctx.jobs() if job.id in ids]
                return call._replace(about=known, about_all=True)
            case Named(words):
                with suppress(Refusal):
                    found = job_names.matching(ctx, ctx.jobs(), words)
                    return call._replace(about=[job.id for job in found])
        return call

    def _current(self) -> _Draft:
        if self._draft is None:
            self._draft = _Draft(self._new_context())
            with suppress(Refusal):
                self._draft.perform(self.intents)
        return self._draft

    def _drop_questions(self, is_settled: Callable[[_Call], bool]) -> None:
        kept = [step for step in self._steps if not (step.is_question and is_settled(step.call))]
        if len(kept) < len(self._steps):
            self._steps, self._draft = kept, None

    def _what_they_will_hear(self) -> str:
        if not self._steps:
            return "As it stands, this turn changes no job or setting."
        return f"The whole receipt so far, which this chat will be sent: {self._current().receipt}"
