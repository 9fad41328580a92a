"""Asking whether a doubtful report was read rightly."""

from dataclasses import replace

from tickler.actions.context import ActionContext
from tickler.actions.registry import Result, action, take
from tickler.domain.intents import CheckReport
from tickler.domain.question import NeedsAnswer
from tickler.refusal import NotUnderstood, Refusal
from tickler.wording import questions, replies


@action
def check_report(ctx: ActionContext, intent: CheckReport) -> Result:
    """It is tried in a context that is thrown away, so that the question names each dose."""
    trial = ActionContext(ctx.unit.scratch(), ctx.request, ctx.installation)
    try:
        for each in intent.marks:
            take(trial, each)
    except NeedsAnswer as needed:
        if not trial.change.jobs:
            raise NeedsAnswer(replace(needed.ask, is_doubt=True)) from None
    except Refusal:
        raise NotUnderstood(questions.UNCLEAR_REPORT) from None
    changes = trial.change.jobs.values()
    if not (marked := [line for change in changes for line in replies.marked(trial, change)]):
        raise NotUnderstood(questions.UNCLEAR_REPORT)
    raise NeedsAnswer(questions.is_report_right(marked, intent.marks))
