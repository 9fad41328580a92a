"""Fetches Telegram's updates, for a host with no public address."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from datetime import timedelta
from typing import Any

from tickler.channels.backoff import STOP_CHECK_SECONDS, Backoff
from tickler.channels.channel import SEND_TIMEOUT
from tickler.channels.errors import SendError, TryLater
from tickler.channels.events import Event, Malformed
from tickler.channels.payload import read
from tickler.channels.telegram.api import BotApi
from tickler.channels.telegram.updates import KINDS, Bot, Update, events_in
from tickler.clock import Clock
from tickler.logs import fault, log

_POLL_SECONDS = 25


class Poller:
    def __init__(
        self, api: BotApi, accept: Callable[[Event], None], stopped: Callable[[], bool]
    ) -> None:
        self._api = api
        self._accept = accept
        self._stopped = stopped
        self._bot = Bot(api.bot_id, None)
        self._offset: int | None = None

    def run(self, clock: Clock) -> None:
        backoff = Backoff(clock, self._stopped)
        while not self._stopped():
            try:
                for payload in self._fetch_unless_stopped():
                    self._pass_on(payload)
                    self._offset = payload["update_id"] + 1
            except SendError as error:
                log.warning("telegram_poll_failed", extra={"reason": error.reason})
                backoff.wait(error.retry_after if isinstance(error, TryLater) else None)
            except Exception as error:
                log.error("telegram_update_not_accepted", extra=fault(error))
                backoff.wait()
            else:
                backoff.reset()

    def _fetch_unless_stopped(self) -> Any:
        """A poll that is abandoned loses nothing, as only the next one confirms its updates."""
        updates: Future[Any] = Future()

        def fetch() -> None:
            try:
                updates.set_result(self._fetch())
            except Exception as error:
                updates.set_exception(error)

        threading.Thread(target=fetch, name="telegram-poll", daemon=True).start()
        while not wait([updates], STOP_CHECK_SECONDS).done:
            if self._stopped():
                return []
        return updates.result()

    def _fetch(self) -> Any:
        if self._bot.username is None:
            username = self._api.username()
            self._api.call("deleteWebhook")  # Telegram refuses polls while one is set.
            self._bot = Bot(self._api.bot_id, username)
        arguments: dict[str, object] = {"timeout": _POLL_SECONDS, "allowed_updates": KINDS}
        if self._offset is not None:
            arguments["offset"] = self._offset
        timeout = timedelta(seconds=_POLL_SECONDS) + SEND_TIMEOUT
        updates = self._api.call("getUpdates", arguments, timeout)
        self._offset = None  # After a quiet week the ids start afresh, perhaps lower.
        return updates

    def _pass_on(self, payload: object) -> None:
        try:
            update = read(Update, payload)
        except Malformed as error:
            log.warning("telegram_update_malformed", extra=fault(error))
            return
        for event in events_in(update, self._bot):
            self._accept(event)
        if press := update.callback_query:
            with suppress(SendError):  # It only stops the button's spinner, and expires quickly.
                self._api.call("answerCallbackQuery", {"callback_query_id": press.id})
