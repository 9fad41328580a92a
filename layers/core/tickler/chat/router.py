"""Who answers a message: the commands, else the model, else an apology."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tickler.actions.context import ActionContext
from tickler.actions.runner import perform
from tickler.agent.errors import ModelError
from tickler.chat import floods
from tickler.chat.reply import Reply
from tickler.chat.turn import TEXT_ONLY, Turn
from tickler.delivery.outbox import SendClaim
from tickler.domain.incoming import MAX_MESSAGE_LENGTH, Incoming
from tickler.domain.intents import AnswerQuestion, AskToErase, Intent
from tickler.domain.job_text import MAX_PROMPT_LENGTH
from tickler.english.commands import read_command
from tickler.logs import fault, log, pseudonym
from tickler.refusal import TOO_MUCH_AT_ONCE, NotUnderstood, Refusal
from tickler.storage.ledger import CapReserved, OverCap
from tickler.storage.table import Conflict, StorageError, TooLarge
from tickler.wording.help import HELP
from tickler.wording.text import sentences

if TYPE_CHECKING:
    from tickler.assistant.assistant import Assistant

_NO_MODEL = (
    "I did not understand that, so nothing was set. Tasks and free text need a model, and "
    f"ANTHROPIC_API_KEY is not set here. {HELP}"
)
_TOO_LONG = (
    f"That is too long, so nothing was set. I read up to {MAX_MESSAGE_LENGTH:,} characters, "
    f"and a job's text can have {MAX_PROMPT_LENGTH:,}."
)
_DEAD_BUTTON = (
    'That button no longer works, as its reminder is old or deleted. Say "list" to see what is set.'
)
_NOTHING_CHANGED = "Nothing was set or changed."
_CHECK_CALENDAR = (
    "No job or setting was changed. If you asked for a calendar event, check whether it was added."
)
_COMMANDS_STILL_WORK = 'Commands still work: say "help" to see them.'


def respond(turn: Turn, assistant: Callable[[], "Assistant | None"]) -> SendClaim | None:
    """End the turn, or put it back for another try. Returns the reply to deliver."""
    if turn.out_of_tries:
        return _apologise(turn, "something went wrong")
    try:
        try:
            return turn.commit(partial(_by_command, turn.incoming))
        except NotUnderstood as confusion:
            hint = str(confusion)
        if turn.incoming.pressed:
            return turn.say(_DEAD_BUTTON)
        floods.admit_to_model(ctx := turn.draft())
        if model := assistant():
            return _by_model(turn, model, ctx, hint)
        return turn.say(hint or _NO_MODEL)
    except floods.Ignored:
        return turn.ignore()
    except Refusal as refusal:
        return turn.say(str(refusal))
    except TooLarge:
        return turn.say(TOO_MUCH_AT_ONCE)
    except (Conflict, StorageError):
        turn.retry()
        raise
    except Exception as error:
        who = pseudonym(turn.incoming.owner)
        log.error("answer_crashed", extra={"user": who} | fault(error))
        return None if turn.retry() else _apologise(turn, "something went wrong")


def _by_command(incoming: Incoming, ctx: ActionContext) -> Reply:
    if len(incoming.text) > MAX_MESSAGE_LENGTH:
        return Reply.of(_TOO_LONG)
    if not incoming.text:
        return Reply.of(TEXT_ONLY if incoming.has_media else HELP)
    intent = read_command(ctx, incoming.text)
    if ctx.user.suspended and not _is_to_erase(ctx, intent):
        return Reply()
    result = perform(ctx, intent)
    return Reply.of(result.text, confidential=result.confidential)


def _is_to_erase(ctx: ActionContext, intent: Intent) -> bool:
    if isinstance(intent, AnswerQuestion):
        return ctx.answering is not None and ctx.answering.about == "erase"
    return isinstance(intent, AskToErase)


def _by_model(
    turn: Turn, assistant: "Assistant", ctx: ActionContext, hint: str
) -> SendClaim | None:
    """`hint` is what the commands made of it, to be said if the model cannot answer."""
    from tickler.assistant.assistant import SpendMeter
    from tickler.chat.model_turn import converse

    meter = SpendMeter(assistant.ledger, assistant.clock, ctx.user, turn.check_wanted)
    try:
        try:
            proposal = converse(assistant, turn.draft, meter)
        finally:
            turn.incoming.cost += meter.spent
            meter.release()
    except (ModelError, OverCap) as error:
        if isinstance(error, ModelError) and error.transient and turn.retry(error.retry_after):
            return None
        if isinstance(error, CapReserved) and turn.retry():
            return None
        return _apologise(turn, error.reason, hint)
    return turn.commit(lambda ctx: Reply() if ctx.user.suspended else proposal.apply(ctx))


def _apologise(turn: Turn, reason: str, hint: str = "") -> SendClaim | None:
    def apology(ctx: ActionContext) -> Reply:
        # An earlier try may have added an event, which no failure takes back.
        can_book = any(connection.kind == "google" for connection in ctx.user.connections)
        effect = _CHECK_CALENDAR if can_book and turn.incoming.attempts > 1 else _NOTHING_CHANGED
        sorry = f"Sorry, I could not answer that: {reason}."
        return Reply.of(sentences(sorry, effect, _COMMANDS_STILL_WORK, hint))

    return turn.commit(apology)
