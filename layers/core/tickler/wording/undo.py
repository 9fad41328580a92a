"""The receipt of an undo."""

from collections.abc import Collection, Sequence

from tickler.domain.job import Status
from tickler.domain.net_change import JobChange
from tickler.domain.view import View
from tickler.wording.jobs import changed_gap, dropped_today, name, outlook
from tickler.wording.text import lines, sentences, some, when

_SETTING_NAMES = {
    "timezone": "time zone",
    "quiet_hours": "quiet hours",
    "trip": "time zone",
    "planned_trip": "trip",
}
_UNSPOKEN_SETTINGS = {"zone_is_guess", "region"}


def undone(view: View, settings: Collection[str], jobs: Sequence[JobChange]) -> str:
    """`settings` holds the stored names of those that were put back."""
    spoken = {_SETTING_NAMES.get(each, each) for each in settings if each not in _UNSPOKEN_SETTINGS}
    back = f"Back as before: your {some(sorted(spoken) or ['settings'])}." if settings else None
    said = [_job_line(view, change) for change in jobs]
    # Every gap that a change of zone makes is announced, however many there are.
    listed = "\n".join(said) if "timezone" in settings else lines(said)
    return "\n".join(filter(None, [sentences("Undone.", back), listed]))


def _job_line(view: View, change: JobChange) -> str:
    before, job = change.before, change.after
    if job.status is Status.DELETED:
        return f"Removed {name(job)}."
    if before.status is Status.DELETED:
        return f"It is back: {outlook(view, job)}"
    moved = change.differs("schedule")
    came = job.last_run_at if moved and job.live and not before.live else None
    is_unmarked = job.done_occurrence < before.done_occurrence or len(job.extras) < len(
        before.extras
    )
    return sentences(
        outlook(view, job),
        "It is not marked done." if is_unmarked else None,
        f"It already came {when(view, came)}." if came else None,
        dropped_today(view, before, job) if moved else None,
        changed_gap(view, job, before.next_delivery()) if moved else None,
    )
