"""What a person can ask for, as data.

Chat, the model's tools, the page and the command line each build these and decide nothing else.
Times and names are the person's own words, which the intent's one action reads against their jobs
as of when the request was made.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import JsonValue, PlainSerializer, PlainValidator, TypeAdapter

from tickler.domain.connection import Connection, ConnectionKind
from tickler.domain.job import DeliveryMode, Kind
from tickler.domain.user import Units
from tickler.recurrence.reading import Reading


class Intent:
    """The base of every request."""


def _dump(intent: Intent) -> JsonValue:
    return [type(intent).__name__, TypeAdapter(type(intent)).dump_python(intent, mode="json")]


def _load(stored: object) -> Intent:
    if isinstance(stored, Intent):
        return stored
    kinds = {kind.__name__: kind for kind in Intent.__subclasses__()}
    if not (isinstance(stored, list) and len(stored) == 2 and str(stored[0]) in kinds):
        raise ValueError("not an intent")
    return TypeAdapter(kinds[stored[0]]).validate_python(stored[1])


StoredIntent = Annotated[Intent, PlainValidator(_load), PlainSerializer(_dump)]
"""An intent of any type, as a field that can be stored."""


# Which jobs a request is about. Where it may be None, none was named, and the action infers them.


@dataclass(frozen=True)
class Named:
    """Jobs by some words of their text or time, or by an id as it was typed."""

    words: str


@dataclass(frozen=True)
class WithIds:
    ids: tuple[str, ...]
    times: str = ""
    """Words that pick out some of their due times, for marking them: "yesterday evening"."""


class Scope(StrEnum):
    ALL = "all"
    THIS = "this"
    """The jobs of the delivery or receipt that the person is answering."""
    JUST_MADE = "just_made"
    """The same, but only if it is the receipt that made them."""
    JUST_TIMED = "just_timed"
    """The same, but only if it is the receipt that made or moved them."""
    NEWEST = "newest"


JobRef = Named | WithIds | Scope


def with_id(job_id: str) -> WithIds:
    return WithIds((job_id,))


def subject(intent: Intent) -> JobRef | None:
    """The jobs that a request is about, if it says."""
    return getattr(intent, _subject_field(intent), None)


def about(intent: Intent, jobs: JobRef) -> Intent:
    """The same request, about these jobs."""
    return replace(intent, **{_subject_field(intent): jobs})  # type: ignore[type-var]


def _subject_field(intent: Intent) -> str:
    return "job" if hasattr(intent, "job") else "jobs"


# Making and changing jobs


@dataclass(frozen=True)
class Options:
    """How a job behaves. None leaves a setting as it is."""

    delivery_mode: DeliveryMode | None = None
    urgent: bool | None = None
    until_done: bool | None = None
    repeat_every: timedelta | None = None
    repeat_limit: int | None = None
    notify_here: bool | None = None
    late_limit: timedelta | None = None
    ends_when_done: bool | None = None
    alert: str | None = None
    """A contact, by name, who is told if it is not confirmed. In a `ForContact`, the asker."""
    alert_after: timedelta | None = None
    no_alert: str | None = None
    """A contact who is to be told no more."""


NO_OPTIONS = Options()


@dataclass(frozen=True)
class CreateJob(Intent):
    prompt: str
    when: str | Reading
    """A phrase or, where its words were scattered through the text, what they were read as."""
    kind: Kind = "reminder"
    options: Options = NO_OPTIONS
    watch: bool = False
    title: str | None = None
    user_request: str | None = None
    """The part of the message that asked for this job, if it asked for more."""
    saw_private_data: bool = False
    """The model wrote the prompt after reading both outside text and private data."""
    recipient: str | None = None
    """Whom it is for, as the person named them, if not for themselves."""


@dataclass(frozen=True)
class EditJob(Intent):
    job: JobRef
    prompt: str | None = None
    when: str | None = None
    """A whole schedule, only its new day or time of day, or how far it moves: "an hour later"."""
    options: Options = NO_OPTIONS
    title: str | None = None
    only: str | None = None
    """Only one time of a series moves: "next", that of a day such as "tomorrow", or "once", which
    is the next unless a nearer one has come."""


@dataclass(frozen=True)
class EditWords(Intent):
    """Adds words to a job's text, or takes them out."""

    job: JobRef
    add: str = ""
    remove: str = ""


@dataclass(frozen=True)
class PauseJobs(Intent):
    jobs: JobRef | None


@dataclass(frozen=True)
class ResumeJobs(Intent):
    jobs: JobRef | None


@dataclass(frozen=True)
class DeleteJobs(Intent):
    jobs: JobRef


@dataclass(frozen=True)
class StopJobs(Intent):
    """Says "stop reminding me", and not for how long."""

    jobs: JobRef


