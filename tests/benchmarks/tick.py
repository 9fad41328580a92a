"""The local host's tick with nothing due, on a small SQLite file and on a large one."""

import secrets
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import median
from timeit import timeit

from tests.benchmarks.laptop import SET_AT, Order, phone, settings_for, stock
from tests.fakes.clock import FakeClock
from tickler.hosts.local import LocalHost
from tickler.storage.sqlite import SqliteTable
from tickler.storage.table import MAX_WRITES, Key, Put

SIZES = (1_000, 100_000)
TICKS = 2_000


def stock_copies(database, size):
    """A real job for each hour of the day, copied to other people until there are `size`."""
    stock(database, {}, (Order(phone(0), "stretch", f"daily at {h:02}:30") for h in range(24)))
    with closing(SqliteTable(database, FakeClock(SET_AT))) as table:
        originals = list(table.scan("job#"))

        def copy(person):
            item, owner = originals[person % len(originals)], f"sms:{phone(person)}"
            key, body = Key(owner, item.key.sort), item.body.replace(phone(0), phone(person))
            return Put(replace(item, key=key, body=body, version=secrets.token_hex(8)), None)

        people = range(len(originals), size)
        for start in range(0, len(people), MAX_WRITES):
            table.commit([copy(person) for person in people[start : start + MAX_WRITES]])


def main():
    with tempfile.TemporaryDirectory() as folder:
        hosts = {}
        for size in SIZES:
            database = Path(folder) / f"{size}.db"
            stock_copies(database, size)
            hosts[size] = LocalHost(settings_for(database, {}), FakeClock(SET_AT))
            assert hosts[size].tick() == 0, "something was due"
        turns = [[timeit(host.tick, number=1) for host in hosts.values()] for _ in range(TICKS)]
    small, large = (1000 * median(times) for times in zip(*turns, strict=True))
    print(f"an empty tick, median of {TICKS:,}")
    print(
        f"  {SIZES[0]:,} jobs: {small:.3f} ms; {SIZES[1]:,}: {large:.3f} ms ({large / small:.2f}x)"
    )


if __name__ == "__main__":
    main()
