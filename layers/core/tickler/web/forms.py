"""What each form of the page asks for, as one of the actions that chat uses."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from werkzeug.exceptions import BadRequest

from tickler.actions import jobs, quiet, undo, wording
from tickler.actions.desk import Desk, Receipt, Refusal
from tickler.actions.phrases import read_schedule
from tickler.domain.job import Job

Form = Mapping[str, str]

_TIMES_PREVIEWED = 5


def act(desk: Desk, form: Form) -> Receipt:
    if form["do"] == "undo":
        return _undo(desk, form["change"])
    job = desk.job(form["job"])
    match form["do"]:
        case "pause":
            return jobs.pause(desk, [job])
        case "resume":
            return jobs.resume(desk, [job])
        case "mute":
            return quiet.mute(desk, [job], form["until"].strip() or quiet.FOR_TODAY)
        case "unmute":
            return quiet.unmute(desk, [job])
        case "skip":
            return quiet.skip_next(desk, [job])
        case "run":
            return jobs.trigger(desk, job)
        case "delete":
            return jobs.delete(desk, [job])
        case "forget":
            return jobs.clear_learnings(desk, job)
        case "save":
            return Draft.sent(form).apply(desk, job)
    raise BadRequest


@dataclass(frozen=True)
class Draft:
    """The edit form. Only a field that was changed is applied, so it undoes nothing done since."""

    prompt: str
    schedule: str
    first_prompt: str
    first_schedule: str

    @classmethod
    def of(cls, desk: Desk, job: Job) -> "Draft":
        schedule = wording.schedule_words(desk, job)
        return cls(job.prompt, schedule, job.prompt, schedule)

    @classmethod
    def sent(cls, form: Form) -> "Draft":
        names = "prompt", "schedule", "first_prompt", "first_schedule"
        # Browsers send every line break as CRLF.
        return cls(*(form[name].replace("\r\n", "\n").strip() for name in names))

    def apply(self, desk: Desk, job: Job) -> Receipt:
        prompt = self.prompt if self.prompt != self.first_prompt else None
        rescheduled = self.schedule != self.first_schedule
        reading = read_schedule(desk, self.schedule) if rescheduled else None
        if prompt is None and reading is None:
            return Receipt(f"Nothing was changed: {wording.summary(desk, job)}", [job])
        return jobs.update(desk, job, prompt=prompt, reading=reading)

    def notes(self, desk: Desk) -> list[str]:
        """How a new schedule was read, where it could have meant something else."""
        rescheduled = self.schedule != self.first_schedule
        return list(read_schedule(desk, self.schedule).notes) if rescheduled else []


def next_times(desk: Desk, job: Job) -> list[str]:
    def line(due: datetime) -> str:
        silenced = job.silenced_at(due) or any(due in skip for skip in job.skips)
        return wording.sentences(
            wording.when(desk, due), "(will not be sent)" if silenced else None
        )

    return [line(due) for due in islice(job.due_times(desk.now), _TIMES_PREVIEWED)]


def _undo(desk: Desk, change: str) -> Receipt:
    latest = desk.user.last_change
    if latest is None or latest.id != change:
        raise Refusal("Something else has changed since, so that cannot be undone.")
    return undo.undo(desk)