@dataclass(frozen=True)
class RestoreJobs(Intent):
    jobs: JobRef | None


@dataclass(frozen=True)
class RunNow(Intent):
    job: JobRef
    preview: bool = False


@dataclass(frozen=True)
class ClearLearnings(Intent):
    job: JobRef


@dataclass(frozen=True)
class Undo(Intent):
    change_id: str | None = None
    """If given, the last change is undone only if it is this one."""


# Silencing jobs, and answering deliveries


@dataclass(frozen=True)
class Mute(Intent):
    jobs: JobRef | None
    period: str | None = None
    """Such as "until Friday" or "for 2 hours". With no preposition it is the end."""
    series_only: bool = False
    """The topic is a guess, as in "I'm on the bus", and must not cost them a one-off."""


@dataclass(frozen=True)
class Unmute(Intent):
    jobs: JobRef | None


@dataclass(frozen=True)
class Skip(Intent):
    """With neither `days` nor `count`: what is left of this occurrence, or else the next one."""

    jobs: JobRef | None
    days: str | None = None
    count: int | None = None
    """This many of the times to come."""
    only_current: bool = False
    """They said "skip it", which never means the next occurrence."""
    due: datetime | None = None
    """The time that the front end showed as the next. If it no longer is, nothing is skipped."""


@dataclass(frozen=True)
class Unskip(Intent):
    jobs: JobRef | None


@dataclass(frozen=True)
class Snooze(Intent):
    jobs: JobRef | None
    until: str | None = None
    only_after_delivery: bool = False
    """The words, such as "later", are a snooze only if a delivery is waiting for an answer."""
    otherwise: StoredIntent | None = None
    """What they mean if none is."""
    due: datetime | None = None
    """The occurrence, where the front end showed just one. One that is to come is put off."""


Several = Literal["all", "rest"]
"""Each time that fits is meant, or each that is not yet done, and not just one of them."""


@dataclass(frozen=True)
class MarkDone(Intent):
    jobs: JobRef | None
    when: str | None = None
    """When they did it, if not just now: "at 8", "yesterday"."""
    due: datetime | None = None
    """The occurrence, where the front end showed just one."""
    count: int | None = None
    """How many they speak of, as "both" does."""
    several: Several | None = None
    only_delivered: bool = False
    """The name is just a verb, as in "sent", which is too little to finish something early."""


@dataclass(frozen=True)
class MarkNotDone(Intent):
    """Says that a time was not done, which takes back any "done". See `MarkDone` for its fields."""

    jobs: JobRef | None
    due: datetime | None = None
    when: str | None = None
    count: int | None = None
    several: Several | None = None
    skips: bool = False
    """It will not be done either, so nothing more of it is to come, even if it is not yet due."""


@dataclass(frozen=True)
class CheckReport(Intent):
    """Words that only seem to say what was done. They are asked about, by what they would mark."""

    marks: tuple[StoredIntent, ...]


@dataclass(frozen=True)
class CountAsNext(Intent):
    """The last extra "done" stands for the job's next time, which is then not sent."""

    job: JobRef


# Asking about jobs


@dataclass(frozen=True)
class ListJobs(Intent):
    muted_only: bool = False


@dataclass(frozen=True)
class FindJobs(Intent):
    """Asks what is set on a topic or for a day. With no words, it is about all jobs."""

    words: str = ""
    next_only: bool = False


@dataclass(frozen=True)
class ShowToday(Intent): ...


@dataclass(frozen=True)
class ShowOverdue(Intent): ...


@dataclass(frozen=True)
class ShowRecord(Intent):
    """Asks "did I?", "when did I last?" or "how did I do?"."""

    jobs: JobRef | None
    days: str | None = None
    """Such as "yesterday" or "this month". With none, it is about the latest time."""
    last_only: bool = False


@dataclass(frozen=True)
class ListDeletedJobs(Intent): ...


@dataclass(frozen=True)
class ShowHistory(Intent):
    jobs: JobRef | None


@dataclass(frozen=True)
class ExplainAbsence(Intent):
    """Asks "why didn't I get it?"."""

    jobs: JobRef | None


@dataclass(frozen=True)
class ShowLearnings(Intent):
    job: JobRef


# A person's settings and data


@dataclass(frozen=True)
class SetZone(Intent):
    zone: str
    until: str | None = None
    """The end of a trip."""
    keeps_trip: bool = False
    """They only said where they are, which does not call off the way home."""
    start: str | None = None
    """The day on which it begins, if not now."""


@dataclass(frozen=True)
class EndTrip(Intent):
    """They are back or, if they have not left, they are not going."""


@dataclass(frozen=True)
class FollowTrip(Intent):
    """The time has come for a trip to start or end."""


@dataclass(frozen=True)
class ShowZone(Intent): ...


@dataclass(frozen=True)
class SetQuietHours(Intent):
    hours: str | None
    """None turns them off."""


