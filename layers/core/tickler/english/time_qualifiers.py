"""Names such as "the 8pm", which find a job but mean only some of its times."""

from datetime import datetime
from itertools import islice

from tickler.domain.job import Job
from tickler.english.job_names import stems
from tickler.recurrence.formatting import WEEKDAY_NAMES, say_ordinal, say_time

_TIMES_COMPARED = 60
_HOURS_OF = {
    "morning": range(4, 12),
    "afternoon": range(12, 18),
    "evening": range(17, 24),
    "night": (*range(17, 24), *range(4)),
}


def includes(job: Job, name: str, due: datetime) -> bool:
    """Whether the name can mean this time of the job."""
    return _narrowing(job, name) <= _words_for(job, due)


def is_partial(job: Job, name: str) -> bool:
    """Whether the name leaves out some of the job's times."""
    return bool(_narrowing(job, name))


def _narrowing(job: Job, name: str) -> set[str]:
    """The words of the name that fit some of the job's times, if there are times that none fits."""
    said = set(stems(name)) - set(stems(job.prompt))
    if not said:
        return said
    times = islice(job.schedule.occurrences(job.created_at), _TIMES_COMPARED)
    fitting = [said & _words_for(job, due) for due in times]
    if not fitting:
        return set()
    shared = set.intersection(*fitting)
    return set() if all(each - shared for each in fitting) else set.union(*fitting) - shared


def _words_for(job: Job, due: datetime) -> set[str]:
    local = due.astimezone(job.schedule.zone)
    hour, weekday = local.hour % 12 or 12, WEEKDAY_NAMES[local.weekday()]
    spoken = [
        f"{weekday} {weekday[:3]} {local.hour}:{local:%M} {say_time(local.time())} {hour}",
        "weekday" if local.weekday() < 5 else "weekend",
        say_ordinal(local.day),
        *(part for part, hours in _HOURS_OF.items() if local.hour in hours),
    ]
    return set(stems(" ".join(spoken)))
