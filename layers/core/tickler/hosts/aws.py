"""The AWS host: turns Lambda events into calls on the core."""

import gc
import logging
import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Protocol

from tickler.app import App
from tickler.clock import Clock, SystemClock
from tickler.engine import heartbeat
from tickler.hosts.metrics import MetricsFromLogs
from tickler.hosts.stores import (
    MINUTE_TICK_HORIZON,
    finish_work,
    open_queue,
    open_table,
    with_secrets,
)
from tickler.logs import log, start_logging
from tickler.settings import SettingsError
from tickler.storage.dynamodb import Json
from tickler.storage.table import SHARDS

# Time to send what has been read, and to return.
_DISPATCH_MARGIN = timedelta(seconds=10)
# API Gateway gives up after 30 s.
_HTTP_TICK_TIME = timedelta(seconds=20)


class LambdaContext(Protocol):
    def get_remaining_time_in_millis(self) -> int: ...


class AwsHost:
    def __init__(self, environ: Mapping[str, str] = os.environ, clock: Clock | None = None) -> None:
        self._environ = environ
        self._clock = clock or SystemClock()
        self._metrics = MetricsFromLogs(environ.get("POWERTOOLS_SERVICE_NAME", "tickler"))
        self._app: App | None = None

    def inbound(self, event: Json, context: LambdaContext) -> Json:
        """An HTTP request, or a batch from the inbox queue."""
        if "Records" in event:
            return self.execute(event, context)
        from apig_wsgi import make_lambda_handler

        with self._invocation() as app:
            deadline = self._clock.now() + _HTTP_TICK_TIME
            site = app.site(tick=lambda: app.dispatcher.tick(deadline=deadline))
            return make_lambda_handler(site)(event, context)

    def dispatch(self, event: Json | None, context: LambdaContext) -> Json:
        """One tick. `{"shards": [0, 1]}` limits it to those, so that rules can share the work."""
        shards = (event or {}).get("shards", list(range(SHARDS)))
        if not (isinstance(shards, list) and shards and all(s in range(SHARDS) for s in shards)):
            raise ValueError(f"shards must be a list of numbers from 0 to {SHARDS - 1}")
        with self._invocation() as app:
            deadline = self._deadline(context) - _DISPATCH_MARGIN
            enqueued = app.dispatcher.tick(sorted({int(shard) for shard in shards}), deadline)
            heartbeat.beat(app.store)
            log.info("tick", extra={"enqueued": enqueued})
            return {"enqueued": enqueued}

    def execute(self, event: Json, context: LambdaContext) -> Json:
        """A batch's keys are handled side by side, so that one slow send holds up no other."""
        from tickler.storage.sqs import read_entry

        with self._invocation() as app:
            worker, deadline = app.worker, self._deadline(context)

            def handled(record: Json) -> bool:
                try:
                    due = read_entry(record["body"])
                except ValueError:
                    log.error("queue_message_unreadable")
                    return False
                return worker.handle(due, deadline)

            records = event.get("Records", [])
            with ThreadPoolExecutor(max(1, len(records))) as pool:
                results = list(pool.map(handled, records))
        failed = (record for record, ok in zip(records, results, strict=True) if not ok)
        return {"batchItemFailures": [{"itemIdentifier": each["messageId"]} for each in failed]}

    def _deadline(self, context: LambdaContext) -> datetime:
        return self._clock.now() + timedelta(milliseconds=context.get_remaining_time_in_millis())

    @contextmanager
    def _invocation(self) -> Iterator[App]:
        try:
            app = self._current_app()
            yield app
            finish_work(app)
        finally:
            self._metrics.publish()
            if not gc.isenabled():  # Paused by `cold_start.aws_host`.
                gc.freeze()  # Or the next collection would search all that the start has made.
                gc.enable()

    def _current_app(self) -> App:
        """Made again when a secret has changed. If they cannot be read, the last ones serve."""
        if self._app is None:
            self._start_logging("INFO")
        try:
            settings = with_secrets(self._environ)
        except SettingsError as error:
            log.error("bad_setting", extra={"problem": str(error)})
            if self._app is None:
                raise
            return self._app
        if self._app is None or settings != self._app.settings:
            self._start_logging(settings.tickler_log_level or "INFO")
            table, queue = open_table(settings, self._clock), open_queue(settings, self._clock)
            self._app = App(settings, table, queue, self._clock, horizon=MINUTE_TICK_HORIZON)
        return self._app

    def _start_logging(self, level: str) -> None:
        start_logging(level)
        log.addHandler(self._metrics)
        log.setLevel(min(log.level, logging.INFO))
