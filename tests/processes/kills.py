"""python -m tests.processes.kills: `kill -9` on a busy `tickler serve`, again and again."""

import argparse
import itertools
import json
import random
import re
import sqlite3
import tempfile
import threading
import time
from collections import Counter, defaultdict
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from tests.processes.rig import PEOPLE, Rig, errand_word, wait_for
from tickler.domain.job import Job
from tickler.domain.run import Run

TEXTS_A_SECOND = 20
SERIES = 10
DELAY = timedelta(seconds=2)
MARK = "Possible repeat"
# Longer than the longest lease followed by the longest wait for a notice.
RECOVERY_SECONDS = 600


class Crowd:
    """People who keep setting reminders. A text is sent again until it has been acknowledged."""

    def __init__(self, rig):
        self.asked = {}
        """Who asked for each errand, and when they first tried."""
        self._rig = rig
        self._numbers = itertools.count()
        self._unacknowledged = None

    def write_until(self, server, stop):
        while not stop.is_set():
            self._unacknowledged = self._unacknowledged or self._compose()
            self.resend(server)
            stop.wait(1 / TEXTS_A_SECOND)

    def resend(self, server):
        if self._unacknowledged and server.post(self._unacknowledged) == 200:
            self._unacknowledged = None

    def _compose(self):
        number = next(self._numbers)
        person, errand = PEOPLE[number % len(PEOPLE)], errand_word(number)
        self.asked[errand] = person, self._rig.clock.now()
        return self._rig.twilio.text(person, f"remind me in {DELAY.seconds} seconds to {errand}")


def kill_repeatedly(rig, kills):
    """Every other kill waits for the worst moment: Twilio has a message and has not said so."""
    crowd, sending = Crowd(rig), threading.Event()
    for person in PEOPLE[:SERIES]:
        rig.say(person, "remind me every minute to blink")

    def slowly(_message):
        sending.set()
        time.sleep(0.1)

    rig.twilio.on_accept = slowly
    for number in range(kills):
        server, stop = rig.serve().ready(), threading.Event()
        writer = threading.Thread(target=crowd.write_until, args=(server, stop))
        writer.start()
        time.sleep(random.uniform(0.5, 2))
        if number % 2 == 0:
            sending.clear()
            sending.wait(10)
        server.kill()
        stop.set()
        writer.join()
    return crowd


def unfinished(rig):
    """What still waits, apart from the next times of the series."""
    items = rig.app.store.table.scan()
    return [item for item in items if item.next_run_at and "blink" not in item.body]


def check(rig, crowd):
    with closing(sqlite3.connect(rig.database)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    jobs, runs = list(rig.app.store.scan(Job)), defaultdict(list)
    for run in rig.app.store.scan(Run):
        runs[run.owner, run.job_id].append(run)
    errands = [job for job in jobs if job.prompt != "blink"]
    assert sorted(job.prompt for job in errands) == sorted(crowd.asked), "one job for each text"
    assert all(len(runs[job.owner, job.id]) == 1 for job in errands), "one run for each job"
    series = [_check_series(job, runs[job.owner, job.id]) for job in jobs if job not in errands]
    assert len(series) == SERIES
    outcomes = Counter(run.outcome.value for job in errands for run in runs[job.owner, job.id])
    assert outcomes.keys() <= {"sent", "unconfirmed"}, outcomes
    return {
        "texts": len(crowd.asked),
        "one-off outcomes": outcomes,
        "due times of series": sum(series),
        "marked repeats": _check_phones(rig, crowd),
    }


def _check_series(job, runs):
    """Each minute since it was made is in exactly one run."""
    due = job.created_at.replace(second=0, microsecond=0) + timedelta(minutes=1)
    for run in runs:
        assert run.due_at == due, (job, run)
        due += timedelta(minutes=run.missed or 1)
    assert job.next_run_at == due
    return sum(run.missed or 1 for run in runs)


def _check_phones(rig, crowd):
    copies = defaultdict(list)
    for sent in rig.twilio.sent:
        if errand := re.search(r"errand[a-j]+", sent.text):
            copies[errand[0], sent.text.startswith("⏰")].append(sent)
    for errand, (person, asked_at) in crowd.asked.items():
        receipts, reminders = copies[errand, False], copies[errand, True]
        assert receipts and reminders, f"{errand} was lost"
        assert {sent.to for sent in receipts + reminders} == {person}, f"{errand} went astray"
        assert all(MARK in sent.text for sent in receipts[1:] + reminders[1:]), errand
        # Times are kept to the second.
        assert reminders[0].at > asked_at + DELAY - timedelta(seconds=1), f"{errand} was early"
    return sum(len(each) - 1 for each in copies.values())


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.processes.kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    kills = parser.parse_args().kills
    with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
        crowd = kill_repeatedly(rig, kills)
        server = rig.serve().ready()
        crowd.resend(server)
        wait_for(lambda: time.sleep(5) or not unfinished(rig), RECOVERY_SECONDS)
        server.process.terminate()
        server.process.wait()
        print(json.dumps({"kills": kills} | check(rig, crowd), indent=2))


if __name__ == "__main__":
    main()
