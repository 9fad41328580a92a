"""A watch between the model's runs: code repeats its reads, and wakes it when one differs."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from tickler.assistant.sources import ReadingTools, ReadScope
from tickler.assistant.sources.digests import PartNotFound, digest, digest_of_text
from tickler.assistant.sources.read_log import Read
from tickler.domain.job import Job
from tickler.domain.run import Memory
from tickler.domain.user import User
from tickler.domain.watch import Baseline, KeptRead, Part
from tickler.integrations.errors import NotModified

_DAY = timedelta(days=1)
# Over a cap, the daily run is put off, though not for so long that a date could pass unseen.
_LONGEST_SLEEP = 2 * _DAY
# A check that has left the model less than this wakes it instead of going on.
_TIME_FOR_THE_MODEL = timedelta(minutes=2.5)
# The baseline is part of the job, which is written at every due time.
_MAX_READS = 20
_MAX_ARGUMENT_CHARACTERS = 8000


@dataclass(frozen=True)
class Changed:
    call: KeptRead | None = None
    """The read that differed. None if the model is woken for another reason."""


def setup_of(user: User, job: Job, memory: Memory) -> str:
    """A digest of all that the model is told besides the time, and of when the job was edited."""
    told = user.model_dump_json(include={"name", "timezone", "place", "units", "notes"})
    accounts = [(each.kind, each.secret) for each in user.connections]
    settings = job.model_dump_json(include=Job.EDITABLE - {"memory"} | {"updated_at"})
    return digest(told, accounts, settings, memory.learnings, memory.last_message)


def may_sleep(
    baseline: Baseline, user: User, job: Job, now: datetime, is_over_cap: Callable[[], bool]
) -> bool:
    """Whether only a change in its reads would wake the model now."""
    is_asked_for = baseline.wake_at is not None and now >= baseline.wake_at
    if is_asked_for or baseline.setup != setup_of(user, job, job.memory):
        return False
    age = now - baseline.taken_at
    # Midnight changes what "today" and "3 days off" mean.
    is_todays = _is_same_day(baseline, now, user) and age < _DAY
    return is_todays or (age < _LONGEST_SLEEP and is_over_cap())


def check(
    baseline: Baseline,
    user: User,
    scope: ReadScope,
    reading: ReadingTools,
    still_wanted: Callable[[], None],
) -> Baseline | Changed:
    """Repeat the reads. If none differs, the baseline with the versions that servers now give."""
    is_todays = _is_same_day(baseline, scope.now, user)
    reads = []
    for kept in baseline.reads:
        still_wanted()
        if scope.time_left() < _TIME_FOR_THE_MODEL:
            return Changed()
        try:
            # The same calendar shows other events on another day.
            read = reading.repeat(kept.tool, kept.arguments, kept.versions if is_todays else ())
        except NotModified:
            reads.append(kept)
            continue
        try:
            again = _kept(read, kept.parts) if read else None
        except PartNotFound:
            again = None
        if again is None or again.digest != kept.digest:
            return Changed(kept)
        reads.append(again)
    return baseline.model_copy(update={"reads": tuple(reads)})


def kept_reads(
    reading: ReadingTools, parts: Mapping[Read, Sequence[Part]]
) -> tuple[KeptRead, ...] | None:
    """The model's reads, for code to repeat. None if it cannot repeat them all."""
    if not reading.can_be_repeated:
        return None
    distinct = tuple(_distinct(reading.reads, parts))
    size = len(json.dumps([each.arguments for each in distinct]))
    return distinct if len(distinct) <= _MAX_READS and size <= _MAX_ARGUMENT_CHARACTERS else None


def _distinct(reads: Sequence[Read], parts: Mapping[Read, Sequence[Part]]) -> Iterator[KeptRead]:
    """The parts of a long page are one read, as each is compared by the whole page."""
    seen = set()
    for read in reads:
        kept = _kept(read, parts.get(read, ()))
        identity = (read.subject if read.tool == "fetch_page" else read.call, kept.digest)
        if identity not in seen:
            seen.add(identity)
            yield kept


def _kept(read: Read, parts: Sequence[Part]) -> KeptRead:
    return KeptRead(
        tool=read.tool,
        arguments=dict(read.arguments),
        digest=digest(digest_of_text(read.text, parts), *map(str, read.unread)),
        parts=tuple(parts),
        versions=() if read.unread else read.versions,
    )


def _is_same_day(baseline: Baseline, now: datetime, user: User) -> bool:
    return baseline.taken_at.astimezone(user.zone).date() == now.astimezone(user.zone).date()
