"""The product, its faulty surroundings, the people and the oracle, wired together."""

import logging
import random
import secrets
from datetime import UTC, datetime, time, timedelta
from functools import partial

from tests.fakes.table import MemoryTable
from tests.simulation import pairs, people
from tests.simulation.carrier import Carrier
from tests.simulation.faults import Death, Faults, FaultyQueue, FaultyTable
from tests.simulation.oracle import SETTLED, Oracle
from tests.simulation.oracle.wishes import require
from tests.simulation.timeline import Timeline
from tickler.app import App
from tickler.channels import errors
from tickler.channels.events import Received
from tickler.domain.address import Address
from tickler.logs import log
from tickler.settings import Settings
from tickler.storage.table import Conflict, Put, StorageError

MINUTE, HOUR, DAY = 60, 3600, 86_400
HORIZON = timedelta(minutes=2)
SECONDS_BETWEEN_COMMANDS = 5 * DAY
SECONDS_BETWEEN_CHORES = 2 * DAY
SECONDS_BETWEEN_OUTAGES = 6 * DAY
OUTAGE_ERRORS = (errors.TryLater, errors.OutcomeUnknown, errors.Misconfigured, errors.Throttled)


class Crashes(logging.Handler):
    """The engine outlives a bug by logging it. Here that is a failure."""

    def emit(self, record):
        error = getattr(record, "error", None)
        expected = error in (None, "StorageError", "Conflict")
        require(expected and record.msg != "record_unreadable", "a step crashed", vars(record))


