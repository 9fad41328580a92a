"""Run every benchmark, or those named: `python -m tests.benchmarks [NAME...]`."""

import os
import platform
import subprocess
import sys

NAMES = (
    *("rush", "lateness", "bad_day", "tick", "finished_jobs", "record"),
    *("cold_start", "pages", "reading", "schedules", "messages", "tone"),
)


def main(names):
    if unknown := [name for name in names if name not in NAMES]:
        sys.exit(f"No benchmark is named {unknown[0]}. There are: {', '.join(NAMES)}.")
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"Python {platform.python_version()} on {machine}, load {os.getloadavg()[0]:.1f}")
    failed = []
    for name in names or NAMES:
        print(f"\n== {name}", flush=True)
        # Each in a process of its own, so that none inherits another's imports or memory.
        if subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"]).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"\nFailed: {', '.join(failed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
