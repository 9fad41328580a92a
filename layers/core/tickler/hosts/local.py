"""The local host: a timer thread for the tick, and a pool of threads for each lane."""

import threading
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Self

from tickler.app import App, print_message
from tickler.clock import Clock
from tickler.domain.lane import Lane
from tickler.engine import heartbeat
from tickler.hosts.stores import keep_time, open_table
from tickler.logs import fault, log
from tickler.settings import Settings
from tickler.storage.sqlite import SqliteTable
from tickler.storage.threads import ThreadQueue

_WORKERS = {Lane.INBOX: 16, Lane.WORK: 16, Lane.TASKS: 50}
# Often, because another process may add a job. On DynamoDB each tick is paid for.
_SQLITE_TICK = timedelta(seconds=0.5)
_DYNAMODB_TICK = timedelta(seconds=5)
_HEARTBEAT_EVERY = timedelta(seconds=30)
_PURGE_EVERY = timedelta(days=1)
_STALLED_AFTER = timedelta(seconds=30)


class LocalHost:
    """Runs while it is entered. Leaving it finishes the work in hand."""

    def __init__(
        self, settings: Settings, clock: Clock, console: Callable[[str], None] = print_message
    ) -> None:
        self._clock = clock
        self._every = _DYNAMODB_TICK if settings.tickler_table else _SQLITE_TICK
        self._queue = ThreadQueue(lambda due: self.app.worker.handle(due), clock, _WORKERS)
        table = open_table(settings, clock)
        self.app: App = App(
            settings, table, self._queue, clock, horizon=3 * self._every, console=console
        )
        self._stopping = threading.Event()
        self._ticker = threading.Thread(target=self._keep_ticking, name="ticker", daemon=True)
        self._last_tick = clock.now()
        self._last_beat: datetime | None = None
        self._beating = threading.Lock()

    def __enter__(self) -> Self:
        # Loaded now, so that the first reminder does not wait for imports.
        _ = self.app.worker, self.app.inbox
        for channel in self.app.channels.values():
            channel.warm_up()
        self._queue.start()
        self._ticker.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._ticker.join()
        self._queue.stop()

    def stopping(self) -> bool:
        return self._stopping.is_set()

    def trouble(self) -> str | None:
        silent_for = self._clock.now() - self._last_tick
        if silent_for > _STALLED_AFTER:
            return f"the scheduler has not completed a tick for {silent_for.total_seconds():.0f} s"
        return None

    def tick(self) -> int:
        now = self._clock.now()
        try:
            with self._beating:
                if self._last_beat is None or abs(now - self._last_beat) >= _HEARTBEAT_EVERY:
                    # A store that cannot be written fails here, and so shows as stalled.
                    keep_time(self.app)
                    self._last_beat = now
                    self._tidy()
        finally:
            # Even then the keys are enqueued, so that a full disk cannot stop that.
            enqueued = self.app.dispatcher.tick()
        self._last_tick = self._clock.now()
        return enqueued

    def _tidy(self) -> None:
        store = self.app.store
        if not isinstance(store.table, SqliteTable):
            return
        store.table.file.finish_scrub()
        purged = heartbeat.last_beat(store, heartbeat.PURGE)
        if purged is None or abs(self._clock.now() - purged) >= _PURGE_EVERY:
            # Only what had expired by the last purge goes, in case the clock has run ahead since.
            if purged:
                store.table.purge_expired(by=purged)
            heartbeat.beat(store, heartbeat.PURGE)

    def _keep_ticking(self) -> None:
        while not self._stopping.is_set():
            try:
                self.tick()
            except Exception as error:
                log.error("tick_failed", extra=fault(error))
            self._stopping.wait(self._every.total_seconds())
