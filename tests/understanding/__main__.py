"""Score a file of whole messages: `python -m tests.understanding FILE [--misses]`."""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path

from tests.understanding.scoring import RIGHT, VERDICTS, is_scorable, score


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON Lines, as docs/reference/checks.md describes")
    parser.add_argument(
        "--misses", action="store_true", help="print each message that is not right"
    )
    arguments = parser.parse_args()
    lines = arguments.file.read_text(encoding="utf-8-sig").splitlines()
    cases = [json.loads(line) for line in lines if line.strip()]
    counts = defaultdict(Counter)
    for case in filter(is_scorable, cases):
        result = score(case)
        counts[case["kind"]][result.verdict] += 1
        if arguments.misses and result.verdict != RIGHT:
            print(f"{result.verdict}: {case['message']!r} {case['expect'] or case['kind']}")
            for line in (*case.get("given", ()), *result.replies):
                print(f"    {line!r}")
    total = sum(counts.values(), Counter())
    for kind, verdicts in (*sorted(counts.items()), ("all", total)):
        found = ", ".join(f"{verdicts[each]} {each}" for each in VERDICTS if verdicts[each])
        share = verdicts[RIGHT] / (verdicts.total() or 1)
        print(f"{kind}: {share:.1%} of {verdicts.total()} ({found})")
    if unscored := len(cases) - total.total():
        print(f"{unscored} do not say what should come of them, and were not scored")


if __name__ == "__main__":
    main()
