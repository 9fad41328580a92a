"""Taking in what a channel has verified: check who it is from, store it, and nothing more."""

import hashlib
from collections.abc import Callable, Collection
from functools import partial

from tickler.channels.events import ConsentChanged, Received, RoomMoved
from tickler.delivery.notices import set_opted_out
from tickler.domain.address import Address
from tickler.domain.contact import code_in
from tickler.domain.content import Block, Content
from tickler.domain.incoming import MAX_MESSAGE_LENGTH, Incoming, Seen
from tickler.domain.outgoing import Outgoing
from tickler.domain.record import stamp
from tickler.domain.user import User
from tickler.domain.value import well_formed
from tickler.logs import log, pseudonym
from tickler.storage.people import find_invitation, notify, owner_of
from tickler.storage.store import Store, UnitOfWork


class Reception:
    def __init__(
        self,
        store: Store,
        allowed: Collection[str],
        newcomer: Callable[[Address], User],
        *,
        admits_contacts: bool = False,
    ) -> None:
        """`allowed` holds user ids, and `slack:TEAM` for a whole workspace."""
        self._store = store
        self._allowed = allowed
        self._newcomer = newcomer
        self._admits_contacts = admits_contacts

    def accept(self, event: Received | ConsentChanged | RoomMoved) -> bool:
        """Say whether the sender is allowed. A repeat of an event is dropped."""
        if isinstance(event, RoomMoved):
            from tickler.delivery import rooms  # It loads schedules, which no text should wait for.

            rooms.follow(self._store, event)
            return True
        admitted = self._store.transact(partial(self._accept, event))
        if not admitted:
            log.warning("sender_not_allowed", extra={"user": pseudonym(str(event.sender))})
        return admitted

    def _accept(self, event: Received | ConsentChanged, unit: UnitOfWork) -> bool:
        sender, owner = event.sender, owner_of(unit, event.sender)
        user = unit.get_if_readable(User, owner, "")
        listed = any(name in self._allowed for name in (*sender.user_ids, owner.partition("/")[0]))
        allowed = listed or sender.channel == "console" or bool(user and user.invited)
        admitted = allowed or bool(user and user.joined_by_code) or self._has_code(event, unit)
        # Someone who is no longer allowed may still have jobs, and can always stop them.
        if not (admitted or (user and isinstance(event, ConsentChanged))):
            return False
        event_id = hashlib.sha256(f"{sender.channel}:{event.id}".encode()).hexdigest()[:32]
        if unit.get_if_readable(Seen, owner, event_id):
            return True
        unit.add(Seen(owner=owner, id=event_id))
        if isinstance(event, ConsentChanged):
            user = user or unit.add(self._newcomer(sender))
            set_opted_out(unit, user, event.opted_out)
            if not event.opted_out:
                user.opt_in(sender, unit.now)
        elif user and user.opted_out:
            # Carriers take a bare YES as opting back in.
            if event.text.strip().rstrip(".!").lower() == "yes":
                set_opted_out(unit, user, False)
                user.opt_in(sender, unit.now)
            elif sender.channel == "whatsapp" and not (user.told_of_opt_out or user.suspended):
                _explain_opt_out(user, event, unit)
        else:
            unit.add(_incoming(owner, event, unit)).contact_only = not allowed
        return True

    def _has_code(self, event: Received | ConsentChanged, unit: UnitOfWork) -> bool:
        """Whether a stranger's code lets them in. If only the setting stops it, say so."""
        is_private = isinstance(event, Received) and not event.target.shared
        code = code_in(event.text) if isinstance(event, Received) and is_private else None
        if not (found := code and find_invitation(unit, code)):
            return False
        asker, invitation = found
        if not (self._admits_contacts or invitation.was_refused):
            told = invitation.model_copy(update={"was_refused": True})
            asker.invitations = tuple(told if i == invitation else i for i in asker.invitations)
            text = (
                f"The code for {invitation.name} came from someone who is not allowed to use this "
                "Tickler. Ask whoever runs it to let them in. The code will then still work."
            )
            notify(unit, asker, invitation.address.private_chat, text)
        return self._admits_contacts


def _explain_opt_out(user: User, event: Received, unit: UnitOfWork) -> None:
    """On SMS the carrier says how to come back. On WhatsApp nobody else will."""
    user.told_of_opt_out = True
    user.heard_from(event.target, unit.now)
    text = "You sent STOP, so all of your reminders are off. Send START to turn them back on."
    content = Content(blocks=(Block(text=text),))
    reply = unit.add(Outgoing.new(user.owner, "reply", event.target, content, unit.now))
    reply.despite_opt_out = True


def _incoming(owner: str, event: Received, unit: UnitOfWork) -> Incoming:
    return Incoming(
        owner=owner,
        id=stamp(unit.now),
        sender=event.sender,
        chat=event.target,
        # One character over the limit is kept, so that the answer can say that it was too long.
        text=well_formed(event.text)[: MAX_MESSAGE_LENGTH + 1],
        quoted_id=event.quoted_id,
        has_media=event.has_media,
        pressed=event.pressed,
        references=event.references,
        said_at=min(event.sent_at or unit.now, unit.now),
        next_run_at=unit.now,
    )
