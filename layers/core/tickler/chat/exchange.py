"""One leased message, and the one commit that ends it: its effects, its reply and its removal."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from tickler.actions.desk import Deployment, Desk, Request
from tickler.chat import floods
from tickler.chat.reply import Reply
from tickler.delivery import notices
from tickler.delivery.outbox import Claim, Outbox
from tickler.domain.content import Block, Content
from tickler.domain.incoming import Incoming
from tickler.domain.outgoing import Outgoing
from tickler.domain.retry import next_try
from tickler.domain.user import User
from tickler.storage.store import Store, Unit

TEXT_ONLY = "I can read only text, not pictures, files or voice notes."

# Someone is waiting, so these are short.
_BACKOFF = (timedelta(seconds=2), timedelta(seconds=8))
_LONGEST_WAIT = timedelta(seconds=30)

Respond = Callable[[Desk], Reply]


class Exchange:
    def __init__(
        self, store: Store, deployment: Deployment, outbox: Outbox, incoming: Incoming
    ) -> None:
        self.incoming = incoming
        self._store = store
        self._deployment = deployment
        self._outbox = outbox

    @property
    def out_of_tries(self) -> bool:
        return self.incoming.attempts > len(_BACKOFF) + 1

    def draft(self) -> Desk:
        """A desk to try things at. Nothing done at it is committed."""
        return self._desk(self._store.begin())

    def commit(self, respond: Respond) -> Claim | None:
        """`respond` is called again after each conflict, and may raise to leave nothing stored."""

        def within_limits(desk: Desk) -> Reply:
            reply = respond(desk)
            floods.admit_reply(desk, reply, changed=desk.close())
            return reply

        try:
            return self._store.transact(partial(self._conclude, within_limits))
        except floods.Ignored:
            return self.ignore()

    def say(self, text: str) -> Claim | None:
        return self.commit(lambda _: Reply.of(text))

    def ignore(self) -> Claim | None:
        return self._store.transact(partial(self._conclude, floods.notice))

    def retry(self, retry_after: timedelta | None = None) -> bool:
        """Put it back for another try, and say whether it gets one."""
        incoming, now = self.incoming, self._store.clock.now()
        moment = next_try(
            _BACKOFF, incoming.attempts, now, retry_after=retry_after, before=now + _LONGEST_WAIT
        )

        def put_back(unit: Unit) -> None:
            if moment and (stored := self._still_leased(unit)):
                stored.next_run_at, stored.cost = moment, incoming.cost

        self._store.transact(put_back)
        return moment is not None

    def _conclude(self, respond: Respond, unit: Unit) -> Claim | None:
        stored = self._still_leased(unit)
        if stored is None:
            return None
        unit.delete(stored)
        desk = self._desk(unit)
        if desk.user.opted_out:
            return None
        _note_arrival(desk)
        reply = respond(desk)
        if not reply.blocks:
            return None
        return self._outbox.claim(unit, unit.add(self._outgoing(desk, reply)))

    def _still_leased(self, unit: Unit) -> Incoming | None:
        stored = unit.get(Incoming, self.incoming.owner, self.incoming.id)
        return stored if stored and stored.attempts == self.incoming.attempts else None

    def _desk(self, unit: Unit) -> Desk:
        desk = Desk(unit, request_of(self.incoming), self._deployment)
        desk.take_question()
        floods.count(desk)
        return desk

    def _outgoing(self, desk: Desk, reply: Reply) -> Outgoing:
        incoming, blocks = self.incoming, tuple(reply.blocks)
        if incoming.has_media and incoming.text:
            blocks += (Block(text=TEXT_ONLY),)
        in_private = reply.confidential and incoming.chat.shared
        chat = incoming.sender.private_chat if in_private else incoming.chat
        message = Outgoing.new(incoming.owner, "reply", chat, Content(blocks=blocks), desk.now)
        message.answers = None if desk.user.erasure else incoming.text
        message.confidential, message.model_cost = reply.confidential, incoming.cost
        return message


def request_of(incoming: Incoming) -> Request:
    return Request(
        incoming.sender,
        incoming.chat,
        incoming.said_at,
        incoming.text,
        incoming.quoted_id,
        incoming.id,
    )


def _note_arrival(desk: Desk) -> None:
    """Writing opens WhatsApp's window, revives a dead chat, and brings what was waiting."""
    chat = desk.request.chat
    desk.user.heard_from(chat, desk.request.said_at)
    for other in desk.people[1:]:
        if member := desk.unit.get_if_readable(User, other, ""):
            member.unreachable.pop(str(chat), None)
    notices.release(desk.unit, desk.user, chat)
