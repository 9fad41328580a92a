"""Recovering from a clock that ran ahead and has been put right.

Due times that were used up early are set again. What was really sent stays in the history, dated
now. Every step can be repeated, so a rewind that is cut short is finished by the next.
"""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial

from pydantic import BaseModel

from tickler.actions.context import ActionContext, Installation, Request
from tickler.domain.alert import Alert
from tickler.domain.calendar_copy import CalendarCopy
from tickler.domain.incoming import Incoming
from tickler.domain.intents import SetZone
from tickler.domain.job import ON_TIME, Job
from tickler.domain.lane import Lane
from tickler.domain.link import Link
from tickler.domain.outgoing import Outgoing, State
from tickler.domain.pace import Pace
from tickler.domain.record import Record, stamp
from tickler.domain.run import Outcome, Run
from tickler.domain.spans import INSTANT
from tickler.domain.user import EndedTrip, User
from tickler.engine.heartbeat import last_beat
from tickler.logs import fault, log, pseudonym
from tickler.storage.people import notify
from tickler.storage.records import KINDS
from tickler.storage.store import RETENTION, Store, UnitOfWork, Unreadable, decode
from tickler.storage.table import SHARDS, SYSTEM, Conflict, Delete, Item, Key, StorageError

# A smaller step is waited out, as sending a dose again so soon would double it.
_SMALL_STEP = timedelta(hours=1)
# So would sending again what went out on time by a clock that was only hours ahead.
_SAME_DAY = timedelta(days=1)
# A clock that shows an earlier time has been reset, and it is the heartbeat that is right.
_EARLIEST_TRUE_TIME = datetime(2026, 1, 1, tzinfo=UTC)
# What is known of each channel's health and pace is soon learned again.
_DISPOSABLE = ("channel", "pace")
_EARLIER_RUNS_READ = 20
_PEOPLE_AT_ONCE = 16


def follow_clock(store: Store, installation: Installation) -> None:
    """Compare the clock with the heartbeat. Call it before the tick, and beat afterwards."""
    now, beaten = store.clock.now(), last_beat(store)
    if beaten is None or now - beaten > _SMALL_STEP:
        _note_trips_about_to_end(store)
    elif beaten - now > _SMALL_STEP and now > _EARLIEST_TRUE_TIME:
        log.warning("clock_put_back", extra={"seconds": round((beaten - now).total_seconds())})
        _rewind(store, installation)


def _note_trips_about_to_end(store: Store) -> None:
    """The end of a trip leaves no trace, and the time that seems to have passed may not have."""

    def note(owner: str, unit: UnitOfWork) -> None:
        if (user := unit.get_if_readable(User, owner, "")) and user.trip:
            user.ended_trip = EndedTrip(trip=user.trip, zone=user.timezone)

    for shard in range(SHARDS):
        for due in store.table.due(Lane.WORK, shard, store.clock.now()):
            if due.key.kind == User.KIND:
                store.transact(partial(note, due.key.partition))


def _rewind(store: Store, installation: Installation) -> None:
    latest_true_expiry = store.clock.now() + ON_TIME + RETENTION
    suspects: defaultdict[str, list[Key]] = defaultdict(list)
    for item in store.table.scan():
        if item.key.partition == SYSTEM and item.key.kind in _DISPOSABLE:
            store.table.commit([Delete(item.key)])
        elif item.key.kind in KINDS and not (
            item.expires_at and item.expires_at <= latest_true_expiry
        ):
            suspects[item.key.partition].append(item.key)

    def rewind_person(keys: list[Key]) -> None:
        _PersonRewind(store, installation).rewind(list(filter(None, map(store.table.get, keys))))

    # Commits that arrive together share a flush to disk.
    with ThreadPoolExecutor(_PEOPLE_AT_ONCE) as pool:
        list(pool.map(rewind_person, suspects.values()))


