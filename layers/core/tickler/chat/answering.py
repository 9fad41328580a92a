"""Answering a person's messages in order, each in one commit with all that it changes."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

from tickler.actions.desk import (
    TOO_MUCH_AT_ONCE,
    Deployment,
    Desk,
    NotUnderstood,
    Refusal,
    Request,
)
from tickler.actions.jobs import MAX_PROMPT_LENGTH
from tickler.agent.errors import ModelError
from tickler.chat import commands
from tickler.chat.commands.personal import HELP
from tickler.chat.reply import Reply
from tickler.delivery import notices
from tickler.delivery.outbox import Claim, Outbox
from tickler.domain.content import Content
from tickler.domain.incoming import MAX_MESSAGE_LENGTH, Incoming
from tickler.domain.lane import Lane
from tickler.domain.outgoing import Outgoing
from tickler.domain.pace import MAX_PER_MINUTE
from tickler.domain.retry import next_try
from tickler.domain.user import User
from tickler.logs import fault, log, pseudonym
from tickler.storage.erasure import sweep
from tickler.storage.ledger import OverCap
from tickler.storage.store import Store, Unit, key_of
from tickler.storage.table import Conflict, Due, StorageError, TooLarge

if TYPE_CHECKING:
    from tickler.tools.assistant import Assistant

# The longest that one answer can take: the model, the clean-up of its text, and the send.
ANSWER_TIME = timedelta(seconds=120)
_LEASE = ANSWER_TIME + timedelta(seconds=30)
# Someone is waiting, so these are short.
_BACKOFF = (timedelta(seconds=2), timedelta(seconds=8))
_LONGEST_WAIT = timedelta(seconds=30)

_NO_MODEL = (
    "I did not understand that, so nothing was set. Tasks and free text need a model, and "
    f"ANTHROPIC_API_KEY is not set here. {HELP}"
)
_TEXT_ONLY = "I can read only text, not pictures, files or voice notes."
_TOO_LONG = (
    f"That is too long, so nothing was set. I read up to {MAX_MESSAGE_LENGTH:,} characters, "
    f"and a job's text can have {MAX_PROMPT_LENGTH:,}."
)
_TOO_FAST = (
    f"That is more than I can follow ({MAX_PER_MINUTE} messages a minute, or a long run with no "
    "pause). I am ignoring all but commands until you have been quiet for two minutes."
)
_COMMANDS_STILL_WORK = 'Nothing was set or changed. Commands still work: say "help" to see them.'

Respond = Callable[[Desk], Reply]


class Answerer:
    def __init__(
        self,
        store: Store,
        deployment: Deployment,
        outbox: Outbox,
        assistant: Callable[[], "Assistant | None"],
    ) -> None:
        self._store = store
        self._deployment = deployment
        self._outbox = outbox
        self._assistant = assistant

    def drain(self, owner: str, deadline: datetime | None = None) -> None:
        """Answer the oldest message and those behind it, unless another worker is doing so."""
        while True:
            unit = self._store.begin()
            user = unit.get(User, owner)
            if user and user.erasure and not user.erasure.swept:
                sweep(self._store, owner)
                unit = self._store.begin()
            incoming = self._store.transact(partial(self._lease, owner, deadline), unit)
            if incoming is None:
                return
            self._outbox.deliver(self._answer(incoming))

    def _lease(self, owner: str, deadline: datetime | None, unit: Unit) -> Incoming | None:
        oldest = next(iter(unit.find(Incoming, owner)), None)
        if oldest is None or oldest.next_run_at > unit.now:
            return None
        if deadline and deadline - unit.now < ANSWER_TIME:
            key = key_of(Incoming, owner, oldest.id)
            self._store.queue.send([Due(key, Lane.INBOX, oldest.next_run_at)])
            return None
        oldest.attempts += 1
        oldest.next_run_at = unit.now + _LEASE
        unit.keep(oldest)
        # This also stores a newcomer, whose zone may take a request to find.
        Desk(unit, _request(oldest), self._deployment)
        return oldest

    def _answer(self, incoming: Incoming) -> Claim | None:
        if incoming.attempts > len(_BACKOFF) + 1:
            return self._apologise(incoming, "something went wrong")
        try:
            try:
                return self._commit(incoming, partial(_by_command, incoming))
            except NotUnderstood as confusion:
                return self._by_model(incoming, confusion)
        except Refusal as refusal:
            return self._say(incoming, str(refusal))
        except TooLarge:
            return self._say(incoming, TOO_MUCH_AT_ONCE)
        except (Conflict, StorageError):
            self._retry(incoming, None)
            raise
        except Exception as error:
            log.error("answer_crashed", extra={"user": pseudonym(incoming.owner)} | fault(error))
            retried = self._retry(incoming, None)
            return None if retried else self._apologise(incoming, "something went wrong")

    def _by_model(self, incoming: Incoming, confusion: NotUnderstood) -> Claim | None:
        hint = "" if isinstance(confusion, commands.NotACommand) else str(confusion)
        desk = self._desk(self._store.begin(), incoming)
        pace = desk.user.pace
        if incoming.chat.channel != "console" and (pace.flooding or pace.looping):
            return self._commit(incoming, _slow_down)
        assistant = self._assistant()
        if assistant is None:
            return self._say(incoming, hint or _NO_MODEL)

        from tickler.chat.conversation import converse
        from tickler.tools.assistant import Tab

        tab = Tab(assistant.ledger, desk.user)
        try:
            proposal = converse(assistant, lambda: self._desk(self._store.begin(), incoming), tab)
        except (ModelError, OverCap) as error:
            incoming.cost += tab.spent
            if (
                isinstance(error, ModelError)
                and error.transient
                and self._retry(incoming, error.retry_after)
            ):
                return None
            return self._apologise(incoming, error.reason, hint)
        incoming.cost += tab.spent
        try:
            return self._commit(incoming, proposal.apply)
        except Refusal as refusal:
            return self._say(incoming, f"Nothing was set or changed. {refusal}")

    def _apologise(self, incoming: Incoming, reason: str, hint: str = "") -> Claim | None:
        apology = f"Sorry, I could not answer that: {reason}. {_COMMANDS_STILL_WORK} {hint}"
        return self._say(incoming, apology.strip())

    def _say(self, incoming: Incoming, text: str) -> Claim | None:
        return self._commit(incoming, lambda _: Reply.of(text))

    def _retry(self, incoming: Incoming, retry_after: timedelta | None) -> bool:
        now = self._store.clock.now()
        moment = next_try(
            _BACKOFF, incoming.attempts, now, retry_after=retry_after, before=now + _LONGEST_WAIT
        )

        def put_back(unit: Unit) -> None:
            if moment and (stored := _still_leased(unit, incoming)):
                stored.next_run_at, stored.cost = moment, incoming.cost

        self._store.transact(put_back)
        return moment is not None

    def _desk(self, unit: Unit, incoming: Incoming) -> Desk:
        desk = Desk(unit, _request(incoming), self._deployment)
        desk.take_question()
        desk.user.pace = desk.user.pace.after(incoming.text, incoming.said_at)
        return desk

    def _commit(self, incoming: Incoming, respond: Respond) -> Claim | None:
        def work(unit: Unit) -> Claim | None:
            stored = _still_leased(unit, incoming)
            if stored is None:
                return None
            unit.delete(stored)
            desk = self._desk(unit, incoming)
            if desk.user.opted_out:
                return None
            _note_arrival(desk)
            reply = respond(desk)
            if desk.close():
                desk.user.pace = desk.user.pace.after_a_change()
            elif desk.user.pace.echoing and _repeats_itself(desk, reply):
                return None
            if not reply.blocks:
                return None
            return self._outbox.claim(unit, unit.add(_outgoing(desk, incoming, reply)))

        return self._store.transact(work)


def _request(incoming: Incoming) -> Request:
    return Request(
        incoming.sender,
        incoming.chat,
        incoming.said_at,
        incoming.text,
        incoming.quoted_id,
        incoming.id,
    )


def _still_leased(unit: Unit, incoming: Incoming) -> Incoming | None:
    stored = unit.get(Incoming, incoming.owner, incoming.id)
    return stored if stored and stored.attempts == incoming.attempts else None


def _by_command(incoming: Incoming, desk: Desk) -> Reply:
    if len(incoming.text) > MAX_MESSAGE_LENGTH:
        return Reply.of(_TOO_LONG)
    if not incoming.text:
        return Reply.of(_TEXT_ONLY if incoming.has_media else HELP)
    receipt = commands.obey(desk)
    return Reply.of(receipt.text, confidential=receipt.confidential)


def _slow_down(desk: Desk) -> Reply:
    warned, desk.user.pace = desk.user.pace.warned, desk.user.pace.after_warning()
    return Reply.of("" if warned else _TOO_FAST)


def _note_arrival(desk: Desk) -> None:
    """Writing opens WhatsApp's window, revives a dead chat, and brings what was waiting."""
    chat = desk.request.chat
    desk.user.heard_from(chat, desk.request.said_at)
    for other in desk.people[1:]:
        if member := desk.unit.get_if_readable(User, other, ""):
            member.unreachable.pop(str(chat), None)
    notices.release(desk.unit, desk.user, chat)


def _repeats_itself(desk: Desk, reply: Reply) -> bool:
    """The same answer to the same text, yet again, can only be feeding an auto-responder."""
    last = next((message for message in desk.transcript if message.purpose == "reply"), None)
    same = last is not None and last.content.blocks == tuple(reply.blocks)
    return same and desk.request.chat.channel != "console"


def _outgoing(desk: Desk, incoming: Incoming, reply: Reply) -> Outgoing:
    blocks = [
        *reply.blocks,
        *(Reply.of(_TEXT_ONLY).blocks if incoming.has_media and incoming.text else ()),
    ]
    chat = (
        incoming.sender.private_chat
        if reply.confidential and incoming.chat.shared
        else incoming.chat
    )
    message = Outgoing.new(incoming.owner, "reply", chat, Content(blocks=tuple(blocks)), desk.now)
    message.answers = None if desk.user.erasure else incoming.text
    message.confidential, message.model_cost = reply.confidential, incoming.cost
    return message
