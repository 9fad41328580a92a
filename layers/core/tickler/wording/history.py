"""What became of a job's times, and why one did not arrive."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import islice

from tickler.domain.job import Job, Status, Stop
from tickler.domain.occurrences import done_of, extra_times, occurrences
from tickler.domain.reason import Reason
from tickler.domain.run import Outcome, Run
from tickler.domain.spans import INSTANT
from tickler.domain.view import View, latest_endings
from tickler.wording.jobs import name, next_time, outlook
from tickler.wording.reasons import run_reason, say_reason
from tickler.wording.replies import done_when
from tickler.wording.text import counted, sentences, when

_HISTORY_LENGTH = 10
_RUNS_TO_A_LINE = 5
_JOBS_EXPLAINED = 3
_LATELY = timedelta(days=2)
_OUTCOME_WORDS = {
    Outcome.PENDING: "on its way",
    Outcome.SENT: "sent",
    Outcome.DELIVERED: "delivered",
    Outcome.UNCONFIRMED: "may not have arrived",
    Outcome.SILENT: "nothing to report",
    Outcome.FAILED: "failed",
}
_CAUSE_WORDS = {"snooze": "snooze", "repeat": "repeat", "trigger": "run now", "preview": "preview"}


def history(view: View, job: Job) -> str:
    """The job's outlook, then its latest runs, pauses and deletions, newest first.

    Repeats are counted on their first message's line, unless one failed or was answered. A
    watch's checks that found no change are one line for each stretch.
    """
    runs = latest_runs(view, job, _HISTORY_LENGTH * (_RUNS_TO_A_LINE if job.until_done else 1))
    past = [run for run in runs if run.due_at <= view.now]
    repeats = Counter(run.original for run in past if run.cause == "repeat" and run.outcome.arrived)
    shown = [
        run for run in past if run.cause != "repeat" or done_of(job, run) or run.outcome.went_wrong
    ]
    since = shown[_HISTORY_LENGTH].due_at if len(shown) > _HISTORY_LENGTH else job.created_at
    stops = (stop for stop in reversed(job.stops) if stop.end is None or stop.end > since)
    events = [(stop.end or view.now, stop_line(view, stop)) for stop in stops]
    # For someone who never says "done", silence is no news.
    record = occurrences(view, job, since) if job.done_occurrence else []
    unconfirmed = {each.own_run.id for each in record if each.is_unconfirmed}
    for run in shown[:_HISTORY_LENGTH]:
        count = repeats[run.sequence]
        again = f"; repeated {counted(count, 'time')}" if count else ""
        silence = "; not confirmed" if run.id in unconfirmed else ""
        events.append((run.due_at, history_line(view, job, run) + again + silence))
    events += [
        (e.at, f"{done_when(view, e)}: done as an extra")
        for e in extra_times(view, job)
        if e.at > since
    ]
    events.sort(key=lambda event: event[0], reverse=True)
    listed = [f"- {line}" for _, line in events]
    return "\n".join([outlook(view, job), *listed, *([] if shown else ["It has not run yet."])])


def explanation(view: View, jobs: Sequence[Job]) -> str:
    """The answer to "why didn't I get it?": the latest few that did not arrive, or that did."""
    if not jobs:
        return "There are no jobs, so nothing was due."

    def amiss(job: Job) -> bool:
        run = _last_run(view, job)
        changed = _recent_stops(view, job) or _moved_since_run(job)
        return bool(changed) or (run is not None and not run.outcome.arrived)

    def last_event(job: Job) -> datetime:
        run = _last_run(view, job)
        return max(run.due_at, job.updated_at) if run else job.updated_at

    endings = {job.id for job in latest_endings(view, jobs)}
    candidates = (job for job in jobs if job.live or job.id in endings)
    latest_first = sorted(candidates, key=last_event, reverse=True)
    suspects = [job for job in latest_first if amiss(job) and view.now - last_event(job) < _LATELY]
    have_run = [job for job in latest_first if _last_run(view, job)]
    shown = (suspects or have_run or latest_first)[:_JOBS_EXPLAINED]
    return "\n".join(_explanation(view, job) for job in shown)


def run_line(view: View, job: Job, run: Run) -> str:
    if run.missed and (line := _partly_silenced(view, job, run)):
        return line
    cause = f" ({_CAUSE_WORDS[run.cause]})" if run.cause in _CAUSE_WORDS else ""
    # A silent watch's reason is the model's own, and may speak of private things.
    hidden = run.outcome is Outcome.SILENT and view.in_room
    outcome = _brief_outcome(run) if hidden else _outcome_and_reason(view, run)
    was_done = done_of(job, run) if not run.outcome.skipped or run.done else None
    done = f"; done {done_when(view, was_done)}" if was_done else ""
    return f"{when(view, run.due_at)}{cause}: {outcome}{done}"


def stop_line(view: View, stop: Stop) -> str:
    """Such as "paused from today at 8:00am until today at 10:00am"."""
    start = f"{'from' if stop.end else 'since'} {when(view, stop.start)}" if stop.start else None
    return sentences(stop.status, start, f"until {when(view, stop.end)}" if stop.end else None)


def last_time(view: View, job: Job) -> str:
    """The job's latest run, in a few words."""
    run = _last_run(view, job)
    if run is None:
        return "not run yet"
    outcome = _outcome_and_reason(view, run) if run.outcome.went_wrong else _brief_outcome(run)
    done = ", done" if job.done_occurrence >= run.occurrence else ""
    if run.outcome.skipped and done_of(job, run):
        outcome, done = "done early", ""
    return f"last run {when(view, run.due_at)} ({outcome}{done})"


