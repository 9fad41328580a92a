"""Answering free text through the model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from tickler.actions.desk import Action, Desk
from tickler.agent.loop import Limits
from tickler.chat import claims
from tickler.chat.reply import Reply
from tickler.domain.content import Block
from tickler.tools import instructions
from tickler.tools.assistant import Assistant, Brief, Tab, Work, reader_for
from tickler.tools.chat_tools import chat_tools
from tickler.tools.staging import Staging

LIMITS = Limits(steps=8, tokens=100_000, time=timedelta(seconds=75))
_NOTHING_CHANGED = "Nothing was set or changed."
_TRY_AGAIN = 'Tell me again what and when, or say "list" to see what is scheduled.'


@dataclass(frozen=True)
class Proposal:
    """What the model wants done and said. It can be applied again without the model."""

    actions: Sequence[Action]
    refusals: Sequence[str]
    consulted: bool
    work: Work

    def apply(self, desk: Desk) -> Reply:
        receipts = [action(desk) for action in self.actions]
        lines = [*(receipt.text for receipt in receipts), *self.work.receipts]
        refusals = list(dict.fromkeys(self.refusals))
        written = self.work.text
        if lines:
            prose = claims.without_claims(written)
            lines += [f"Not done: {refusal}" for refusal in refusals]
            closing = []
        else:
            prose = claims.without_false_claims(written, desk, consulted=self.consulted)
            closing = self._correction(prose, refusals)
        blocks = [Block(text=line) for line in lines]
        if prose:
            blocks.append(Block(text=prose, style="markdown"))
        blocks += [Block(text=line) for line in closing] + self.work.footer
        return Reply(blocks, confidential=any(receipt.confidential for receipt in receipts))

    def _correction(self, prose: str, refusals: Sequence[str]) -> list[str]:
        intact = prose.split() == self.work.text.split()
        if prose and intact:
            return [_NOTHING_CHANGED] if refusals else []
        return [f"{_NOTHING_CHANGED} {refusals[-1] if refusals else _TRY_AGAIN}"]


def converse(assistant: Assistant, new_desk: Callable[[], Desk], tab: Tab) -> Proposal:
    staging = Staging(new_desk)
    desk, clock = staging.desk, assistant.clock
    request, deadline = desk.request, clock.now() + LIMITS.time
    reader = reader_for(
        desk.user,
        request.asker,
        request.chat,
        request.said_at,
        time_left=lambda: deadline - clock.now(),
    )
    said = [message.answers for message in desk.transcript if message.answers]
    brief = Brief(
        system=instructions.prompt("chat"),
        messages=instructions.conversation(desk),
        tools=chat_tools(staging),
        limits=LIMITS,
        reader=replace(
            reader,
            given_text="\n".join([request.text, *said]),
            holds_private=reader.holds_private or bool(desk.transcript),
            message_id=request.id,
        ),
        on_outside_text=staging.note_outside_text,
    )
    work = assistant.work(brief, tab)
    return Proposal(staging.actions, [why for _, why in staging.refusals], staging.consulted, work)
