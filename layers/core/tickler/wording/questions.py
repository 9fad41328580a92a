"""The questions that actions ask about jobs."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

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
from tickler.wording.text import hint, lines, quoted, when

UNCLEAR_REPORT = (
    "I was not sure what that was about, so nothing changed. "
    'Give its name and day, as in "took my pills yesterday".'
)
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


def about_delivery(job: Job) -> str:
    return (
        f"I did not understand that, so nothing changed. For {name(job)}, "
        'say "done" or "snooze 20m".'
    )


def which_time(
    view: View,
    times: Sequence[tuple[Job, datetime]],
    intent: intents.MarkDone | intents.MarkNotDone,
) -> Ask:
    state = "done" if isinstance(intent, intents.MarkDone) else "not done"
    choices, listed = [], []
    are_jobs = len({job.id for job, _ in times}) == len(times)
    for number, (job, at) in enumerate(sorted(times, key=lambda t: (t[1], t[0].created_at)), 1):
        due, text = when(view, at), quoted(job.name, _LONGEST_LABEL)[1:-1]
        chosen = replace(intent, jobs=with_id(job.id), due=at, count=None, several=None)
        if len(times) == 1:
            question = f'Is {name(job)}, due {due}, {state}? Say "yes" or "no".'
            return Ask(question, (Choice("Yes", (chosen,)),))
        label = f"{number}. {text if are_jobs else due}"
        choices.append(Choice(label, (chosen,), due, job.id))
        listed.append(f"{number}. {name(job)}, {due}")
    every = "both" if len(times) == 2 else "all"
    closing = hint(view, f'Say a number, or "{every}".')
    return Ask(
        "\n".join(filter(None, [f"Which one is {state}?", lines(listed), closing])), tuple(choices)
    )


def is_report_right(marked: Sequence[str], marks: Sequence[Intent]) -> Ask:
    listed = lines([f"- {line}" for line in marked])
    question = f'Shall I record this? Say "yes" or "no".\n{listed}'
    return Ask(question, (Choice("Yes", tuple(marks)),), is_doubt=True)


def replaces_next(view: View, job: JobRef, due: datetime) -> Ask:
    return Ask(
        f'Does it replace the one due {when(view, due)}? Say "yes" to skip that.',
        (
            Choice("Skip that", (intents.CountAsNext(job),), "does replaces instead"),
            Choice("Keep it", (), "extra send"),
        ),
    )


def question_or_delivery(
    asked: Ask, answer: Sequence[Intent], job: Job, reply: Intent, said: str
) -> Ask:
    """For words that could answer the open question, or a reminder that has come since."""
    effect = "is done" if isinstance(reply, intents.MarkDone) else "should come again then"
    return Ask(
        f"Nothing changed yet. Which is {quoted(said, 30)} for?\n"
        f"1. My question before\n2. {name(job)} {effect}\n3. Both",
        (
            Choice("1. The question", tuple(answer), "your"),
            Choice("2. The reminder", (reply, asked), f"{job.name} snooze done"),
            Choice("3. Both", (*answer, reply)),
        ),
    )


def _chosen(view: View, intent: Intent, job: Job) -> JobRef:
    """The job, with any words that named only some of its times."""
    named = subject(intent)
    part = part_named(view, job, named.words) if isinstance(named, Named) else None
    return Named(f"{job.id} {part.words}") if part else with_id(job.id)


def _described(view: View, job: Job) -> str:
    if job.schedule.has_steps:
        return name(job)
    if job.schedule.repeats:
        return f"{name(job)}, {schedule_words(view, job)}"
    return f"{name(job)}, {when(view, Reading(job.schedule).moment)}"