@dataclass(frozen=True)
class ShowQuietHours(Intent): ...


@dataclass(frozen=True)
class SetName(Intent):
    name: str


@dataclass(frozen=True)
class SetPlace(Intent):
    place: str


@dataclass(frozen=True)
class SetUnits(Intent):
    units: Units


@dataclass(frozen=True)
class SetPrefix(Intent):
    prefix: str | None
    """None restores the default, and an empty one drops it."""


@dataclass(frozen=True)
class RememberNote(Intent):
    note: str


@dataclass(frozen=True)
class ForgetNotes(Intent):
    words: str | None
    """The note's number or some of its words. None means all notes."""


@dataclass(frozen=True)
class ListNotes(Intent): ...


@dataclass(frozen=True)
class AddConnection(Intent):
    connection: Connection


@dataclass(frozen=True)
class RemoveConnections(Intent):
    kind: ConnectionKind
    label: str | None = None


@dataclass(frozen=True)
class AskToErase(Intent): ...


# Other people


@dataclass(frozen=True)
class AddContact(Intent):
    name: str


@dataclass(frozen=True)
class Join(Intent):
    code: str
    """Its fingerprint."""


@dataclass(frozen=True)
class EndContact(Intent):
    name: str


@dataclass(frozen=True)
class ListContacts(Intent): ...


@dataclass(frozen=True)
class ForContact(Intent):
    """A request about the reminders of a contact, who is given by name or id."""

    name: str
    request: StoredIntent


@dataclass(frozen=True)
class AnswerAlert(Intent):
    """The answer to a contact's wish to hear of a job."""

    job_id: str
    contact: str
    yes: bool


# Private links


@dataclass(frozen=True)
class SendWeekLink(Intent):
    connections: bool = False
    """It opens where accounts are connected."""


@dataclass(frozen=True)
class PublishPage(Intent):
    title: str
    html: str
    scripted: bool = True


@dataclass(frozen=True)
class RevokeLinks(Intent): ...


# Conversation


@dataclass(frozen=True)
class Help(Intent): ...


@dataclass(frozen=True)
class Choice:
    label: str
    intents: tuple[StoredIntent, ...]
    """What choosing it asks for. With none, things stay as they are."""
    words: str = ""
    """Other words that choose it."""
    job_id: str | None = None
    """The job whose name also chooses it."""


@dataclass(frozen=True)
class Ask(Intent):
    """A request that lacks something or has two readings, with the question that settles it."""

    question: str
    choices: tuple[Choice, ...] = ()
    """"Yes" takes the first, unless they are jobs and there are several."""
    blank: Literal["when", "what", "how_long", "name", "who"] | None = None
    """What an answer in the person's own words gives."""
    partial: CreateJob | EditJob | AddContact | None = None
    times: tuple[str, ...] = ()
    """All that has been said of its time, in order."""
    is_doubt: bool = False
    """A model might understand the request with no need to ask."""
    contact: str | None = None
    """The id of the contact whose reminders it is about. Its answer is read on their clock."""
    needs_yes: bool = False
    """It asks for consent, which a nod does not give."""
    if_declined: tuple[StoredIntent, ...] = ()

    @property
    def offered(self) -> tuple[Intent, ...]:
        """What its first choice asks for."""
        return self.choices[0].intents if self.choices else ()


def for_contact(contact_id: str, intent: Intent) -> Intent:
    """The same request or question, about a contact's reminders."""
    if isinstance(intent, Ask):
        return replace(intent, contact=contact_id)
    return intent if isinstance(intent, Decline) else ForContact(contact_id, intent)


@dataclass(frozen=True)
class Confirm(Intent):
    """Says "yes" or "no" to erasing data, or to sharing it in a room."""

    yes: bool


@dataclass(frozen=True)
class Decline(Intent):
    """Says "no" or "never mind" to a question, or moves on without answering."""

    unset: str | None = None
    """The text of the reminder that is therefore not set, if they may not know that."""
    unrecorded: str | None = None
    """The same, of words about what was done."""
    unread: str | None = None
    """A sentence that could not be read, in a message whose others could."""


@dataclass(frozen=True)
class Acknowledge(Intent):
    """Says "ok" or "thanks"."""


@dataclass(frozen=True)
class ThumbsUp(Intent): ...


@dataclass(frozen=True)
class Reaction(Intent):
    """An iPhone's tapback, which asks for nothing."""


# The operator's alone


@dataclass(frozen=True)
class Invite(Intent): ...


@dataclass(frozen=True)
class SetDailyCap(Intent):
    dollars: float


@dataclass(frozen=True)
class SuspendUser(Intent): ...


@dataclass(frozen=True)
class ResumeUser(Intent): ...


@dataclass(frozen=True)
class Erase(Intent): ...
