"""The lists of a person's jobs."""

from collections.abc import Iterator, Sequence

from tickler.domain.agenda import next_own_time
from tickler.domain.job import Job, Status
from tickler.domain.view import View, pending_run
from tickler.wording.contacts import parties
from tickler.wording.history import last_time
from tickler.wording.jobs import arrives, mute_period, name, schedule_words, zone_guess
from tickler.wording.rooms import for_whom
from tickler.wording.text import counted, lines, quoted, sentences, when


def job_list(view: View, jobs: Sequence[Job], *, muted_only: bool, damaged: int) -> str:
    damage = f"{counted(damaged, 'stored job')} could not be read." if damaged else None
    if not jobs:
        empty = 'Nothing is scheduled yet. Try "remind me in 20 minutes to stretch".'
        return sentences("Nothing is muted." if muted_only else empty, damage)
    closing = sentences(f"Times are {view.user.timezone}.", zone_guess(view), damage)
    return "\n\n".join([*(_entry(view, job) for job in jobs), closing])


def choices(view: View, jobs: Sequence[Job]) -> str:
    """A line for each job, with enough to tell them apart."""
    return lines([f"- {name(job)}, {schedule_words(view, job)} [{job.id}]" for job in jobs])


def deleted_list(view: View, jobs: Sequence[Job]) -> str:
    if not jobs:
        return "Nothing has been deleted in the last 90 days."
    opening = 'Deleted, latest first. For 90 days, "restore" and its name brings one back.'
    return f"{opening}\n{choices(view, jobs)}"


def learnings(job: Job) -> str:
    return f"Learnings of {name(job)}:\n{job.memory.learnings or 'None yet.'}"


def _entry(view: View, job: Job) -> str:
    flags = {"urgent": job.urgent, "until done": job.until_done, "watch": job.watch}
    flags["ends when done"] = job.ends_when_done
    facts = [
        schedule_words(view, job) if job.schedule.repeats or job.schedule.warnings else "once",
        *_what_is_coming(view, job),
        *(flag for flag, holds in flags.items() if holds),
        *parties(view.user, job),
        last_time(view, job),
    ]
    text = job.name if job.title or job.kind == "reminder" else job.listed_text
    return f"{quoted(text, 160)}{for_whom(job)} [{job.id}]\n{'; '.join(facts)}"


def _what_is_coming(view: View, job: Job) -> Iterator[str]:
    if job.status is Status.PAUSED:
        yield "paused"
        if not job.schedule.repeats:
            yield f"was due {schedule_words(view, job)}"
    elif upcoming := next_own_time(view, job):
        if job.next_run_at and any(job.next_run_at in skip for skip in job.skips):
            yield f"skipping {when(view, job.next_run_at)}"
        yield f"next {arrives(view, upcoming, names_zone=False)}"
    elif job.next_run_at:
        yield f"{when(view, job.next_run_at)}, but it will not arrive"
    if (run := pending_run(view, job)) and run.original is not None:
        kind = "snoozed until" if run.cause == "snooze" else "again"
        yield f"{kind} {when(view, run.due_at)}"
    if mute := job.mute_in_force(view.now):
        yield f"🔇 muted {mute_period(view, mute)}"
