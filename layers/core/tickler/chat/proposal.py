"""What the model wants done and said, and the reply that code makes of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from tickler.actions.context import ActionContext
from tickler.actions.runner import perform
from tickler.assistant.assistant import AgentResult
from tickler.chat.receipt_mark import marked
from tickler.chat.reply import Reply
from tickler.domain.content import Block
from tickler.domain.intents import Ask, Intent, Undo
from tickler.refusal import Refusal
from tickler.wording.receipt import receipt
from tickler.wording.text import sentences

_NOTHING_CHANGED = "Nothing was set or changed."
_NOTHING_ELSE_CHANGED = "Nothing else was set or changed."
# Beneath a true "yes, I deleted it", the shorter form would read as a denial.
_NOTHING_CHANGED_NOW = "Nothing was set or changed by this message."
# Code cannot tell a question from a request in every language, so this must fit both.
_TRY_AGAIN = (
    'I have no answer that I am sure of. Try other words, or say "list" to see what is scheduled.'
)


class Prose(Enum):
    """What the check made of the model's own words."""

    PASSED = auto()
    UNCHECKED = auto()
    FAILED = auto()


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """It can be applied again, after a conflict, without the model."""

    work: AgentResult
    prose: Prose = Prose.PASSED
    intents: Sequence[Intent] = ()
    refusals: Sequence[str] = ()
    booked: Sequence[str] = ()
    """Receipts for calendar events, which exist whatever becomes of the commit."""
    maybe_booked: Sequence[str] = ()

    def apply(self, ctx: ActionContext) -> Reply:
        events = [*self.booked, *self.maybe_booked]
        try:
            result = perform(ctx, *self.intents)
        except Refusal as refusal:
            nothing = _NOTHING_ELSE_CHANGED if events else _NOTHING_CHANGED
            raise Refusal(sentences(*events, nothing, str(refusal))) from None
        question = ctx.asked.ask.question if ctx.asked else ""
        if events or not all(isinstance(each, Ask) for each in self.intents):
            told = result.text.removesuffix(question).rstrip()
            blocks = self._after_a_change(self._receipts(ctx, told))
        else:
            blocks = self._after_no_change(asks=bool(question))
        blocks += [*self.work.footer, Block(text=question)]
        return Reply([each for each in blocks if each.text], result.confidential)

    @property
    def _words(self) -> Block:
        return Block(text="" if self.prose is Prose.FAILED else self.work.text, style="markdown")

    def _receipts(self, ctx: ActionContext, told: str) -> list[Block]:
        """An answer such as "it is not paused", a link or a request to confirm is not marked."""
        paragraphs = told.split("\n\n")
        changes = {each.partition("\n\n")[0] for each in receipt(ctx, ctx.visible_change())}
        if Undo() in self.intents[:1]:
            changes.add(paragraphs[0])
        return [
            *(marked(each) if each in changes else Block(text=each) for each in paragraphs),
            *map(marked, self.booked),
            *(Block(text=each) for each in self.maybe_booked),
            *(Block(text=f"Not done: {refusal}") for refusal in self.refusals),
        ]

    def _after_a_change(self, receipts: Sequence[Block]) -> list[Block]:
        if self.prose is Prose.PASSED:
            return [*receipts, self._words]
        return [self._words, *receipts, Block(text=_NOTHING_ELSE_CHANGED)]

    def _after_no_change(self, *, asks: bool) -> list[Block]:
        words, refusal = self._words, self.refusals[-1] if self.refusals else None
        if asks and not words.text:
            closing = f"Not done: {refusal}" if refusal else ""
        elif not words.text:
            closing = sentences(_NOTHING_CHANGED, refusal or _TRY_AGAIN)
        elif self.prose is Prose.UNCHECKED:
            closing = sentences(_NOTHING_CHANGED_NOW, refusal)
        else:
            closing = _NOTHING_CHANGED if refusal else ""
        return [words, Block(text=closing)]
