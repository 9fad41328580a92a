"""The local host as benchmarks run it: a stocked database, and a clock set just before 09:00."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager, redirect_stderr
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from tests.fakes.clock import FakeClock
from tickler.app import App
from tickler.domain import intents
from tickler.domain.address import Address
from tickler.hosts.local import LocalHost
from tickler.hosts.stores import open_table
from tickler.logs import start_logging
from tickler.settings import Settings
from tickler.storage.inline import InlineQueue

NINE = datetime(2027, 1, 4, 9, tzinfo=UTC)
SET_AT = NINE - timedelta(hours=1)
# Long enough for the host to have started and settled.
_LEAD_SECONDS = 4


class Order(NamedTuple):
    """A job to be made, an hour before nine in London."""

    phone: str
    prompt: str
    schedule: str
    kind: str = "reminder"
    urgent: bool = False


def phone(person):
    return f"+1415{2_000_000 + person}"


def settings_for(database, env):
    return Settings.read(env | {"TICKLER_DB": str(database), "TICKLER_TIMEZONE": "Europe/London"})


def stock(database, env, orders, at=SET_AT):
    """Make the jobs as `tickler jobs create` does."""
    settings, clock = settings_for(database, env), FakeClock(at)
    with closing(open_table(settings, clock)) as table:
        app = App(settings, table, InlineQueue(clock), clock, horizon=timedelta(0))
        for order in orders:
            options = intents.Options(urgent=order.urgent)
            create = intents.CreateJob(order.prompt, order.schedule, order.kind, options)
            app.runner.perform(Address.parse(order.phone), create)


class ShiftedClock:
    """Runs at the real rate, and reads `NINE` at the moment `nine_at` of `time.time()`."""

    def __init__(self, nine_at):
        self._shift = NINE - datetime.fromtimestamp(nine_at, UTC)

    def now(self):
        return datetime.now(UTC) + self._shift

    def sleep(self, seconds):
        time.sleep(seconds)


@contextmanager
def serving(database, env, log_level="INFO"):
    """Run as `tickler serve` does, logging to a file. Gives the real time at which it is nine."""
    nine_at = time.time() + _LEAD_SECONDS
    with database.with_suffix(".log").open("w", buffering=1) as file, redirect_stderr(file):
        start_logging(log_level)
        with LocalHost(settings_for(database, env), ShiftedClock(nine_at)):
            yield nine_at


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()
