"""Bringing a record of an earlier format up to date, each time that it is read.

Nothing is rewritten in bulk: a record is stored in the present format when it next changes.
"""

import json
from collections.abc import Callable
from typing import Any

from tickler.storage.table import FORMAT, Item

Fields = dict[str, Any]


def _record_stops(job: Fields) -> None:
    """Format 1 showed a pause or a deletion only in the status and in what undo would restore."""
    status, changed_at = job.get("status"), job["updated_at"]
    previous = job.get("before", {}).get("status")
    stops = [_stop("paused", "active", None, changed_at)] if previous == "paused" else []
    if status in ("paused", "deleted"):
        start = changed_at if previous or status == "deleted" else None
        stops.append(_stop(status, previous or "active", start, None))
    job["stops"] = stops


def _stop(status: str, previous: str, start: str | None, end: str | None) -> Fields:
    return {"status": status, "previous_status": previous, "start": start, "end": end}


def _mark_repeat_warnings(message: Fields) -> None:
    """Format 1 knew a warning by its text."""
    for part in (message.get("parcel") or {}).get("parts", ()):
        if part["text"] == "Possible repeat: you may have had the next part already.":
            part["warns_of_repeat"] = True


# By the format that it starts from, and the kind of record. Each changes the fields in place.
MIGRATIONS: dict[tuple[int, str], Callable[[Fields], None]] = {
    (1, "job"): _record_stops,
    (1, "out"): _mark_repeat_warnings,
}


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
