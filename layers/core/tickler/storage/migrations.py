"""Bringing a record of an earlier format up to date, each time that it is read.

Nothing is rewritten in bulk: a record is stored in the present format when it next changes.
"""

import json
from collections.abc import Callable
from typing import Any

from tickler.storage.table import FORMAT, Item

Fields = dict[str, Any]

# By the format that it starts from, and the kind of record. Each changes the fields in place.
MIGRATIONS: dict[tuple[int, str], Callable[[Fields], None]] = {}


def current_body(item: Item) -> str:
    """The item's JSON in the present format. Raises ValueError if it is damaged or too new."""
    if item.format > FORMAT:
        raise ValueError("it is from a newer version")
    formats = range(item.format, FORMAT)
    steps = [step for number in formats if (step := MIGRATIONS.get((number, item.key.kind)))]
    if not steps:
        return item.body
    fields = json.loads(item.body)
    try:
        for step in steps:
            step(fields)
    except (AttributeError, LookupError, TypeError) as error:
        raise ValueError("it is damaged") from error
    return json.dumps(fields)
