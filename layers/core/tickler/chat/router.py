"""Who answers a message: the commands, else the model, else an apology."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from tickler.actions.context import ActionContext
from tickler.actions.questions import drop_question
from tickler.actions.runner import perform
from tickler.agent.errors import ModelError
from tickler.chat import floods
from tickler.chat.reply import Reply
from tickler.chat.turn import Turn
from tickler.chat.understanding import understand
from tickler.delivery.outbox import SendClaim
from tickler.domain.incoming import MAX_MESSAGE_LENGTH
from tickler.domain.intents import Ask, AskToErase, Confirm, Intent
from tickler.domain.job_text import MAX_PROMPT_LENGTH
from tickler.domain.question import NeedsAnswer
from tickler.logs import fault, log, pseudonym
from tickler.refusal import TOO_MUCH_AT_ONCE, NeedsModel, NotUnderstood, Refusal
from tickler.storage.ledger import CapReserved, OverCap
from tickler.storage.table import Conflict, StorageError, TooLarge
from tickler.wording.help import HELP
from tickler.wording.text import sentences

if TYPE_CHECKING:
    from tickler.assistant.assistant import Assistant

_NOT_UNDERSTOOD = (
    'I did not understand that, so nothing changed. Try "remind me at 5pm to call Mum", or "help".'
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
    assistant = _no_assistant if turn.incoming.contact_only else assistant
    if turn.out_of_tries:
        return _apologise(turn, "something went wrong")
    try:
        try:
            return turn.commit(_by_code)
        except NotUnderstood as error:
            confusion = error
        if isinstance(confusion, NeedsAnswer):
            if not (confusion.ask.is_doubt and assistant()) or _is_for_code(turn, confusion):
                return _ask(turn, confusion)
        elif turn.incoming.pressed:
            return turn.say(_DEAD_BUTTON)
        floods.admit_to_model(ctx := turn.draft())
        if model := assistant():
            return _by_model(turn, model, ctx, confusion)
        return turn.say(_without_model(ctx, confusion))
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


def _no_assistant() -> None:
    return None


def _by_code(ctx: ActionContext, instead: Sequence[Intent] = ()) -> Reply:
    """`instead` is the request as an earlier try left it, with its questions in place."""
    if len(ctx.request.text) > MAX_MESSAGE_LENGTH:
        return Reply.of(_TOO_LONG)
    if not (ctx.request.text or ctx.request.has_media):
        return Reply.of(HELP)
    intents = understand(ctx)
    if ctx.user.suspended and not _is_to_erase(ctx, intents[0]):
        return Reply()
    doubt = next((each for each in intents if isinstance(each, Ask) and each.is_doubt), None)
    if doubt and not instead:
        raise NeedsAnswer(doubt, tuple(intents))
    result = perform(ctx, *(instead or intents))
    return Reply.of(result.text, confidential=result.confidential)


def _ask(turn: Turn, needed: NeedsAnswer) -> SendClaim | None:
    """Do what can be done, and ask about the rest."""
    try:
        return turn.commit(partial(_by_code, instead=needed.intents))
    except NeedsAnswer as further:
        return _ask(turn, further)


def _is_for_code(turn: Turn, needed: NeedsAnswer) -> bool:
    """The model sees no button's command, and no more of a photo than code does."""
    return turn.incoming.pressed or (turn.incoming.has_media and needed.ask.blank == "what")


def _without_model(ctx: ActionContext, confusion: NotUnderstood) -> str:
    """Only at the console is the reader the one who could change a setting."""
    is_console = ctx.request.chat.channel == "console"
    setting = "For tasks and free text, set ANTHROPIC_API_KEY." if is_console else None
    if isinstance(confusion, NeedsModel):
        cause = "That needs an AI model, and there is none here, so nothing was set."
        return sentences(cause, str(confusion), setting)
    return str(confusion) or sentences(_NOT_UNDERSTOOD, setting)


def _is_to_erase(ctx: ActionContext, intent: Intent) -> bool:
    if isinstance(intent, Confirm):
        return ctx.confirming is not None and ctx.confirming.about == "erase"
    return isinstance(intent, AskToErase)


def _by_model(
    turn: Turn, assistant: "Assistant", ctx: ActionContext, confusion: NotUnderstood
) -> SendClaim | None:
    """`confusion` is what code made of it, to be said if the model cannot answer."""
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
        if isinstance(confusion, NeedsAnswer):
            return _ask(turn, confusion)
        return _apologise(turn, error.reason, str(confusion))

    def conclude(ctx: ActionContext) -> Reply:
        drop_question(ctx)
        return Reply() if ctx.user.suspended else proposal.apply(ctx)

    return turn.commit(conclude)


def _apologise(turn: Turn, reason: str, hint: str = "") -> SendClaim | None:
    def apology(ctx: ActionContext) -> Reply:
        # An earlier try may have added an event, which no failure takes back.
        can_book = any(connection.kind == "google" for connection in ctx.user.connections)
        effect = _CHECK_CALENDAR if can_book and turn.incoming.attempts > 1 else _NOTHING_CHANGED
        sorry = f"Sorry, I could not answer that: {reason}."
        return Reply.of(sentences(sorry, effect, _COMMANDS_STILL_WORK, hint))

    return turn.commit(apology)
