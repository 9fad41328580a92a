"""The intent behind each form of the page."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice

from werkzeug.exceptions import BadRequest

from tickler.domain import intents
from tickler.domain.agenda import Arrival, agenda
from tickler.domain.intents import Intent, with_id
from tickler.domain.job import Job
from tickler.domain.view import View
from tickler.wording.jobs import arrives, schedule_words
from tickler.wording.text import when

Form = Mapping[str, str]

SNOOZE_MINUTES = 10
_TIMES_PREVIEWED = 5
# Date arithmetic overflows at the ends of the calendar.
_YEARS = range(2000, 3000)


def intents_of(form: Form) -> list[Intent]:
    if form["do"] == "restore_and_save":
        return [intents.RestoreJobs(with_id(form["job"])), EditForm.sent(form).intent(form["job"])]
    if intent := _about_the_person(form):
        return [intent]
    intent, contact = _about_a_job(form), form.get("contact")
    return [intents.ForContact(contact, intent) if contact else intent]


def moment(field: str) -> datetime:
    try:
        found = datetime.fromisoformat(field)
    except ValueError:
        raise BadRequest from None
    if found.tzinfo is None or found.year not in _YEARS:
        raise BadRequest
    return found.astimezone(UTC)


def _about_the_person(form: Form) -> Intent | None:
    match form["do"]:
        case "undo":
            return intents.Undo(form["change"])
        case "zone":
            return intents.SetZone(form["zone"])
        case "end_trip":
            return intents.EndTrip()
        case "quiet":
            return intents.SetQuietHours(form["hours"])
        case "quiet_off":
            return intents.SetQuietHours(None)
        case "end_contact":
            return intents.EndContact(form["contact"])
        case "tell" | "do_not_tell":
            return intents.AnswerAlert(form["job"], form["contact"], form["do"] == "tell")
    return None


def _about_a_job(form: Form) -> Intent:
    job = with_id(form["job"])
    match form["do"]:
        case "done":
            return intents.MarkDone(job, due=moment(form["due"]))
        case "not_done":
            return intents.MarkNotDone(job, due=moment(form["due"]))
        case "snooze":
            return intents.Snooze(job, f"in {SNOOZE_MINUTES} minutes", due=moment(form["due"]))
        case "pause":
            return intents.PauseJobs(job)
        case "resume":
            return intents.ResumeJobs(job)
        case "mute":
            return intents.Mute(job, form["until"].strip() or None)
        case "unmute":
            return intents.Unmute(job)
        case "skip":
            return intents.Skip(job, count=1, due=moment(form["due"]) if form.get("due") else None)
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
    def line(arrival: Arrival) -> str:
        if arrival.dropped:
            return f"{when(view, arrival.due)} (will not be sent)"
        return arrives(view, arrival, names_zone=False)

    own = (each for each in agenda(view, job, silenced=True) if each.cause == "schedule")
    return [line(each) for each in islice(own, _TIMES_PREVIEWED)]
