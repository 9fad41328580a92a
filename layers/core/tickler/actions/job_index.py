"""Reading a person's current jobs without reading all that they have finished."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from tickler.domain.job import Job, Status
from tickler.domain.occurrences import is_unanswered
from tickler.domain.user import JobIndex
from tickler.domain.view import View, latest_endings
from tickler.storage.store import UnitOfWork, Unreadable

# With up to this many ended jobs, one query for everything is cheaper than a read for each job.
_FEW_ENDED = 20
_MOST_UNANSWERED = 50
# A watch that ended itself starts again if word comes that its last message was lost.
_MAY_RESTART_FOR = timedelta(days=7)


def read(unit: UnitOfWork, owner: str, job_ids: Iterable[str]) -> list[Job]:
    """Those that are still stored. A damaged one is noted, as `find` notes it."""
    jobs = []
    for job_id in job_ids:
        try:
            jobs.append(unit.get(Job, owner, job_id))
        except Unreadable as damage:
            unit.unreadable.add(damage.key)
    return [job for job in jobs if job]


def updated(view: View, unit: UnitOfWork, jobs: Sequence[Job]) -> JobIndex | None:
    """The person's index, given their current jobs and any that have just changed."""
    user, index = view.user, view.user.job_index
    undoable = user.last_change.jobs if user.last_change else ()
    current = {
        job.id
        for job in jobs
        if job.live or (job.owner, job.id) in undoable or _may_restart(view, job)
    }
    ended = [job for job in jobs if job.id not in current]
    if index is None and len(ended) <= _FEW_ENDED:
        return None
    recent = set(index.ended if index else ()) - current
    known = {job.id for job in jobs}
    opened = sorted(
        (j for j in ended if is_unanswered(j, view.now)), key=lambda j: j.last_run_at or view.now
    )
    unanswered = [each for each in (index.unanswered if index else ()) if each not in known]
    unanswered += [job.id for job in opened]
    if ended:
        ended += read(unit, user.owner, recent - {job.id for job in ended})
        recent = {job.id for job in latest_endings(view, ended)}
    damaged = {
        key.sort.partition("#")[2]
        for key in unit.unreadable
        if (key.partition, key.kind) == (user.owner, Job.KIND)
    }
    return JobIndex(
        current=tuple(sorted(current | damaged)),
        ended=tuple(sorted(recent)),
        unanswered=tuple(unanswered[-_MOST_UNANSWERED:]),
    )


def _may_restart(view: View, job: Job) -> bool:
    lately = view.now - (job.last_run_at or job.updated_at) < _MAY_RESTART_FOR
    return job.watch and job.status is Status.COMPLETED and lately
