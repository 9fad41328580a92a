"""python -m tests.simulation.mutants [FILE...]: take out each guard, and see the oracle notice."""

import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import tickler

TESTS = Path(__file__).parents[1]
OPTIONS = ("--people=20", "--days=30", "--due-times=0", "--severity=10", "--pairs=0")
# No hourly series, which would take most of the time, and a clock change on the fourth day.
CALENDAR = ("--people=14", "--days=7", "--due-times=0", "--severity=1", "--hourly=0", "--pairs=0")
CONTACTS = ("--people=0", "--days=8", "--due-times=0", "--severity=10", "--pairs=3")
# Some guards matter only in a race that few runs meet.
SEEDS = range(1, 13)


class Mutant(NamedTuple):
    guard: str
    file: str
    code: str
    without: str
    options: tuple[str, ...] = OPTIONS


MUTANTS = (
    Mutant(
        "a send is claimed only if its job has not changed since it was read",
        "delivery/outbox.py",
        "unit.guard(ctx.delivers.job)",
        "pass",
    ),
    Mutant(
        "a worker that wakes after its lease does not send",
        "delivery/outbox.py",
        "now + SEND_TIMEOUT > attempt.at + SEND_LEASE",
        "False",
    ),
    Mutant(
        "a second try after an unknown outcome is marked",
        "delivery/compose.py",
        "deliveries.POSSIBLE_REPEAT if message.doubts() else None",
        "None",
    ),
    Mutant(
        "a message is tried until its deadline, and not only for the six minutes of four tries",
        "delivery/outbox.py",
        "elif unit.now >= ctx.deadline:",
        "elif unit.now >= min(ctx.deadline, message.first_try_at + timedelta(minutes=6)):",
    ),
    Mutant(
        "a send that is past its deadline is not made",
        "delivery/outbox.py",
        "elif unit.now >= ctx.deadline:",
        "elif False:",
    ),
    Mutant(
        "news of an attempt only moves it forward",
        "domain/outgoing.py",
        "_PROGRESS.index(progress) <= _PROGRESS.index(self.progress)",
        "progress == self.progress",
    ),
    Mutant(
        "a step's amount is that of the local date",
        "domain/job.py",
        "run.course_day = to_wall(due_at, self.schedule.zone).date()",
        "run.course_day = due_at.date()",
        CALENDAR,
    ),
    Mutant(
        "a cycle keeps to its day 1 in later rounds",
        "recurrence/course.py",
        "(day - first).days % self.length",
        "(day - first).days % self.length * (day - first < timedelta(self.length))",
        CALENDAR,
    ),
    Mutant(
        "the day before is counted on the calendar, and is not 24 hours",
        "recurrence/gaps.py",
        "event = to_instant(datetime.combine(day, self.at or wall.time()), zone)",
        "event += datetime.combine(day, self.at or wall.time()) - wall",
        CALENDAR,
    ),
    Mutant(
        "hours from completion elapse, whatever the clocks do",
        "recurrence/gaps.py",
        "return event + timedelta(days=self.days, minutes=self.minutes)",
        "return to_wall(event, zone) + timedelta(days=self.days, minutes=self.minutes)",
        CALENDAR,
    ),
    Mutant(
        'an alert waits for a "done" that is still unread',
        "engine/alerts.py",
        "unit.find(Incoming, user.owner, limit=1)",
        "False",
        CONTACTS,
    ),
    Mutant(
        "an alert that was waiting when consent was withdrawn is not revived by a new consent",
        "engine/alerts.py",
        "rule.covers(alert.due_at)",
        "rule.agreed_at",
        CONTACTS,
    ),
    Mutant(
        'a late "done" has the alert looked at again',
        "actions/alerts.py",
        "arm_alerts(ctx.unit, job, run.occurrence_at)",
        "pass",
        CONTACTS,
    ),
)


@cache
def simulate(seed, options, mutant=None):
    """Run a copy of the package, less the guard. Returns the oracle's complaint, if any."""
    with tempfile.TemporaryDirectory() as folder:
        package = shutil.copytree(Path(tickler.__file__).parent, Path(folder, "tickler"))
        shutil.copytree(TESTS, Path(folder, "tests"))
        if mutant:
            source = (package / mutant.file).read_text(encoding="utf-8")
            assert source.count(mutant.code) == 1, f"{mutant.file} no longer has that guard"
            mutated = source.replace(mutant.code, mutant.without)
            (package / mutant.file).write_text(mutated, encoding="utf-8")
        command = [sys.executable, "-m", "tests.simulation", f"--seed={seed}", *options]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    complaints = [line for line in result.stderr.splitlines() if line.startswith("FAILED")]
    assert complaints or result.returncode == 0, result.stderr
    return next(iter(complaints), None)


def notice(mutant):
    """The first complaint, from a seed that is clean with every guard in place."""
    for seed in SEEDS:
        if complaint := simulate(seed, mutant.options, mutant):
            if anyway := simulate(seed, mutant.options):
                sys.exit(f"With every guard in place, on seed {seed}: {anyway}")
            return f"seed {seed}: {complaint}"
    return None


def main(files):
    """With `files`, only the guards in those."""
    missed = 0
    for mutant in (each for each in MUTANTS if not files or each.file in files):
        complaint = notice(mutant)
        missed += complaint is None
        print(f'Without "{mutant.guard}":\n  {complaint or "NOT NOTICED"}', flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main(sys.argv[1:])
