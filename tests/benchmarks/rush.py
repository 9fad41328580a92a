"""Daily reminders, one a person, all due in the same second: Tickler, APScheduler and the floor.

Each side makes the same POSTs through Tickler's SMS channel, on 16 threads, in a new process.
Sizes may be given: `python -m tests.benchmarks.rush 500 5000`.
"""

import resource
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tests.benchmarks.carrier import running_carrier
from tests.benchmarks.laptop import NINE, Order, in_new_process, phone, serving, stock
from tickler.app.channels import configured_channels
from tickler.clock import SystemClock
from tickler.delivery.reference import Reference
from tickler.domain.address import Target
from tickler.domain.content import Part
from tickler.domain.record import stamp
from tickler.domain.user import DEFAULT_PREFIX
from tickler.settings import Settings

SIZES = (2_000, 20_000)
# A small rush is repeated until about this many have been sent, to steady its figure.
SENT_FOR_A_FIGURE = 10_000
THREADS = 16
PROMPT = "take the morning tablets"
TEXT = f"{DEFAULT_PREFIX}\n\n{PROMPT}"

# APScheduler stores a job's function by name, so what that needs has to be global.
_sms = None


class Result(NamedTuple):
    seconds: float
    """From the due time until the last message has reached the carrier."""
    megabytes: float


def open_sms(carrier):
    global _sms
    channels = configured_channels(Settings.read(carrier.env), SystemClock(), print)
    _sms = next(channel for channel in channels if channel.name == "sms")
    _sms.warm_up()


def post(number):
    reference = Reference(f"sms:{number}", f"sms:{number}#{stamp(NINE)}", 0)
    target, part = Target(channel="sms", chat=number), Part(text=TEXT)
    _sms.send(target, part, reference=str(reference), valid_for=timedelta(hours=1))


def paused_apscheduler(database):
    from apscheduler.executors.pool import ThreadPoolExecutor as Threads
    from apscheduler.jobstores.sqlalchemy import SQLAlchemyJobStore
    from apscheduler.schedulers.background import BackgroundScheduler

    scheduler = BackgroundScheduler(
        jobstores={"default": SQLAlchemyJobStore(f"sqlite:///{database}")},
        executors={"default": Threads(THREADS)},
        # By default it drops a job that is over a second late.
        job_defaults={"misfire_grace_time": None},
        timezone="Europe/London",
    )
    scheduler.start(paused=True)
    return scheduler


def stock_apscheduler(database, _carrier, size):
    """It is left paused until the process ends: shutting it down would move the due jobs on."""
    scheduler, now = paused_apscheduler(database), datetime.now(UTC)
    for person in range(size):
        scheduler.add_job(post, "cron", [phone(person)], hour=9, next_run_time=now)


def stock_tickler(database, carrier, size):
    orders = (Order(phone(person), PROMPT, "every day at 9am") for person in range(size))
    stock(database, carrier.env, orders)


def run_tickler(database, carrier, size, log_level="INFO"):
    with serving(database, carrier.env, log_level) as due_at:
        carrier.wait_for(size)
    return due_at


def run_apscheduler(database, carrier, size):
    open_sms(carrier)
    scheduler, due_at = paused_apscheduler(database), time.time()
    scheduler.resume()
    carrier.wait_for(size)
    scheduler.shutdown()
    return due_at


def run_floor(_database, carrier, size):
    open_sms(carrier)
    due_at = time.time()
    with ThreadPoolExecutor(THREADS) as threads:
        threads.map(post, map(phone, range(size)))
    return due_at


SIDES = {
    "Tickler": (stock_tickler, run_tickler),
    "Tickler, no log": (stock_tickler, partial(run_tickler, log_level="WARNING")),
    "APScheduler": (stock_apscheduler, run_apscheduler),
    "floor": (None, run_floor),
}


def measure(run, database, carrier, size):
    due_at = run(database, carrier, size)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    arrivals = carrier.collect()
    expected = [(phone(person), TEXT) for person in range(size)]
    assert sorted((each.to, each.text) for each in arrivals) == expected, "not each exactly once"
    assert min(each.at for each in arrivals) >= due_at, "one was early"
    megabytes = peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6
    return Result(max(each.at for each in arrivals) - due_at, megabytes)


def rounds(size):
    return max(1, SENT_FOR_A_FIGURE // size)


def compare(folder, carrier, size):
    """The sides take turns, each round from a copy of the same stock."""
    results = {name: [] for name in SIDES}
    stocks = {prepare: folder / name for name, (prepare, _) in SIDES.items()}
    for prepare, stocked in stocks.items():
        stocked.mkdir()
        if prepare:
            in_new_process(prepare, stocked / "jobs.db", carrier, size)
    for _ in range(rounds(size)):
        for name, (prepare, run) in SIDES.items():
            copy = shutil.copytree(stocks[prepare], folder / "copy")
            results[name].append(in_new_process(measure, run, copy / "jobs.db", carrier, size))
            shutil.rmtree(copy)
    return results


def report(size, results):
    middle = {name: median(each.seconds for each in runs) for name, runs in results.items()}
    print(f"{size:,} reminders, each of which arrived once; median of {rounds(size)} (range)")
    for name, runs in results.items():
        times = sorted(each.seconds for each in runs)
        print(
            f"  {name:16}{middle[name]:6.2f} s ({times[0]:.2f}-{times[-1]:.2f})"
            f"{size / middle[name]:7,.0f} a second{middle[name] / middle['floor']:5.1f}x the floor"
            f"{max(each.megabytes for each in runs):5.0f} MB"
        )
    for name in ("Tickler", "Tickler, no log"):
        print(f"  {name}: {middle['APScheduler'] / middle[name]:.2f}x APScheduler's rate")


def main(sizes=SIZES):
    with running_carrier() as carrier:
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                report(size, compare(Path(folder), carrier, size))


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or SIZES)
