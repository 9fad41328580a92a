"""Score reports of doses: `python -m tests.understanding.doses FILE [--misses]`.

Lisinopril (L) is due at 8:30am, metformin at 8:30am (Mam) and 6pm (Mpm), and prednisone (P) at 9am.
A dose is named with its day, as in `tueL` and `wedMpm`. Each line of the file is a JSON object:

s       one of `SITUATIONS`, all on a Wednesday
text    what is sent
done    each dose that it says was taken, with its time ("08:15") or null
undone  the doses that it says were not
snooze  the time to which it puts a dose off, or null
"""

import argparse
import json
import shutil
import tempfile
from collections import Counter
from datetime import datetime, time
from pathlib import Path

from tests.e2e.test_record import log
from tests.world.fixtures import world_on
from tests.world.hosts import Laptop

VERDICTS = RIGHT, ASKED, REFUSED, PARTLY, FALSELY_DONE, WRONG = (
    *("right", "asked", "refused", "partly recorded", "falsely done", "otherwise wrong"),
)
_MORNING = ["@09:05", "took lisinopril", "took metformin", "took prednisone"]
_DAY = [*_MORNING, "@18:05", "done"]
_MONDAY = [
    "timezone New York",
    "remind me daily at 8:30am to take lisinopril 10mg",
    "remind me daily at 8:30am and 6pm to take metformin",
    "remind me at 9am prednisone 30mg for 4 days then 20mg for 3 days",
    *_DAY,
]
SITUATIONS = {
    "A": [*_DAY, "@08:40"],
    "B": [*_DAY, "@09:10"],
    "C": [*_DAY, *_MORNING, "@18:10"],
    "D": [*_MORNING, "@08:40"],
    "E": ["@2027-01-06T20:00"],
    "F": [*_DAY, *_MORNING, "@17:15"],
    "G": [*_DAY, "@08:40", "took both", "@08:41"],
    "H": [*_DAY, "@09:10", "took the prednisone", "@09:11"],
    "I": [*_DAY, "@07:50"],
}


def score_all(cases):
    """Each case with its verdict and the reply. A situation is lived once, and then copied."""
    for situation in sorted({case["s"] for case in cases}):
        with tempfile.TemporaryDirectory() as lived:
            with world_on(Laptop(Path(lived))) as world:
                world.configure(ANTHROPIC_API_KEY="")
                for step in (*_MONDAY, *SITUATIONS[situation]):
                    world.run_until(step[1:]) if step[0] == "@" else world.text(step)
                now, before = world.clock.now(), _rows(world)
            for case in (each for each in cases if each["s"] == situation):
                reply, after = _send(lived, now, case["text"])
                yield case, _verdict(case, reply, before, after), reply


def _send(lived, now, text):
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(lived, copy, dirs_exist_ok=True)
        with world_on(Laptop(Path(copy))) as world:
            world.clock.set(now)
            world.configure(ANTHROPIC_API_KEY="")
            world.twilio.skip_serials(10**6)
            world.text(text)
            return " ".join(each.text for each in world.twilio.sent), _rows(world)


def _rows(world):
    def dose(row):
        medicine = row["text"].removeprefix("take ")[0].upper()
        if row["dueAt"] is None:
            return f"extra{medicine}"
        due = datetime.fromisoformat(row["dueAt"])
        return f"{due:%a}".lower() + medicine + f"{due:%p}".lower() * (medicine == "M")

    return {dose(row): row for row in json.loads(log(world, "--json"))}


def _verdict(case, reply, before, after):
    was, done = ({dose for dose, row in rows.items() if row["doneAt"]} for rows in (before, after))
    denied = {dose for dose, row in after.items() if "said not done" in (row["note"] or "")}
    wanted, undone, until = was - set(case["undone"]) | set(case["done"]), set(case["undone"]), None
    if case["snooze"]:
        until = time.fromisoformat(case["snooze"]).strftime("%-I:%M%p").lower()
    is_put_off = "Snoozed" in reply or "Moved" in reply
    is_mistimed = any(
        at and dose in done - was and after[dose]["doneAt"][11:16] != at
        for dose, at in case["done"].items()
    )
    if done - was - wanted:
        return FALSELY_DONE
    is_misplaced = "Reminder set" in reply or (is_put_off and (until or "\0") not in reply)
    if (was - done) & wanted or denied - undone or is_mistimed or is_misplaced:
        return WRONG
    is_timed = all(
        at in (None, after[d]["doneAt"][11:16]) for d, at in case["done"].items() if d in done
    )
    is_denied = undone <= denied or "Skipping" in reply or is_put_off
    if done == wanted and is_timed and is_denied and is_put_off == bool(until):
        return RIGHT
    if done != was or denied or is_put_off:
        return PARTLY
    return ASKED if "?" in reply else REFUSED


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each that is not right")
    arguments = parser.parse_args()
    lines = arguments.file.read_text(encoding="utf-8-sig").splitlines()
    counts = Counter()
    for case, verdict, reply in score_all([json.loads(line) for line in lines if line.strip()]):
        counts[verdict] += 1
        if arguments.misses and verdict != RIGHT:
            print(f"{verdict}: {case}\n    {reply!r}")
    found = ", ".join(f"{counts[each]} {each}" for each in VERDICTS if counts[each])
    print(f"{counts[RIGHT] / (counts.total() or 1):.1%} of {counts.total()} ({found})")


if __name__ == "__main__":
    main()
