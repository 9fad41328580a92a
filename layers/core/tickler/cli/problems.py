"""What the stored data shows to be wrong, as both `status` and `doctor` report it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, timedelta
from typing import NamedTuple

from tickler.app import App
from tickler.cli.opening import missing_database
from tickler.cli.output import iso
from tickler.domain.channel_state import ChannelState
from tickler.domain.lane import Lane
from tickler.domain.outgoing import Outgoing
from tickler.engine.heartbeat import last_beat
from tickler.storage.records import is_damaged
from tickler.storage.sqlite import SqliteTable
from tickler.storage.table import SHARDS, SYSTEM, Due
from tickler.wording.reasons import say_reason

_OVERDUE_AFTER = timedelta(minutes=1)
_STOPPED_AFTER = timedelta(minutes=5)
_RECORDS_NAMED = 5


class Problem(NamedTuple):
    check: str
    detail: str
    """What is wrong, and how to mend it."""
    until_started: bool = False
    """Starting Tickler mends it. `doctor` is run before that, and so does not fail on it."""


def find_problems(app: App) -> list[Problem]:
    """Raises StorageError if the table cannot be read, or its file is corrupt."""
    return [problem for check in _CHECKS for problem in check(app)]


def overdue(app: App) -> list[Due]:
    table, cutoff = app.store.table, app.clock.now() - _OVERDUE_AFTER
    return [due for lane in Lane for s in range(SHARDS) for due in table.due(lane, s, cutoff)]


def _file(app: App) -> Iterator[Problem]:
    if isinstance(table := app.store.table, SqliteTable):
        table.file.check_intact()
        if missing := missing_database(app):
            yield Problem("table", f"{missing} `tickler serve` makes it.", until_started=True)
        if reason := table.file.why_unwritable():
            yield Problem("table", f"{reason} Nothing can be set or sent until it can be written.")


def _damaged_records(app: App) -> Iterator[Problem]:
    if keys := sorted(item.key for item in app.store.table.scan() if is_damaged(item)):
        named = ", ".join(f"{key.sort} of {key.partition}" for key in keys[:_RECORDS_NAMED])
        more = f" and {len(keys) - _RECORDS_NAMED:,} more" if keys[_RECORDS_NAMED:] else ""
        yield Problem(
            "records",
            f"{len(keys):,} damaged, or from a newer Tickler: {named}{more}. Whatever needs them "
            "is not sent. Export to a new file, correct their lines, and restore from it.",
        )


def _backlog(app: App) -> Iterator[Problem]:
    if late := overdue(app):
        oldest = iso(min(due.at for due in late), UTC)
        backlog, ticked = f"{len(late):,} overdue, the oldest since {oldest}.", last_beat(app.store)
        if ticked and app.clock.now() - ticked < _STOPPED_AFTER:
            yield Problem(
                "backlog", f"{backlog} Tickler is running, so look for errors in its log."
            )
        else:
            yield Problem("backlog", f"{backlog} Tickler is not running.", until_started=True)


def _channels(app: App) -> Iterator[Problem]:
    for state in app.store.begin().find(ChannelState, SYSTEM):
        if state.down_since and state.reason:
            down = f"Down since {iso(state.down_since, UTC)}: {say_reason(state.reason, UTC)}."
            yield Problem(state.id, f"{down} Its messages wait until it works again.")
        elif state.setup_fault:
            yield Problem(state.id, f"Its last send failed: {state.setup_fault}.")


def _waiting_messages(app: App) -> Iterator[Problem]:
    """Those that wait for a retry or their turn. They have a time to come, so are not overdue."""
    cutoff, late = app.clock.now() - _OVERDUE_AFTER, defaultdict(list)
    for message in app.store.scan(Outgoing):
        # A phone that is off is no trouble of the channel's.
        since = message.first_try_at if message.next_run_at and not message.losses else None
        if since and since < cutoff:
            late[message.target.channel].append(since)
    for channel, times in sorted(late.items()):
        oldest = iso(min(times), UTC)
        yield Problem(
            "backlog", f"{len(times):,} waiting to go by {channel}, the oldest since {oldest}."
        )


_CHECKS: tuple[Callable[[App], Iterator[Problem]], ...] = (
    _file,
    _damaged_records,
    _backlog,
    _channels,
    _waiting_messages,
)
