"""The questions that actions ask about jobs."""

from collections.abc import Sequence

from tickler.domain import intents
from tickler.domain.intents import (
    Ask,
    Choice,
    Intent,
    JobRef,
    Named,
    about,
    subject,
    with_id,
)
from tickler.domain.job import Job
from tickler.domain.view import View
from tickler.english.job_names import part_named
from tickler.recurrence.reading import Reading
from tickler.wording.jobs import name, names, schedule_words
from tickler.wording.text import lines, quoted, when

_LONGEST_LABEL = 30


def which_job(
    view: View, intent: Intent, jobs: Sequence[Job], *, is_guess: bool, all_of: bool
) -> Ask:
    """`is_guess` says that no job fitted the name, and `all_of` that it was for several."""
    if all_of or len(jobs) == 1:
        meant = _described(view, jobs[0]) if len(jobs) == 1 else names(jobs)
        yes = Choice("Yes", tuple(about(intent, _chosen(view, intent, job)) for job in jobs))
        return Ask(f'Do you mean {meant}? Say "yes" or "no".', (yes,), is_doubt=is_guess)
    choices = tuple(
        Choice(
            f"{number}. {quoted(job.name, _LONGEST_LABEL)[1:-1]}",
            (about(intent, _chosen(view, intent, job)),),
            job_id=job.id,
        )
        for number, job in enumerate(jobs, start=1)
    )
    listed = lines([f"{number}. {_described(view, job)}" for number, job in enumerate(jobs, 1)])
    return Ask(f"Which one?\n{listed}", choices, is_doubt=is_guess)


def for_good(jobs: JobRef, called: str) -> Ask:
    """Follows the receipt of a mute that may have been meant to last."""
    ending = intents.DeleteJobs(jobs)
    return Ask(
        f'Is that for good? Say "yes" to delete {called}.',
        (
            Choice("For good", (ending,), "forever permanently always delete them"),
            Choice("For today", (), "only now"),
        ),
    )


def question_or_delivery(
    asked: Ask, answer: Sequence[Intent], job: Job, reply: Intent, said: str
) -> Ask:
    """For words that could answer the open question, or a reminder that has come since."""
    effect = "is done" if isinstance(reply, intents.MarkDone) else "should come again then"
    return Ask(
        f"Nothing changed yet. Which is {quoted(said, 30)} for?\n"
        f"1. My question before\n2. {name(job)} {effect}",
        (
            Choice("1. The question", tuple(answer), "your"),
            Choice("2. The reminder", (reply, asked), f"{job.name} snooze done"),
        ),
    )


def _chosen(view: View, intent: Intent, job: Job) -> JobRef:
    """The job, with any words that named only some of its times."""
    named = subject(intent)
    part = part_named(view, job, named.words) if isinstance(named, Named) else None
    return Named(f"{job.id} {part.words}") if part else with_id(job.id)


def _described(view: View, job: Job) -> str:
    if job.schedule.repeats:
        return f"{name(job)}, {schedule_words(view, job)}"
    return f"{name(job)}, {when(view, Reading(job.schedule).moment)}"
