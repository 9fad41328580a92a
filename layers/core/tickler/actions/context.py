"""The context of one request: who is asking, in which chat, and what it has changed."""

import hashlib
import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Protocol

from tickler.actions import job_index
from tickler.domain.address import Address, Target
from tickler.domain.contact import Contact
from tickler.domain.content import Content
from tickler.domain.job import Job, Status
from tickler.domain.job_text import ID_ALPHABET, ID_LENGTH, looks_like_id, plain_id
from tickler.domain.members import NO_REFERENCES, Member, References
from tickler.domain.net_change import JobChange, NetChange, Setting
from tickler.domain.occurrences import is_unanswered
from tickler.domain.outgoing import Outgoing
from tickler.domain.question import Question
from tickler.domain.run import Run
from tickler.domain.user import Confirmation, JobIndex, LastChange, Membership, User
from tickler.english.tokens import tokenize
from tickler.refusal import Refusal
from tickler.storage.people import owner_of
from tickler.storage.store import UnitOfWork, Unreadable
from tickler.wording.text import hint

_RECENT_MESSAGES = 30


@dataclass(frozen=True)
class Request:
    asker: Address
    chat: Target
    said_at: datetime
    text: str = ""
    quoted_id: str | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    by_operator: bool = False
    has_media: bool = False
    """A picture, file or voice note came with it, which nothing here can read."""
    contact_only: bool = False
    references: References = NO_REFERENCES
    on_page: bool = False


class Installation(Protocol):
    """What actions need to know of how this installation is set up."""

    @property
    def has_model(self) -> bool: ...

    @property
    def min_task_gap(self) -> timedelta: ...

    @property
    def daily_segments(self) -> int: ...

    @property
    def public_url(self) -> str | None: ...

    def newcomer(self, address: Address) -> User:
        """A new person's record, with the best guess at their zone."""

    def member(self, address: Address) -> Member:
        """A person with the name in their profile, or else with their id for one."""

    def allows(self, address: Address) -> bool:
        """Whether the settings let this person in."""

    def warnings(self, user: User, job: Job) -> Sequence[str]:
        """What would keep this job from working, said when it is made."""

    def typical_run_cost(self) -> int:
        """What the model costs for one run of a task, in millionths of a dollar."""

    def paid_segments(self, content: Content, target: Target) -> int:
        """How many segments sending this is billed as, at most. Zero on a free channel."""

    def always_reaches(self, target: Target) -> bool:
        """Whether a message can go there however long the person has been silent."""

    def join_links(self, code: str) -> Sequence[str]:
        """A link for each channel that can send "join" and the code in one tap."""

    @property
    def admits_contacts(self) -> bool:
        """Whether a code lets in someone whom the operator has not allowed."""

    def reads_private_data(self, prompt: str) -> bool: ...


