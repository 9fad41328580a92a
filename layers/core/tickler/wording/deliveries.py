"""The lines that Tickler adds to a delivery, and its notices when one could not be made."""

from collections.abc import Sequence
from datetime import datetime

from tickler.domain.contact import Contact
from tickler.domain.content import Button
from tickler.domain.job import ON_TIME, Job
from tickler.domain.job_text import MAX_PROMPT_LENGTH
from tickler.domain.run import Outcome, Run
from tickler.domain.user import User
from tickler.recurrence.formatting import say_moment, say_time
from tickler.wording.courses import standing, text_at
from tickler.wording.jobs import name
from tickler.wording.reasons import run_reason
from tickler.wording.text import counted, quoted, sentences

POSSIBLE_REPEAT = "Possible repeat: you may have had this already."
REPEAT_WARNING = "Possible repeat: you may have had the next part already."
WATCH_ENDED = "This watch has now ended."


def footer(user: User, job: Job, run: Run, now: datetime) -> str:
    place = standing(job.schedule, run.occurrence_at, run.course_day, user, now)
    return sentences(
        place if job.kind == "reminder" and not run.by_hand else None,
        _not_new(user, job, run, now),
        _until_done_line(job, run, now),
    )


def says(setter: Contact, text: str) -> str:
    return f"{setter.name} says: {quoted(text, len(text))}"


def recently_done(user: User, run: Run, now: datetime) -> str | None:
    if (done := run.recently_done) is None:
        return None
    said = say_moment(done.at, user.zone, now)
    return (
        f"Note: you recorded this as done {said if done.is_timed else said.rpartition(' at ')[0]}."
    )


def missed(count: int) -> str:
    return f"I missed {counted(count, 'earlier time')} while I was not running."


def lateness(user: User, run: Run, now: datetime) -> str | None:
    is_late = now - run.due_at > ON_TIME
    return f"This was due {say_moment(run.due_at, user.zone, now)}." if is_late else None


def buttons(job: Job) -> tuple[Button, ...]:
    return (
        Button(label="Done", command=f"done {job.id}"),
        Button(label="Snooze", command=f"snooze {job.id}"),
        Button(label="Mute today", command=f"mute {job.id} for today"),
    )


def failure_notice(user: User, job: Job, run: Run) -> str:
    text = (
        quoted(text_at(job, run.occurrence_at, run.course_day), MAX_PROMPT_LENGTH * 2)
        if job.kind == "reminder"
        else name(job)
    )
    which = {"repeat": "a repeat of", "snooze": "the snooze of"}.get(run.cause)
    what = sentences(which, f"{text}, due {_dated(user, run)}")
    if run.outcome is Outcome.UNCONFIRMED:
        opening = f"Possible repeat: I could not confirm that you got {what}."
    else:
        verb = "run" if run.stage == "generate" else "deliver"
        # A provider's own account may end with a full stop.
        reason = (run_reason(run, user.zone) or "it failed").rstrip(".")
        opening = f"I could not {verb} {what}: {reason}."
    goes_on = "It stays scheduled. If it fails again straight after, I will not say so again."
    return sentences(opening, goes_on if job.next_run_at and not run.by_hand else None)


def later_losses(user: User, lost: Sequence[Run], *, maybe_more: bool) -> str:
    """`lost` is newest first."""
    if not lost:
        return ""
    count = sentences("At least" if maybe_more else None, counted(len(lost), "later time"))
    return f"{count} failed too, up to the one due {_dated(user, lost[0])}."


def delayed_answer(
    user: User, written_at: datetime, now: datetime, *, overtaken: bool
) -> str | None:
    # Its "today" and "tomorrow" are those of when it was written.
    same_day = written_at.astimezone(user.zone).date() == now.astimezone(user.zone).date()
    if same_day and now - written_at <= ON_TIME and not overtaken:
        return None
    return sentences(
        f"This answer was delayed: I wrote it {say_moment(written_at, user.zone, now)}.",
        "It is older than my last one, which stands." if overtaken else None,
    )


def budget_notice(job: Job, reason: str) -> str:
    return (
        f"I skipped {name(job)}, because {reason}. Other tasks will be skipped too "
        "until the limit resets at midnight UTC. Reminders and commands still work."
    )


def _dated(user: User, run: Run) -> str:
    """A notice may be read days later, so the date is spelled out."""
    due = run.due_at.astimezone(user.zone)
    return f"{due:%a} {due.day} {due:%b} at {say_time(due.time())}"


def _not_new(user: User, job: Job, run: Run, now: datetime) -> str | None:
    """What keeps a message that comes again from being taken for the next dose."""
    if run.cause == "repeat":
        return "This is a repeat, not a new reminder."
    if run.cause == "schedule" and run.occurrence_at < run.due_at:
        return f"This was first due {say_moment(run.occurrence_at, user.zone, now)}."
    if run.cause == "snooze" and (job.latest_occurrence or 0) > run.occurrence:
        snoozed = say_moment(run.opened_at, user.zone, now)
        return f"This is not a new one. It is the one that you snoozed {snoozed}."
    return None


def _until_done_line(job: Job, run: Run, now: datetime) -> str | None:
    goes_on = job.ends_when_done or job.schedule.after_done
    if run.by_hand:
        return None
    if not (job.until_done or goes_on):
        is_heard_of = any(rule.agreed_at for rule in job.alerts)
        return 'Reply "done" when it is done.' if is_heard_of else None
    if goes_on or job.next_repeat(run, now):
        return 'Reply "done" when it is done.'
    return 'I have not heard "done". This is the last reminder for it; I am giving up.'
