"""Where an action happens: who is asking, in which chat, and what they may touch."""

import hashlib
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import Protocol, TypeVar

from pydantic import JsonValue

from tickler.domain.address import Address, Target
from tickler.domain.job import Job, Status
from tickler.domain.outgoing import Outgoing
from tickler.domain.record import Undoable
from tickler.domain.run import Run
from tickler.domain.user import Change, Membership, Question, User
from tickler.refusal import Refusal
from tickler.storage.store import Store, UnitOfWork, Unreadable
from tickler.storage.table import TooLarge

T = TypeVar("T")

# No letters or digits that look alike, and no vowels, so that an id is never a word.
_ID_ALPHABET = "23456789bcdfghjkmnpqrstvwxz"
_ID_LENGTH = 6
_RECENT_MESSAGES = 30


@dataclass(frozen=True)
class Receipt:
    """What code says of an action. It is shown only once the action has been committed."""

    text: str
    jobs: Sequence[Job] = ()
    confidential: bool = False


@dataclass(frozen=True)
class Request:
    asker: Address
    chat: Target
    said_at: datetime
    text: str = ""
    quoted_id: str | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(8))


class Installation(Protocol):
    """What actions need to know of how this installation is set up."""

    @property
    def has_model(self) -> bool: ...

    @property
    def min_task_gap(self) -> timedelta: ...

    @property
    def public_url(self) -> str | None: ...

    def newcomer(self, address: Address) -> User:
        """A new person's record, with the best guess at their zone."""

    def warnings(self, user: User, job: Job) -> Sequence[str]:
        """What would keep this job from working, said when it is made."""

    def reads_private_data(self, prompt: str) -> bool: ...


