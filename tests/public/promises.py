"""The list of what releases made public, and what counts as breaking it.

`python -m tests.public.promises` adds what this code makes public to the list, at a release.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from tests.public.surface import SECTIONS
from tests.world.fixtures import world_on
from tests.world.hosts import Laptop

LIST = Path(__file__).with_name("released.yaml")
HEADING = """\
# What has been released. Nothing here may go or become stricter.
# Written by `python -m tests.public.promises`.
"""
# For each term that limits its user, whether the new value is stricter than the old.
_LIMITS = {
    "required": lambda old, new: new and not old,
    "choices": lambda old, new: not set(old) <= set(new),
    "least": lambda old, new: new > old,
    "most": lambda old, new: new < old,
    "pattern": lambda old, new: new != old,
}


def released():
    return yaml.load(
        LIST.read_text(encoding="utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    )


def broken(promised, current):
    """A line for each name that has gone or become stricter."""
    found = []
    for name, terms in promised.items():
        if name not in current:
            found.append(f"{name} is gone")
        elif not _kept(terms, current[name]):
            found.append(f"{name} was {terms} and is {current[name]}")
    for name, terms in current.items():
        if terms.get("required") and name not in promised and name.rpartition(" ")[0] in promised:
            found.append(f"{name} is new and required")
    return found


def _kept(old, new):
    for term, is_stricter in _LIMITS.items():
        if term in new and (term not in old or is_stricter(old[term], new[term])):
            return False
    others = old.keys() - _LIMITS.keys() - {"types"}
    has_types = set(old.get("types", ())) <= set(new.get("types", ()))
    return has_types and all(old[term] == new.get(term) for term in others)


def _extend_list():
    promised, lines = released() if LIST.exists() else {}, [HEADING]
    for title, section in SECTIONS.items():
        with TemporaryDirectory() as folder, world_on(Laptop(Path(folder))) as world:
            current = section(world)
        if breaks := broken(promised.get(title, {}), current):
            sys.exit("\n".join(breaks))
        lines.append(f"\n{title}:\n")
        for name, terms in current.items():
            entry = yaml.safe_dump({name: terms}, default_flow_style=True, width=1000)
            lines.append(f"  {entry.strip()[1:-1]}\n")
    LIST.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    _extend_list()
