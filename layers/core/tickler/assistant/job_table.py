"""A chat's jobs as the model is shown them: one line of JSON for each."""

import json
from collections.abc import Sequence

from tickler.actions.context import ActionContext
from tickler.domain.agenda import next_own_time
from tickler.domain.job import Job, Status
from tickler.domain.occurrences import last_done
from tickler.domain.view import View, pending_run
from tickler.recurrence.formatting import say_duration
from tickler.wording.contacts import parties
from tickler.wording.history import last_time
from tickler.wording.jobs import mute_period, schedule_words
from tickler.wording.replies import done_when
from tickler.wording.rooms import by_whom
from tickler.wording.text import counted, sentences, when

_MOST_ROWS = 100
_ENDED_OF_A_KIND = 5
# The texts share this many characters, but none is cut below the second.
_ROOM_FOR_TEXTS = 8000
_SHORTEST_CUT = 100
_SKIPS_SHOWN = 3


def job_table(ctx: ActionContext) -> str:
    """The live jobs that may be seen from this chat, and the latest to have ended."""
    finished = [job for job in ctx.jobs(finished=True) if not job.live]
    finished.sort(key=lambda job: job.last_run_at or job.updated_at, reverse=True)
    deleted = ctx.deleted_jobs(recent=True)
    return rows(ctx, [*ctx.jobs(), *finished[:_ENDED_OF_A_KIND], *deleted[:_ENDED_OF_A_KIND]])


def rows(ctx: ActionContext, jobs: Sequence[Job]) -> str:
    shown = jobs[:_MOST_ROWS]
    longest = _longest_text([len(job.prompt) for job in shown])
    lines = [as_data(_row(ctx, job, longest)) for job in shown]
    if more := len(jobs) - len(shown):
        lines.append(f"{counted(more, 'more job')} did not fit.")
    if damaged := len(ctx.unit.unreadable):
        lines.append(f"{counted(damaged, 'stored record')} could not be read.")
    return "\n".join(["<jobs>", *(lines or ["There are none."]), "</jobs>"])


def as_data(value: object) -> str:
    """JSON on one line, in which no text can close the tag that it stands in."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.replace("<", r"\u003c")


def _longest_text(lengths: Sequence[int]) -> int:
    """Short texts leave their room to long ones, so that most can be edited without a look-up."""
    room, ordered = _ROOM_FOR_TEXTS, sorted(lengths)
    for index, length in enumerate(ordered):
        share = room // (len(ordered) - index)
        if length > share:
            return max(share, _SHORTEST_CUT)
        room -= length
    return _ROOM_FOR_TEXTS


def _row(ctx: ActionContext, job: Job, longest: int) -> dict[str, object]:
    row = {
        "id": job.id,
        "kind": "watch" if job.watch else job.kind,
        "title": job.title,
        "prompt": job.prompt[:longest],
        "prompt_is_cut": len(job.prompt) > longest,
        "schedule": schedule_words(ctx, job),
        "status": _status(ctx, job),
        **(_to_come(ctx, job) | _options(job) if job.live else {}),
        "history": last_time(ctx, job) if job.last_sequence else None,
        "last_done": _last_done(ctx, job),
        "with_contacts": list(parties(ctx.user, job)),
        "for": job.assignment and job.assignment.assignee_name,
        "for_speaker": job.is_assigned_to(ctx.user.owner),
        "someone_elses": job.owner != ctx.user.owner,
    }
    return {name: value for name, value in row.items() if value}


def _status(view: View, job: Job) -> str:
    if job.status in (Status.PAUSED, Status.DELETED):
        since = job.stops[-1].start if job.stops else None
        return sentences(job.status, when(view, since) if since else None)
    return "active" if job.live else "no more times"


def _to_come(view: View, job: Job) -> dict[str, object]:
    coming = next_own_time(view, job)
    held_until = coming.at if coming and coming.is_held else None
    again, mute = pending_run(view, job), job.mute_in_force(view.now)
    return {
        "next": when(view, coming.due) if coming else "none",
        "held_by_quiet_hours_until": held_until and when(view, held_until),
        "last_one_comes_again": again and when(view, again.due_at),
        "muted": mute and mute_period(view, mute),
        "skipping": [
            when(view, skip.start) if skip.is_one_time else mute_period(view, skip)
            for skip in job.skips_ahead(view.now)[:_SKIPS_SHOWN]
        ],
    }


def _options(job: Job) -> dict[str, object]:
    nag = job.until_done
    return {
        "urgent": job.urgent,
        "ends_when_done": job.ends_when_done,
        "until_done": nag and f"{counted(nag.repeats, 'repeat')}, {say_duration(nag.gap)} apart",
        "delivery_mode": job.delivery_mode if job.asked_in.shared else None,
    }


def _last_done(view: View, job: Job) -> str | None:
    """When it was last done, and for which time."""
    if (last := last_done(view, job)) is None:
        return None
    done, due = last
    return f"{done_when(view, done)}{by_whom(job, done)}, " + (
        f"of the one due {when(view, due)}" if due else "an extra"
    )
