"""Names such as "the 8pm", which find a job but mean only some of its times."""

from datetime import datetime
from itertools import islice

from tickler.actions import topics, wording
from tickler.actions.context import ActionContext
from tickler.domain.job import Job
from tickler.recurrence.formatting import say_time
from tickler.refusal import NotUnderstood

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
    return bool(_narrowing(job, name))


def whole(ctx: ActionContext, jobs: list[Job], name: str) -> list[Job]:
    """The jobs, unless acting on them would touch times that the name leaves out."""
    for job in jobs:
        if is_partial(job, name):
            raise NotUnderstood(
                f"That is only part of {wording.name(job)}, {wording.schedule_words(ctx, job)}, "
                f'so nothing changed. Name it "{job.id}" to mean all of its times. To silence '
                f'just one, say its hours, as in "mute {job.id} from 7pm to 9pm".'
            )
    return jobs


def _narrowing(job: Job, name: str) -> set[str]:
    """The words of the name that fit some of the job's times, if there are times that none fits."""
    said = set(topics.words(name)) - set(topics.words(job.prompt))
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
    hour = local.hour % 12 or 12
    spoken = [
        f"{local:%A %a} {local.hour}:{local:%M} {say_time(local.time())} {hour}",
        "weekday" if local.weekday() < 5 else "weekend",
        *(f"{local.day}{ending}" for ending in ("st", "nd", "rd", "th")),
        *(part for part, hours in _HOURS_OF.items() if local.hour in hours),
    ]
    return set(topics.words(" ".join(spoken)))
