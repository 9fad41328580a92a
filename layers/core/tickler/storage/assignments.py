"""Taking an erased person out of the reminders that others set for them in rooms."""

from functools import partial

from tickler.domain.content import Block, Content
from tickler.domain.job import Job
from tickler.domain.members import Assigner
from tickler.domain.user import User
from tickler.storage.people import notify
from tickler.storage.store import Store, UnitOfWork
from tickler.wording.rooms import assignee_left


def withdraw(store: Store, assignee: str) -> None:
    """One commit a job, each of which can be repeated."""
    for assigner in store.begin().find(Assigner, Assigner.partition(assignee)):
        for job in store.begin().find(Job, assigner.id):
            if job.is_assigned_to(assignee):
                store.transact(partial(_withdraw_from, assignee, job.owner, job.id))
        store.transact(partial(_unlink, assignee, assigner.id))


def _withdraw_from(assignee: str, owner: str, job_id: str, unit: UnitOfWork) -> None:
    job = unit.get_if_readable(Job, owner, job_id)
    if not (job and job.assignment and job.is_assigned_to(assignee)):
        return
    job.assignment = job.assignment.model_copy(update={"assignee": None})
    job.before, job.changed_by = {}, None
    if job.live:
        job.delete(unit.now)
        job.updated_at = unit.now
        content = Content(blocks=(Block(text=assignee_left(job)),), mention=job.requester)
        if setter := unit.get_if_readable(User, owner, ""):
            notify(unit, setter, job.target, content)


def _unlink(assignee: str, owner: str, unit: UnitOfWork) -> None:
    if setter := unit.get_if_readable(User, owner, ""):
        setter.assignees = [each for each in setter.assignees if each != assignee]
    if assigner := unit.get_if_readable(Assigner, Assigner.partition(assignee), owner):
        unit.delete(assigner)