class ActionContext:
    """One request's records, inside one unit of work. It is also the `View` of its asker."""

    whom = "you"
    setter: Contact | None = None
    """Who is asking, if it is a contact of the person's and not they themselves."""

    def __init__(self, unit: UnitOfWork, request: Request, installation: Installation) -> None:
        self.unit = unit
        self.request = request
        self.installation = installation
        self.now = unit.now
        self.said_at = request.said_at
        self.in_room = request.chat.shared
        self.on_page = request.on_page
        self.has_model = installation.has_model and not request.contact_only
        self.confirming: Confirmation | None = None
        """What a "yes" in this request would confirm."""
        self.asked: Question | None = None
        """The question that this request has raised."""
        self.change = NetChange()
        self._jobs_by_owner: dict[str, list[Job]] = {}
        known = unit.get(User, owner_of(unit, request.asker))
        self.user = known or unit.add(installation.newcomer(request.asker))
        if self.user.erasure and self.user.erasure.swept:
            afresh = installation.newcomer(request.asker)
            afresh.suspended = self.user.suspended
            self.user.become(afresh.model_copy(update={"owner": self.user.owner}))
        elif self.user.erasure:
            raise Refusal("Your data is being deleted. Try again in a moment.")

    @property
    def made(self) -> list[Job]:
        return [each.after for each in self.change.jobs.values() if each.is_new]

    def may_know(self, job: Job, moment: datetime) -> bool:
        return True

    def for_contact(self, contact: Contact) -> "ContactContext":
        self.require_privacy()
        return ContactContext(self, contact)

    def take_confirmation(self) -> None:
        """Take up what waits for a "yes". It lasts for one message, which gives or drops it."""
        waiting, self.user.confirmation = self.user.confirmation, None
        in_time = waiting is not None and self.request.said_at <= waiting.expires_at
        if waiting and in_time and waiting.chat == str(self.request.chat):
            self.confirming = waiting

    def jobs(self, *, finished: bool = False) -> list[Job]:
        """The live jobs that may be seen from this chat, oldest first.

        `finished` adds the latest to have finished.
        """
        if finished:
            return [job for job in self.recent_jobs() if job.status is not Status.DELETED]
        return [job for job in self._seen(self._current_jobs) if job.live]

    def recent_jobs(self) -> list[Job]:
        """As `jobs`, with the latest to have finished or been deleted."""
        return self._seen(lambda owner: self._current_jobs(owner) + self._ended_jobs(owner))

    def unanswered(self) -> list[Job]:
        """The asker's finished reminders whose last time is still open."""
        jobs = self._seen(lambda owner: self._current_jobs(owner) + self._unanswered_jobs(owner))
        return [
            job
            for job in jobs
            if job.is_answered_by(self.user.owner) and is_unanswered(job, self.now)
        ]

    def all_jobs(self) -> list[Job]:
        """As `jobs`, with all that have ended and are still stored, which may be thousands."""
        return self._seen(self._stored_jobs)

    def deleted_jobs(self, *, recent: bool = False) -> list[Job]:
        """The deleted jobs that are still stored and may be seen from here, latest first."""
        jobs = self.recent_jobs() if recent else self.all_jobs()
        deleted = [job for job in jobs if job.status is Status.DELETED]
        return sorted(deleted, key=lambda job: job.updated_at, reverse=True)

    def own_jobs(self) -> list[Job]:
        """All of the asker's live jobs, whichever chat they belong to."""
        return [job for job in self._own_current_jobs() if job.live]

    def jobs_of(self, messages: Iterable[Outgoing]) -> list[Job]:
        """The jobs that these messages delivered, less any that are deleted or out of sight."""
        keys = dict.fromkeys((each.owner, each.job_id) for each in messages if each.job_id)
        jobs = (self.unit.get_if_readable(Job, owner, job_id) for owner, job_id in keys)
        return [job for job in jobs if job and job.status != Status.DELETED and self._in_sight(job)]

    def job(self, job_id: str, *, deleted: bool = False) -> Job:
        """The job with this id. Another person's is not found, unless it posts to this room."""
        job_id = plain_id(job_id)
        for owner in self.people if looks_like_id(job_id) else ():
            try:
                job = self.unit.get(Job, owner, job_id)
            except Unreadable:
                raise Refusal(f"Job {job_id} is damaged in storage and cannot be read.") from None
            if job and (deleted or job.status != Status.DELETED) and self._in_sight(job):
                return job
        in_chat = f'Job {job_id[:40]} was not found. Say "list" to see your jobs.'
        raise Refusal(hint(self, in_chat, "That job was not found. It may have been deleted."))

    def require_owner(self, job: Job) -> None:
        if job.owner != self.user.owner:
            raise Refusal("Only the person who made that job can do that. You can mute or skip it.")

    def require_answerer(self, job: Job) -> None:
        """For "done" and "snooze", which are also open to the member whom it was set for."""
        if job.is_assigned_to(self.user.owner):
            self.drop_owners_index(job)
        else:
            self.require_owner(job)

    def drop_owners_index(self, job: Job) -> None:
        """Call this before a change that may bring another person's ended job back."""
        is_at_risk = job.owner != self.user.owner and not job.live
        if is_at_risk and (owner := self.unit.get_if_readable(User, job.owner, "")):
            owner.job_index = None

    def require_privacy(self) -> None:
        if self.in_room:
            raise Refusal("That is private, so ask me in a direct message.")

    def run(self, job: Job, sequence: int | None) -> Run | None:
        if sequence is None:
            return None
        unfiled = next((run for run in job.unfiled_runs if run.sequence == sequence), None)
        return unfiled or self.unit.get_if_readable(Run, job.owner, Run.id_of(job.id, sequence))

    def runs(self, job: Job, limit: int) -> list[Run]:
        stored = self.unit.find(Run, job.owner, f"{job.id}#", newest_first=True, limit=limit)
        return sorted(stored + job.unfiled_runs, key=lambda run: -run.sequence)[:limit]

    @cached_property
    def people(self) -> list[str]:
        """The asker and, in a shared room, everyone else who has a job there."""
        chat = self.request.chat
        members = self.unit.find(Membership, Membership.partition(str(chat))) if chat.shared else []
        return list(dict.fromkeys([self.user.owner, *(member.id for member in members)]))

    @cached_property
    def transcript(self) -> list[Outgoing]:
        """This chat's recent messages, newest first."""
        messages = [
            message
            for owner in self.people
            for prefix in map(Outgoing.chat_prefix, self.request.chat.forms)
            for message in self.unit.find(
                Outgoing, owner, prefix, newest_first=True, limit=_RECENT_MESSAGES
            )
        ]
        return sorted(messages, key=lambda message: message.id, reverse=True)[:_RECENT_MESSAGES]

    def new_job_id(self) -> str:
        """An unused id. Each replay of a request gives the same, as the model has been told it."""
        taken = {job.id for job in self._own_current_jobs() + self.jobs()}
        digest = self.request.id.encode()
        while True:
            digest = hashlib.sha256(digest).digest()
            job_id = "".join(ID_ALPHABET[byte % len(ID_ALPHABET)] for byte in digest[:ID_LENGTH])
            # One such as "2pmxkq" would be read as a time and a word.
            if job_id in taken or len(tokenize(job_id)) > 1:
                continue
            if not (self.user.job_index and self.unit.exists(Job, self.user.owner, job_id)):
                return job_id

    def add_job(self, job: Job) -> JobChange:
        """Store a new job. To undo, it is one that was deleted until now."""
        absent = job.model_copy(update={"status": Status.DELETED})
        change = self.change.jobs[job.owner, job.id] = JobChange(absent, job, is_new=True)
        self.unit.add(job)
        if job.asked_in.shared and (membership := self.user.join(job.asked_in)):
            self.unit.add(membership)
        return change

    def edit(self, job: Job) -> JobChange:
        """Call this before changing a job, so that the receipt and undo know what it was."""
        return self.change.of(job)

    def edit_user(self, setting: Setting, *notes: str | None) -> User:
        """Call this before changing one of the person's settings."""
        self.change.user_before = self.change.user_before or self.user.model_copy()
        self.change.settings[setting] = notes
        return self.user

    def visible_change(self) -> NetChange:
        """The change so far, less the jobs that this chat must not hear of."""
        jobs = {key: each for key, each in self.change.jobs.items() if self._in_sight(each.after)}
        return replace(self.change, jobs=jobs)

    def close(self) -> bool:
        """Record what this request changed, for undo, and say whether there was anything."""
        change_id, user_before = self.request.id, self.change.user_before
        changes = self.change.jobs.values()
        jobs = [each.after for each in changes if each.after.keep_for_undo(change_id, each.before)]
        for job in jobs:
            job.updated_at = self.now
        settings_changed = user_before is not None and self.user.keep_for_undo(
            change_id, user_before
        )
        if (jobs or settings_changed) and not self.user.erasure:
            # Writing the person with every change also puts two changes of theirs in order.
            touched = tuple((job.owner, job.id) for job in jobs)
            self.user.last_change = LastChange(id=change_id, jobs=touched)
        if not self.user.erasure:
            self.user.job_index = job_index.updated(self, self.unit, self._own_current_jobs())
        return bool(jobs) or settings_changed

    def _index(self, owner: str) -> JobIndex | None:
        user = self.unit.get_if_readable(User, owner, "")
        return user.job_index if user else None

    def _stored_jobs(self, owner: str) -> list[Job]:
        if owner not in self._jobs_by_owner:
            self._jobs_by_owner[owner] = self.unit.find(Job, owner)
        return self._jobs_by_owner[owner]

    def _current_jobs(self, owner: str) -> list[Job]:
        """At least those that were live when the request began."""
        index = self._index(owner)
        return (
            job_index.read(self.unit, owner, index.current) if index else self._stored_jobs(owner)
        )

    def _ended_jobs(self, owner: str) -> list[Job]:
        index = self._index(owner)
        return job_index.read(self.unit, owner, index.ended) if index else []

    def _unanswered_jobs(self, owner: str) -> list[Job]:
        index = self._index(owner)
        return job_index.read(self.unit, owner, index.unanswered) if index else []

    def _own_current_jobs(self) -> list[Job]:
        jobs = self._with_changed(self._current_jobs(self.user.owner))
        return [job for job in jobs if job.owner == self.user.owner]

    def _seen(self, read: Callable[[str], list[Job]]) -> list[Job]:
        jobs = self._with_changed(job for owner in self.people for job in read(owner))
        return sorted(filter(self._in_sight, jobs), key=lambda job: job.created_at)

    def _with_changed(self, jobs: Iterable[Job]) -> list[Job]:
        changed = (each.after for each in self.change.jobs.values())
        return list({(job.owner, job.id): job for job in (*jobs, *changed)}.values())

    def _in_sight(self, job: Job) -> bool:
        chat, own = self.request.chat, job.owner == self.user.owner
        return str(job.asked_in if own else job.target) == str(chat) if chat.shared else own


