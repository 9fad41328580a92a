"""How the clean-up treats human prose, and how its time grows on awkward text."""

import ast
import platform
import sysconfig
import time
from pathlib import Path

from tickler.agent.facts import keeps_facts
from tickler.agent.sanitise import sanitise
from tickler.agent.stiffness import THRESHOLD, stiffness
from tickler.agent.tone import drop_closers, drop_openers, plain_tone, replace_dashes

MEGABYTE = 1_000_000
RULES = {
    "sanitise": lambda text: sanitise(text, ["get_weather", "stay_silent"]),
    "openers": drop_openers,
    "closers": drop_closers,
    "dashes": replace_dashes,
    "tier 1, whole": plain_tone,
    "tier 2 score": stiffness,
    "fact check": lambda text: keeps_facts(text, text),
}
# Each is repeated to fill the text: runs of one character, and things opened but never closed.
AWKWARD = (
    *(" ", "\n", "\n \t", "a", "1", "1.", "a.", "—", "a — ", "1—", "*", "<", "“", " 'a", "'a'a"),
    *("`", "`a\n", "`` `", '"a\n', "<think>", "x<think ", "<|", "/tmp/.", "http://", "a@"),
    *("get_weather(", "Sure! ", " Hope this helps!", "[Background Job] ", "It might delve. "),
)


def docstrings():
    """From the standard library's top-level modules, which are read and not imported."""
    documented = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        pending = [ast.parse(path.read_bytes())]
        while pending:
            node = pending.pop()
            pending += [child for child in node.body if isinstance(child, documented)]
            if text := ast.get_docstring(node):
                yield text


def is_changed_apart_from_dashes(text):
    def undashed(prose):
        return prose.replace("—", " ").replace(",", " ").split() if "—" in text else prose

    return undashed(plain_tone(text)) != undashed(text)


def seconds(rule, unit, size):
    text = unit * (size // len(unit))
    started = time.process_time()
    rule(text)
    return time.process_time() - started


def main():
    sample = list(docstrings())
    print(f"Python {platform.python_version()}: {len(sample)} docstrings")
    print(f"changed by tier 1: {sum(map(is_changed_apart_from_dashes, sample))}")
    print(f"over tier 2's threshold: {sum(stiffness(text) >= THRESHOLD for text in sample)}")
    print(f"\nCPU seconds on the slowest of {len(AWKWARD)} awkward texts (linear growth is 4)")
    for name, rule in RULES.items():
        whole, unit = max((seconds(rule, unit, MEGABYTE), unit) for unit in AWKWARD)
        quarter = seconds(rule, unit, MEGABYTE // 4)
        print(
            f"{name:14} 250 kB {quarter:.2f}  1 MB {whole:.2f}  x{whole / quarter:.1f}  {unit!r}",
            flush=True,
        )


if __name__ == "__main__":
    main()
