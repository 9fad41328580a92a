"""Asking the fast model whether a reply claims a change or a reminder that is not so."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from tickler.agent.errors import ModelError
from tickler.agent.loop import Limits, Message, ToolLoop
from tickler.agent.toolbox import ToolCall
from tickler.assistant import conversation, instructions
from tickler.assistant.assistant import Assistant, SpendMeter
from tickler.assistant.job_table import as_data
from tickler.assistant.staging import Staging
from tickler.logs import log
from tickler.storage.ledger import OverCap

_LIMITS = Limits(steps=1, tokens=20_000, time=timedelta(seconds=10))
_MESSAGES_SHOWN = 8
_LONGEST_SHOWN = 1500
_LONGEST_FAULT = 300
_VERDICT = re.compile(r"^[\W_]{0,9}(?:(PASS)[.!*_` ]*$|FAIL\b[:.*_` -]*(.*))", re.MULTILINE)


@dataclass(frozen=True)
class Verdict:
    passed: bool
    fault: str = ""
    """What is claimed and is not so, in the fast model's words."""

    @property
    def correction(self) -> str:
        """What the main model is told."""
        return (
            "This is from Tickler's code, not from the person. Your reply was not sent, as it "
            "claims something that the jobs and your tool results do not bear out. The check "
            f"said: {as_data(self.fault)}\nYour tool calls still stand. If the person asked for "
            "a change that is not made, make it now. Then write your whole reply again, with "
            "only what is true, and without mentioning this."
        )


def check(
    draft: str, staging: Staging, calls: Sequence[ToolCall], assistant: Assistant, meter: SpendMeter
) -> Verdict | None:
    """None if the check could not be made, or its answer could not be read."""
    loop = ToolLoop(
        assistant.fast_model,
        system=instructions.prompt("check"),
        messages=[Message("user", _evidence(draft, staging, calls))],
        limits=_LIMITS,
        meter=meter,
        clock=assistant.clock,
    )
    try:
        verdicts = _VERDICT.findall(loop.run().text)
    except (ModelError, OverCap) as error:
        log.warning("claim_check_failed", extra={"reason": error.reason})
        return None
    if len({passed for passed, _ in verdicts}) != 1:
        log.warning("claim_check_failed", extra={"reason": "its answer was not one verdict"})
        return None
    passed, fault = verdicts[0]
    log.info("claim_checked", extra={"passed": bool(passed)})
    return Verdict(bool(passed), fault[:_LONGEST_FAULT])


def _evidence(draft: str, staging: Staging, calls: Sequence[ToolCall]) -> str:
    ctx = staging.ctx
    said = [
        *conversation.transcript(ctx, _MESSAGES_SHOWN),
        conversation.Line("person", ctx.request.text),
    ]
    sections: dict[str, Sequence[object]] = {
        "conversation": [line._asdict() for line in said],
        "tool_calls": [
            {
                "tool": call.name,
                "arguments": {name: _argument(value) for name, value in call.arguments.items()},
                "failed" if call.failed else "result": _cut(call.result),
            }
            for call in calls
        ],
        "changes": staging.account,
        "draft": [draft],
    }
    tagged = (
        "\n".join([f"<{tag}>", *(map(as_data, items) if items else ["None."]), f"</{tag}>"])
        for tag, items in sections.items()
    )
    return "\n".join([conversation.context(ctx), *tagged])


def _argument(value: object) -> object:
    """As the model gave it, unless it is long."""
    return value if len(str(value)) <= _LONGEST_SHOWN else _cut(str(value))


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]} [cut]"