def deletion(view: View, job: Job) -> str:
    deleted = when(view, job.stops[-1].start or job.updated_at)
    return f'{name(job)} was deleted {deleted}. To bring it back, say "restore {job.id}".'


def latest_runs(view: View, job: Job, limit: int) -> list[Run]:
    """Newest first, with only the last of each stretch of checks."""
    runs = view.runs(job, limit)
    if not any(run.checks > 1 for run in runs):
        return runs
    found, sequence = [], runs[0].sequence
    for _ in range(limit):
        run = view.run(job, sequence)
        found += [run] if run else []
        sequence -= max(1, run.checks) if run else 1
        if sequence < 1:
            break
    return found


def history_line(view: View, job: Job, last: Run) -> str:
    """Of a run, or of the stretch of checks that it ends."""
    if last.checks <= 1:
        return run_line(view, job, last)
    first = view.run(job, last.sequence - last.checks + 1)
    start = f"{when(view, first.due_at)} to" if first else "until"
    found = "no change" if last.outcome is Outcome.SILENT else _outcome_and_reason(view, last)
    return f"{start} {when(view, last.due_at)}: {counted(last.checks, 'check')}, {found}"


def _explanation(view: View, job: Job) -> str:
    if job.status is Status.DELETED:
        return deletion(view, job)
    run = _last_run(view, job)
    return sentences(
        f"{name(job)}, due {run_line(view, job, run)}." if run else f"{name(job)} has not run yet.",
        *(
            f"It {'was' if stop.end else 'is'} {stop_line(view, stop)}."
            for stop in _recent_stops(view, job)
        ),
        f"Its time was changed {when(view, moved)}." if (moved := _moved_since_run(job)) else None,
        next_time(view, [job]),
    )


def _moved_since_run(job: Job) -> datetime | None:
    moved = job.rescheduled_at
    return moved if moved and moved >= (job.last_run_at or moved) else None


def _recent_stops(view: View, job: Job) -> list[Stop]:
    """The pauses and deletions that ended lately, or have had no run since."""
    since = min(job.last_run_at or job.created_at, view.now - _LATELY)
    return [stop for stop in job.stops if stop.end is None or stop.end > since]


def _partly_silenced(view: View, job: Job, run: Run) -> str | None:
    """The line of an outage, less the times that the person had asked not to hear of."""
    if not any(span.end > run.due_at for span in job.mutes + job.skips):
        return None
    times = list(islice(job.due_times(run.due_at - INSTANT), run.missed))
    wanted = [due for due in times if not job.silence_at(due)]
    if len(wanted) == len(times) or times[0] != run.due_at:
        return None
    if not wanted:
        return f"{when(view, run.due_at)}: skipped because you had muted or skipped it"
    missed = say_reason(Reason(code="not_running"), view.user.zone, len(wanted))
    return f"{when(view, wanted[0])}: skipped because {missed}"


def _outcome_and_reason(view: View, run: Run) -> str:
    words, reason = _brief_outcome(run), run_reason(run, view.user.zone)
    if reason is None:
        return words
    return f"{words} because {reason}" if run.outcome.skipped else f"{words}: {reason}"


def _brief_outcome(run: Run) -> str:
    if run.held and run.outcome is Outcome.PENDING:
        return "held for your quiet hours"
    return _OUTCOME_WORDS.get(run.outcome, "skipped")


def _last_run(view: View, job: Job) -> Run | None:
    """Its latest due time, which may be one that an outage missed."""
    latest = view.run(job, job.latest_run)
    return latest if latest and latest.original is None else view.run(job, job.latest_occurrence)