class _PersonRewind:
    def __init__(self, store: Store, installation: Installation) -> None:
        self._store = store
        self._installation = installation
        self._runs: defaultdict[str, list[Run]] = defaultdict(list)
        """By job, those that may have been written in the future."""
        self._early: set[str] = set()
        """The ids of the runs whose time has not truly come, or that stand for it."""

    def rewind(self, items: Sequence[Item]) -> None:
        """`items` are in order of key. Each record has a commit of its own."""
        found: list[Record] = []
        for item in items:
            with suppress(Unreadable):
                found.append(decode(KINDS[item.key.kind], item))
                if (wait := found[-1].wait) and wait.until != item.next_run_at:
                    self._store.table.put_off(item.key, wait.until)
        runs = [each for each in found if isinstance(each, Run)]
        for run in runs:
            self._runs[run.job_id].append(run)
            self._classify(run)
        # The runs are the evidence for the rest, so they change last, and repeats before originals.
        others = [each for each in found if not isinstance(each, Run | User)]
        users = [each for each in found if isinstance(each, User)]
        for record in (*others, *reversed(runs), *users):
            try:
                self._store.transact(partial(self._rewind_record, record))
            except (Conflict, StorageError):
                raise
            except Exception as error:
                # It would fail again at every tick, and keep everyone after it waiting.
                log.error("rewind_failed", extra={"user": pseudonym(record.owner)} | fault(error))

    def _classify(self, run: Run) -> None:
        now = self._store.clock.now()
        if run.cause == "repeat":
            early = Run.id_of(run.job_id, run.occurrence) in self._early
        elif run.cause != "schedule" or not _is_future(run.opened_at, now):
            early = False
        elif _may_have_arrived(run):
            on_time = run.opened_at - run.due_at <= ON_TIME
            early = run.due_at - now > (_SAME_DAY if on_time else ON_TIME)
        else:
            early = True
        if early:
            self._early.add(run.id)

    def _rewind_record(self, found: Record, unit: UnitOfWork) -> None:
        match record := unit.get(type(found), found.owner, found.id):
            case Job():
                self._job(unit, record)
            case Run():
                self._run(unit, record)
            case Outgoing():
                self._outgoing(unit, record)
            case Incoming() if _is_future(record.next_run_at, unit.now):
                _bring_back(record, unit.now, "said_at", "next_run_at")
                _file_again(unit, record, stamp(unit.now))
            case User():
                self._user(unit, record)
            case Alert() if _is_future(record.due_at, unit.now):
                unit.delete(record)  # Its time will be opened again.
            case CalendarCopy():
                _bring_back(record, unit.now, "next_run_at")
            case Link():
                # It would go on working for as long as the clock was ahead.
                unit.delete(record)

    def _job(self, unit: UnitOfWork, job: Job) -> None:
        now, runs = unit.now, [*self._runs[job.id], *job.unfiled_runs]
        for run in job.unfiled_runs:
            self._classify(run)
        job.unfiled_runs = [run for run in job.unfiled_runs if run.id not in self._early]
        if early := [run for run in runs if run.id in self._early and run.cause == "schedule"]:
            limit = len(runs) + _EARLIER_RUNS_READ
            stored = unit.find(Run, job.owner, f"{job.id}#", newest_first=True, limit=limit)
            kept = [run for run in (*stored, *job.unfiled_runs) if run.id not in self._early]
            job.take_back(early, kept)
            # Whoever has just been sent a dose is not also sent the one that fell due meanwhile.
            sent = any(map(_may_have_arrived, early))
            since = now if sent else min(now, early[0].due_at - INSTANT)
            if not any(run.finishes_job and _had_effect(run) for run in runs):
                job.restart(since, has_unfinished_run=any(run.wait for run in kept))
                if user := unit.get_if_readable(User, job.owner, ""):
                    user.job_index = None
        elif _is_future(job.next_run_at, now):
            # It may have been made, moved or resumed in the future.
            job.start_after(now)
        job.baseline, job.source_waits = None, ()
        job.denials = tuple(each for each in job.denials if not _is_future(each.due, now))
        if job.moved_time and _is_future(job.moved_time.first_due, now):
            job.moved_time = None
        job.warned = tuple(each for each in job.warned if not _is_future(each[0], now))
        _bring_back(job, now, "created_at", "updated_at", "rescheduled_at")
        job.stops = tuple(
            stop.model_copy(update=_brought_back(stop, now, "start", "end")) for stop in job.stops
        )

    def _run(self, unit: UnitOfWork, run: Run) -> None:
        now = unit.now
        if run.id in self._early:
            if not _had_effect(run):
                unit.delete(run)
                return
            _bring_back(run, now, "due_at")
            run.following_at = None
        elif _is_future(run.opened_at, now):
            if run.cause != "schedule":
                # A snooze or a repeat keeps its length.
                delay = run.due_at - run.opened_at if run.wait else timedelta(0)
                run.due_at = now + max(delay, timedelta(0))
        elif _is_future(run.ended_at, now) and _is_still_owed(run, now):
            run.outcome, run.reason, run.stage = Outcome.PENDING, None, "decide"
            run.started_at = run.ended_at = None
            run.next_run_at = max(run.due_at, now)
        if _is_future(run.next_run_at, now):
            run.next_run_at = max(run.due_at, now)
        _bring_back(run, now, "opened_at", "started_at", "ended_at", "done_at")
        if run.done:
            run.done = run.done.model_copy(update=_brought_back(run.done, now, "at", "said_at"))

    def _outgoing(self, unit: UnitOfWork, message: Outgoing) -> None:
        now = unit.now
        about = Run.id_of(message.job_id or "", message.run or 0)
        if about in self._early and not (message.arrived or message.state is State.UNCONFIRMED):
            unit.delete(message)
            return
        for attempt in message.attempts:
            _bring_back(attempt, now, "at")
        _bring_back(message, now, "next_run_at", "first_try_at")
        if _is_future(message.created_at, now):
            message.created_at = now
            new_id = message.id.partition("#")[0] + "#" + stamp(now)
            _file_again(unit, message, new_id)
            if user := unit.get(User, message.owner):
                user.parked = [new_id if each == message.id else each for each in user.parked]

    def _user(self, unit: UnitOfWork, user: User) -> None:
        now = unit.now
        user.last_heard = {channel: min(at, now) for channel, at in user.last_heard.items()}
        if any(_is_future(at, now) for at in (*user.pace.recent, user.pace.answered_at)):
            user.pace = Pace()
        user.bounces = {chat: each for chat, each in user.bounces.items() if each.last_at <= now}
        if user.confirmation and user.confirmation.expires_at - now > _SMALL_STEP:
            user.confirmation = None
        if user.erasure and user.erasure.next_sweep_at - now > _SMALL_STEP:
            user.erasure = user.erasure.model_copy(update={"next_sweep_at": now})
        ended, user.ended_trip = user.ended_trip, None
        if ended and ended.trip.until > now and not user.trip and user.timezone == ended.trip.home:
            from tickler.actions.runner import perform  # Sending a reminder loads no actions.

            chat, user.trip = user.address.private_chat, ended.trip
            ctx = ActionContext(unit, Request(user.address, chat, now), self._installation)
            receipt = perform(ctx, SetZone(ended.zone, keeps_trip=True))
            # They were told of their times at home, and a dose may come in quiet hours.
            notify(unit, user, chat, receipt.text).urgent = True


def _is_future(moment: datetime | None, now: datetime) -> bool:
    return moment is not None and moment > now + ON_TIME


def _may_have_arrived(run: Run) -> bool:
    return run.outcome.arrived or run.outcome is Outcome.UNCONFIRMED


def _had_effect(run: Run) -> bool:
    return _may_have_arrived(run) or run.outcome is Outcome.SILENT


def _is_still_owed(run: Run, now: datetime) -> bool:
    """Of a run that was waiting when the clock ran ahead, and was ended by it."""
    if run.missed or (run.following_at and run.following_at <= now):
        return False
    return not _had_effect(run) or (run.cause == "snooze" and _is_future(run.due_at, now))


def _brought_back(value: BaseModel, now: datetime, *names: str) -> dict[str, datetime]:
    return {name: now for name in names if _is_future(getattr(value, name), now)}


def _bring_back(value: BaseModel, now: datetime, *names: str) -> None:
    for name in _brought_back(value, now, *names):
        setattr(value, name, now)


def _file_again(unit: UnitOfWork, message: Incoming | Outgoing, new_id: str) -> None:
    """Ids sort by time, so one from the future would stay behind every later message."""
    unit.delete(message)
    unit.add(message.model_copy(update={"id": new_id}))
