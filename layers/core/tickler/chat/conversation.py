"""Answering free text through the model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from tickler.actions import wording
from tickler.actions.desk import Action, Desk, Refusal
from tickler.agent.errors import ModelError
from tickler.agent.loop import Limits
from tickler.chat import claims
from tickler.chat.reply import Reply
from tickler.clock import Clock
from tickler.domain.content import Block
from tickler.domain.incoming import Incoming
from tickler.storage.ledger import OverCap
from tickler.tools import instructions
from tickler.tools.assistant import Assistant, Brief, Tab, Work, reader_for
from tickler.tools.chat_tools import chat_tools
from tickler.tools.reading import Reader, reading_tools
from tickler.tools.staging import Staging

LIMITS = Limits(steps=8, tokens=100_000, time=timedelta(seconds=75))
_NOTHING_CHANGED = "Nothing was set or changed."
_NOTHING_ELSE_CHANGED = "Nothing else was set or changed."
_TRY_AGAIN = 'Tell me again what and when, or say "list" to see what is scheduled.'


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """What the model wants done and said. It can be applied again without the model."""

    work: Work
    actions: Sequence[Action] = ()
    refusals: Sequence[str] = ()
    booked: Sequence[str] = ()
    """Receipts for calendar events, which exist whatever becomes of the commit."""
    basis: claims.Basis

    def apply(self, desk: Desk) -> Reply:
        try:
            receipts = [action(desk) for action in self.actions]
        except Refusal as refusal:
            nothing = _NOTHING_ELSE_CHANGED if self.booked else _NOTHING_CHANGED
            raise Refusal(wording.sentences(*self.booked, nothing, str(refusal))) from None
        done = [*(receipt.text for receipt in receipts), *self.booked]
        blocks = self._after_a_change(done, desk) if done else self._after_no_change(desk)
        confidential = any(receipt.confidential for receipt in receipts)
        return Reply([block for block in blocks if block.text] + self.work.footer, confidential)

    def _after_a_change(self, receipts: Sequence[str], desk: Desk) -> list[Block]:
        lines = [*receipts, *(f"Not done: {refusal}" for refusal in self.refusals)]
        prose = claims.without_claims(self.work.text, desk, self.basis)
        return [*(Block(text=line) for line in lines), Block(text=prose, style="markdown")]

    def _after_no_change(self, desk: Desk) -> list[Block]:
        prose = claims.without_false_claims(self.work.text, desk, self.basis)
        if not prose or prose != self.work.text:
            closing = f"{_NOTHING_CHANGED} {self.refusals[-1] if self.refusals else _TRY_AGAIN}"
        elif self.refusals or claims.may_pass_for_a_yes(prose, desk, self.basis):
            closing = _NOTHING_CHANGED
        else:
            closing = ""
        return [Block(text=prose, style="markdown"), Block(text=closing)]


def converse(assistant: Assistant, new_desk: Callable[[], Desk], tab: Tab) -> Proposal:
    """Raises ModelError or OverCap, unless the message has already left a mark on a calendar."""
    reader = _reader(new_desk(), assistant.clock)
    if not reader.handled_before:
        tab.before_call()  # Spares starting MCP servers for a message that cannot use them.
    with reading_tools(assistant.sources, reader) as reading:
        staging = Staging(new_desk, reading)
        brief = Brief(
            system=instructions.prompt("chat"),
            messages=instructions.conversation(staging.desk),
            tools=chat_tools(staging),
            limits=LIMITS,
            reader=reader,
            reading=reading,
        )
        try:
            work = assistant.work(brief, tab)
        except (ModelError, OverCap) as error:
            if not reading.receipts:
                raise
            rest = f"anything else in your message, because {error.reason}."
            return Proposal(
                work=Work(""), refusals=[rest], booked=reading.receipts, basis=claims.Basis()
            )
    return Proposal(
        work=work,
        actions=staging.actions,
        refusals=staging.refusals,
        booked=reading.receipts,
        basis=claims.Basis(read_jobs=staging.consulted, read_sources=bool(reading.used)),
    )


def _reader(desk: Desk, clock: Clock) -> Reader:
    request, deadline = desk.request, clock.now() + LIMITS.time
    reader = reader_for(
        desk.user,
        request.asker,
        request.chat,
        request.said_at,
        time_left=lambda: deadline - clock.now(),
    )
    said = [message.answers for message in desk.transcript if message.answers]
    incoming = desk.unit.get(Incoming, desk.user.owner, request.id)
    return replace(
        reader,
        given_text="\n".join([request.text, *said]),
        holds_private=reader.holds_private or bool(desk.transcript or desk.jobs(finished=True)),
        message_id=request.id,
        handled_before=incoming is not None and incoming.attempts > 1,
    )
