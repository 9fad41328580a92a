"""A person's contacts: what each has agreed to, and the jobs set for or by them."""

from dataclasses import dataclass

from tickler.domain.contact import Contact
from tickler.domain.job import Job
from tickler.domain.view import View
from tickler.web.marks import Mark, latest_marks
from tickler.wording.contacts import agreement, as_it_stands


@dataclass(frozen=True)
class TheirJob:
    job: Job
    standing: str
    marks: list[Mark]
    """Only of the times since they agreed to that."""


@dataclass(frozen=True)
class Person:
    contact: Contact
    agreement: str
    theirs: list[TheirJob]
    mine: list[Job]
    """The person's own jobs that this contact set, hears of or has asked to hear of."""


def people(view: View) -> list[Person]:
    return [_person(view, contact) for contact in view.user.contacts]


def _person(view: View, contact: Contact) -> Person:
    them = view.for_contact(contact)
    theirs = [
        TheirJob(job, as_it_stands(them, job, contact), latest_marks(them, job))
        for job in them.jobs()
    ]
    mine = [job for job in view.jobs() if job.set_by == contact.id or job.alert_for(contact.id)]
    return Person(contact, agreement(view, contact), theirs, mine)
