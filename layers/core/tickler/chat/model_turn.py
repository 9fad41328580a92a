"""Answering free text through the model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from tickler.actions.context import ActionContext
from tickler.actions.runner import perform
from tickler.agent.errors import ModelError
from tickler.agent.loop import Limits
from tickler.assistant import instructions
from tickler.assistant.assistant import AgentRequest, AgentResult, Assistant, SpendMeter, scope_for
from tickler.assistant.chat_tools import chat_tools
from tickler.assistant.sources import ReadScope, reading_tools
from tickler.assistant.staging import Staging
from tickler.chat import claims
from tickler.chat.reply import Reply
from tickler.clock import Clock
from tickler.domain.content import Block
from tickler.domain.incoming import Incoming
from tickler.domain.intents import Intent
from tickler.refusal import Refusal
from tickler.storage.ledger import OverCap
from tickler.wording.text import sentences

LIMITS = Limits(steps=8, tokens=100_000, time=timedelta(seconds=75))
_NOTHING_CHANGED = "Nothing was set or changed."
_NOTHING_ELSE_CHANGED = "Nothing else was set or changed."
_TRY_AGAIN = 'Tell me again what and when, or say "list" to see what is scheduled.'


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """What the model wants done and said. It can be applied again without the model."""

    work: AgentResult
    intents: Sequence[Intent] = ()
    refusals: Sequence[str] = ()
    booked: Sequence[str] = ()
    """Receipts for calendar events, which exist whatever becomes of the commit."""
    basis: claims.Basis

    def apply(self, ctx: ActionContext) -> Reply:
        try:
            result = perform(ctx, *self.intents)
        except Refusal as refusal:
            nothing = _NOTHING_ELSE_CHANGED if self.booked else _NOTHING_CHANGED
            raise Refusal(sentences(*self.booked, nothing, str(refusal))) from None
        done = [result.text, *self.booked] if self.intents else self.booked
        blocks = self._after_a_change(done, ctx) if done else self._after_no_change(ctx)
        return Reply([each for each in blocks if each.text] + self.work.footer, result.confidential)

    def _after_a_change(self, receipts: Sequence[str], ctx: ActionContext) -> list[Block]:
        lines = [*receipts, *(f"Not done: {refusal}" for refusal in self.refusals)]
        prose = claims.without_claims(self.work.text, ctx, self.basis)
        return [*(Block(text=line) for line in lines), Block(text=prose, style="markdown")]

    def _after_no_change(self, ctx: ActionContext) -> list[Block]:
        prose = claims.without_false_claims(self.work.text, ctx, self.basis)
        if not prose or prose != self.work.text:
            closing = f"{_NOTHING_CHANGED} {self.refusals[-1] if self.refusals else _TRY_AGAIN}"
        elif self.refusals or claims.may_pass_for_a_yes(prose, ctx, self.basis):
            closing = _NOTHING_CHANGED
        else:
            closing = ""
        return [Block(text=prose, style="markdown"), Block(text=closing)]


def converse(
    assistant: Assistant, new_context: Callable[[], ActionContext], meter: SpendMeter
) -> Proposal:
    """Raises ModelError or OverCap, unless the message has already left a mark on a calendar."""
    scope = _scope(new_context(), assistant.clock)
    if not scope.handled_before:
        meter.before_call()  # Spares starting MCP servers for a message that cannot use them.
    with reading_tools(assistant.sources, scope) as reading:
        staging = Staging(new_context, reading)
        agent_request = AgentRequest(
            system=instructions.prompt("chat"),
            messages=instructions.conversation(staging.ctx),
            tools=chat_tools(staging),
            limits=LIMITS,
            scope=scope,
            reading=reading,
        )
        try:
            work = assistant.work(agent_request, meter)
        except (ModelError, OverCap) as error:
            if not reading.receipts:
                raise
            rest = f"anything else in your message, because {error.reason}."
            return Proposal(
                work=AgentResult(""), refusals=[rest], booked=reading.receipts, basis=claims.Basis()
            )
    return Proposal(
        work=work,
        intents=staging.intents,
        refusals=staging.refusals,
        booked=reading.receipts,
        basis=claims.Basis(read_jobs=staging.consulted, read_sources=bool(reading.used)),
    )


def _scope(ctx: ActionContext, clock: Clock) -> ReadScope:
    request, deadline = ctx.request, clock.now() + LIMITS.time
    scope = scope_for(
        ctx.user,
        request.asker,
        request.chat,
        request.said_at,
        time_left=lambda: deadline - clock.now(),
    )
    said = [message.answers for message in ctx.transcript if message.answers]
    incoming = ctx.unit.get(Incoming, ctx.user.owner, request.id)
    return replace(
        scope,
        given_text="\n".join([request.text, *said]),
        holds_private=scope.holds_private or bool(ctx.transcript or ctx.jobs(finished=True)),
        message_id=request.id,
        handled_before=incoming is not None and incoming.attempts > 1,
    )