class ActionContext:
    def __init__(self, unit: UnitOfWork, request: Request, installation: Installation) -> None:
        self.unit = unit
        self.request = request
        self.installation = installation
        self.now = unit.now
        self.made: list[Job] = []
        self.answering: Question | None = None
        self._edited: dict[tuple[str, str], tuple[Undoable, dict[str, JsonValue]]] = {}
        known = unit.get(User, request.asker.user_id)
        self.user = known or unit.add(installation.newcomer(request.asker))
        if self.user.erasure and self.user.erasure.swept:
            self.user.become(installation.newcomer(request.asker))
        elif self.user.erasure:
            raise Refusal("Your data is being deleted. Try again in a moment.")

    def take_question(self) -> None:
        """A question lasts for one message: this one answers it, or it is dropped."""
        question, self.user.question = self.user.question, None
        in_time = question is not None and self.request.said_at <= question.expires_at
        if question and in_time and question.chat == str(self.request.chat):
            self.answering = question

    def jobs(self, *, finished: bool = False) -> list[Job]:
        """The jobs that may be seen from this chat, oldest first."""
        jobs = [job for job in self._stored_jobs + self.made if self._in_sight(job)]
        wanted = (job for job in jobs if job.live or (finished and job.status != Status.DELETED))
        return sorted(wanted, key=lambda job: job.created_at)

    def deleted_jobs(self) -> list[Job]:
        return [j for j in self._stored_jobs if j.status is Status.DELETED and self._in_sight(j)]

    def own_jobs(self) -> list[Job]:
        """All of the asker's live jobs, whichever chat they belong to."""
        jobs = self._stored_jobs + self.made
        return [job for job in jobs if job.live and job.owner == self.user.owner]

    def job(self, job_id: str) -> Job:
        """Another person's job reads as not found, unless it posts to this very room."""
        job_id = job_id.strip().strip("[]").lower()
        for owner in self.people if looks_like_id(job_id) else ():
            try:
                job = self.unit.get(Job, owner, job_id)
            except Unreadable:
                raise Refusal(f"Job {job_id} is damaged in storage and cannot be read.") from None
            if job and job.status != Status.DELETED and self._in_sight(job):
                return job
        raise Refusal(f'Job {job_id[:40]} was not found. Say "list" to see your jobs.')

    def require_owner(self, job: Job) -> None:
        if job.owner != self.user.owner:
            raise Refusal("Only the person who made that job can do that. You can mute or skip it.")

    def require_privacy(self) -> None:
        if self.request.chat.shared:
            raise Refusal("That is private, so ask me in a direct message.")

    def run(self, job: Job, sequence: int | None) -> Run | None:
        if sequence is None:
            return None
        unfiled = next((run for run in job.opened if run.sequence == sequence), None)
        return unfiled or self.unit.get_if_readable(Run, job.owner, Run.id_of(job.id, sequence))

    def runs(self, job: Job, limit: int) -> list[Run]:
        """Newest first."""
        stored = self.unit.find(Run, job.owner, f"{job.id}#", newest_first=True, limit=limit)
        return sorted(stored + job.opened, key=lambda run: -run.sequence)[:limit]

    @cached_property
    def people(self) -> list[str]:
        """The asker and, in a shared room, everyone else who has a job there."""
        chat = self.request.chat
        members = self.unit.find(Membership, Membership.partition(str(chat))) if chat.shared else []
        return list(dict.fromkeys([self.user.owner, *(member.id for member in members)]))

    @cached_property
    def transcript(self) -> list[Outgoing]:
        """This chat's recent messages, newest first."""
        prefix = Outgoing.chat_prefix(self.request.chat)
        messages = [
            message
            for owner in self.people
            for message in self.unit.find(
                Outgoing, owner, prefix, newest_first=True, limit=_RECENT_MESSAGES
            )
        ]
        return sorted(messages, key=lambda message: message.id, reverse=True)[:_RECENT_MESSAGES]

    def new_job_id(self) -> str:
        """The same each time that this request is applied, so that the model's ids stay true."""
        taken = {job.id for job in self._stored_jobs + self.made}
        digest = self.request.id.encode()
        while True:
            digest = hashlib.sha256(digest).digest()
            job_id = "".join(_ID_ALPHABET[byte % len(_ID_ALPHABET)] for byte in digest[:_ID_LENGTH])
            if job_id not in taken:
                return job_id

    def add_job(self, job: Job) -> None:
        self.made.append(self.unit.add(job))
        self._edited[job.owner, job.id] = (job, job.editable_values() | {"status": Status.DELETED})
        if job.asked_in.shared and (membership := self.user.join(job.asked_in)):
            self.unit.add(membership)

    def edit(self, job: Job) -> Job:
        """Call this before changing a job, so that undo knows what it was."""
        self._edited.setdefault((job.owner, job.id), (job, job.editable_values()))
        return job

    def edit_user(self) -> User:
        self._edited.setdefault((self.user.owner, ""), (self.user, self.user.editable_values()))
        return self.user

    def close(self) -> bool:
        """Record what this request changed, for undo, and say whether there was anything."""
        edits = self._edited.values()
        changed = [record for record, was in edits if record.note_change(self.request.id, was)]
        jobs = [record for record in changed if isinstance(record, Job)]
        for job in jobs:
            job.updated_at = self.now
        if changed and not self.user.erasure:
            # Writing the person with every change also puts two changes of theirs in order.
            touched = tuple((job.owner, job.id) for job in jobs)
            self.user.last_change = Change(id=self.request.id, jobs=touched)
        return bool(changed)

    @cached_property
    def _stored_jobs(self) -> list[Job]:
        jobs = (job for owner in self.people for job in self.unit.find(Job, owner))
        return [job for job in jobs if not any(job is made for made in self.made)]

    def _in_sight(self, job: Job) -> bool:
        chat, own = self.request.chat, job.owner == self.user.owner
        return str(job.asked_in if own else job.target) == str(chat) if chat.shared else own


Action = Callable[[ActionContext], Receipt]


def looks_like_id(text: str) -> bool:
    return len(text) == _ID_LENGTH and all(letter in _ID_ALPHABET for letter in text)


class ActionRunner:
    """Takes actions for someone outside a conversation, as the CLI and the pages do."""

    def __init__(self, store: Store, installation: Installation) -> None:
        self.store = store
        self.installation = installation

    def perform(self, person: Address, action: Callable[[ActionContext], T]) -> T:
        request = self._request(person)

        def work(unit: UnitOfWork) -> T:
            ctx = ActionContext(unit, request, self.installation)
            result = action(ctx)
            ctx.close()
            return result

        try:
            return self.store.transact(work)
        except TooLarge:
            raise Refusal(TOO_MUCH_AT_ONCE) from None

    def view(self, person: Address) -> ActionContext:
        """A desk to read from. Nothing done at it is committed."""
        return ActionContext(self.store.begin(), self._request(person), self.installation)

    def _request(self, person: Address) -> Request:
        return Request(person, person.private_chat, self.store.clock.now())


TOO_MUCH_AT_ONCE = "That changes too much at once, so nothing was changed. Try fewer jobs."
