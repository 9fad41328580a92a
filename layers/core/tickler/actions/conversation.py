"""Help, confirmations, and messages that may be only a nod."""

from tickler.actions import reply_target
from tickler.actions.context import ActionContext
from tickler.actions.profile import erase
from tickler.actions.registry import Result, action, take
from tickler.domain import intents
from tickler.refusal import NotUnderstood
from tickler.wording import account
from tickler.wording.help import help_text


@action
def show_help(ctx: ActionContext, intent: intents.Help) -> Result:
    return Result(text=help_text(ctx))


@action
def confirm(ctx: ActionContext, intent: intents.Confirm) -> Result:
    question = ctx.confirming
    if question is None and intent.yes and reply_target.is_to_a_delivery(ctx):
        raise NotUnderstood('Nothing changed. If that one is done, say "done".')
    if question is None:
        raise NotUnderstood(f"Nothing is waiting for {'a yes' if intent.yes else 'an answer'}.")
    if not intent.yes:
        return Result(text=account.DECLINED)
    if question.about == "erase":
        return erase(ctx, intents.Erase())
    job = ctx.job(question.job_id or "")
    ctx.edit(job)
    job.may_share, job.delivery_mode = True, "channel"
    return Result([job])


@action
def acknowledge(ctx: ActionContext, intent: intents.Acknowledge) -> Result:
    """With a model it may be the answer to a question. Without one it needs no reply."""
    if ctx.has_model:
        raise NotUnderstood
    return Result()


@action
def thumbs_up(ctx: ActionContext, intent: intents.ThumbsUp) -> Result:
    """To a delivery it means done. To a receipt it is a nod, and to the model's question a yes."""
    if reply_target.is_to_a_delivery(ctx):
        return take(ctx, intents.MarkDone(None))
    if reply_target.is_to_the_models_question(ctx):
        raise NotUnderstood
    return Result()


@action
def pass_over_reaction(ctx: ActionContext, intent: intents.Reaction) -> Result:
    return Result()
