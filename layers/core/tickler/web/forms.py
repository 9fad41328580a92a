"""The intent behind each form of the page."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from werkzeug.exceptions import BadRequest

from tickler.domain import intents
from tickler.domain.intents import Intent, with_id
from tickler.domain.job import Job
from tickler.domain.view import View
from tickler.wording.jobs import schedule_words
from tickler.wording.text import sentences, when

Form = Mapping[str, str]

_TIMES_PREVIEWED = 5


def intent_of(form: Form) -> Intent:
    if form["do"] == "undo":
        return intents.Undo(form["change"])
    job = with_id(form["job"])
    match form["do"]:
        case "pause":
            return intents.PauseJobs(job)
        case "resume":
            return intents.ResumeJobs(job)
        case "mute":
            return intents.Mute(job, form["until"].strip() or None)
        case "unmute":
            return intents.Unmute(job)
        case "skip":
            return intents.Skip(job, count=1)
        case "unskip":
            return intents.Unskip(job)
        case "run":
            return intents.RunNow(job)
        case "delete":
            return intents.DeleteJobs(job)
        case "restore":
            return intents.RestoreJobs(job)
        case "forget":
            return intents.ClearLearnings(job)
        case "save":
            return EditForm.sent(form).intent(form["job"])
    raise BadRequest


@dataclass(frozen=True)
class EditForm:
    """The edit form. Only a field that was changed is applied, so it undoes nothing done since."""

    prompt: str
    schedule: str
    first_prompt: str
    first_schedule: str
    title: str
    first_title: str

    @classmethod
    def of(cls, view: View, job: Job) -> "EditForm":
        schedule, title = schedule_words(view, job), job.title or ""
        return cls(job.prompt, schedule, job.prompt, schedule, title, title)

    @classmethod
    def sent(cls, form: Form) -> "EditForm":
        # A reminder's form has no title.
        title = form.get("title", form.get("first_title", "")), form.get("first_title", "")
        names = "prompt", "schedule", "first_prompt", "first_schedule"
        fields = *(form[name] for name in names), *title
        # Browsers send every line break as CRLF.
        return cls(*(field.replace("\r\n", "\n").strip() for field in fields))

    def intent(self, job_id: str) -> Intent:
        return intents.EditJob(
            with_id(job_id),
            prompt=self.prompt if self.prompt != self.first_prompt else None,
            when=self.schedule if self.schedule != self.first_schedule else None,
            title=self.title if self.title != self.first_title else None,
        )


def next_times(view: View, job: Job) -> list[str]:
    def line(due: datetime) -> str:
        return sentences(when(view, due), "(will not be sent)" if job.is_silenced(due) else None)

    return [line(due) for due in islice(job.due_times(view.now), _TIMES_PREVIEWED)]
