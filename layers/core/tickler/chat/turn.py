"""One leased message, and the one commit that ends it: its effects, its reply and its removal."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from tickler.actions.context import ActionContext, Installation, Request
from tickler.chat import floods
from tickler.chat.reply import Reply
from tickler.delivery import notices, rooms
from tickler.delivery.outbox import Outbox, SendClaim
from tickler.domain.content import Block, Button, Content
from tickler.domain.incoming import Incoming
from tickler.domain.outgoing import Outgoing
from tickler.domain.question import Question
from tickler.domain.retry import next_try
from tickler.domain.user import User
from tickler.english.answers import button_command
from tickler.storage.store import Store, UnitOfWork

TEXT_ONLY = "I can read only text, not pictures, files or voice notes."

# Someone is waiting, so these are short.
_BACKOFF = (timedelta(seconds=2), timedelta(seconds=8))
_LONGEST_WAIT = timedelta(seconds=30)
# Telegram shares one row among them.
_MOST_BUTTONS = 4

Respond = Callable[[ActionContext], Reply]


class Turn:
    def __init__(
        self, store: Store, installation: Installation, outbox: Outbox, incoming: Incoming
    ) -> None:
        self.incoming = incoming
        self._store = store
        self._installation = installation
        self._outbox = outbox

    @property
    def out_of_tries(self) -> bool:
        return self.incoming.attempts > len(_BACKOFF) + 1

    def draft(self) -> ActionContext:
        """A context to try things in. It is never committed."""
        return self._ctx(self._store.begin())

    def commit(self, respond: Respond) -> SendClaim | None:
        """`respond` is called again after each conflict, and may raise to leave nothing stored."""

        def within_limits(ctx: ActionContext) -> Reply:
            reply = respond(ctx)
            floods.admit_reply(ctx, reply, changed=ctx.close())
            return reply

        try:
            return self._store.transact(partial(self._conclude, within_limits))
        except floods.Ignored:
            return self.ignore()

    def check_wanted(self) -> None:
        """Raises Ignored if the sender is suspended."""
        user = self._store.begin().get(User, self.incoming.owner)
        if user and user.suspended:
            raise floods.Ignored

    def say(self, text: str) -> SendClaim | None:
        return self.commit(lambda _: Reply.of(text))

    def ignore(self) -> SendClaim | None:
        return self._store.transact(partial(self._conclude, floods.notice))

    def retry(self, retry_after: timedelta | None = None) -> bool:
        """Put it back for another try, and say whether it gets one."""
        incoming, now = self.incoming, self._store.clock.now()
        moment = next_try(
            _BACKOFF, incoming.attempts, now, retry_after=retry_after, before=now + _LONGEST_WAIT
        )

        def put_back(unit: UnitOfWork) -> None:
            if moment and (stored := self._still_leased(unit)):
                stored.next_run_at, stored.cost = moment, incoming.cost

        self._store.transact(put_back)
        return moment is not None

    def _conclude(self, respond: Respond, unit: UnitOfWork) -> SendClaim | None:
        stored = self._still_leased(unit)
        if stored is None:
            return None
        unit.delete(stored)
        ctx = self._ctx(unit)
        if ctx.user.opted_out:
            return None
        _note_arrival(ctx)
        reply = respond(ctx)
        if not reply.blocks or (ctx.user.suspended and not ctx.user.leaving):
            return None
        return self._outbox.claim(unit, unit.add(self._outgoing(ctx, reply)))

    def _still_leased(self, unit: UnitOfWork) -> Incoming | None:
        stored = unit.get(Incoming, self.incoming.owner, self.incoming.id)
        return stored if stored and stored.attempts == self.incoming.attempts else None

    def _ctx(self, unit: UnitOfWork) -> ActionContext:
        ctx = ActionContext(unit, request_of(self.incoming), self._installation)
        ctx.take_confirmation()
        floods.count(ctx)
        return ctx

    def _outgoing(self, ctx: ActionContext, reply: Reply) -> Outgoing:
        incoming, blocks = self.incoming, tuple(reply.blocks)
        if incoming.has_media:
            unread = (Block(text=TEXT_ONLY),)
            blocks = unread + blocks if ctx.asked else blocks + unread
        content = Content(blocks=blocks, buttons=_buttons(ctx.asked) if ctx.asked else ())
        in_private = reply.confidential and incoming.chat.shared
        chat = incoming.sender.private_chat if in_private else incoming.chat
        message = Outgoing.new(ctx.user.owner, "reply", chat, content, ctx.now)
        message.answers = None if ctx.user.erasure else incoming.text
        message.confidential, message.model_cost = reply.confidential, incoming.cost
        message.despite_opt_out = ctx.user.suspended
        return message


def request_of(incoming: Incoming) -> Request:
    return Request(
        incoming.sender,
        incoming.chat,
        incoming.said_at,
        incoming.text,
        incoming.quoted_id,
        incoming.id,
        has_media=incoming.has_media,
        contact_only=incoming.contact_only,
        references=incoming.references,
    )


def _buttons(question: Question) -> tuple[Button, ...]:
    choices = question.ask.choices
    if len(choices) > _MOST_BUTTONS or question.ask.blank == "what":
        return ()
    buttons = [
        Button(label=choice.label, command=button_command(question, index))
        for index, choice in enumerate(choices)
    ]
    no = [Button(label="No", command=button_command(question, None))] if len(choices) == 1 else []
    return (*buttons, *no)


def _note_arrival(ctx: ActionContext) -> None:
    """Writing opens WhatsApp's window, revives a dead chat, and brings what was waiting."""
    chat = ctx.request.chat
    ctx.user.heard_from(chat, ctx.request.said_at)
    rooms.revive(ctx.unit, chat, ctx.people[1:])
    rooms.note_member(ctx.unit, ctx.user, chat, ctx.request.references.author)
    notices.release(ctx.unit, ctx.user, chat)
