"""What has been spent on the model, by person and in all. Money is in millionths of a dollar."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from tickler.clock import Clock
from tickler.domain.user import User
from tickler.logs import log
from tickler.storage.store import RETENTION
from tickler.storage.table import SYSTEM, Key, StorageError, Table

MICRODOLLARS = 1_000_000
_PREFIX = "spend#"
# The rest of a person's cap is kept for chat.
_SHARE_FOR_TASKS = 0.8
# A reservation is counted under this prefix and the minute of the day at which it lapses, so a
# dead worker's needs no clearing up. Those minutes are few, to keep the day's item small.
_HELD = "held_"
_LAPSE_EVERY_MINUTES = 5
# Longer than any one call.
_LEAST_MINUTES_HELD = 3


class OverCap(Exception):
    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class CapReserved(OverCap):
    """What is left under a cap is reserved for other calls, which may not use it all."""

    def __init__(self) -> None:
        super().__init__("other work was using what is left of the daily limit on model use")


class Reservation(NamedTuple):
    user_id: str
    day: date
    counter: str
    amount: int


class _Cap(NamedTuple):
    owner: str
    amount: int
    reason: str


class DaySpend(NamedTuple):
    owner: str
    day: date
    amount: int
    calls: int


class Ledger:
    """Days are UTC days, so that changing zone cannot reset a cap."""

    def __init__(self, table: Table, clock: Clock, user_cap: float, total_cap: float) -> None:
        self._table = table
        self._clock = clock
        self._user_cap = round(user_cap * MICRODOLLARS)
        self._total_cap = round(total_cap * MICRODOLLARS)

    def check(self, user: User, *, for_task: bool) -> None:
        """Raises OverCap if a cap has been spent. Reservations do not count."""
        for cap in self._caps(user, for_task):
            _require_unspent(cap, self._counts_today(cap.owner))

    def reserve(self, user: User, amount: int, *, for_task: bool) -> Reservation:
        """Set aside the most that one call can cost. Raises OverCap or CapReserved.

        It is granted while any room is left, so only the last call to start can pass a cap.
        """
        now, caps = self._clock.now(), self._caps(user, for_task)
        # Reading first keeps those who wait from writing, and so from blocking one another.
        _require_room([(cap, self._counts_today(cap.owner)) for cap in caps], now)
        lapse = ((_minute(now) + _LEAST_MINUTES_HELD) // _LAPSE_EVERY_MINUTES) + 1
        held = Reservation(user.owner, now.date(), f"{_HELD}{lapse * _LAPSE_EVERY_MINUTES}", amount)
        totals = self._add(held, {held.counter: amount})
        try:
            _require_room([(cap, totals[cap.owner]) for cap in caps], now, own=amount)
        except OverCap:
            self.release(held)
            raise
        return held

    def charge(self, held: Reservation, amount: int) -> None:
        """Record what a call cost, on the day that it began."""
        self._add(held, {"model": amount, "calls": 1})
        log.info("model_call", extra={"dollars": amount / MICRODOLLARS})

    def release(self, held: Reservation) -> None:
        with suppress(StorageError):  # It will lapse.
            self._add(held, {held.counter: -held.amount})

    def this_month(self, user_id: str) -> int:
        days = self._table.query(user_id, f"{_PREFIX}{self._clock.now():%Y-%m}")
        return sum(day.counts.get("model", 0) for day in days)

    def scan(self) -> Iterator[DaySpend]:
        """Each person's days. For operator commands only."""
        for item in self._table.scan(_PREFIX):
            (owner, sort), counts = item.key, item.counts
            if owner != SYSTEM and "calls" in counts:
                day = date.fromisoformat(sort.removeprefix(_PREFIX))
                yield DaySpend(owner, day, counts.get("model", 0), counts.get("calls", 0))

    def _caps(self, user: User, for_task: bool) -> tuple[_Cap, _Cap]:
        own = self._user_cap if user.daily_cap is None else user.daily_cap
        if for_task:
            own = round(own * _SHARE_FOR_TASKS)
        use = "for tasks" if for_task else "on model use"
        return (
            _Cap(user.owner, own, f"your daily limit {use} was reached"),
            _Cap(SYSTEM, self._total_cap, "this service's daily limit on model use was reached"),
        )

    def _counts_today(self, owner: str) -> Mapping[str, int]:
        item = self._table.get(_key(owner, self._clock.now().date()))
        return item.counts if item else {}

    def _add(self, held: Reservation, amounts: Mapping[str, int]) -> dict[str, Mapping[str, int]]:
        """Add to the person's day and to everyone's, and return the totals of each."""
        expires_at = self._clock.now() + RETENTION
        return {
            owner: self._table.add(_key(owner, held.day), amounts, expires_at)
            for owner in (held.user_id, SYSTEM)
        }


def _require_unspent(cap: _Cap, counts: Mapping[str, int]) -> None:
    if counts.get("model", 0) >= cap.amount:
        raise OverCap(cap.reason)


def _require_room(days: list[tuple[_Cap, Mapping[str, int]]], now: datetime, own: int = 0) -> None:
    for cap, counts in days:
        _require_unspent(cap, counts)
    for cap, counts in days:
        held = sum(
            amount
            for name, amount in counts.items()
            if name.startswith(_HELD) and int(name.removeprefix(_HELD)) > _minute(now)
        )
        if counts.get("model", 0) + held - own >= cap.amount:
            raise CapReserved


def _minute(moment: datetime) -> int:
    return moment.hour * 60 + moment.minute


def _key(owner: str, day: date) -> Key:
    return Key(owner, f"{_PREFIX}{day}")