def private_context(unit: UnitOfWork, person: Address, installation: Installation) -> ActionContext:
    """A person's records as in their private chat, for work that no message of theirs began."""
    return ActionContext(unit, Request(person, person.private_chat, unit.now), installation)


class ContactContext(ActionContext):
    """A contact's records, cut down to what they have agreed that the asker may see.

    Its `user` is a copy that has their clock and nothing else of theirs, and is never stored.
    """

    def __init__(self, asker: ActionContext, contact: Contact) -> None:
        request = Request(contact.address, contact.address.private_chat, asker.said_at)
        super().__init__(asker.unit, replace(request, id=asker.request.id), asker.installation)
        self.person, self.contact = self.user, contact
        """Their own record, and the asker's entry for them."""
        self.setter, self.whom = self.person.contact(contact.id), contact.name
        self.user = User(
            owner=self.person.owner,
            address=contact.address,
            timezone=self.person.timezone,
            region=self.person.holiday_region,
            last_change=LastChange(id="", jobs=()),
            job_index=self.person.job_index,
        )
        self.has_model, self.on_page, self.transcript = asker.has_model, asker.on_page, []
        self.unit.guard(self.person)

    def run(self, job: Job, sequence: int | None) -> Run | None:
        run = super().run(job, sequence)
        return run if run and self.may_know(job, run.occurrence_at) else None

    def runs(self, job: Job, limit: int) -> list[Run]:
        return [run for run in super().runs(job, limit) if self.may_know(job, run.occurrence_at)]

    def may_know(self, job: Job, moment: datetime) -> bool:
        """What was done is theirs to tell, and only from when they agreed to."""
        rule = job.alert_for(self.contact.id)
        return rule is not None and rule.covers(moment)

    def unanswered(self) -> list[Job]:
        return [job for job in super().unanswered() if self.may_know(job, self.now)]

    def _in_sight(self, job: Job) -> bool:
        is_shared = job.set_by == self.contact.id or self.may_know(job, self.now)
        return job.owner == self.user.owner and self.setter is not None and is_shared
