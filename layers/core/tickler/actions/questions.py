"""Opening the one question that a person may have in a chat, and closing it."""

import secrets
from collections.abc import Sequence

from tickler.actions.context import ActionContext
from tickler.actions.registry import Result, action
from tickler.domain import intents
from tickler.domain.address import Target
from tickler.domain.job import Job
from tickler.domain.question import Question
from tickler.domain.user import User
from tickler.storage.store import UnitOfWork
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
        references=ctx.request.references,
        said_at=ctx.said_at,
        asked_at=ctx.now,
        is_unprompted=intent.needs_yes,
    )
    ctx.asked = ctx.unit.add(question)
    ctx.user.questions[str(ctx.request.chat)] = question.id
    return Result()


def ask_unprompted(unit: UnitOfWork, user: User, chat: Target, asks: Sequence[intents.Ask]) -> str:
    """Open questions in another person's chat. Returns the one to put to them now, if any."""
    waiting = stored_question(unit, user, chat)
    if not asks:
        return ""
    if waiting and waiting.waits_unprompted(unit.now):
        waiting.later, waiting.asked_at = (*waiting.later, *asks), unit.now
        return waiting.ask.question
    if waiting:
        unit.delete(waiting)
    question = Question(
        owner=user.owner,
        id=secrets.token_hex(6),
        ask=asks[0],
        later=tuple(asks[1:]),
        request_text="",
        said_at=unit.now,
        asked_at=unit.now,
        is_unprompted=True,
    )
    user.questions[str(chat)] = unit.add(question).id
    return asks[0].question


@action
def decline(ctx: ActionContext, intent: intents.Decline) -> Result:
    if intent.unset:
        return Result(
            text=f"My question about {quoted(intent.unset, 40)} had no answer, so it is not set."
        )
    if intent.unread:
        return Result(
            text=f"I did not understand {quoted(intent.unread, 60)}, so that part changed nothing."
        )
    if intent.unrecorded:
        about = quoted(intent.unrecorded, 40)
        return Result(text=f"My question about {about} had no answer, so that is not recorded.")
    return Result(if_unchanged="OK, I will leave that.")


def open_question(ctx: ActionContext) -> Question | None:
    """The question that this message may answer. One that is stale or unreadable is dropped."""
    question = stored_question(ctx.unit, ctx.user, ctx.request.chat)
    if question and abs(ctx.request.said_at - question.asked_at) <= question.life:
        return question
    drop_question(ctx)
    return None


def drop_question(ctx: ActionContext) -> None:
    if question := stored_question(ctx.unit, ctx.user, ctx.request.chat):
        ctx.unit.delete(question)
    ctx.user.questions.pop(str(ctx.request.chat), None)


def stored_question(unit: UnitOfWork, user: User, chat: Target | str) -> Question | None:
    question_id = user.questions.get(str(chat))
    question = unit.get_if_readable(Question, user.owner, question_id) if question_id else None
    if question is None:
        return None
    asks = [each for each in (question.ask, *question.later) if not _is_settled(unit, user, each)]
    if not asks:
        unit.delete(question)
        return None
    question.ask, question.later = asks[0], tuple(asks[1:])
    return question


def _is_settled(unit: UnitOfWork, user: User, ask: intents.Ask) -> bool:
    """Whether it asks for a consent that has since been given or refused in other words."""
    match [intent for choice in ask.choices for intent in choice.intents]:
        case [intents.AnswerAlert(job_id=job_id, contact=contact)]:
            job = unit.get_if_readable(Job, user.owner, job_id)
            rule = job.alert_for(contact) if job else None
            return rule is None or rule.agreed_at is not None
    return False
