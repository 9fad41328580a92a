"""Who answers a message: the commands, else the model, else an apology."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tickler.actions import wording
from tickler.actions.desk import TOO_MUCH_AT_ONCE, Desk, NotUnderstood, Refusal
from tickler.actions.jobs import MAX_PROMPT_LENGTH
from tickler.agent.errors import ModelError
from tickler.chat import commands, floods
from tickler.chat.commands.personal import HELP
from tickler.chat.exchange import TEXT_ONLY, Exchange
from tickler.chat.reply import Reply
from tickler.delivery.outbox import Claim
from tickler.domain.incoming import MAX_MESSAGE_LENGTH, Incoming
from tickler.logs import fault, log, pseudonym
from tickler.storage.ledger import OverCap
from tickler.storage.table import Conflict, StorageError, TooLarge

if TYPE_CHECKING:
    from tickler.tools.assistant import Assistant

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


def respond(exchange: Exchange, assistant: Callable[[], "Assistant | None"]) -> Claim | None:
    """End the exchange, or put it back for another try. Returns the reply to deliver."""
    if exchange.out_of_tries:
        return _apologise(exchange, "something went wrong")
    try:
        try:
            return exchange.commit(partial(_by_command, exchange.incoming))
        except NotUnderstood as confusion:
            hint = "" if isinstance(confusion, commands.NotACommand) else str(confusion)
        if exchange.incoming.pressed:
            return exchange.say(_DEAD_BUTTON)
        floods.admit_to_model(desk := exchange.draft())
        if model := assistant():
            return _by_model(exchange, model, desk, hint)
        return exchange.say(hint or _NO_MODEL)
    except floods.Ignored:
        return exchange.ignore()
    except Refusal as refusal:
        return exchange.say(str(refusal))
    except TooLarge:
        return exchange.say(TOO_MUCH_AT_ONCE)
    except (Conflict, StorageError):
        exchange.retry()
        raise
    except Exception as error:
        who = pseudonym(exchange.incoming.owner)
        log.error("answer_crashed", extra={"user": who} | fault(error))
        return None if exchange.retry() else _apologise(exchange, "something went wrong")


def _by_command(incoming: Incoming, desk: Desk) -> Reply:
    if len(incoming.text) > MAX_MESSAGE_LENGTH:
        return Reply.of(_TOO_LONG)
    if not incoming.text:
        return Reply.of(TEXT_ONLY if incoming.has_media else HELP)
    receipt = commands.obey(desk)
    return Reply.of(receipt.text, confidential=receipt.confidential)


def _by_model(exchange: Exchange, assistant: "Assistant", desk: Desk, hint: str) -> Claim | None:
    """`hint` is what the commands made of it, to be said if the model cannot answer."""
    from tickler.chat.conversation import converse
    from tickler.tools.assistant import Tab

    tab = Tab(assistant.ledger, desk.user)
    try:
        try:
            proposal = converse(assistant, exchange.draft, tab)
        finally:
            exchange.incoming.cost += tab.spent
    except (ModelError, OverCap) as error:
        if isinstance(error, ModelError) and error.transient and exchange.retry(error.retry_after):
            return None
        return _apologise(exchange, error.reason, hint)
    return exchange.commit(proposal.apply)


def _apologise(exchange: Exchange, reason: str, hint: str = "") -> Claim | None:
    def apology(desk: Desk) -> Reply:
        # An earlier try may have added an event, which no failure takes back.
        can_book = any(connection.kind == "google" for connection in desk.user.connections)
        effect = (
            _CHECK_CALENDAR if can_book and exchange.incoming.attempts > 1 else _NOTHING_CHANGED
        )
        sorry = f"Sorry, I could not answer that: {reason}."
        return Reply.of(wording.sentences(sorry, effect, _COMMANDS_STILL_WORK, hint))

    return exchange.commit(apology)
