"""Whether this code still reads every field that an export holds."""

import json

from tickler.storage.records import KINDS
from tickler.storage.store import decode

COUNTERS = {"spend", "tick", "pace"}


def lost_fields(world, export):
    """Each value in the export that the world's table now reads otherwise, or not at all."""
    items = {tuple(item.key): item for item in world.host.app.store.table.scan()}
    _header, *lines, _count = map(json.loads, export.read_text().splitlines())
    lost = []
    for line in lines:
        item = items[line["partition"], line["sort"]]
        if item.key.kind in COUNTERS:
            current, stored = dict(item.counts), line.get("counts", {})
        else:
            record = decode(KINDS[item.key.kind], item)
            current = record.model_dump(mode="json", by_alias=True)
            stored = json.loads(line["body"])
        lost += _differences(current, stored, f"{line['partition']} {line['sort']} ")
    return lost


def _differences(current, stored, path):
    """Fields may have been added since, but none lost or changed."""
    if isinstance(stored, dict) and isinstance(current, dict):
        for name, value in stored.items():
            if name in current:
                yield from _differences(current[name], value, f"{path}.{name}")
            else:
                yield f"{path}.{name} is gone"
    elif isinstance(stored, list) and isinstance(current, list) and len(stored) == len(current):
        for index, pair in enumerate(zip(current, stored, strict=True)):
            yield from _differences(*pair, f"{path}[{index}]")
    elif current != stored:
        yield f"{path} was {stored!r} and is {current!r}"
