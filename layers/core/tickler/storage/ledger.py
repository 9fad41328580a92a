"""What has been spent on the model, by person and in all. Money is in millionths of a dollar."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from tickler.clock import Clock
from tickler.domain.user import User
from tickler.logs import log
from tickler.storage.store import RETENTION
from tickler.storage.table import SYSTEM, Key, Table

MICRODOLLARS = 1_000_000
_PREFIX = "spend#"


class OverCap(Exception):
    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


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

    def charge(self, user_id: str, amount: int) -> None:
        now = self._clock.now()
        for owner in (user_id, SYSTEM):
            self._table.add(_key(owner, now.date()), {"model": amount, "calls": 1}, now + RETENTION)
        log.info("model_call", extra={"dollars": amount / MICRODOLLARS})

    def check(self, user: User) -> None:
        cap = self._user_cap if user.daily_cap is None else user.daily_cap
        if self._spent_today(user.owner) >= cap:
            raise OverCap("your daily limit on model use was reached")
        if self._spent_today(SYSTEM) >= self._total_cap:
            raise OverCap("this service's daily limit on model use was reached")

    def this_month(self, user_id: str) -> int:
        days = self._table.query(user_id, f"{_PREFIX}{self._clock.now():%Y-%m}")
        return sum(day.counts.get("model", 0) for day in days)

    def scan(self) -> Iterator[DaySpend]:
        """Each person's days. For operator commands only."""
        for item in self._table.scan(_PREFIX):
            (owner, sort), counts = item.key, item.counts
            if owner != SYSTEM:
                day = date.fromisoformat(sort.removeprefix(_PREFIX))
                yield DaySpend(owner, day, counts.get("model", 0), counts.get("calls", 0))

    def _spent_today(self, owner: str) -> int:
        item = self._table.get(_key(owner, self._clock.now().date()))
        return item.counts.get("model", 0) if item else 0


def _key(owner: str, day: date) -> Key:
    return Key(owner, f"{_PREFIX}{day}")
