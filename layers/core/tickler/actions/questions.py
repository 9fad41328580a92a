"""Opening the one question that a person may have in a chat, and closing it."""

import secrets

from tickler.actions.context import ActionContext
from tickler.actions.registry import Result, action
from tickler.domain import intents
from tickler.domain.question import QUESTION_LIFE, Question
from tickler.wording.text import quoted

_MAX_REQUEST_LENGTH = 500


@action
def ask(ctx: ActionContext, intent: intents.Ask) -> Result:
    """The receipt ends with the request's first question. Any others wait their turn."""
    if ctx.asked:
        ctx.asked.later += (intent,)
        return Result()
    drop_question(ctx)
    question = Question(
        owner=ctx.user.owner,
        id=secrets.token_hex(6),
        ask=intent,
        request_text=ctx.request.text[:_MAX_REQUEST_LENGTH],
        said_at=ctx.said_at,
        asked_at=ctx.now,
    )
    ctx.asked = ctx.unit.add(question)
    ctx.user.questions[str(ctx.request.chat)] = question.id
    return Result()


@action
def decline(ctx: ActionContext, intent: intents.Decline) -> Result:
    if intent.unset:
        return Result(text=f"I had no answer about {quoted(intent.unset, 40)}, so that is not set.")
    return Result(if_unchanged="OK, I will leave that.")


def open_question(ctx: ActionContext) -> Question | None:
    """The question that this message may answer. One that is stale or unreadable is dropped."""
    question = _stored(ctx)
    if question and abs(ctx.request.said_at - question.asked_at) <= QUESTION_LIFE:
        return question
    drop_question(ctx)
    return None


def drop_question(ctx: ActionContext) -> None:
    if question := _stored(ctx):
        ctx.unit.delete(question)
    ctx.user.questions.pop(str(ctx.request.chat), None)


def _stored(ctx: ActionContext) -> Question | None:
    question_id = ctx.user.questions.get(str(ctx.request.chat))
    return ctx.unit.get_if_readable(Question, ctx.user.owner, question_id) if question_id else None
