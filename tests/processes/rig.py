"""`tickler serve` processes on one table, with Twilio's stand-in and a view from outside."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from datetime import timedelta
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

from tests.fakes.twilio import FakeTwilio
from tickler.app import App
from tickler.channels.events import Received
from tickler.clock import SystemClock
from tickler.domain.address import Address
from tickler.hosts.stores import MINUTE_TICK_HORIZON, finish_work, open_table
from tickler.settings import Settings
from tickler.storage.inline import InlineQueue

PEOPLE = [f"+1415555{n:04}" for n in range(100, 200)]
PATIENCE = 90


def errand_word(number):
    """A word of its own for each reminder, with no digit that could be read as a time."""
    return "errand" + "".join("abcdefghij"[int(digit)] for digit in str(number))


def wait_for(condition, seconds=PATIENCE):
    give_up_at = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up_at, "it never happened"
        time.sleep(0.05)
    return result


class Server:
    def __init__(self, env, folder):
        # Only these settings, whatever the shell has; and no .env, as the folder is empty.
        inherited = {
            name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ
        }
        self.process = subprocess.Popen(
            [sys.executable, "-m", "tickler", "serve", "--port", "0"],
            env=inherited | env,
            cwd=folder,
            stderr=subprocess.PIPE,
            text=True,
        )
        self._lines = []
        self._reader = threading.Thread(target=self._lines.extend, args=(self.process.stderr,))
        self._reader.start()

    def logged(self, event):
        entries = (json.loads(line) for line in list(self._lines) if line.startswith("{"))
        return [entry for entry in entries if entry["message"] == event]

    def ready(self):
        wait_for(lambda: self.logged("serving") or self.process.poll() is not None)
        assert self.logged("serving"), "".join(self._lines)
        self._address = urlsplit(self.logged("serving")[0]["url"]).netloc
        return self

    def post(self, webhook):
        """The status of the answer, or None if there was none."""
        connection = HTTPConnection(self._address, timeout=PATIENCE)
        try:
            connection.request("POST", webhook.path, webhook.body, webhook.headers)
            return connection.getresponse().status
        except (HTTPException, OSError):
            return None
        finally:
            connection.close()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()
        self.process.stderr.close()


class ShiftedClock(SystemClock):
    def __init__(self):
        self.shift = timedelta()

    def now(self):
        return super().now() + self.shift


class Rig(ExitStack):
    """`app` works on the same table from this process, on a clock that can be shifted."""

    def __init__(self, folder, table_settings=None):
        super().__init__()
        self.folder, self.database = folder, folder / "tickler.db"
        self.clock = ShiftedClock()
        self.twilio = self.enter_context(FakeTwilio(self.clock))
        self._env = {
            **self.twilio.env,
            **(table_settings or {"TICKLER_DB": str(self.database)}),
            "TICKLER_ALLOW": ",".join(PEOPLE),
            "TICKLER_TIMEZONE": "UTC",
            "TICKLER_DAILY_SEGMENTS": "10000",  # Some people ask for a text every minute.
            "TICKLER_PUBLIC_URL": self.twilio.public_url,
        }
        settings = Settings.read(self._env)
        table, queue = open_table(settings, self.clock), InlineQueue(self.clock)
        if not table_settings:
            self.callback(table.close)
        self.app = App(settings, table, queue, self.clock, horizon=MINUTE_TICK_HORIZON)

    def serve(self):
        server = Server(self._env, self.folder)
        self.callback(server.kill)
        return server

    def say(self, person, text):
        """Have a text answered here, with no server."""
        sender = Address.parse(person)
        self.app.accept(Received(text, sender, sender.private_chat, text))
        self.app.inbox.drain(sender.user_id)

    def work_later(self, seconds):
        """Do here what a server would do that much later."""
        self.clock.shift += timedelta(seconds=seconds)
        self.app.dispatcher.tick()
        finish_work(self.app)

    def deliveries(self):
        return [sent for sent in list(self.twilio.sent) if sent.text.startswith("⏰")]
