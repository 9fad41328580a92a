"""Given a key, reread its record and take the step that it is waiting for."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

from tickler.actions.context import Installation, private_context
from tickler.delivery.outbox import SEND_LEASE, Outbox, SendClaim
from tickler.delivery.run_context import RunContext
from tickler.domain.alert import Alert
from tickler.domain.calendar_copy import CalendarCopy
from tickler.domain.channel_state import ChannelState
from tickler.domain.incoming import Incoming
from tickler.domain.intents import FollowTrip
from tickler.domain.job import Job
from tickler.domain.lane import Lane
from tickler.domain.outgoing import Outgoing
from tickler.domain.reason import Reason
from tickler.domain.run import Run
from tickler.domain.user import User
from tickler.engine.runs import Runs, reconcile
from tickler.logs import fault, log, pseudonym
from tickler.storage.erasure import sweep
from tickler.storage.people import notify
from tickler.storage.store import Store, UnitOfWork, Unreadable
from tickler.storage.table import Conflict, Due, Item, StorageError

if TYPE_CHECKING:
    from tickler.chat.inbox import Inbox
    from tickler.engine.calendars import Calendars
    from tickler.engine.tasks import Tasks

# A queue's delay is in whole seconds, and its clock is not ours.
_WORTH_SLEEPING = timedelta(seconds=2)
_AFTER_UNREADABLE = timedelta(hours=1)
_AFTER_A_CRASH = timedelta(minutes=1)
# The model's four minutes, the clean-up of its text, and the send.
_TASK_TIME = timedelta(seconds=290)
# Another process on the same table may have the channel or the model that this one lacks.
_LEFT_FOR_OTHERS = timedelta(minutes=2)


class Worker:
    def __init__(
        self,
        store: Store,
        installation: Installation,
        outbox: Outbox,
        runs: Runs,
        inbox: Callable[[], "Inbox"],
        tasks: Callable[[], "Tasks"],
        calendars: Callable[[], "Calendars"],
    ) -> None:
        """The last three are made on first use: sending a reminder loads no model or source."""
        self._store = store
        self._installation = installation
        self._outbox = outbox
        self._runs = runs
        self._inbox = inbox
        self._tasks = tasks
        self._calendars = calendars

    def handle(self, due: Due, deadline: datetime | None = None) -> bool:
        """Say whether all went well. If not, the record still waits, and a tick will find it."""
        try:
            self._handle(due, deadline)
        except Exception as error:
            fields = {"user": pseudonym(due.key.partition), "record": due.key.sort}
            log.error("step_failed", extra=fields | fault(error))
            if not isinstance(error, Conflict | StorageError):
                self._put_off(
                    due, _AFTER_UNREADABLE if isinstance(error, Unreadable) else _AFTER_A_CRASH
                )
            return isinstance(error, Unreadable)
        return True

    def _handle(self, due: Due, deadline: datetime | None) -> None:
        item = self._read_when_due(due)
        if item is None:
            return
        unit = self._store.begin()
        needed = _TASK_TIME if due.lane is Lane.TASKS else SEND_LEASE
        if deadline and deadline - unit.now < needed:
            log.warning("too_little_time", extra={"lane": due.lane})
            self._store.queue.send([due])
            return
        fresh = item.next_run_at and unit.now - item.next_run_at < _LEFT_FOR_OTHERS
        channel = _channel_needed(unit, item)
        needs_model = item.lane is Lane.TASKS and item.key.kind == Run.KIND
        if channel and not self._outbox.reaches(channel):
            if not fresh:
                self._report_missing(channel, due)
        elif not fresh or not needs_model or self._installation.has_model:
            self._take_step(unit, item, deadline)

    def _report_missing(self, channel: str, due: Due) -> None:
        """Missing credentials are an outage. The work waits for a process that has them."""
        log.error("credential_error", extra={"provider": channel})
        self._outbox.outages.suspect(channel, Reason(code="channel_not_set_up", channel=channel))
        self._put_off(due, _AFTER_A_CRASH)

    def _take_step(self, unit: UnitOfWork, item: Item, deadline: datetime | None) -> None:
        owner = item.key.partition
        match item.key.kind:
            case Job.KIND:
                self._open(unit, unit.adopt(Job, item))
            case Run.KIND if item.lane is Lane.TASKS:
                self._tasks().generate(unit, unit.adopt(Run, item))
            case Run.KIND:
                decide = partial(self._decide, unit.adopt(Run, item))
                self._outbox.deliver(self._store.transact(decide, unit, brief=True))
            case Outgoing.KIND:
                self._outbox.resume(unit, unit.adopt(Outgoing, item))
            case Incoming.KIND:
                unit.adopt(Incoming, item)
                self._inbox().drain(owner, deadline)
            case Alert.KIND:
                from tickler.engine.alerts import (
                    check_alert,
                )  # Sending a reminder needs none of it.

                alert = unit.adopt(Alert, item)
                self._store.transact(partial(check_alert, self._installation, alert), unit)
            case CalendarCopy.KIND:
                self._calendars().refresh(unit, owner)
            case ChannelState.KIND:
                self._outbox.outages.probe(unit, unit.adopt(ChannelState, item).id)
            case User.KIND if unit.adopt(User, item).erasure:
                sweep(self._store, owner)
            case User.KIND:
                self._store.transact(partial(self._follow_trip, owner), unit)
            case _:
                log.error("record_unreadable", extra={"record": item.key.sort})
                raise Unreadable(item.key)

    def _read_when_due(self, due: Due) -> Item | None:
        clock = self._store.clock
        while item := self._store.table.get(due.key):
            if item.next_run_at is None or item.lane is not due.lane:
                break
            early = item.next_run_at - clock.now()
            if early <= timedelta(0):
                return item
            if early > _WORTH_SLEEPING:
                break
            clock.sleep(early.total_seconds())
        return None

    def _open(self, first: UnitOfWork, waiting: Job) -> None:
        def work(unit: UnitOfWork) -> list[SendClaim | None]:
            job = unit.get(Job, waiting.owner, waiting.id)
            if job is None or job.wait is None or job.wait.until > unit.now:
                return []
            if unit is not first:
                reconcile(unit, job)
            return self._runs.open(unit, job)

        for claim in self._store.transact(work, first, brief=True):
            self._outbox.deliver(claim)

    def _decide(self, waiting: Run, unit: UnitOfWork) -> SendClaim | None:
        ctx = RunContext.when_due(unit, waiting)
        if ctx is None or ctx.run.stage != "decide":
            return None
        return self._runs.decide(ctx)

    def _follow_trip(self, owner: str, unit: UnitOfWork) -> None:
        from tickler.actions.runner import perform  # Sending a reminder loads no actions.

        user = unit.get(User, owner)
        if user and user.zone_changes and user.zone_changes[0][0] <= unit.now:
            chat = user.address.private_chat
            ctx = private_context(unit, user.address, self._installation)
            notice = notify(unit, user, chat, perform(ctx, FollowTrip()).text)
            # It tells of new times, and a dose may come at one of them in quiet hours. But a trip
            # starts at midnight, and its times were in the receipt.
            notice.urgent = user.trip is None
            user.last_change = None

    def _put_off(self, due: Due, delay: timedelta) -> None:
        """Only if it is still overdue: a step that failed half-way may have moved it on."""
        table, now = self._store.table, self._store.clock.now()
        try:
            item = table.get(due.key)
            if item and item.next_run_at and item.next_run_at <= now:
                table.put_off(due.key, now + delay)
        except StorageError as error:
            log.error("put_off_failed", extra=fault(error))


def _channel_needed(unit: UnitOfWork, item: Item) -> str | None:
    match item.key.kind:
        case Job.KIND:
            return unit.adopt(Job, item).target.channel
        case Run.KIND:
            run = unit.adopt(Run, item)
            job = unit.get(Job, run.owner, run.job_id)
            return (run.target or job.target).channel if job else None
        case Outgoing.KIND:
            return unit.adopt(Outgoing, item).target.channel
        case Incoming.KIND:
            return unit.adopt(Incoming, item).chat.channel
        case ChannelState.KIND:
            return unit.adopt(ChannelState, item).id
    return None
