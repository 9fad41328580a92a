"""Answering free text through the model, whose words are checked before they are sent."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from tickler.actions.context import ActionContext
from tickler.agent.errors import ModelError
from tickler.agent.loop import Limits
from tickler.agent.tool import SourceError
from tickler.assistant import claim_check, conversation, instructions
from tickler.assistant.assistant import (
    AgentRequest,
    AgentResult,
    Assistant,
    SpendMeter,
    Work,
    scope_for,
)
from tickler.assistant.chat_tools import chat_tools
from tickler.assistant.sources import ReadScope, reading_tools
from tickler.assistant.staging import Staging
from tickler.chat.proposal import Proposal, Prose
from tickler.chat.receipt_mark import unmarked
from tickler.clock import Clock
from tickler.domain.incoming import Incoming
from tickler.storage.ledger import OverCap

LIMITS = Limits(steps=8, tokens=100_000, time=timedelta(seconds=75))


def converse(
    assistant: Assistant, new_context: Callable[[], ActionContext], meter: SpendMeter
) -> Proposal:
    """Raises ModelError or OverCap, unless the message has already left a mark on a calendar."""
    scope = _scope(new_context(), assistant.clock)
    if not scope.handled_before:
        meter.before_call()  # Spares starting MCP servers for a message that cannot use them.
    with reading_tools(assistant.sources, scope) as reading:
        staging = Staging(new_context, reading, lambda: meter.calls)
        request = AgentRequest(
            system=instructions.prompt("chat"),
            messages=conversation.messages(staging.ctx),
            tools=chat_tools(staging),
            limits=LIMITS,
            scope=scope,
            reading=reading,
            known_down=[each for each in reading.unread if _was_told(staging.ctx, each)],
        )
        try:
            proposal = _checked(Work(assistant, request, meter), staging, assistant, meter)
        except (ModelError, OverCap) as error:
            if not reading.receipts:
                raise
            rest = f"anything else in your message, because {error.reason}."
            proposal = Proposal(work=AgentResult(""), refusals=[rest])
    return replace(proposal, maybe_booked=reading.receipts)


def _checked(work: Work, staging: Staging, assistant: Assistant, meter: SpendMeter) -> Proposal:
    """The model's answer or, if that claims what is not so, its one try at a better."""

    def answer() -> tuple[Proposal, claim_check.Verdict | None]:
        result = work.answer()
        result = replace(result, text=unmarked(result.text))
        proposal = Proposal(work=result, intents=staging.intents, refusals=staging.refusals)
        if not result.text:
            return proposal, None
        verdict = claim_check.check(result.text, staging, work.loop.toolbox.calls, assistant, meter)
        if verdict is None:
            return replace(proposal, prose=Prose.UNCHECKED), None
        return replace(proposal, prose=Prose.PASSED if verdict.passed else Prose.FAILED), verdict

    first, verdict = answer()
    if verdict is None or verdict.passed:
        return first
    work.loop.tell(verdict.correction)
    try:
        return answer()[0]
    except (ModelError, OverCap):
        return first  # What the second try had staged may be half of a change.


def _was_told(ctx: ActionContext, error: SourceError) -> bool:
    """Whether code has reported this failure in one of the chat's recent messages."""
    return any(
        str(error) in block.text
        for message in ctx.transcript
        if message.arrived
        for block in message.content.blocks
        if block.style != "markdown"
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
        holds_private=scope.holds_private or bool(ctx.transcript or ctx.recent_jobs()),
        message_id=request.id,
        handled_before=incoming is not None and incoming.attempts > 1,
    )
