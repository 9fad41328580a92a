"""python -m tests.simulation: by default 100 people and 10 pairs of contacts, for a year."""

import argparse
import gc
import json
import secrets
import sys
import time
from datetime import date

from tests.simulation.oracle.wishes import Violation
from tests.simulation.simulation import Simulation

# Clocks change in America on 14 March, in Europe on the 28th, and in Australia on 4 April.
START = date(2027, 3, 10)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--people", type=int, default=100, choices=range(801), metavar="N")
    parser.add_argument(
        "--pairs",
        type=int,
        default=10,
        choices=range(101),
        metavar="N",
        help="of contacts, as well",
    )
    parser.add_argument("--days", type=int, default=365, help="at least this many")
    parser.add_argument("--due-times", type=int, default=1_000_000, help="at least this many")
    parser.add_argument("--severity", type=int, default=1, choices=range(11), help="of faults")
    parser.add_argument("--start", type=date.fromisoformat, default=START, metavar="DATE")
    parser.add_argument("--hourly", type=float, default=0.3, help="the share of series that are")
    options = parser.parse_args()
    again = (
        f"{parser.prog} --seed {options.seed} --people {options.people} "
        f"--days {options.days} --due-times {options.due_times} --severity {options.severity} "
        f"--start {options.start} --hourly {options.hourly} --pairs {options.pairs}"
    )
    print(again, file=sys.stderr)
    # The table holds a great many objects, which the collector would keep walking.
    gc.set_threshold(200_000, 50, 1000)
    simulation = Simulation(
        options.seed, options.people, options.severity, options.start, options.hourly, options.pairs
    )
    try:
        days = run(simulation, options.days, options.due_times)
    except Violation as violation:
        sys.exit(f"FAILED at {simulation.timeline.now()}: {violation}\nTo repeat it: {again}")
    oracle = simulation.oracle
    report = {
        "seed": options.seed,
        "days": days,
        "due times": oracle.due_times,
        "kinds": dict(oracle.kinds.most_common()),
        "near clock changes": dict(oracle.near_clock_changes.most_common()),
        "outcomes": dict(oracle.outcomes.most_common()),
        "seen": dict(oracle.seen.most_common()),
        "faults": dict(simulation.faults.counts.most_common()),
    }
    print(json.dumps(report, indent=2))


def run(simulation, least_days, least_due_times):
    days, oracle = 0, simulation.oracle
    while days < least_days or oracle.due_times < least_due_times:
        simulation.run_a_day()
        days += 1
        if days % 10 == 0:
            spent = f"{time.process_time():.0f} s of CPU"
            print(f"day {days}: {oracle.due_times:,} due times, {spent}", file=sys.stderr)
    simulation.settle()
    return days


if __name__ == "__main__":
    main()
