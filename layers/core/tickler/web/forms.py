"""What each form of the page asks for, as one of the actions that chat uses."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from werkzeug.exceptions import BadRequest

from tickler.actions import jobs, quiet, undo, wording
from tickler.actions.context import ActionContext, Receipt
from tickler.actions.phrases import read_schedule
from tickler.domain.job import Job
from tickler.refusal import Refusal

Form = Mapping[str, str]

_TIMES_PREVIEWED = 5


def act(ctx: ActionContext, form: Form) -> Receipt:
    if form["do"] == "undo":
        return _undo(ctx, form["change"])
    job = ctx.job(form["job"])
    match form["do"]:
        case "pause":
            return jobs.pause(ctx, [job])
        case "resume":
            return jobs.resume(ctx, [job])
        case "mute":
            return quiet.mute(ctx, [job], form["until"].strip() or quiet.FOR_TODAY)
        case "unmute":
            return quiet.unmute(ctx, [job])
        case "skip":
            return quiet.skip_next(ctx, [job])
        case "run":
            return jobs.trigger(ctx, job)
        case "delete":
            return jobs.delete(ctx, [job])
        case "forget":
            return jobs.clear_learnings(ctx, job)
        case "save":
            return EditForm.sent(form).apply(ctx, job)
    raise BadRequest


@dataclass(frozen=True)
class EditForm:
    """The edit form. Only a field that was changed is applied, so it undoes nothing done since."""

    prompt: str
    schedule: str
    first_prompt: str
    first_schedule: str

    @classmethod
    def of(cls, ctx: ActionContext, job: Job) -> "EditForm":
        schedule = wording.schedule_words(ctx, job)
        return cls(job.prompt, schedule, job.prompt, schedule)

    @classmethod
    def sent(cls, form: Form) -> "EditForm":
        names = "prompt", "schedule", "first_prompt", "first_schedule"
        # Browsers send every line break as CRLF.
        return cls(*(form[name].replace("\r\n", "\n").strip() for name in names))

    def apply(self, ctx: ActionContext, job: Job) -> Receipt:
        prompt = self.prompt if self.prompt != self.first_prompt else None
        rescheduled = self.schedule != self.first_schedule
        reading = read_schedule(ctx, self.schedule) if rescheduled else None
        if prompt is None and reading is None:
            return Receipt(f"Nothing was changed: {wording.summary(ctx, job)}", [job])
        return jobs.update(ctx, job, prompt=prompt, reading=reading)

    def notes(self, ctx: ActionContext) -> list[str]:
        """How a new schedule was read, where it could have meant something else."""
        rescheduled = self.schedule != self.first_schedule
        return list(read_schedule(ctx, self.schedule).notes) if rescheduled else []


def next_times(ctx: ActionContext, job: Job) -> list[str]:
    def line(due: datetime) -> str:
        silenced = job.silenced_at(due) or any(due in skip for skip in job.skips)
        return wording.sentences(wording.when(ctx, due), "(will not be sent)" if silenced else None)

    return [line(due) for due in islice(job.due_times(ctx.now), _TIMES_PREVIEWED)]


def _undo(ctx: ActionContext, change: str) -> Receipt:
    latest = ctx.user.last_change
    if latest is None or latest.id != change:
        raise Refusal("Something else has changed since, so that cannot be undone.")
    return undo.undo(ctx)