class Simulation:
    """It draws on `random`, as the product does, and there can be one in a process."""

    def __init__(self, seed, size, severity, first_day, hourly, pair_count):
        random.seed(seed)
        # A contact's id decides the order of alerts that are due together.
        tokens = random.Random(seed)
        secrets.token_hex = lambda size: tokens.randbytes(size).hex()
        self.timeline = timeline = Timeline(datetime.combine(first_day, time(), UTC))
        self.faults = faults = Faults(timeline, severity)
        singles, paired = people.population(size), pairs.population(pair_count)
        self.oracle = oracle = Oracle(singles + paired, timeline.now)
        self._habits = people.Habits(hourly, oracle.seen)
        self._table = MemoryTable(timeline)
        self._writing = True
        self._texts = 0
        faults.meanwhile = self._race
        settings = {"TICKLER_ALLOW": ",".join(oracle.people), "TICKLER_TIMEZONE": people.FIRST_ZONE}
        self._app = App(
            Settings.read(settings),
            FaultyTable(self._table, faults, self._witness),
            FaultyQueue(faults, self._handle),
            timeline,
            horizon=HORIZON,
        )
        self._app.channels = {
            name: Carrier(
                name, faults, oracle, self._webhook, self._read, reports_status=name == "sms"
            )
            for name in ("sms", "telegram")
        }
        log.addHandler(Crashes())
        log.setLevel(logging.ERROR)
        log.propagate = False
        for person in singles:
            timeline.after(random.uniform(0, HOUR), self._live, person)
            timeline.after(random.uniform(HOUR, DAY), self._do_a_chore, person)
        for person in paired:
            timeline.after(random.uniform(0, HOUR), self._keep_in_touch, person)
        timeline.after(random.uniform(0, MINUTE), self._tick)
        timeline.after(random.uniform(DAY, 3 * DAY), self._outage)
        timeline.after(random.uniform(DAY, 3 * DAY), self._provider_outage)

    def run_a_day(self):
        self.timeline.run_until(self.timeline.now() + timedelta(days=1))
        self.oracle.audit()
        if self.timeline.now().day == 1:
            self._table.purge_expired()

    def settle(self):
        """With no more faults or commands, let the last runs come of age for their audit."""
        self.faults.active = self._writing = False
        for _ in range(SETTLED.days + 1):
            self.run_a_day()

    # The host

    def _attempt(self, step, *arguments):
        """Say whether the product was running and got to the end of the step."""
        if not self.oracle.up_since:
            return False
        try:
            step(*arguments)
        except (Death, StorageError, Conflict):
            return False
        return True

    def _tick(self):
        self.timeline.after(MINUTE, self._tick)
        soonest = self._table.soonest()
        if soonest and soonest <= self.timeline.now() + HORIZON:
            self._attempt(self._app.dispatcher.tick)

    def _handle(self, due):
        self._attempt(self._app.worker.handle, due)

    def _webhook(self, event, accepted=None):
        """The provider sends it again until it is acknowledged."""
        if not self._attempt(self._app.accept, event):
            self.timeline.after(random.uniform(1, 5 * MINUTE), self._webhook, event, accepted)
        elif accepted:
            accepted()

    def _witness(self, writes):
        puts = [write for write in writes if isinstance(write, Put)]
        self.oracle.committed(
            [(put.item.key.sort, put.item.body, put.replaces is None) for put in puts]
        )

    def _outage(self):
        if self.faults.active:
            self.faults.counts["outage"] += 1
            self.oracle.up_since = None
            length = timedelta(hours=random.choice((0.2, 1, 4, 14)))
            self.oracle.interruptions.add(self.timeline.now(), length)
            self.timeline.after(length.total_seconds(), self._recover)

    def _recover(self):
        self.oracle.up_since = self.timeline.now()
        self.timeline.after(random.uniform(HOUR, 2 * SECONDS_BETWEEN_OUTAGES), self._outage)

    def _provider_outage(self):
        if self.faults.active:
            self.faults.counts["provider outage"] += 1
            carrier = random.choice(list(self._app.channels.values()))
            carrier.down = random.choice(OUTAGE_ERRORS)
            length = timedelta(hours=random.choice((0.01, 0.12, 0.5, 3, 12)))
            self.oracle.interruptions.add(self.timeline.now(), length, carrier.name)
            self.timeline.after(length.total_seconds(), setattr, carrier, "down", None)
            pause = random.uniform(DAY, 2 * SECONDS_BETWEEN_OUTAGES)
            self.timeline.after(pause, self._provider_outage)

    # The people

    def _live(self, person):
        self._write(person)
        settling_in = len(people.running_series(person, self.timeline.now())) < people.SERIES_EACH
        pause = HOUR if settling_in else SECONDS_BETWEEN_COMMANDS
        self.timeline.after(random.expovariate(1 / pause), self._live, person)

    def _do_a_chore(self, person):
        self._send(person, self._habits.next_chore)
        pause = random.expovariate(1 / SECONDS_BETWEEN_CHORES)
        self.timeline.after(pause, self._do_a_chore, person)

    def _keep_in_touch(self, person):
        is_restless = random.random() < 0.02
        self._send(person, pairs.next_change if is_restless else pairs.next_step)
        self.timeline.after(random.expovariate(1 / HOUR), self._keep_in_touch, person)

    def _read(self, message):
        if message.run and message.person.pair:
            for moment, choose in pairs.answers_to(message.run):
                self.timeline.at(moment, self._send, message.person, choose)

    def _race(self, address, keys):
        """While a worker is stuck, its person may well write about the very job that it has."""
        # An alert is written in the carer's records, and is about a job in another's.
        address = next((key.partition for key in keys if key.sort.startswith("job#")), address)
        ids = (key.sort.split("#")[1] for key in keys if key.sort.startswith(("job#", "run#")))
        reminder = self.oracle.reminders.get((address, next(ids, None)))
        if address not in self.oracle.people:
            return
        # Each reply that waits out an outage brings more stalls, and so would bring more replies.
        is_down = self._app.channels[address.partition(":")[0]].down
        if random.random() < (0.01 if is_down else 0.5):
            self._write(self.oracle.people[address], reminder)

    def _write(self, person, about=None):
        choose = pairs.next_change if person.pair else self._habits.next_command
        self._send(person, partial(choose, about=about))

    def _send(self, person, choose):
        if person.waiting_for or not self._writing:
            return
        now = self.timeline.now().replace(microsecond=0)
        command = person.waiting_for = choose(person, now)
        if command is None:
            return
        self._texts += 1
        sender = Address.parse(person.address)
        event = Received(str(self._texts), sender, sender.private_chat, command.text(), sent_at=now)
        self.timeline.at(now, self._webhook, event)
        if self.faults.strikes("repeated webhook"):
            self.timeline.after(random.choice((0, 15, HOUR)), self._webhook, event)
        if not person.pair and random.random() < 0.25:
            self.timeline.after(random.uniform(5, HOUR), self._write, person, command.reminder)
