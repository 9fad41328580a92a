"""Taking a person's messages one at a time, in the order in which they came."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

from tickler.actions.context import ActionContext, Installation
from tickler.chat.mentions import with_names
from tickler.chat.router import respond
from tickler.chat.turn import Turn, request_of
from tickler.delivery.outbox import Outbox
from tickler.domain.incoming import Incoming
from tickler.domain.lane import Lane
from tickler.domain.user import User
from tickler.storage.erasure import sweep
from tickler.storage.store import Store, UnitOfWork, key_of
from tickler.storage.table import Due

if TYPE_CHECKING:
    from tickler.assistant.assistant import Assistant

# The longest that one answer can take: the model, the clean-up of its text, and the send.
ANSWER_TIME = timedelta(seconds=120)
_LEASE = ANSWER_TIME + timedelta(seconds=30)
# More than one, so that an unreadable message holds up nothing, and fewer than a flood.
_MESSAGES_READ = 10


class Inbox:
    def __init__(
        self,
        store: Store,
        installation: Installation,
        outbox: Outbox,
        assistant: Callable[[], "Assistant | None"],
    ) -> None:
        self._store = store
        self._installation = installation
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
            incoming = with_names(incoming, self._installation)
            turn = Turn(self._store, self._installation, self._outbox, incoming)
            self._outbox.deliver(respond(turn, self._assistant))

    def _lease(self, owner: str, deadline: datetime | None, unit: UnitOfWork) -> Incoming | None:
        oldest = next(iter(unit.find(Incoming, owner, limit=_MESSAGES_READ)), None)
        if oldest is None or oldest.next_run_at > unit.now:
            return None
        if deadline and deadline - unit.now < ANSWER_TIME:
            key = key_of(Incoming, owner, oldest.id)
            self._store.queue.send([Due(key, Lane.INBOX, oldest.next_run_at)])
            return None
        oldest.attempts += 1
        oldest.next_run_at = unit.now + _LEASE
        unit.skip_enqueue(oldest)
        # This also stores a newcomer, whose zone may take a request to find.
        ActionContext(unit, request_of(oldest), self._installation)
        return oldest
