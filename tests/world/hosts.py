"""Both hosts behind one small interface, with each tick and queue message taken by hand."""

import base64
import random
from contextlib import nullcontext
from functools import partial
from typing import NamedTuple

from werkzeug.test import Client

from tests.fakes.aws import LambdaContext, http_event, schedule_event
from tests.fakes.provider import PUBLIC_URL
from tickler.app import App
from tickler.domain.lane import Lane
from tickler.hosts.aws import AwsHost
from tickler.hosts.stores import MINUTE_TICK_HORIZON, open_queue, open_table
from tickler.settings import Settings


class Answer(NamedTuple):
    status: int
    text: str


class HeldQueue:
    """Keeps entries until the test asks for them."""

    def __init__(self):
        self.entries = []

    def send(self, entries):
        self.entries += entries

    def backlog(self, lane):
        return 0


class Laptop:
    """SQLite. `app` is also what a test reads records through."""

    def __init__(self, folder):
        self._database = folder / "tickler.db"
        self._queue = HeldQueue()
        self.app = None

    def start(self, env, clock, mortal_clock):
        self.stop()
        self.env = env | {"TICKLER_DB": str(self._database)}
        settings, self._clock = Settings.read(self.env), clock
        table = open_table(settings, clock)
        self.app = App(settings, table, self._queue, clock, horizon=MINUTE_TICK_HORIZON)
        self._server = App(settings, table, self._queue, mortal_clock, horizon=MINUTE_TICK_HORIZON)

    def stop(self):
        if self.app:
            self.app.store.table.close()

    def request(self, method, path, headers=None, body=b""):
        client = Client(self._server.site(tick=self._server.dispatcher.tick), use_cookies=False)
        response = client.open(path, PUBLIC_URL, method=method, headers=headers, data=body)
        return Answer(response.status_code, response.text)

    def tick(self):
        self._server.dispatcher.tick()

    def take(self, lane):
        """Each message as a function that hands it to a worker, however early that is."""
        taken = [due for due in self._queue.entries if due.lane is lane]
        self._queue.entries = [due for due in self._queue.entries if due.lane is not lane]
        return [partial(self._server.worker.handle, due) for due in taken]


class Aws:
    """The three handlers on moto, each held to its own policy in the template."""

    def __init__(self, aws):
        self.aws = aws
        self.policed = True
        """Turned off by a test that makes requests of its own in the middle of an invocation."""

    def start(self, env, clock, mortal_clock):
        self._clock = clock
        environments = {
            name: self.aws.environment(name) | env | {"TICKLER_SECRETS_PATH": ""}
            for name in ("inbound", "dispatcher", "executor")
        }
        self._hosts = {name: AwsHost(each, mortal_clock) for name, each in environments.items()}
        self.env = environments["inbound"]
        settings = Settings.read(self.env)
        table, queue = open_table(settings, clock), open_queue(settings, clock)
        self.app = App(settings, table, queue, clock, horizon=MINUTE_TICK_HORIZON)

    def stop(self):
        self.aws.empty()

    def request(self, method, path, headers=None, body=b""):
        result = self._invoke("inbound", http_event(method, PUBLIC_URL + path, body, headers))
        text = result["body"]
        return Answer(
            result["statusCode"],
            base64.b64decode(text).decode() if result.get("isBase64Encoded") else text,
        )

    def tick(self):
        self._invoke("dispatcher", schedule_event())

    def take(self, lane):
        self.aws.end_delays()
        function = "inbound" if lane is Lane.INBOX else "executor"
        records = []
        while event := self.aws.take(lane.value):
            records += event["Records"]
        # One at a time and in a fixed disorder, so that a failing test fails again.
        random.Random(0).shuffle(records)
        return [partial(self._deliver, function, record) for record in records]

    def _deliver(self, function, record):
        return not self._invoke(function, {"Records": [record]})["batchItemFailures"]

    def _invoke(self, function, event):
        host = self._hosts[function]
        handler = {"inbound": host.inbound, "dispatcher": host.dispatch, "executor": host.execute}
        context = LambdaContext(self.aws.stack.function(function)["Timeout"], self._clock)
        with self.aws.acting_as(function) if self.policed else nullcontext():
            return handler[function](event, context)
